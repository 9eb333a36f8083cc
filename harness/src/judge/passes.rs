//! Runs a solution on one case for as many passes as the problem asks.
//!
//! Most problems take one pass. In the others, each pass leaves the input of the next, and the
//! solution starts afresh each time.

use std::sync::atomic::Ordering::Relaxed;

use anyhow::Result;

use super::checking::{Checking, PassResult};
use super::decide::OutputUse;
use super::runner::{Execution, Runner};
use super::{CaseData, Referee};
use crate::compile::Program;
use crate::process::Usage;
use crate::settings::PassKind;
use crate::settings::Passes;
use crate::units::count;
use crate::verdict::{Allowance, Ruling, Verdict};

/// A solution, the case that it is judged on, and the limits that it has there.
#[derive(Clone, Copy)]
pub struct Attempt<'a> {
    pub referee: &'a Referee<'a>,
    pub solution: &'a Program,
    pub case: CaseData<'a>,
    pub allowed: &'a Allowance,
}

/// The pass that ended a case.
pub struct LastPass {
    pub execution: Execution,
    pub result: PassResult,
    /// The most time and memory that any one pass used.
    pub peak_usage: Usage,
}

/// What the problem's settings say about one pass.
struct PassPlan {
    /// Whether the solution talks to the interactor, if the problem has one.
    is_interactive: bool,
    output_use: OutputUse,
    /// Whether another pass may follow this one.
    allows_another: bool,
}

impl PassPlan {
    /// The plan for the pass with this number, counted from 1.
    fn of(passes: &Passes, number: usize) -> Self {
        match passes {
            Passes::AsAsked(most) => Self {
                is_interactive: true,
                output_use: OutputUse::Checked,
                allows_another: number < *most,
            },
            Passes::Fixed(kinds) => {
                let is_last = number >= kinds.len();
                Self {
                    is_interactive: kinds[number - 1] == PassKind::Interactive,
                    output_use: if is_last { OutputUse::Checked } else { OutputUse::NextInput },
                    allows_another: !is_last,
                }
            }
        }
    }
}

impl Attempt<'_> {
    /// Runs and checks one pass after another, until one leaves no input for a next.
    pub fn run_passes(&self, runner: &mut Runner) -> Result<LastPass> {
        let Self { referee, solution, case, allowed } = *self;
        let passes = &referee.settings.passes;
        let mut peak_usage = Usage::default();
        let mut number = 1;
        loop {
            let plan = PassPlan::of(passes, number);
            let execution = self.execute(runner, &plan)?;
            peak_usage = greater_of_each(peak_usage, execution.run().usage);

            let checking = Checking { referee, runner, case, output_use: plan.output_use };
            let mut result = checking.check_execution(&execution, allowed, solution.signs())?;
            match result.next_input.take() {
                Some(input) if plan.allows_another => {
                    runner.start_next_pass(input);
                    number += 1;
                    continue;
                }
                Some(_) => result = too_many_passes(passes).into(),
                None if number > 1 && !result.ruling.is_accepted() => {
                    let context = format!("in pass {number}");
                    result.ruling.message = result.ruling.message.during(context);
                }
                None => {}
            }
            return Ok(LastPass { execution, result, peak_usage });
        }
    }

    /// Runs the solution for one pass. A virus scanner or a slow disk can hold up a first launch,
    /// so a solution that seems not to have started gets a second try, unless it has idled twice
    /// before. If its build took a short cut, the run of the plain build is that second try.
    fn execute(&self, runner: &Runner, plan: &PassPlan) -> Result<Execution> {
        let solution = self.solution;
        let interactor = if plan.is_interactive { self.referee.interactor.as_ref() } else { None };
        let first = runner.solution(solution, interactor, self.allowed.limits())?;
        let needs_no_second_try =
            solution.has_short_cut() || solution.is_known_to_idle.load(Relaxed);
        if !first.may_not_have_started() || needs_no_second_try {
            return Ok(first);
        }
        let second = runner.solution(solution, interactor, self.allowed.limits())?;
        if second.may_not_have_started() {
            solution.is_known_to_idle.store(true, Relaxed);
        }
        Ok(second)
    }
}

fn greater_of_each(a: Usage, b: Usage) -> Usage {
    Usage { cpu: a.cpu.max(b.cpu), wall: a.wall.max(b.wall), memory: a.memory.max(b.memory) }
}

/// The ruling on a case whose helper asks for another pass after the last that is allowed.
fn too_many_passes(passes: &Passes) -> Ruling {
    let most = match passes {
        Passes::AsAsked(most) => *most,
        Passes::Fixed(runs) => runs.len(),
    };
    let runs = count(most, "run");
    let cause = format!("the problem's program asked for more than the {runs} allowed");
    Ruling::new(Verdict::JudgeError, cause)
}
