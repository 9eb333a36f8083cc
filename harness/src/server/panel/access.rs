//! Lets in only the user who has started the panel.
//!
//! Whoever gets in can run programs, so a request has to pass three checks. Its `Host` is a name of
//! loopback, which stops a web page that has rebound its own name. Its `Origin`, if it has one, is the
//! panel itself, which stops any other page. And it has the token, which stops other users.

use std::path::Path;
use std::sync::Mutex;

use anyhow::{Result, anyhow};

use crate::files::text::read_document;
use crate::files::user_folders;
use crate::loopback::{Head, Refusal, StatusCode};
use crate::sys::Readers;
use crate::workspace::write::edit;

/// The file in the user's configuration folder from which the lasting tokens are derived.
const SECRET_FILE: &str = "panel-secret";
const NO_TOKEN: &str =
    "This needs the panel's token. Open the whole address that `judge ui` prints.";

/// A secret of 256 bits. Comparing two takes the same time wherever they differ.
#[derive(Clone, Copy, PartialEq)]
pub struct Token(blake3::Hash);

impl Token {
    pub fn random() -> Result<Self> {
        let mut bytes = [0; 32];
        getrandom::fill(&mut bytes).map_err(|error| anyhow!("cannot make a token: {error}"))?;
        Ok(Self(bytes.into()))
    }

    /// The user's token for a folder. It is the same after a restart, so that an open page recovers.
    pub fn lasting(folder: &Path) -> Result<Self> {
        let configuration = user_folders::configuration()?;
        let file = configuration.join(SECRET_FILE);
        let mut secret = read_document(&file).ok().and_then(|text| Self::parse(&text));
        if secret.is_none() {
            let new = Self::random()?;
            // Another panel may have written one just now.
            edit(&configuration, &file, Readers::OwnerOnly, |text| {
                Ok(secret.insert(text.and_then(Self::parse).unwrap_or(new)).text() + "\n")
            })?;
        }
        let secret = secret.ok_or_else(|| anyhow!("cannot make a token"))?;
        Ok(Self(blake3::keyed_hash(secret.0.as_bytes(), folder.as_os_str().as_encoded_bytes())))
    }

    fn parse(text: &str) -> Option<Self> {
        blake3::Hash::from_hex(text.trim()).ok().map(Self)
    }

    pub fn text(self) -> String {
        self.0.to_hex().to_string()
    }
}

pub struct Guard {
    pub token: Token,
    /// Tokens that open the page once.
    tickets: Mutex<Vec<Token>>,
}

impl Guard {
    pub fn new(token: Token) -> Self {
        Self { token, tickets: Mutex::default() }
    }

    /// Makes a token for a browser's command line, where other users of the machine can read it.
    pub fn issue_ticket(&self) -> Result<Token> {
        let ticket = Token::random()?;
        self.tickets.lock().expect("no thread panics").push(ticket);
        Ok(ticket)
    }

    pub fn admit(&self, head: &Head) -> Result<(), Refusal> {
        let own_origin = head.header("host").map(|host| format!("http://{host}"));
        let is_foreign = |origin: &str| Some(origin) != own_origin.as_deref();
        if own_origin.is_none()
            || head.has_foreign_host()
            || head.header("origin").is_some_and(is_foreign)
        {
            return Err(Refusal::new(StatusCode::FORBIDDEN, "This comes from another web page."));
        }

        let is_page = head.path() == "/";
        let given = if is_page {
            head.parameter("token")
        } else {
            head.header("authorization").and_then(|value| value.strip_prefix("Bearer "))
        };
        match given.and_then(Token::parse) {
            Some(given) if given == self.token || is_page && self.redeem(given) => Ok(()),
            _ => Err(Refusal::new(StatusCode::UNAUTHORIZED, NO_TOKEN)),
        }
    }

    fn redeem(&self, ticket: Token) -> bool {
        let mut tickets = self.tickets.lock().expect("no thread panics");
        tickets.extract_if(.., |issued| *issued == ticket).next().is_some()
    }
}
