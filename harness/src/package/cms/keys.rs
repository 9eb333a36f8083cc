//! All the keys of a `task.yaml` that CMS or task-maker knows.

use crate::package::audit::Form::{self, *};

/// Both tools pass over a key that they do not know.
pub const TASK_YAML: Form = OpenTable(&[
    ("time_limit", Number),
    ("timeout", Number),
    ("memory_limit", Number),
    ("memlimit", Number),
    ("infile", Text),
    ("outfile", Text),
    ("output_only", Flag),
    ("n_input", Count),
    ("score_type", Text),
    ("score_type_parameters", Read),
    ("score_precision", Count),
    ("total_value", Number),
    ("num_processes", Count),
    ("user_io", OneOf(&["std_io", "fifo_io"])),
    ("output_only_testcases", Unsupported),
    // A contestant may send these cases' outputs, and need not.
    ("output_optional_testcases", Harmless),
    // task-maker writes these into every task. They count only for a controller, which is refused.
    ("controller_time_limit", Harmless),
    ("controller_wall_time_limit", Harmless),
    ("controller_memory_limit", Harmless),
    ("controller_process_limit", Harmless),
    ("interactive_concurrent", Harmless),
    ("name", Harmless),
    ("nome_breve", Harmless),
    ("title", Harmless),
    ("nome", Harmless),
    ("version", Harmless),
    ("primary_language", Harmless),
    ("difficulty", Harmless),
    ("syllabuslevel", Harmless),
    // The rest are rules of a contest: what is shown, and how often one may submit.
    ("score_mode", Harmless),
    ("feedback_level", Harmless),
    ("public_testcases", Harmless),
    ("risultati", Harmless),
    ("max_submission_number", Harmless),
    ("max_user_test_number", Harmless),
    ("min_submission_interval", Harmless),
    ("min_user_test_interval", Harmless),
    ("token_mode", Harmless),
    ("token_max_number", Harmless),
    ("token_min_interval", Harmless),
    ("token_gen_initial", Harmless),
    ("token_gen_number", Harmless),
    ("token_gen_interval", Harmless),
    ("token_gen_max", Harmless),
    ("token_gen_time", Harmless),
    ("token_initial", Harmless),
    ("token_total", Harmless),
    ("token_max", Harmless),
]);

/// A subtask in `score_type_parameters`, if it is written as a table.
pub const SUBTASK: Form = Table(&[
    ("max_score", Number),
    ("testcases", Read),
    ("always_show_testcases", Harmless),
    ("name", Harmless),
]);
