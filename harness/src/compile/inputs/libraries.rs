//! Finds the modules that a source may use, in a language whose tools do not list what they read.
//!
//! A file or a package in one of the search folders counts if the source mentions its name, or if a
//! module that counts does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Inputs, is_build_output, tree};
use crate::files::{Root, entries, read_whole};
use crate::settings::Language;

/// A package with more files than this in a managed folder was installed, and is not edited by
/// hand.
const LARGEST_OWN_PACKAGE: usize = 50;

/// How one language finds its modules.
pub struct ModuleSearch<'a> {
    pub root: &'a Root,
    pub language: &'a Language,
    /// The folders in which the language looks for modules.
    pub folders: Vec<PathBuf>,
    /// The extension of a module that comes without its source.
    pub compiled_extension: Option<&'static str>,
    /// Gives the names in a source that could be a module's.
    pub names: fn(&str) -> Vec<&str>,
    /// Tells whether a source loads modules in a way that its names do not show.
    pub hides_imports: fn(&str) -> bool,
    /// Tells whether a package manager owns a folder, whose listing then shows every change.
    pub is_managed: fn(&Path) -> bool,
}

/// A file or a folder that a source could import.
struct Candidate {
    path: PathBuf,
    is_managed: bool,
    /// Whether it was found from the workspace's root, which holds much that is no library. Only
    /// code counts there.
    is_in_root: bool,
}

impl<'a> ModuleSearch<'a> {
    /// A search in which any word of a source may name a module, and no folder is managed.
    pub fn new(root: &'a Root, language: &'a Language, folders: Vec<PathBuf>) -> Self {
        Self {
            root,
            language,
            folders,
            compiled_extension: None,
            names: words,
            hides_imports: |_| false,
            is_managed: |_| false,
        }
    }

    /// Adds the search folders, and the modules that the sources may use, to `inputs`.
    pub fn run(&self, sources: &[Vec<u8>], inputs: &mut Inputs) {
        inputs.of_build.extend(self.folders.iter().cloned());
        let mut candidates = self.candidates_by_name();
        let mut unread = sources.to_vec();
        while let Some(text) = unread.pop() {
            let text = String::from_utf8_lossy(&text);
            inputs.is_incomplete |= (self.hides_imports)(&text);
            for name in (self.names)(&text) {
                for module in candidates.remove(&name.to_lowercase()).unwrap_or_default() {
                    unread.extend(self.add_module(&module, inputs));
                }
            }
        }
    }

    /// All that the search folders offer, by its name in lower case.
    fn candidates_by_name(&self) -> HashMap<String, Vec<Candidate>> {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for folder in &self.folders {
            let is_root = *folder == self.root.join(".");
            let is_in_root = is_root || folder.starts_with(".");
            let is_managed = (self.is_managed)(folder);
            for path in entries(folder) {
                let may_be_module = if path.is_dir() {
                    !is_build_output(&path)
                } else {
                    !is_root || self.is_code(&path)
                };
                if may_be_module {
                    let name = path.file_prefix().unwrap_or_default().to_string_lossy();
                    let namesakes = by_name.entry(name.to_lowercase()).or_default();
                    namesakes.push(Candidate { path, is_managed, is_in_root });
                }
            }
        }
        by_name
    }

    /// Adds a module's files to `inputs`. Returns the texts in which to look for further names.
    fn add_module(&self, module: &Candidate, inputs: &mut Inputs) -> Vec<Vec<u8>> {
        let Some(paths) = tree(&module.path, |file| !module.is_in_root || self.is_code(file))
        else {
            inputs.is_incomplete |= !module.is_managed;
            return Vec::new();
        };
        if module.is_managed {
            if paths.len() <= LARGEST_OWN_PACKAGE {
                inputs.of_build.extend(paths);
            }
            return Vec::new();
        }
        let sources = paths.iter().filter(|path| is_source(path, self.language));
        let texts = sources.filter_map(|path| read_whole(path).ok()).collect();
        inputs.of_build.extend(paths);
        texts
    }

    fn is_code(&self, file: &Path) -> bool {
        let has_extension = |extension| file.extension().is_some_and(|own| own == extension);
        is_source(file, self.language) || self.compiled_extension.is_some_and(has_extension)
    }
}

/// Whether a file has the extension of this language's programs, or of its libraries.
pub fn is_source(file: &Path, language: &Language) -> bool {
    let Some(own) = file.extension() else { return false };
    let mut extensions = language.extensions.iter().chain(&language.library_extensions);
    extensions.any(|extension| own == extension.as_str())
}

/// The runs of letters, digits and underscores in a text.
pub fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect()
}
