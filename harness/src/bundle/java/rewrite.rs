//! Rewrites one Java file so that it can share a file, and so a package, with the others.
//!
//! The imports of the user's classes are removed, and the full names of those classes lose their
//! packages. A library's file also loses its `package` statement, and `public` on its classes,
//! since a file can have only one public class. Its other imports move to the top of the bundle.

use std::collections::BTreeMap;

use super::declarations::{Scope, declared_names};
use super::{Library, first_part};
use crate::bundle::{LibraryStyle, licence};
use crate::compile::family::jvm::library::{JavaFile, is_standard, prefixes};
use crate::compile::family::jvm::pieces::{is_blank, is_token, pieces, tokens};

/// Rewrites one file of a bundle.
pub struct Rewriter<'a> {
    file: &'a JavaFile,
    library: &'a Library,
    /// The class that owns each member which the file imports from a library's class, as with
    /// `import static lib.Maths.gcd`. Java cannot import from a class that has no package, so each
    /// use of `gcd` has to become `Maths.gcd`.
    member_owners: BTreeMap<&'a str, &'a str>,
}

/// A file after it has been rewritten.
#[derive(Default)]
pub struct Rewritten {
    pub text: String,
    /// The `import` statements that were taken out of the text, for the top of the bundle.
    pub imports: Vec<String>,
}

/// Which of a bundle's files is being rewritten.
#[derive(Clone, Copy, PartialEq)]
enum FileKind {
    Solution,
    Library(LibraryStyle),
}

impl<'a> Rewriter<'a> {
    pub fn new(file: &'a JavaFile, library: &'a Library) -> Self {
        Self { file, library, member_owners: imported_members(file, library) }
    }

    /// Rewrites the file as the solution, which keeps its package, other imports and layout.
    pub fn rewrite_solution(&self) -> String {
        self.rewrite(FileKind::Solution).text
    }

    /// Rewrites the file as one to append to the solution.
    pub fn rewrite_library_file(&self, style: LibraryStyle) -> Rewritten {
        self.rewrite(FileKind::Library(style))
    }

    fn rewrite(&self, kind: FileKind) -> Rewritten {
        let is_minified = kind == FileKind::Library(LibraryStyle::Minified);
        let pieces = pieces(&self.file.text);
        let mut rewritten = Rewritten::default();
        if is_minified {
            rewritten.text = licence_comment(&pieces);
        }
        let mut brace_depth = 0;
        let mut pieces = pieces.into_iter();
        while let Some(piece) = pieces.next() {
            match piece {
                "{" => brace_depth += 1,
                "}" => brace_depth -= 1,
                _ => {}
            }
            match piece {
                "package" if brace_depth == 0 => {
                    let statement = take_statement(piece, &mut pieces);
                    if kind == FileKind::Solution {
                        rewritten.text += &statement;
                    }
                }
                "import" if brace_depth == 0 => {
                    let statement = take_statement(piece, &mut pieces);
                    if self.is_import_of_users_code(&statement) {
                        continue;
                    }
                    match kind {
                        FileKind::Solution => rewritten.text += &statement,
                        FileKind::Library(_) => rewritten.imports.push(statement),
                    }
                }
                "public" if brace_depth == 0 && kind != FileKind::Solution => {}
                _ if is_minified && is_blank(piece) => push_minified(&mut rewritten.text, piece),
                _ if is_token(piece) => self.push_token(&mut rewritten.text, piece),
                _ => rewritten.text += piece,
            }
        }
        rewritten
    }

    /// Appends a token to `text`. A name is written as it has to be in the bundle.
    fn push_token(&self, text: &mut String, token: &str) {
        // In `other::gcd` and `other().gcd`, the name is not the one that was imported.
        let is_qualified = text.trim_end().ends_with("::") || text.ends_with('.');
        if !is_qualified && let Some(owner) = self.member_owners.get(first_part(token)) {
            text.push_str(owner);
            text.push('.');
        }
        text.push_str(without_package(token, self.library).unwrap_or(token));
    }

    /// Whether an `import` statement names one of the user's classes or packages. The bundle has no
    /// such package, even if none of its classes was needed, so the statement has to go.
    fn is_import_of_users_code(&self, statement: &str) -> bool {
        let tokens = tokens(statement);
        let name = tokens.into_iter().find(|token| token.contains('.')).unwrap_or_default();
        // The `*` of `import lib.*` is a token of its own.
        let is_wildcard = name.ends_with('.');
        library_file(name, self.library).is_some() || (is_wildcard && !is_standard(name))
    }
}

/// Finds the members that `file` imports from the library's classes, each with its class's name.
fn imported_members<'a>(file: &'a JavaFile, library: &'a Library) -> BTreeMap<&'a str, &'a str> {
    let mut owners = BTreeMap::new();
    for import in &file.imports {
        let Some(class_file) = library_file(import, library) else { continue };
        let within_package = &import[class_file.package.len()..];
        let Some((owner, member)) = within_package.rsplit_once('.') else { continue };
        if member == "*" {
            for name in declared_names(&class_file.text, Scope::Members) {
                owners.insert(name, owner);
            }
        } else {
            owners.insert(member, owner);
        }
    }
    // A name that the file declares itself hides the imported one.
    for name in declared_names(&file.text, Scope::Anywhere) {
        owners.remove(name);
    }
    owners
}

/// Finds the library's file whose class a dotted `name` starts with, as `lib.Maths.gcd` does.
fn library_file<'a>(name: &str, library: &'a Library) -> Option<&'a JavaFile> {
    prefixes(name).find_map(|prefix| library.get(prefix))
}

/// Shortens a name such as `lib.Maths.gcd` to `Maths.gcd`, if it starts with a library's class.
fn without_package<'n>(name: &'n str, library: &Library) -> Option<&'n str> {
    let file = library_file(name, library)?;
    Some(&name[file.package.len()..])
}

/// Takes the `pieces` up to and including the next `;`, and returns them joined to their `keyword`.
fn take_statement<'p>(keyword: &str, pieces: &mut impl Iterator<Item = &'p str>) -> String {
    let mut statement = keyword.to_owned();
    for piece in pieces {
        statement += piece;
        if piece == ";" {
            break;
        }
    }
    statement
}

/// Appends one character in place of a comment or a run of whitespace, or none at a line's start.
fn push_minified(text: &mut String, blank: &str) {
    if !text.ends_with('\n') {
        text.push(if blank.contains('\n') { '\n' } else { ' ' });
    }
}

/// The licence notice in the comments at the top of a file, as a comment. The result is empty if
/// there is no notice.
fn licence_comment(pieces: &[&str]) -> String {
    let header: String = pieces.iter().copied().take_while(|piece| is_blank(piece)).collect();
    let notice = licence::in_comments(&header).unwrap_or_default();
    licence::as_comment(&notice, "//")
}
