//! Detects a checker that accepts everything, because it follows another protocol than the default.
//!
//! A CMS checker, for example, always exits with 0 and prints its score. Read as a testlib checker,
//! it would pass every solution. So a checker whose protocol is not stated is tried on nonsense.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;

use super::helper_run::HelperRun;
use super::runner::Runner;
use super::{CaseData, Data, Referee};
use crate::case::Case;
use crate::compile::Program;
use crate::message::{Diagnostic, path_text};
use crate::verdict::Verdict;
use crate::workspace::Problem;

pub const NONSENSE: &[u8] = b"#judge: this is nonsense, which every checker should reject\n";

/// Tries a checker on nonsense once, when it first accepts something.
pub struct CheckerSanityCheck<'a> {
    /// The case on which the checker is tried. It is always the problem's first sound one, so that
    /// the finding does not depend on which cases run.
    case: Option<&'a Case>,
    on_nonsense: OnceLock<Result<HelperRun, Diagnostic>>,
}

impl<'a> CheckerSanityCheck<'a> {
    /// Returns `None` if the problem has no checker, or states its protocol.
    pub fn for_problem(problem: &'a Problem) -> Option<Self> {
        if problem.checkers.is_empty() || problem.settings.judging.is_protocol_stated {
            return None;
        }
        let case = problem.cases.iter().find(|case| case.fault.is_none());
        Some(Self { case, on_nonsense: OnceLock::new() })
    }

    /// The files that the finding depends on.
    pub fn files(&self) -> Vec<&PathBuf> {
        let Some(case) = self.case else { return Vec::new() };
        match &case.answer {
            Some(answer) => vec![answer, &case.input],
            None => vec![&case.input],
        }
    }

    /// Says why the checker's `acceptance` of an output for `case` means nothing, if that is so.
    pub fn objection(
        &self,
        referee: &Referee,
        checker: &Program,
        case: CaseData,
        acceptance: &HelperRun,
    ) -> Result<Option<Diagnostic>> {
        let on_nonsense = self.on_nonsense.get_or_init(|| {
            let run = self.run_on_nonsense(referee, checker, case);
            run.map_err(|error| Diagnostic::from(&error))
        });
        let on_nonsense = on_nonsense.as_ref().map_err(Diagnostic::clone)?;
        let verdict = on_nonsense.unscaled_verdict(referee.settings.protocol);

        let name = path_text(&checker.source.path);
        let cause = match verdict {
            Verdict::Accepted => format!("{name} also accepts nonsense, so it checks nothing"),
            // A CMS checker takes the nonsense for the answer, which it trusts, and may crash on
            // it.
            Verdict::JudgeError if looks_like_cms(acceptance) => {
                format!("{name} prints a score, which is not looked at")
            }
            _ => return Ok(None),
        };
        let help = if looks_like_cms(on_nonsense) || looks_like_cms(acceptance) {
            "it looks like a CMS checker; set `protocol = \"cms\"` in problem.toml"
        } else {
            "it must exit with 1 to reject, which a DMOJ `check` function or a CMS checker \
             (`protocol = \"cms\"`) does not. If it is right as it is, set `protocol = \"testlib\"`"
        };
        Ok(Some(Diagnostic::new(cause).help(help)))
    }

    /// Runs the checker on nonsense. The `current` case is used only if the problem has no stored
    /// one.
    ///
    /// The checker is never forked here, since its run is remembered for every way of starting it.
    fn run_on_nonsense(
        &self,
        referee: &Referee,
        checker: &Program,
        current: CaseData,
    ) -> Result<HelperRun> {
        let case = match self.case {
            Some(first) => referee.data_of(first),
            None => current,
        };
        let runner = Runner::new(referee.builder, referee.settings, case)?;
        runner.checker(checker, Data::Bytes(NONSENSE))
    }
}

/// Whether a checker printed what a CMS checker does: a share from 0 to 1, or a stock message.
fn looks_like_cms(checker: &HelperRun) -> bool {
    checker.message.lines().any(|line| is_share(line) || line.starts_with("translate:"))
}

fn is_share(line: &str) -> bool {
    line.trim().parse().is_ok_and(|score: f64| (0.0..=1.0).contains(&score))
}
