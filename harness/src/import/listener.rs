//! The loopback server that the browser extension Competitive Companion posts problems to.
//!
//! The extension cph-submit asks at one of the same ports for files to submit. So this server also
//! gives out the jobs that wait in the user's [`outbox`].

use std::fs::File;
use std::io::ErrorKind;
use std::sync::mpsc::{Receiver, Sender, channel};

use anyhow::{Result, anyhow};

use super::companion::Task;
use crate::cache::outbox;
use crate::loopback::{self, Head, Method, Port, Refusal, Response, Service, Serving, StatusCode};
use crate::message::Diagnostic;
use crate::units::Bytes;

/// The extension posts to all of these ports. Those of the most popular editors come last, so that
/// we are unlikely to take one that an editor wants.
const PORTS: [u16; 7] = [10043, 10042, 6174, 4244, 1327, 10045, 27121];
/// What cph-submit is told when there is nothing to submit.
const NO_JOB: &str = r#"{"empty":true}"#;

/// One of the extension's ports, which has been bound and is not yet being served.
pub struct Listener {
    pub port: u16,
    /// Why each port that was tried before this one could not be used.
    pub notes: Vec<String>,
    bound: Port,
}

impl Listener {
    /// Binds the given port, or else the first free one that the extension posts to.
    pub fn bind(port: Option<u16>) -> Result<Self> {
        let ports = match port {
            Some(port) => vec![port],
            None => PORTS.to_vec(),
        };
        let mut notes = Vec::new();
        for port in ports {
            match Port::bind(port) {
                Ok(bound) => return Ok(Self { port: bound.number, notes, bound }),
                Err(error) if error.kind() == ErrorKind::AddrInUse => {
                    let culprit = "an editor's plug-in or another `judge listen`";
                    notes.push(format!("port {port} is in use, perhaps by {culprit}"));
                }
                Err(error) => notes.push(format!("cannot listen on port {port}: {error}")),
            }
        }
        let ports = PORTS.map(|port| port.to_string()).join(", ");
        let help = format!("stop the other program, or use --port with another of {ports}");
        Err(Diagnostic::from_lines(&notes.join("\n")).help(help).into())
    }

    /// Starts serving in the background. The receiver gets each problem as it comes, and an error
    /// for each refused request that the user should hear of.
    pub fn tasks(self) -> Receiver<Result<Task>> {
        let (tasks, receiver) = channel();
        // Problems can be received even if the user's cache folder cannot be written.
        let announcement = outbox::announce(self.port).ok();
        self.bound.serve(Reception { port: self.port, tasks, _announcement: announcement });
        receiver
    }

    /// Starts serving in the background, until the result is stopped or dropped.
    pub fn serve_briefly(self) -> Result<BriefListener> {
        let (tasks, receiver) = channel();
        let announcement = outbox::announce(self.port)?;
        let reception = Reception { port: self.port, tasks, _announcement: None };
        let serving = self.bound.serve_briefly(reception)?;
        Ok(BriefListener { serving, _announcement: announcement, tasks: receiver })
    }
}

/// A listener that holds its port only while a job waits there.
pub struct BriefListener {
    serving: Serving,
    _announcement: File,
    tasks: Receiver<Result<Task>>,
}

impl BriefListener {
    /// Frees the port, and returns what has come meanwhile, as [`Listener::tasks`] would have.
    pub fn stop(self) -> Vec<Result<Task>> {
        drop(self.serving);
        self.tasks.try_iter().collect()
    }
}

/// Passes each problem on. Another thread saves it, so the reply comes before the extension gives up
/// waiting.
struct Reception {
    port: u16,
    /// This tells other harnesses that the port is served, if that is for the life of the process.
    _announcement: Option<File>,
    tasks: Sender<Result<Task>>,
}

impl Service for Reception {
    const LARGEST_BODY: Bytes = Bytes::mib(32);

    /// Accepts only a POST or a request for a job, and only if no web page has sent it.
    fn admit(&self, head: &Head) -> Result<(), Refusal> {
        // Any page can post here, and its browser then names it in `Origin`.
        if !head.header("origin").is_none_or(is_browser_extension) || head.has_foreign_host() {
            let reason = "it comes from a web page, not from the extension";
            return Err(Refusal::new(StatusCode::FORBIDDEN, reason));
        }
        if head.method() != Method::POST && !asks_for_job(head) {
            return Err(Refusal::silent(StatusCode::METHOD_NOT_ALLOWED));
        }
        Ok(())
    }

    fn respond(&self, head: &Head, body: &[u8]) -> Result<Response, Refusal> {
        if asks_for_job(head) {
            let job = outbox::collect(self.port).unwrap_or(NO_JOB.into());
            return Ok(loopback::response("application/json", job));
        }
        let task = serde_json::from_slice(body).map_err(|error| {
            Refusal::new(StatusCode::BAD_REQUEST, format!("it is not a problem: {error}"))
        })?;
        let _ = self.tasks.send(Ok(task));
        Ok(loopback::response("text/plain", ""))
    }

    fn refused(&self, reason: &str) {
        let _ = self.tasks.send(Err(anyhow!("refused a request: {reason}")));
    }
}

/// Whether a request is cph-submit's. A page can make a GET that has no `Origin`, as for a picture, but
/// it cannot add a header to that.
fn asks_for_job(head: &Head) -> bool {
    head.method() == Method::GET
        && head.path() == "/getSubmit"
        && head.header("cph-submit") == Some("true")
}

/// Whether an origin is one such as `chrome-extension://…` or `moz-extension://…`.
fn is_browser_extension(origin: &str) -> bool {
    origin.split_once("://").is_some_and(|(scheme, _)| scheme.ends_with("-extension"))
}
