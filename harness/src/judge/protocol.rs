//! How each protocol calls a checker, an interactor or a validator. What their exit codes and their
//! output mean is in [`super::helper_run`].

use std::ffi::OsString;
use std::path::PathBuf;

use super::numbers;
use crate::case::{ANSWER_FILE, INPUT_FILE, OUTPUT_FILE};
use crate::compile::usable_from;
use crate::process::Approval;
use crate::settings::Protocol;

/// The files that a checker or an interactor may be told about.
pub struct CallFiles {
    pub input: PathBuf,
    pub answer: PathBuf,
    /// What a checker reads, or where an interactor writes its log.
    pub output: PathBuf,
    /// The helper's working folder, in which a Kattis helper leaves its messages and its score.
    pub feedback: PathBuf,
}

/// The exit code by which a helper says that it has no objection.
pub fn accepting_code(protocol: Protocol) -> i32 {
    match protocol {
        Protocol::Testlib | Protocol::Cms | Protocol::Score => 0,
        Protocol::Kattis => 42,
    }
}

/// The ways in which an interactor may end without having rejected the solution.
pub fn approval(protocol: Protocol) -> Approval {
    let signs_of_score = match protocol {
        Protocol::Testlib => vec![numbers::POINTS.into(), numbers::PARTLY_CORRECT.into()],
        Protocol::Kattis | Protocol::Cms | Protocol::Score => Vec::new(),
    };
    Approval { code: accepting_code(protocol), signs_of_score }
}

/// Whether the output's path is among a helper's arguments. If it is not, a checker gets the output
/// on stdin, and an interactor keeps no log.
pub fn names_output(protocol: Protocol) -> bool {
    protocol != Protocol::Kattis
}

/// Whether a checker prints its score on stdout, which then has to be kept apart from its message.
pub fn prints_score(protocol: Protocol) -> bool {
    protocol == Protocol::Cms
}

/// The paths that a checker or an interactor gets as its first arguments.
pub fn arguments(protocol: Protocol, files: &CallFiles) -> Vec<PathBuf> {
    let CallFiles { input, answer, output, feedback } = files;
    match protocol {
        Protocol::Testlib => vec![input.clone(), output.clone(), answer.clone()],
        Protocol::Cms => vec![input.clone(), answer.clone(), output.clone()],
        Protocol::Score => vec![input.clone(), output.clone()],
        // The folder's path ends in a slash, because Kattis's helpers just append a file's name.
        Protocol::Kattis => vec![input.clone(), answer.clone(), feedback.join("")],
    }
}

/// Puts the files' paths into the arguments that a package states for its checker or interactor.
pub fn fill_in(words: &[String], files: &CallFiles) -> Vec<OsString> {
    let paths =
        [(INPUT_FILE, &files.input), (OUTPUT_FILE, &files.output), (ANSWER_FILE, &files.answer)];
    let fill = |word: &String| {
        for (placeholder, path) in paths {
            if let Some((before, after)) = word.split_once(placeholder) {
                let mut filled = OsString::from(before);
                filled.push(usable_from(&files.feedback, path));
                filled.push(after);
                return filled;
            }
        }
        word.into()
    };
    words.iter().map(fill).collect()
}
