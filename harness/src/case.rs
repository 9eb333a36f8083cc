//! One test case, however it was found.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use serde::Serialize;

use crate::compare::Rules;
use crate::message::Diagnostic;
use crate::scoring::ScoreScale;
use crate::units::Bytes;

#[derive(Clone, Debug, Default)]
pub struct Case {
    pub name: String,
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
    /// Why it cannot be judged.
    pub fault: Option<Diagnostic>,
    pub options: Arc<CaseOptions>,
}

impl Case {
    /// By its name, or by the last part of that.
    pub fn matches(&self, glob: &glob::Pattern) -> bool {
        glob.matches(&self.name)
            || self.name.rsplit('/').next().is_some_and(|last| glob.matches(last))
    }
}

/// What a package can say about one case, or one group of them.
#[derive(Clone, Debug, Default, Serialize)]
pub struct CaseOptions {
    pub group: Option<String>,
    pub scale: ScoreScale,
    /// In place of the problem's.
    pub rules: Option<Rules>,
    /// It is there to be timed, so any output passes for as long as it has no answer.
    pub is_for_timing: bool,
    /// Where the answers themselves are submitted: the case's name, by which each is found.
    pub answer_name: Option<String>,
    pub solution_args: Vec<String>,
    pub checker_args: Vec<String>,
    /// By validator's name; those under the empty name go to all.
    pub validator_args: BTreeMap<String, Vec<String>>,
    /// Copied into the solution's working folder.
    #[serde(skip)]
    pub files: Option<PathBuf>,
}

pub const LARGEST_CASE: Bytes = Bytes::gib(4);

/// An empty file with this extension, beside an input, marks a case that is for timing.
pub const TIMING_MARK: &str = "timing";
