//! HTTP for the judges' clients. It follows no redirect and repeats no request, so a credential goes
//! only where it is addressed, and a submission goes only once.

mod connection;
mod proxy;
mod tls;
mod trust;

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

use anyhow::{Error, Result};
use serde_json::Value;
use ureq::http::HeaderMap;
use ureq::typestate::WithBody;
use ureq::unversioned::resolver::DefaultResolver;
use ureq::{Agent, Body, RequestBuilder};

use crate::address::Address;
use crate::message::{Diagnostic, clip, fault};

pub const NOTHING_SENT: &str = "nothing was sent";
const LONGEST_REQUEST: Duration = Duration::from_secs(60);

pub struct Http {
    agent: Agent,
    has_connected: Arc<AtomicBool>,
    proxy_variable: Option<String>,
    /// The header that says who the user is.
    credential: Option<(&'static str, String)>,
    secrets: Vec<String>,
}

pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

pub type Sent = Result<ureq::http::Response<Body>, ureq::Error>;

impl Http {
    pub fn new(site: &Address, wait: Duration) -> Result<Self> {
        let (proxy_variable, proxy) = proxy::for_site(site)?.unzip();
        let has_connected = Arc::new(AtomicBool::new(false));
        let connector = connection::connector(has_connected.clone())?;
        let config = Agent::config_builder()
            .proxy(proxy)
            .user_agent(concat!("judge/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            // A failure on a reused connection would not tell whether the request had arrived.
            .max_idle_connections(0)
            .timeout_global(Some(wait.min(LONGEST_REQUEST)));
        let agent = Agent::with_parts(config.build(), connector, DefaultResolver::default());
        Ok(Self { agent, has_connected, proxy_variable, credential: None, secrets: Vec::new() })
    }

    pub fn set_credential(&mut self, header: &'static str, value: String) {
        self.credential = Some((header, value));
    }

    /// Keeps a secret out of every message, should the server echo it.
    pub fn add_secret(&mut self, secret: &str) {
        self.secrets.extend(Some(secret.to_owned()).filter(|secret| !secret.is_empty()));
    }

    pub fn get(&self, url: &str) -> Result<Response> {
        read(self.identified(self.agent.get(url)).call())
            .map_err(|error| self.unreachable(url, &error))
    }

    /// For a request that is harmless to repeat by hand.
    pub fn post(
        &self,
        url: &str,
        send: impl FnOnce(RequestBuilder<WithBody>) -> Sent,
    ) -> Result<Response> {
        read(send(self.identified(self.agent.post(url))))
            .map_err(|error| self.unreachable(url, &error))
    }

    /// For the request that makes the submission. `listing` is where the user can see if it arrived.
    pub fn submit(
        &self,
        url: &str,
        listing: &str,
        send: impl FnOnce(RequestBuilder<WithBody>) -> Sent,
    ) -> Result<Response> {
        self.has_connected.store(false, Ordering::Relaxed);
        match read(send(self.identified(self.agent.post(url)))) {
            Ok(reply) if reply.status >= 500 => Err(delivery_unknown(
                &format!("the judge answered with status {}", reply.status),
                listing,
            )),
            Ok(reply) => Ok(reply),
            Err(error) if !self.has_connected.load(Ordering::Relaxed) => {
                Err(self.unreachable(url, &error).context(NOTHING_SENT))
            }
            Err(error) => Err(delivery_unknown(
                &format!("no reply came ({})", self.redact(&error.to_string())),
                listing,
            )),
        }
    }

    /// A server's words, without the user's secrets.
    pub fn redact(&self, text: &str) -> String {
        let text = self
            .secrets
            .iter()
            .fold(text.to_owned(), |text, secret| text.replace(secret, "[hidden]"));
        clip(text.trim(), 2000)
    }

    /// The error for a reply that says no.
    pub fn refusal(&self, what: &str, reply: &Response) -> Diagnostic {
        let json = reply.json();
        let words = match json["message"].as_str().or(json["error"]["message"].as_str()) {
            _ if (300..400).contains(&reply.status) => "a redirect, which is never followed".into(),
            Some(message) => self.redact(message),
            None => clip(
                &self
                    .redact(&plain_text(&reply.body))
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" "),
                300,
            ),
        };
        let separator = if words.is_empty() { "" } else { ": " };
        Diagnostic::from_lines(&format!("{what} (status {}){separator}{words}", reply.status))
    }

    fn identified<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        self.credential.iter().fold(request, |request, (name, value)| request.header(*name, value))
    }

    fn unreachable(&self, url: &str, error: &ureq::Error) -> Error {
        let cause = self.redact(&error.to_string());
        let help = match &self.proxy_variable {
            _ if cause.contains("certificate") => {
                "to trust a private site, set SSL_CERT_FILE to its certificate, or its authority's"
                    .into()
            }
            Some(name) => format!("check the proxy in {name}, or add the judge's host to NO_PROXY"),
            None => "check the address and your connection".into(),
        };
        fault(format!("cannot reach {url}: {cause}"), help)
    }
}

impl Response {
    /// Null if it is not JSON.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }
}

pub fn delivery_unknown(cause: &str, listing: &str) -> Error {
    fault(
        format!("{cause}, so the submission may or may not have arrived"),
        format!("look at {listing} before you submit again"),
    )
}

/// HTML without its tags and the commonest entities.
pub fn plain_text(html: &str) -> String {
    let mut pieces = html.split('<');
    let first = pieces.next().unwrap_or_default().to_owned();
    let text = pieces.fold(first, |text, piece| {
        text + " " + piece.split_once('>').map_or(piece, |(_, after)| after)
    });
    let entities = [
        ("&nbsp;", " "),
        ("&lt;", "<"),
        ("&gt;", ">"),
        ("&quot;", "\""),
        ("&#039;", "'"),
        ("&#39;", "'"),
        ("&amp;", "&"),
    ];
    entities.iter().fold(text, |text, (entity, plain)| text.replace(entity, plain))
}

fn read(sent: Sent) -> Result<Response, ureq::Error> {
    let (head, mut body) = sent?.into_parts();
    Ok(Response {
        status: head.status.as_u16(),
        headers: head.headers,
        body: String::from_utf8_lossy(&body.read_to_vec()?).into_owned(),
    })
}
