//! Rewrites Java files so that they can share a file, and so a package, and joins them.
//!
//! The imports of the user's classes are removed, and `names` says how each name is then written. A
//! library's file also loses its `package` statement, and `public` on its classes, since a file can
//! have only one public class. Its other imports move to the top of the bundle.

use std::collections::BTreeSet;
use std::ops::Range;

use super::compiled::Classes;
use super::files::{File, Files, Import};
use super::names::{ForeignNames, Names};
use crate::bundle::{LibraryStyle, licence};
use crate::compile::family::jvm::pieces::line_ends;

/// Writes the bundle: the solution's `package` statement, the imports that the library needs, the
/// rest of the solution, and then the library's classes. `classes` is what the files compile to.
pub fn assemble(
    files: &Files,
    classes: &Classes,
    foreign_names: ForeignNames,
    style: LibraryStyle,
) -> String {
    let mut imports = BTreeSet::new();
    let mut library = String::new();
    for file in &files.library {
        let names = Names::new(files, file, classes, foreign_names);
        let needed = file.imports.iter().filter(|import| names.keeps(import));
        imports.extend(needed.map(Import::statement));
        library += &format!("\n{}\n", library_text(file, &names, style).trim());
    }

    let solution = &files.solution;
    let names = Names::new(files, solution, classes, foreign_names);
    for import in &solution.imports {
        imports.remove(&import.statement());
    }
    let mut text = solution_text(solution, &names);
    let mut import_lines: String = imports.iter().map(|import| format!("{import}\n")).collect();
    let mut package_end = 0;
    if let Some(semicolon) = solution.tokens.0[solution.package_statement()].last() {
        package_end = semicolon.offset + semicolon.text.len();
        import_lines.insert(0, '\n');
    }
    text.insert_str(package_end, &import_lines);
    text + &library
}

/// The solution's text, which keeps its package, its other imports and its layout.
fn solution_text(file: &File, names: &Names) -> String {
    let spell = |index| match file.imports.iter().find(|import| import.tokens.contains(&index)) {
        Some(import) if !names.keeps(import) => None,
        None if !file.package_statement().contains(&index) => Some(names.spell(index)),
        _ => Some(file.tokens.text(index).to_owned()),
    };
    rewrite(file, LibraryStyle::AsWritten, spell)
}

/// The text of a file that is appended to the solution.
fn library_text(file: &File, names: &Names, style: LibraryStyle) -> String {
    let mut header: Vec<Range<usize>> = vec![file.package_statement()];
    header.extend(file.imports.iter().map(|import| import.tokens.clone()));
    let spell = |index: usize| {
        let token = &file.tokens.0[index];
        let is_dropped = token.within.is_none()
            && (token.text == "public" || header.iter().any(|range| range.contains(&index)));
        if is_dropped { None } else { Some(names.spell(index)) }
    };
    let text = rewrite(file, style, spell);
    match style {
        LibraryStyle::AsWritten => text,
        LibraryStyle::Minified => licence_comment(file) + text.trim_start(),
    }
}

/// A file's text with each token as `spell` gives it for its index. A token that is dropped takes
/// the spaces after it along.
fn rewrite(file: &File, style: LibraryStyle, spell: impl Fn(usize) -> Option<String>) -> String {
    let source = &file.source.text;
    let mut text = String::new();
    let mut done = 0;
    for (index, token) in file.tokens.0.iter().enumerate() {
        push_blank(&mut text, &source[done..token.offset], style);
        done = token.offset + token.text.len();
        match spell(index) {
            Some(spelled) => text += &spelled,
            None => done = source.len() - source[done..].trim_start_matches(' ').len(),
        }
    }
    push_blank(&mut text, &source[done..], style);
    text
}

/// Appends the comments and the white space between two tokens. Minified, they are one character, or
/// none at a line's start.
fn push_blank(text: &mut String, blank: &str, style: LibraryStyle) {
    match style {
        LibraryStyle::AsWritten => text.push_str(blank),
        LibraryStyle::Minified if blank.is_empty() || text.ends_with('\n') => {}
        LibraryStyle::Minified => text.push(if line_ends(blank) > 0 { '\n' } else { ' ' }),
    }
}

/// The licence notice in the comments at the top of a file, as a comment. The result is empty if
/// there is no notice.
fn licence_comment(file: &File) -> String {
    let header_end = file.tokens.0.first().map_or(0, |token| token.offset);
    let notice = licence::in_comments(&file.source.text[..header_end]).unwrap_or_default();
    licence::as_comment(&notice, "//")
}
