use std::num::{NonZeroU16, NonZeroU64};
use std::time::Duration;

use anyhow::{Context, Result};

use super::{build_or_report, choose, profile};
use crate::compile::BuildSpec;
use crate::judge::diagnose;
use crate::judge::schedule::load_one;
use crate::message::{fault, path_text};
use crate::report::{self, Progress};
use crate::settings::Seconds;
use crate::source::Source;
use crate::stress::{Findings, Plan, SearchEvent, Tester, growth, save, search};
use crate::verdict::{Status, Verdict};
use crate::workspace::HelperRole;
use crate::workspace::{Problem, Workspace};

const DEFAULT_TIME: Duration = Duration::from_secs(10);
const DEFAULT_MAXIMUM_RUNS: u64 = 20;

/// Search for a failing input, shrink it, and save it as a case
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge stress ferry                 against problems/ferry/brute.*, for 10 s
  judge stress ferry --against slow  against solutions/ferry.slow.*
  judge stress ferry --seed 7 --runs 5000
  judge stress ferry --max           time and memory on the largest inputs, and how they grow

Inputs come from a generator.*, a shape guessed from the cases, or one in problem.toml:
  input = \"\"\"
  n: 1..=2e5, k: 1..=n
  [-1e9..=1e9; n]
  \"\"\"")]
pub struct Args {
    /// A problem, or one of its solutions [default: the one you are in, or saved last]
    id: Option<String>,
    /// Take the answers from this solution, in place of brute.*
    #[arg(long, value_name = "NAME", conflicts_with = "max")]
    against: Option<String>,
    /// Repeats an earlier search [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// Stop after this many inputs
    #[arg(long, value_name = "N")]
    runs: Option<NonZeroU64>,
    /// Stop after this many seconds [default: 10, unless --runs is given]
    #[arg(long, value_name = "S", value_parser = |text: &str| format!("{}s", text.trim_end_matches('s')).parse::<Seconds>())]
    time: Option<Seconds>,
    /// Use inputs of the maximum size, and report time, memory and their growth
    #[arg(long)]
    max: bool,
    /// Build the solution with overflow checks or sanitizers
    #[arg(long)]
    checks: bool,
    /// How many inputs are tried at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZeroU16>,
}

impl Args {
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let workspace = context.workspace()?;
        // Times are truest with the machine to oneself.
        let session =
            context.session(&workspace, self.jobs.or(self.max.then_some(NonZeroU16::MIN)))?;
        let mut problem = load_one(&session, &workspace, &choose(&workspace, self.id.as_deref())?)?;
        let reference = match &self.against {
            Some(name) => Some(set_aside(&workspace, &mut problem, name)?),
            None => problem.helper(HelperRole::Brute)?,
        };
        if let (None, [first, second]) = (&reference, &problem.solutions[..]) {
            let [first, second] = [first, second].map(|solution| path_text(&solution.path));
            return Err(fault(
                format!("`{}` has several solutions", path_text(&problem.id)),
                format!("name one, or compare them: judge stress {first} --against {second}"),
            ));
        }
        let solution = problem.only_solution()?;

        let spec =
            BuildSpec { is_from_scratch: self.max, ..BuildSpec::local(profile(self.checks)) }
                .started_often();
        let allowed = spec.profile.adjust(problem.settings.allowance(&solution.language));
        let Some(program) = build_or_report(&session, solution, &spec)? else {
            return Ok(Status::Failed);
        };
        let progress = Progress::start();
        progress.say(|| "building".into());
        let (tester, plan) =
            (Tester::new(&session, &problem, program, reference, allowed, self.max)?, self.plan());
        progress.aside(|| tester.inputs.guess.iter().for_each(report::stress::guessed));
        let findings =
            search(&tester, &plan, &|event: SearchEvent| report::stress::follow(&progress, &event));
        drop(progress);
        let findings = findings.with_context(|| format!("with --seed {}", plan.seed))?;

        let Some(failure) = &findings.failure else {
            self.show_growth(context, &tester, &plan, &findings)?;
            report::print(report::stress::all_passed(&findings, &plan, &tester.allowed))?;
            return Ok(findings.status(&plan, problem.settings.allow_unchecked));
        };
        let case = save(&session, &problem, &plan, failure)?;
        let label = problem.entry.label_of(Some(&solution.path));
        report::print(report::stress::failure(&label, &case, failure, self.checks))?;
        if failure.outcome.verdict.may_have_cause()
            && let Some(cause) = diagnose::likely_cause(&session, &problem, solution, &case)
        {
            report::print(report::failure::likely_cause(&cause))?;
        }
        if matches!(failure.outcome.verdict, Verdict::TimeLimit | Verdict::MemoryLimit) {
            self.show_growth(context, &tester, &plan, &findings)?;
        }
        report::print(report::stress::found(&findings, failure, &plan))?;
        if tester.inputs.guess.is_some() {
            report::note("the shape was a guess, so check that the statement allows this input");
        }
        Ok(Status::Failed)
    }

    fn show_growth(
        &self,
        context: &super::Context,
        tester: &Tester,
        plan: &Plan,
        findings: &Findings,
    ) -> Result<()> {
        if !self.max || context.cancel().is_set() {
            return Ok(());
        }
        let progress = Progress::start();
        progress.say(|| "timing it at growing sizes".into());
        let growth = growth(tester, plan.seed, findings);
        drop(progress);
        // The search's own result stands whatever happens here.
        match growth {
            Ok(growth) => report::print(report::growth::describe(&growth, &tester.allowed))?,
            Err(_) if context.cancel().is_set() => {}
            Err(error) => report::warn(format!("cannot measure the growth: {error:#}")),
        }
        Ok(())
    }

    fn plan(&self) -> Plan {
        let runs = self
            .runs
            .map(u64::from)
            .or((self.max && self.time.is_none()).then_some(DEFAULT_MAXIMUM_RUNS));
        Plan {
            seed: self.seed.unwrap_or_else(|| fastrand::u64(..1_000_000)),
            runs: runs.unwrap_or(u64::MAX),
            time: self
                .time
                .map_or(if runs.is_some() { Duration::MAX } else { DEFAULT_TIME }, Into::into),
            is_maximum: self.max,
        }
    }
}

/// Takes the solution that `--against` names out of those to be tested.
fn set_aside(workspace: &Workspace, problem: &mut Problem, name: &str) -> Result<Source> {
    let id = &problem.id;
    // A tag or an extension is enough, as `slow` is for `ferry.slow.py`.
    let tagged = workspace.choose(Some(&format!("{id}.{name}")));
    let help = format!("name another solution of `{id}`, such as `slow` for {id}.slow.py");
    let found = tagged.or_else(|_| workspace.choose(Some(name))).ok();
    let Some(entry) = found.map(|choice| choice.entry).filter(|entry| entry.id == *id) else {
        return Err(fault(format!("--against: `{id}` has no solution `{name}`"), help));
    };
    if problem.interactor.is_some() {
        let cause = "--against: an interactive problem has no answers to compare";
        return Err(fault(cause, "leave it out; the interactor decides"));
    }
    let reference = workspace.load(&entry)?.only_solution().context("--against")?.clone();
    problem.solutions.retain(|solution| solution.path != reference.path);
    if problem.solutions.is_empty() {
        let path = path_text(&reference.path);
        return Err(fault(format!("--against: {path} would be compared with itself"), help));
    }
    Ok(reference)
}
