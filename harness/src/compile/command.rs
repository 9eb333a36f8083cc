//! Fills in the placeholders of a language's commands.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::Toolchain;
use crate::sys::{self, SYSTEM, System};

pub const PROGRAM: &str = if matches!(SYSTEM, System::Windows) { "program.exe" } else { "program" };
pub const DEPFILE: &str = "dependencies.d";

/// What the placeholders stand for in one build.
#[derive(Clone)]
pub struct Placeholders {
    pub toolchain: Arc<Toolchain>,
    pub sources: Vec<PathBuf>,
    pub source_folder: PathBuf,
    /// Absolute.
    pub folder: PathBuf,
    pub class: String,
}

impl Placeholders {
    /// For a command that runs in `working_folder`. `more` are further names with their values.
    pub fn expand(
        &self,
        template: &[String],
        working_folder: &Path,
        more: &[(&str, &OsStr)],
    ) -> Vec<OsString> {
        let usable = |path: &Path| usable_from(working_folder, path);
        // A compiler names a file as it was given it.
        let spelled = |path: PathBuf| {
            if path.is_relative() {
                sys::path_from_bytes(sys::path_bytes(&path).into())
            } else {
                path
            }
        };
        let sources: Vec<_> = self.sources.iter().map(|source| spelled(usable(source))).collect();
        let (folder, program) = (usable(&self.folder), usable(&self.folder.join(PROGRAM)));
        // The option that holds this may be split at commas, which the root's path may have.
        let depfile = relative(working_folder, &self.folder.join(DEPFILE));
        let own: [(_, &OsStr); 6] = [
            ("{source}", sources[0].as_ref()),
            ("{source_folder}", self.source_folder.as_ref()),
            ("{folder}", folder.as_ref()),
            ("{program}", program.as_ref()),
            ("{depfile}", depfile.as_ref()),
            ("{class}", self.class.as_ref()),
        ];
        let values = [&own, more].concat();
        let expand = |(index, word): (usize, &String)| match word.as_str() {
            "{sources}" => sources.iter().map(OsString::from).collect(),
            word => vec![
                self.toolchain
                    .path_of(word)
                    .filter(|_| index == 0)
                    .unwrap_or_else(|| fill(word, &values)),
            ],
        };
        template.iter().enumerate().flat_map(expand).collect()
    }
}

/// Some tools split a path at colons, or refuse one that is not Unicode; on Windows, many see only
/// the letters of the system's code page. A relative path leaves out the workspace's own, which is
/// where those would be.
pub fn usable_from(working_folder: &Path, path: &Path) -> PathBuf {
    let is_plain =
        |name: &str| !name.contains(':') && (name.is_ascii() || SYSTEM != System::Windows);
    let is_odd =
        |part| matches!(part, Component::Normal(name) if !name.to_str().is_some_and(is_plain));
    let has_same_root = path.components().next() == working_folder.components().next();
    match path.is_absolute() && has_same_root && path.components().any(is_odd) {
        true if path == working_folder => "./".into(),
        true => relative(working_folder, path),
        false => path.to_owned(),
    }
}

/// Both paths are absolute.
fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    from.components()
        .skip(shared)
        .map(|_| Component::ParentDir)
        .chain(to.components().skip(shared))
        .collect()
}

/// Replaces the placeholders in one word. What it puts in is not looked at again.
pub fn fill(mut word: &str, values: &[(&str, &OsStr)]) -> OsString {
    let mut filled = OsString::new();
    while let Some((at, name, value)) =
        values.iter().filter_map(|(name, value)| Some((word.find(name)?, name, value))).min()
    {
        filled.extend([word[..at].as_ref(), *value]);
        word = &word[at + name.len()..];
    }
    filled.push(word);
    filled
}
