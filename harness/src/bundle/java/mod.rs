//! Appends the user's Java classes to a solution, all in its package.

use std::collections::{BTreeMap, BTreeSet};

use anyhow::Result;

use crate::bundle::{BundleRequest, Draft, licence};
use crate::compile::family::jvm::library::{self, JavaFile, is_standard, prefixes};
use crate::compile::family::jvm::pieces::{is_blank, is_name_part, is_token, pieces, tokens};
use crate::message::{fault_at, path_text};

/// After one of these, a name is used and not declared.
const BEFORE_A_USE: [&str; 12] = [
    "package",
    "import",
    "new",
    "return",
    "else",
    "throw",
    "case",
    "extends",
    "implements",
    "instanceof",
    "assert",
    "yield",
];

type Library = BTreeMap<String, JavaFile>;

pub fn draft(request: &BundleRequest) -> Result<Option<Draft>> {
    let path = &request.link.source.path;
    let solution = JavaFile::new(path, request.content());
    let library = library::find(&request.link, &library::class_path())?;
    if library.is_empty() {
        // A jar may be behind any other import, which only the compiler can tell.
        let stands_alone =
            !library::is_java(path) || solution.imports.iter().all(|name| is_standard(name));
        return Ok((!stands_alone).then(|| request.content().to_vec().into()));
    }
    let mut by_name = BTreeMap::new();
    for file in library.values() {
        if let Some(other) = by_name.insert(file.path.file_name(), &file.path) {
            let cause = format!("one file cannot hold both this class and {}", path_text(other));
            return Err(fault_at(&file.path, cause, "rename one of them"));
        }
    }
    check_names(&solution, &library)?;
    let file = |is_squeezed| {
        let mut imports = BTreeSet::new();
        let own = Merger::new(&solution, &library).rewrite(None, false);
        let mut classes = String::new();
        for file in library.values() {
            classes += &format!(
                "\n{}\n",
                Merger::new(file, &library).rewrite(Some(&mut imports), is_squeezed).trim()
            );
        }
        imports.retain(|import| !own.contains(import));
        let start = if solution.package.is_empty() { 0 } else { end_of_first_statement(&own) };
        let imports: String = imports.iter().map(|import| format!("{import}\n")).collect();
        [&own[..start], &imports, &own[start..], &classes].concat().into_bytes()
    };
    Ok(Some(file(request.setup.excess(&file(false)).is_some()).into()))
}

/// In one file every class sees all the others, and one of them would win over `java.util.*`.
fn check_names(solution: &JavaFile, library: &Library) -> Result<()> {
    let files = || library.values().chain([solution]);
    for (user, owner) in files().flat_map(|user| files().map(move |owner| (user, owner))) {
        let (used, own) = (tokens(&user.text), declared_names(&user.text, None));
        let is_captured = |class: &&str| {
            let is_imported = |end| user.imports.contains(&format!("{}{end}", owner.package));
            let is_visible =
                user.package == owner.package || is_imported("*") || is_imported(class);
            !is_visible
                && !own.contains(class)
                && used.iter().any(|token| token.split('.').next() == Some(class))
        };
        if let Some(class) = declared_names(&owner.text, Some(0)).into_iter().find(is_captured) {
            let cause = format!(
                "in one file, its `{class}` would become the class of {}",
                path_text(&owner.path)
            );
            return Err(fault_at(
                &user.path,
                cause,
                "rename that class, or write this one's full name",
            ));
        }
    }
    Ok(())
}

fn end_of_first_statement(text: &str) -> usize {
    pieces(text).iter().take_while(|piece| **piece != ";").map(|piece| piece.len()).sum::<usize>()
        + 1
}

struct Merger<'a> {
    file: &'a JavaFile,
    library: &'a Library,
    /// What it imports from within a class, with that class. A class with no package cannot be
    /// imported from, so each use has to name it.
    members: BTreeMap<&'a str, &'a str>,
}

impl<'a> Merger<'a> {
    fn new(file: &'a JavaFile, library: &'a Library) -> Self {
        let mut merger = Self { file, library, members: BTreeMap::new() };
        for import in &file.imports {
            let Some((owner, member)) =
                merger.shortened(import).and_then(|name| name.rsplit_once('.'))
            else {
                continue;
            };
            let class = prefixes(import).find_map(|class| library.get(class));
            let names = match class.filter(|_| member == "*") {
                Some(class) => declared_names(&class.text, Some(1)),
                None => vec![member],
            };
            merger.members.extend(names.into_iter().map(|name| (name, owner)));
        }
        for own in declared_names(&file.text, None) {
            merger.members.remove(own);
        }
        merger
    }

    /// Without the package, if it starts with the name of a library's class.
    fn shortened<'n>(&self, name: &'n str) -> Option<&'n str> {
        let class = prefixes(name).find_map(|class| self.library.get(class))?;
        Some(&name[class.package.len()..])
    }

    /// With `imports`, the file is a library's, and its own go there.
    fn rewrite(&self, mut imports: Option<&mut BTreeSet<String>>, is_squeezed: bool) -> String {
        let all = pieces(&self.file.text);
        let (mut rest, mut text, mut depth) = (&all[..], String::new(), 0);
        if is_squeezed {
            let top: String = all.iter().copied().take_while(|piece| is_blank(piece)).collect();
            text += &licence::as_comment(&licence::in_comments(&top).unwrap_or_default(), "//");
        }
        while let Some(&piece) = rest.split_off_first() {
            depth += i32::from(piece == "{") - i32::from(piece == "}");
            match piece {
                "import" | "package" if depth == 0 => {
                    let length =
                        rest.iter().position(|piece| *piece == ";").map_or(rest.len(), |at| at + 1);
                    let statement =
                        piece.to_owned() + &rest.split_off(..length).unwrap_or_default().concat();
                    match &mut imports {
                        _ if piece == "import" && self.imports_library(&statement) => {}
                        Some(imports) => imports.extend((piece == "import").then_some(statement)),
                        None => text += &statement,
                    }
                }
                "public" if depth == 0 && imports.is_some() => {}
                _ if is_squeezed && is_blank(piece) => {
                    if !text.ends_with('\n') {
                        text.push(if piece.contains('\n') { '\n' } else { ' ' });
                    }
                }
                _ if is_token(piece) => {
                    let owner = self.members.get(piece.split('.').next().unwrap_or_default());
                    let follows_sign = text.trim_end().ends_with("::") || text.ends_with('.');
                    text.extend(owner.filter(|_| !follows_sign).map(|owner| format!("{owner}.")));
                    text += self.shortened(piece).unwrap_or(piece);
                }
                _ => text += piece,
            }
        }
        text
    }

    fn imports_library(&self, statement: &str) -> bool {
        let name =
            tokens(statement).into_iter().find(|token| token.contains('.')).unwrap_or_default();
        // A package of which nothing is used is not in the file either.
        self.shortened(name).is_some() || name.ends_with('.') && !is_standard(name)
    }
}

/// Of the fields, methods, classes and variables that are `at_depth` braces deep, or at any depth.
fn declared_names(source: &str, at_depth: Option<i32>) -> Vec<&str> {
    let (mut names, mut depth) = (Vec::new(), 0);
    for window in tokens(source).windows(3) {
        let [before, name, after] = *window else { continue };
        // Parameters count as deeper.
        depth += i32::from(["{", "("].contains(&before)) - i32::from(["}", ")"].contains(&before));
        let is_word = |token: &str| {
            token.starts_with(|c: char| is_name_part(c) && !c.is_ascii_digit() && c != '.')
        };
        let follows_type = is_word(before) && !BEFORE_A_USE.contains(&before) || before == "]";
        let may_follow_type = before == ">" && after == "="
            || at_depth.is_some() && [">", ",", "{"].contains(&before);
        let is_class = ["class", "interface", "enum", "record"].contains(&before);
        let ends = ["(", "=", ";", ",", ")", ":", "}"].contains(&after);
        if is_word(name)
            && !name.contains('.')
            && (is_class || ends && (follows_type || may_follow_type))
            && at_depth.is_none_or(|wanted| wanted == depth)
        {
            names.push(name);
        }
    }
    names
}
