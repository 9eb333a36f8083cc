//! Asks the interpreter where its modules are.

use std::path::{Path, PathBuf};

use crate::compile::Builder;
use crate::compile::tool::Tool;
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

/// Knows nothing if the language runs through something that is not an interpreter.
pub struct Interpreter {
    answer: String,
}

impl Interpreter {
    pub fn ask(builder: &Builder, language: &Language) -> Self {
        let answer = builder.toolchain(language).map(|toolchain| {
            let ask = || {
                let argv = vec![toolchain.path_of(name(language)?)?, "-Bc".into(), QUERY.into()];
                Some(text_of(Tool::new(language, argv).run(builder).ok()?.stderr))
            };
            toolchain.about_modules.get_or_init(|| ask().unwrap_or_default()).clone()
        });
        Self { answer: answer.unwrap_or_default() }
    }

    pub fn is_standard(&self, module: &str) -> bool {
        self.answer.lines().take(1).flat_map(str::split_whitespace).any(|name| name == module)
    }

    pub fn folders(&self) -> impl Iterator<Item = PathBuf> {
        self.answer.lines().skip(1).map(PathBuf::from)
    }
}

/// `None` if the language runs through something else.
pub fn name(language: &Language) -> Option<&str> {
    let name = language.run.first()?;
    (name.contains("python") || name.contains("pypy")).then_some(name)
}

/// A package manager owns it.
pub fn is_managed(folder: &Path) -> bool {
    folder.to_string_lossy().ends_with("-packages")
}
