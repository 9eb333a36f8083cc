//! One test case, however it was found.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use crate::compare::Rules;
use crate::message::Diagnostic;
use crate::scoring::ScoreScale;
use crate::units::Bytes;

/// The largest file that can be a case's input or answer.
pub const LARGEST_CASE: Bytes = Bytes::gib(4);

/// An empty file with this extension, beside an input, marks a case that is only for timing.
pub const TIMING_MARK: &str = "timing";

/// The words in a program's arguments that stand for the paths of a case's files.
pub const INPUT_FILE: &str = "{input_file}";
pub const OUTPUT_FILE: &str = "{output_file}";
pub const ANSWER_FILE: &str = "{answer_file}";

/// An input file, and the file with its answer if there is one.
#[derive(Clone, Debug, Default)]
pub struct Case {
    /// The name that reports show and `--case` selects, such as `1` or `secret/big`.
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// The user's file that holds the case, if `input` and `answer` are only copies in the cache.
    pub kept_in: Option<PathBuf>,
    /// Why the case cannot be judged, if something is wrong with its files.
    pub fault: Option<Diagnostic>,
    pub options: Arc<CaseOptions>,
}

impl Case {
    /// Whether the glob matches the case's whole name, or the part after its last `/`.
    pub fn matches(&self, glob: &glob::Pattern) -> bool {
        let last_part = self.name.rsplit('/').next().unwrap_or_default();
        glob.matches(&self.name) || glob.matches(last_part)
    }
}

/// The faults of some cases, as one message. A package whose cases have not been generated has a
/// fault for each of them, and all say the same.
pub fn summary_of_faults(cases: &[Case]) -> Option<Diagnostic> {
    let mut faults = cases.iter().filter_map(|case| case.fault.as_ref());
    let first = faults.next()?.clone();
    match faults.count() {
        0 => Some(first),
        others => {
            Some(first.during(format!("{} of {} cases cannot be judged", others + 1, cases.len())))
        }
    }
}

/// What can differ between the cases of one problem. Most of it only a package can set.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct CaseOptions {
    /// The name of the subtask or test group that the case is shown under.
    pub group: Option<String>,
    /// What the number that a checker gives for this case means.
    pub scale: ScoreScale,
    /// The rules of comparison that replace the problem's.
    pub rules: Option<Rules>,
    /// Whether the case is only there to be timed. Any output passes while it has no answer.
    pub is_for_timing: bool,
    /// In a problem where the answers themselves are submitted, the name by which this case's
    /// answer is found among them.
    pub answer_name: Option<String>,
    /// Arguments for the solution.
    pub solution_args: Vec<String>,
    /// Further arguments for the checker.
    pub checker_args: Vec<String>,
    /// The arguments of the checker or the interactor, if they are not those of its protocol.
    pub helper_arguments: Option<Vec<String>>,
    /// The paths of the package's checkers that are for other cases.
    pub skipped_checkers: Vec<String>,
    /// Whether the answer may be a note for the checker, which it need not accept as an output.
    pub answer_may_be_hint: bool,
    /// The arguments for each run of a validator, by its path, if it does not simply run once.
    pub validator_runs: BTreeMap<String, Vec<Vec<String>>>,
    /// Arguments for each validator, by its name. Those under the empty name go to all of them.
    pub validator_args: BTreeMap<String, Vec<String>>,
    /// A folder whose files are copied into the solution's working folder.
    #[serde(skip)]
    pub files: Option<PathBuf>,
}
