//! The flow of `judge view`: draws a picture of a case. It builds nothing and runs nothing.

use std::path::Path;

use anyhow::{Error, Result};

use crate::case::Case;
use crate::event::Events;
use crate::files::text::read_clean;
use crate::judge::choose;
use crate::message::{At, Diagnostic, fault_at, path_text};
pub use crate::picture::Picture;
use crate::picture::{self, Heading, NoPicture, TooLarge, Topics};
use crate::process::{Cancel, Engine};
use crate::settings::Snippet;
use crate::shape::{Part, Reach, Shape, guess};
use crate::statement::Statement;
use crate::stress::{CASE_PREFIX, Guess, read_statement};
use crate::units::{Bytes, count};
use crate::workspace::{Location, Problem, Workspace};

/// A larger input is refused without being read.
const LARGEST_INPUT: Bytes = Bytes::kib(256);
const SMALLER_CASE_HELP: &str =
    "choose a smaller case with --case, or let `judge stress` find a small one that fails";

/// What to draw.
pub struct Request {
    pub location: Location,
    /// If no problem is named, the user's current one is taken.
    pub problem: Option<String>,
    /// If no case is named, the last that `stress` saved is taken, or else the first.
    pub case: Option<String>,
}

/// An input, as some shape has read it.
struct Reading {
    parts: Vec<Part>,
    /// Where the shape is from, as the end of a sentence that starts with "the shape is".
    origin: String,
}

/// Draws a case. It is an error if the case has no picture.
pub fn picture(
    _engine: &Engine,
    request: &Request,
    events: &Events,
    cancel: &Cancel,
) -> Result<Picture> {
    let workspace = Workspace::scan(&request.location, cancel)?;
    let problem = workspace.load(&choose(&workspace, request.problem.as_deref(), events)?)?;
    let case = match &request.case {
        Some(name) => problem.only_case(name)?,
        None => default_case(&problem, events)?,
    };
    let input = read_input(case)?;
    let written = problem.settings.shape.as_ref();
    let reading = match written {
        Some(snippet) => Reading {
            parts: Shape::parse(snippet)?.parts_of(&input).map_err(|cause| {
                let help = format!("correct the case, or `input` in {}", path_text(&snippet.file));
                misfit(case, "its shape", &cause).help(help)
            })?,
            origin: format!("written in {}", file_name(&snippet.file)),
        },
        None => read_with_guess(&problem, case, &input, events)?,
    };
    cancel.check()?;

    let statement = problem.statement().and_then(|file| read_statement(&file).ok());
    let prose = statement.map(|text| Statement::parse(&text).prose());
    let topics = Topics::of(prose.as_deref(), written.map(|snippet| snippet.text.as_str()));
    // A loose source's id is its whole path, which a picture has no room for.
    let name = problem.entry.loose_source().map_or_else(|| problem.id.clone(), file_name);
    let title = format!("{name} / {}", case.name);
    let heading = Heading { title: &title, origin: &reading.origin };
    picture::draw(&reading.parts, &topics, &heading)
        .map_err(|reason| no_picture(&problem, case, &reading, reason))
}

/// The case that the user most likely wants to see, among those that are small enough.
fn default_case<'a>(problem: &'a Problem, events: &Events) -> Result<&'a Case> {
    let is_small =
        |case: &&Case| case.input.metadata().is_ok_and(|file| file.len() <= LARGEST_INPUT.0);
    let small = || problem.cases.iter().filter(is_small);
    let found = small().rfind(|case| case.name.starts_with(CASE_PREFIX));
    let case = found.or_else(|| small().next()).or(problem.cases.first());
    let case = case.ok_or_else(|| problem.why_no_cases())?;
    if problem.cases.len() > 1 {
        events.note(format!("using case {}; --case chooses another", case.name));
    }
    Ok(case)
}

fn read_input(case: &Case) -> Result<Vec<u8>> {
    let size = Bytes(case.input.metadata().at(&case.input)?.len());
    if size > LARGEST_INPUT {
        return Err(too_large(case, &format!("{size}, and at most {LARGEST_INPUT} are read")));
    }
    read_clean(&case.input)
}

/// Reads an input with the shape that the statement or the cases give.
fn read_with_guess(
    problem: &Problem,
    case: &Case,
    input: &[u8],
    events: &Events,
) -> Result<Reading> {
    let help = format!(
        "describe the input as `input` in {}, or give the statement to `judge shape --statement`",
        path_text(&problem.settings_file)
    );
    let found = Guess::of(problem).map_err(|_| {
        let cause = "there is no shape to draw it by, and none could be guessed from the cases";
        fault_at(file_of(case), cause, &help)
    })?;
    let origin = match problem.statement() {
        Some(file) if found.has_real_bounds() => format!("read from {}", file_name(&file)),
        _ => found.origin(),
    };
    if !found.has_real_bounds() {
        // These say why the statement gave no shape.
        found.warnings().into_iter().for_each(|warning| events.warn(warning));
    }
    let cause = match Shape::parse(&found.shape)?.parts_of(input) {
        Ok(parts) => return Ok(Reading { parts, origin }),
        Err(cause) => cause,
    };
    // A guess keeps to the bounds of its samples, which a search or a larger case goes beyond.
    if !found.has_real_bounds()
        && let Some(reading) = read_as_sample(found.samples, input)
    {
        return Ok(reading);
    }
    Err(misfit(case, &format!("the shape that is {origin}"), &cause).help(help).into())
}

/// Guesses a shape again, with the input as one more sample.
fn read_as_sample(mut samples: Vec<String>, input: &[u8]) -> Option<Reading> {
    samples.push(String::from_utf8(input.to_vec()).ok()?);
    let text = guess(&samples, Reach::Samples)?;
    let shape = Shape::parse(&Snippet { text, ..Snippet::default() }).ok()?;
    let origin = format!("a guess from {}", count(samples.len(), "case"));
    Some(Reading { parts: shape.parts_of(input).ok()?, origin })
}

/// The user's file that holds a case's input.
fn file_of(case: &Case) -> &Path {
    case.kept_in.as_deref().unwrap_or(&case.input)
}

/// A picture names a file without its folder, so that it is the same wherever it is asked for.
fn file_name(file: &Path) -> String {
    path_text(file.file_name().unwrap_or_default())
}

fn misfit(case: &Case, shape: &str, cause: &str) -> Diagnostic {
    Diagnostic::new(format!("the case does not fit {shape}: {cause}")).at(file_of(case))
}

fn too_large(case: &Case, size: &str) -> Error {
    let cause = format!("the case is too large to draw: it has {size}");
    fault_at(file_of(case), cause, SMALLER_CASE_HELP)
}

fn no_picture(problem: &Problem, case: &Case, reading: &Reading, reason: NoPicture) -> Error {
    if let NoPicture::TooLarge(TooLarge(size)) = reason {
        return too_large(case, &size);
    }
    let cause =
        "the case has no picture: it holds no tree, graph, grid, points, intervals or array";
    let help = format!(
        "the shape is {}; if that is wrong, set `input` in {}",
        reading.origin,
        path_text(&problem.settings_file)
    );
    fault_at(file_of(case), cause, help)
}
