//! Keeps the editor in step with the board.
//!
//! After each change, it works out what the editor should show, and sends what differs from the last
//! time. So a mark or a progress bar cannot be left behind, in whatever way its run has ended.

use std::collections::{BTreeMap, HashMap, HashSet};
use std::path::{Path, PathBuf};
use std::thread;
use std::time::Duration;

use serde_json::{Value, json};

use super::client::{CannotAsk, Client};
use super::marks::{Mark, Severity};
use super::uri;
use crate::files::text::read_clean;
use crate::server::Hub;
use crate::server::board::{Board, SolutionState};
use crate::server::jobs::JobOptions;
use crate::server::round::Round;
use crate::server::solution::Solution;
use crate::server::task::{Job, Origin, Outcome, Question, Task};

/// Changes that come quicker than this are sent together.
const SHORTEST_PAUSE: Duration = Duration::from_millis(10);
const CANNOT_ASK: &str = "this editor cannot ask you to confirm, so submit from the panel";

/// What the editor should show at one moment.
#[derive(Default)]
struct Picture {
    marks: BTreeMap<PathBuf, Vec<Mark>>,
    /// What is running, by the number of its round or task.
    activities: HashMap<u64, Activity>,
    /// What each round and task has come to, by its number.
    endings: HashMap<u64, Ending>,
    questions: Vec<Question>,
    /// The parameters of `judge/status`, which are also all that a lens depends on.
    statuses: BTreeMap<PathBuf, Value>,
}

#[derive(PartialEq)]
struct Activity {
    title: String,
    message: String,
    percentage: Option<u32>,
}

struct Ending {
    solution: Solution,
    text: String,
    /// A round has no job.
    job: Option<Job>,
    is_error: bool,
    /// The jobs that are worth starting next.
    next_jobs: Vec<Job>,
}

pub fn start(hub: &Hub, client: &Client) {
    let mut mirror = Mirror {
        hub: hub.clone(),
        client: client.clone(),
        shown: Picture::default(),
        asked: HashSet::new(),
    };
    thread::spawn(move || {
        let mut seen = None;
        loop {
            let board = mirror.hub.wait_until(Duration::MAX, |board| Some(board.revision) != seen);
            seen = Some(board.revision);
            let picture = Picture::of(&board);
            drop(board);
            mirror.show(picture);
            thread::sleep(SHORTEST_PAUSE);
        }
    });
}

/// Stops the round or the task whose progress has this token.
pub fn cancel(hub: &Hub, token: &Value) {
    let board = hub.board();
    for state in board.solutions.values() {
        for task in state.tasks.values().filter(|task| *token == token_of(task.number)) {
            task.cancel.set();
        }
    }
    let has_it = |state: &&SolutionState| {
        state.round.as_ref().is_some_and(|round| *token == token_of(round.number))
    };
    let testing = board.solutions.values().find(has_it).map(|state| state.solution.clone());
    drop(board);
    if let Some(solution) = testing {
        hub.stop_testing(&solution);
    }
}

fn token_of(number: u64) -> String {
    format!("judge/{number}")
}

impl Picture {
    fn of(board: &Board) -> Self {
        let mut picture = Self::default();
        let mut states: Vec<_> = board.solutions.values().collect();
        states.sort_by_key(|state| &state.solution.path);
        for state in states {
            for mark in state.marks() {
                picture.marks.entry(mark.file.clone()).or_default().push(mark);
            }
            picture.add_round(state);
            for task in state.tasks.values() {
                picture.add_task(&state.solution, task);
            }
        }
        picture
    }

    fn add_round(&mut self, state: &SolutionState) {
        let solution = &state.solution;
        let round = state.round.as_ref();
        // The count of cases done is left out, or an editor would redraw its lenses for each.
        let is_testing = round.is_some_and(Round::is_testing);
        let status = json!({
            "uri": uri::of(&solution.path),
            "verdict": round.and_then(|round| round.verdict()),
            "summary": round.map(|round| if is_testing { "testing".into() } else { round.summary() }),
            "is_testing": is_testing,
            "is_busy": state.is_busy(),
            "is_followed": state.follower.is_some(),
        });
        self.statuses.insert(solution.path.clone(), status);

        let Some(round) = round else { return };
        let name = solution.file_name();
        if is_testing {
            let percentage = Some((round.share_done() * 100.0) as u32);
            let activity = Activity { title: name, message: round.summary(), percentage };
            self.activities.insert(round.number, activity);
        } else if round.verdict().is_some() {
            let ending = Ending {
                solution: solution.clone(),
                text: format!("{name} {}", round.headline()),
                job: None,
                is_error: false,
                next_jobs: Vec::new(),
            };
            self.endings.insert(round.number, ending);
        }
    }

    fn add_task(&mut self, solution: &Solution, task: &Task) {
        let title = format!("{} {}", task.job.title(), solution.file_name());
        if task.is_running {
            let share = task.seconds_allowed.map(|allowed| task.seconds_spent / allowed);
            let percentage = share.map(|share| (share.min(1.0) * 100.0) as u32);
            let activity = Activity { title, message: task.headline.clone(), percentage };
            self.activities.insert(task.number, activity);
        }
        if task.origin != Origin::Editor {
            return;
        }
        self.questions.extend(task.question.clone());
        let has_started_debugger = task.job == Job::Debug && task.outcome == Some(Outcome::Passed);
        if !task.is_running && !has_started_debugger {
            let ending = Ending {
                solution: solution.clone(),
                text: format!("{}: {}", solution.file_name(), task.last_words()),
                job: Some(task.job),
                is_error: task.outcome == Some(Outcome::Broken) && task.last_error().is_some(),
                next_jobs: task.next_jobs.clone(),
            };
            self.endings.insert(task.number, ending);
        }
    }
}

struct Mirror {
    hub: Hub,
    client: Client,
    shown: Picture,
    /// The numbers of the questions that have been put.
    asked: HashSet<u64>,
}

impl Mirror {
    fn show(&mut self, new: Picture) {
        self.show_marks(&new);
        if self.client.can("/window/workDoneProgress") {
            self.show_progress(&new);
        }
        self.show_statuses(&new);
        for (number, ending) in &new.endings {
            if !self.shown.endings.contains_key(number) {
                self.announce(ending);
            }
        }
        for question in &new.questions {
            if self.asked.insert(question.number) {
                self.ask(question);
            }
        }
        self.shown = new;
    }

    fn show_marks(&self, new: &Picture) {
        let gone = self.shown.marks.keys().filter(|file| !new.marks.contains_key(*file));
        let changed =
            new.marks.keys().filter(|file| new.marks.get(*file) != self.shown.marks.get(*file));
        for file in gone.chain(changed) {
            let marks = new.marks.get(file).map_or(&[][..], Vec::as_slice);
            let parameters =
                json!({ "uri": uri::of(file), "diagnostics": diagnostics(file, marks) });
            self.client.notify("textDocument/publishDiagnostics", parameters);
        }
    }

    fn show_progress(&self, new: &Picture) {
        let report = |number: u64, value: Value| {
            self.client.notify("$/progress", json!({ "token": token_of(number), "value": value }));
        };
        for (&number, activity) in &new.activities {
            let Activity { title, message, percentage } = activity;
            let mut value = json!({ "kind": "report", "message": message, "cancellable": true });
            if let Some(percentage) = percentage {
                value["percentage"] = json!(percentage);
            }
            match self.shown.activities.get(&number) {
                Some(shown) if shown == activity => continue,
                Some(_) => {}
                None => {
                    let token = json!({ "token": token_of(number) });
                    self.client.request("window/workDoneProgress/create", token, drop);
                    value["kind"] = "begin".into();
                    value["title"] = json!(title);
                }
            }
            report(number, value);
        }
        for &number in self.shown.activities.keys() {
            if !new.activities.contains_key(&number) {
                report(number, json!({ "kind": "end" }));
            }
        }
    }

    fn show_statuses(&self, new: &Picture) {
        if new.statuses == self.shown.statuses {
            return;
        }
        for (path, status) in &new.statuses {
            if self.client.is_extension() && self.shown.statuses.get(path) != Some(status) {
                self.client.notify("judge/status", status.clone());
            }
        }
        if self.client.can("/workspace/codeLens/refreshSupport") {
            self.client.request("workspace/codeLens/refresh", Value::Null, drop);
        }
    }

    fn announce(&self, ending: &Ending) {
        if ending.job.is_none() && self.client.is_extension() {
            // The extension has the verdict in its status bar.
            return;
        }
        if ending.is_error {
            return self.client.show_error(&ending.text);
        }
        if ending.next_jobs.is_empty() {
            return self.client.show(&ending.text);
        }
        let titles: Vec<_> = ending.next_jobs.iter().map(|job| job.title()).collect();
        let hub = self.hub.clone();
        let client = self.client.clone();
        let solution = ending.solution.clone();
        let jobs = ending.next_jobs.clone();
        let text = ending.text.clone();
        self.client.ask(&ending.text, &titles, move |choice| match choice {
            Ok(choice) => {
                if let Some(&job) = jobs.iter().find(|job| Some(job.title()) == choice)
                    && let Err(error) =
                        hub.start(&solution, job, JobOptions::default(), Origin::Editor)
                {
                    client.show_error(&error.to_string());
                }
            }
            Err(CannotAsk) => client.show(&text),
        });
    }

    /// Only the choice that agrees is a yes. Closing the question is a no, and so is an error.
    fn ask(&self, question: &Question) {
        let Question { number, consent, .. } = *question;
        let hub = self.hub.clone();
        let client = self.client.clone();
        self.client.ask(&question.text, &[consent, "Cancel"], move |choice| {
            if choice.is_err() {
                client.show_error(CANNOT_ASK);
            }
            hub.answer(number, matches!(choice, Ok(Some(title)) if title == consent));
        });
    }
}

/// Each mark covers its line without the indentation. One on the whole file covers the first line.
fn diagnostics(file: &Path, marks: &[Mark]) -> Vec<Value> {
    let text = read_clean(file).unwrap_or_default();
    let text = String::from_utf8_lossy(&text);
    let diagnostic = |mark: &Mark| {
        let line = mark.line.unwrap_or(1).saturating_sub(1);
        let content = text.lines().nth(line).unwrap_or_default();
        // The protocol counts in units of UTF-16.
        let end = content.encode_utf16().count();
        let start = end - content.trim_start().encode_utf16().count();
        let severity = match mark.severity {
            Severity::Error => 1,
            Severity::Warning => 2,
            Severity::Information => 3,
        };
        json!({
            "range": {
                "start": { "line": line, "character": start },
                "end": { "line": line, "character": end },
            },
            "severity": severity,
            "source": "judge",
            "message": mark.text,
        })
    };
    marks.iter().map(diagnostic).collect()
}
