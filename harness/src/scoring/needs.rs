//! Works out which groups are held back by the groups that they need.
//!
//! A failure, or a case that has not run, spreads from its group to every group that needs that
//! one, directly or not. Each group and each need is followed once, even in a cycle.

use std::collections::{HashMap, HashSet};

use super::{CaseScore, Group};
use crate::verdict::Verdict;

/// The state of one problem's groups, as the groups that need them see it.
pub struct Needs<'a> {
    /// The names of the groups that have a failed case, or that need such a group.
    failed: HashSet<&'a str>,
    /// The names of the groups that have a case which has not run, or that need such a group.
    unfinished: HashSet<&'a str>,
}

/// The state of the groups that one group needs.
pub struct Dependencies {
    /// The first of them in which a case has failed.
    pub failed_dependency: Option<String>,
    /// Whether all of their cases have run.
    pub have_all_run: bool,
}

impl<'a> Needs<'a> {
    /// `case_scores` has the cases that have run, by their names.
    pub fn new(root: &'a Group, case_scores: &HashMap<&str, CaseScore>) -> Self {
        let mut names = HashSet::new();
        let mut needed_by = HashMap::<&str, Vec<&str>>::new();
        let mut failed = Vec::new();
        let mut unfinished = Vec::new();
        for group in root.all() {
            let name = group.name.as_str();
            // If several groups have one name, a need means the first of them.
            if !names.insert(name) {
                continue;
            }
            for needed in &group.needs {
                needed_by.entry(needed).or_default().push(name);
            }
            for case in group.all().into_iter().flat_map(Group::cases) {
                match case_scores.get(case) {
                    None => unfinished.push(name),
                    Some(score) if score.verdict != Verdict::Accepted => failed.push(name),
                    Some(_) => {}
                }
            }
        }
        Self { failed: spread(failed, &needed_by), unfinished: spread(unfinished, &needed_by) }
    }

    pub fn of(&self, group: &Group) -> Dependencies {
        let needs = &group.needs;
        Dependencies {
            failed_dependency: needs.iter().find(|name| self.failed.contains(&name[..])).cloned(),
            have_all_run: !needs.iter().any(|name| self.unfinished.contains(&name[..])),
        }
    }
}

/// The `pending` groups, and all that need one of them.
fn spread<'a>(
    mut pending: Vec<&'a str>,
    needed_by: &HashMap<&str, Vec<&'a str>>,
) -> HashSet<&'a str> {
    let mut reached = HashSet::new();
    while let Some(name) = pending.pop() {
        if reached.insert(name) {
            pending.extend(needed_by.get(name).into_iter().flatten());
        }
    }
    reached
}
