//! Chooses the program whose answers a solution is compared with.

use std::path::PathBuf;

use anyhow::{Context, Result};

use crate::message::{fault, path_text};
use crate::source::Source;
use crate::workspace::{Entry, HelperRole, Problem, Workspace};

/// Returns the solution that `against` names, which is then no longer among the problem's solutions.
/// If none is named, returns the brute force, if the problem has one.
pub fn take(
    workspace: &Workspace,
    problem: &mut Problem,
    against: Option<&str>,
) -> Result<Option<Source>> {
    if let Some(name) = against {
        return take_solution(workspace, problem, name).map(Some);
    }
    let brute = problem.helper(HelperRole::Brute)?;
    if brute.is_none()
        && let [first, second] = &problem.solutions[..]
    {
        let first = path_text(&first.path);
        let second = path_text(&second.path);
        return Err(fault(
            format!("`{}` has several solutions", path_text(&problem.id)),
            format!("name one, or compare them: judge stress {first} --against {second}"),
        ));
    }
    Ok(brute)
}

fn take_solution(workspace: &Workspace, problem: &mut Problem, name: &str) -> Result<Source> {
    let id = &problem.id;
    let stem = problem.loose.as_ref().map_or(id, |loose| &loose.name);
    let help = format!("name another solution of `{id}`, such as `slow` for {stem}.slow.py");
    let Some(entry) = entry_of(workspace, problem, name) else {
        return Err(fault(format!("--against: `{id}` has no solution `{name}`"), help));
    };
    if problem.interactor.is_some() {
        let cause = "--against: an interactive problem has no answers to compare";
        return Err(fault(cause, "leave it out; the interactor decides"));
    }
    let reference = workspace.load(&entry)?.only_solution().context("--against")?.clone();
    problem.solutions.retain(|solution| solution.path != reference.path);
    if problem.solutions.is_empty() {
        let path = path_text(&reference.path);
        return Err(fault(format!("--against: {path} would be compared with itself"), help));
    }
    Ok(reference)
}

/// Selects the problem's solution with this name. A tag or an extension is enough, as `slow` is for
/// `ferry.slow.py`.
fn entry_of(workspace: &Workspace, problem: &Problem, name: &str) -> Option<Entry> {
    if let Some(loose) = &problem.loose {
        let has_tag = |other: &&PathBuf| {
            let file_name = other.file_name().unwrap_or_default().to_string_lossy();
            file_name.split(['.', '_', '-']).any(|part| part == name)
        };
        if let [tagged] = loose.other_solutions().filter(has_tag).collect::<Vec<_>>()[..] {
            return Some(Entry::loose(workspace.root(), tagged.clone()));
        }
        // Nothing says which loose files are for one problem, so any that is named will do.
        return Some(workspace.choose(Some(name)).ok()?.entry);
    }
    let by_tag = workspace.choose(Some(&format!("{}.{name}", problem.id)));
    let entry = by_tag.or_else(|_| workspace.choose(Some(name))).ok()?.entry;
    (entry.id == problem.id).then_some(entry)
}
