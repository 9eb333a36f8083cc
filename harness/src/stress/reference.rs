//! Chooses the program whose answers a solution is compared with.

use anyhow::{Context, Result};

use crate::message::{fault, path_text};
use crate::source::Source;
use crate::workspace::{HelperRole, Problem, Workspace};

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
    let help = format!("name another solution of `{id}`, such as `slow` for {id}.slow.py");
    // A tag or an extension is enough, as `slow` is for `ferry.slow.py`.
    let by_tag = workspace.choose(Some(&format!("{id}.{name}")));
    let entry = match by_tag.or_else(|_| workspace.choose(Some(name))) {
        Ok(choice) if choice.entry.id == *id => choice.entry,
        _ => return Err(fault(format!("--against: `{id}` has no solution `{name}`"), help)),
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
