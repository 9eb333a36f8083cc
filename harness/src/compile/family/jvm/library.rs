//! Finds the user's Java files that a solution names, and the files that those name in turn.

use std::cell::LazyCell;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::escapes::without_ascii_escapes;
use super::pieces::{is_blank, line_ends, pieces, tokens};
use crate::compile::family::SourceRequest;
use crate::compile::{IncludeStack, inputs};
use crate::process::environment;
use crate::source::Source;
use crate::workspace::shared_code::SharedCode;

const DECLARING_KEYWORDS: [&str; 4] = ["class", "interface", "enum", "record"];
const STANDARD_PACKAGES: [&str; 4] = ["java.", "javax.", "jdk.", "sun."];

/// One source file, and what its header says.
pub struct JavaFile {
    pub path: PathBuf,
    /// The file's bytes, without a byte order mark.
    content: Vec<u8>,
    /// The content as UTF-8, with the escapes replaced that could hide a name or a sign.
    pub text: String,
    /// The package's name with a dot at its end, or nothing.
    pub package: String,
    /// Each import as it is written after `import` and `static`, such as `java.util.*`.
    pub imports: Vec<String>,
}

impl JavaFile {
    /// Reads the header of the file at `path`, whose content is given.
    pub fn new(path: &Path, content: &[u8]) -> Self {
        let content = content.strip_prefix("\u{feff}".as_bytes()).unwrap_or(content).to_vec();
        let text = without_ascii_escapes(&String::from_utf8_lossy(&content));
        let mut package = String::new();
        let mut imports = Vec::new();
        for statement in tokens(&text).split(|token| *token == ";") {
            match statement {
                ["package", name] => package = format!("{name}."),
                ["import", "static", name @ ..] | ["import", name @ ..] => {
                    imports.push(name.concat());
                }
                _ => {}
            }
        }
        Self { path: path.into(), content, text, package, imports }
    }

    /// The first line that has bytes which are not UTF-8, and are not in a comment.
    pub fn line_with_foreign_bytes(&self) -> Option<usize> {
        if str::from_utf8(&self.content).is_ok() {
            return None;
        }
        let mut line = 1;
        for piece in pieces(&self.text) {
            if !is_blank(piece) && piece.contains(char::REPLACEMENT_CHARACTER) {
                return Some(line);
            }
            line += line_ends(piece);
        }
        None
    }

    /// What the compiler is given for this file. A comment in an old encoding is mended, but what
    /// such bytes mean in a string is left to the compiler and its `-encoding`.
    pub fn content_to_compile(&self) -> Vec<u8> {
        match self.line_with_foreign_bytes() {
            Some(_) => self.content.clone(),
            None => String::from_utf8_lossy(&self.content).into_owned().into(),
        }
    }

    /// Whether the file declares the class with this full name.
    fn declares(&self, class: &str) -> bool {
        let Some(name) = class.strip_prefix(&self.package) else { return false };
        let is_declaration =
            |pair: &[&str]| DECLARING_KEYWORDS.contains(&pair[0]) && pair[1] == name;
        tokens(&self.text).windows(2).any(is_declaration)
    }

    /// Whether the file has a `main`, and is in no package.
    fn is_program(&self) -> bool {
        self.package.is_empty()
            && tokens(&self.text).windows(2).any(|pair| pair == ["void", "main"])
    }

    /// The full names of the classes that this file may take from others. Any name in it may be a
    /// class's, so most of them name nothing.
    fn named_classes(&self) -> BTreeSet<String> {
        let tokens = tokens(&self.text);
        let bound = self.bound_names(&tokens);
        let packages = self.packages_in_scope();
        let mut classes = BTreeSet::new();
        for token in tokens {
            let is_name = token.starts_with(|c: char| c.is_alphabetic() || c == '_');
            if !is_name || is_standard(token) {
                continue;
            }
            let mut prefixes = prefixes(token);
            if let Some(simple_name) = prefixes.next()
                && !bound.contains(simple_name)
            {
                classes.extend(packages.iter().map(|package| format!("{package}{simple_name}")));
            }
            classes.extend(prefixes.map(String::from));
        }
        classes
    }

    /// The simple names that the file declares or imports singly. No package is searched for them.
    fn bound_names<'a>(&'a self, tokens: &[&'a str]) -> BTreeSet<&'a str> {
        let mut names: BTreeSet<_> =
            self.imports.iter().filter_map(|import| import.rsplit('.').next()).collect();
        for pair in tokens.windows(2) {
            if DECLARING_KEYWORDS.contains(&pair[0]) {
                names.insert(pair[1]);
            }
        }
        names
    }

    /// The user's packages whose classes the file can use by their simple names.
    fn packages_in_scope(&self) -> Vec<&str> {
        let mut packages: Vec<_> =
            self.imports.iter().filter_map(|import| import.strip_suffix('*')).collect();
        packages.push(&self.package);
        packages.retain(|package| !is_standard(package));
        packages
    }
}

/// The prefixes of a dotted name: `a`, `a.b` and `a.b.c` for `a.b.c`.
pub fn prefixes(name: &str) -> impl Iterator<Item = &str> {
    name.match_indices('.').map(|(at, _)| &name[..at]).chain([name])
}

/// Whether a dotted name is in a package that comes with Java.
pub fn is_standard(name: &str) -> bool {
    STANDARD_PACKAGES.iter().any(|start| name.starts_with(start))
}

/// The part of the user's shared code that one source needs.
#[derive(Default)]
pub struct Library {
    /// The files, by the full names of their classes.
    pub files: BTreeMap<String, JavaFile>,
    /// The packages that are imported with `*` although none of their classes is needed. Each name
    /// ends with a dot, and comes with one of the package's files.
    pub unused_packages: BTreeMap<String, PathBuf>,
}

/// Finds the files that a source needs. They are looked for in the workspace's shared code, and by
/// their packages in `roots`, as the compiler does.
pub fn find(request: &SourceRequest, roots: &[PathBuf]) -> Result<Library> {
    let source = request.source;
    if !is_java(&source.files[0]) {
        return Ok(Library::default());
    }
    let search = ClassSearch::new(request, roots);
    // A folder's listing shows when a file appears in it.
    let mut watched: Vec<_> =
        search.in_libraries.iter().filter(|path| !path.is_file()).cloned().collect();
    let mut reader = LazyCell::new(|| IncludeStack::new(request));

    let own_files: Vec<_> =
        request.sources.iter().map(|content| JavaFile::new(&source.path, content)).collect();
    let mut wanted: Vec<_> = own_files.iter().flat_map(JavaFile::named_classes).collect();
    let mut found = BTreeMap::new();
    let mut seen = BTreeSet::new();
    while let Some(class) = wanted.pop() {
        let file_name = format!("{}.java", class.rsplit('.').next().unwrap_or_default());
        if is_part_of(source, &file_name) || !seen.insert(class.clone()) {
            continue;
        }
        for path in search.files_for(&class, &file_name) {
            let content = reader.read(&path, &source.path.as_path().into())?;
            let file = JavaFile::new(&path, &content);
            // Among loose files, `B.java` is another solution, and `B` only the name of a variable.
            let is_other_solution = request.builder.root.is_loose()
                && !search.in_libraries.contains(&path)
                && file.is_program();
            watched.push(path);
            if file.declares(&class) && !is_other_solution {
                wanted.extend(file.named_classes());
                found.insert(class.clone(), file);
                break;
            }
        }
    }

    let mut unused_packages = BTreeMap::new();
    for package in packages_without_a_file(own_files.iter().chain(found.values())) {
        // In `import static lib.Maths.*`, the name before the `*` is a class's.
        if prefixes(package).any(|name| found.contains_key(name)) {
            continue;
        }
        for path in search.files_for_package(package) {
            let content = reader.read(path, &source.path.as_path().into())?;
            watched.push(path.clone());
            if JavaFile::new(path, &content).package == package {
                unused_packages.insert(package.to_owned(), path.clone());
                break;
            }
        }
    }
    request.builder.note_files(source, watched);
    Ok(Library { files: found, unused_packages })
}

/// The packages, other than Java's own, that these files import with `*` and that none of them is in.
fn packages_without_a_file<'a>(
    files: impl Iterator<Item = &'a JavaFile> + Clone,
) -> BTreeSet<&'a str> {
    let mut packages: BTreeSet<_> = files.clone().flat_map(JavaFile::packages_in_scope).collect();
    for file in files {
        packages.remove(file.package.as_str());
    }
    packages
}

/// Whether a source of several files has one of this name. The name of a single file means nothing.
fn is_part_of(source: &Source, file_name: &str) -> bool {
    source.files.len() + source.companions.len() > 1
        && source.files.iter().chain(&source.companions).any(|file| file.ends_with(file_name))
}

/// Where one source's classes are looked for.
struct ClassSearch {
    shared: SharedCode,
    /// Every Java file and every folder in the `_lib` folders. There a file's own `package` line
    /// counts, whatever its folder is called.
    in_libraries: BTreeSet<PathBuf>,
    /// Further folders that a package's path may start from.
    roots: Vec<PathBuf>,
}

impl ClassSearch {
    fn new(request: &SourceRequest, roots: &[PathBuf]) -> Self {
        let workspace = &request.builder.root;
        let shared = SharedCode::near(workspace, &request.source.path);
        let trees = shared.libraries.iter().filter_map(|folder| inputs::tree(folder, is_java));
        let in_libraries = trees.flatten().collect();
        let roots = roots.iter().map(|folder| workspace.join(folder)).collect();
        Self { shared, in_libraries, roots }
    }

    /// The files in the `_lib` folders, starting with those whose folder is named like a package.
    fn files_for_package(&self, package: &str) -> Vec<&PathBuf> {
        let folder_name = package.trim_end_matches('.').rsplit('.').next().unwrap_or_default();
        let mut files: Vec<_> =
            self.in_libraries.iter().filter(|path| is_java(path) && path.is_file()).collect();
        files
            .sort_by_key(|file| !file.parent().is_some_and(|folder| folder.ends_with(folder_name)));
        files
    }

    /// The files that may declare a class, the likeliest first.
    fn files_for(&self, class: &str, file_name: &str) -> impl Iterator<Item = PathBuf> {
        let by_name = self.in_libraries.iter().filter(move |file| file.ends_with(file_name));
        let roots = self.shared.roots_for(class).chain(&self.roots);
        let by_package =
            roots.map(|root| root.join(class.replace('.', "/")).with_extension("java"));
        by_name.cloned().chain(by_package).filter(|path| path.is_file())
    }
}

/// The folders in which the compiler looks for classes with no help from us.
pub fn class_path() -> Vec<PathBuf> {
    let mut folders = environment::paths_in("CLASSPATH");
    folders.push(".".into());
    folders
}

pub fn is_java(file: &Path) -> bool {
    file.extension().is_some_and(|extension| extension == "java")
}
