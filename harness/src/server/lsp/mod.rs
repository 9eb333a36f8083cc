//! The language server, through which any editor tests a solution and marks its lines.
//!
//! This file reads the editor's messages. [`commands`] has what the user can ask for, and [`mirror`]
//! keeps the editor's marks, progress and messages in step with the board.

mod client;
mod commands;
mod marks;
mod mirror;
mod uri;

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::{Result, bail};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Deserialize;
use serde_json::{Value, json};

use super::Hub;
use super::panel::{self, Panel};
use super::solution::Solution;
use crate::message::Diagnostic;
use crate::verdict::Status;
use crate::workspace::Location;
use client::Client;

/// How often the server looks whether it has been told to end, while no message comes.
const POLL_PERIOD: Duration = Duration::from_millis(250);

/// The editor's `initializationOptions`.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Options {
    /// The client is our own extension, which shows the status, the panel and a debugger itself.
    extension: bool,
    /// Whether the panel receives problems from Competitive Companion. It does unless this says no.
    listen: Option<bool>,
    listen_port: Option<u16>,
    /// The language of new solutions.
    language: Option<String>,
}

struct Server {
    hub: Hub,
    client: Client,
    options: Options,
    /// The folder that the editor was opened on.
    folder: Option<PathBuf>,
    /// The panel is started when it is first asked for.
    panel: Option<Arc<Panel>>,
    is_shut_down: bool,
}

/// Serves the editor at the other end of `connection`, until that says `exit` or goes away.
pub fn serve(hub: &Hub, connection: &Connection) -> Result<Status> {
    let (id, parameters) = connection.initialize_start_while(|| !hub.cancel().is_set())?;
    let (options, mistake) = match &parameters["initializationOptions"] {
        // Lua cannot tell an empty list from an empty table.
        given if given.is_null() || given == &json!([]) => (Options::default(), None),
        given => match Options::deserialize(given) {
            Ok(options) => (options, None),
            Err(error) => (Options::default(), Some(error)),
        },
    };
    connection.initialize_finish_while(id, capabilities(), || !hub.cancel().is_set())?;

    let client = Client::new(connection, &parameters["capabilities"], options.extension);
    if let Some(mistake) = mistake {
        client.show_error(&format!("the options are ignored: {mistake}"));
    }
    hub.set_editor(client.clone());
    mirror::start(hub, &client);
    let first_folder = &parameters["workspaceFolders"][0]["uri"];
    let mut server = Server {
        hub: hub.clone(),
        client,
        options,
        folder: uri::to_path(first_folder).or_else(|| uri::to_path(&parameters["rootUri"])),
        panel: None,
        is_shut_down: false,
    };

    while !hub.cancel().is_set() {
        match connection.receiver.recv_timeout(POLL_PERIOD) {
            Ok(Message::Notification(notification)) if notification.method == "exit" => break,
            Ok(Message::Notification(notification)) => server.take_note(&notification),
            Ok(Message::Request(request)) => server.reply_to(request),
            Ok(Message::Response(response)) => server.client.take_response(response),
            Err(error) if error.is_timeout() => {}
            Err(_) => break,
        }
    }
    // The protocol asks for the code 1 if the editor has not said `shutdown`.
    Ok(if server.is_shut_down { Status::Passed } else { Status::Failed })
}

fn capabilities() -> Value {
    json!({
        "serverInfo": { "name": "judge", "version": env!("CARGO_PKG_VERSION") },
        "capabilities": {
            // Only saved files are judged. The whole text is wanted just to know whether it is saved.
            "textDocumentSync": { "openClose": true, "change": 1, "save": true },
            "codeActionProvider": true,
            "codeLensProvider": {},
            "executeCommandProvider": { "commands": commands::names() },
        },
    })
}

impl Server {
    fn take_note(&self, notification: &Notification) {
        let parameters = &notification.params;
        if notification.method == "window/workDoneProgress/cancel" {
            return mirror::cancel(&self.hub, &parameters["token"]);
        }
        let Some(path) = uri::to_path(&parameters["textDocument"]["uri"]) else { return };
        match notification.method.as_str() {
            "textDocument/didChange" => {
                let changes = parameters["contentChanges"].as_array();
                if let Some(text) = changes.and_then(|all| all.last()?["text"].as_str()) {
                    self.hub.board().edited.insert(path, text.to_owned());
                }
            }
            "textDocument/didClose" => {
                self.hub.board().edited.remove(&path);
            }
            "textDocument/didSave" => {
                self.hub.board().edited.remove(&path);
                self.on_save(&path);
            }
            // The extension sends this for the file that the user is looking at.
            "judge/show" => {
                if let Ok(solution) = self.hub.solution_at(&path) {
                    self.hub.show(&solution);
                }
            }
            _ => {}
        }
    }

    fn on_save(&self, path: &Path) {
        let current = self.hub.board().current_state().map(|state| state.solution.clone());
        match current {
            Some(current) if current.path == path => self.hub.show(&current),
            _ => match self.solution_with_cases(path) {
                Some(solution) => self.hub.show(&solution),
                None => self.hub.update(|board| {
                    // A solution that has lost its cases must lose its marks too.
                    if let Some(state) = board.solutions.get_mut(path) {
                        state.drop_outdated();
                    }
                }),
            },
        }
    }

    /// The solution at a path, unless the file is none or has no cases. A problem that cannot be read
    /// counts as having some, so that the mistake in it is shown.
    fn solution_with_cases(&self, path: &Path) -> Option<Solution> {
        let solution = self.hub.solution_at(path).ok()?;
        let has_none = solution.load().is_ok_and(|problem| problem.cases.is_empty());
        if has_none { None } else { Some(solution) }
    }

    fn reply_to(&mut self, request: Request) {
        let Request { id, method, params } = request;
        let result = match method.as_str() {
            "shutdown" => {
                self.is_shut_down = true;
                Ok(Value::Null)
            }
            "textDocument/codeLens" => Ok(self.lenses(&params)),
            "textDocument/codeAction" => Ok(self.code_actions(&params)),
            "workspace/executeCommand" => self.execute(&params),
            // The extension asks for this, to show the page in its sidebar.
            "judge/panel" => self.panel(None).map(|panel| panel.address().into()),
            _ => {
                let code = ErrorCode::MethodNotFound as i32;
                return self.client.send(Response::new_err(
                    id,
                    code,
                    format!("no method {method}"),
                ));
            }
        };
        self.client.send(match result {
            Ok(result) => Response::new_ok(id, result),
            Err(error) => {
                let text = Diagnostic::from(&error).to_string();
                Response::new_err(id, ErrorCode::RequestFailed as i32, text)
            }
        });
    }

    /// The panel, which is opened on the editor's folder or else on that of the given solution.
    fn panel(&mut self, solution: Option<&Solution>) -> Result<Arc<Panel>> {
        if let Some(panel) = &self.panel {
            return Ok(panel.clone());
        }
        let current = self.hub.board().current.clone();
        let file = solution.map(|solution| solution.path.clone()).or(current);
        let beside = file.as_ref().and_then(|file| file.parent()).map(PathBuf::from);
        let Some(folder) = self.folder.clone().or(beside) else {
            bail!("open a folder or a solution first");
        };
        let reception = match self.options.listen {
            Some(false) => panel::Reception::Off,
            _ => panel::Reception::On { port: self.options.listen_port },
        };
        let request = panel::Request {
            location: Location::workspace_or_here(folder, self.hub.policy())?,
            address: panel::Address::Fresh,
            reception,
            language: self.options.language.clone(),
        };
        Ok(self.panel.insert(Panel::start(&self.hub, request)?).clone())
    }
}
