//! Refuses a solution whose bundle might not do what the solution does.

use std::path::Path;

use anyhow::Result;

use crate::bundle::BundleRequest;
use crate::compile::family::python::encoding::Decoded;
use crate::compile::family::python::imports::{Imported, Missing};
use crate::compile::family::python::origins::{Obstacle, Origins};
use crate::compile::family::python::statements::{self, Statement};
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
    check_needs_no_line_numbers(solution, &imported.main)?;
    for module in imported.modules.values() {
        if let Some(file) = &module.location.file {
            check_is_readable(file, &module.decoded)?;
            check_needs_no_line_numbers(file, &module.decoded)?;
        }
    }
    check_does_not_read_itself(solution, &imported.main)?;
    check_needs_no_module_files(solution, &imported.main)
}

/// Refuses a file that reads line numbers from the stack, since the solution's lines move down in a
/// bundle. A file that has a way to report them apart from the output is taken to do that.
fn check_needs_no_line_numbers(file: &Path, decoded: &Decoded) -> Result<()> {
    const LINE_NUMBERS: [&str; 2] = ["f_lineno", "tb_lineno"];
    const REPORTERS: [&str; 3] = ["stderr", "logging", "warnings"];
    if REPORTERS.iter().any(|name| decoded.text.contains(name)) {
        return Ok(());
    }
    let reads_line =
        |statement: &&Statement| statement.names().any(|name| LINE_NUMBERS.contains(&name));
    let statements = statements::split(&decoded.text);
    let Some(statement) = statements.iter().find(reads_line) else { return Ok(()) };
    Err(fault_at(
        Place::line(file, statement.line),
        "cannot bundle this, because it reads a line's number, which a bundle changes",
        "print such numbers only to `sys.stderr`",
    ))
}

/// Refuses a solution that opens its own file, which is the whole bundle on the judge.
fn check_does_not_read_itself(solution: &Path, decoded: &Decoded) -> Result<()> {
    let opens_itself = |tokens: &[&str]| matches!(tokens, ["open", "(", "__file__", "," | ")"]);
    let statements = statements::split(&decoded.text);
    let Some(statement) = statements.iter().find(|it| it.tokens.windows(4).any(opens_itself))
    else {
        return Ok(());
    };
    Err(fault_at(
        Place::line(solution, statement.line),
        "cannot bundle this, because it reads its own file, which a bundle changes",
        "keep the text that it needs in a string",
    ))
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
