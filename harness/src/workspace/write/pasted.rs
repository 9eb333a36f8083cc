//! Takes in the text of a new case, and keeps it from being lost.

use std::fs::File;
use std::io::{self, BufRead, BufReader, IsTerminal, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cache::Cache;
use crate::case::LARGEST_CASE;
use crate::files::Root;
use crate::message::At;
use crate::workspace::{fault, path_text};

/// A terminal drops, without a word, what is pasted beyond this on one line.
const LONGEST_PASTED_LINE: usize = 4095;

/// What was read from stdin, and so cannot be read again.
#[derive(Default)]
pub struct Pasted(Vec<(&'static str, File)>);

/// Where a pasted text is, now that it could not become a case.
pub enum Rescued {
    InFile(PathBuf),
    /// No disk would take it.
    Only(Vec<u8>),
}

/// The file may be a pipe, as in `--input <(generate)`.
pub fn read_given(cache: &Cache, path: &Path) -> Result<File> {
    read_at_most_a_case(cache, File::open(path).at(path)?).with_context(|| path_text(path))
}

impl Pasted {
    /// `what` names the text, should it have to be rescued.
    pub fn read(&mut self, cache: &Cache, what: &'static str) -> Result<File> {
        let file = read_at_most_a_case(cache, io::stdin()).context("cannot read stdin")?;
        if file.metadata()?.len() > 0 {
            self.0.push((what, file.try_clone()?));
        }
        let mut lines = BufReader::new(&file).split(b'\n').map_while(Result::ok);
        if io::stdin().is_terminal() && lines.any(|line| line.len() >= LONGEST_PASTED_LINE) {
            return Err(fault(
                "the terminal has cut a long line short",
                "save the text in a file, and use --input or --output",
            ));
        }
        Ok(file)
    }

    pub fn rescue(self, root: &Root) -> impl Iterator<Item = (&'static str, Rescued)> {
        self.0.into_iter().map(|(what, file)| (what, rescue(root, what, &file)))
    }
}

fn rescue(root: &Root, what: &str, mut text: &File) -> Rescued {
    let mut save_in = |folder: PathBuf| {
        let mut copy = tempfile::NamedTempFile::with_prefix_in(format!("unsaved-{what}-"), folder)?;
        text.rewind()?;
        io::copy(&mut text, &mut copy)?;
        anyhow::Ok(copy.keep()?.1)
    };
    save_in(root.cache()).or_else(|_| save_in(std::env::temp_dir())).map_or_else(
        |_| {
            let mut bytes = Vec::new();
            let _ = text.rewind().and_then(|()| text.read_to_end(&mut bytes));
            Rescued::Only(bytes)
        },
        Rescued::InFile,
    )
}

fn read_at_most_a_case(cache: &Cache, text: impl Read) -> Result<File> {
    let file = cache.temporary_copy(text.take(LARGEST_CASE.0 + 1))?;
    if file.metadata()?.len() > LARGEST_CASE.0 {
        return Err(fault(
            format!("larger than the limit of {LARGEST_CASE}"),
            "use a smaller case",
        ));
    }
    Ok(file)
}
