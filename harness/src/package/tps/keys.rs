//! All the keys of a TPS task's files.

use crate::package::audit::Form::{self, *};

/// The `problem.json` of a task's repository, and that of its export for CMS.
pub const PROBLEM_JSON: Form = OpenTable(&[
    ("type", Text),
    ("task_type", Text),
    ("time_limit", Number),
    ("memory_limit", Number),
    ("has_grader", Flag),
    ("has_checker", Flag),
    ("has_manager", Flag),
    ("grader_name", Text),
    ("num_processes", Count),
    ("user_io", OneOf(&["std_io", "fifo_io"])),
    ("task_type_params", Read),
    ("type_params", Read),
    ("task_type_parameters", Read),
    ("score_precision", Count),
    ("cpp_enabled", Flag),
    ("java_enabled", Flag),
    ("pascal_enabled", Flag),
    ("python_enabled", Flag),
    ("protocol_version", OneOf(&["1", "2"])),
    ("name", Harmless),
    ("code", Harmless),
    ("title", Harmless),
    ("description", Harmless),
    ("tps_web_url", Harmless),
    ("score_mode", Harmless),
    ("feedback_level", Harmless),
]);

/// The parameters of CMS's type of task, if they are a table.
pub const TYPE_PARAMETERS: Form = Table(&[
    ("task_type_parameters_Batch_compilation", OneOf(&["grader", "alone"])),
    ("task_type_parameters_Batch_io_0_inputfile", Text),
    ("task_type_parameters_Batch_io_1_outputfile", Text),
    ("task_type_parameters_Batch_user_managers", Harmless),
    ("task_type_parameters_Communication_num_processes", Count),
]);

pub const SUBTASKS_JSON: Form = Table(&[
    ("subtasks", Read),
    ("global_validators", Words),
    ("subtask_sensitive_validators", Words),
]);

/// One subtask, in `subtasks.json` or in a file of its own.
pub const SUBTASK: Form = OpenTable(&[
    ("score", Number),
    ("index", Count),
    ("validators", Words),
    ("testcases", Words),
    ("output_only", Unsupported),
    ("output_optional", Harmless),
    ("text", Harmless),
    ("description", Harmless),
]);
