//! Finds where a source can be cut into a top and a rest, and writes the two parts.
//!
//! Both parts are compiled from the cache, where `#include "debug.h"` would not find the header beside
//! the source. So such a *neighbour* is named by its absolute path in the parts, and that path is
//! turned back wherever it could show.

use std::ffi::OsString;
use std::path::{Component, Path};

use crate::compile::c_text::lines::{self, Line};
use crate::compile::c_text::tokens::{self, Kind};
use crate::compile::usable_from;
use crate::files::Root;
use crate::message::lossy_path;

/// No judge takes a larger source, and reading one as lines needs many times its size.
const LARGEST_SOURCE: usize = 1 << 20;
/// This many headers take long enough to be worth precompiling, whichever they are.
const MANY_HEADERS: usize = 4;
/// Ends the absolute path of the source's folder. No other path has this, so none is turned back by
/// mistake.
const MARK: &str = "/./././";
/// The words that start the declarations which templates have among their `#include`s.
const TEMPLATE_WORDS: [&[u8]; 4] = [b"using", b"typedef", b"template", b"_Pragma"];

/// A source, ready to be cut.
pub struct Split {
    /// The source's path, as the compiler is given it.
    name: String,
    /// What the path of a neighbour starts with in the parts, and what it would in the source.
    marked_folder: String,
    folder: String,
    /// The text after the comments at its start, with each neighbour named in full.
    text: Vec<u8>,
    /// How many lines those comments take. They are left out because they differ between problems.
    comment_lines: usize,
    /// The names of the included headers, in order.
    headers: Vec<String>,
    cuts: Vec<Cut>,
}

/// A place after an `#include`, outside any `#if` and any declaration.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Cut {
    /// The length of the top within [`Split::text`].
    length: usize,
    /// The number of the line after it, in the source.
    next_line: usize,
    /// How many headers the top includes.
    headers: usize,
    /// Whether the top includes a header that is named in quotes and is none of the compiler's.
    has_own_header: bool,
    has_neighbour: bool,
    /// Whether the top has code that may belong to one problem.
    has_code: bool,
}

impl Split {
    /// Returns `None` if a part of the source could not be compiled in another folder.
    pub fn of(root: &Root, file: &Path, content: &[u8]) -> Option<Self> {
        let name = lossy_path(usable_from(root.absolute(), file).to_str()?.as_ref());
        let absolute_folder = root.absolute().join(file.parent()?);
        let marked_folder = lossy_path(absolute_folder.to_str()?.as_ref());
        let marked_folder = format!("{}{MARK}", marked_folder.trim_end_matches('/'));
        // The paths have to fit into an `#include`, a `#line` and a flag of the form `OLD=NEW`.
        let is_awkward = |path: &str| path.contains(['"', '\\', '=', '\n', '\r']);
        if content.len() > LARGEST_SOURCE
            || is_awkward(&name)
            || is_awkward(&marked_folder)
            || usable_from(root.absolute(), &absolute_folder) != absolute_folder
        {
            return None;
        }

        let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content);
        let lines = lines::split(content);
        let first = lines.iter().position(|line| !line.code.is_empty())?;
        let mut split = Self {
            folder: name[..name.rfind('/').map_or(0, |slash| slash + 1)].to_owned(),
            name,
            marked_folder,
            text: Vec::new(),
            comment_lines: lines[first].number - 1,
            headers: Vec::new(),
            cuts: Vec::new(),
        };
        let mut so_far = Cut::default();
        let mut nesting = Nesting::default();
        for line in &lines[first..] {
            split.add_line(line, &mut so_far)?;
            nesting.follow(line);
            let has_new_header = so_far.headers > split.cuts.last().map_or(0, |cut| cut.headers);
            if has_new_header && nesting.allows_cut() && line.text.ends_with(b"\n") {
                so_far.length = split.text.len();
                so_far.next_line = line.number + tokens::line_breaks(line.text);
                split.cuts.push(so_far);
            }
        }
        Some(split)
    }

    /// Adds a line to the text, and notes in `so_far` what it holds.
    fn add_line(&mut self, line: &Line, so_far: &mut Cut) -> Option<()> {
        if let Some((_, argument)) = line.include() {
            let header = argument.trim_matches(['"', '<', '>']);
            so_far.has_own_header |= argument.starts_with('"') && !header.starts_with("bits/");
            so_far.headers += 1;
            self.headers.push(header.to_owned());
        } else if line.directive().is_none() {
            let first_word = tokens::words(&line.code).next();
            let is_declaration = first_word.is_none_or(|word| TEMPLATE_WORDS.contains(&word));
            so_far.has_code |= !is_declaration;
        }

        let mut text = line.text.to_vec();
        for header in quoted_headers(line)? {
            if Path::new(&self.marked_folder).join(header).is_file() && !header.starts_with('/') {
                let quoted = format!("\"{header}\"");
                let at = memchr::memmem::find(&text, quoted.as_bytes())? + 1;
                text.splice(at..at, self.marked_folder.bytes());
                so_far.has_neighbour = true;
            } else if may_leave_cache(header) {
                return None;
            }
        }
        self.text.extend(text);
        Some(())
    }

    /// The places where the source can be cut, from the first to the last.
    pub fn cuts(&self) -> &[Cut] {
        &self.cuts
    }

    /// The source's path, as the compiler is given it.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// What has to be added to the number of a line in a top, to get its number in the source.
    pub fn comment_lines(&self) -> usize {
        self.comment_lines
    }

    pub fn top(&self, cut: Cut) -> &[u8] {
        &self.text[..cut.length]
    }

    /// The text after a cut, which says where in the source it stands.
    pub fn rest(&self, cut: Cut) -> Vec<u8> {
        let place = format!("#line {} \"{}\"\n", cut.next_line, self.name);
        [place.as_bytes(), &self.text[cut.length..]].concat()
    }

    /// The flag that gives `__FILE__` its usual value in the neighbours that a top includes.
    pub fn flag_for_top(&self, cut: Cut) -> Option<OsString> {
        cut.has_neighbour.then(|| prefix_map(&self.marked_folder, &self.folder))
    }

    /// The flags that give `__FILE__` and `__BASE_FILE__` their usual values in a copy of the rest.
    pub fn flags_for_rest(&self, copy: &Path) -> [OsString; 2] {
        [prefix_map(&self.marked_folder, &self.folder), prefix_map(&lossy_path(copy), &self.name)]
    }

    /// Spells the neighbours in a text as a build of the whole source would.
    pub fn restore_neighbours(&self, text: &[u8]) -> Vec<u8> {
        super::messages::replace(text, &self.marked_folder, &self.folder)
    }

    /// Whether a top takes long to compile. `listed` are the files that the whole source read, from
    /// which one can tell that a header of the user's includes the large one.
    pub fn is_costly(&self, cut: Cut, large_header: &str, listed: &[&Path]) -> bool {
        cut.headers >= MANY_HEADERS
            || self.includes(cut, large_header)
            || listed.iter().any(|file| file.ends_with(large_header))
    }

    fn includes(&self, cut: Cut, header: &str) -> bool {
        self.headers[..cut.headers].iter().any(|name| name == header)
    }

    /// The top that is costly, and that the user's other solutions are the most likely to have too.
    pub fn first_choice(&self, large_header: &str, listed: &[&Path]) -> Option<Cut> {
        let without_code = || self.cuts.iter().copied().filter(|cut| !cut.has_code);
        let of_library = without_code().rfind(|cut| !cut.has_own_header);
        let of_library = of_library.filter(|&cut| self.is_costly(cut, large_header, &[]));
        let with_large_header = without_code().find(|&cut| self.includes(cut, large_header));
        // The first header of the user's own is then the template, and later ones are algorithms.
        let with_template = without_code().find(|cut| cut.has_own_header);
        let choices = [of_library, with_large_header, with_template, without_code().next_back()];
        choices.into_iter().flatten().find(|&cut| self.is_costly(cut, large_header, listed))
    }
}

fn prefix_map(old: &str, new: &str) -> OsString {
    format!("-fmacro-prefix-map={old}={new}").into()
}

/// The headers that a line names in quotes, which a compiler looks for beside the file first. Returns
/// `None` if the line names a header in a way that cannot be followed.
fn quoted_headers<'a>(line: &'a Line) -> Option<Vec<&'a str>> {
    let mut arguments = Vec::new();
    match line.include() {
        Some(("include", argument)) => arguments.push(argument),
        Some(_) => return None,
        None if line.directive().is_some() && line.mentions("__has_include") => {
            let questions = str::from_utf8(&line.code).ok()?.split("__has_include").skip(1);
            let with_bracket = questions.filter_map(|rest| rest.trim_start().strip_prefix('('));
            arguments.extend(with_bracket.map(str::trim_start));
        }
        None => {}
    }
    let mut headers = Vec::new();
    for argument in arguments.into_iter().filter(|argument| !argument.starts_with('<')) {
        let (header, _) = argument.strip_prefix('"')?.split_once('"')?;
        headers.push(header);
    }
    Some(headers)
}

/// Whether a header's path, if it is read from a folder in the cache, could lead to a user's file.
fn may_leave_cache(header: &str) -> bool {
    Path::new(header).components().filter(|part| *part == Component::ParentDir).count() > 1
}

/// How deep in conditions and declarations the end of a line is.
///
/// The branches of a condition may leave different brackets open, which this does not see. A top that
/// is cut in the wrong place then fails to compile, and is refused.
#[derive(Default)]
struct Nesting {
    conditions: usize,
    brackets: usize,
    /// Whether the last token leaves a declaration unfinished.
    is_within_declaration: bool,
    /// Whether a `#line` has been seen, after which a line's number is no longer its place.
    is_renumbered: bool,
}

impl Nesting {
    fn follow(&mut self, line: &Line) {
        match line.directive() {
            Some(("if" | "ifdef" | "ifndef", _)) => self.conditions += 1,
            Some(("endif", _)) => self.conditions = self.conditions.saturating_sub(1),
            Some(("line" | "", argument)) => self.is_renumbered |= !argument.is_empty(),
            Some(_) => {}
            None => self.follow_code(&line.code),
        }
    }

    fn follow_code(&mut self, code: &[u8]) {
        for (_, token) in tokens::split(code).filter(|(kind, _)| *kind != Kind::Blank) {
            match token {
                b"{" | b"(" | b"[" => self.brackets += 1,
                b"}" | b")" | b"]" => self.brackets = self.brackets.saturating_sub(1),
                _ => {}
            }
            // A closing parenthesis may end `_Pragma(...)`, or a macro that declares something.
            self.is_within_declaration = !matches!(token, b";" | b"}" | b")");
        }
    }

    fn allows_cut(&self) -> bool {
        let is_outside = self.conditions == 0 && self.brackets == 0 && !self.is_within_declaration;
        is_outside && !self.is_renumbered
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::files::SandboxPolicy;
    use proptest::prelude::*;

    fn split(text: &str) -> Option<Split> {
        let root = Root::at(&std::env::temp_dir(), SandboxPolicy::default()).unwrap();
        Split::of(&root, &root.join("no such folder/a.cpp"), text.as_bytes())
    }

    #[test]
    fn a_cut_follows_an_include_outside_conditions_and_declarations() {
        let table = [
            ("\u{feff}// A\n\n#include <a>\nusing namespace std;\n#include <b>\n", vec![4, 6]),
            ("#ifdef A\n#include <a>\n#else\n#define B\n#endif\n#define C\n", vec![6]),
            ("namespace n {\n#include <a>\n}\nint a[] = {\n#include <b>\n}\n;\n", vec![4, 7]),
            ("static\n#include <a>\nint a;\n", vec![4]),
            ("#include <a> /*\n*/ // \\\n#include <b>\n", vec![4]),
            ("#include <a>\n#line 7\n#include <b>\n", vec![2]),
            ("auto s = R\"(\n#include <a>\n)\";\n", vec![]),
        ];
        for (text, expected) in table {
            let lines: Vec<_> = split(text).unwrap().cuts.iter().map(|cut| cut.next_line).collect();
            assert_eq!(lines, expected, "{text}");
        }
        for text in ["#include NAME\n", "#if __has_include(NAME)\n", "#include \"../../a.h\"\n"] {
            assert!(split(text).is_none(), "{text}");
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn the_rest_starts_on_the_line_that_it_says(
            text in r"(#include <a>|#if A|#endif|//|/\*|\*/|\\|\{|\}|int a;|\n|\n|\r\n){0,20}",
        ) {
            let Some(split) = split(&text) else { return Ok(()) };
            for cut in &split.cuts {
                let rest: String = text.split_inclusive('\n').skip(cut.next_line - 1).collect();
                prop_assert_eq!(&split.text[cut.length..], rest.as_bytes());
            }
        }
    }
}
