//! Tells whether a problem has been received before, and what to call it.

use std::path::Path;

use super::{Address, Digest, Task, read_document, site};
use crate::settings::{ClientKind, OnlineJudge};
use crate::workspace::Workspace;
use crate::workspace::write::slug;

/// Holds what a problem is recognised by, so that its settings are the user's to edit.
pub const ORIGIN: &str = ".origin";

pub struct Identity {
    /// Equal for two sendings of one problem.
    pub origin: String,
    /// What version 1 stored for a problem whose address it could not read.
    by_content: String,
    id: String,
    /// The id comes from the address, so a folder of that name is this problem.
    is_certain: bool,
}

impl Identity {
    pub fn of(task: &Task, judges: &[OnlineJudge]) -> Self {
        // One page can hold several problems, and with no address only the samples tell two apart.
        let samples =
            task.tests.iter().flatten().filter(|_| task.url.as_ref().is_none_or(String::is_empty));
        let samples: Vec<_> = samples.map(|sample| &sample.input).collect();
        let group = task.group.as_ref().filter(|_| task.url().is_none());
        let by_content = Digest::of(&(&task.url, &task.name, group, samples)).to_string();
        match task.url().and_then(|url| Self::of_url(url, task.title(), judges)) {
            Some(identity) => Self { by_content, ..identity },
            None => Self {
                origin: by_content.clone(),
                by_content,
                id: slug(task.title()),
                is_certain: false,
            },
        }
    }

    pub fn is_received_in(
        &self,
        workspace: &Workspace,
        folder: &Path,
        judges: &[OnlineJudge],
    ) -> bool {
        origin_of(folder).is_some() && self.is_in(workspace, folder, judges) == Some(true)
    }

    /// `None` if the folder does not say which problem it holds.
    fn is_in(&self, workspace: &Workspace, folder: &Path, judges: &[OnlineJudge]) -> Option<bool> {
        let stored = origin_of(folder);
        // An origin that was made from an address has a space in it.
        let by_address = || {
            let settings = workspace.own_settings(folder).ok()?;
            Some(Self::of_url(&settings.url?, &settings.name.unwrap_or_default(), judges)?.origin)
        };
        let derived =
            stored.as_ref().is_none_or(|stored| !stored.contains(' ')).then(by_address).flatten();
        stored
            .iter()
            .chain(&derived)
            .map(|origin| *origin == self.origin || *origin == self.by_content)
            .max()
    }

    /// On a site with no rule of its own, the title counts too: a misread address must not hide a problem.
    fn of_url(url: &str, title: &str, judges: &[OnlineJudge]) -> Option<Self> {
        let address = Address::parse(url).ok()?;
        let judge = address.judge(judges);
        Self::on_known_judge(&address, judge).or_else(|| {
            let (site, code) = (
                judge.map(|judge| &*judge.name).or(site::name_of(&address))?,
                site::code_of(&address)?,
            );
            let (id, origin) = (
                format!("{}/{}", slug(site), slug(&code.short)),
                format!("{site} {} {}", code.whole, slug(title)),
            );
            Some(Self { id, origin, by_content: String::new(), is_certain: true })
        })
    }

    fn on_known_judge(address: &Address, judge: Option<&OnlineJudge>) -> Option<Self> {
        let judge = judge.filter(|judge| judge.client != ClientKind::Output)?;
        let code = address.problem_code(judge)?.to_lowercase();
        // Codeforces's hosts are mirrors, but each of Kattis's has problems of its own; and CSES
        // uses letters within a contest.
        let scope = match judge.name.as_str() {
            "kattis" => address.host.clone(),
            "cses" if !crate::address::is_number(&code) => address.segments().join("/"),
            name => name.into(),
        };
        let short = site::code_of(address)
            .filter(|_| judge.name == "cses")
            .map_or(code.clone(), |code| code.short);
        Some(Self {
            by_content: String::new(),
            id: format!("{}/{}", slug(&judge.name), slug(&short)),
            origin: format!("{scope} {code}"),
            is_certain: true,
        })
    }

    /// Where the problem already is, even if it has been renamed, or else a free id.
    pub fn place(&self, workspace: &Workspace, judges: &[OnlineJudge]) -> String {
        let is_in = |folder: &Path| self.is_in(workspace, folder, judges);
        // Version 1 kept two spellings of one address apart, and each keeps its own folder.
        let held =
            workspace.all().0.into_iter().filter(|entry| is_in(&entry.folder()) == Some(true));
        if let Some(entry) =
            held.min_by_key(|entry| origin_of(&entry.folder()).as_ref() != Some(&self.by_content))
        {
            return entry.id;
        }
        let mut candidates = [self.id.clone()]
            .into_iter()
            .chain((2..).map(|number| format!("{}-{number}", self.id)));
        let is_free = |id: &String| {
            let folder = workspace.folder_of(id);
            match is_in(&folder) {
                Some(is_this) => is_this,
                None => {
                    self.is_certain && *id == self.id
                        || !folder.exists() && !workspace.has_solution(id)
                }
            }
        };
        candidates.find(is_free).expect("some number is free")
    }
}

fn origin_of(folder: &Path) -> Option<String> {
    Some(read_document(&folder.join(ORIGIN)).ok()?.trim().to_owned())
}
