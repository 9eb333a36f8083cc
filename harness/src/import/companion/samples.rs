//! Saves a received problem's samples as cases.

use std::path::Path;

use super::Task;
use crate::case::Case;
use crate::event::Arrival;
use crate::files::read_whole;
use crate::workspace::write::Transaction;

/// Plans a `sample-N` for each sample that the problem does not have yet, and counts those in
/// `arrival`. An interactive problem's samples are saved as transcripts, which are not judged.
pub fn add_samples(
    folder: &Path,
    existing: &[Case],
    task: &Task,
    transaction: &mut Transaction,
    arrival: &mut Arrival,
) {
    let mut free_names =
        (1..).map(|number| format!("sample-{number}")).filter(|name| is_free(folder, name));
    let is_interactive = task.interactive == Some(true);

    for sample in task.samples() {
        let input = sample.input();
        let output = sample.output.as_deref().unwrap_or_default();
        if sample.is_blank() || has_input(existing, input) {
            continue;
        }
        let name = free_names.next().unwrap_or_default();
        let path = |extension| folder.join(format!("{name}.{extension}"));
        if is_interactive {
            transaction.add_text(path("interaction"), transcript(input, output));
            continue;
        }
        transaction.add_text(path("in"), input);
        if let Some(answer) = task.answer_of(sample) {
            transaction.add_text(path("out"), answer);
        }
        arrival.samples += 1;
    }

    if is_interactive {
        let note = "interactive: its samples are transcripts, not cases; \
            to test it, add an interactor.* and inputs";
        arrival.notes.push(note.into());
    } else if arrival.samples == 0 && existing.is_empty() {
        arrival.notes.push("it came with no samples; add cases with `judge add`".into());
    }
}

/// Whether the folder has no case and no transcript with this name.
fn is_free(folder: &Path, name: &str) -> bool {
    let extensions = ["in", "out", "ans", "interaction"];
    !extensions.iter().any(|extension| folder.join(format!("{name}.{extension}")).exists())
}

fn has_input(cases: &[Case], input: &str) -> bool {
    cases.iter().any(|case| read_whole(&case.input).is_ok_and(|stored| stored == input.as_bytes()))
}

/// A dialogue in Kattis's format: `<` before each line that the solution reads, and `>` before each
/// that it writes. The extension does not say how the two sides alternate.
fn transcript(input: &str, output: &str) -> String {
    let mut text = String::new();
    for line in input.lines() {
        text += &format!("<{line}\n");
    }
    for line in output.lines() {
        text += &format!(">{line}\n");
    }
    text
}
