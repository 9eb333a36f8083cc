//! What the user can ask for from the editor. Each command is both a lens and a code action, since
//! some editors show only one of the two.

use std::thread;

use anyhow::{Context, Result};
use serde_json::{Value, json};

use super::{Server, uri};
use crate::message::Diagnostic;
use crate::server::jobs::JobOptions;
use crate::server::round::Round;
use crate::server::solution::Solution;
use crate::server::task::{Job, Origin};
use crate::submit::browser;

#[derive(Clone, Copy, PartialEq)]
enum Action {
    Test,
    Start(Job),
    Stop,
    OpenPanel,
}

/// Whether the commands on offer say how the solution stands now.
#[derive(Clone, Copy, PartialEq)]
enum Titles {
    Live,
    Fixed,
}

/// Each command's name in the protocol, its title and what it does. The one argument of each is the
/// address of a solution.
const COMMANDS: [(&str, &str, Action); 8] = [
    ("judge.test", "Test", Action::Test),
    ("judge.stress", "Stress", Action::Start(Job::Stress)),
    ("judge.stressMax", "Find a slow input", Action::Start(Job::StressMax)),
    ("judge.profile", "Profile", Action::Start(Job::Profile)),
    ("judge.debug", "Debug", Action::Start(Job::Debug)),
    ("judge.panel", "Open the panel", Action::OpenPanel),
    ("judge.submit", "Submit", Action::Start(Job::Submit)),
    ("judge.stop", "Stop", Action::Stop),
];

pub fn names() -> Vec<&'static str> {
    COMMANDS.iter().map(|(name, ..)| *name).collect()
}

impl Server {
    pub(super) fn lenses(&self, parameters: &Value) -> Value {
        // Neovim stops refreshing its lenses after an edit, and must not be left with an old verdict.
        let titles = if self.client.is_extension() { Titles::Live } else { Titles::Fixed };
        let lens = |(index, command)| {
            // An editor sorts the lenses of a line by their columns.
            let place = json!({ "line": 0, "character": index });
            json!({ "range": { "start": place, "end": place }, "command": command })
        };
        self.offers(parameters, "", titles).into_iter().enumerate().map(lens).collect()
    }

    pub(super) fn code_actions(&self, parameters: &Value) -> Value {
        // An editor that wants certain kinds, as when it fixes a file on saving, runs what it gets.
        if parameters["context"]["only"].as_array().is_some_and(|kinds| !kinds.is_empty()) {
            return json!([]);
        }
        // The protocol's 2 is a request that the editor has made by itself. A light bulb on every line
        // would hide those of clangd.
        if self.client.is_extension() && parameters["context"]["triggerKind"] == 2 {
            return json!([]);
        }
        self.offers(parameters, "judge: ", Titles::Live).into()
    }

    /// The commands that make sense for a document now. One with no cases has none.
    fn offers(&self, parameters: &Value, prefix: &str, titles: Titles) -> Vec<Value> {
        let document = &parameters["textDocument"]["uri"];
        let Some(path) = uri::to_path(document) else { return Vec::new() };
        let board = self.hub.board();
        let state = board.solutions.get(&path);
        // The verdict of a solution that no watch follows may no longer be true.
        let followed = state.filter(|state| state.follower.is_some());
        let headline = followed.and_then(|state| state.round.as_ref()).map(Round::headline);
        let is_busy = state.is_some_and(|state| state.is_busy());
        drop(board);
        if headline.is_none() && self.solution_with_cases(&path).is_none() {
            return Vec::new();
        }

        let mut offers = Vec::new();
        for (name, title, action) in COMMANDS {
            let title = match (action, &headline) {
                (Action::Stop, _) if !is_busy || titles == Titles::Fixed => continue,
                (Action::Start(Job::Debug), _) if !self.client.is_extension() => continue,
                (Action::Test, Some(headline)) if titles == Titles::Live => {
                    format!("{prefix}{title} ({headline})")
                }
                _ => format!("{prefix}{title}"),
            };
            offers.push(json!({ "title": title, "command": name, "arguments": [document] }));
        }
        offers
    }

    pub(super) fn execute(&mut self, parameters: &Value) -> Result<Value> {
        let found = COMMANDS.iter().find(|(name, ..)| parameters["command"] == *name);
        let (_, _, action) = found.context("there is no such command")?;
        // Editors show a failed request with the protocol's own words round it, or not at all.
        if let Err(error) = self.perform(*action, &parameters["arguments"][0]) {
            self.client.show_error(&Diagnostic::from(&error).to_string());
        }
        Ok(Value::Null)
    }

    fn perform(&mut self, action: Action, document: &Value) -> Result<()> {
        let path = uri::to_path(document).context("save the file first")?;
        // A key may be pressed in the brute force or in a case, and is then meant for their solution.
        let current = self.hub.board().current_state().map(|state| state.solution.clone());
        let solution = match (self.hub.solution_at(&path), current) {
            (Err(_), Some(current)) if current.files().contains(&path) => current,
            (found, _) => found?,
        };
        match action {
            Action::Test => {
                self.hub.check_saved(&solution)?;
                self.hub.make_current(&solution);
                self.hub.test(&solution);
            }
            Action::Start(job) => {
                self.hub.make_current(&solution);
                // The extension shows its panel, which has more room for a task than a message has.
                let is_in_panel = self.client.is_extension() && job != Job::Debug;
                let origin = if is_in_panel { Origin::Panel } else { Origin::Editor };
                self.hub.start(&solution, job, JobOptions::default(), origin)?;
            }
            Action::Stop => self.hub.stop_everything(&solution),
            Action::OpenPanel => self.open_panel(&solution)?,
        }
        Ok(())
    }

    fn open_panel(&mut self, solution: &Solution) -> Result<()> {
        self.hub.show(solution);
        let address = self.panel(Some(solution))?.address_for_browser()?;
        let client = self.client.clone();
        let parameters = json!({ "uri": address, "external": true });
        self.client.request("window/showDocument", parameters, move |reply| {
            if reply.is_some_and(|reply| reply["success"] == true) {
                return;
            }
            thread::spawn(move || {
                if !browser::open(&address) {
                    client.show(&format!("the panel is at {address}"));
                }
            });
        });
        Ok(())
    }
}
