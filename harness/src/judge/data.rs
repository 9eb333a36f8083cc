//! An input, an answer or an output, wherever it is held.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::cache::Cache;
use crate::case::{Case, CaseOptions, LARGEST_CASE};
use crate::compare::{self, Comparison, Rules};
use crate::event::Preview;
use crate::files::{open_plain, text};
use crate::message::{At, fault_at};
use crate::process::Cancel;
use crate::settings::JudgingSettings;
use crate::units::Bytes;

#[derive(Clone, Copy)]
pub enum Data<'a> {
    /// A user's file. Unless it is `raw`, it is read in its clean form.
    Stored {
        path: &'a Path,
        raw: bool,
        cancel: &'a Cancel,
    },
    /// An open file, taken as it is. Only one reader may use it at a time.
    Open(&'a File),
    Bytes(&'a [u8]),
}

impl<'a> Data<'a> {
    /// Its content, and the size of the file that holds it.
    pub fn read(self) -> Result<(Box<dyn Read + 'a>, Bytes)> {
        match self {
            Self::Stored { path, raw, cancel } => {
                let (file, size) = open_plain(path)?;
                if size > LARGEST_CASE {
                    return Err(fault_at(
                        path,
                        format!("larger than the limit of {LARGEST_CASE}"),
                        "use a smaller case",
                    ));
                }
                Ok((
                    if raw {
                        Box::new(file)
                    } else {
                        Box::new(cancel.reader(text::clean(file).at(path)?))
                    },
                    size,
                ))
            }
            Self::Open(mut file) => {
                file.rewind()?;
                Ok((Box::new(file), Bytes(file.metadata()?.len())))
            }
            Self::Bytes(bytes) => Ok((Box::new(bytes), Bytes(bytes.len() as u64))),
        }
    }

    /// Its start, for a report to show.
    pub fn preview(self) -> Result<Preview> {
        let (reader, size) = self.read()?;
        Ok(Preview::read(reader, size)?)
    }

    pub fn to_vec(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read()?.0.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    /// For a program's arguments. It never gets the path of a user's file, which it could write to.
    pub fn copy_to(self, path: &Path) -> Result<()> {
        // Truncating an existing file would make ext4 write the new content out at once.
        let _ = std::fs::remove_file(path);
        let mut source = self.read()?.0;
        File::create_new(path)
            .and_then(|mut file| io::copy(&mut source, &mut file))
            .at(path)
            .map(drop)
    }

    /// For a program's stdin. Even a file that is open only for reading can be opened again for writing.
    pub fn private_copy(self, cache: &Cache) -> Result<File> {
        cache.temporary_copy(self.read()?.0).context("cannot make a copy of the input")
    }
}

/// What a program is judged on.
#[derive(Clone, Copy)]
pub struct CaseData<'a> {
    pub input: Data<'a>,
    pub answer: Option<Data<'a>>,
    pub options: &'a CaseOptions,
}

impl<'a> CaseData<'a> {
    pub fn of(case: &'a Case, settings: &JudgingSettings, cancel: &'a Cancel) -> Self {
        let stored = |path: &'a PathBuf| Data::Stored { path, raw: settings.raw, cancel };
        Self {
            input: stored(&case.input),
            answer: case.answer.as_ref().map(stored),
            options: &case.options,
        }
    }
}

pub(super) fn compare_data(answer: Data, output: Data, rules: &Rules) -> Result<Comparison> {
    let ((expected, expected_size), (got, got_size)) = (answer.read()?, output.read()?);
    Ok(compare::compare(expected, got, rules, expected_size.max(got_size).0)?)
}
