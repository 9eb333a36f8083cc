//! The panel: one web page, and the server behind it.
//!
//! The page asks for the [`state`], and its request is held until that has changed. Everything else
//! that it does is one of the requests in [`routes`]. Those are private to the page, which is built
//! into the same binary.

mod access;
mod case_actions;
mod case_view;
mod catalogue;
mod page;
mod reception;
mod routes;
mod saves;
mod search_setup;
mod settings;
mod state;

use std::collections::VecDeque;
use std::path::Path;
use std::sync::{Arc, Mutex};

use anyhow::Result;

use super::Hub;
use super::note::Note;
use super::solution::Solution;
use crate::cache::Digest;
use crate::event::NoticeKind;
use crate::import::listener::Listener;
use crate::loopback::Port;
use crate::message::{Diagnostic, fault, fault_at};
use crate::workspace::{Location, Workspace};
use access::{Guard, Token};
use case_actions::Undo;
use catalogue::Catalogue;
use state::LoadedProblem;

/// A folder's usual port is one of these many, from the first one on.
const FIRST_PORT: u16 = 27200;
const PORTS: u64 = 700;
/// The page is told of this many of the latest messages.
const MOST_MESSAGES: usize = 20;

/// What to open the panel on.
pub struct Request {
    pub location: Location,
    pub address: Address,
    pub reception: Reception,
    /// The language of new solutions, in place of the `language` setting.
    pub language: Option<String>,
}

/// Whether problems are received from Competitive Companion.
#[derive(Clone, Copy)]
pub enum Reception {
    Off,
    /// If no port is given, the first free one of the extension's is taken.
    On {
        port: Option<u16>,
    },
}

/// How to choose the panel's port and token.
#[derive(Clone, Copy)]
pub enum Address {
    /// They follow from the folder, so that a restarted panel has the same address. A port that is
    /// given replaces the usual one.
    Lasting { port: Option<u16> },
    /// They are new, as for an editor that asks for them each time.
    Fresh,
}

/// A panel that is being served.
pub struct Panel {
    hub: Hub,
    location: Location,
    port: u16,
    guard: Guard,
    catalogue: Catalogue,
    /// The port on which problems are received.
    companion_port: Option<u16>,
    /// The language that the user wants new solutions in.
    language: Option<String>,
    loaded: Mutex<Option<LoadedProblem>>,
    undo_stack: Mutex<Vec<Undo>>,
    /// Messages that are about no one solution, each with a number that only grows.
    messages: Mutex<VecDeque<(u64, Note)>>,
}

impl Panel {
    /// Starts serving in the background.
    pub fn start(hub: &Hub, request: Request) -> Result<Arc<Self>> {
        let Request { location, address, reception, language } = request;
        let workspace = Workspace::scan(&location, hub.cancel())?;
        if let Some(name) = &language {
            workspace.common_settings()?.languages.named(name)?;
        }
        let mut warnings = Vec::new();
        let (port, token) = match address {
            Address::Fresh => (Port::bind(0)?, Token::random()?),
            Address::Lasting { port } => {
                let place = location.first_named_folder();
                let token = Token::lasting(&place).or_else(|error| {
                    warnings.push(format!("the address will change with each start: {error:#}"));
                    Token::random()
                });
                (bind(port, &place)?, token?)
            }
        };
        let mut listener = None;
        if let Reception::On { port } = reception {
            match Listener::bind(port) {
                Ok(bound) => listener = Some(bound),
                Err(error) => {
                    let cause = Diagnostic::from(&error).summary();
                    warnings.push(format!("problems cannot be received: {cause}"));
                }
            }
        }

        let panel = Arc::new(Self {
            hub: hub.clone(),
            catalogue: Catalogue::new(&location),
            location,
            port: port.number,
            guard: Guard::new(token),
            companion_port: listener.as_ref().map(|listener| listener.port),
            language,
            loaded: Mutex::default(),
            undo_stack: Mutex::default(),
            messages: Mutex::default(),
        });
        for warning in warnings {
            panel.tell(Note::new(NoticeKind::Warning, warning));
        }
        saves::follow(&panel);
        if let Some(listener) = listener {
            reception::receive(&panel, listener);
        }
        port.serve(routes::Routes(panel.clone()));
        Ok(panel)
    }

    /// The address that opens the page any number of times.
    pub fn address(&self) -> String {
        self.address_with(self.guard.token)
    }

    /// An address that opens the page once, and is worth nothing afterwards.
    pub fn address_for_browser(&self) -> Result<String> {
        Ok(self.address_with(self.guard.issue_ticket()?))
    }

    fn address_with(&self, token: Token) -> String {
        format!("http://127.0.0.1:{}/?token={}", self.port, token.text())
    }

    pub fn companion_port(&self) -> Option<u16> {
        self.companion_port
    }

    /// Shows the solution that a filter of a workspace names, or else the one that was saved last.
    pub fn show_first(&self, filter: Option<&str>) -> Result<()> {
        let workspace = Workspace::scan(&self.location, self.hub.cancel())?;
        let mut named = None;
        if filter.is_some() && !workspace.root().is_loose() {
            let choice = workspace.choose(filter).ok();
            named = choice.and_then(|choice| choice.entry.solutions.first().cloned());
        }
        if let Some(path) = named.or(self.catalogue.saved_last()?) {
            self.hub.show(&self.hub.solution_at(&path)?);
        }
        Ok(())
    }

    /// The solution that the page has named. The page may name only those that the panel was opened
    /// on, and those that the editor has shown.
    fn solution(&self, path: &Path) -> Result<Solution> {
        if let Some(known) = self.hub.board().solutions.get(path) {
            return Ok(known.solution.clone());
        }
        if !self.catalogue.has(path) {
            let help = "open the panel on its folder";
            return Err(fault_at(path, "it is not one of this panel's solutions", help));
        }
        self.hub.solution_at(path)
    }

    fn tell(&self, note: Note) {
        self.hub.update(|board| {
            let mut messages = self.messages.lock().expect("no thread panics");
            if messages.len() == MOST_MESSAGES {
                messages.pop_front();
            }
            messages.push_back((board.revision, note));
        });
    }

    /// Makes the page, and a solution's watch, notice that files of its problem have been written.
    fn note_change(&self, solution: &Solution) {
        self.hub.update(|board| board.files_revision += 1);
        self.hub.look_again(solution);
    }

    /// Opens a file in the editor, if the panel is in one.
    fn open_in_editor(&self, file: &Path, line: Option<usize>) {
        if let Some(editor) = self.hub.editor() {
            editor.open(file.to_owned(), line);
        }
    }
}

/// Binds the port that was asked for, or else the folder's usual one, or else any.
fn bind(asked_for: Option<u16>, folder: &Path) -> Result<Port> {
    if let Some(port) = asked_for {
        return Port::bind(port).map_err(|error| {
            fault(format!("cannot listen on port {port}: {error}"), "choose another with --port")
        });
    }
    let offset = Digest::of(&folder.as_os_str()).number() % PORTS;
    Ok(Port::bind(FIRST_PORT + offset as u16).or_else(|_| Port::bind(0))?)
}
