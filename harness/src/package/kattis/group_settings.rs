//! Reads the settings files within a Kattis package's `data/`, and works out what each folder
//! inherits from those above it.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use anyhow::Result;
use serde_json::Value;

use super::keys::GROUP_YAML;
use crate::files::Root;
use crate::message::text_of;
use crate::package::Audit;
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
    /// Whether there are cases in `data/sample/`, once that is known.
    pub has_samples: bool,
    constants: &'a Constants,
    audit: &'a Audit,
    /// The settings that `data/` itself inherits.
    defaults: Keys,
    /// The results of `inherited` so far, since every case of a folder asks for the same one.
    known: HashMap<PathBuf, Keys>,
}

impl<'a> GroupSettings<'a> {
    /// `problem` is the content of `problem.yaml`.
    pub fn new(
        root: &'a Root,
        data_folder: &'a Path,
        constants: &'a Constants,
        audit: &'a Audit,
        problem: &Value,
    ) -> Self {
        let defaults = defaults_in(&problem["grading"]);
        Self {
            root,
            data_folder,
            has_samples: false,
            constants,
            audit,
            defaults,
            known: HashMap::new(),
        }
    }

    /// The settings that apply in `folder`. Each key comes from the nearest folder that sets it.
    pub fn inherited(&mut self, folder: &Path) -> Result<Keys> {
        if let Some(keys) = self.known.get(folder) {
            return Ok(keys.clone());
        }
        let mut keys = match folder.parent() {
            Some(parent) if folder != self.data_folder => self.inherited(parent)?,
            _ => self.defaults.clone(),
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
        self.audit.check(file, &table, &GROUP_YAML)?;
        let mut keys = Keys::new();
        for (key, value) in pairs(&table) {
            keys.insert(key.replace("validator_flags", "validator_args"), value.clone());
        }
        Ok(keys)
    }
}

/// The settings for all groups that the oldest packages have in the `grading` of `problem.yaml`.
fn defaults_in(grading: &Value) -> Keys {
    let mut keys = Keys::new();
    for name in ["accept_score", "reject_score", "range"] {
        if let Some(value) = grading.get(name) {
            keys.insert(name.into(), value.clone());
        }
    }
    if grading["on_reject"] == "grade" || grading["on_reject"] == "worst_error" {
        keys.insert("on_reject".into(), "continue".into());
    }
    keys
}
