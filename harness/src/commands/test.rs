use std::num::NonZeroU16;
use std::time::Instant;

use anyhow::{Error, Result};
use clap::ValueEnum;

use super::profile;
use crate::compile::BuildSpec;
use crate::judge::schedule::{self, Detail, Event, Options};
use crate::judge::{Results, Session, diagnose};
use crate::message::fault;
use crate::report::human::{self, Part, Report};
use crate::report::{self, Progress};
use crate::settings::Seconds;
use crate::verdict::Status;
use crate::workspace::Shard;

const SUBTESTS_FOR_SCRIPTS: usize = 20;

/// Build solutions and judge them on their cases
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge test                          everything
  judge test ferry --case 'sample-*'  one problem's samples
  judge test solutions/ferry.dp.cpp   one of its solutions
  judge test 'codeforces/*' --shard 2/4 --format junit")]
pub struct Args {
    #[command(flatten)]
    flags: TestFlags,
    /// Judge only the Kth of N shares of the problems
    #[arg(long, value_name = "K/N")]
    shard: Option<Shard>,
    /// How to report
    #[arg(long, value_enum, default_value_t = Format::Human)]
    format: Format,
}

/// What `test` and `watch` have in common.
#[derive(clap::Args)]
pub struct TestFlags {
    /// An id, part of one, a glob, or a path to a solution or problem
    #[arg(value_name = "FILTER")]
    pub filters: Vec<String>,
    /// How many programs run at once [default: one for each core]
    #[arg(short, long, value_name = "N")]
    pub jobs: Option<NonZeroU16>,
    /// Only the cases with this name
    #[arg(long, value_name = "GLOB", allow_hyphen_values = true)]
    case: Option<String>,
    /// Start no more cases after a failure
    #[arg(long)]
    fail_fast: bool,
    /// Run the cases that have passed before, too
    #[arg(long)]
    rerun: bool,
    /// CPU seconds for each case, in place of the problem's
    #[arg(long, value_name = "S", allow_negative_numbers = true)]
    pub time_limit: Option<Seconds>,
    /// Run every case with overflow checks or sanitizers, under looser limits
    #[arg(long)]
    checks: bool,
    /// Do not rebuild a failing solution to look for the cause
    #[arg(long)]
    no_diagnose: bool,
    /// List every case, with the end of its stderr
    #[arg(short, long)]
    verbose: bool,
    /// Show the input, output, stderr and dialogue of every case, uncut
    #[arg(long)]
    pub full: bool,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Format {
    Human,
    Json,
    Junit,
}

impl Args {
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let mut is_reported = false;
        self.test(context, &mut is_reported).inspect_err(|error| {
            // A script gets its document whatever happens.
            if self.format == Format::Json && !is_reported {
                let _ = report::json::print(&Results::default(), Some(error));
            }
        })
    }

    fn test(&self, context: &super::Context, is_reported: &mut bool) -> Result<Status> {
        let (started, flags) = (Instant::now(), &self.flags);
        let workspace = context.workspace()?;
        let (mut entries, warnings) = workspace.select(&flags.filters)?;
        let has_solutions = entries.iter().any(|entry| !entry.solutions.is_empty());
        entries.retain(|entry| self.shard.is_none_or(|shard| shard.holds(&entry.id)));

        let session = context.session(&workspace, flags.jobs)?;
        let progress = Progress::start();
        let problems =
            schedule::load(&session, &workspace, entries, flags.time_limit.map(Into::into));
        let options = if self.format == Format::Json {
            Options { subtests: SUBTESTS_FOR_SCRIPTS, ..flags.options() }
        } else {
            flags.options()
        };
        let mut results =
            schedule::test(&session, &problems, &options, &|event: Event| progress.follow(event));
        drop(progress);
        results.warnings.splice(..0, warnings);
        results.elapsed = started.elapsed();

        // Some shard of a small selection is bound to be empty.
        if results.solutions.is_empty() && !(self.shard.is_some() && has_solutions) {
            results.warnings.iter().for_each(report::warn);
            return Err(flags.nothing_selected(&results));
        }
        *is_reported = true;
        match self.format {
            Format::Human => flags.print(&session, &results)?,
            Format::Junit => report::junit::print(&results)?,
            Format::Json => {
                if !flags.no_diagnose {
                    diagnose::add_likely_causes(&session, &mut results);
                }
                report::json::print(&results, None)?;
            }
        }
        Ok(results.status())
    }
}

impl TestFlags {
    fn detail(&self) -> Detail {
        if self.full {
            Detail::Full
        } else if self.verbose {
            Detail::Verbose
        } else {
            Detail::Brief
        }
    }

    pub fn options(&self) -> Options {
        let spec = BuildSpec::local(profile(self.checks));
        Options {
            case: self.case.clone(),
            fail_fast: self.fail_fast,
            rerun: self.rerun,
            detail: self.detail(),
            subtests: if self.full { SUBTESTS_FOR_SCRIPTS } else { human::CASES_SHOWN },
            spec,
            ..Options::default()
        }
    }

    pub fn print(&self, session: &Session, results: &Results) -> Result<()> {
        let mut flags = Vec::from_iter(self.checks.then(|| "--checks".into()));
        flags.extend(
            self.time_limit
                .into_iter()
                .flat_map(|limit| ["--time-limit".into(), format!("{}s", limit.0.as_secs_f64())]),
        );
        let report = Report { detail: self.detail(), flags: &flags };
        print_report(&report, results, Some(session).filter(|_| !self.no_diagnose))
    }

    pub fn nothing_selected(&self, results: &Results) -> Error {
        match (&self.case, results.unsolved.first()) {
            (Some(case), _) => fault(
                format!("no case matches `{}`", case),
                "`judge list --cases` shows their names",
            ),
            (None, Some(id)) => fault(
                format!("nothing to judge: `{}` is unsolved", id),
                format!("start it with `{}`", report::command_line("new", id, &[])),
            ),
            (None, None) => fault(
                "there are no solutions to judge",
                "start one with `judge new ID`, or `judge listen`",
            ),
        }
    }
}

/// With a session, it also looks for the likely cause of each solution's first failure.
pub fn print_report(report: &Report, results: &Results, session: Option<&Session>) -> Result<()> {
    results.warnings.iter().for_each(report::warn);
    for part in report.parts(results) {
        match (part, session) {
            (Part::Text(text), _) => report::print(text)?,
            (Part::CauseOf(solution), Some(session)) => {
                let progress = Progress::start();
                progress.say(|| "looking for the cause".into());
                let cause = diagnose::first_failure(session, solution);
                drop(progress);
                cause
                    .iter()
                    .try_for_each(|cause| report::print(report::failure::likely_cause(cause)))?;
            }
            (Part::CauseOf(_), None) => {}
        }
    }
    Ok(())
}
