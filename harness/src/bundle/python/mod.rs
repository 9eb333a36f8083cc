//! Bundles a Python solution.
//!
//! The source of each imported module is put in a table at the top of the solution, along with an
//! importer that loads modules from that table. The solution's `import` statements stay as they
//! are. Each module keeps its own namespace, so no names can clash.

use std::collections::BTreeMap;

use anyhow::Result;

use crate::bundle::{BundleRequest, Draft, LibraryStyle, licence};
use crate::compile::family::python::imports::{self, Missing, Module};
use crate::compile::family::python::statements::{self, Statement};
use crate::message::{Place, fault_at, text_of};

/// The Python code that installs the importer. Its argument maps a module's name to a pair: whether
/// the module is a package, and its source.
const IMPORTER: &str = r#"def _inline(modules):
    import sys
    from importlib.machinery import ModuleSpec

    class Importer:
        def find_spec(self, name, path=None, target=None):
            if name in modules:
                return ModuleSpec(name, self, is_package=modules[name][0])

        def create_module(self, spec):
            return None

        def exec_module(self, module):
            name = module.__spec__.name
            exec(compile(modules[name][1], name, "exec", dont_inherit=True), vars(module))

    sys.meta_path.insert(0, Importer())


"#;
/// The names through which a module finds other files as it runs. The judge would lack those.
const FILE_FINDERS: [&str; 3] = ["__file__", "__path__", "pkgutil"];
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// Bundles the solution. Returns `None` if it imports only what the judge has.
pub fn draft(request: &BundleRequest) -> Result<Option<Draft>> {
    let imported = imports::find(&request.link, Some(request.setup))?;
    for missing in &imported.missing {
        check_missing_import(missing, request)?;
    }
    for (name, module) in &imported.modules {
        check_needs_no_files(name, module)?;
    }
    if imported.modules.is_empty() {
        return Ok(None);
    }
    let mut bundle = assemble(request.content(), &imported.modules, LibraryStyle::AsWritten);
    if request.is_too_large(&bundle) {
        bundle = assemble(request.content(), &imported.modules, LibraryStyle::Minified);
    }
    Ok(Some(bundle.into()))
}

/// Refuses an import that has no source to inline, if it seems to work here but would not work on
/// the judge. Any other is left for the judge to find.
fn check_missing_import(missing: &Missing, request: &BundleRequest) -> Result<()> {
    let Missing { name, place, is_compiled } = missing;
    let refusal = |reason: &str, help: &str| {
        fault_at(place.clone(), format!("cannot inline `{name}`, because {reason}"), help)
    };
    if *is_compiled {
        let help = format!(
            "do without it; or if the judge has it, add \"{name}\" to `libraries.python` in \
             [judges.NAME]"
        );
        return Err(refusal("it has compiled code", &help));
    }
    let changes_search_path = text_of(request.content()).contains("sys.path");
    if changes_search_path && !request.setup.has(name, false) {
        return Err(refusal("it is not on the interpreter's path", "move it to solutions/_lib/"));
    }
    Ok(())
}

/// Refuses a module that looks for other files as it runs, since a bundle cannot include those.
fn check_needs_no_files(name: &str, module: &Module) -> Result<()> {
    let Some(file) = &module.file else {
        return Ok(());
    };
    let statements = statements::split(&module.text);
    // A block is a statement that is not indented, with the indented ones that follow it.
    for block in statements.chunk_by(|_, next| !next.indent.is_empty()) {
        // What is under `if __name__ == "__main__"` does not run when the module is imported.
        if block[0].tokens.starts_with(&["if", "__name__", "=", "="]) {
            continue;
        }
        if let Some(statement) = block.iter().find(|statement| looks_for_files(statement)) {
            return Err(fault_at(
                Place::line(file, statement.line),
                format!("cannot inline `{name}`, because it looks for files as it runs"),
                "copy the code that you need into a module in solutions/_lib/",
            ));
        }
    }
    Ok(())
}

/// Whether a statement uses one of the [`FILE_FINDERS`], or imports a module by a computed name.
fn looks_for_files(statement: &Statement) -> bool {
    let mut name_parts = statement.tokens.iter().flat_map(|token| token.split('.'));
    if name_parts.any(|part| FILE_FINDERS.contains(&part)) {
        return true;
    }
    statement.tokens.windows(3).any(|tokens| match *tokens {
        [function, "(", argument] => {
            statements::is_import_function(function) && statements::literal(argument).is_none()
        }
        _ => false,
    })
}

/// Inserts the importer and the table of `modules` into the `solution`, as near its top as they may
/// stand.
fn assemble(solution: &[u8], modules: &BTreeMap<String, Module>, style: LibraryStyle) -> Vec<u8> {
    let rows: String =
        modules.iter().map(|(name, module)| table_row(name, module, style)).collect();
    let inserted = format!("{IMPORTER}_inline({{\n{rows}}})\ndel _inline\n\n");
    let (preamble, rest) = solution.split_at(preamble_length(solution));
    [preamble, inserted.as_bytes(), rest].concat()
}

/// The length of what Python requires to stay at the top of a file: a byte order mark, the comments
/// with the `#!` line and the encoding, and any imports from `__future__`.
fn preamble_length(content: &[u8]) -> usize {
    let mark_length = if content.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    // Only the valid start of the text is read, so that its offsets are also those of `content`.
    let text = content[mark_length..].utf8_chunks().next().map_or("", |chunk| chunk.valid());

    let statements = statements::split(text);
    let is_future_import =
        |statement: &&Statement| statement.tokens.starts_with(&["from", "__future__"]);
    if let Some(last_import) = statements.iter().rfind(is_future_import) {
        return mark_length + last_import.end;
    }
    let lines = text.split_inclusive('\n');
    let comments = lines.take_while(|line| line.starts_with('#') && line.ends_with('\n'));
    mark_length + comments.map(str::len).sum::<usize>()
}

/// Writes a module as an entry of the table that the [`IMPORTER`] takes.
fn table_row(name: &str, module: &Module, style: LibraryStyle) -> String {
    let mut source = module.text.replace("\r\n", "\n");
    if style == LibraryStyle::Minified {
        source = licence_comment(&source) + &statements::minified(&source);
    }
    let mut escaped = source.replace('\\', "\\\\").replace("'''", "\\'\\'\\'");
    // A line break keeps a quote at the end of the source apart from the closing quotes.
    if !escaped.is_empty() && !escaped.ends_with('\n') {
        escaped.push('\n');
    }
    let is_package = if module.is_package { "True" } else { "False" };
    format!("\"{name}\": ({is_package}, '''\\\n{escaped}'''),\n")
}

/// The licence notice in a module's first comments or its docstring, as a comment. The result is
/// empty if there is no notice.
fn licence_comment(source: &str) -> String {
    let mut header: String =
        source.split_inclusive('\n').take_while(|line| line.starts_with('#')).collect();
    // A docstring is a first statement that consists of a single token.
    if let Some(first) = statements::split(source).first()
        && first.tokens.len() == 1
    {
        header += &first.code;
    }
    let notice = licence::in_comments(&header).unwrap_or_default();
    licence::as_comment(&notice, "#")
}
