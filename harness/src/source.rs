//! A program's files: a solution, checker, interactor, validator, brute force or generator.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;

use crate::files::{Listing, entries};
use crate::message::fault_at;
use crate::settings::{Language, Languages};

#[derive(Clone, Debug)]
pub struct Source {
    /// A file, or a folder that is one program.
    pub path: PathBuf,
    pub language: Arc<Language>,
    /// What the compiler is given, the main file first.
    pub files: Vec<PathBuf>,
    /// Other files that it may read or import.
    pub companions: Vec<PathBuf>,
    /// For the compiler, where a package asks for them.
    pub flags: Vec<String>,
    pub grader: Option<Grader>,
    /// What `{{name}}` stands for in its files.
    pub constants: Constants,
}

/// Files of the problem's that are built with a solution. One of them may be the main file.
#[derive(Clone, Debug)]
pub struct Grader {
    pub folder: PathBuf,
    pub files: Vec<PathBuf>,
}

#[derive(Clone, Debug, Default)]
pub struct Constants(pub BTreeMap<String, String>);

impl Constants {
    /// Unknown names are left as they are.
    pub fn fill(&self, mut content: Vec<u8>) -> Vec<u8> {
        for (name, value) in &self.0 {
            let placeholder = format!("{{{{{name}}}}}");
            let places: Vec<_> = memchr::memmem::find_iter(&content, &placeholder).collect();
            for at in places.into_iter().rev() {
                content.splice(at..at + placeholder.len(), value.bytes());
            }
        }
        content
    }
}

impl Source {
    /// It stands alone, as it would on a judge: nothing beside it is looked for.
    pub fn solution(path: PathBuf, language: Arc<Language>) -> Self {
        Self {
            files: vec![path.clone()],
            path,
            language,
            companions: Vec::new(),
            flags: Vec::new(),
            grader: None,
            constants: Constants::default(),
        }
    }

    /// One of a problem's own programs.
    pub fn helper(path: &Path, languages: &Languages) -> Result<Self> {
        let unknown = || {
            fault_at(
                path,
                "no language is known for it",
                "add a [languages.NAME] table to problems/defaults.toml",
            )
        };
        if !path.is_dir() {
            let language = languages.of(path).ok_or_else(unknown)?.clone();
            let neighbours = path.parent().into_iter().flat_map(entries);
            let companions =
                neighbours.filter(|other| other != path && other.extension() == path.extension());
            return Ok(Self {
                companions: companions.collect(),
                ..Self::solution(path.to_owned(), language)
            });
        }

        let mut all: Vec<_> =
            Listing::of(path, |_| false)?.files.into_iter().map(|file| file.path).collect();
        all.sort();
        let written_in = |language: &Language, file: &Path| {
            languages.of(file).is_some_and(|its| its.name == language.name)
        };
        let marked = languages.of_marked_folder(path);
        let language = if let Some(language) = marked {
            language
        } else {
            let share = |language: &&Arc<Language>| {
                all.iter().filter(|file| written_in(language, file)).count()
            };
            // A compiler's `.d` files or a page's scripts may outnumber the sources.
            all.iter()
                .filter_map(|file| Some((!languages.is_ambiguous(file), languages.of(file)?)))
                .max_by_key(|(is_sure, language)| (*is_sure, share(language)))
                .map(|(_, language)| language)
                .ok_or_else(unknown)?
        };
        let (mut files, companions): (Vec<_>, _) =
            all.into_iter().partition(|file| marked.is_some() || written_in(language, file));
        files.sort_by_key(|file| {
            Reverse(file.file_stem().is_some_and(|stem| {
                stem.eq_ignore_ascii_case("main") || *stem == *language.main_name
            }))
        });
        Ok(Self { files, companions, ..Self::solution(path.to_owned(), language.clone()) })
    }

    /// The grader's files replace those of a folder that have their names.
    pub fn with_grader(mut self, grader: Option<Grader>) -> Self {
        let folder = self.path.clone();
        let is_replaced = |file: &PathBuf| {
            let name = file.strip_prefix(&folder).ok().filter(|_| *file != folder);
            grader.iter().any(|grader| {
                name.is_some_and(|name| grader.files.contains(&grader.folder.join(name)))
            })
        };
        if !self.files.iter().all(is_replaced) {
            self.files.retain(|file| !is_replaced(file));
        }
        self.companions.retain(|file| !is_replaced(file));
        Self { grader, ..self }
    }

    /// Its own files, and its grader's.
    pub fn all_files(&self) -> impl Iterator<Item = &PathBuf> {
        self.files
            .iter()
            .chain(&self.companions)
            .chain(self.grader.iter().flat_map(|grader| &grader.files))
    }

    pub fn is_folder(&self) -> bool {
        self.files[0] != self.path
    }

    /// The folder that its files' names are relative to.
    pub fn folder(&self) -> &Path {
        if self.is_folder() { &self.path } else { self.path.parent().unwrap_or(&self.path) }
    }
}
