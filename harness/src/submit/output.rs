//! For a judge that gives an input to download, and takes the output as a file.

use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};

use super::SubmitCheck;
use crate::compile::{Built, does_not_compile};
use crate::files::{entries, open_plain};
use crate::judge::{Data, Outcome, Session, answer};
use crate::message::fault;
use crate::sys::Stamp;
use crate::verdict::Verdict;
use crate::workspace::write::Overwrite;
use crate::workspace::{Problem, write};

pub struct Upload {
    pub input: PathBuf,
    pub output: PathBuf,
    pub time: Duration,
}

/// The newest file of that name where the user stands, or in their downloads.
pub fn find_download(problem: &Problem, start: &Path) -> Result<PathBuf> {
    let name = problem.settings.submit.download.as_deref().unwrap_or("*input.txt");
    let pattern = glob::Pattern::new(name)
        .with_context(|| format!("`download` under [submit] is `{name}`"))?;
    let downloads = std::env::home_dir().map(|home| home.join("Downloads"));
    let folders = [start.to_owned()]
        .into_iter()
        .chain(downloads.iter().flat_map(entries))
        .chain(downloads.clone());
    // A browser numbers a second download of one name, as in `input (1).txt`.
    let unnumbered =
        |name: &str| Some(format!("{}{}", name.rsplit_once(" (")?.0, name.rsplit_once(')')?.1));
    let matches = |file: &PathBuf| {
        let name = file.file_name().unwrap_or_default().to_string_lossy();
        file.is_file()
            && !name.contains("sample")
            && pattern.matches(&unnumbered(&name).unwrap_or(name.into()))
    };
    // An unpacked file keeps the time at which the judge made it, so the time of its arrival counts.
    let found = folders
        .flat_map(entries)
        .filter(matches)
        .filter_map(|file| Some((Stamp::of(&file).ok()?, file)));
    let newest =
        found.reduce(|newest, other| if other.0.changed_after(&newest.0) { other } else { newest });
    newest.map(|(_, file)| file).ok_or_else(|| {
        fault(
            format!("there is no {name} here or in ~/Downloads"),
            "download and unpack the judge's input, or name it with --input",
        )
    })
}

/// Writes the output beside the input, in place of an earlier one. Otherwise returns the failed run.
pub fn make(
    session: &Session,
    problem: &Problem,
    check: &SubmitCheck,
    input: PathBuf,
) -> Result<Result<Upload, Box<Outcome>>> {
    let program = match session.builder.build(&check.file.source, &check.spec())? {
        Built::Ready(program) => program,
        Built::Rejected(complaint) => {
            return Err(does_not_compile(&check.file.source, &complaint).into());
        }
    };
    let mut outcome = answer::from_solution(session, problem, &program, &open_plain(&input)?.0)?;
    let Some(printed) = outcome
        .output
        .take_if(|_| matches!(outcome.verdict, Verdict::Unchecked | Verdict::Accepted))
    else {
        return Ok(Err(Box::new(outcome)));
    };
    let name = input.file_name().unwrap_or_default().to_string_lossy();
    let output = input.with_file_name(name.rsplit_once("input").map_or_else(
        || format!("{name}.output.txt"),
        |(before, after)| format!("{before}output{after}"),
    ));
    write::create(&output, &Data::Open(&printed).to_vec()?, Overwrite::Yes)?;
    Ok(Ok(Upload { input, output, time: outcome.run.usage.cpu }))
}
