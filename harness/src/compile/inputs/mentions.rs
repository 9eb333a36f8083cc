//! Finds the paths that a command spells out, also in its response files.
//!
//! A script's words are read as if the command had them. That is enough for a wrapper that was
//! installed with a tool, which mostly just starts that tool. A script of the user's can read anything,
//! so a command that names one has unknown inputs, and is never cached. Its words then only tell the
//! sandbox, `watch` and the bundler where to look.

use std::collections::BTreeSet;
use std::path::{Component, Path, PathBuf};

use super::literals::{LONGEST_PATH, with_variables};
pub use super::literals::{absolute_paths, literals};
use crate::compile::toolchain::is_script;
use crate::compile::{Toolchain, paths};
use crate::files::text::read_document;
use crate::files::{Root, open_plain};
use crate::sys;
use crate::units::Bytes;

/// The words of a larger file are not read.
const LARGEST_FILE_OF_WORDS: Bytes = Bytes::kib(256);
/// How many files one command's words are read from, at most.
const MOST_FILES_OF_WORDS: usize = 20;
/// A script with one of these works out paths as it runs, so its words do not show them.
const SIGNS_OF_COMPUTED_PATHS: [&str; 6] = ["$0", "${0", "BASH_SOURCE", "$(", "__file__", "\ncd "];
/// A file with one of these extensions is a script even if it does not start with `#!`.
const SCRIPT_EXTENSIONS: [&str; 4] = ["sh", "bash", "mk", "py"];
/// What the folders are called in which tools are installed.
const PROGRAM_FOLDERS: [&str; 2] = ["bin", "libexec"];
/// The flags of more than one letter whose value may be attached, as in `-isystemlib`.
const LONG_FLAGS: [&str; 5] = ["-include", "-imacros", "-isystem", "-iquote", "-idirafter"];
/// Any of these may stand between two paths in one word.
const SEPARATORS: [char; 11] = ['=', ':', ',', ';', '@', '<', '|', '(', ')', '"', '\''];

/// The words of a command, and the paths among them.
///
/// The paths have been joined to the workspace's root, where compilers run. The words have not.
#[derive(Default)]
pub struct Mentions {
    /// The words in order, including those of the files that were read.
    words: Vec<String>,
    pub files: BTreeSet<PathBuf>,
    pub folders: BTreeSet<PathBuf>,
    /// The paths at which a new file would change what the command does.
    pub absent: BTreeSet<PathBuf>,
    /// Whether the command may use files that are not named here.
    pub is_incomplete: bool,
}

impl Mentions {
    /// Reads one of a language's commands, for a source that is in `source_folder`.
    pub fn in_command(
        root: &Root,
        command: &[String],
        toolchain: &Toolchain,
        source_folder: &Path,
    ) -> Self {
        let Some((name, arguments)) = command.split_first() else { return Self::default() };
        let source_folder = paths::from_root(root, source_folder).to_string_lossy();
        let words = arguments.iter().map(|word| word.replace("{source_folder}", &source_folder));
        let mut scanner = Scanner::new(root);
        scanner.add_words(words, None);
        if let Some(tool) = toolchain.path_of(name)
            && is_script(tool.as_ref())
        {
            scanner.add_path(tool.as_ref(), NamedAs::Argument);
        }
        scanner.found
    }

    /// Reads the words of a command that runs in `root`.
    pub fn in_words(root: &Root, words: impl IntoIterator<Item = String>) -> Self {
        let mut scanner = Scanner::new(root);
        scanner.add_words(words, None);
        scanner.found
    }

    /// The value of each use of a flag, which is attached to the flag or is the next word.
    pub fn values_of<'a>(&'a self, flag: &'a str) -> impl Iterator<Item = &'a str> {
        self.words.iter().enumerate().filter_map(move |(index, word)| {
            match word.strip_prefix(flag)? {
                "" => self.words.get(index + 1).map(String::as_str),
                attached => Some(attached),
            }
        })
    }
}

/// How a command names a file.
#[derive(Clone, Copy, PartialEq)]
enum NamedAs {
    /// The file is named as `@file`, and so holds more of the command's words.
    ResponseFile,
    Argument,
}

/// Collects the [`Mentions`] of one command.
struct Scanner<'a> {
    root: &'a Root,
    found: Mentions,
    files_read: usize,
}

impl<'a> Scanner<'a> {
    fn new(root: &'a Root) -> Self {
        Self { root, found: Mentions::default(), files_read: 0 }
    }

    /// `beside` is the folder of the file that the words are from, if they are from one.
    fn add_words(&mut self, words: impl IntoIterator<Item = String>, beside: Option<&Path>) {
        let mut next_is_output = false;
        for word in words {
            // What a command writes, such as a log, is no input.
            let operator = word.trim_start_matches(|c: char| c.is_ascii_digit() || c == '&');
            let is_output = next_is_output || operator.starts_with('>');
            next_is_output = matches!(operator, ">" | ">>" | "-o");
            if !is_output {
                self.add_word(with_variables(&word), beside);
            }
        }
    }

    fn add_word(&mut self, word: String, beside: Option<&Path>) {
        let named_as =
            if word.starts_with('@') { NamedAs::ResponseFile } else { NamedAs::Argument };
        for candidate in candidates(self.root, &word) {
            self.add_path(Path::new(candidate), named_as);
            if let Some(folder) = beside {
                let neighbour = folder.join(candidate.trim_start_matches('/'));
                if self.root.join(&neighbour).is_file() {
                    self.add_path(&neighbour, NamedAs::Argument);
                }
            }
        }
        // The word may be a whole command, as after `sh -c`.
        let inner_words = shlex::split(&word).unwrap_or_default();
        self.found.words.push(word);
        if inner_words.len() > 1 {
            self.add_words(inner_words, beside);
        }
    }

    /// Adds what may be a path, as the command spells it.
    fn add_path(&mut self, spelled: &Path, named_as: NamedAs) {
        let name = spelled.to_string_lossy();
        let path = self.root.join(spelled);
        let is_the_machines = paths::is_the_machines(self.root, &path);
        let is_pattern = name.contains(['*', '?']) && !name.contains("**") && name.contains('/');
        if is_pattern && !is_the_machines {
            self.add_pattern(&name, &path);
        } else if path.is_dir() {
            self.found.folders.insert(path);
        } else if is_the_machines {
            // The toolchain's identity covers such a file.
        } else if path.exists() {
            self.add_file(&path, named_as);
        } else if name.contains('/') && !name.starts_with('-') {
            self.found.absent.insert(path);
        }
    }

    /// Adds the files that match a pattern such as `lib/*.c`. `path` is the pattern from the root.
    fn add_pattern(&mut self, pattern: &str, path: &Path) {
        // The folder's listing stands for the matches that do not exist yet.
        if let Some(folder) = path.parent()
            && folder.is_dir()
        {
            self.found.absent.insert(folder.to_owned());
        }
        let matches = paths::matching(&self.root.join(""), pattern);
        self.found.files.extend(matches.into_iter().filter(|file| file.is_file()));
    }

    fn add_file(&mut self, file: &Path, named_as: NamedAs) {
        let is_new = self.found.files.insert(file.to_owned());
        if !is_new {
            return;
        }
        if named_as == NamedAs::ResponseFile {
            self.add_words_of(file);
        } else if is_any_script(file) {
            self.found.is_incomplete |= !is_installed(self.root, file);
            self.add_words_of(file);
        } else if file.extension().is_none() {
            // Such a file may be data, or a list of flags that the command reads in some other way.
            self.add_words_of(file);
        }
    }

    /// Reads a file's words as if the command had them.
    fn add_words_of(&mut self, file: &Path) {
        self.files_read += 1;
        let is_small = open_plain(file).is_ok_and(|(_, size)| size <= LARGEST_FILE_OF_WORDS);
        if !is_small || self.files_read > MOST_FILES_OF_WORDS {
            return;
        }
        let Ok(text) = read_document(file) else { return };
        let file = paths::from_root(self.root, file);
        let computes_paths = SIGNS_OF_COMPUTED_PATHS.iter().any(|sign| text.contains(sign));
        self.found.is_incomplete |= computes_paths && !is_system_wrapper_or_shim(file);
        for line in text.lines().filter(|line| !line.trim_start().starts_with('#')) {
            let split_at_spaces = || line.split_whitespace().map(String::from).collect();
            self.add_words(shlex::split(line).unwrap_or_else(split_at_spaces), file.parent());
        }
    }
}

/// The parts of a word that could be a path, as in `-Ilib`, `--flag=a:b` or `@file`.
fn candidates<'a>(root: &Root, word: &'a str) -> BTreeSet<&'a str> {
    let mut parts: BTreeSet<_> = word.split(SEPARATORS).collect();
    // A path may have separators in it, so the word and its value also count whole.
    parts.insert(word);
    parts.extend(attached_value(word));
    parts.extend(word.strip_prefix('@'));
    if let Some((_, value)) = word.split_once('=') {
        parts.insert(value);
    }
    let is_placeholder = |part: &str| part.contains('{') && !root.join(part).exists();
    parts.retain(|part| !part.is_empty() && part.len() <= LONGEST_PATH && !is_placeholder(part));
    parts
}

/// What follows a flag's name in the same word, such as `lib` in `-Ilib`.
fn attached_value(word: &str) -> Option<&str> {
    if let Some(value) = LONG_FLAGS.iter().find_map(|flag| word.strip_prefix(flag)) {
        return Some(value);
    }
    word.strip_prefix('-')?.get(1..)
}

/// Whether a file starts with `#!`, or has a script's extension.
fn is_any_script(file: &Path) -> bool {
    let extension = file.extension().unwrap_or_default();
    SCRIPT_EXTENSIONS.iter().any(|known| extension == *known) || is_script(file)
}

/// Whether a script came with a tool, and was not written by the user. Its place tells: a system's
/// folder, or a folder in which a version manager keeps programs, such as `~/.ghcup/bin`.
fn is_installed(root: &Root, script: &Path) -> bool {
    let script = without_dots(&root.absolute().join(script));
    // A hidden folder of the workspace, such as `.venv`, may hold tools.
    if let Ok(inside) = script.strip_prefix(without_dots(root.absolute()))
        && !inside.iter().any(|part| part.to_string_lossy().starts_with('.'))
    {
        return false;
    }
    let folder = script.parent().unwrap_or(&script);
    is_system_wrapper_or_shim(&script) || PROGRAM_FOLDERS.iter().any(|name| folder.ends_with(name))
}

/// Resolves each `..` in an absolute path. Links stay, since a tool is often a link in a `bin`.
fn without_dots(path: &Path) -> PathBuf {
    let mut resolved = PathBuf::new();
    for part in path.components() {
        if part == Component::ParentDir {
            resolved.pop();
        } else {
            resolved.push(part);
        }
    }
    resolved
}

/// The paths that such a script computes lead to its own tool, whose version covers them.
fn is_system_wrapper_or_shim(script: &Path) -> bool {
    sys::INSTALLED_FOLDERS.iter().any(|folder| script.starts_with(folder))
        || script.iter().any(|part| part == "shims")
}
