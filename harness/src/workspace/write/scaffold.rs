//! New workspaces and new solutions.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{check_name, create, is_taken};
use crate::files::read_whole;
use crate::message::{At, fault};
use crate::settings::Language;
use crate::workspace::{PROBLEMS, SOLUTIONS, Workspace, index};

const TEMPLATES: [(&str, &str); 5] = [
    ("rs", include_str!("../../../assets/templates/template.rs")),
    ("cpp", include_str!("../../../assets/templates/template.cpp")),
    ("c", include_str!("../../../assets/templates/template.c")),
    ("py", include_str!("../../../assets/templates/template.py")),
    ("java", include_str!("../../../assets/templates/template.java")),
];

const WORKSPACE: [(&str, &str); 6] = [
    ("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"solutions\"]\n"),
    (".gitignore", "/target\n"),
    ("problems/defaults.toml", include_str!("../../../assets/workspace/defaults.toml")),
    ("solutions/Cargo.toml", include_str!("../../../assets/workspace/solutions.toml")),
    ("solutions/.editor/build.rs", include_str!("../../../assets/editor/build.rs")),
    ("solutions/.editor/lib.rs", include_str!("../../../assets/editor/lib.rs")),
];

/// Writes the files that are missing, and returns those that were there with other content.
pub fn init(root: &Path, program: &str, commands: &[(String, String)]) -> Result<Vec<PathBuf>> {
    let justfile = &*justfile(program, commands);
    // `just` refuses a folder that has two.
    let justfile_name = ["justfile", ".justfile"]
        .into_iter()
        .find(|name| root.join(name).exists())
        .unwrap_or("Justfile");
    let mut kept = Vec::new();
    for (name, content) in WORKSPACE.into_iter().chain([(justfile_name, justfile)]) {
        let path = root.join(name);
        if !is_taken(&path) {
            create(&path, content.as_bytes(), false)?;
        } else if read_whole(&path).ok().as_deref() != Some(content.as_bytes()) {
            kept.push(path);
        }
    }
    Ok(kept)
}

/// A recipe for each command.
fn justfile(program: &str, commands: &[(String, String)]) -> String {
    // `just` runs a recipe in the root, but the user's paths are from where they stand.
    let mut text = String::from(
        "set positional-arguments\n\n\
         here := invocation_directory()\n\
         from := if replace(here, justfile_directory(), '') == here { '.' } else { here }\n",
    );
    text += &format!("judge := {program:?} + ' -C ' + quote(from)\n");
    for (name, about) in commands {
        text += &format!("\n# {about}\n{name} *args:\n    @{{{{ judge }}}} {name} \"$@\"\n");
    }
    text
}

pub struct NewSolution {
    pub id: String,
    pub path: PathBuf,
    pub content: Vec<u8>,
}

impl NewSolution {
    /// `name` is `ID[.TAG][.EXT]`.
    pub fn plan(workspace: &Workspace, name: &str, language: Option<&str>) -> Result<Self> {
        check_name(name)?;
        let (short, ending) = name.split_at(index::id_in(name).len());
        let has_tag = ending.matches('.').count()
            > usize::from(
                workspace.defaults(PROBLEMS.as_ref())?.languages.of(name.as_ref()).is_some(),
            );
        // A further solution is for a problem that exists, so a short name will do.
        let id = workspace.full_id(short).filter(|_| has_tag).unwrap_or_else(|| short.to_owned());
        let name = &*format!("{id}{ending}");
        let folder = Path::new(PROBLEMS).join(&id);
        let settings = workspace.own_settings(&folder)?;
        let (file_name, language) =
            match (settings.languages.of(name.as_ref()).filter(|_| name != id), language) {
                (Some(_), Some(_)) => {
                    return Err(fault(
                        "the name has an extension, and --lang is given too",
                        "use just one of them",
                    ));
                }
                (Some(language), None) => (name.to_owned(), language),
                (None, language) => {
                    let language =
                        settings.languages.named(language.unwrap_or(&settings.language))?;
                    (
                        format!("{name}.{}", language.extensions.first().unwrap_or(&language.name)),
                        language,
                    )
                }
            };
        Ok(Self {
            content: template(&folder, language)?,
            path: Path::new(SOLUTIONS).join(file_name),
            id,
        })
    }

    pub fn write(&self, force: bool) -> Result<()> {
        create(&self.path, &self.content, force)?;
        let folder = Path::new(PROBLEMS).join(&self.id);
        fs::create_dir_all(&folder).at(&folder)
    }
}

/// The nearest `template.EXT` above the problem's folder, or else ours.
fn template(folder: &Path, language: &Language) -> Result<Vec<u8>> {
    let names = |folder: &Path| {
        language
            .extensions
            .iter()
            .map(|extension| folder.join(format!("template.{extension}")))
            .collect::<Vec<_>>()
    };
    if let Some(own) = folder.ancestors().flat_map(names).find(|path| is_taken(path)) {
        return read_whole(&own);
    }
    let ours = TEMPLATES
        .iter()
        .find(|(extension, _)| language.extensions.iter().any(|other| other == extension));
    Ok(ours.map(|(_, text)| text.as_bytes().to_vec()).unwrap_or_default())
}
