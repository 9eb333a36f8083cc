//! Fills in the placeholders of a language's commands, such as `{source}` and `{program}`.

use std::ffi::{OsStr, OsString};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use super::Toolchain;
use crate::sys::{self, SYSTEM, System};

/// The name of the compiler's output in a build's folder.
pub const PROGRAM: &str = if matches!(SYSTEM, System::Windows) { "program.exe" } else { "program" };
/// The name of the file in a build's folder in which the compiler lists what it read.
pub const DEPFILE: &str = "dependencies.d";

/// What the placeholders stand for in one build.
#[derive(Clone)]
pub struct Placeholders {
    /// Gives the path of the tool that a command starts with.
    pub toolchain: Arc<Toolchain>,
    /// The files that the compiler is given, the main one first.
    pub sources: Vec<PathBuf>,
    /// The other files that the main one is sure to import.
    pub imports: Vec<PathBuf>,
    pub source_folder: PathBuf,
    /// The absolute path of the build's folder.
    pub folder: PathBuf,
    pub class: String,
}

impl Placeholders {
    /// Fills in a command that will run in `working_folder`. `more` are further placeholders, each
    /// with its value.
    pub fn expand(
        &self,
        template: &[String],
        working_folder: &Path,
        more: &[(&str, &OsStr)],
    ) -> Vec<OsString> {
        let usable = |path: &Path| usable_from(working_folder, path);
        let sources: Vec<_> = self.sources.iter().map(|file| with_slashes(usable(file))).collect();
        let folder = usable(&self.folder);
        let program = usable(&self.folder.join(PROGRAM));
        // The option that holds this may be split at commas, which the root's path may have.
        let depfile = relative(working_folder, &self.folder.join(DEPFILE));
        let own: [(_, &OsStr); 6] = [
            ("{source}", sources[0].as_ref()),
            ("{source_folder}", self.source_folder.as_ref()),
            ("{folder}", folder.as_ref()),
            ("{program}", program.as_ref()),
            ("{depfile}", depfile.as_ref()),
            ("{class}", self.class.as_ref()),
        ];
        let values = [&own, more].concat();

        let mut command = Vec::with_capacity(template.len());
        for (index, word) in template.iter().enumerate() {
            if word == "{sources}" {
                command.extend(sources.iter().map(OsString::from));
            } else if word == "{imports}" {
                command.extend(self.imports.iter().map(|file| with_slashes(usable(file)).into()));
            } else if index == 0
                && let Some(tool) = self.toolchain.path_of(word)
            {
                command.push(tool);
            } else {
                command.push(fill(word, &values));
            }
        }
        command
    }
}

/// Spells a relative path with forward slashes, as the harness's own messages do. A compiler names
/// a file just as it was given it.
fn with_slashes(path: PathBuf) -> PathBuf {
    if path.is_absolute() {
        return path;
    }
    sys::path_from_bytes(sys::path_bytes(&path).into())
}

/// Spells a path so that a tool which runs in `working_folder` can use it.
///
/// Some tools split a path at colons, or refuse one that is not Unicode. On Windows, many see only
/// the letters of the system's code page. Such a path is made relative, which leaves out the
/// workspace's own path, where the trouble would be.
pub fn usable_from(working_folder: &Path, path: &Path) -> PathBuf {
    let is_on_same_drive = path.components().next() == working_folder.components().next();
    if path.is_relative() || !is_on_same_drive || !path.components().any(troubles_tools) {
        return path.to_owned();
    }
    if path == working_folder {
        return "./".into();
    }
    relative(working_folder, path)
}

fn troubles_tools(part: Component) -> bool {
    let Component::Normal(name) = part else { return false };
    let Some(name) = name.to_str() else { return true };
    name.contains(':') || (SYSTEM == System::Windows && !name.is_ascii())
}

/// The path that leads from one absolute path to another.
fn relative(from: &Path, to: &Path) -> PathBuf {
    let shared = from.components().zip(to.components()).take_while(|(a, b)| a == b).count();
    let up = from.components().skip(shared).map(|_| Component::ParentDir);
    let down = to.components().skip(shared);
    up.chain(down).collect()
}

/// Replaces the placeholders in one word. A value that is put in is not looked at again.
pub fn fill(word: &str, values: &[(&str, &OsStr)]) -> OsString {
    let mut filled = OsString::new();
    let mut rest = word;
    while let Some(start) = rest.find('{') {
        filled.push(&rest[..start]);
        rest = &rest[start..];
        match values.iter().find(|(name, _)| rest.starts_with(name)) {
            Some((name, value)) => {
                filled.push(value);
                rest = &rest[name.len()..];
            }
            None => {
                filled.push("{");
                rest = &rest[1..];
            }
        }
    }
    filled.push(rest);
    filled
}
