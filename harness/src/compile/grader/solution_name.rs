//! Works out the name under which a grader imports the solution.
//!
//! That is usually the one module which the grader needs and lacks. But a task may come with a
//! sample or a model solution under that very name, and the grader may have optional imports. To
//! take the wrong module for the solution would judge another program, so a doubt is an error.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use anyhow::{Error, Result};

use super::neighbours::Neighbourhood;
use crate::compile::family::{self, GraderImport, Module, Need, Role, SourceRequest};
use crate::message::fault_at;
use crate::source::Grader;

/// How likely an import is to be the solution, from the most likely to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Evidence {
    /// The main file always imports it, and it is missing.
    AlwaysMissed,
    /// The main file imports it somewhere, and it is missing.
    Missed,
    /// It has the task's name, or one that solutions often have.
    UsualName,
    /// Another of the grader's files needs it, and it is missing.
    MissedByModule,
    /// It is optional, or the module of that name may be one that the solution is to replace.
    Possible,
}

/// The solution's name, or `None` if the grader is not seen to use the solution by any name.
/// `listed` are the grader's stated files, of which `main` is one.
pub fn choose(
    request: &SourceRequest,
    grader: &Grader,
    main: &Module,
    listed: &[Module],
    neighbourhood: &Neighbourhood,
) -> Result<Option<String>> {
    if grader.solution_module.is_some() {
        return Ok(grader.solution_module.clone());
    }
    let layout = family::of(request.language).layout;
    if let Some(declared) = layout.declared_names(&request.sources[0]).into_iter().next() {
        return Ok(Some(declared));
    }

    let search = NameSearch { request, grader, main, listed, neighbourhood };
    let candidates = search.candidates()?;
    let Some(best) = candidates.values().min() else { return Ok(None) };
    let names: Vec<_> =
        candidates.iter().filter(|(_, own)| *own == best).map(|(name, _)| name.as_str()).collect();
    if let [name] = names[..] {
        return Ok(Some(name.into()));
    }
    match search.usual_names().into_iter().find(|usual| names.contains(&usual.as_str())) {
        Some(usual) if *best != Evidence::Possible => Ok(Some(usual)),
        _ => Err(ambiguity(main, &names)),
    }
}

struct NameSearch<'a> {
    request: &'a SourceRequest<'a>,
    grader: &'a Grader,
    main: &'a Module,
    listed: &'a [Module],
    neighbourhood: &'a Neighbourhood<'a>,
}

impl NameSearch<'_> {
    /// Every import of the grader's that could be the solution, with the best evidence for it.
    fn candidates(&self) -> Result<BTreeMap<String, Evidence>> {
        let layout = family::of(self.request.language).layout;
        let usual_names = self.usual_names();
        let used_by_solution = self.imported_by_solution();
        let mut candidates = BTreeMap::<String, Evidence>::new();
        let mut unread = self.listed.to_vec();
        let mut seen = BTreeSet::new();
        while let Some(importer) = unread.pop() {
            for import in layout.grader_imports(self.request, &importer) {
                if self.is_listed(&import.name) {
                    continue;
                }
                let modules = self.neighbourhood.read(&import.name)?;
                let is_usual = usual_names.contains(&import.name);
                let is_missed = import.need > Some(Need::Optional) && modules.is_empty();
                let is_package = modules.iter().any(|module| module.name.iter().count() > 1);
                let evidence = if is_missed && importer.name == self.main.name {
                    Some(missed_by_main(&import))
                } else if is_package || used_by_solution.contains(&import.name) {
                    None
                } else if import.need.is_none() {
                    is_usual.then_some(Evidence::Possible)
                } else if is_usual {
                    Some(Evidence::UsualName)
                } else if is_missed {
                    Some(Evidence::MissedByModule)
                } else {
                    Some(Evidence::Possible)
                };
                if let Some(evidence) = evidence {
                    let known = candidates.entry(import.name.clone()).or_insert(evidence);
                    *known = evidence.min(*known);
                }
                if seen.insert(import.name) {
                    unread.extend(modules);
                }
            }
        }
        Ok(candidates)
    }

    /// The names that the solution is likely to have, the likeliest first.
    fn usual_names(&self) -> Vec<String> {
        let own = self.request.source.path.file_prefix().unwrap_or_default();
        let mut names = vec![own.to_string_lossy().into_owned()];
        names.extend(self.grader.task_names.iter().cloned());
        names.extend(Grader::SOLUTION_NAMES.map(String::from));
        names
    }

    /// The modules that the solution imports. It is none of those itself.
    fn imported_by_solution(&self) -> Vec<String> {
        let layout = family::of(self.request.language).layout;
        let solution = Module {
            original: self.request.source.path.clone(),
            name: "solution".into(),
            content: self.request.sources[0].clone(),
            role: Role::Source,
        };
        let imports = layout.grader_imports(self.request, &solution);
        imports.into_iter().map(|import| import.name).collect()
    }

    fn is_listed(&self, name: &str) -> bool {
        let mut top_names = self.listed.iter().filter_map(|module| module.name.iter().next());
        top_names.any(|top| Path::new(top).with_extension("").as_os_str() == name)
    }
}

fn missed_by_main(import: &GraderImport) -> Evidence {
    if import.need == Some(Need::Certain) { Evidence::AlwaysMissed } else { Evidence::Missed }
}

fn ambiguity(main: &Module, names: &[&str]) -> Error {
    let quoted: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
    fault_at(
        &main.original,
        format!("cannot tell whether it imports the solution as {}", quoted.join(" or ")),
        "say which in the problem's problem.toml, with `solution_module = \"NAME\"`",
    )
}
