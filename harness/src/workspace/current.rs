//! Chooses the one problem that a command works on, from a short name or from none.

use std::collections::HashSet;
use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use super::write::template::Template;
use super::{Entry, Workspace, starts_with_whole};
use crate::files::{PROBLEMS, SOLUTIONS, read_whole};
use crate::message::fault;

/// The problem that was chosen, with the solutions to work on.
pub struct Choice {
    pub entry: Entry,
    /// Why this problem was chosen, if the user did not name it exactly. The words continue a
    /// sentence that names the problem.
    pub reason: Option<&'static str>,
}

impl Workspace {
    /// Chooses one problem. If the filter matches several, the one in the contest that was saved
    /// last is taken. If there is no filter, the one that the user is working on is.
    pub fn choose(&self, filter: Option<&str>) -> Result<Choice> {
        if self.root().is_loose() {
            return self.choose_loose(filter);
        }
        let Some(filter) = filter else { return self.current() };
        let matches = self.matching(filter)?;
        if let [entry] = &matches[..] {
            return Ok(Choice { entry: self.without_untouched(entry), reason: None });
        }

        // The contest is chosen without the filter's tag or extension. Otherwise `c.py` would lead
        // back to an earlier contest whenever the latest one has no `c.py`.
        let short_id = filter.split('.').next().unwrap_or(filter);
        let candidates = self.matching(short_id).unwrap_or_default();
        if let Some(latest) = self.in_latest_contest(short_id, &candidates)
            && let Some(entry) = matches.iter().find(|entry| entry.id == latest.id)
        {
            let reason = if self.problems_near_user().any(|near| near.id == entry.id) {
                Some("of the folder that you are in")
            } else {
                Some("of the contest that was saved last")
            };
            return Ok(Choice { entry: self.without_untouched(entry), reason });
        }

        let ids: Vec<_> = matches.iter().take(8).map(|entry| entry.id.as_str()).collect();
        Err(fault(
            format!("`{filter}` matches {} problems", matches.len()),
            format!("name one, such as: {}", ids.join(", ")),
        ))
    }

    /// Chooses the loose source that is named, or the one in a folder that was saved last.
    fn choose_loose(&self, filter: Option<&str>) -> Result<Choice> {
        let candidates = match filter {
            Some(filter) => self.matching(filter)?,
            None => self.select(&[])?.0,
        };
        let reason = (candidates.len() > 1).then_some("which was saved last");
        match candidates.into_iter().max_by_key(last_saved) {
            Some(entry) => Ok(Choice { entry, reason }),
            None => Err(fault("no source here has cases", "name a source file")),
        }
    }

    /// The id of the existing problem that `name` is short for, as `c` is for `abc300/c`. Returns
    /// `None` if there is no such problem, or if `name` is a problem's whole id.
    pub fn full_id(&self, name: &str) -> Option<String> {
        let catalogue = self.catalogue();
        if catalogue.by_id(name).is_some() || self.folder_of(name).is_dir() {
            return None;
        }
        let candidates = catalogue.by_part_of_id(name);
        self.in_latest_contest(name, &candidates).map(|entry| entry.id.clone())
    }

    /// Whether a solution is still the template that it was made from.
    pub fn is_untouched(&self, entry: &Entry, solution: &Path) -> bool {
        let Some(template) = self.template_of(entry, solution) else { return false };
        read_whole(solution).is_ok_and(|content| template.is_origin_of(&content))
    }

    /// The template that a new solution of the same problem and language would start from.
    fn template_of(&self, entry: &Entry, solution: &Path) -> Option<Template> {
        let folder = entry.folder();
        let settings = self.settings_of(entry).ok()?;
        let language = settings.languages.of(solution)?;
        Template::for_solution(self.root(), &folder, language).ok()
    }

    /// Removes the solutions that are still untouched templates, unless all of them are.
    fn without_untouched(&self, entry: &Entry) -> Entry {
        let mut started = entry.solutions.clone();
        started.retain(|solution| !self.is_untouched(entry, solution));
        if started.is_empty() { entry.clone() } else { entry.with_solutions(started) }
    }

    /// The problem whose folder the user is in, or else the one that was saved last. Only its most
    /// recently saved solution is selected.
    fn current(&self) -> Result<Choice> {
        let (entry, reason) = if let Some(entry) = self.problem_around_user() {
            (entry, "whose folder you are in")
        } else if let Some(entry) = self.problem_saved_last_near_user() {
            (entry, "which was saved last in the folder that you are in")
        } else if let Some(entry) = self.problem_saved_last() {
            (entry, "which was saved last")
        } else {
            let help = "start one with `judge new ID`, or `judge listen`";
            return Err(fault("there are no solutions yet", help));
        };
        let selected = match entry.solutions.iter().max_by_key(|solution| saved_at(solution)) {
            Some(latest) => vec![latest.clone()],
            None => Vec::new(),
        };
        Ok(Choice { entry: entry.with_solutions(selected), reason: Some(reason) })
    }

    fn problem_around_user(&self) -> Option<&Entry> {
        let from_root = self.location.start.strip_prefix(self.root().absolute()).ok()?;
        self.catalogue().containing(&self.root().join(from_root))
    }

    /// The problems in the contest's folder that the user is in, under `solutions/` or `problems/`.
    fn problems_near_user(&self) -> impl Iterator<Item = &Entry> {
        let from_root = self.location.start.strip_prefix(self.root().absolute()).ok();
        let contest = from_root
            .and_then(|path| path.strip_prefix(SOLUTIONS).or(path.strip_prefix(PROBLEMS)).ok())
            .filter(|contest| !contest.as_os_str().is_empty());
        let is_near = move |entry: &&Entry| {
            contest.is_some_and(|contest| Path::new(&entry.id).starts_with(contest))
        };
        self.catalogue().entries.values().filter(is_near)
    }

    fn problem_saved_last_near_user(&self) -> Option<&Entry> {
        let solved = self.problems_near_user().filter(|entry| !entry.solutions.is_empty());
        solved.max_by_key(|entry| last_saved(entry))
    }

    fn problem_saved_last(&self) -> Option<&Entry> {
        let entries = self.catalogue().entries.values();
        entries.filter(|entry| !entry.solutions.is_empty()).max_by_key(|entry| last_saved(entry))
    }

    /// Among the candidates whose ids end in `short_id`, finds the one whose contest has the most
    /// recently saved solution. A candidate's contest is the rest of its id. Those in the user's own
    /// folder come first.
    fn in_latest_contest<'a>(&self, short_id: &str, candidates: &'a [Entry]) -> Option<&'a Entry> {
        let short_id = short_id.to_lowercase();
        let entries = self.catalogue().entries.values();
        let saves: Vec<_> =
            entries.map(|entry| (entry.id.to_lowercase(), last_saved(entry))).collect();

        let near_user: HashSet<_> = self.problems_near_user().map(|entry| &entry.id).collect();

        let mut ranked = Vec::new();
        for candidate in candidates {
            let id = candidate.id.to_lowercase();
            let Some(contest) = id.strip_suffix(&short_id) else { continue };
            if !starts_with_whole(&id, contest) {
                continue;
            }
            let in_contest = saves.iter().filter(|(id, _)| starts_with_whole(id, contest));
            let latest_save = in_contest.map(|(_, saved)| *saved).max();
            ranked.push(((near_user.contains(&candidate.id), latest_save), candidate));
        }
        let (_, latest) = ranked.into_iter().max_by_key(|(rank, _)| *rank)?;
        Some(latest)
    }
}

/// When any of the entry's solutions was last saved.
fn last_saved(entry: &Entry) -> Option<SystemTime> {
    entry.solutions.iter().filter_map(|solution| saved_at(solution)).max()
}

fn saved_at(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}
