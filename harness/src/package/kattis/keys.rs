//! All the keys of a Kattis package's files, in every version of the format.

use crate::package::audit::Form::{self, *};

pub const PROBLEM_YAML: Form = OpenTable(&[
    ("problem_format_version", Text),
    ("type", Words),
    ("validation", Words),
    ("validator_flags", Words),
    ("limits", LIMITS),
    ("grading", LEGACY_GRADING),
    ("scoring", LEGACY_GRADING),
    ("languages", Words),
    ("constants", Read),
    // A solution here may always write in its working folder.
    ("allow_file_writing", Harmless),
    ("name", Harmless),
    ("uuid", Harmless),
    ("version", Harmless),
    ("author", Harmless),
    ("credits", Harmless),
    ("source", Harmless),
    ("source_url", Harmless),
    ("license", Harmless),
    ("rights_owner", Harmless),
    ("keywords", Harmless),
    ("embargo_until", Harmless),
    ("embargo-until", Harmless),
    ("libraries", Warning("install those libraries yourself")),
]);

const LIMITS: Form = Table(&[
    ("time_limit", Number),
    ("time_resolution", Number),
    ("time_multiplier", Number),
    ("time_multipliers", Table(&[("ac_to_time_limit", Number), ("time_limit_to_tle", Harmless)])),
    ("memory", Number),
    ("output", Number),
    ("code", Number),
    ("validation_time", Number),
    ("validation_passes", Count),
    // These only guide the setter's tools, or bound programs that get ample room here.
    ("time_safety_margin", Harmless),
    ("time_for_AC_submissions", Harmless),
    ("compilation_time", Harmless),
    ("compilation_memory", Harmless),
    ("validation_memory", Harmless),
    ("validation_output", Harmless),
    ("generator_time", Harmless),
    ("visualizer_time", Harmless),
]);

/// The oldest packages have the defaults of their groups' settings in this table.
const LEGACY_GRADING: Form = Table(&[
    ("objective", OneOf(&["max", "min"])),
    ("on_reject", OneOf(&["first_error", "worst_error", "grade"])),
    ("accept_score", Number),
    ("reject_score", Number),
    ("range", Words),
    ("show_test_data_groups", Harmless),
]);

/// `testdata.yaml`, `test_group.yaml`, and the file beside a single case.
pub const GROUP_YAML: Form = Table(&[
    ("args", Words),
    ("output_validator_args", Words),
    ("output_validator_flags", TableOr(&Table(&[("flags", Words), ("name", Unsupported)]), &Words)),
    ("input_validator_args", Read),
    ("input_validator_flags", Read),
    ("on_reject", OneOf(&["break", "continue"])),
    ("grading", OneOf(&["default", "custom"])),
    ("grader_flags", Words),
    ("accept_score", Number),
    ("reject_score", Number),
    ("range", Words),
    ("max_score", Text),
    ("score_aggregation", AGGREGATION),
    ("require_pass", Words),
    ("scoring", Table(&[("score", Text), ("aggregation", AGGREGATION), ("require_pass", Words)])),
    ("static_validation_score", Unsupported),
    ("static_validation", Unsupported),
    ("static_validator_args", Harmless),
    ("input_visualizer_args", Harmless),
    ("output_visualizer_args", Harmless),
    ("full_feedback", Harmless),
    ("hint", Harmless),
    ("description", Harmless),
]);

const AGGREGATION: Form = OneOf(&["pass-fail", "sum", "min"]);

pub const DOMJUDGE_INI: Form = OpenTable(&[
    ("timelimit", Read),
    // These name programs that are kept on the server.
    ("special_run", Warning("the package's own output validator is used")),
    ("special_compare", Warning("the package's own output validator is used")),
    ("special_compare_args", Unsupported),
    ("name", Harmless),
    ("short-name", Harmless),
    ("probid", Harmless),
    ("externalid", Harmless),
    ("color", Harmless),
    // The problem's weight in its contest.
    ("points", Harmless),
    ("allow_submit", Harmless),
    ("allow_judge", Harmless),
]);
