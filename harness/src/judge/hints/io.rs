//! Explains a failure that comes from reading or writing the wrong place.
//!
//! Some problems use stdin and stdout, and others name their files. A solution that mixes the two
//! up, often by a leftover `freopen`, seems to give no output at all.

use std::path::{Path, PathBuf};

use crate::compile::Program;
use crate::compile::inputs::mentions;
use crate::files::read_whole;
use crate::message::path_text;
use crate::settings::{FamilyName, JudgingSettings};

/// How the names of input files usually end.
const INPUT_ENDINGS: [&str; 2] = [".in", "input.txt"];
/// How the names of output files usually end.
const OUTPUT_ENDINGS: [&str; 2] = [".out", "output.txt"];

/// A failed run that printed nothing, or that did not write the problem's output file.
pub struct MissingOutput<'a> {
    pub settings: &'a JudgingSettings,
    pub program: &'a Program,
    /// What was in the working folder after the run.
    pub files_left: &'a [PathBuf],
    /// Whether the run wrote anything to stdout.
    pub has_printed: bool,
    /// Whether the solution is in no workspace, and so takes its defaults only from the user's file.
    pub is_loose: bool,
}

impl MissingOutput<'_> {
    /// Says what the solution seems to have done and how to fix it, if there is a likely reason.
    pub fn hint(&self) -> Option<String> {
        let source = read_whole(&self.program.source.files[0]).ok()?;
        match &self.settings.output_file {
            Some(name) => self.hint_to_write_file(&path_text(name)),
            None if self.has_printed => None,
            None => self.hint_to_use_streams(&source),
        }
    }

    /// The hint for a run on the terminal, whose output the harness has not seen. It is given if the
    /// solution reopens a stream on a file, although the problem names none. `folder` is where it ran.
    pub fn hint_on_redirection(&self, folder: &Path) -> Option<String> {
        let source = read_whole(&self.program.source.files[0]).ok()?;
        if self.settings.input_file.is_some() || self.settings.output_file.is_some() {
            return None;
        }
        let input = redirection_of("stdin", &source);
        let output = redirection_of("stdout", &source);
        let is_there = |name: &String| folder.join(name).exists();
        // A user who keeps the input in that file means it to be read.
        if input.as_ref().is_some_and(is_there) {
            return None;
        }
        let observation = match (&input, &output) {
            (_, Some(name)) if is_there(name) => format!("it seems to write to {name}"),
            (Some(name), _) if self.opens_files_here(&source) => format!("it seems to read {name}"),
            _ => return None,
        };
        Some(self.with_cure(&observation, &source, input, output))
    }

    /// The hint for a solution that printed, although the problem names an output file.
    fn hint_to_write_file(&self, name: &str) -> Option<String> {
        let has_written_it = self.files_left.iter().any(|file| file.ends_with(name));
        if !self.has_printed || has_written_it {
            return None;
        }
        Some(format!(
            "it printed to stdout; write to \"{name}\" instead or, if the judge does not ask for \
             that, remove `output_file` from problem.toml"
        ))
    }

    /// The hint for a solution that uses files which the problem does not name.
    fn hint_to_use_streams(&self, source: &[u8]) -> Option<String> {
        let written = self.file_written();
        let input = match self.settings.input_file {
            None => file_named_in(source, INPUT_ENDINGS),
            Some(_) => None,
        };
        let observation = match (&written, &input) {
            (Some(name), _) => format!("it wrote {name}, and nothing to stdout"),
            (None, Some(name)) if self.opens_files_here(source) => {
                format!("it seems to read {name}")
            }
            (None, _) => return None,
        };
        Some(self.with_cure(&observation, source, input, written))
    }

    /// Adds the way out to an `observation` about the file that a solution reads or has written.
    fn with_cure(
        &self,
        observation: &str,
        source: &[u8],
        input: Option<String>,
        written: Option<String>,
    ) -> String {
        let language = &self.program.source.language;
        let takes_macros = language.family == Some(FamilyName::C)
            || language.local.iter().any(|flag| flag.starts_with("-D"));
        if takes_macros && contains(source, "ONLINE_JUDGE") && !self.is_online_judge_defined() {
            return self.hint_to_define_macro(observation);
        }

        let mut hint = format!(
            "{observation}. Use stdin and stdout or, if the problem names its files, add to \
             problem.toml:"
        );
        if let Some(name) = input {
            hint += &format!("\n    input_file = {}", toml::Value::from(name));
        }
        if let Some(name) = written.or_else(|| file_named_in(source, OUTPUT_ENDINGS)) {
            hint += &format!("\n    output_file = {}", toml::Value::from(name));
        }
        hint
    }

    /// The hint for a solution that opens its files only where `ONLINE_JUDGE` is not defined.
    fn hint_to_define_macro(&self, observation: &str) -> String {
        format!(
            "{observation}, as ONLINE_JUDGE is not defined here. Remove the `freopen` lines, or \
             add to {}:\n    languages.{}.extra_flags = \"-DONLINE_JUDGE\"",
            if self.is_loose { "~/.config/judge/defaults.toml" } else { "problems/defaults.toml" },
            self.program.source.language.name
        )
    }

    fn is_online_judge_defined(&self) -> bool {
        let command = self.program.source.language.local_command();
        command.iter().any(|word| word.contains("ONLINE_JUDGE"))
    }

    /// The name of the first file in the working folder that is not the problem's input file.
    fn file_written(&self) -> Option<String> {
        let input_file = self.settings.input_file.as_ref().map(path_text);
        let mut names = self.files_left.iter().filter_map(|file| file.file_name()).map(path_text);
        names.find(|name| input_file.as_ref() != Some(name))
    }

    /// Whether the code that opens files is likely to be part of a local build. It is often guarded
    /// by a macro.
    fn opens_files_here(&self, source: &[u8]) -> bool {
        let is_guarded = contains(source, "ONLINE_JUDGE") || contains(source, "LOCAL");
        if !is_guarded {
            return true;
        }
        contains(source, "ifndef ONLINE_JUDGE") && !self.is_online_judge_defined()
    }
}

/// The first string literal in the source that looks like a file's name with one of these endings.
fn file_named_in(source: &[u8], endings: [&str; 2]) -> Option<String> {
    for literal in mentions::literals(source) {
        let has_ending = endings.iter().any(|ending| literal.ends_with(ending));
        if has_ending && !literal.contains(['/', ' ']) {
            return Some(literal.to_owned());
        }
    }
    None
}

/// The file that a source reopens a stream on, as `freopen("a.in", "r", stdin)` and
/// `sys.stdin = open("a.in")` do. A line that is a comment does not count.
fn redirection_of(stream: &str, source: &[u8]) -> Option<String> {
    for line in String::from_utf8_lossy(source).lines() {
        if line.trim_start().starts_with(['/', '#']) {
            continue;
        }
        for statement in line.split(';').filter(|statement| statement.contains(stream)) {
            if let Some((_, arguments)) = statement.split_once("open(")
                && arguments.trim_start().starts_with(['"', '\''])
            {
                return arguments.split(['"', '\'']).nth(1).map(String::from);
            }
        }
    }
    None
}

fn contains(source: &[u8], text: &str) -> bool {
    memchr::memmem::find(source, text.as_bytes()).is_some()
}
