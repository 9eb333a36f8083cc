//! The files that go into a bundle, and what each of them imports and declares.

use std::collections::BTreeSet;
use std::ops::Range;

use super::compiled::Class;
use super::declarations::{Body, Declaration, Kind, bodies, declarations};
use super::tokens::Tokens;
use crate::compile::family::jvm::library::{JavaFile, Library, prefixes};
use crate::message::Place;

/// A solution, and the library's files that it needs.
pub struct Files<'a> {
    pub solution: File<'a>,
    pub library: Vec<File<'a>>,
    /// The full names of their classes that are not nested.
    pub top_level: BTreeSet<String>,
    /// The user's packages that they are in or import, each with a dot at its end.
    pub packages: BTreeSet<&'a str>,
}

pub struct File<'a> {
    pub source: &'a JavaFile,
    pub tokens: Tokens<'a>,
    pub imports: Vec<Import>,
    pub declarations: Vec<Declaration<'a>>,
    pub bodies: Vec<Body<'a>>,
}

/// An `import` statement.
pub struct Import {
    pub is_static: bool,
    /// The package or the class that it imports from: `java.util` in `import java.util.List`.
    pub owner: String,
    /// The name that it imports, or `None` if it ends with `*`.
    pub name: Option<String>,
    /// The indices of its tokens.
    pub tokens: Range<usize>,
}

impl<'a> Files<'a> {
    pub fn new(solution: &'a JavaFile, library: &'a Library) -> Self {
        let mut packages: BTreeSet<_> =
            library.unused_packages.keys().map(String::as_str).collect();
        let solution = File::new(solution);
        let library: Vec<_> = library.files.values().map(File::new).collect();
        let mut top_level = BTreeSet::new();
        for file in library.iter().chain([&solution]) {
            let package = &file.source.package;
            top_level.extend(file.classes().map(|class| format!("{package}{}", class.name)));
            packages.insert(package);
        }
        Self { solution, library, top_level, packages }
    }

    /// The solution, and then the library's files.
    pub fn all(&self) -> impl Iterator<Item = &File<'a>> {
        [&self.solution].into_iter().chain(&self.library)
    }

    /// The full names that the classes which are not nested have in the bundle.
    pub fn top_level_in_bundle(&self) -> BTreeSet<String> {
        let package = &self.solution.source.package;
        let classes = self.all().flat_map(File::classes);
        classes.map(|class| format!("{package}{}", class.name)).collect()
    }

    /// Shortens a name such as `lib.Maths.gcd` to `Maths.gcd`, if it starts with the full name of
    /// one of the user's classes.
    pub fn without_package<'n>(&self, name: &'n str) -> Option<&'n str> {
        let class = prefixes(name).find(|prefix| self.top_level.contains(*prefix))?;
        let package_length = class.rfind('.').map_or(0, |dot| dot + 1);
        Some(&name[package_length..])
    }

    /// The file that a class was compiled from.
    pub fn file_of(&self, class: &Class) -> &File<'a> {
        self.all().find(|file| file.holds(class)).unwrap_or(&self.solution)
    }
}

impl<'a> File<'a> {
    fn new(source: &'a JavaFile) -> Self {
        let tokens = Tokens::of(&source.text);
        Self {
            source,
            imports: imports(&tokens),
            declarations: declarations(&tokens),
            bodies: bodies(&tokens),
            tokens,
        }
    }

    /// The file's classes that are not nested.
    pub fn classes(&self) -> impl Iterator<Item = &Declaration<'a>> {
        self.declarations.iter().filter(|declaration| declaration.kind == Kind::TopLevelClass)
    }

    /// Whether a class was compiled from this file.
    pub fn holds(&self, class: &Class) -> bool {
        let mut remainders = self.classes().filter_map(|own| class.name.strip_prefix(own.name));
        remainders.any(|rest| rest.is_empty() || rest.starts_with('$'))
    }

    /// The indices of the tokens of the `package` statement. The range is empty if there is none.
    pub fn package_statement(&self) -> Range<usize> {
        if self.tokens.text(0) == "package" { statement_at(&self.tokens, 0) } else { 0..0 }
    }

    /// The place of a line or, if that is not known, of the whole file.
    pub fn place(&self, line: Option<usize>) -> Place {
        match line {
            Some(line) => Place::line(&self.source.path, line),
            None => (&self.source.path).into(),
        }
    }

    pub fn line_of(&self, declaration: &Declaration) -> usize {
        self.tokens.0[declaration.index].line
    }

    /// The place where a name is declared. Of several, it is the last that is not below `code_line`.
    pub fn place_of(&self, name: &str, code_line: Option<usize>) -> Place {
        let namesakes = self.declarations.iter().filter(|declaration| declaration.name == name);
        let mut lines = namesakes.map(|declaration| self.line_of(declaration));
        let line = match code_line {
            Some(code_line) => lines.rfind(|&line| line <= code_line),
            None => lines.next(),
        };
        self.place(line.or(code_line))
    }
}

impl Import {
    /// The whole name, such as `java.util.List` or `java.util.*`.
    pub fn path(&self) -> String {
        format!("{}.{}", self.owner, self.name.as_deref().unwrap_or("*"))
    }

    /// The statement, in its usual spelling.
    pub fn statement(&self) -> String {
        let keywords = if self.is_static { "import static" } else { "import" };
        format!("{keywords} {};", self.path())
    }
}

fn imports(tokens: &Tokens) -> Vec<Import> {
    let mut imports = Vec::new();
    for start in (0..tokens.0.len()).filter(|&index| tokens.text(index) == "import") {
        let statement = statement_at(tokens, start);
        let is_static = tokens.after(start) == "static";
        let path_start = start + 1 + usize::from(is_static);
        let path: String = (path_start..statement.end - 1).map(|at| tokens.text(at)).collect();
        if let Some((owner, name)) = path.rsplit_once('.') {
            let name = if name == "*" { None } else { Some(name.to_owned()) };
            imports.push(Import { is_static, owner: owner.to_owned(), name, tokens: statement });
        }
    }
    imports
}

/// The indices of the tokens from `start` up to and including the next `;`.
fn statement_at(tokens: &Tokens, start: usize) -> Range<usize> {
    let semicolon = (start..tokens.0.len()).find(|&index| tokens.text(index) == ";");
    start..semicolon.map_or(tokens.0.len(), |index| index + 1)
}
