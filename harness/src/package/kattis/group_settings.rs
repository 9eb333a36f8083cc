//! Reads the settings files within a Kattis package's `data/`, and works out what each folder
//! inherits from those above it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use crate::files::Root;
use crate::message::text_of;
use crate::package::yaml::{self, pairs};
use crate::source::Constants;

/// The names of a folder's settings file, in the legacy version and in the newer ones.
const FILE_NAMES: [&str; 2] = ["testdata.yaml", "test_group.yaml"];

/// The settings of a folder or of a case, by their keys.
pub type Keys = serde_json::Map<String, Value>;

/// The value of one key, or `Null` if it is not set.
pub fn get<'k>(keys: &'k Keys, name: &str) -> &'k Value {
    keys.get(name).unwrap_or(&Value::Null)
}

/// The settings of all the folders in `data/`, which are read when they are first asked for.
pub struct GroupSettings<'a> {
    root: &'a Root,
    /// The package's `data/` folder. Nothing is inherited from above it.
    pub data_folder: &'a Path,
    constants: &'a Constants,
    /// The results of `inherited` so far, since every case of a folder asks for the same one.
    known: HashMap<PathBuf, Keys>,
}

impl<'a> GroupSettings<'a> {
    pub fn new(root: &'a Root, data_folder: &'a Path, constants: &'a Constants) -> Self {
        Self { root, data_folder, constants, known: HashMap::new() }
    }

    /// The settings that apply in `folder`. Each key comes from the nearest folder that sets it.
    pub fn inherited(&mut self, folder: &Path) -> Result<Keys> {
        if let Some(keys) = self.known.get(folder) {
            return Ok(keys.clone());
        }
        let mut keys = match folder.parent() {
            Some(parent) if folder != self.data_folder => self.inherited(parent)?,
            _ => Keys::new(),
        };
        keys.extend(self.own(folder)?);
        self.known.insert(folder.to_owned(), keys.clone());
        Ok(keys)
    }

    /// The settings that a case inherits from the folder of its `input`.
    pub fn inherited_by_case(&mut self, input: &Path) -> Result<Keys> {
        self.inherited(input.parent().unwrap_or(self.data_folder))
    }

    /// The settings that `folder` itself states, without any that it inherits.
    pub fn own(&self, folder: &Path) -> Result<Keys> {
        let mut keys = Keys::new();
        for name in FILE_NAMES {
            let file = folder.join(name);
            if file.exists() {
                keys.extend(self.read_file(&file)?);
            }
        }
        Ok(keys)
    }

    /// Reads one settings file, with the package's constants filled in. The legacy keys that end in
    /// `validator_flags` are given their newer names, which end in `validator_args`.
    pub fn read_file(&self, file: &Path) -> Result<Keys> {
        let written = self.root.read_document(file)?;
        let text = text_of(self.constants.fill(written.into()));
        let table = yaml::parse(&text, file)?;
        let mut keys = Keys::new();
        for (key, value) in pairs(&table) {
            keys.insert(key.replace("validator_flags", "validator_args"), value.clone());
        }
        Ok(keys)
    }
}
