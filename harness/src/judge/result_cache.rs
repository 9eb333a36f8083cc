//! The result cache: which cases a solution has passed, and under exactly what conditions.

use std::collections::{HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde::{Deserialize, Serialize};

use crate::cache::{self, Digest, Fingerprint, Slot};
use crate::case::Case;
use crate::event::{CaseResult, Detail, Subject};
use crate::files::{Root, entries};
use crate::message::Diagnostic;
use crate::process::{Usage, environment, own_executable};
use crate::sys::Stamp;
use crate::verdict::{Allowance, Verdict};

/// Two builds of one version can differ too, and any program can read any variable.
static HARNESS: LazyLock<Digest> = LazyLock::new(|| {
    let binary = own_executable().and_then(|path| path.metadata()).ok();
    let binary = binary.map(|file| (file.len(), file.modified().ok()));
    Digest::of(&(env!("CARGO_PKG_VERSION"), binary, environment::inherited()))
});

/// What the names of a solution's records start with.
const RECORD_PREFIX: &str = "passes-";

/// The names of the cases that a solution failed when it was last tested, under whichever limits.
pub fn latest_failures(root: &Root, solution: &Path) -> HashSet<String> {
    let is_record = |file: &PathBuf| {
        file.file_name().is_some_and(|name| name.to_string_lossy().starts_with(RECORD_PREFIX))
    };
    let records = entries(Slot::of(root, solution).path("")).into_iter().filter(is_record);
    let latest = records.max_by_key(|file| file.metadata().and_then(|found| found.modified()).ok());
    let cases: HashMap<String, Entry> =
        latest.and_then(|file| cache::load(&file)).unwrap_or_default();
    cases.into_iter().filter(|(_, entry)| entry.pass.is_none()).map(|(name, _)| name).collect()
}

pub struct ResultCache<'a> {
    slot: Slot<'a>,
    name: String,
    /// Stands for the program, the referee and the limits.
    conditions: Digest,
    entries: HashMap<String, Entry>,
    is_changed: bool,
}

#[derive(Serialize, Deserialize)]
struct Entry {
    files: CaseFiles,
    /// Absent after a failure.
    pass: Option<Pass>,
}

#[derive(Serialize, Deserialize)]
struct Pass {
    conditions: Digest,
    usage: Usage,
    message: Diagnostic,
    score: Option<f64>,
    wrote_stderr: bool,
}

/// A case's files, as they were before it ran.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub struct CaseFiles {
    input: Fingerprint,
    answer: Option<Fingerprint>,
}

impl CaseFiles {
    pub fn digests(&self) -> (Digest, Option<Digest>) {
        (self.input.digest, self.answer.map(|answer| answer.digest))
    }

    /// Whether the run can have seen nothing else.
    pub fn are_untouched(&self, case: &Case) -> bool {
        let pairs =
            [(&case.input, self.input)].into_iter().chain(case.answer.iter().zip(self.answer));
        pairs.into_iter().all(|(path, before)| Stamp::of(path).is_ok_and(|now| now == before.stamp))
    }
}

impl<'a> ResultCache<'a> {
    /// Each allowance has a record of its own, so that a run under other limits displaces nothing.
    pub fn open(
        root: &'a Root,
        solution: &'a Path,
        allowed: &Allowance,
        conditions: &impl Serialize,
    ) -> Self {
        let name = format!("{RECORD_PREFIX}{}", Digest::of(allowed));
        let slot = Slot::of(root, solution);
        let entries = cache::load(&slot.path(&name)).unwrap_or_default();
        Self {
            slot,
            name,
            conditions: Digest::of(&(*HARNESS, conditions)),
            entries,
            is_changed: false,
        }
    }

    /// `None` for a case that cannot be cached.
    pub fn files(&self, case: &Case) -> Option<CaseFiles> {
        if case.fault.is_some() || case.options.files.is_some() {
            return None;
        }
        let before = self.entries.get(&case.name).map(|entry| &entry.files);
        let answer = case
            .answer
            .as_ref()
            .map(|path| Fingerprint::take(path, before.and_then(|files| files.answer.as_ref())));
        let input = Fingerprint::take(&case.input, before.map(|files| &files.input));
        Some(CaseFiles { input: input.ok()?, answer: answer.transpose().ok()? })
    }

    /// Stderr and dialogues are not kept, so a case that had either has to run again if it is wanted.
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
        let wants_stderr = detail == Detail::Verbose;
        let conditions = self.conditions_of(case);
        let entry = self
            .entries
            .get_mut(&case.name)
            .filter(|entry| entry.files.digests() == files.digests())?;
        let pass = entry
            .pass
            .as_ref()
            .filter(|pass| pass.conditions == conditions && !(wants_stderr && pass.wrote_stderr))?;
        self.is_changed |= entry.files != files;
        entry.files = files;
        let result = CaseResult::new(subject, Verdict::Accepted, pass.message.clone()).on(case);
        Some(CaseResult {
            usage: Some(pass.usage),
            checker_score: pass.score,
            cached: true,
            ..result
        })
    }

    pub fn failed_last_time(&self, case: &Case) -> bool {
        self.entries.get(&case.name).is_some_and(|entry| entry.pass.is_none())
    }

    pub fn record(&mut self, case: &Case, files: Option<CaseFiles>, result: &CaseResult) {
        let usage =
            result.usage.filter(|_| result.verdict == Verdict::Accepted && !result.is_unjudged);
        let pass = usage.map(|usage| Pass {
            conditions: self.conditions_of(case),
            usage,
            message: result.message.clone(),
            score: result.checker_score,
            wrote_stderr: result.evidence.as_ref().is_some_and(|evidence| evidence.has_messages()),
        });
        match files {
            Some(files) => self.entries.insert(case.name.clone(), Entry { files, pass }),
            None => self.entries.remove(&case.name),
        };
        self.is_changed = true;
    }

    /// Forgets all cases but these.
    pub fn save(&mut self, cases: &[Case]) {
        if self.is_changed {
            let kept: HashMap<_, _> =
                cases.iter().filter_map(|case| self.entries.remove_entry(&case.name)).collect();
            // Should saving fail, an old pass must not outlive a new failure.
            if self.slot.save(&self.name, &kept).is_err() {
                let _ = std::fs::remove_file(self.slot.path(&self.name));
            }
        }
    }

    fn conditions_of(&self, case: &Case) -> Digest {
        Digest::of(&(self.conditions, &*case.options))
    }
}
