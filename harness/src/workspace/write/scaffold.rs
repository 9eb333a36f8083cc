//! New workspaces and new solutions.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Overwrite;
use super::template::{Facts, Template};
use super::{check_name, create, is_taken};
use crate::files::{Root, SandboxPolicy, entries, read_whole};
use crate::message::{At, fault, fault_at, path_text};
use crate::settings::Protocol;
use crate::workspace::HelperRole;
use crate::workspace::{Settings, Workspace, index};

const WORKSPACE: [(&str, &str); 5] = [
    ("Cargo.toml", "[workspace]\nresolver = \"2\"\nmembers = [\"solutions\"]\n"),
    (".gitignore", "/target\n"),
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
    let (mut kept, defaults) = (Vec::new(), &*defaults()?);
    let made = [("problems/defaults.toml", defaults), (justfile_name, justfile)];
    for (name, content) in WORKSPACE.into_iter().chain(made) {
        let path = root.join(name);
        if !is_taken(&path) {
            create(&path, content.as_bytes(), Overwrite::No)?;
        } else if read_whole(&path).ok().as_deref() != Some(content.as_bytes()) {
            kept.push(path);
        }
    }
    Ok(kept)
}

/// Without Rust, it names a language that is installed, so that the choice shows and stays.
fn defaults() -> Result<String> {
    let text = include_str!("../../../assets/workspace/defaults.toml");
    Ok(match &*Settings::built_in(SandboxPolicy::default()).language_for_new(None)?.name {
        "rust" => text.into(),
        name => {
            text.replace("# language = \"rust\"", &format!("{:19}", format!("language = {name:?}")))
        }
    })
}

/// Where the file system ignores case, a problem `A` would share the cases of `a`.
fn check_case(root: &Root, folder: &Path) -> Result<()> {
    let spelling = |path: &Path| path_text(path).to_lowercase();
    for part in folder
        .ancestors()
        .take_while(|part| part.starts_with(root.problems()))
        .filter(|part| part.exists())
    {
        let siblings = entries(part.parent().unwrap_or(part));
        let twin = siblings.iter().find(|other| spelling(other) == spelling(part));
        if let Some(twin) = twin.filter(|_| !siblings.iter().any(|other| other == part)) {
            return Err(fault_at(
                twin,
                "it differs only in case from the new problem",
                "use its spelling, or another id",
            ));
        }
    }
    Ok(())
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

pub struct NewFile {
    pub id: String,
    /// The folder of the file's problem.
    pub folder: PathBuf,
    pub path: PathBuf,
    pub content: Vec<u8>,
    pub template: Template,
}

impl NewFile {
    /// `name` is `ID[.TAG][.EXT]`.
    pub fn plan(workspace: &Workspace, name: &str, language: Option<&str>) -> Result<Self> {
        check_name(name)?;
        let (short, ending) = name.split_at(index::id_without_tags(workspace.root(), name).len());
        let has_tag = ending.matches('.').count()
            > usize::from(workspace.common_settings()?.languages.of(name.as_ref()).is_some());
        // A further solution is for a problem that exists, so a short name will do.
        let id = workspace.full_id(short).filter(|_| has_tag).unwrap_or_else(|| short.to_owned());
        let name = &*format!("{id}{ending}");
        let folder = workspace.folder_of(&id);
        check_case(workspace.root(), &folder)?;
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
                    let language = settings.language_for_new(language)?;
                    (
                        format!("{name}.{}", language.extensions.first().unwrap_or(&language.name)),
                        language,
                    )
                }
            };
        let template = Template::for_solution(workspace.root(), &folder, language)?;
        Ok(Self::from_template(
            workspace,
            id,
            workspace.root().solutions().join(file_name),
            template,
            &settings,
        ))
    }

    /// One of a problem's own programs.
    pub fn plan_helper(
        workspace: &Workspace,
        name: &str,
        role: HelperRole,
        language: Option<&str>,
    ) -> Result<Self> {
        check_name(name)?;
        let id = workspace.full_id(name).unwrap_or_else(|| name.to_owned());
        let problem = workspace.load(&workspace.entry(&id))?;
        let (settings, folder) = (&problem.settings, &problem.folder);
        let language = settings.language_for_new(language)?;
        let path = folder
            .join(role.name())
            .with_extension(language.extensions.first().unwrap_or(&language.name));
        if let Some(other) = problem.helper(role)?.filter(|other| other.path != path) {
            return Err(fault_at(
                &other.path,
                format!("the problem has a {role} already"),
                "remove it first",
            ));
        }
        if matches!(role, HelperRole::Checker | HelperRole::Interactor)
            && settings.judging.protocol != Protocol::Testlib
        {
            return Err(fault(
                format!("the {role} would follow the protocol \"testlib\", and `{id}` has another"),
                "set `protocol = \"testlib\"` in its problem.toml",
            ));
        }
        let template = match role {
            HelperRole::Brute => Template::for_solution(workspace.root(), folder, language)?,
            _ => Template::built_in(role.name(), language).ok_or_else(|| {
                fault(
                    format!("there is no {role} to start from in {}", language.name),
                    "write it yourself, or choose rust, cpp, c, python or java with --lang",
                )
            })?,
        };
        Ok(Self::from_template(workspace, id, path, template, settings))
    }

    fn from_template(
        workspace: &Workspace,
        id: String,
        path: PathBuf,
        template: Template,
        settings: &Settings,
    ) -> Self {
        let content = template.filled(&Facts {
            id: &id,
            name: settings.name.as_deref(),
            url: settings.url.as_deref(),
        });
        Self { folder: workspace.folder_of(&id), id, path, content, template }
    }

    pub fn write(&self, overwrite: Overwrite) -> Result<()> {
        create(&self.path, &self.content, overwrite)?;
        fs::create_dir_all(&self.folder).at(&self.folder)
    }
}
