//! Detects a checker that cannot rule on a case because the case has no answer.
//!
//! A checker gets an empty file in place of a missing answer. Many never read it. One that does may
//! then reject a right output, or accept a wrong one, and neither may be reported. So the checker
//! is run again with something else as the answer, to see whether that changes its ruling.

use std::collections::HashSet;
use std::sync::Mutex;

use anyhow::Result;

use super::sanity_check::NONSENSE;
use super::{CaseData, Data, Referee};
use crate::cache::Digest;
use crate::compile::Program;
use crate::message::{Diagnostic, path_text};
use crate::units::Bytes;
use crate::verdict::Verdict;

/// A longer output is not read to see whether it has only blank space.
const LONGEST_BLANK: Bytes = Bytes::mib(1);

/// The checkers whose acceptance has been shown to mean something even with no answer.
#[derive(Default)]
pub struct SelfReliantCheckers(Mutex<HashSet<Digest>>);

impl SelfReliantCheckers {
    fn has(&self, checker: &Program) -> bool {
        self.0.lock().expect("no thread panics").contains(&checker.id)
    }

    fn add(&self, checker: &Program) {
        self.0.lock().expect("no thread panics").insert(checker.id);
    }
}

/// A checker that has ruled on an output for a case that has no answer.
pub struct MissingAnswer<'a> {
    pub referee: &'a Referee<'a>,
    pub checker: &'a Program,
    pub case: CaseData<'a>,
    pub output: Data<'a>,
}

impl MissingAnswer<'_> {
    /// Whether the checker gave this verdict only because the answer was empty.
    pub fn has_caused(&self, verdict: Verdict) -> Result<bool> {
        if verdict != Verdict::Accepted {
            // An output that is wrong in itself is rejected even if the answer agrees with it.
            return self.accepts(self.output, self.output);
        }
        let nonsense = Data::Bytes(NONSENSE);
        // A blank output agrees with the empty answer, even for a checker that only compares them.
        if self.output.size()? <= LONGEST_BLANK && self.output.to_vec()?.trim_ascii().is_empty() {
            return Ok(!self.accepts(self.output, nonsense)?);
        }
        let self_reliant = &self.referee.self_reliant_checkers;
        if self_reliant.has(self.checker) {
            return Ok(false);
        }
        // Nonsense as the output can send a careless checker into a loop, so that is tried last.
        let ignores_answer = self.accepts(self.output, nonsense)?;
        if !ignores_answer && self.accepts(nonsense, Data::EMPTY)? {
            return Ok(true);
        }
        self_reliant.add(self.checker);
        Ok(false)
    }

    pub fn explanation(&self) -> Diagnostic {
        let name = path_text(&self.checker.source.path);
        Diagnostic::new(format!("{name} needs an answer to compare with, and there is none"))
            .help("give the case an answer, or `judge stress` a brute force")
    }

    fn accepts(&self, output: Data, answer: Data) -> Result<bool> {
        let case = CaseData { answer: Some(answer), ..self.case };
        let run = self.referee.runner(case)?.checker(self.checker, output)?;
        Ok(run.unscaled_verdict(self.referee.settings.protocol) == Verdict::Accepted)
    }
}
