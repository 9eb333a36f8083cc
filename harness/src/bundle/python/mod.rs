//! Puts the modules that a solution imports at its top, with an importer that finds them there.
//! Each is still a module of its own, so no name can clash.

use anyhow::Result;

use crate::bundle::{BundleRequest, Draft, licence};
use crate::compile::family::python::imports::{self, Imported, Missing, Module};
use crate::compile::family::python::statements::{self, Statement};
use crate::message::{Place, fault_at, text_of};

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
/// With these, a module finds other files as it runs.
const FILE_FINDERS: [&str; 3] = ["__file__", "__path__", "pkgutil"];

pub fn draft(request: &BundleRequest) -> Result<Option<Draft>> {
    let imported = imports::find(&request.link, Some(request.setup))?;
    check(request, &imported)?;
    if imported.modules.is_empty() {
        return Ok(None);
    }
    let content = request.content();
    let (top, rest) = content.split_at(length_of_top(content));
    let file = |is_squeezed| {
        let rows: String =
            imported.modules.iter().map(|(name, module)| row(name, module, is_squeezed)).collect();
        [top, format!("{IMPORTER}_inline({{\n{rows}}})\ndel _inline\n\n").as_bytes(), rest].concat()
    };
    Ok(Some(file(request.setup.excess(&file(false)).is_some()).into()))
}

fn check(request: &BundleRequest, imported: &Imported) -> Result<()> {
    let changes_path = text_of(request.content()).contains("sys.path");
    let offer = |name: &str| {
        format!("or if the judge has it, add \"{name}\" to `libraries.python` in [judges.NAME]")
    };
    for Missing { name, place, is_compiled } in &imported.missing {
        let (cause, help) = match is_compiled {
            true => ("it has compiled code", format!("do without it; {}", offer(name))),
            false if changes_path && !request.setup.has(name, false) => {
                ("it is not on the interpreter's path", "move it to solutions/_lib/".into())
            }
            false => continue,
        };
        return Err(fault_at(
            place.clone(),
            format!("cannot inline `{name}`, because {cause}"),
            help,
        ));
    }
    for (name, module) in &imported.modules {
        let Some(file) = &module.file else { continue };
        let all = statements::split(&module.text);
        // What is under `if __name__ == "__main__"` does not run on an import.
        let blocks = all.chunk_by(|_, next| !next.indent.is_empty());
        let imported =
            blocks.filter(|block| !block[0].tokens.starts_with(&["if", "__name__", "=", "="]));
        if let Some(statement) = imported.flatten().find(|line| finds_files(line)) {
            return Err(fault_at(
                Place::line(file, statement.line),
                format!("cannot inline `{name}`, because it looks for files as it runs"),
                "copy the code that you need into a module in solutions/_lib/",
            ));
        }
    }
    Ok(())
}

fn finds_files(statement: &Statement) -> bool {
    let is_computed = |call: &[&str]| {
        statements::is_import_function(call[0])
            && call[1] == "("
            && statements::literal(call[2]).is_none()
    };
    statement.tokens.iter().any(|token| token.split('.').any(|part| FILE_FINDERS.contains(&part)))
        || statement.tokens.windows(3).any(is_computed)
}

/// Of what has to come first: the `#!` line, the encoding, and imports from `__future__`.
fn length_of_top(content: &[u8]) -> usize {
    let mark = if content.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
    let text = content[mark..].utf8_chunks().next().map_or("", |chunk| chunk.valid());
    let comments =
        text.split_inclusive('\n').take_while(|line| line.starts_with('#') && line.ends_with('\n'));
    let future = statements::split(text)
        .into_iter()
        .rfind(|line| line.tokens.starts_with(&["from", "__future__"]));
    mark + future.map_or(comments.map(str::len).sum(), |line| line.end)
}

fn row(name: &str, module: &Module, is_squeezed: bool) -> String {
    let text = module.text.replace("\r\n", "\n");
    let text = match is_squeezed {
        true => {
            let top: String =
                text.split_inclusive('\n').take_while(|line| line.starts_with('#')).collect();
            let documentation =
                statements::split(&text).into_iter().take(1).filter(|line| line.tokens.len() == 1);
            let notice = licence::in_comments(
                &(top + &String::from_iter(documentation.map(|line| line.code))),
            );
            licence::as_comment(&notice.unwrap_or_default(), "#") + &statements::squeezed(&text)
        }
        false => text,
    };
    let quoted = text.replace('\\', "\\\\").replace("'''", "\\'\\'\\'");
    let is_package = if module.is_package { "True" } else { "False" };
    format!(
        "\"{name}\": ({is_package}, '''\\\n{quoted}{}'''),\n",
        if quoted.is_empty() || quoted.ends_with('\n') { "" } else { "\n" }
    )
}
