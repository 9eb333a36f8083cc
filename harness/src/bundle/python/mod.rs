//! Bundles a Python solution.
//!
//! The source of each imported module is put in a table at the top of the solution, along with an
//! importer that loads modules from that table. The solution's `import` statements stay as they
//! are. Each module keeps its own namespace, so no names can clash. The bundle is in UTF-8,
//! whatever the encodings of its files.

mod minify;
mod refusals;

use anyhow::Result;

use crate::bundle::{BundleRequest, Draft};
use crate::compile::family::python::imports::{self, Imported, Module};
use crate::compile::family::python::statements;
use minify::Docstrings;

/// The Python code that installs the importer. Its argument maps a module's name to a pair: whether
/// the module is a package, and its source.
///
/// The importer takes the built-in functions at once, since the solution may reuse their names, as
/// `from re import *` does. `get_source` and `__file__` let `inspect` and tracebacks read a module.
const IMPORTER: &str = r#"def _inline(modules, compile=compile, exec=exec):
    import sys
    from importlib.machinery import ModuleSpec

    class Importer:
        def find_spec(self, name, path=None, target=None):
            if name in modules:
                return ModuleSpec(name, self, is_package=modules[name][0])

        def create_module(self, spec):
            return None

        def get_source(self, name):
            return modules[name][1]

        def exec_module(self, module):
            name = module.__spec__.name
            file = module.__file__ = name.replace(".", "/") + ".py"
            exec(compile(modules[name][1], file, "exec", dont_inherit=True), module.__dict__)

    sys.meta_path.insert(0, Importer())


"#;

/// Bundles the solution. Returns `None` if it imports only what the judge has.
pub fn draft(request: &BundleRequest) -> Result<Option<Draft>> {
    let imported = imports::find(&request.link, Some(request.setup))?;
    refusals::check(&imported, request)?;
    if imported.modules.is_empty() {
        return Ok(None);
    }
    let mut bundle = assemble(&imported, str::to_owned);
    if request.is_too_large(&bundle) {
        let modules = imported.modules.values().map(|module| &module.decoded);
        let texts = modules.chain([&imported.main]).map(|file| file.text.as_str());
        let docstrings = Docstrings::for_program(texts);
        bundle = assemble(&imported, |text| minify::minified(text, docstrings));
    }
    Ok(Some(bundle.into()))
}

/// Inserts the importer and the table of modules into the solution, as near its top as they may
/// stand. `rewrite` gives the form in which a module's text goes into the table.
fn assemble(imported: &Imported, rewrite: impl Fn(&str) -> String) -> Vec<u8> {
    let mut rows = String::new();
    for (name, module) in &imported.modules {
        rows += &table_row(name, module, &rewrite(&module.decoded.text));
    }
    let solution = &imported.main.text;
    let (preamble, mut rest) = solution.split_at(preamble_length(solution));
    let mut bundle = preamble.to_owned();
    if preamble.ends_with(';') {
        bundle.push('\n');
        rest = rest.trim_start_matches([' ', '\t', '\\', '\n']);
    }
    bundle += &format!("{IMPORTER}_inline({{\n{rows}}})\ndel _inline\n\n{rest}");
    bundle.into_bytes()
}

/// The length of what has to stay at the top of a file to keep its meaning: the comments with the
/// `#!` line, the docstring, and any imports from `__future__`. It ends with a line break, or with
/// a semicolon if other code follows on the same line.
fn preamble_length(text: &str) -> usize {
    let lines = text.split_inclusive('\n');
    let comments = lines.take_while(|line| line.starts_with('#') && line.ends_with('\n'));
    let mut length = comments.map(str::len).sum();
    let mut is_first = true;
    for statement in statements::split(text) {
        let ends = statement.after_semicolons.iter().chain([&statement.end]);
        for (tokens, end) in statement.tokens.split(|token| *token == ";").zip(ends) {
            let must_stay = tokens.is_empty()
                || tokens.starts_with(&["from", "__future__"])
                || (is_first && statements::is_docstring(tokens));
            if !must_stay {
                return length;
            }
            length = *end;
            is_first = false;
        }
    }
    length
}

/// Writes a module as an entry of the table that the [`IMPORTER`] takes.
fn table_row(name: &str, module: &Module, source: &str) -> String {
    let mut escaped = source.replace('\\', "\\\\").replace("'''", "\\'\\'\\'");
    // A line break keeps a quote at the end of the source apart from the closing quotes.
    if !escaped.is_empty() && !escaped.ends_with('\n') {
        escaped.push('\n');
    }
    let is_package = if module.is_package() { "True" } else { "False" };
    format!("\"{name}\": ({is_package}, '''\\\n{escaped}'''),\n")
}
