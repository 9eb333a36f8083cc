//! `judge test`

use std::num::NonZeroU16;

use anyhow::Result;
use clap::ValueEnum;

use super::counts::at_least_one;
use super::{Context, flags_of, profile};
use crate::compile::BuildSpec;
use crate::event::Detail;
use crate::judge::schedule;
use crate::report::{self, CASES_SHOWN, Json, JsonLines, Junit, Reporter, Terminal};
use crate::settings::Seconds;
use crate::testing;
use crate::verdict::Status;
use crate::workspace::Shard;

/// The failing test is looked for in this many cases, if a report has room for more than a few.
const MANY_SUBTESTS: usize = 20;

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
    #[arg(short, long, value_name = "N", value_parser = at_least_one::<NonZeroU16>)]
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
    time_limit: Option<Seconds>,
    /// Run every case with overflow checks or sanitizers, under looser limits
    #[arg(long)]
    checks: bool,
    /// Build as `submit` does: with the judge's flags, and without LOCAL
    #[arg(long)]
    as_judge: bool,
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
    /// For people
    Human,
    /// One JSON document, at the end
    Json,
    /// One JSON object on each line, as things happen
    Jsonl,
    /// JUnit XML, for CI systems
    Junit,
}

impl Args {
    pub fn jobs(&self) -> Option<NonZeroU16> {
        self.flags.jobs
    }

    pub fn reporter(&self) -> Box<dyn Reporter> {
        match self.format {
            Format::Human => Box::new(Terminal::new(self.flags.to_repeat())),
            Format::Json => Box::new(Json::default()),
            Format::Jsonl => Box::new(JsonLines),
            Format::Junit => Box::new(Junit::default()),
        }
    }

    pub fn run(self, context: &Context) -> Result<Status> {
        let mut options = self.flags.options();
        match self.format {
            Format::Human => {}
            Format::Json | Format::Jsonl => options.schedule.subtests = MANY_SUBTESTS,
            // JUnit has no place for either, so the searches would be wasted.
            Format::Junit => {
                options.schedule.subtests = 0;
                options.causes = 0;
            }
        }
        let request = testing::Request {
            location: context.enter(&self.flags.filters)?,
            filters: self.flags.filters,
            shard: self.shard,
            options,
            command_to_start: |id| report::command_line("new", id, &[]),
        };
        testing::test(context.engine, &request, &context.events, context.cancel())
    }
}

impl TestFlags {
    /// The options that look into as many failures as the report for people shows.
    pub fn options(&self) -> testing::Options {
        let schedule = schedule::Options {
            case: self.case.clone(),
            fail_fast: self.fail_fast,
            rerun: self.rerun,
            detail: self.detail(),
            subtests: if self.full { MANY_SUBTESTS } else { CASES_SHOWN },
            spec: BuildSpec::local(profile(self.checks)),
            ..schedule::Options::default()
        };
        let causes = if self.no_diagnose {
            0
        } else if self.full {
            usize::MAX
        } else {
            CASES_SHOWN
        };
        testing::Options {
            schedule,
            time_limit: self.time_limit.map(Into::into),
            flags_of: flags_of(self.as_judge),
            causes,
        }
    }

    fn detail(&self) -> Detail {
        if self.full {
            Detail::Full
        } else if self.verbose {
            Detail::Verbose
        } else {
            Detail::Brief
        }
    }

    /// The flags that can change a verdict, and that a command which runs a failure again so needs.
    pub fn to_repeat(&self) -> Vec<String> {
        let mut flags = Vec::new();
        if self.checks {
            flags.push("--checks".into());
        }
        if self.as_judge {
            flags.push("--as-judge".into());
        }
        if let Some(limit) = self.time_limit {
            flags.push("--time-limit".into());
            flags.push(format!("{}s", limit.0.as_secs_f64()));
        }
        flags
    }
}
