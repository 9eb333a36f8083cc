//! Chooses the one problem that a command works on, from a short name or from none.

use std::path::Path;
use std::time::SystemTime;

use anyhow::Result;

use super::write::template::Template;
use super::{Entry, Workspace, fault};
use crate::files::read_whole;

pub struct Choice {
    pub entry: Entry,
    /// Why it is this one, if the user did not say so exactly.
    pub reason: Option<&'static str>,
}

impl Workspace {
    pub fn choose(&self, filter: Option<&str>) -> Result<Choice> {
        let Some(filter) = filter else { return self.current() };
        let several = match <[Entry; 1]>::try_from(self.matching(filter)?) {
            Ok([entry]) => {
                return Ok(Choice { entry: self.without_templates(entry), reason: None });
            }
            Err(several) => several,
        };
        // A tag or an extension must not lead back to an earlier contest.
        let index = filter.split('.').next().unwrap_or(filter);
        let namesakes = self.matching(index).unwrap_or_default();
        let latest = self.in_latest_contest(index, &namesakes);
        if let Some(entry) =
            several.iter().find(|entry| latest.is_some_and(|latest| latest.id == entry.id))
        {
            return Ok(Choice {
                entry: self.without_templates(entry.clone()),
                reason: Some("of the contest that was saved last"),
            });
        }
        let ids: Vec<_> = several.iter().take(8).map(|entry| entry.id.as_str()).collect();
        Err(fault(
            format!("`{filter}` matches {} problems", several.len()),
            format!("name one, such as: {}", ids.join(", ")),
        ))
    }

    /// The id of a problem that exists and that `name` is short for, as `c` is for `abc300/c`.
    pub fn full_id(&self, name: &str) -> Option<String> {
        let catalogue = self.catalogue();
        let exists = !catalogue.by_id(name).is_empty() || self.folder_of(name).is_dir();
        let candidates = if exists { Vec::new() } else { catalogue.by_part_of_id(name) };
        Some(self.in_latest_contest(name, &candidates)?.id.clone())
    }

    /// Whether a solution is still the template that it was made from.
    pub fn is_untouched(&self, entry: &Entry, solution: &Path) -> bool {
        let check = || {
            let settings = self.own_settings(&entry.folder()).ok()?;
            let template = Template::for_solution(
                self.root(),
                &entry.folder(),
                settings.languages.of(solution)?,
            )
            .ok()?;
            Some(template.is_origin_of(&read_whole(solution).ok()?))
        };
        check() == Some(true)
    }

    /// Unless there is nothing else.
    fn without_templates(&self, entry: Entry) -> Entry {
        let started: Vec<_> = entry
            .solutions
            .iter()
            .filter(|solution| !self.is_untouched(&entry, solution))
            .cloned()
            .collect();
        if started.is_empty() { entry } else { entry.with_solutions(started) }
    }

    fn current(&self) -> Result<Choice> {
        let entries = &self.catalogue().entries;
        let here = self.location.start.strip_prefix(self.root().absolute()).ok();
        let here = here.map(|here| self.root().join(here));
        let around = here.and_then(|here| here.ancestors().find_map(|folder| entries.get(folder)));
        let entry = around.or_else(|| {
            entries
                .values()
                .filter(|entry| !entry.solutions.is_empty())
                .max_by_key(|entry| last_saved(entry))
        });
        let entry = entry.ok_or_else(|| {
            fault("there are no solutions yet", "start one with `judge new ID`, or `judge listen`")
        })?;
        let latest = entry.solutions.iter().max_by_key(|solution| saved_at(solution));
        Ok(Choice {
            entry: entry.with_solutions(latest.cloned().into_iter().collect()),
            reason: Some(if around.is_some() {
                "whose folder you are in"
            } else {
                "which was saved last"
            }),
        })
    }

    /// Of the candidates whose ids end in `index`, the one whose contest has the latest save.
    fn in_latest_contest<'a>(&self, index: &str, candidates: &'a [Entry]) -> Option<&'a Entry> {
        let index = index.to_lowercase();
        let saves: Vec<_> = self
            .catalogue()
            .entries
            .values()
            .map(|entry| (entry.id.to_lowercase(), last_saved(entry)))
            .collect();
        let latest_save = |candidate: &'a Entry| {
            let id = candidate.id.to_lowercase();
            let contest = id.strip_suffix(&index).filter(|contest| parts_at(contest, &index))?;
            let is_in_contest =
                |id: &str| id.strip_prefix(contest).is_some_and(|rest| parts_at(contest, rest));
            Some((
                saves.iter().filter(|(id, _)| is_in_contest(id)).map(|(_, saved)| *saved).max(),
                candidate,
            ))
        };
        candidates
            .iter()
            .filter_map(latest_save)
            .max_by_key(|(saved, _)| *saved)
            .map(|(_, entry)| entry)
    }
}

/// Whether a name falls into these two parts: `2044c` does after `2044`, but `music` not after `musi`.
fn parts_at(before: &str, after: &str) -> bool {
    let both = |kind: fn(char) -> bool| before.ends_with(kind) && after.starts_with(kind);
    !both(char::is_alphabetic) && !both(char::is_numeric)
}

fn last_saved(entry: &Entry) -> Option<SystemTime> {
    entry.solutions.iter().filter_map(|solution| saved_at(solution)).max()
}

fn saved_at(file: &Path) -> Option<SystemTime> {
    file.metadata().ok()?.modified().ok()
}
