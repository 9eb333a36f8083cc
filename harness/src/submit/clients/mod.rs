//! One client for each judge that takes submissions from a program.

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
use crate::settings;

/// For a judge that does not say what a full score is.
const USUAL_FULL_SCORE: f64 = 100.0;

pub struct Submission {
    pub file_name: String,
    pub content: Vec<u8>,
    /// Java's or Kotlin's.
    pub main_class: Option<String>,
}

pub struct Receipt {
    id: String,
    pub link: String,
}

pub trait Client {
    /// Never to be called twice: a repeat costs the user penalty time.
    fn send(&mut self, submission: &Submission) -> Result<Receipt>;
    fn poll(&mut self, receipt: &Receipt) -> Result<Response>;
    /// `None` if the reply makes no sense.
    fn verdict(&self, receipt: &Receipt, reply: &Value) -> Option<OnlineVerdict>;
    /// The pause between questions that keeps within the judge's rate limit.
    fn poll_interval(&self) -> Duration;
}

/// What can be told of a route without credentials or the network, and so in a dry run.
pub fn check_route(route: &Route) -> Result<()> {
    match route.judge.client {
        settings::ClientKind::Kattis => _ = route.required_language()?,
        settings::ClientKind::Dmoj => {
            route.required_language()?;
            path_part(&route.problem)?;
        }
        settings::ClientKind::Cses => {
            route.contest.as_deref().map(path_part).transpose()?;
            path_part(&route.problem)?;
        }
        _ => {}
    }
    Ok(())
}

/// Finds the credentials, but does not yet use the network. `None` where only a browser will do.
pub fn for_route(route: &Route) -> Result<Option<Box<dyn Client + '_>>> {
    Ok(Some(match route.judge.client {
        settings::ClientKind::Browser | settings::ClientKind::Output => return Ok(None),
        settings::ClientKind::Kattis => Box::new(kattis::Kattis::new(route)?),
        settings::ClientKind::Domjudge => Box::new(domjudge::Domjudge::new(route)?),
        settings::ClientKind::Dmoj => Box::new(dmoj::Dmoj::new(route)?),
        settings::ClientKind::Cses => Box::new(cses::Cses::new(route)?),
    }))
}

impl Submission {
    fn attach<'a>(&'a self, form: Form<'a>, field: &'a str) -> Result<Form<'a>> {
        Ok(form.part(
            field,
            Part::bytes(&self.content)
                .file_name(&self.file_name)
                .mime_str("application/octet-stream")?,
        ))
    }
}

/// Ids are strings on some judges and numbers on others.
fn text(value: &Value) -> Option<String> {
    value.as_str().map(String::from).or_else(|| value.as_number().map(ToString::to_string))
}

fn items(list: &Value) -> impl DoubleEndedIterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Checks what is about to become part of an address.
fn path_part(name: &str) -> Result<&str> {
    if name.is_empty()
        || name.starts_with('.')
        || !name.chars().all(|c| c.is_ascii_alphanumeric() || "-_.".contains(c))
    {
        return Err(fault(
            format!("`{}` cannot be an id on the judge", name),
            "set `problem` or `contest` under [submit]",
        ));
    }
    Ok(name)
}

/// The JSON at an address, before anything has been submitted.
fn look_up(http: &Http, url: &str, help_if_refused: &str) -> Result<Value> {
    json_of(http, url, &http.get(url).context(NOTHING_SENT)?, help_if_refused)
}

fn json_of(http: &Http, url: &str, reply: &Response, help_if_refused: &str) -> Result<Value> {
    match reply {
        Response { status: 200, .. } if !reply.json().is_null() => Ok(reply.json()),
        _ => Err(http
            .refusal(&format!("{NOTHING_SENT}: cannot read {url}"), reply)
            .help(help_if_refused)
            .into()),
    }
}
