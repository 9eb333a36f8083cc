//! An input, an answer or an output, wherever it is held.

use std::fs::{self, File};
use std::io::{self, Cursor, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::large_data;
use crate::cache::Cache;
use crate::case::{Case, CaseOptions, LARGEST_CASE};
use crate::compare::{self, Comparison, Rules};
use crate::compile::Program;
use crate::event::Preview;
use crate::files::{open_plain, text};
use crate::message::{At, fault_at};
use crate::process::Cancel;
use crate::settings::JudgingSettings;
use crate::units::Bytes;

/// A stream takes several more system calls than one read, which shows with many tiny cases.
const LARGEST_READ_AT_ONCE: Bytes = Bytes::kib(16);
const NO_COPY: &str = "cannot make a copy of the input";

/// A text that can be read from its start any number of times.
#[derive(Clone, Copy)]
pub enum Data<'a> {
    /// A user's file, which is read in its clean form unless it is `raw`.
    Stored { path: &'a Path, raw: bool, cancel: &'a Cancel },
    /// An open file, taken as it is. Only one reader may use it at a time.
    Open(&'a File),
    /// A text in memory, taken as it is.
    Bytes(&'a [u8]),
}

impl<'a> Data<'a> {
    /// A text with nothing in it.
    pub const EMPTY: Self = Self::Bytes(&[]);

    /// Returns a reader of the content, and the size of the file that holds it.
    pub fn read(self) -> Result<(Box<dyn Read + 'a>, Bytes)> {
        match self {
            Self::Stored { path, raw, cancel } => {
                let (file, size) = open_plain(path)?;
                if size > LARGEST_CASE {
                    let cause = format!("larger than the limit of {LARGEST_CASE}");
                    return Err(fault_at(path, cause, "use a smaller case"));
                }
                if raw {
                    return Ok((Box::new(file), size));
                }
                if size <= LARGEST_READ_AT_ONCE {
                    return Ok((
                        Box::new(Cursor::new(text::read_small(file, size).at(path)?)),
                        size,
                    ));
                }
                let clean = text::clean(file).at(path)?;
                Ok((Box::new(cancel.reader(clean)), size))
            }
            Self::Open(mut file) => {
                file.rewind()?;
                let size = Bytes(file.metadata()?.len());
                Ok((Box::new(file), size))
            }
            Self::Bytes(bytes) => Ok((Box::new(bytes), Bytes(bytes.len() as u64))),
        }
    }

    /// Returns a reader of the content.
    pub fn reader(self) -> Result<Box<dyn Read + 'a>> {
        let (reader, _) = self.read()?;
        Ok(reader)
    }

    /// The size of the file that holds the content, which may differ from that of its clean form.
    pub fn size(self) -> Result<Bytes> {
        let (_, size) = self.read()?;
        Ok(size)
    }

    /// Whether the content ends with a newline that its file lacks.
    pub fn has_added_newline(self) -> Result<bool> {
        let Self::Stored { path, raw: false, .. } = self else { return Ok(false) };
        let (file, _) = open_plain(path)?;
        text::lacks_last_line_end(file).at(path)
    }

    /// Reads the start of the content, for a report to show.
    pub fn preview(self) -> Result<Preview> {
        let (reader, size) = self.read()?;
        Ok(Preview::read(reader, size)?)
    }

    /// Reads the whole content into memory.
    pub fn to_vec(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.reader()?.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// Makes a copy whose path can be given to a program. A program never gets the path of a user's
    /// file, since it could write to that.
    pub fn copy_to(self, path: &Path) -> Result<()> {
        // Truncating an existing file would make ext4 write the new content out at once.
        let _ = fs::remove_file(path);
        let mut reader = self.reader()?;
        let mut copy = File::create_new(path).at(path)?;
        io::copy(&mut reader, &mut copy).at(path)?;
        Ok(())
    }

    /// Makes a copy that can be a program's stdin. The original will not do, since even a file that
    /// is open only for reading can be opened again for writing.
    pub fn private_copy(self, cache: &Cache) -> Result<File> {
        cache.temporary_copy(self.reader()?).context(NO_COPY)
    }

    /// Makes a [private copy](Self::private_copy) for a program, in the quickest way that suits it.
    pub fn stdin_for(self, program: &Program, cache: &Cache) -> Result<File> {
        let (reader, size) = self.read()?;
        // The sandbox would not let a program open a copy in the temporary folder as `/dev/stdin`.
        if let Self::Stored { path, .. } = self
            && large_data::SIZES.contains(&size)
            && !program.source.language.is_confined
            && let Some(copy) = large_data::copy_if_clean(path)
        {
            return Ok(copy);
        }
        cache.temporary_copy(reader).context(NO_COPY)
    }
}

/// What a program is judged on: a stored case, or an input that was just generated or pasted.
#[derive(Clone, Copy)]
pub struct CaseData<'a> {
    pub input: Data<'a>,
    pub answer: Option<Data<'a>>,
    pub options: &'a CaseOptions,
}

impl<'a> CaseData<'a> {
    /// A stored case's files, read as the settings say.
    pub fn of(case: &'a Case, settings: &JudgingSettings, cancel: &'a Cancel) -> Self {
        let stored = |path: &'a PathBuf| Data::Stored { path, raw: settings.raw, cancel };
        Self {
            input: stored(&case.input),
            answer: case.answer.as_ref().map(stored),
            options: &case.options,
        }
    }
}

/// Compares an output with an answer, without reading either into memory.
pub(super) fn compare_data(answer: Data, output: Data, rules: &Rules) -> Result<Comparison> {
    let (expected, expected_size) = answer.read()?;
    if let (Data::Stored { path, .. }, Data::Open(output)) = (answer, output)
        && large_data::SIZES.contains(&expected_size)
        && output.metadata()?.len() == expected_size.0
        && large_data::are_identical(&open_plain(path)?.0, output, expected_size)
    {
        return Ok(Comparison::Equal { ignored_trailing_blanks: false });
    }
    let (got, got_size) = output.read()?;
    let larger_size = expected_size.max(got_size);
    Ok(compare::compare(expected, got, rules, larger_size.0)?)
}
