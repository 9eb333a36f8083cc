//! Tells whether a problem has been received before, and what to call it.
//!
//! A problem is recognised by its *origin*, which is stored in its folder. An origin that is made
//! from an address is some words with spaces between them, such as `codeforces 2044a`. If the
//! address is missing or cannot be read, the origin is a hash of what was sent.

use std::path::Path;

use super::{Task, site};
use crate::address::{Address, is_number};
use crate::cache::Digest;
use crate::files::text::read_document;
use crate::settings::{ClientKind, OnlineJudge};
use crate::workspace::Workspace;
use crate::workspace::write::slug;

/// The file that holds a problem's origin. It is apart from the settings, so that the user can edit
/// those freely.
pub const ORIGIN_FILE: &str = ".origin";

/// Which problem a task is.
pub struct Identity {
    /// A text that is equal each time that the same problem is sent.
    pub origin: String,
    /// The hash of what was sent. Some users' folders have this as their origin although the
    /// address can be read, so it always counts as a match.
    content_hash: String,
    preferred_id: String,
    /// Whether the id comes from the address. If so, a folder with that name and no origin is taken
    /// for this problem.
    is_from_address: bool,
}

/// What an address says about its problem.
struct FromAddress {
    origin: String,
    id: String,
}

/// Which problem a folder holds, going by its origin and the address in its settings.
#[derive(PartialEq)]
enum Occupant {
    ThisProblem,
    AnotherProblem,
    /// The folder does not say, or does not exist.
    Unknown,
}

impl Identity {
    pub fn of(task: &Task, judges: &[OnlineJudge]) -> Self {
        let content_hash = content_hash(task);
        match task.url().and_then(|url| read_address(&url, task.title(), judges)) {
            Some(FromAddress { origin, id }) => {
                Self { origin, content_hash, preferred_id: id, is_from_address: true }
            }
            None => Self {
                origin: content_hash.clone(),
                content_hash,
                preferred_id: slug(task.title()),
                is_from_address: false,
            },
        }
    }

    /// The problem's name without its judge's, such as `2044a`.
    pub fn short_name(&self) -> &str {
        self.preferred_id.rsplit('/').next().unwrap_or_default()
    }

    /// Whether a folder was filled by receiving this problem. A folder that the user made for it by
    /// hand has no origin, and still needs its samples.
    pub fn was_received_in(
        &self,
        workspace: &Workspace,
        folder: &Path,
        judges: &[OnlineJudge],
    ) -> bool {
        stored_origin(folder).is_some()
            && self.occupant_of(workspace, folder, judges) == Occupant::ThisProblem
    }

    /// The id that the problem already has, even if the user has renamed it, or else a free id.
    pub fn choose_id(&self, workspace: &Workspace, judges: &[OnlineJudge]) -> String {
        if let Some(id) = self.existing_id(workspace, judges) {
            return id;
        }
        let mut id = self.preferred_id.clone();
        let mut number = 1;
        while !self.can_use_id(&id, workspace, judges) {
            number += 1;
            id = format!("{}-{number}", self.preferred_id);
        }
        id
    }

    /// The id that the address gives, unless there is no address or another problem has that id.
    /// Unlike [`Self::choose_id`], this looks at no other problem, so it suits a whole archive.
    pub fn id_from_address(&self, workspace: &Workspace, judges: &[OnlineJudge]) -> Option<String> {
        let is_usable =
            self.is_from_address && self.can_use_id(&self.preferred_id, workspace, judges);
        is_usable.then(|| self.preferred_id.clone())
    }

    fn existing_id(&self, workspace: &Workspace, judges: &[OnlineJudge]) -> Option<String> {
        let (mut entries, _warnings) = workspace.all();
        entries.retain(|entry| {
            self.occupant_of(workspace, &entry.folder(), judges) == Occupant::ThisProblem
        });
        // A user may have a folder for each of two spellings of one address, with hashes for
        // origins. Each spelling keeps going to its own folder.
        let with_same_hash = entries
            .iter()
            .find(|entry| stored_origin(&entry.folder()).as_ref() == Some(&self.content_hash));
        with_same_hash.or(entries.first()).map(|entry| entry.id.clone())
    }

    fn can_use_id(&self, id: &str, workspace: &Workspace, judges: &[OnlineJudge]) -> bool {
        let folder = workspace.folder_of(id);
        match self.occupant_of(workspace, &folder, judges) {
            Occupant::ThisProblem => true,
            Occupant::AnotherProblem => false,
            Occupant::Unknown if self.is_from_address && id == self.preferred_id => true,
            Occupant::Unknown => !folder.exists() && !workspace.has_solution(id),
        }
    }

    fn occupant_of(
        &self,
        workspace: &Workspace,
        folder: &Path,
        judges: &[OnlineJudge],
    ) -> Occupant {
        let origins = origins_of(workspace, folder, judges);
        if origins.contains(&self.origin) || origins.contains(&self.content_hash) {
            Occupant::ThisProblem
        } else if origins.is_empty() {
            Occupant::Unknown
        } else {
            Occupant::AnotherProblem
        }
    }
}

/// The origins that a folder's problem is known by: the stored one and, unless that was made from
/// an address, the one that the `url` in its settings gives.
fn origins_of(workspace: &Workspace, folder: &Path, judges: &[OnlineJudge]) -> Vec<String> {
    let mut origins = Vec::new();
    if let Some(stored) = stored_origin(folder) {
        let is_from_address = stored.contains(' ');
        origins.push(stored);
        if is_from_address {
            return origins;
        }
    }
    if let Ok(settings) = workspace.own_settings(folder)
        && let Some(url) = &settings.url
        && let Some(found) = read_address(url, settings.name.as_deref().unwrap_or_default(), judges)
    {
        origins.push(found.origin);
    }
    origins
}

fn stored_origin(folder: &Path) -> Option<String> {
    let text = read_document(&folder.join(ORIGIN_FILE)).ok()?;
    Some(text.trim().to_owned())
}

/// Hashes what tells a problem from others. Users' folders hold these hashes, so neither the values
/// nor their types may change.
fn content_hash(task: &Task) -> String {
    // The name counts because one page can hold several problems. If there is no address at all,
    // only the samples tell two problems of the same name apart.
    let mut inputs: Vec<&Option<String>> = Vec::new();
    if task.url.as_ref().is_none_or(String::is_empty) {
        inputs = task.samples().iter().map(|sample| &sample.input).collect();
    }
    let group: Option<&String> = if task.url().is_none() { task.group.as_ref() } else { None };
    Digest::of(&(&task.url, &task.name, group, inputs)).to_string()
}

/// Returns `None` if the address names no problem that can be made out.
fn read_address(url: &str, title: &str, judges: &[OnlineJudge]) -> Option<FromAddress> {
    let address = Address::parse(url).ok()?;
    let Some(judge) = address.judge(judges) else {
        return by_general_rule(&address, site::name_of(&address)?, title);
    };
    by_judges_rule(&address, judge).or_else(|| by_general_rule(&address, &judge.name, title))
}

/// Reads the address of a judge whose form of addresses is known.
fn by_judges_rule(address: &Address, judge: &OnlineJudge) -> Option<FromAddress> {
    if judge.client == ClientKind::Output {
        return None;
    }
    let code = address.problem_code(judge)?.to_lowercase();
    // The scope is that within which a code is unique. Codeforces's hosts are mirrors, but each of
    // Kattis's has problems of its own, and CSES uses letters within a contest.
    let scope = match judge.name.as_str() {
        "kattis" => address.host.clone(),
        "cses" if !is_number(&code) => address.segments().join("/"),
        name => name.into(),
    };
    let origin = format!("{scope} {code}");

    let mut short_code = code;
    if judge.name == "cses"
        && let Some(with_contest) = site::code_of(address)
    {
        short_code = with_contest.short;
    }
    Some(FromAddress { origin, id: format!("{}/{}", slug(&judge.name), slug(&short_code)) })
}

/// Reads any other site's address. The title is part of the origin, so that a misread address
/// cannot make two problems look like one.
fn by_general_rule(address: &Address, site_name: &str, title: &str) -> Option<FromAddress> {
    let code = site::code_of(address)?;
    Some(FromAddress {
        origin: format!("{site_name} {} {}", code.whole, slug(title)),
        id: format!("{}/{}", slug(site_name), slug(&code.short)),
    })
}
