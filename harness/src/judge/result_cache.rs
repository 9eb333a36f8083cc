//! The result cache: which cases a solution has passed, and under exactly what conditions.
//!
//! Only a pass is ever reused. A failure is noted too, but only so that the case can run first the
//! next time, and so that `judge debug` can open it.

use std::collections::{HashMap, HashSet};
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::time::SystemTime;

use serde::{Deserialize, Serialize};

use crate::cache::{self, Digest, Fingerprint, Slot};
use crate::case::Case;
use crate::event::{CaseResult, Detail, Subject};
use crate::files::{Root, entries};
use crate::message::Diagnostic;
use crate::process::{Usage, environment, own_executable};
use crate::sys::Stamp;
use crate::verdict::{Allowance, Verdict};

/// A digest of the harness itself and of its environment. The version is not enough, since two
/// builds of one version can differ, and any program can read any variable.
static HARNESS: LazyLock<Digest> = LazyLock::new(|| {
    let metadata = own_executable().and_then(|path| path.metadata()).ok();
    let binary = metadata.map(|file| (file.len(), file.modified().ok()));
    Digest::of(&(env!("CARGO_PKG_VERSION"), binary, environment::inherited()))
});

/// What the names of a solution's records start with.
const RECORD_PREFIX: &str = "passes-";

/// One solution's results under one allowance.
pub struct ResultCache<'a> {
    slot: Slot<'a>,
    record_name: String,
    /// A digest of the harness, the program and the referee.
    conditions: Digest,
    /// The last result on each case, by the case's name.
    entries: HashMap<String, Entry>,
    /// Whether `entries` has to be saved.
    is_changed: bool,
}

/// The last result on one case.
#[derive(Serialize, Deserialize)]
struct Entry {
    files: CaseFiles,
    /// The details of the pass, which are absent after a failure.
    pass: Option<Pass>,
}

/// What is needed to report a passed case again.
#[derive(Serialize, Deserialize)]
struct Pass {
    /// A digest of the cache's conditions and of the case's options.
    conditions: Digest,
    usage: Usage,
    message: Diagnostic,
    score: Option<f64>,
    /// Whether the run left stderr or a dialogue, neither of which is stored.
    wrote_stderr: bool,
}

/// A case's files, as they were before it ran.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CaseFiles {
    input: Fingerprint,
    answer: Option<Fingerprint>,
}

impl CaseFiles {
    /// The digests of the input's and the answer's content.
    pub fn digests(&self) -> (Digest, Option<Digest>) {
        (self.input.digest, self.answer.map(|answer| answer.digest))
    }

    /// Whether the files have not been touched since, so that the run saw exactly this content.
    pub fn are_untouched(&self, case: &Case) -> bool {
        if !is_untouched(&case.input, &self.input) {
            return false;
        }
        match (&case.answer, &self.answer) {
            (Some(path), Some(before)) => is_untouched(path, before),
            _ => true,
        }
    }
}

fn is_untouched(path: &Path, before: &Fingerprint) -> bool {
    Stamp::of(path).is_ok_and(|now| now == before.stamp)
}

impl<'a> ResultCache<'a> {
    /// Loads a solution's results. A pass is reused only under equal `conditions`.
    ///
    /// Each allowance has a record of its own, so that a run under other limits displaces nothing.
    pub fn open(
        root: &'a Root,
        solution: &'a Path,
        allowed: &Allowance,
        conditions: &impl Serialize,
    ) -> Self {
        let record_name = format!("{RECORD_PREFIX}{}", Digest::of(allowed));
        let slot = Slot::of(root, solution);
        let entries = cache::load(&slot.path(&record_name)).unwrap_or_default();
        let conditions = Digest::of(&(*HARNESS, conditions));
        Self { slot, record_name, conditions, entries, is_changed: false }
    }

    /// Takes the fingerprints of a case's files. Returns `None` for a case that cannot be cached.
    pub fn files(&self, case: &Case) -> Option<CaseFiles> {
        if case.fault.is_some() || case.options.files.is_some() {
            return None;
        }
        let before = self.entries.get(&case.name).map(|entry| &entry.files);
        let input_before = before.map(|files| &files.input);
        let answer_before = before.and_then(|files| files.answer.as_ref());
        let answer = match &case.answer {
            Some(path) => Some(Fingerprint::take(path, answer_before).ok()?),
            None => None,
        };
        let input = Fingerprint::take(&case.input, input_before).ok()?;
        Some(CaseFiles { input, answer })
    }

    /// Returns the stored pass on a case, if nothing that it depends on has changed.
    ///
    /// Outputs, stderr and dialogues are not stored, so a case runs again if `detail` calls for
    /// them.
    pub fn reuse(
        &mut self,
        subject: &Subject,
        case: &Case,
        files: CaseFiles,
        detail: Detail,
    ) -> Option<CaseResult> {
        if detail == Detail::Full {
            return None;
        }
        let conditions = self.conditions_of(case);
        let entry = self.entries.get_mut(&case.name)?;
        let pass = entry.pass.as_ref()?;
        if entry.files.digests() != files.digests() || pass.conditions != conditions {
            return None;
        }
        if detail == Detail::Verbose && pass.wrote_stderr {
            return None;
        }
        // The content is the same, but storing the new stamps saves hashing it again.
        if entry.files != files {
            entry.files = files;
            self.is_changed = true;
        }
        Some(CaseResult {
            usage: Some(pass.usage),
            checker_score: pass.score,
            cached: true,
            ..CaseResult::new(subject, Verdict::Accepted, pass.message.clone()).on(case)
        })
    }

    /// Whether the case has been run before, and did not pass then.
    pub fn failed_last_time(&self, case: &Case) -> bool {
        self.entries.get(&case.name).is_some_and(|entry| entry.pass.is_none())
    }

    /// Notes a new result. If `files` is absent, the result cannot be cached and the case is
    /// forgotten.
    pub fn record(&mut self, case: &Case, files: Option<CaseFiles>, result: &CaseResult) {
        self.is_changed = true;
        let Some(files) = files else {
            self.entries.remove(&case.name);
            return;
        };
        let pass = self.pass_from(case, result);
        self.entries.insert(case.name.clone(), Entry { files, pass });
    }

    /// What is stored of a result, if it is a pass that the user need not look at.
    fn pass_from(&self, case: &Case, result: &CaseResult) -> Option<Pass> {
        if result.verdict != Verdict::Accepted || result.is_unjudged {
            return None;
        }
        Some(Pass {
            usage: result.usage?,
            conditions: self.conditions_of(case),
            message: result.message.clone(),
            score: result.checker_score,
            wrote_stderr: result.evidence.as_ref().is_some_and(|evidence| evidence.has_messages()),
        })
    }

    /// Writes the record if it has changed, leaving out any case that is not among `cases`.
    pub fn save(&mut self, cases: &[Case]) {
        if !self.is_changed {
            return;
        }
        let kept: HashMap<_, _> =
            cases.iter().filter_map(|case| self.entries.remove_entry(&case.name)).collect();
        // Should saving fail, an old pass must not outlive a new failure.
        if self.slot.save(&self.record_name, &kept).is_err() {
            let _ = fs::remove_file(self.slot.path(&self.record_name));
        }
    }

    fn conditions_of(&self, case: &Case) -> Digest {
        Digest::of(&(self.conditions, &*case.options))
    }
}

/// The names of the cases that a solution failed when it was last tested, under whichever limits.
pub fn latest_failures(root: &Root, solution: &Path) -> HashSet<String> {
    let record = latest_record(root, solution);
    let cases: HashMap<String, Entry> =
        record.and_then(|file| cache::load(&file)).unwrap_or_default();
    let failures = cases.into_iter().filter(|(_, entry)| entry.pass.is_none());
    failures.map(|(name, _)| name).collect()
}

/// The solution's record that was written last.
fn latest_record(root: &Root, solution: &Path) -> Option<PathBuf> {
    let files = entries(Slot::of(root, solution).path(""));
    let records = files.into_iter().filter(|file| is_record(file));
    records.max_by_key(|file| modification_time(file))
}

fn is_record(file: &Path) -> bool {
    file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(RECORD_PREFIX))
}

fn modification_time(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}
