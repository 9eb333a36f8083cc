//! Looks for the cause of a `WA` or an `RE` by running the case again on a build with checks.

use std::path::{Path, PathBuf};
use std::time::Duration;

use super::{OpenProblem, Referee, Session};
use crate::cache::{self, Digest, Slot, Tracked};
use crate::case::Case;
use crate::compile::inputs::libraries::is_source;
use crate::compile::{BuildSpec, Built, Profile, Program, family, source_map};
use crate::event::{Event, Notice, NoticeKind, Subject};
use crate::files::Root;
use crate::message::{Diagnostic, Place, clip};
use crate::process::environment;
use crate::source::Source;
use crate::verdict::Allowance;

/// The user is waiting for the report, so a checked run gets no longer than this.
const LONGEST_RUN: Duration = Duration::from_secs(5);
const LONGEST_CAUSE: usize = 140;
/// The name of the cache's record of the last diagnosis.
const RECORD: &str = "diagnosis";

/// Sends the likely cause of a solution's failure on a case, if one can be found. Whatever goes
/// wrong on the way, there is simply no diagnosis.
pub fn send_likely_cause(session: &Session, problem: &OpenProblem, solution: &Source, case: &Case) {
    if !problem.settings.diagnose || solution.language.checks.is_empty() {
        return;
    }
    session.events.progress("looking for the cause");
    if let Some(cause) = likely_cause(session, problem, solution, case) {
        let subject = Subject::new(problem, &solution.path);
        let notice = Notice::new(NoticeKind::LikelyCause, cause).about(&subject);
        session.events.send(Event::Diagnostic(Notice { case: Some(case.name.clone()), ..notice }));
    }
}

fn likely_cause(
    session: &Session,
    problem: &OpenProblem,
    solution: &Source,
    case: &Case,
) -> Option<Diagnostic> {
    let built = session.builder.build(solution, &BuildSpec::local(Profile::Checked)).ok()?;
    let Built::Ready(program) = built else { return None };
    let referee = Referee::new(session, problem).ok()?;
    let allowed = Profile::Checked.adjust(problem.settings.allowance(&solution.language));
    let allowed = Allowance { time: allowed.time.min(LONGEST_RUN), ..allowed };

    let slot = Slot::of(session.root(), &solution.path);
    let case_files = Tracked::take(case.answer.iter().chain([&case.input])).digest();
    let key = Digest::of(&(
        program.id,
        referee.identity(),
        allowed,
        case_files,
        environment::inherited(),
        &*case.options,
    ));
    if let Some((known_key, cause)) = cache::load::<(Digest, _)>(&slot.path(RECORD))
        && known_key == key
    {
        return cause;
    }

    let program = program.with_backtraces();
    let run = referee.judge(&program, referee.data_of(case), &allowed).ok()?.run;
    let stderr = program.clean_stderr(&run.stderr);
    let cause = if run.succeeded() && !program.signs().reports_dead_thread(&run) {
        None
    } else {
        explain(&String::from_utf8_lossy(&stderr), &program, session.root())
    };
    let _ = slot.save(RECORD, &(key, &cause));
    cause
}

/// Puts a sanitizer's or a runtime's report into one line, with its place in the user's code.
fn explain(stderr: &str, program: &Program, root: &Root) -> Option<Diagnostic> {
    let readers = family::of(&program.source.language).report_readers();
    let (report, what) = readers.into_iter().find_map(|(sign, read)| {
        let at = stderr.find(sign)?;
        let line_start = stderr[..at].rfind('\n').map_or(0, |newline| newline + 1);
        Some((&stderr[line_start..], read(&stderr[at + sign.len()..])?))
    })?;
    let words: Vec<_> = what.split_whitespace().collect();
    let what = clip(&words.join(" "), LONGEST_CAUSE);

    let Some(place) = source_map::first_place(report, &users_files(program)) else {
        return Some(what.into());
    };
    // A library is built by its absolute path, which is not how the user names it.
    let file = Path::new(place.file());
    let file = file.strip_prefix(root.absolute()).map_or(file.into(), |inner| root.join(inner));
    let line = Place::line(file, place.line_number()?);
    let cause = Diagnostic::new(format!("{what} at {line}"));
    Some(cause.pointing_to(Some(line)))
}

/// The files that the user can fix: the source, what it includes, and the libraries that it links.
fn users_files(program: &Program) -> Vec<PathBuf> {
    let mut files = [&program.source.files[..], &program.included].concat();
    for input in program.inputs.iter().flat_map(Tracked::paths) {
        if input.is_absolute() && is_source(input, &program.source.language) {
            files.push(input.to_owned());
        }
    }
    files
}
