//! Plays the part of an editor, at the other end of `judge lsp`.

use std::io::BufReader;
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;

use lsp_server::Message;
use serde_json::{Value, json};

use crate::support::{JUDGE, Workspace, eventually};

pub struct Editor<'a> {
    workspace: &'a Workspace,
    server: Child,
    /// What the server has sent, less what a test has already taken.
    inbox: Arc<Mutex<Vec<Value>>>,
    last_id: i32,
}

impl<'a> Editor<'a> {
    pub fn start(workspace: &'a Workspace, options: Value) -> Self {
        let mut command = workspace.command(JUDGE);
        let mut server = command.arg("lsp").stdin(Stdio::piped()).spawn().unwrap();
        let inbox = Arc::<Mutex<Vec<Value>>>::default();
        let mut stdout = BufReader::new(server.stdout.take().unwrap());
        let its_inbox = inbox.clone();
        thread::spawn(move || {
            while let Ok(Some(message)) = Message::read(&mut stdout) {
                its_inbox.lock().unwrap().push(serde_json::to_value(message).unwrap());
            }
        });
        let mut editor = Self { workspace, server, inbox, last_id: 0 };
        let parameters = json!({
            "rootUri": editor.uri(""),
            "capabilities": {"window": {"workDoneProgress": true}},
            "initializationOptions": options,
        });
        editor.request("initialize", parameters);
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn uri(&self, file: &str) -> String {
        let path = self.workspace.path(file).to_string_lossy().replace('\\', "/");
        let escaped = path.replace(' ', "%20").replace(',', "%2C").replace('树', "%E6%A0%91");
        format!("file:///{}", escaped.trim_start_matches('/'))
    }

    pub fn send(&mut self, message: Value) {
        let message: Message = serde_json::from_value(message).unwrap();
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    pub fn notify(&mut self, method: &str, parameters: Value) {
        self.send(json!({"method": method, "params": parameters}));
    }

    /// Returns the whole response.
    pub fn request(&mut self, method: &str, parameters: Value) -> Value {
        self.last_id += 1;
        let id = self.last_id;
        self.send(json!({"id": id, "method": method, "params": parameters}));
        self.take(method, |message| message["id"] == id && message["method"].is_null())
    }

    pub fn about(&self, file: &str) -> Value {
        json!({"textDocument": {"uri": self.uri(file)}})
    }

    pub fn save(&mut self, file: &str, text: &str) {
        self.workspace.write(file, text);
        self.notify("textDocument/didSave", self.about(file));
    }

    pub fn execute(&mut self, command: &str, file: &str) -> Value {
        let parameters = json!({"command": command, "arguments": [self.uri(file)]});
        self.request("workspace/executeCommand", parameters)
    }

    #[track_caller]
    fn take(&self, what: &str, is_wanted: impl Fn(&Value) -> bool) -> Value {
        eventually(what, || {
            let mut inbox = self.inbox.lock().unwrap();
            let index = inbox.iter().position(&is_wanted)?;
            Some(inbox.remove(index))
        })
    }

    /// Waits for a message with this method and this text in it.
    #[track_caller]
    pub fn expect(&self, method: &str, text: &str) -> Value {
        self.take(text, |message| message["method"] == method && message.to_string().contains(text))
    }

    /// Waits for marks that have this text, and returns the line of that one, counted from 1.
    #[track_caller]
    pub fn line_marked(&self, file: &str, text: &str) -> u64 {
        let published = self.take(text, |message| {
            let parameters = &message["params"];
            parameters["uri"] == self.uri(file)
                && parameters["diagnostics"].to_string().contains(text)
        });
        let marks = published["params"]["diagnostics"].as_array().unwrap();
        let mark = marks.iter().find(|mark| mark["message"].as_str().unwrap().contains(text));
        mark.unwrap()["range"]["start"]["line"].as_u64().unwrap() + 1
    }

    pub fn unread(&self) -> Vec<Value> {
        self.inbox.lock().unwrap().clone()
    }

    /// Closes the connection without a word, and returns the server's exit code.
    pub fn leave(&mut self) -> Option<i32> {
        drop(self.server.stdin.take());
        eventually("the server to end", || self.server.try_wait().unwrap()).code()
    }
}

impl Drop for Editor<'_> {
    fn drop(&mut self) {
        let _ = self.server.kill();
        let _ = self.server.wait();
    }
}
