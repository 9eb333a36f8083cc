//! The server's way to the editor. Any thread may send through it.

use std::collections::HashMap;
use std::path::PathBuf;
use std::sync::atomic::AtomicI32;
use std::sync::atomic::Ordering::SeqCst;
use std::sync::{Arc, Mutex};

use lsp_server::{Connection, Message, Notification, Request, RequestId, Response};
use serde_json::{Value, json};

use super::uri;
use crate::message::lossy_path;
use crate::server::hub::Editor;
use crate::server::jobs::DebugTarget;

/// The protocol's numbers for the kinds of message.
const ERROR: u8 = 1;
const INFORMATION: u8 = 3;

/// Gets the result of a request, or `None` if the editor has answered with an error.
type OnReply = Box<dyn FnOnce(Option<Value>) + Send>;

#[derive(Clone)]
pub struct Client(Arc<Shared>);

struct Shared {
    send: Box<dyn Fn(Message) + Send + Sync>,
    capabilities: Value,
    is_extension: bool,
    last_id: AtomicI32,
    waiting: Mutex<HashMap<RequestId, OnReply>>,
}

impl Client {
    pub fn new(connection: &Connection, capabilities: &Value, is_extension: bool) -> Self {
        let sender = connection.sender.clone();
        Self(Arc::new(Shared {
            // If the editor has gone, the server is about to end anyway.
            send: Box::new(move |message| drop(sender.send(message))),
            capabilities: capabilities.clone(),
            is_extension,
            last_id: AtomicI32::new(0),
            waiting: Mutex::default(),
        }))
    }

    pub fn is_extension(&self) -> bool {
        self.0.is_extension
    }

    /// Whether the editor has announced the capability at this JSON pointer.
    pub fn can(&self, pointer: &str) -> bool {
        self.0.capabilities.pointer(pointer) == Some(&Value::Bool(true))
    }

    pub fn send(&self, message: impl Into<Message>) {
        (self.0.send)(message.into());
    }

    pub fn notify(&self, method: &str, parameters: Value) {
        self.send(Notification::new(method.into(), parameters));
    }

    pub fn request(
        &self,
        method: &str,
        parameters: Value,
        on_reply: impl FnOnce(Option<Value>) + Send + 'static,
    ) {
        let id = RequestId::from(self.0.last_id.fetch_add(1, SeqCst));
        self.0.waiting.lock().expect("no thread panics").insert(id.clone(), Box::new(on_reply));
        self.send(Request::new(id, method.into(), parameters));
    }

    pub fn take_response(&self, response: Response) {
        let waiting = self.0.waiting.lock().expect("no thread panics").remove(&response.id);
        if let Some(on_reply) = waiting {
            on_reply(response.response_result.ok());
        }
    }

    pub fn show(&self, text: &str) {
        self.notify("window/showMessage", json!({ "type": INFORMATION, "message": message(text) }));
    }

    pub fn show_error(&self, text: &str) {
        self.notify("window/showMessage", json!({ "type": ERROR, "message": message(text) }));
    }

    /// Offers some choices. `on_choice` gets an error if the editor could not show them, and else the
    /// one that was chosen, if any was.
    pub fn ask(
        &self,
        text: &str,
        choices: &[&str],
        on_choice: impl FnOnce(Result<Option<&str>, CannotAsk>) + Send + 'static,
    ) {
        let actions: Vec<_> = choices.iter().map(|title| json!({ "title": title })).collect();
        let parameters =
            json!({ "type": INFORMATION, "message": message(text), "actions": actions });
        self.request("window/showMessageRequest", parameters, |reply| {
            on_choice(reply.as_ref().map(|choice| choice["title"].as_str()).ok_or(CannotAsk));
        });
    }
}

/// The error of an editor that has no way to put a question.
pub struct CannotAsk;

/// Some editors make a link of `[text](address)`, and a program's output must not become one.
fn message(text: &str) -> String {
    format!("judge: {}", text.replace("](", "] ("))
}

impl Editor for Client {
    fn open(&self, file: PathBuf, line: Option<usize>) {
        let mut parameters = json!({ "uri": uri::of(&file), "takeFocus": line.is_some() });
        if let Some(line) = line {
            let position = json!({ "line": line.saturating_sub(1), "character": 0 });
            parameters["selection"] = json!({ "start": position, "end": position });
        }
        // Helix can do this without announcing it, so it is simply tried.
        let client = self.clone();
        self.request("window/showDocument", parameters, move |reply| {
            if reply.is_none_or(|reply| reply["success"] != true) {
                client.show(&format!("open {}", lossy_path(&file)));
            }
        });
    }

    fn has_debugger(&self) -> bool {
        self.is_extension()
    }

    fn debug(&self, target: &DebugTarget) {
        self.notify("judge/debug", serde_json::to_value(target).unwrap_or_default());
    }
}
