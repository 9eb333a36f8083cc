//! Refuses a solution whose bundle might not do what the solution does.

use std::path::Path;

use anyhow::Result;

use crate::bundle::BundleRequest;
use crate::compile::family::python::encoding::Decoded;
use crate::compile::family::python::imports::{Imported, Missing};
use crate::compile::family::python::origins::{Obstacle, Origins};
use crate::compile::family::python::statements;
use crate::message::{Place, fault_at};

/// Checks all that the solution imports.
pub fn check(imported: &Imported, request: &BundleRequest) -> Result<()> {
    for missing in &imported.missing {
        check_missing_import(missing, imported, request)?;
    }
    if let Some((name, place)) = imported.file_users.first_key_value() {
        return Err(fault_at(
            place.clone(),
            format!("cannot inline `{name}`, because it looks for files as it runs"),
            "copy the code and the data that you need into a module in solutions/_lib/",
        ));
    }
    let has_own_modules = || {
        !imported.modules.is_empty()
            || Origins::new(&request.link, Some(request.setup)).has_own_modules()
    };
    if let Some(place) = &imported.file_search
        && has_own_modules()
    {
        return Err(fault_at(
            place.clone(),
            "cannot bundle this, because it looks for modules' files, which the judge will not have",
            "name each module in an `import` statement, and keep any data in a module",
        ));
    }
    if let Some(place) = &imported.computed_import
        && has_own_modules()
    {
        let cause = "cannot tell which module this imports, so it cannot be inlined";
        return Err(fault_at(place.clone(), cause, "name the module in an `import` statement"));
    }
    if imported.modules.is_empty() {
        return Ok(());
    }
    let solution = &request.link.source.path;
    check_is_readable(solution, &imported.main)?;
    for module in imported.modules.values() {
        if let Some(file) = &module.location.file {
            check_is_readable(file, &module.decoded)?;
        }
    }
    check_needs_no_module_files(solution, &imported.main)
}

/// Refuses an import that has no source to inline, if it seems to work here but would not work on
/// the judge. Any other is left for the judge to find.
fn check_missing_import(
    missing: &Missing,
    imported: &Imported,
    request: &BundleRequest,
) -> Result<()> {
    let Missing { name, place, obstacle } = missing;
    let refusal = |reason: &str, help: &str| {
        Err(fault_at(place.clone(), format!("cannot inline `{name}`, because {reason}"), help))
    };
    let changes_search_path = imported.main.text.contains("sys.path");
    match obstacle {
        Obstacle::Compiled => {
            let help = format!(
                "do without it; or if the judge has it, add \"{name}\" to `libraries.python` in \
                 [judges.NAME]"
            );
            refusal("it has compiled code", &help)
        }
        Obstacle::HidesStandard => {
            refusal("it is both a standard module and one on PYTHONPATH", "rename your own")
        }
        Obstacle::Absent if changes_search_path && !request.setup.has(name, false) => {
            refusal("it is not on the interpreter's path", "move it to solutions/_lib/")
        }
        Obstacle::Absent => Ok(()),
    }
}

fn check_is_readable(file: &Path, decoded: &Decoded) -> Result<()> {
    let Some(line) = decoded.unreadable_line else { return Ok(()) };
    Err(fault_at(
        Place::line(file, line),
        "cannot bundle this file, because its text cannot be decoded",
        "save it as UTF-8 with no `coding:` comment, or name its true encoding in one",
    ))
}

/// Refuses a solution that asks where a module is, as in `tables.__file__`. An inlined module is
/// nowhere.
fn check_needs_no_module_files(solution: &Path, decoded: &Decoded) -> Result<()> {
    let asks_where = |token: &&str| token.contains(".__file__") || token.contains(".__path__");
    let statements = statements::split(&decoded.text);
    let Some(statement) = statements.iter().find(|it| it.tokens.iter().any(asks_where)) else {
        return Ok(());
    };
    Err(fault_at(
        Place::line(solution, statement.line),
        "cannot bundle this, because it looks for a module's file, which the judge will not have",
        "copy the data that you need into a module in solutions/_lib/",
    ))
}
