//! Asks the interpreter where its modules are.

use std::path::{Path, PathBuf};

use super::locations::has_module;
use crate::compile::tool::Tool;
use crate::compile::{Builder, Toolchain};
use crate::message::text_of;
use crate::settings::Language;

/// Prints the standard modules' names on one line, and then the other folders that are searched. An
/// editable install may add its folder through a table, and not to the path.
const QUERY: &str = "
import os, site, sys
own = os.path.dirname(os.__file__)
is_standard = lambda folder: not folder.endswith('-packages') and (folder.startswith(own) or folder.endswith('lib_pypy'))
files = [name for folder in sys.path if is_standard(folder) and os.path.isdir(folder) for name in os.listdir(folder)]
print(' '.join([name.split('.')[0] for name in files] + list(sys.builtin_module_names)))
tables = [getattr(m, 'MAPPING', {}) for name, m in sys.modules.items() if name.startswith('__editable__')]
for folder in sys.path[1:] + [site.getusersitepackages()] + [os.path.dirname(p) for t in tables for p in t.values()]:
    if not is_standard(folder):
        print(folder)
";

/// What an interpreter has said about its modules. It knows of none if the language runs through
/// something that is not an interpreter.
pub struct Interpreter {
    /// What [`QUERY`] printed.
    answer: String,
}

impl Interpreter {
    /// Asks a language's interpreter, unless this request has done so already.
    pub fn ask(builder: &Builder, language: &Language) -> Self {
        let Ok(toolchain) = builder.toolchain(language) else {
            return Self { answer: String::new() };
        };
        let ask = || run_query(builder, language, &toolchain).unwrap_or_default();
        Self { answer: toolchain.about_modules.get_or_init(ask).clone() }
    }

    /// Whether a top-level module comes with the interpreter.
    pub fn is_standard(&self, module: &str) -> bool {
        let names = self.answer.lines().next().unwrap_or_default();
        names.split_whitespace().any(|name| name == module)
    }

    /// Whether a top-level module has been installed. A lone file in one of the user's own folders
    /// does not count, since it may be a solution.
    pub fn installs(&self, module: &str) -> bool {
        self.folders().any(|folder| {
            folder.join(module).is_dir() || (is_managed(&folder) && has_module(&folder, module))
        })
    }

    /// The folders in which the interpreter finds modules that are not standard ones.
    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.answer.lines().skip(1).map(PathBuf::from)
    }
}

fn run_query(builder: &Builder, language: &Language, toolchain: &Toolchain) -> Option<String> {
    let interpreter = toolchain.path_of(name(language)?)?;
    let argv = vec![interpreter, "-Bc".into(), QUERY.into()];
    let run = Tool::new(language, argv).run(builder).ok()?;
    Some(text_of(run.stderr))
}

/// The name of a language's interpreter, or `None` if the language runs through something else.
pub fn name(language: &Language) -> Option<&str> {
    let name = language.run.first()?;
    let is_interpreter = name.contains("python") || name.contains("pypy");
    is_interpreter.then_some(name)
}

/// Whether a package manager owns a folder, as it does `site-packages` and `dist-packages`.
pub fn is_managed(folder: &Path) -> bool {
    folder.to_string_lossy().ends_with("-packages")
}
