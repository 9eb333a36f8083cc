//! Finds the modules that a solution imports, and the modules that those import in turn.

use std::collections::{BTreeMap, BTreeSet, HashMap};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::encoding::{self, Decoded};
use super::import_syntax::{self, Import};
use super::locations::{self, Location};
use super::origins::{Obstacle, Origin, Origins};
use super::{package_path, statements};
use crate::compile::family::{Need, SourceRequest};
use crate::compile::inputs::{libraries, mentions};
use crate::compile::{IncludeStack, JudgeSetup};
use crate::message::Place;

/// A module or a package that has to go with the solution.
pub struct Module {
    pub location: Location,
    /// The bytes of its file, if it has one.
    pub content: Vec<u8>,
    pub decoded: Decoded,
    /// Whether every run of the solution imports it.
    pub is_certain: bool,
}

impl Module {
    pub fn is_package(&self) -> bool {
        !self.location.folders.is_empty()
    }
}

/// An import that the program cannot do without, and that is not among the modules.
pub struct Missing {
    /// The top-level module's name.
    pub name: String,
    pub place: Place,
    pub obstacle: Obstacle,
}

/// All that a solution imports.
#[derive(Default)]
pub struct Imported {
    /// The text of the source's main file.
    pub main: Decoded,
    /// The modules, by their dotted names.
    pub modules: BTreeMap<String, Module>,
    pub missing: Vec<Missing>,
    /// The first import whose name is computed, in the source or in a module.
    pub computed_import: Option<Place>,
    /// The modules that look for files as they run, each with the first place where it does so.
    pub file_users: BTreeMap<String, Place>,
    /// The first place where the source itself asks the import system about files.
    pub file_search: Option<Place>,
    /// The workspace's files that were looked for, whether or not they were there.
    pub looked_for: BTreeSet<PathBuf>,
}

impl Imported {
    /// Whether the program may read any file that is among the modules.
    pub fn looks_for_files(&self) -> bool {
        self.file_search.is_some() || !self.file_users.is_empty()
    }
}

/// Finds the modules that have to go with a source.
///
/// A local build needs only the workspace's. A build for a `judge` also needs those that the
/// interpreter finds by itself here, unless the judge has them too.
pub fn find(request: &SourceRequest, judge: Option<&JudgeSetup>) -> Result<Imported> {
    let mut search = ImportSearch {
        request,
        is_for_judge: judge.is_some(),
        origins: Origins::new(request, judge),
        known_origins: HashMap::new(),
        reader: None,
        unread: Vec::new(),
        found: Imported::default(),
    };
    for (index, content) in request.sources.iter().enumerate().rev() {
        search.found.main = encoding::decode(request, content);
        search.unread.push(Importer {
            path: request.source.path.clone(),
            module: None,
            package: String::new(),
            text: search.found.main.text.clone(),
            is_certain: index == 0,
        });
    }
    while let Some(importer) = search.unread.pop() {
        search.read(&importer)?;
    }
    Ok(search.found)
}

/// A file whose imports have yet to be followed.
struct Importer {
    path: PathBuf,
    /// The name that it is imported under. One of the source's own files has none.
    module: Option<String>,
    /// The package that its relative imports start from.
    package: String,
    text: String,
    /// Whether it runs whenever the solution does.
    is_certain: bool,
}

/// The search for one source's modules.
struct ImportSearch<'a> {
    request: &'a SourceRequest<'a>,
    is_for_judge: bool,
    origins: Origins<'a>,
    known_origins: HashMap<String, Origin>,
    /// Reads the modules. It is made when the first is found.
    reader: Option<IncludeStack>,
    unread: Vec<Importer>,
    found: Imported,
}

impl ImportSearch<'_> {
    /// Follows the imports of one file, and notes what it does that cannot be followed.
    fn read(&mut self, importer: &Importer) -> Result<()> {
        // A grader imports the solution, which is then a module too.
        let is_main = importer.module.is_none() && self.request.source.grader.is_none();
        let statements = if is_main {
            statements::split(&importer.text)
        } else {
            statements::split_module(&importer.text)
        };
        // A local build copies all the files of a package that looks for some. A bundle can do
        // without them, if the package only adds subfolders to its path.
        let mut understood_lines = BTreeSet::new();
        if self.is_for_judge && importer.module.as_ref() == Some(&importer.package) {
            let additions = package_path::additions(&statements);
            understood_lines.extend(additions.iter().map(|addition| addition.line));
        }
        for statement in &statements {
            let place = || Place::line(&importer.path, statement.line);
            if import_syntax::has_computed_import(statement) {
                self.found.computed_import.get_or_insert_with(place);
            }
            if importer.module.is_none() && import_syntax::asks_for_module_files(statement) {
                self.found.file_search.get_or_insert_with(place);
            }
            if let Some(module) = &importer.module
                && import_syntax::looks_for_files(statement)
                && !understood_lines.contains(&statement.line)
            {
                self.found.file_users.entry(module.clone()).or_insert_with(place);
            }
        }
        for import in import_syntax::imports(&statements) {
            self.follow(&import, importer)?;
        }
        Ok(())
    }

    /// Adds the modules that one import loads, or notes that it is missing.
    fn follow(&mut self, import: &Import, importer: &Importer) -> Result<()> {
        let name = locations::absolute_name(&import.module, &importer.package);
        let place = Place::line(&importer.path, import.line);
        if !name.split('.').all(locations::is_name) {
            return Ok(());
        }
        let top = name.split('.').next().unwrap_or_default();
        let mut folders = match self.origin_of(top) {
            Origin::Provided => return Ok(()),
            Origin::Workspace(roots) | Origin::Installed(roots) => roots,
            Origin::Unavailable(obstacle) => {
                if import.need != Need::Optional || obstacle == Obstacle::HidesStandard {
                    self.found.missing.push(Missing { name: top.into(), place, obstacle });
                }
                return Ok(());
            }
        };

        // The packages that the module is in are loaded first, the outermost before the others.
        let is_certain = importer.is_certain && import.need == Need::Certain;
        let ends = name.match_indices('.').map(|(at, _)| at).chain([name.len()]);
        for loaded in ends.map(|end| &name[..end]) {
            let Some(module) = self.add_module(loaded, &folders, &place)? else { return Ok(()) };
            folders = module.location.folders.clone();
            if is_certain {
                self.mark_as_certain(loaded);
            }
        }
        if folders.is_empty() {
            return Ok(());
        }

        let package_text = self.found.modules[&name].decoded.text.clone();
        let own_names: BTreeSet<_> = libraries::words(&package_text).into_iter().collect();
        for taken in names_taken(import, &package_text) {
            let inner = format!("{name}.{taken}");
            let is_module = self.add_module(&inner, &folders, &place)?.is_some();
            // A name that the package has already is taken from there, and loads nothing.
            if is_module && is_certain && !own_names.contains(taken) {
                self.mark_as_certain(&inner);
            }
        }
        Ok(())
    }

    fn origin_of(&mut self, top: &str) -> Origin {
        if !self.known_origins.contains_key(top) {
            self.found.looked_for.extend(self.origins.deciding_files(top));
            self.known_origins.insert(top.into(), self.origins.of(top));
        }
        self.known_origins[top].clone()
    }

    /// Returns the module with this dotted name, and reads it if it is new. `folders` are those of
    /// the package that it is in.
    fn add_module(
        &mut self,
        name: &str,
        folders: &[PathBuf],
        place: &Place,
    ) -> Result<Option<&Module>> {
        if self.found.modules.contains_key(name) {
            return Ok(self.found.modules.get(name));
        }
        let last_part = name.rsplit('.').next().unwrap_or(name);
        for folder in folders {
            self.found.looked_for.extend(locations::possible_files(folder, last_part));
        }
        let Some(mut location) = locations::locate(folders, last_part) else { return Ok(None) };
        let content = match &location.file {
            Some(file) => self.read_file(file, place)?,
            None => Vec::new(),
        };
        let decoded = encoding::decode(self.request, &content);
        if self.is_for_judge
            && let [own_folder] = &location.folders[..]
        {
            let added = package_path::added_folders(own_folder, &decoded.text);
            location.folders.extend(added);
        }
        let module = Module { location, content, decoded, is_certain: false };
        self.unread.extend(importer_of(name, &module));
        Ok(Some(self.found.modules.entry(name.into()).or_insert(module)))
    }

    fn read_file(&mut self, file: &Path, place: &Place) -> Result<Vec<u8>> {
        self.reader.get_or_insert_with(|| IncludeStack::new(self.request)).read(file, place)
    }

    /// Notes that a module is always imported. It is read again, since the same now holds for some
    /// of its own imports.
    fn mark_as_certain(&mut self, name: &str) {
        if let Some(module) = self.found.modules.get_mut(name)
            && !module.is_certain
        {
            module.is_certain = true;
            self.unread.extend(importer_of(name, module));
        }
    }
}

/// A module as a file whose imports are to be followed, unless it has no file.
fn importer_of(name: &str, module: &Module) -> Option<Importer> {
    let parent = name.rsplit_once('.').map_or("", |(package, _)| package);
    Some(Importer {
        path: module.location.file.clone()?,
        module: Some(name.into()),
        package: if module.is_package() { name.into() } else { parent.into() },
        text: module.decoded.text.clone(),
        is_certain: module.is_certain,
    })
}

/// The names that an import takes from a package with this text. Each may be a module's.
fn names_taken<'a>(import: &'a Import, package_text: &'a str) -> Vec<&'a str> {
    if import.names == ["*"] {
        // A package's `__all__` says what `*` takes, so any quoted word there may be a module.
        return mentions::literals(package_text.as_bytes()).flat_map(libraries::words).collect();
    }
    import.names.iter().map(String::as_str).filter(|name| locations::is_name(name)).collect()
}
