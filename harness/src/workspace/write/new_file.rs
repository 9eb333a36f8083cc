//! Starts a new solution, or a new helper program, from a template.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::template::{Placeholders, Template};
use super::{Overwrite, Transaction, already_exists, check_name, is_taken};
use crate::files::{Root, entries, or_here};
use crate::message::{fault, fault_at, path_text};
use crate::process::Cancel;
use crate::settings::{Language, Protocol, Settings};
use crate::workspace::{HelperRole, Workspace, index};

/// A source file that has been planned, and is not yet written.
pub struct NewFile {
    /// The folder of the file's problem.
    pub folder: PathBuf,
    /// The id of that problem.
    pub id: String,
    pub path: PathBuf,
    /// The template, with its placeholders filled in.
    pub content: Vec<u8>,
    pub template: Template,
}

impl NewFile {
    /// Plans a solution. `name` has the form `ID[.TAG][.EXT]`, and `language` is what `--lang`
    /// gave.
    pub fn plan(workspace: &Workspace, name: &str, language: Option<&str>) -> Result<Self> {
        check_name(name)?;
        if workspace.root().is_loose() {
            return Self::plan_loose(workspace, name, language);
        }
        let (id, ending) = split_solution_name(workspace, name)?;
        let folder = workspace.folder_of(&id);
        check_letter_case(workspace.root(), &folder)?;
        let settings = workspace.own_settings(&folder)?;

        let mut file_name = format!("{id}{ending}");
        // A dot within the id does not start an extension.
        let by_extension =
            if ending.is_empty() { None } else { settings.languages.of(file_name.as_ref()) };
        let language = match by_extension {
            Some(_) if language.is_some() => {
                let cause = "the name has an extension, and --lang is given too";
                return Err(fault(cause, "use just one of them"));
            }
            Some(language) => language,
            None => {
                let language = settings.language_for_new(language)?;
                file_name = format!("{file_name}.{}", language.usual_extension());
                language
            }
        };
        let path = workspace.root().solutions().join(file_name);
        let template = Template::for_solution(workspace.root(), &folder, language)?;
        Ok(Self::from_template(&folder, &id, path, template, &settings))
    }

    /// Plans a solution outside any workspace. Its name has to end in an extension, or else a
    /// mistyped command would leave a file wherever the user happens to be.
    fn plan_loose(workspace: &Workspace, name: &str, language: Option<&str>) -> Result<Self> {
        let settings = workspace.common_settings()?;
        let path = workspace.root().join(name);
        let (Some(language), None) = (settings.languages.of(&path), language) else {
            return Err(fault(
                "outside a workspace, a new solution needs a file's whole name, and no --lang",
                format!(
                    "run `judge new {name}.cpp` or the like, or make a workspace with `judge init`"
                ),
            ));
        };
        let folder = path.parent().unwrap_or(&path).to_owned();
        let template = Template::for_solution(workspace.root(), &folder, language)?;
        let id = path.file_stem().unwrap_or_default().to_string_lossy().into_owned();
        Ok(Self::from_template(&folder, &id, path, template, &settings))
    }

    /// What a new solution would look like, whichever problem it were for.
    pub fn sample(workspace: &Workspace, language: &Language) -> Result<Self> {
        let root = workspace.root();
        let [problems, solutions] = if root.is_loose() {
            [(); 2].map(|()| workspace.location.first_named_folder())
        } else {
            [root.problems(), root.solutions()]
        };
        let template = Template::for_solution(root, &problems, language)?;
        let path = solutions.join("a").with_extension(language.usual_extension());
        Ok(Self::from_template(&problems, "a", path, template, &workspace.common_settings()?))
    }

    /// Plans a checker, a brute force or another helper, for the problem that `name` stands for.
    pub fn plan_helper(
        workspace: &Workspace,
        name: &str,
        role: HelperRole,
        language: Option<&str>,
    ) -> Result<Self> {
        let entry = if workspace.root().is_loose() {
            workspace.choose(Some(name))?.entry
        } else {
            check_name(name)?;
            workspace.entry(&workspace.full_id(name).unwrap_or_else(|| name.to_owned()))
        };
        let id = &entry.id;
        let problem = workspace.load(&entry)?;
        let language = problem.language_for_helpers(language)?;
        let path = problem.own_file(&format!("{role}.{}", language.usual_extension()));

        if let Some(other) = problem.helper(role)?
            && other.path != path
            && other.path.file_stem() == path.file_stem()
        {
            let cause = format!("the problem has a {role} already");
            return Err(fault_at(&other.path, cause, "remove it first"));
        }
        let uses_protocol = matches!(role, HelperRole::Checker | HelperRole::Interactor);
        if uses_protocol && problem.settings.judging.protocol != Protocol::Testlib {
            return Err(fault(
                format!("the {role} would follow the protocol \"testlib\", and `{id}` has another"),
                "set `protocol = \"testlib\"` in its problem.toml",
            ));
        }
        let template = match role {
            HelperRole::Brute => {
                Template::for_solution(workspace.root(), &problem.folder, language)?
            }
            _ => helper_template(role, language)?,
        };
        Ok(Self::from_template(&problem.folder, id, path, template, &problem.settings))
    }

    fn from_template(
        folder: &Path,
        id: &str,
        path: PathBuf,
        template: Template,
        settings: &Settings,
    ) -> Self {
        let content = template.filled(&Placeholders {
            id,
            name: settings.name.as_deref(),
            url: settings.url.as_deref(),
        });
        Self { folder: folder.to_owned(), id: id.into(), path, content, template }
    }

    /// Writes all the files or none, and makes each one's problem's folder if there is none.
    pub fn write_all(files: &[Self], root: &Root, overwrite: Overwrite) -> Result<()> {
        let mut transaction = Transaction::default();
        let mut paths = HashSet::new();
        for file in files.iter().filter(|file| paths.insert(&file.path)) {
            if overwrite == Overwrite::No && is_taken(&file.path) {
                return Err(already_exists(&file.path));
            }
            transaction.add_text(file.path.clone(), file.content.clone());
            transaction.add_folder(or_here(&file.folder).to_owned());
        }
        transaction.commit(root.path(), overwrite, &Cancel::default())
    }
}

/// Splits `ID[.TAG][.EXT]` into the problem's whole id and the rest, which is empty or starts with
/// a dot.
fn split_solution_name<'a>(workspace: &Workspace, name: &'a str) -> Result<(String, &'a str)> {
    let id = index::id_without_tags(workspace.root(), name);
    let ending = &name[id.len()..];
    let has_extension = workspace.common_settings()?.languages.of(name.as_ref()).is_some();
    let has_tag = ending.matches('.').count() > usize::from(has_extension);
    // A solution with a tag is a further one for a problem that exists, so a short id will do.
    if has_tag && let Some(full_id) = workspace.full_id(id) {
        return Ok((full_id, ending));
    }
    Ok((id.to_owned(), ending))
}

fn helper_template(role: HelperRole, language: &Language) -> Result<Template> {
    Template::built_in(role.name(), language).ok_or_else(|| {
        fault(
            format!("there is no {role} to start from in {}", language.name),
            "write it yourself, or choose rust, cpp, c, python or java with --lang",
        )
    })
}

/// Refuses a problem's folder that exists only under a name in another letter case. On a file
/// system that ignores case, a new problem `A` would share the cases of `a`.
fn check_letter_case(root: &Root, folder: &Path) -> Result<()> {
    let problems = root.problems();
    let lower_case = |path: &Path| path_text(path).to_lowercase();
    for path in folder.ancestors().take_while(|path| path.starts_with(&problems)) {
        if !path.exists() {
            continue;
        }
        let siblings = entries(path.parent().unwrap_or(path));
        let is_spelled_so = siblings.iter().any(|other| other == path);
        if !is_spelled_so
            && let Some(other) = siblings.iter().find(|other| lower_case(other) == lower_case(path))
        {
            let cause = "it differs only in case from the new problem";
            return Err(fault_at(other, cause, "use its spelling, or another id"));
        }
    }
    Ok(())
}
