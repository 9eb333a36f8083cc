//! Finds the modules that a solution imports, and the modules that those import in turn.

use std::cell::OnceCell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::interpreter::{Interpreter, is_managed};
use super::statements::{self, Import};
use crate::compile::family::SourceRequest;
use crate::compile::inputs::{libraries, mentions};
use crate::compile::{IncludeStack, JudgeSetup};
use crate::files::entries;
use crate::message::{Place, text_of};
use crate::workspace::shared_code::SharedCode;

/// A module or a package that has to go with the solution.
pub struct Module {
    /// The folder that its dotted name starts from.
    pub root: PathBuf,
    /// The file with its code. A package may have none.
    pub file: Option<PathBuf>,
    pub is_package: bool,
    pub text: String,
}

/// An import that the program cannot do without, and that is not among the modules.
pub struct Missing {
    /// The top-level module's name.
    pub name: String,
    pub place: Place,
    /// Whether the module is there, but not as Python source.
    pub is_compiled: bool,
}

/// All that a solution imports.
#[derive(Default)]
pub struct Imported {
    /// The modules, by their dotted names.
    pub modules: BTreeMap<String, Module>,
    pub missing: Vec<Missing>,
    /// The workspace's files that were looked for, whether or not they were there.
    pub looked_for: Vec<PathBuf>,
}

/// Finds the modules that have to go with a source.
///
/// A local build needs only the workspace's. A build for a `judge` also needs those that the
/// interpreter finds by itself here, unless the judge has them too.
pub fn find(request: &SourceRequest, judge: Option<&JudgeSetup>) -> Result<Imported> {
    let mut search = ImportSearch::new(request, judge);
    while let Some(importer) = search.unread.pop() {
        for import in statements::imports(&statements::split(&importer.text)) {
            search.follow(&import, &importer)?;
        }
    }
    Ok(search.found)
}

/// A file whose imports have yet to be followed.
struct Importer {
    path: PathBuf,
    /// The package that its relative imports start from.
    package: String,
    text: String,
}

/// Where a top-level module comes from.
enum Origin {
    /// The program finds it with no help, so it need not go with the solution.
    Provided,
    /// It is in this folder of the workspace's shared code.
    Workspace(PathBuf),
    /// It is in this folder of the interpreter's, and the judge lacks it.
    Installed(PathBuf),
    /// It is installed here and the judge lacks it, but it is not all Python source.
    Compiled,
    Absent,
}

/// The search for one source's modules.
struct ImportSearch<'a> {
    request: &'a SourceRequest<'a>,
    judge: Option<&'a JudgeSetup>,
    shared: SharedCode,
    /// The folders that the source may add to `sys.path`. They matter only for a judge.
    added_folders: Vec<PathBuf>,
    /// Asking the interpreter is slow, and most solutions do not need it.
    interpreter: OnceCell<Interpreter>,
    /// Reads the modules. It is made when the first is found.
    reader: Option<IncludeStack>,
    unread: Vec<Importer>,
    found: Imported,
}

impl<'a> ImportSearch<'a> {
    fn new(request: &'a SourceRequest<'a>, judge: Option<&'a JudgeSetup>) -> Self {
        let root = &request.builder.root;
        let path = &request.source.path;
        let mut added_folders = Vec::new();
        let mut unread = Vec::new();
        for text in request.sources {
            if judge.is_some() && memchr::memmem::find(text, b"sys.path").is_some() {
                added_folders.extend(mentions::absolute_paths(root, text));
            }
            unread.push(Importer {
                path: path.clone(),
                package: String::new(),
                text: text_of(text),
            });
        }
        Self {
            request,
            judge,
            shared: SharedCode::near(root, path),
            added_folders,
            interpreter: OnceCell::new(),
            reader: None,
            unread,
            found: Imported::default(),
        }
    }

    /// Adds the modules that one import loads, or notes that it is missing.
    fn follow(&mut self, import: &Import, importer: &Importer) -> Result<()> {
        let module = absolute_name(&import.module, &importer.package);
        let place = Place::line(&importer.path, import.line);
        let top = module.split('.').next().unwrap_or_default();
        let origin = self.origin_of(top);
        let root = match &origin {
            Origin::Provided => return Ok(()),
            Origin::Workspace(root) | Origin::Installed(root) => root,
            Origin::Compiled | Origin::Absent => {
                if !import.is_optional {
                    let is_compiled = matches!(origin, Origin::Compiled);
                    self.found.missing.push(Missing { name: top.into(), place, is_compiled });
                }
                return Ok(());
            }
        };
        for name in loaded_names(&module, import, root) {
            if matches!(origin, Origin::Workspace(_)) {
                self.found.looked_for.extend(possible_files(root, &name));
            }
            self.add_module(root, name, &place)?;
        }
        Ok(())
    }

    fn origin_of(&mut self, top: &str) -> Origin {
        let in_workspace = self.find_in_workspace(top);
        if top.is_empty() || (in_workspace.is_none() && self.judge.is_none()) {
            return Origin::Provided;
        }
        let SourceRequest { builder, language, .. } = self.request;
        let interpreter = self.interpreter.get_or_init(|| Interpreter::ask(builder, language));
        if interpreter.is_standard(top) {
            return Origin::Provided;
        }
        let mut folders = self.added_folders.iter().cloned().chain(interpreter.folders());
        let Some(installed) = folders.find(|folder| has_module(folder, top)) else {
            return in_workspace.map_or(Origin::Absent, Origin::Workspace);
        };
        if self.judge.is_none_or(|judge| judge.has(top, is_managed(&installed))) {
            Origin::Provided
        } else if has_compiled_code(&installed, top) {
            Origin::Compiled
        } else {
            Origin::Installed(installed)
        }
    }

    /// The nearest folder of shared code that has a top-level module.
    fn find_in_workspace(&mut self, top: &str) -> Option<PathBuf> {
        for root in self.shared.roots_for(top) {
            self.found.looked_for.extend(possible_files(root, top));
            if has_module(root, top) {
                return Some(root.clone());
            }
        }
        None
    }

    /// Reads the module with this dotted name, if `root` has it and it is new.
    fn add_module(&mut self, root: &Path, name: String, place: &Place) -> Result<()> {
        if self.found.modules.contains_key(&name) {
            return Ok(());
        }
        let Some(file) = possible_files(root, &name).into_iter().find(|file| file.is_file()) else {
            // A folder is a package even without `__init__.py`.
            if root.join(name.replace('.', "/")).is_dir() {
                let package =
                    Module { root: root.into(), file: None, is_package: true, text: String::new() };
                self.found.modules.insert(name, package);
            }
            return Ok(());
        };
        let reader = self.reader.get_or_insert_with(|| IncludeStack::new(self.request));
        let content = reader.read(&file, place)?;
        let text = String::from_utf8_lossy(&content).trim_start_matches('\u{feff}').to_owned();
        let is_package = file.ends_with("__init__.py");
        let package = if is_package { &name } else { parent_package(&name) };
        self.unread.push(Importer {
            path: file.clone(),
            package: package.into(),
            text: text.clone(),
        });
        let module = Module { root: root.into(), file: Some(file), is_package, text };
        self.found.modules.insert(name, module);
        Ok(())
    }
}

fn parent_package(module: &str) -> &str {
    module.rsplit_once('.').map_or("", |(package, _)| package)
}

/// The files that could hold a module's code, in the order in which Python tries them.
fn possible_files(root: &Path, module: &str) -> [PathBuf; 2] {
    let base = root.join(module.replace('.', "/"));
    [base.join("__init__.py"), base.with_extension("py")]
}

/// Resolves the leading dots of a module's name, in a file of `package`. The result is empty if
/// they lead out of every package.
fn absolute_name(module: &str, package: &str) -> String {
    let name = module.trim_start_matches('.');
    let dots = module.len() - name.len();
    if dots == 0 {
        return name.into();
    }
    // One dot is the package itself, and each further dot goes up by one.
    let mut parts: Vec<_> = package.split('.').filter(|part| !part.is_empty()).collect();
    parts.truncate(parts.len().saturating_sub(dots - 1));
    if !parts.is_empty() && !name.is_empty() {
        parts.push(name);
    }
    parts.join(".")
}

/// The dotted names that an import of `module` may load: the packages that the module is in, the
/// module itself, and whatever is taken from it.
fn loaded_names(module: &str, import: &Import, root: &Path) -> Vec<String> {
    let mut names: Vec<_> =
        module.match_indices('.').map(|(at, _)| module[..at].to_owned()).collect();
    names.push(module.to_owned());
    let below = |name: &str| format!("{module}.{name}");
    if import.names == ["*"] {
        // A package's `__all__` says what `*` takes, so any quoted word there may be a module.
        let [init_file, _] = possible_files(root, module);
        let init = std::fs::read(init_file).unwrap_or_default();
        names.extend(mentions::literals(&init).flat_map(libraries::words).map(below));
    } else {
        names.extend(import.names.iter().map(|name| below(name)));
    }
    names
}

/// Whether a folder has a top-level module of this name.
fn has_module(root: &Path, name: &str) -> bool {
    let base = root.join(name);
    base.is_dir()
        || base.with_extension("py").is_file()
        || (is_managed(root) && has_compiled_code(root, name))
}

/// Whether a top-level module is an extension module, or a package that has one in it.
fn has_compiled_code(root: &Path, name: &str) -> bool {
    let is_compiled = |file: &Path| file.extension().is_some_and(|own| own == "so" || own == "pyd");
    let has_name = |file: &Path| file.file_prefix().is_some_and(|own| own == name);
    if entries(root).iter().any(|file| has_name(file) && is_compiled(file)) {
        return true;
    }
    let mut in_package = walkdir::WalkDir::new(root.join(name)).into_iter().flatten();
    in_package.any(|entry| is_compiled(entry.path()))
}
