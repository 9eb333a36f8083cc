//! Finds the paths that a command, a script or a source spells out.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use crate::compile::toolchain::is_script;
use crate::compile::{Toolchain, paths};
use crate::files::text::read_document;
use crate::files::{Root, SandboxPolicy, open_plain};
use crate::sys;
use crate::units::Bytes;

const LARGEST_SCRIPT: Bytes = Bytes::kib(256);
const COMPUTED_PATHS: [&str; 6] = ["$0", "${0", "BASH_SOURCE", "$(", "__file__", "\ncd "];
const MOST_SCRIPTS: usize = 20;
const LONGEST_PATH: usize = 1024;

/// The paths have been joined to the workspace's root, where compilers run. The words have not.
#[derive(Default)]
pub struct Mentions {
    /// In order, with those of the scripts and response files.
    words: Vec<String>,
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
    pub absent: BTreeSet<PathBuf>,
    /// One of the scripts works out paths as it runs.
    pub is_incomplete: bool,
    scripts_read: usize,
}

impl Mentions {
    pub fn in_command(
        root: &Root,
        command: &[String],
        toolchain: &Toolchain,
        source_folder: &Path,
    ) -> Self {
        let tool = command.first().and_then(|name| toolchain.path_of(name)).map(PathBuf::from);
        let source_folder = paths::from_root(root, source_folder).to_string_lossy();
        let words =
            command.iter().skip(1).map(|word| word.replace("{source_folder}", &source_folder));
        let mut mentions = Self::in_words_at(root, words);
        if let Some(wrapper) = tool.filter(|tool| is_script(tool)) {
            mentions.add_path(root, &wrapper, true);
        }
        mentions
    }

    /// Reads the words of a command that runs in the process's own folder.
    pub fn in_words(words: impl IntoIterator<Item = String>) -> Self {
        match Root::at(Path::new("."), SandboxPolicy::default()) {
            Ok(here) => Self::in_words_at(&here, words),
            Err(_) => Self { words: words.into_iter().collect(), ..Self::default() },
        }
    }

    /// Reads the words of a command that runs in `root`.
    pub fn in_words_at(root: &Root, words: impl IntoIterator<Item = String>) -> Self {
        let mut mentions = Self::default();
        mentions.add_words(root, words, None);
        mentions
    }

    /// What follows each use of a flag, attached to it or as the next word.
    pub fn values_of<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        self.words.iter().enumerate().filter_map(move |(index, word)| {
            match word.strip_prefix(flag)? {
                "" => self.words.get(index + 1).map(String::as_str),
                attached => Some(attached),
            }
        })
    }

    /// `beside` is the folder of the script that the words are from.
    fn add_words(
        &mut self,
        root: &Root,
        words: impl IntoIterator<Item = String>,
        beside: Option<&Path>,
    ) {
        let mut is_written = false;
        for word in words {
            // What a script writes, such as a log, is no input.
            let redirection = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '&');
            let follows_redirection =
                std::mem::replace(&mut is_written, matches!(redirection, ">" | ">>" | "-o"));
            if follows_redirection || redirection.starts_with('>') {
                continue;
            }
            let word = with_variables(&word);
            for candidate in candidates(root, &word) {
                self.add_path(root, Path::new(candidate), word.starts_with('@'));
                if let Some(path) = beside
                    .map(|folder| folder.join(candidate.trim_start_matches('/')))
                    .filter(|path| root.join(path).is_file())
                {
                    self.add_path(root, &path, false);
                }
            }
            // It may be a whole command, as after `sh -c`.
            match shlex::split(&word).filter(|inner| inner.len() > 1) {
                Some(inner) => {
                    self.words.push(word);
                    self.add_words(root, inner, beside)
                }
                None => self.words.push(word),
            }
        }
    }

    fn add_path(&mut self, root: &Root, spelled: &Path, holds_words: bool) {
        let name = spelled.to_string_lossy();
        let path = &root.join(spelled);
        if name.contains(['*', '?'])
            && !name.contains("**")
            && !is_the_machines(root, path)
            && name.contains('/')
        {
            // The folder's listing stands for the matches that do not exist yet.
            self.absent.extend(path.parent().filter(|folder| folder.is_dir()).map(Path::to_owned));
            self.files.extend(
                paths::matching(&root.join(""), &name).into_iter().filter(|file| file.is_file()),
            );
        } else if path.is_dir() {
            self.folders.insert(path.to_owned());
        } else if is_the_machines(root, path) {
        } else if !path.exists() {
            self.absent
                .extend((name.contains('/') && !name.starts_with('-')).then(|| path.to_owned()));
        } else if self.files.insert(path.to_owned()) && (holds_words || may_be_script(path)) {
            self.add_script(root, path);
        }
    }

    fn add_script(&mut self, root: &Root, path: &Path) {
        self.scripts_read += 1;
        let is_small = open_plain(path).is_ok_and(|(_, size)| size <= LARGEST_SCRIPT);
        if is_small
            && self.scripts_read <= MOST_SCRIPTS
            && let Ok(text) = read_document(path)
        {
            let path = paths::from_root(root, path);
            let is_installed = sys::INSTALLED_FOLDERS.iter().any(|folder| path.starts_with(folder))
                || path.iter().any(|part| part == "shims");
            self.is_incomplete |=
                !is_installed && COMPUTED_PATHS.iter().any(|sign| text.contains(sign));
            for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
                let words = shlex::split(line)
                    .unwrap_or_else(|| line.split_whitespace().map(String::from).collect());
                self.add_words(root, words, path.parent());
            }
        }
    }
}

/// The parts of a word that could be a path, as in `-Ilib`, `--flag=a:b` or `@file`.
fn candidates<'a>(root: &Root, word: &'a str) -> BTreeSet<&'a str> {
    let flags = ["-include", "-imacros", "-isystem", "-iquote", "-idirafter"];
    let attached = flags
        .iter()
        .find_map(|flag| word.strip_prefix(flag))
        .or(word.strip_prefix('-').and_then(|rest| rest.get(1..)));
    let wholes = [
        Some(word),
        attached,
        word.strip_prefix('@'),
        word.split_once('=').map(|(_, value)| value),
    ];
    let parts = word.split(['=', ':', ',', ';', '@', '<', '|', '(', ')', '"', '\'']);
    wholes
        .into_iter()
        .flatten()
        .chain(parts)
        .filter(|part| !part.is_empty() && part.len() <= LONGEST_PATH)
        .filter(|part| !part.contains('{') || root.join(part).exists())
        .collect()
}

/// Fills in `~/` and a variable at the start, as a shell would.
fn with_variables(word: &str) -> String {
    let word = word.strip_prefix("~/").map_or(word.to_owned(), |rest| format!("$HOME/{rest}"));
    let filled = word.split_once('$').and_then(|(before, rest)| {
        let (name, after) = rest.split_at(rest.find('/').unwrap_or(rest.len()));
        Some(format!("{before}{}{after}", std::env::var(name.trim_matches(['{', '}'])).ok()?))
    });
    // A variable's value is not gone through again.
    filled.filter(|filled| !filled.contains('$')).unwrap_or(word)
}

fn may_be_script(path: &Path) -> bool {
    is_script(path)
        || path.extension().is_none_or(|extension| {
            ["sh", "bash", "mk", "py"].iter().any(|known| extension == *known)
        })
}

fn is_the_machines(root: &Root, path: &Path) -> bool {
    paths::is_system_or_cache(root, path)
        || sys::VIRTUAL_FOLDERS
            .iter()
            .any(|folder| paths::from_root(root, path).starts_with(folder))
}

/// The text between each pair of quotes on a line.
pub fn literals(source: &[u8]) -> impl Iterator<Item = &str> {
    memchr::memchr2_iter(b'"', b'\'', source).filter_map(|at| {
        let rest = &source[at + 1..source.len().min(at + LONGEST_PATH)];
        str::from_utf8(&rest[..memchr::memchr2(source[at], b'\n', rest)?]).ok()
    })
}

/// A program runs in an empty folder, so only such a path can lead it to a file of the user's.
pub fn absolute_paths(root: &Root, source: &[u8]) -> BTreeSet<PathBuf> {
    let could_be = |text: &&str| {
        Path::new(text).is_absolute() && !text.starts_with("//")
            || text.starts_with("~/")
            || text.starts_with("$HOME/")
    };
    let is_plausible = |path: &PathBuf| {
        let top: PathBuf = path
            .ancestors()
            .filter(|folder| folder.parent().is_some())
            .last()
            .unwrap_or(path)
            .into();
        top != *path && top.is_dir() && !is_the_machines(root, path)
    };
    let path = |text| PathBuf::from(with_variables(text));
    let quoted = literals(source).filter(could_be).map(path).filter(is_plausible);
    // Outside quotes, a folder is more likely part of a comment than something that is read.
    let words = source.split(|byte| byte.is_ascii_whitespace() || b";<>()".contains(byte));
    let bare = words.filter_map(|word| str::from_utf8(word).ok()).filter(could_be).map(path);
    quoted.chain(bare.filter(is_plausible).filter(|path| !path.is_dir())).collect()
}
