//! Prepares a submission for a judge that hands out an input, and takes the output as a file.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use glob::Pattern;

use super::{Request, Route, SubmitCheck};
use crate::compile::{BuildSpec, Built, does_not_compile};
use crate::event::{Event, Upload};
use crate::files::{entries, open_plain};
use crate::judge::{OpenProblem, Session, answer};
use crate::message::{fault, path_text};
use crate::sys::Stamp;
use crate::verdict::Status;
use crate::workspace::Problem;
use crate::workspace::write::{Content, Overwrite, Transaction};

/// Runs the checked file on the downloaded input, and writes the output beside that, in place of
/// any earlier one. Nothing is sent, so the user is not asked.
pub fn prepare(
    session: &Session,
    problem: &OpenProblem,
    route: &Route,
    check: &SubmitCheck,
    request: &Request,
) -> Result<Status> {
    let input = match &request.input {
        Some(file) => request.location.start.join(file),
        None => find_download(problem, &request.location.start)?,
    };
    session.events.progress(format!("running on {}", path_text(&input)));
    let source = &check.file.source;
    let program =
        match session.builder.build(source, &BuildSpec::judge(check.file.setup.clone()))? {
            Built::Ready(program) => program,
            Built::Rejected(complaint) => return Err(does_not_compile(source, &complaint).into()),
        };
    let (input_file, _) = open_plain(&input)?;
    let mut outcome = answer::from_solution(session, problem, &program, &input_file)?;
    let Some(printed) = outcome.take_valid_output() else {
        let result = Box::new(outcome.into_result(&check.subject));
        session.events.send(Event::RunFailed { result, input: Some(input) });
        return Ok(Status::Failed);
    };

    let output = output_beside(&input);
    let mut transaction = Transaction::default();
    transaction.add(output.clone(), Content::Open(printed));
    transaction.commit(session.root().path(), Overwrite::Yes, session.cancel())?;
    let page = route.site.as_ref().map(ToString::to_string);
    let upload = Upload { input, output, time: outcome.run.usage.cpu, page };
    session.events.send(Event::UploadReady(upload));
    Ok(Status::Passed)
}

/// The output for `ferry_input.txt` is called `ferry_output.txt`.
fn output_beside(input: &Path) -> PathBuf {
    let name = input.file_name().unwrap_or_default().to_string_lossy();
    match name.rsplit_once("input") {
        Some((before, after)) => input.with_file_name(format!("{before}output{after}")),
        None => input.with_file_name(format!("{name}.output.txt")),
    }
}

/// Finds the newest file that looks like the judge's input, where the user stands or among their
/// downloads.
fn find_download(problem: &Problem, start: &Path) -> Result<PathBuf> {
    let name = problem.settings.submit.download.as_deref().unwrap_or("*input.txt");
    let pattern =
        Pattern::new(name).with_context(|| format!("`download` under [submit] is `{name}`"))?;
    let mut folders = vec![start.to_owned()];
    if let Some(home) = std::env::home_dir() {
        let downloads = home.join("Downloads");
        folders.extend(entries(&downloads));
        folders.push(downloads);
    }

    let mut newest: Option<(Stamp, PathBuf)> = None;
    for file in folders.iter().flat_map(entries).filter(|file| is_download(file, &pattern)) {
        // An unpacked file keeps the time at which the judge made it, so the time of its arrival counts.
        let Ok(stamp) = Stamp::of(&file) else { continue };
        if newest.as_ref().is_none_or(|(latest, _)| stamp.changed_after(latest)) {
            newest = Some((stamp, file));
        }
    }
    match newest {
        Some((_, file)) => Ok(file),
        None => Err(fault(
            format!("there is no {name} here or in ~/Downloads"),
            "download and unpack the judge's input, or name it with --input",
        )),
    }
}

fn is_download(file: &Path, pattern: &Pattern) -> bool {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    file.is_file() && !name.contains("sample") && pattern.matches(&without_number(&name))
}

/// A browser numbers a second download of one name, as in `input (1).txt`.
fn without_number(name: &str) -> String {
    match (name.rsplit_once(" ("), name.rsplit_once(')')) {
        (Some((before, _)), Some((_, after))) => format!("{before}{after}"),
        _ => name.to_owned(),
    }
}
