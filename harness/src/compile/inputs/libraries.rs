//! For a language whose tools do not list what they read: finds the modules that a source may use.
//!
//! A file or a package in one of the search folders counts if the source mentions its name, or a
//! module that counts does.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use super::{Inputs, is_build_output, tree};
use crate::files::{Root, entries, read_whole};
use crate::settings::Language;

/// A larger package in a managed folder was installed, and is not edited by hand.
const LARGEST_OWN_PACKAGE: usize = 50;

/// How one language finds its modules.
pub struct ModuleSearch<'a> {
    pub root: &'a Root,
    pub language: &'a Language,
    pub folders: Vec<PathBuf>,
    /// The extension of a module that comes without its source.
    pub compiled: Option<&'static str>,
    /// The names in a source that could be a module's.
    pub names: fn(&str) -> Vec<&str>,
    /// Whether a source loads modules in a way that its names do not show.
    pub hides_imports: fn(&str) -> bool,
    /// Whether a package manager owns the folder, whose listing then shows every change.
    pub is_managed: fn(&Path) -> bool,
}

impl ModuleSearch<'_> {
    pub fn run(&self, sources: &[Vec<u8>], inputs: &mut Inputs) {
        let mut by_name = HashMap::<_, Vec<_>>::new();
        for folder in &self.folders {
            inputs.of_build.insert(folder.clone());
            for path in entries(folder).into_iter().filter(|path| self.may_be_module(folder, path))
            {
                let name = path.file_prefix().unwrap_or_default().to_string_lossy().to_lowercase();
                by_name.entry(name).or_default().push((path, (self.is_managed)(folder)));
            }
        }
        let mut unread = sources.to_vec();
        while let Some(text) = unread.pop() {
            let text = String::from_utf8_lossy(&text);
            inputs.is_incomplete |= (self.hides_imports)(&text);
            let names = (self.names)(&text).into_iter().map(str::to_lowercase);
            for (module, is_managed) in
                names.filter_map(|name| by_name.remove(&name)).flatten().collect::<Vec<_>>()
            {
                let is_in_root =
                    module.starts_with(".") || module.parent() == Some(&self.root.join("."));
                match tree(&module, |file| !is_in_root || self.is_code(file)) {
                    Some(paths) if is_managed && paths.len() > LARGEST_OWN_PACKAGE => {}
                    Some(paths) => {
                        let sources = paths
                            .iter()
                            .filter(|path| !is_managed && is_source(path, self.language));
                        unread.extend(sources.filter_map(|path| read_whole(path).ok()));
                        inputs.of_build.extend(paths);
                    }
                    None => inputs.is_incomplete |= !is_managed,
                }
            }
        }
    }

    /// The workspace's root holds much that is no library.
    fn may_be_module(&self, folder: &Path, path: &Path) -> bool {
        if path.is_dir() {
            !is_build_output(path)
        } else {
            folder != self.root.join(".") || self.is_code(path)
        }
    }

    fn is_code(&self, file: &Path) -> bool {
        is_source(file, self.language)
            || file
                .extension()
                .is_some_and(|own| self.compiled.is_some_and(|extension| own == extension))
    }
}

pub fn is_source(file: &Path, language: &Language) -> bool {
    let mut extensions = language.extensions.iter().chain(&language.library_extensions);
    file.extension().is_some_and(|own| extensions.any(|extension| own == &**extension))
}

pub fn words(text: &str) -> Vec<&str> {
    text.split(|c: char| !c.is_alphanumeric() && c != '_').filter(|word| !word.is_empty()).collect()
}
