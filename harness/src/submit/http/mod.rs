//! Makes HTTP requests for the judges' clients.
//!
//! No redirect is followed, so a credential goes only to the site that it is meant for. No request
//! is repeated, so a submission is made at most once.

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

/// The start of an error after which the user can safely submit again.
pub const NOTHING_SENT: &str = "nothing was sent";
const LONGEST_REQUEST: Duration = Duration::from_secs(60);
/// The most columns of a server's text that a message quotes.
const LONGEST_QUOTE: usize = 2000;
/// The most columns of a whole web page that an error quotes.
const LONGEST_PAGE_QUOTE: usize = 300;

/// The commonest HTML entities. `&amp;` is last, so that `&amp;lt;` is not decoded twice.
const ENTITIES: [(&str, &str); 7] = [
    ("&nbsp;", " "),
    ("&lt;", "<"),
    ("&gt;", ">"),
    ("&quot;", "\""),
    ("&#039;", "'"),
    ("&#39;", "'"),
    ("&amp;", "&"),
];

/// An HTTP client for one site.
pub struct Http {
    agent: Agent,
    /// Whether the latest attempt to connect succeeded. `connection.rs` sets it.
    has_connected: Arc<AtomicBool>,
    /// The name of the environment variable that chose the proxy, if one is used.
    proxy_variable: Option<String>,
    /// The name and the value of the header that says who the user is.
    credential: Option<(&'static str, String)>,
    /// The strings that [`Http::redact`] hides.
    secrets: Vec<String>,
}

/// A server's response, read to its end. Its status may be any, including an error's.
pub struct Response {
    pub status: u16,
    pub headers: HeaderMap,
    pub body: String,
}

/// What ureq returns when it has sent a request, and has not yet read the response's body.
pub type SendResult = Result<ureq::http::Response<Body>, ureq::Error>;

impl Http {
    /// Makes a client whose requests each time out after `wait`, or after a minute if that is less.
    pub fn new(site: &Address, wait: Duration) -> Result<Self> {
        let chosen = proxy::for_site(site)?;
        let proxy_variable = chosen.as_ref().map(|chosen| chosen.variable.clone());
        let has_connected = Arc::new(AtomicBool::new(false));
        let connector = connection::connector(has_connected.clone())?;
        let config = Agent::config_builder()
            .proxy(chosen.map(|chosen| chosen.proxy))
            .user_agent(concat!("judge/", env!("CARGO_PKG_VERSION")))
            .http_status_as_error(false)
            .max_redirects(0)
            // A failure on a reused connection would not tell whether the request had arrived.
            .max_idle_connections(0)
            .timeout_global(Some(wait.min(LONGEST_REQUEST)))
            .build();
        let agent = Agent::with_parts(config, connector, DefaultResolver::default());
        Ok(Self { agent, has_connected, proxy_variable, credential: None, secrets: Vec::new() })
    }

    /// Sends this header with every later request, in place of any earlier credential.
    pub fn set_credential(&mut self, header: &'static str, value: String) {
        self.credential = Some((header, value));
    }

    /// Keeps `secret` out of every message, in case the server echoes it.
    pub fn add_secret(&mut self, secret: &str) {
        if !secret.is_empty() {
            self.secrets.push(secret.to_owned());
        }
    }

    /// Makes a GET request. Only the lack of a response is an error.
    pub fn get(&self, url: &str) -> Result<Response> {
        let request = self.with_credential(self.agent.get(url));
        Response::read(request.call()).map_err(|error| self.cannot_reach(url, &error))
    }

    /// Makes a POST request that would be harmless to repeat, such as a login. `send` adds the body
    /// and sends the request.
    pub fn post(
        &self,
        url: &str,
        send: impl FnOnce(RequestBuilder<WithBody>) -> SendResult,
    ) -> Result<Response> {
        let request = self.with_credential(self.agent.post(url));
        Response::read(send(request)).map_err(|error| self.cannot_reach(url, &error))
    }

    /// Makes the POST request that creates the submission. An error says either that nothing was
    /// sent, or that the user has to look at `submissions_page` to see whether it arrived.
    pub fn submit(
        &self,
        url: &str,
        submissions_page: &str,
        send: impl FnOnce(RequestBuilder<WithBody>) -> SendResult,
    ) -> Result<Response> {
        self.has_connected.store(false, Ordering::Relaxed);
        let request = self.with_credential(self.agent.post(url));
        let cause = match Response::read(send(request)) {
            Ok(response) if response.status < 500 => return Ok(response),
            // The server may have stored the submission before it failed.
            Ok(response) => format!("the judge answered with status {}", response.status),
            Err(error) if !self.has_connected.load(Ordering::Relaxed) => {
                return Err(self.cannot_reach(url, &error).context(NOTHING_SENT));
            }
            Err(error) => format!("no reply came ({})", self.redact(&error.to_string())),
        };
        Err(delivery_unknown(&cause, submissions_page))
    }

    /// Prepares a server's text for a message: hides the user's secrets, and cuts it if it is long.
    pub fn redact(&self, text: &str) -> String {
        clip(self.hide_secrets(text).trim(), LONGEST_QUOTE)
    }

    fn hide_secrets(&self, text: &str) -> String {
        let mut text = text.to_owned();
        for secret in &self.secrets {
            text = text.replace(secret, "[hidden]");
        }
        text
    }

    /// Makes the error for a request that the server refused: `what` happened, the status, and the
    /// server's own reason.
    pub fn refusal(&self, what: &str, response: &Response) -> Diagnostic {
        let reason = self.reason_in(response);
        let separator = if reason.is_empty() { "" } else { ": " };
        Diagnostic::from_lines(&format!("{what} (status {}){separator}{reason}", response.status))
    }

    /// Finds why the server refused: the message in its JSON, or else the start of its page.
    fn reason_in(&self, response: &Response) -> String {
        if (300..400).contains(&response.status) {
            return "a redirect, which is never followed".into();
        }
        let json = response.json();
        if let Some(message) = json["message"].as_str().or(json["error"]["message"].as_str()) {
            return self.redact(message);
        }
        // A secret may be there as it is or with entities, and taking tags out could cut it in two.
        let page = self.redact(&plain_text(&self.hide_secrets(&response.body)));
        let words: Vec<&str> = page.split_whitespace().collect();
        clip(&words.join(" "), LONGEST_PAGE_QUOTE)
    }

    fn with_credential<B>(&self, request: RequestBuilder<B>) -> RequestBuilder<B> {
        match &self.credential {
            Some((header, value)) => request.header(*header, value),
            None => request,
        }
    }

    /// Makes the error for a request that got no response.
    fn cannot_reach(&self, url: &str, error: &ureq::Error) -> Error {
        let cause = self.redact(&error.to_string());
        let help = if cause.contains("certificate") {
            "to trust a private site, set SSL_CERT_FILE to its certificate, or its authority's"
                .to_owned()
        } else if let Some(name) = &self.proxy_variable {
            format!("check the proxy in {name}, or add the judge's host to NO_PROXY")
        } else {
            "check the address and your connection".to_owned()
        };
        fault(format!("cannot reach {url}: {cause}"), help)
    }
}

impl Response {
    fn read(sent: SendResult) -> Result<Self, ureq::Error> {
        let (head, mut body) = sent?.into_parts();
        let bytes = body.read_to_vec()?;
        Ok(Self {
            status: head.status.as_u16(),
            headers: head.headers,
            body: String::from_utf8_lossy(&bytes).into_owned(),
        })
    }

    /// Parses the body. A body that is not JSON gives `Null`.
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.body).unwrap_or_default()
    }

    /// The value of the first header with this name, if it is ASCII text.
    pub fn header(&self, name: &str) -> Option<&str> {
        self.headers.get(name)?.to_str().ok()
    }

    /// How long a judge that limits its rate tells us to stay away.
    pub fn demanded_pause(&self) -> Duration {
        let seconds = self.header("retry-after").and_then(|seconds| seconds.parse::<u32>().ok());
        Duration::from_secs(seconds.unwrap_or(0).into())
    }
}

/// Makes the error for a submission that was sent, but that the judge has not confirmed.
pub fn delivery_unknown(cause: &str, submissions_page: &str) -> Error {
    fault(
        format!("{cause}, so the submission may or may not have arrived"),
        format!("look at {submissions_page} before you submit again"),
    )
}

/// Turns HTML into text: replaces each tag with a space, and decodes the commonest entities.
pub fn plain_text(html: &str) -> String {
    let mut pieces = html.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        text.push(' ');
        match piece.split_once('>') {
            Some((_tag, after_tag)) => text.push_str(after_tag),
            None => text.push_str(piece),
        }
    }
    for (entity, character) in ENTITIES {
        text = text.replace(entity, character);
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_password_that_a_page_echoes_is_hidden_even_if_it_looks_like_a_tag() {
        let site = Address::parse("http://127.0.0.1:1").unwrap();
        let mut http = Http::new(&site, Duration::from_secs(1)).unwrap();
        http.add_secret("top<b>secret");
        for body in ["<p>wrong: top<b>secret</p>", "<p>wrong: top&lt;b&gt;secret</p>"] {
            let response = Response { status: 403, headers: HeaderMap::new(), body: body.into() };
            assert_eq!(http.reason_in(&response), "wrong: [hidden]");
        }
    }
}
