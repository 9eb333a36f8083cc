//! An input, an answer or an output, wherever it is held.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::cache::Scratch;
use crate::case::{Case, CaseOptions};
use crate::compare::{self, Comparison, Rules};
use crate::files::{open_plain, text};
use crate::message::{At, fault_at};
use crate::process::anonymous_file;
use crate::settings::JudgingSettings;
use crate::units::Bytes;

const LARGEST: Bytes = Bytes::gib(4);

#[derive(Clone, Copy)]
pub enum Data<'a> {
    /// A user's file. Unless it is `raw`, it is read in its clean form.
    Stored { path: &'a Path, raw: bool },
    /// An open file, taken as it is. Only one reader may use it at a time.
    Open(&'a File),
}

impl Data<'_> {
    pub fn file_holding(bytes: &[u8]) -> io::Result<File> {
        let mut file = anonymous_file()?;
        file.write_all(bytes)?;
        Ok(file)
    }

    /// The file as it is, at its start.
    fn open(self) -> Result<(File, Bytes)> {
        match self {
            Self::Stored { path, .. } => {
                let (file, size) = open_plain(path)?;
                if size > LARGEST {
                    return Err(fault_at(
                        path,
                        format!("larger than the limit of {LARGEST}"),
                        "use a smaller case",
                    ));
                }
                Ok((file, size))
            }
            Self::Open(mut file) => {
                file.rewind()?;
                Ok((file.try_clone()?, Bytes(file.metadata()?.len())))
            }
        }
    }

    /// Its content, and the size of the file that holds it.
    pub fn read(self) -> Result<(Box<dyn Read>, Bytes)> {
        let (file, size) = self.open()?;
        match self {
            Self::Stored { path, raw: false } => Ok((Box::new(text::clean(file).at(path)?), size)),
            _ => Ok((Box::new(file), size)),
        }
    }

    pub fn to_vec(self) -> Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.read()?.0.read_to_end(&mut bytes)?;
        Ok(bytes)
    }

    pub fn copy_to(self, path: &Path) -> Result<()> {
        // Truncating an existing file would make ext4 write the new content out at once.
        let _ = std::fs::remove_file(path);
        let mut source = self.read()?.0;
        File::create(path).and_then(|mut file| io::copy(&mut source, &mut file)).at(path).map(drop)
    }

    /// The file itself, if it holds just the content.
    fn open_if_clean(self) -> Result<Option<File>> {
        let (file, size) = self.open()?;
        let is_clean = match self {
            Self::Stored { path, raw: false } => text::is_clean(&file, size.0).at(path)?,
            _ => true,
        };
        Ok(is_clean.then_some(file))
    }

    /// A file for a program's stdin.
    pub fn as_stream(self, scratch: &Scratch) -> Result<File> {
        if let Some(file) = self.open_if_clean()? {
            return Ok(file);
        }
        let path = scratch.path("stdin");
        self.copy_to(&path)?;
        File::open(&path).at(&path)
    }

    /// An absolute path for a program's arguments. `name` is for a copy, should one be needed.
    pub fn as_path(self, scratch: &Scratch, name: &str) -> Result<PathBuf> {
        match self {
            Self::Stored { path, .. } if self.open_if_clean()?.is_some() => {
                std::path::absolute(path).at(path)
            }
            _ => {
                let path = scratch.path(name);
                self.copy_to(&path).map(|()| path)
            }
        }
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
    pub fn of(case: &'a Case, settings: &JudgingSettings) -> Self {
        let stored = |path: &'a PathBuf| Data::Stored { path, raw: settings.raw };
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
