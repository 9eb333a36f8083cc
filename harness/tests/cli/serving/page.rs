//! Plays the part of the panel's page.

use std::io::{Read, Write};
use std::net::TcpStream;

use serde_json::{Value, json};

use crate::support::{Background, Workspace, eventually};

pub struct Page {
    pub port: u16,
    pub token: String,
}

/// Starts `judge ui`, and opens its page.
pub fn start(workspace: &Workspace, arguments: &str) -> (Background, Page) {
    let mut server = workspace.start(&format!("ui --no-open --no-listen --port 0 {arguments}"));
    let page = Page::at(&server.wait_for("token="));
    (server, page)
}

impl Page {
    pub fn at(address: &str) -> Self {
        let rest = address.trim().strip_prefix("http://127.0.0.1:").unwrap();
        let (port, token) = rest.split_once("/?token=").unwrap();
        Self { port: port.parse().unwrap(), token: token.into() }
    }

    /// Returns the reply's status and all of its text.
    pub fn send(&self, line: &str, headers: &str, body: &str) -> (u16, String) {
        let mut stream = TcpStream::connect(("127.0.0.1", self.port)).unwrap();
        let length = body.len();
        let head = format!("{line} HTTP/1.1\r\n{headers}\r\nContent-Length: {length}\r\n\r\n");
        stream.write_all((head + body).as_bytes()).unwrap();
        let mut reply = String::new();
        stream.read_to_string(&mut reply).unwrap();
        (reply[9..12].parse().unwrap(), reply)
    }

    /// The headers with which the page itself asks.
    pub fn headers(&self) -> String {
        let Self { port, token } = self;
        format!(
            "Host: 127.0.0.1:{port}\r\nOrigin: http://127.0.0.1:{port}\r\n\
             Authorization: Bearer {token}"
        )
    }

    /// Returns the value, or the text of the error.
    pub fn try_asking(&self, request: Value) -> Result<Value, String> {
        let route = if request["solution"].is_null() { "panel" } else { "solution" };
        let line = format!("POST /api/{route}");
        let (status, reply) = self.send(&line, &self.headers(), &request.to_string());
        assert_eq!(status, 200, "{reply}");
        let reply: Value = serde_json::from_str(reply.split_once("\r\n\r\n").unwrap().1).unwrap();
        match reply["error"]["text"].as_str() {
            Some(error) => Err(error.into()),
            None => Ok(reply["value"].clone()),
        }
    }

    #[track_caller]
    pub fn ask(&self, request: Value) -> Value {
        self.try_asking(request).unwrap()
    }

    pub fn state(&self) -> Value {
        self.ask(json!({"do": "state"}))
    }

    /// Makes a request about the current solution.
    pub fn try_acting(&self, mut request: Value) -> Result<Value, String> {
        request["solution"] = self.state()["current"]["path"].clone();
        self.try_asking(request)
    }

    #[track_caller]
    pub fn act(&self, request: Value) -> Value {
        self.try_acting(request).unwrap()
    }

    /// Waits until the state has this value at a JSON pointer, and returns that state.
    #[track_caller]
    pub fn wait_for(&self, pointer: &str, wanted: impl Into<Value>) -> Value {
        let wanted = wanted.into();
        eventually(&format!("{pointer} to be {wanted}"), || {
            Some(self.state()).filter(|state| state.pointer(pointer) == Some(&wanted))
        })
    }

    /// Waits for a finished round with these cases and verdicts, written as in `a.1=AC a.2=WA`.
    #[track_caller]
    pub fn wait_for_cases(&self, wanted: &str) -> Value {
        eventually(wanted, || {
            let state = self.state();
            let rows = state["current"]["cases"].as_array()?.iter();
            let row = |row: &Value| Some(format!("{}={}", row[0].as_str()?, row[1].as_str()?));
            let found = rows.map(row).collect::<Option<Vec<_>>>()?.join(" ");
            (found == wanted && state["current"]["round"]["phase"] == "done").then_some(state)
        })
    }

    pub fn case(&self, name: &str) -> Value {
        self.act(json!({"do": "case", "name": name}))
    }

    /// Changes a case as it is now. `request` lacks only its name and its version.
    pub fn change(&self, name: &str, mut request: Value) -> Result<Value, String> {
        let case = self.case(name);
        request["name"] = name.into();
        request["version"] = case["version"].clone();
        request["round"] = case["result"]["round"].clone();
        self.try_acting(request)
    }

    pub fn undo(&self) -> Result<Value, String> {
        self.try_asking(json!({"do": "undo"}))
    }
}
