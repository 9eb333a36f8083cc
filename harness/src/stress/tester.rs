//! Tries one input: the brute force gives the answer, and then the solution gets a verdict.

use std::fs::File;
use std::sync::Once;
use std::time::Duration;

use anyhow::Result;

use super::Request;
use super::answers::Answer;
use super::crashes::DoubtfulCrashes;
use super::inputs::Inputs;
use super::save::CASE_PREFIX;
use crate::case::{Case, CaseOptions};
use crate::compile::{BuildSpec, Program};
use crate::event::StressGoal;
use crate::judge::{AnswerRun, CaseData, Data, OpenProblem, Outcome, Referee, Session, Validators};
use crate::message::{Diagnostic, clip, fault_at, path_text, text_of};
use crate::process::Usage;
use crate::shortcut::{self, Way};
use crate::source::Source;
use crate::units::Bytes;
use crate::verdict::{Allowance, Verdict};

/// The brute force gets at least this long, even if the problem's time limit is shorter.
const LEAST_BRUTE_TIME: Duration = Duration::from_secs(1);

/// The programs of a stress test, all built.
pub struct Tester<'a> {
    pub session: &'a Session,
    pub inputs: Inputs<'a>,
    pub allowed: Allowance,
    pub doubtful_crashes: DoubtfulCrashes,
    solution: Program,
    brute: Option<Program>,
    goal: StressGoal,
    referee: Referee<'a>,
    /// The same referee, but it starts the checkers and the brute force quickly where it can.
    quick_referee: Referee<'a>,
    validators: Validators<'a>,
    options: &'a CaseOptions,
    /// The user is told only once that the checker needs an answer.
    lack_of_answer: Once,
}

pub enum InputResult {
    Passed(Pass),
    Failed(Box<FailingInput>),
    BruteTooSlow,
    /// The brute force failed in this way, on an input that is known to be valid.
    BruteFailed(anyhow::Error),
    /// The input is from a shape that the user has not written, and this shows that it is not valid.
    Invalid(anyhow::Error),
    /// The solution crashed on a large input that may not be valid. The tester has counted the crash.
    DoubtfulCrash,
}

/// A run in which the solution kept to its limits, and was not found wrong.
pub struct Pass {
    pub usage: Usage,
    /// Its output was compared with an answer, or accepted by a checker or an interactor.
    pub was_checked: bool,
    /// What the brute force has answered.
    pub answer: Option<Answer>,
}

pub struct FailingInput {
    pub input: Vec<u8>,
    /// The brute force's answer.
    pub answer: Option<Vec<u8>>,
    pub outcome: Outcome,
}

impl<'a> Tester<'a> {
    pub fn new(
        session: &'a Session,
        problem: &'a OpenProblem,
        solution: Program,
        reference: Option<Source>,
        request: &Request,
    ) -> Result<Self> {
        let inputs = Inputs::new(&session.builder, problem, request.goal)?;
        let mut referee = Referee::new(session, problem)?;
        let mut brute = None;
        if request.goal == StressGoal::CheckLimits && request.against.is_none() {
            // The largest inputs are beyond a brute force, so there is no answer for a checker.
            referee = referee.without_checkers();
        } else if let Some(reference) = reference
            && !referee.is_interactive()
        {
            let spec = BuildSpec::helper().started_often();
            brute = Some(session.builder.build_or_fail(&reference, &spec)?);
        }
        Ok(Self {
            session,
            inputs,
            allowed: request.profile.adjust(problem.settings.allowance(&solution.source.language)),
            doubtful_crashes: DoubtfulCrashes::default(),
            solution,
            brute,
            goal: request.goal,
            quick_referee: referee.starting_helpers(Way::Quick),
            referee,
            validators: Validators::new(session, problem)?,
            options: &problem.default_options,
            lack_of_answer: Once::new(),
        })
    }

    pub fn has_brute(&self) -> bool {
        self.brute.is_some()
    }

    pub fn can_check_outputs(&self) -> bool {
        self.has_brute() || self.referee.has_checker() || self.referee.is_interactive()
    }

    /// Whether the inputs may well be invalid, and the problem has no validator to tell.
    pub fn has_doubtful_inputs(&self) -> bool {
        self.inputs.is_in_doubt() && self.validators.is_empty()
    }

    /// Judges the solution on one input. `Err` is never the solution's fault.
    pub fn run(&self, text: &[u8]) -> Result<InputResult> {
        let has_short_cut = self.referee.programs().chain(&self.brute).any(Program::has_short_cut);
        let is_quick = has_short_cut && self.goal == StressGoal::FindFailure;
        // A forked or static helper may behave unlike a plain one, so it must not fail a solution. Its
        // slowness only keeps the inputs smaller, which the report says.
        let is_trusted = |result: &Result<_>| {
            matches!(result, Ok(InputResult::Passed(_) | InputResult::BruteTooSlow))
        };
        shortcut::attempt(Way::quick_if(is_quick), |way| self.run_in_way(way, text), is_trusted)
    }

    /// Judges the solution on one input, and starts the helpers in just this way.
    pub fn run_in_way(&self, way: Way, text: &[u8]) -> Result<InputResult> {
        match way {
            Way::Quick => self.run_with(&self.quick_referee, self.brute.as_ref(), text),
            Way::Plain => self.run_with(&self.referee, self.brute.as_ref(), text),
        }
    }

    /// Runs the solution on one input for its time and its memory alone.
    pub fn measure(&self, text: &[u8]) -> Result<InputResult> {
        self.run_with(&self.referee.clone().without_checkers(), None, text)
    }

    fn run_with(
        &self,
        referee: &Referee,
        brute: Option<&Program>,
        text: &[u8],
    ) -> Result<InputResult> {
        let mut case = CaseData { input: Data::Bytes(text), answer: None, options: self.options };
        let mut answer: Option<File> = None;
        if let Some(brute) = brute {
            match referee.answer_from(brute, case, self.brute_time())? {
                AnswerRun::Answered(printed) => answer = Some(referee.as_stored(&printed)?),
                AnswerRun::Failed(run) if run.ran_out_of_time() => {
                    return match self.goal {
                        StressGoal::FindFailure => Ok(InputResult::BruteTooSlow),
                        // These inputs cannot be made smaller, but the solution can still be timed.
                        StressGoal::CheckLimits => self.measure(text),
                    };
                }
                AnswerRun::Failed(run) => {
                    let error = run.failure_of(&brute.source.path);
                    let error = error.context("the brute force failed");
                    if self.inputs.guess.is_some() {
                        return Ok(InputResult::Invalid(error));
                    }
                    return Ok(InputResult::BruteFailed(error));
                }
            }
        }
        case.answer = answer.as_ref().map(Data::Open);

        let outcome = referee.judge(&self.solution, case, &self.allowed)?;
        match outcome.verdict {
            Verdict::JudgeError => Err(outcome.message.into()),
            Verdict::Unchecked if outcome.lacks_answer => {
                self.lack_of_answer.call_once(|| self.session.events.warn(outcome.message));
                Ok(InputResult::Passed(Pass {
                    usage: outcome.run.usage,
                    was_checked: false,
                    answer: None,
                }))
            }
            // The checker accepts anything, which the message explains.
            Verdict::Unchecked if referee.has_checker() => Err(outcome.message.into()),
            Verdict::Accepted | Verdict::Unchecked => {
                // Two templates that nobody has filled in agree, since neither prints anything.
                let has_compared_nothing = !referee.has_checker()
                    && case.answer.map(Data::size).transpose()? == Some(Bytes(0));
                let was_checked = outcome.verdict == Verdict::Accepted
                    && !outcome.is_unjudged
                    && !has_compared_nothing;
                let answer = case.answer.map(Answer::read).transpose()?;
                Ok(InputResult::Passed(Pass { usage: outcome.run.usage, was_checked, answer }))
            }
            // If another solution has answered the input, the crash is more likely this one's fault.
            Verdict::RuntimeError
                if self.goal == StressGoal::CheckLimits
                    && self.has_doubtful_inputs()
                    && case.answer.is_none() =>
            {
                self.doubtful_crashes.add(outcome, text);
                Ok(InputResult::DoubtfulCrash)
            }
            _ => {
                let answer = case.answer.map(Data::to_vec).transpose()?;
                let failing = FailingInput { input: text.to_vec(), answer, outcome };
                Ok(InputResult::Failed(Box::new(failing)))
            }
        }
    }

    /// Fails if the brute force is shown to be wrong: on a small case that the solution passes, it would
    /// have failed the solution. A failure that rests on its answer then shows nothing.
    pub fn check_brute(&self, cases: &[Case]) -> Result<()> {
        const LARGEST_CASE: Bytes = Bytes::kib(1);
        const MOST_CASES: usize = 5;
        let Some(brute) = &self.brute else { return Ok(()) };
        let is_trusted =
            |case: &&Case| case.answer.is_some() && !case.name.starts_with(CASE_PREFIX);
        for case in cases.iter().filter(is_trusted).take(MOST_CASES) {
            let data = self.referee.data_of(case);
            if !data.input.size().is_ok_and(|size| size <= LARGEST_CASE) {
                continue;
            }
            let input = data.input.to_vec()?;
            match self.run(&input) {
                Ok(InputResult::Failed(failing))
                    if failing.outcome.verdict == Verdict::WrongAnswer => {}
                Ok(InputResult::BruteTooSlow) => break,
                _ => continue,
            }
            if self.referee.judge(&self.solution, data, &self.allowed)?.verdict == Verdict::Accepted
            {
                let cause = format!(
                    "it disagrees with the answer of case `{}`, which the solution passes",
                    path_text(&case.name)
                );
                let help =
                    "mend it first; if several answers are right, the problem needs a checker";
                return Err(with_input(&fault_at(&brute.source.path, cause, help), &input));
            }
        }
        Ok(())
    }

    /// What the shape or a validator has against an input.
    pub fn objection(&self, text: &[u8]) -> Result<Option<Diagnostic>> {
        self.validators.objection(Data::Bytes(text), self.options)
    }

    /// How long the brute force may take. In a search for a failure, waiting longer would leave no time
    /// for other inputs.
    pub fn brute_time(&self) -> Duration {
        let settings = self.referee.settings;
        match self.goal {
            StressGoal::FindFailure => {
                settings.time_limit.max(LEAST_BRUTE_TIME).min(settings.helper_time_limit)
            }
            StressGoal::CheckLimits => settings.helper_time_limit,
        }
    }
}

/// Adds to an error the start of the input that led to it.
pub fn with_input(error: &anyhow::Error, text: &[u8]) -> anyhow::Error {
    let start = text_of(&text[..text.len().min(1000)]);
    let lines: Vec<_> = start.lines().take(10).map(|line| clip(line, 100)).collect();
    Diagnostic::from(error).details("  on this input:").quoting(&lines.join("\n")).into()
}
