//! Shows a package's answers to its own checker, which has to accept them.

use anyhow::Result;
use rayon::prelude::*;

use super::Verifier;
use crate::case::Case;
use crate::event::{Check, FileKind, WrongFile};
use crate::judge::Referee;
use crate::message::path_text;
use crate::settings::{JudgingSettings, Passes, Protocol};
use crate::units::count;

impl Verifier<'_> {
    pub(super) fn check_answers(&mut self) -> Result<()> {
        let Self { session, problem, .. } = *self;
        let has_answer = |case: &&Case| case.answer.is_some() && case.fault.is_none();
        let cases: Vec<_> = problem.cases.iter().filter(has_answer).collect();
        // With no checker, an answer would only be compared with itself.
        if problem.package.is_none() || problem.checkers.is_empty() || cases.is_empty() {
            return Ok(());
        }
        let JudgingSettings { protocol, passes, .. } = &problem.settings.judging;
        if *protocol == Protocol::Kattis && !matches!(passes, Passes::AsAsked(1)) {
            self.skip("answers: the checker of a multi-pass problem cannot judge them alone");
            return Ok(());
        }

        let referee = Referee::new(session, problem)?;
        let check = |case: &&Case| {
            let data = referee.data_of(case);
            referee.check(data, data.answer.expect("only cases with answers are checked"))
        };
        let rulings: Result<Vec<_>> =
            session.pool.install(|| cases.par_iter().map(check).collect());

        let mut wrong = Vec::new();
        let mut hints = Vec::new();
        for (case, ruling) in cases.iter().zip(rulings?) {
            let file = case.answer.clone().unwrap_or_default();
            if ruling.verdict.is_valid() {
                continue;
            } else if case.options.answer_may_be_hint {
                hints.push(file);
            } else {
                wrong.push(WrongFile { file, message: ruling.message });
            }
        }
        let total = cases.len() - hints.len();
        if total > 0 {
            self.send(Check::Files { kind: FileKind::Answer, total, wrong });
        }
        if let Some(first) = hints.first() {
            self.skip(format!(
                "{} that the checker does not accept as an output, such as {}: \
                 the format lets those be notes for the checker",
                count(hints.len(), "answer"),
                path_text(first)
            ));
        }
        Ok(())
    }
}
