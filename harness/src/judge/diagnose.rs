//! Looks for the cause of a WA or RE by running the case again on a build with checks.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{CaseData, Referee, Results, Session, SolutionResult};
use crate::cache::{self, Digest, Slot, Tracked};
use crate::case::Case;
use crate::compile::inputs::libraries::is_source;
use crate::compile::{BuildSpec, Built, Profile, Program, family};
use crate::files::Root;
use crate::message::{clip, lossy_path, path_text};
use crate::process::environment;
use crate::source::Source;
use crate::verdict::Allowance;
use crate::workspace::Problem;

const LONGEST_RUN: Duration = Duration::from_secs(5);
const MOST_SOLUTIONS: usize = 3;
const RECORD: &str = "diagnosis";

/// For as many solutions as the report for people shows.
pub fn add_likely_causes(session: &Session, results: &mut Results) {
    let failed = results.solutions.iter_mut().filter(|solution| solution.first_suspect().is_some());
    for solution in failed.take(MOST_SOLUTIONS) {
        solution.likely_cause = first_failure(session, solution);
    }
}

pub fn first_failure(session: &Session, solution: &SolutionResult) -> Option<String> {
    let (problem, source) = solution.subject?;
    likely_cause(session, problem, source, solution.first_suspect()?.case?)
}

/// Whatever goes wrong on the way, there is simply no diagnosis.
pub fn likely_cause(
    session: &Session,
    problem: &Problem,
    solution: &Source,
    case: &Case,
) -> Option<String> {
    if !problem.settings.diagnose || solution.language.checks.is_empty() {
        return None;
    }
    let Built::Ready(program) =
        session.builder.build(solution, &BuildSpec::local(Profile::Checked)).ok()?
    else {
        return None;
    };
    let referee = Referee::new(session, problem).ok()?;
    let allowed = Profile::Checked.adjust(problem.settings.allowance(&solution.language));
    let allowed = Allowance { time: allowed.time.min(LONGEST_RUN), ..allowed };

    let slot = Slot::of(&session.builder.root, &solution.path);
    let key = Digest::of(&(
        program.id,
        referee.identity(),
        allowed,
        Tracked::take(case.answer.iter().chain([&case.input])).digest(),
        environment::inherited(),
        &*case.options,
    ));
    if let Some((_, cause)) =
        cache::load::<(Digest, _)>(&slot.path(RECORD)).filter(|(known, _)| *known == key)
    {
        return cause;
    }
    let program = program.with_backtraces();
    let run = referee
        .judge(
            &program,
            CaseData::of(case, &problem.settings.judging, session.builder.cancel()),
            &allowed,
        )
        .ok()?
        .run;
    let cause = (!run.succeeded())
        .then(|| explain(&String::from_utf8_lossy(&run.stderr), &program, &session.builder.root))
        .flatten();
    let _ = slot.save(RECORD, &(key, &cause));
    cause
}

fn explain(stderr: &str, program: &Program, root: &Root) -> Option<String> {
    let (report, what) = family::of(&program.source.language)
        .report_readers()
        .into_iter()
        .find_map(|(sign, read)| {
            let at = stderr.find(sign)?;
            let line_start = stderr[..at].rfind('\n').map_or(0, |newline| newline + 1);
            Some((&stderr[line_start..], read(&stderr[at + sign.len()..])?))
        })?;
    let what = clip(&what.split_whitespace().collect::<Vec<_>>().join(" "), 140);
    let own = program.source.files.iter().chain(&program.included).map(PathBuf::as_path);
    let linked = program.inputs.iter().flat_map(Tracked::paths).filter(|file| file.is_absolute());
    let files = own.chain(linked.filter(|file| is_source(file, &program.source.language)));
    let Some(((_, line), file)) =
        files.filter_map(|file| Some((first_mention(report, file)?, file))).min()
    else {
        return Some(what);
    };
    Some(format!(
        "{what} at {}:{line}",
        path_text(file.strip_prefix(root.absolute()).unwrap_or(file))
    ))
}

/// Where the report first says `FILE:LINE`, and that line.
fn first_mention(report: &str, file: &Path) -> Option<(usize, u32)> {
    // On Windows, a report may spell a path with either slash.
    let (report, name) = (lossy_path(report.as_ref()), format!("{}:", lossy_path(file)));
    report.match_indices(&name).find_map(|(at, _)| {
        let line = report[at + name.len()..].split(|c: char| !c.is_ascii_digit()).next()?;
        Some((at, line.parse().ok()?))
    })
}
