//! Bundles a Java solution, by appending the user's classes that it needs.
//!
//! A Java file is in only one package, so every class moves into the solution's. `rewrite` changes
//! each file's text to suit that. This file refuses the moves that would change what a name means,
//! and joins the texts.

mod declarations;
mod rewrite;

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::bundle::{BundleRequest, Draft, LibraryStyle};
use crate::compile::family::jvm::library::{self, JavaFile, is_standard};
use crate::compile::family::jvm::pieces::{pieces, tokens};
use crate::message::{fault_at, path_text};
use declarations::{Scope, declared_names};
use rewrite::Rewriter;

/// The user's files that a solution needs, by the full names of their classes.
type Library = BTreeMap<String, JavaFile>;

/// Bundles the solution. Returns `None` if it is sure to need nothing but the standard library.
pub fn draft(request: &BundleRequest) -> Result<Option<Draft>> {
    let path = &request.link.source.path;
    let solution = JavaFile::new(path, request.content());
    let library = library::find(&request.link, &library::class_path())?;
    if library.is_empty() {
        if !library::is_java(path) || solution.imports.iter().all(|name| is_standard(name)) {
            return Ok(None);
        }
        // The other imports may come from a jar. Only compiling the file alone can show that.
        return Ok(Some(request.content().to_vec().into()));
    }
    check_file_names(&library)?;
    check_class_names(&solution, &library)?;

    let mut bundle = assemble(&solution, &library, LibraryStyle::AsWritten);
    if request.is_too_large(bundle.as_bytes()) {
        bundle = assemble(&solution, &library, LibraryStyle::Minified);
    }
    Ok(Some(bundle.into_bytes().into()))
}

/// Refuses two classes that have the same name in different packages.
fn check_file_names(library: &Library) -> Result<()> {
    let mut paths_by_name = BTreeMap::new();
    for file in library.values() {
        if let Some(other) = paths_by_name.insert(file.path.file_name(), &file.path) {
            let cause = format!("one file cannot hold both this class and {}", path_text(other));
            return Err(fault_at(&file.path, cause, "rename one of them"));
        }
    }
    Ok(())
}

/// Refuses a bundle in which a name would come to mean another class.
///
/// Within one file, every class sees all the others. A library's `Stack` would thus replace the one
/// that another file has from `java.util.*`, and the bundle might still compile.
fn check_class_names(solution: &JavaFile, library: &Library) -> Result<()> {
    let mut files: Vec<&JavaFile> = library.values().collect();
    files.push(solution);
    for user in &files {
        let used_names: BTreeSet<_> = tokens(&user.text).into_iter().map(first_part).collect();
        let own_names = declared_names(&user.text, Scope::Anywhere);
        for owner in &files {
            for class in declared_names(&owner.text, Scope::TopLevel) {
                let means_another_class = used_names.contains(class)
                    && !own_names.contains(&class)
                    && !already_sees(user, owner, class);
                if means_another_class {
                    let cause = format!(
                        "in one file, its `{class}` would become the class of {}",
                        path_text(&owner.path)
                    );
                    let help = "rename that class, or write this one's full name";
                    return Err(fault_at(&user.path, cause, help));
                }
            }
        }
    }
    Ok(())
}

/// Whether the file `user` can refer to a `class` of the file `owner` by its simple name, even
/// before they are bundled.
fn already_sees(user: &JavaFile, owner: &JavaFile, class: &str) -> bool {
    let package = &owner.package;
    user.package == *package
        || user.imports.contains(&format!("{package}*"))
        || user.imports.contains(&format!("{package}{class}"))
}

/// The part of a dotted name before its first dot.
fn first_part(name: &str) -> &str {
    name.split('.').next().unwrap_or_default()
}

/// Writes the bundle: the solution's `package` statement, the imports that the library needs, the
/// rest of the solution, and then the library's classes.
fn assemble(solution: &JavaFile, library: &Library, style: LibraryStyle) -> String {
    let solution_text = Rewriter::new(solution, library).rewrite_solution();

    let mut imports = BTreeSet::new();
    let mut classes = String::new();
    for file in library.values() {
        let rewritten = Rewriter::new(file, library).rewrite_library_file(style);
        imports.extend(rewritten.imports);
        classes += &format!("\n{}\n", rewritten.text.trim());
    }
    imports.retain(|import| !solution_text.contains(import));
    let import_lines: String = imports.iter().map(|import| format!("{import}\n")).collect();

    let package_length =
        if solution.package.is_empty() { 0 } else { first_statement_length(&solution_text) };
    let (package_statement, rest) = solution_text.split_at(package_length);
    [package_statement, &import_lines, rest, &classes].concat()
}

/// The length of `text` up to and including its first `;` that is not in a comment or a literal.
fn first_statement_length(text: &str) -> usize {
    let before_semicolon = pieces(text).into_iter().take_while(|&piece| piece != ";");
    before_semicolon.map(str::len).sum::<usize>() + ";".len()
}
