//! Fills in the placeholders of a language's commands.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::Toolchain;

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
        let sources: Vec<_> = self.sources.iter().map(|source| usable(source)).collect();
        let (folder, program) = (usable(&self.folder), usable(&self.folder.join("program")));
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

/// Some tools split a path at colons, or refuse one that is not Unicode. A relative path leaves out
/// the workspace's own, which is where those would be.
fn usable_from(working_folder: &Path, path: &Path) -> PathBuf {
    let is_odd = |part: Component| matches!(part, Component::Normal(name) if name.to_str().is_none_or(|name| name.contains(':')));
    if path.is_absolute() && path.components().any(is_odd) {
        relative(working_folder, path)
    } else {
        path.to_owned()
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
