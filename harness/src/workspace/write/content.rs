//! What a new file is to hold.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::compare::{Mode, Rules, compare};
use crate::files::open_plain;
use crate::sys;

/// Where the bytes of a new file come from.
pub enum Content {
    Bytes(Vec<u8>),
    /// The content of another file. If that file is executable, so is the copy.
    CopyOf(PathBuf),
    /// The whole content of an open file, wherever its cursor is.
    Open(File),
}

impl Content {
    /// Whether the file at `path` has exactly this content.
    pub fn is_in(&self, path: &Path) -> bool {
        let Ok((existing, size)) = open_plain(path) else { return false };
        let Ok(new) = self.open() else { return false };
        let exact = Rules { mode: Mode::Exact, ..Rules::default() };
        compare(existing, new, &exact, size.0).is_ok_and(|comparison| comparison.is_equal())
    }

    fn open(&self) -> Result<Box<dyn Read + '_>> {
        match self {
            Self::Bytes(bytes) => Ok(Box::new(bytes.as_slice())),
            Self::CopyOf(original) => {
                let (file, _size) = open_plain(original)?;
                Ok(Box::new(file))
            }
            Self::Open(file) => {
                let mut file: &File = file;
                file.rewind()?;
                Ok(Box::new(file))
            }
        }
    }

    /// Writes the content to an empty file.
    pub(super) fn write_to(&self, file: &mut File) -> Result<()> {
        io::copy(&mut self.open()?, file)?;
        if let Self::CopyOf(original) = self
            && sys::is_executable(&original.metadata()?)
        {
            sys::make_executable(file)?;
        }
        Ok(())
    }
}
