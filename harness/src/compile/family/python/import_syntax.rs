//! Finds what the statements of one Python file import.

use unicode_normalization::UnicodeNormalization;

use super::statements::{self, Statement, literal};
use crate::compile::family::Need;

/// A block that opens with one of these may not run, or may fail without harm.
const CONDITIONAL_KEYWORDS: [&str; 5] = ["try", "except", "if", "elif", "else"];
/// The names through which a module finds other files as it runs.
const FILE_FINDERS: [&str; 2] = ["__file__", "__path__"];
/// The functions that import the module whose name they are given.
const IMPORT_FUNCTIONS: [&str; 3] = ["__import__", "import_module", "run_module"];
/// The functions that only tell whether there is a module with the name that they are given.
const SEARCH_FUNCTIONS: [&str; 2] = ["find_spec", "find_loader"];

/// One module that a statement imports.
pub struct Import {
    pub line: usize,
    /// The module's name, with any leading dots.
    pub module: String,
    /// The names that `from` takes from the module.
    pub names: Vec<String>,
    pub need: Need,
}

/// The imports among statements, including the calls of an import function with a literal name.
pub fn imports(statements: &[Statement]) -> Vec<Import> {
    let mut all = Vec::new();
    // This holds the current statement, after the first line of each block that it is in.
    let mut blocks: Vec<&Statement> = Vec::new();
    for statement in statements {
        blocks.retain(|block| block.indent.len() < statement.indent.len());
        blocks.push(statement);
        let need = need_inside(&blocks);
        let line = statement.line;
        for simple_statement in statement.tokens.split(|token| [";", ":"].contains(token)) {
            for (module, names) in imported_by(simple_statement) {
                all.push(Import { line, module, names, need });
            }
        }
        // A call may be in a `lambda`, or on the side of an `or` that is never reached.
        let need = if need == Need::Certain { Need::IfReached } else { need };
        let only_searches = statement.names().any(|name| is_among(&SEARCH_FUNCTIONS, name));
        let need = if only_searches { Need::Optional } else { need };
        for (module, names) in imported_by_calls(&statement.tokens) {
            all.push(Import { line, module, names, need });
        }
    }
    all
}

/// How much a file needs an import in the last of `blocks`, which is inside all the others. The
/// block under `if __name__ == "__main__"` is taken to run.
fn need_inside(blocks: &[&Statement]) -> Need {
    let mut need = Need::Certain;
    for block in blocks.iter().filter(|block| !block.opens_main_block()) {
        if CONDITIONAL_KEYWORDS.contains(&block.tokens[0]) {
            return Need::Optional;
        }
        if block.tokens.contains(&":") {
            need = Need::IfReached;
        }
    }
    need
}

/// Each module that a simple statement imports, with the names that it takes from that module.
fn imported_by(tokens: &[&str]) -> Vec<(String, Vec<String>)> {
    let words = with_dots_apart(tokens);
    match &words[..] {
        ["import", list @ ..] => {
            names_in_list(list).into_iter().map(|module| (module, Vec::new())).collect()
        }
        ["from", rest @ ..] => match rest.iter().position(|word| *word == "import") {
            Some(at) => vec![(normalised(&rest[..at].concat()), names_in_list(&rest[at + 1..]))],
            None => Vec::new(),
        },
        _ => Vec::new(),
    }
}

/// Makes a token of each dot, since a keyword may touch one, as in `from.import a`.
fn with_dots_apart<'a>(tokens: &[&'a str]) -> Vec<&'a str> {
    let mut words = Vec::new();
    for part in tokens.iter().flat_map(|token| token.split_inclusive('.')) {
        match part.strip_suffix('.') {
            Some("") | None => words.push(part),
            Some(name) => words.extend([name, "."]),
        }
    }
    words
}

/// The original names in a list such as `(a as b, c)`.
fn names_in_list(words: &[&str]) -> Vec<String> {
    let mut names = Vec::new();
    for item in words.split(|word| *word == ",") {
        let original = item.iter().copied().take_while(|word| *word != "as");
        let name: String = original.filter(|word| !["(", ")"].contains(word)).collect();
        if !name.is_empty() {
            names.push(normalised(&name));
        }
    }
    names
}

/// A name in code as Python reads it, which is in Unicode's form NFKC: `ﬁb` is `fib`. A name that is
/// given as a string is not changed in that way.
pub fn normalised(name: &str) -> String {
    name.nfkc().collect()
}

/// Whether Python reads a name in code as one of these.
fn is_among(names: &[&str], name: &str) -> bool {
    names.contains(&name) || (!name.is_ascii() && names.contains(&normalised(name).as_str()))
}

/// Each module that is imported by a call with a literal argument. The strings that follow may be
/// the call's `fromlist`, so they count as names that are taken from the module.
fn imported_by_calls(tokens: &[&str]) -> Vec<(String, Vec<String>)> {
    let mut found = Vec::new();
    for at in 0..tokens.len() {
        match tokens[at..] {
            [function, "(", ref arguments @ ..] if is_import_function(function) => {
                let call = arguments.iter().take_while(|token| **token != ")");
                let names = call.skip(1).filter_map(|token| literal(token)).map(String::from);
                found.extend(named_module(arguments).map(|module| (module, names.collect())));
            }
            ["exec", "(", argument, ..] => {
                let code = literal(argument).unwrap_or_default().replace("\\n", "\n");
                let inner = imports(&statements::split(&code));
                found.extend(inner.into_iter().map(|import| (import.module, import.names)));
            }
            _ => {}
        }
    }
    found
}

/// The module that the arguments of an import function name, or `None` if its name is computed.
fn named_module(arguments: &[&str]) -> Option<String> {
    let [name, "," | ")", rest @ ..] = arguments else { return None };
    let name = literal(name)?;
    if !name.starts_with('.') {
        return Some(name.into());
    }
    match rest.strip_prefix(&["package", "="]).unwrap_or(rest) {
        ["__package__", ")", ..] => Some(name.into()),
        [package, ")", ..] if !name.starts_with("..") => Some([literal(package)?, name].concat()),
        _ => None,
    }
}

/// Whether a dotted name is that of a function which imports a module by name, or looks for one.
fn is_import_function(name: &str) -> bool {
    let last_part = name.rsplit('.').next().unwrap_or(name);
    is_among(&IMPORT_FUNCTIONS, last_part) || is_among(&SEARCH_FUNCTIONS, last_part)
}

/// Whether a statement imports a module whose name cannot be read from it.
pub fn has_computed_import(statement: &Statement) -> bool {
    let tokens = &statement.tokens;
    (0..tokens.len()).any(|at| match tokens[at..] {
        [function, "(", ref arguments @ ..] if is_import_function(function) => {
            let is_definition = at > 0 && tokens[at - 1] == "def";
            !is_definition && named_module(arguments).is_none()
        }
        [function, "as", ..] => is_import_function(function),
        ["exec", "(", argument, next, ..] => {
            argument.contains("import ")
                && (literal(argument).is_none() || ![",", ")"].contains(&next))
        }
        [token, ..] => statements::inside_f_string(token).is_some_and(|code| {
            let mut functions = IMPORT_FUNCTIONS.iter().chain(&SEARCH_FUNCTIONS);
            functions.any(|function| code.contains(&format!("{function}(")))
        }),
        [] => false,
    })
}

/// Whether a statement asks the import system about files: which modules a folder has, where one is,
/// what data is beside it, or for the module in some file.
pub fn asks_for_module_files(statement: &Statement) -> bool {
    let has = |wanted: &[&str]| statement.names().any(|name| is_among(wanted, name));
    has(&["pkgutil", "pkg_resources"])
        || has(&["spec_from_file_location", "SourceFileLoader", "run_path"])
        || (has(&["importlib"]) && has(&["resources"]))
        || (has(&["find_spec", "__spec__"]) && has(&["origin", "submodule_search_locations"]))
}

/// Whether a statement of a module looks for other files, as through one of the [`FILE_FINDERS`].
pub fn looks_for_files(statement: &Statement) -> bool {
    let mut f_strings =
        statement.tokens.iter().filter_map(|token| statements::inside_f_string(token));
    statement.names().any(|name| is_among(&FILE_FINDERS, name))
        || asks_for_module_files(statement)
        || f_strings.any(|code| code.contains("__file__"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn imports_are_found_in_code_alone() {
        let text = "import a . b as c, d # import no\n\
            s = '''\nimport no\n''' ; from . e import (f as g,\n h,)\n\
            try:\n  def f():\n    from \\\n .. import *\n\
            except E: import i\n\
            j = __import__('k', fromlist=['l'])\n\
            def m():\n  from.import n\n\
            exec('import o')";
        let describe =
            |Import { line, module, names, need }| format!("{line} {module} {names:?} {need:?}");
        let found: Vec<_> = imports(&statements::split(text)).into_iter().map(describe).collect();
        let expected = [
            "1 a.b [] Certain",
            "1 d [] Certain",
            r#"2 .e ["f", "h"] Certain"#,
            r#"8 .. ["*"] Optional"#,
            "10 i [] Optional",
            r#"11 k ["l"] IfReached"#,
            r#"13 . ["n"] IfReached"#,
            "14 o [] IfReached",
        ];
        assert_eq!(found, expected);
    }
}
