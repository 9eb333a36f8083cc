//! Takes in the text of a new case, and keeps what the user has pasted from being lost.

use std::fs::File;
use std::io::{self, BufRead, BufReader, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::Question;
use crate::case::LARGEST_CASE;
use crate::event::Events;
use crate::files::Root;
use crate::judge::{Data, Session};
use crate::message::{At, Diagnostic, fault, path_text, text_of};

/// A terminal drops, without a word, what is pasted beyond this on one line.
const LONGEST_PASTED_LINE: usize = 4095;

/// The user's reply to a [`Question`].
pub struct Reply<'a> {
    pub text: Box<dyn Read + 'a>,
    pub source: ReplySource,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ReplySource {
    /// The text was typed or pasted into a terminal, which may have cut its lines short.
    Terminal,
    Other,
}

/// The replies so far. They cannot be read a second time from where they came.
#[derive(Default)]
pub struct Pasted(Vec<(Question, File)>);

/// Reads a file that the user has named. It may be a pipe, as in `--input <(generate)`, and both
/// opening and reading one can wait for ever.
pub fn read_file(session: &Session, path: &Path) -> Result<File> {
    let owned_path = path.to_owned();
    let opened = session.cancel().wait_for(move || File::open(owned_path))?;
    let text = session.cancel().reader(opened.at(path)?);
    read_at_most_a_case(session, text).with_context(|| path_text(path))
}

impl Pasted {
    pub fn read(&mut self, session: &Session, question: Question, reply: Reply) -> Result<File> {
        let file = read_at_most_a_case(session, reply.text).context("cannot read stdin")?;
        if file.metadata()?.len() > 0 {
            self.0.push((question, file.try_clone()?));
        }
        if reply.source == ReplySource::Terminal && has_cut_line(&file) {
            return Err(fault(
                "the terminal has cut a long line short",
                "save the text in a file, and use --input or --output",
            ));
        }
        Ok(file)
    }

    /// Saves each reply somewhere, now that it cannot become a case, and tells the user where.
    pub fn rescue(self, root: &Root, events: &Events) {
        for (question, file) in self.0 {
            let what = question.noun();
            let saved = save_in(&root.cache(), what, &file)
                .or_else(|_| save_in(&std::env::temp_dir(), what, &file));
            match saved {
                Ok(path) => events.note(format!("your {what} is kept in {}", path_text(path))),
                Err(_) => {
                    let text = text_of(Data::Open(&file).to_vec().unwrap_or_default());
                    let cause = format!("your {what} could not be saved anywhere; it was:");
                    events.note(Diagnostic::new(cause).details(&text));
                }
            }
        }
    }
}

fn has_cut_line(file: &File) -> bool {
    let mut lines = BufReader::new(file).split(b'\n').map_while(Result::ok);
    lines.any(|line| line.len() >= LONGEST_PASTED_LINE)
}

fn save_in(folder: &Path, what: &str, mut text: &File) -> Result<PathBuf> {
    let mut copy = tempfile::NamedTempFile::with_prefix_in(format!("unsaved-{what}-"), folder)?;
    text.rewind()?;
    io::copy(&mut text, &mut copy)?;
    let (_, path) = copy.keep()?;
    Ok(path)
}

fn read_at_most_a_case(session: &Session, text: impl Read) -> Result<File> {
    let file = session.builder.cache.temporary_copy(text.take(LARGEST_CASE.0 + 1))?;
    if file.metadata()?.len() > LARGEST_CASE.0 {
        let cause = format!("larger than the limit of {LARGEST_CASE}");
        return Err(fault(cause, "use a smaller case"));
    }
    Ok(file)
}
