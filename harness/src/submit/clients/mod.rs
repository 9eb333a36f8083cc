//! The clients of the judges that take submissions from a program, and what those clients share.

pub mod cses;
pub mod dmoj;
mod domjudge;
mod kattis;

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use ureq::unversioned::multipart::{Form, Part};

use super::Route;
use super::http::{Http, NOTHING_SENT, Response};
use crate::event::OnlineVerdict;
use crate::message::fault;
use crate::settings::ClientKind;
use crate::verdict::Verdict;

/// The full score that is assumed when a judge does not state one.
const USUAL_FULL_SCORE: f64 = 100.0;

/// The file that a client sends.
pub struct Submission {
    pub file_name: String,
    pub content: Vec<u8>,
    /// The class to run, for Java and Kotlin.
    pub main_class: Option<String>,
}

/// A judge's confirmation that it has a submission.
pub struct Receipt {
    /// The judge's id for the submission.
    id: String,
    /// The address of the submission's page.
    pub link: String,
}

/// The protocol of one kind of judge. The caller sends once, and then polls until there is a verdict.
pub trait Client {
    /// Makes the submission. Never call this twice: a repeat costs the user penalty time.
    fn send(&mut self, submission: &Submission) -> Result<Receipt>;

    /// Asks the judge for the submission's state.
    fn poll(&mut self, receipt: &Receipt) -> Result<Response>;

    /// Reads the verdict in the JSON of a poll's response. Returns `None` if that makes no sense.
    fn verdict(&self, receipt: &Receipt, json: &Value) -> Option<OnlineVerdict>;

    /// Reads how a rejected submission failed, from the same JSON. Returns `None` for a kind of
    /// failure that the harness has no verdict for.
    fn failure(&self, receipt: &Receipt, json: &Value) -> Option<Verdict>;

    /// The pause between two polls that keeps within the judge's rate limit.
    fn poll_interval(&self) -> Duration;
}

/// Checks what can be checked without credentials or the network, so that a dry run reports it too.
pub fn check_route(route: &Route) -> Result<()> {
    match route.judge.client {
        ClientKind::Kattis => {
            route.required_language()?;
        }
        ClientKind::Dmoj => {
            route.required_language()?;
            path_part(&route.problem)?;
        }
        ClientKind::Cses => {
            if let Some(contest) = &route.contest {
                path_part(contest)?;
            }
            path_part(&route.problem)?;
        }
        ClientKind::Domjudge | ClientKind::Browser | ClientKind::CphSubmit | ClientKind::Output => {
        }
    }
    Ok(())
}

/// Makes the client for a route. This reads the credentials, but does not yet use the network.
/// Returns `None` for a judge that can be used only in a browser.
pub fn for_route(route: &Route) -> Result<Option<Box<dyn Client + '_>>> {
    let client: Box<dyn Client + '_> = match route.judge.client {
        ClientKind::Browser | ClientKind::CphSubmit | ClientKind::Output => return Ok(None),
        ClientKind::Kattis => Box::new(kattis::Kattis::new(route)?),
        ClientKind::Domjudge => Box::new(domjudge::Domjudge::new(route)?),
        ClientKind::Dmoj => Box::new(dmoj::Dmoj::new(route)?),
        ClientKind::Cses => Box::new(cses::Cses::new(route)?),
    };
    Ok(Some(client))
}

impl Submission {
    /// Adds the file to a multipart form, as the field called `field`.
    fn attach<'a>(&'a self, form: Form<'a>, field: &'a str) -> Result<Form<'a>> {
        let file = Part::bytes(&self.content)
            .file_name(&self.file_name)
            .mime_str("application/octet-stream")?;
        Ok(form.part(field, file))
    }
}

/// Reads a JSON string or number as text. An id is a string on some judges and a number on others.
fn text(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.clone()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

/// Returns `name` if it is safe as one segment of an address. A name with `/`, `?` or `..` could
/// send the request, and the user's credentials, to another page.
fn path_part(name: &str) -> Result<&str> {
    let has_safe_characters = name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c));
    if name.is_empty() || name.starts_with('.') || !has_safe_characters {
        return Err(fault(
            format!("`{name}` cannot be an id on the judge"),
            "set `problem` or `contest` under [submit]",
        ));
    }
    Ok(name)
}

/// Gets the JSON at `url`. Use this only before submitting, as its errors say that nothing was sent.
fn look_up(http: &Http, url: &str, help_if_refused: &str) -> Result<Value> {
    let response = http.get(url).context(NOTHING_SENT)?;
    json_of(http, url, &response, help_if_refused)
}

/// Reads the JSON in a response from `url`, with the same errors as [`look_up`].
fn json_of(http: &Http, url: &str, response: &Response, help_if_refused: &str) -> Result<Value> {
    let json = response.json();
    if response.status == 200 && !json.is_null() {
        return Ok(json);
    }
    let refusal = http.refusal(&format!("{NOTHING_SENT}: cannot read {url}"), response);
    Err(refusal.help(help_if_refused).into())
}
