//! Finds out a checker that follows another protocol than the default, and so accepts everything.

use std::path::PathBuf;
use std::sync::OnceLock;

use anyhow::Result;

use super::protocol::{HelperAnswer, HelperRun};
use super::runner::Runner;
use super::{CaseData, Data};
use crate::case::Case;
use crate::compile::Builder;
use crate::compile::Program;
use crate::message::{Diagnostic, path_text};
use crate::scoring::Number;
use crate::settings::JudgingSettings;
use crate::verdict::Verdict;
use crate::workspace::Problem;

const NONSENSE: &[u8] = b"#judge: this is nonsense, which every checker should reject\n";

/// Tries a checker once, when it first accepts something.
pub struct CheckerSanityCheck<'a> {
    /// Always the same one, so that the finding does not depend on which cases run.
    case: Option<&'a Case>,
    reply: OnceLock<Result<HelperRun, Diagnostic>>,
}

impl<'a> CheckerSanityCheck<'a> {
    /// `None` if there is no reason for doubt.
    pub fn for_problem(problem: &'a Problem) -> Option<Self> {
        let case = problem.cases.iter().find(|case| case.fault.is_none());
        let is_in_doubt =
            !problem.checkers.is_empty() && !problem.settings.judging.is_protocol_stated;
        is_in_doubt.then(|| Self { case, reply: OnceLock::new() })
    }

    /// The files that its finding depends on.
    pub fn files(&self) -> impl Iterator<Item = &PathBuf> {
        self.case.into_iter().flat_map(|case| case.answer.iter().chain([&case.input]))
    }

    /// Why the checker's `acceptance` of an output for `case` means nothing, if it does not.
    pub fn objection(
        &self,
        builder: &Builder,
        settings: &JudgingSettings,
        checker: &Program,
        case: CaseData,
        acceptance: &HelperRun,
    ) -> Result<Option<Diagnostic>> {
        let reply = self.reply.get_or_init(|| {
            let runner = Runner::new(
                builder,
                settings,
                self.case.map_or(case, |first| CaseData::of(first, settings, builder.cancel())),
            );
            runner
                .and_then(|runner| runner.checker(checker, Data::Bytes(NONSENSE)))
                .map_err(|error| (&error).into())
        });
        let reply = reply.as_ref().map_err(Diagnostic::clone)?;
        let verdict = match reply.meaning(settings.protocol) {
            HelperAnswer::Ruling(ruling) => ruling.verdict,
            HelperAnswer::Score(Number::Share(1.0)) => Verdict::Accepted,
            HelperAnswer::Score(_) => Verdict::PartlyCorrect,
            HelperAnswer::NextInput(_) => Verdict::JudgeError,
        };
        let name = path_text(&checker.source.path);
        let cause = match verdict {
            Verdict::Accepted => format!("{name} also accepts nonsense, so it checks nothing"),
            // A CMS checker takes the nonsense for the answer, which it trusts, and may crash on it.
            Verdict::JudgeError if speaks_like_cms(acceptance) => {
                format!("{name} prints a score, which is not looked at")
            }
            _ => return Ok(None),
        };
        let help = if speaks_like_cms(reply) || speaks_like_cms(acceptance) {
            "it looks like a CMS checker; set `protocol = \"cms\"` in problem.toml"
        } else {
            "it must exit with 1 to reject, which a DMOJ `check` function or a CMS checker (`protocol = \"cms\"`) does not. If it is right as it is, set `protocol = \"testlib\"`"
        };
        Ok(Some(Diagnostic::new(cause).help(help)))
    }
}

fn speaks_like_cms(reply: &HelperRun) -> bool {
    let is_score =
        |line: &str| line.trim().parse().is_ok_and(|score: f64| (0.0..=1.0).contains(&score));
    reply.message.lines().any(|line| is_score(line) || line.starts_with("translate:"))
}
