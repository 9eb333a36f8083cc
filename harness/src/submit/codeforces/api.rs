//! Asks Codeforces's public API for a user's latest submissions, no more often than it allows.

use std::fs::{self, File};
use std::io::{self, Seek, Write};
use std::sync::Arc;
use std::time::{Duration, Instant};

use anyhow::Result;
use jiff::Timestamp;
use jiff::fmt::rfc2822::DateTimeParser;
use serde::Deserialize;

use super::submission::Submission;
use crate::address::Address;
use crate::files::user_folders;
use crate::message::Diagnostic;
use crate::process::{Cancel, Cancelled};
use crate::submit::http::{Http, Response};
use crate::submit::send::LONGEST_PAUSE;

/// The API takes one call in this time.
const SHORTEST_PAUSE: Duration = Duration::from_secs(2);
const LONGEST_CALL: Duration = Duration::from_secs(15);
/// How many submissions are asked for. The user may make others while this one is in the queue.
const PAGE_LENGTH: usize = 30;

pub struct Api {
    http: Arc<Http>,
    url: String,
    /// The pause after the latest call, which grows while calls fail.
    pause: Duration,
    next_call: Instant,
}

/// A user's latest submissions.
pub struct Listing {
    pub submissions: Vec<Submission>,
    /// The time of the reply by the server's clock, if it gave one.
    pub time: Option<Timestamp>,
}

/// Why a call gave no listing, in words for the user.
pub enum Trouble {
    /// The API knows no such user, so another call is of no use.
    WrongHandle(String),
    Passing(String),
}

impl Api {
    pub fn new(address: &Address, handle: &str, wait: Duration) -> Result<Self> {
        Ok(Self {
            http: Arc::new(Http::new(address, wait.min(LONGEST_CALL))?),
            url: address.join(&format!("user.status?handle={handle}&from=1&count={PAGE_LENGTH}")),
            pause: Duration::ZERO,
            next_call: Instant::now(),
        })
    }

    /// The earliest moment at which [`Self::call`] will ask again.
    pub fn next_call(&self) -> Instant {
        self.next_call
    }

    /// Waits until a call is allowed, and makes it.
    pub fn call(&mut self, cancel: &Cancel) -> Result<Result<Listing, Trouble>, Cancelled> {
        cancel.sleep(self.next_call.saturating_duration_since(Instant::now()))?;
        // If the cache cannot be written, only this flow's own calls are kept apart.
        while let Ok(Some(time_left)) = note_call(SHORTEST_PAUSE) {
            cancel.sleep(time_left)?;
        }
        let http = self.http.clone();
        let url = self.url.clone();
        let response = cancel.wait_for(move || http.get(&url))?;
        // The server counts from when a call reaches it, which may be as late as now.
        let _ = note_call(Duration::ZERO);

        let listing = match &response {
            Ok(response) => self.read(response),
            Err(error) => Err(Trouble::Passing(Diagnostic::from(error).summary())),
        };
        let longer_pause = (self.pause * 2).clamp(SHORTEST_PAUSE, LONGEST_PAUSE);
        self.pause = match (&listing, &response) {
            (Ok(_), _) => SHORTEST_PAUSE,
            (Err(_), Ok(response)) if is_over_limit(response) => {
                longer_pause.max(SHORTEST_PAUSE * 2).max(response.demanded_pause())
            }
            (Err(_), _) => longer_pause,
        };
        self.next_call = Instant::now() + self.pause;
        Ok(listing)
    }

    fn read(&self, response: &Response) -> Result<Listing, Trouble> {
        let json = response.json();
        let status = response.status;
        let comment = self.http.redact(json["comment"].as_str().unwrap_or_default());
        if json["status"] == "FAILED" && comment.starts_with("handle") {
            return Err(Trouble::WrongHandle(comment));
        }
        let trouble = if json["status"] == "OK" {
            match Vec::deserialize(&json["result"]) {
                Ok(submissions) => return Ok(Listing { submissions, time: time_of(response) }),
                Err(error) => format!("the API's list of submissions makes no sense: {error}"),
            }
        } else if !comment.is_empty() {
            format!("the API refused the call: {comment}")
        } else if json.is_null() {
            format!("the API's reply is not JSON (status {status}), as when the site is overloaded")
        } else {
            format!("the API's reply has no list of submissions (status {status})")
        };
        Err(Trouble::Passing(trouble))
    }
}

/// Whether the server has told us to call less often.
fn is_over_limit(response: &Response) -> bool {
    response.status == 429
        || !response.demanded_pause().is_zero()
        || response.body.contains("Call limit exceeded")
}

fn time_of(response: &Response) -> Option<Timestamp> {
    DateTimeParser::new().parse_timestamp(response.header("date")?).ok()
}

/// Records a call in a file that all of the user's harnesses share, since the limit is on them
/// together. If the latest call was less than `gap` ago, this returns the time left instead.
fn note_call(gap: Duration) -> Result<Option<Duration>> {
    let folder = user_folders::cache()?;
    fs::create_dir_all(&folder)?;
    let path = folder.join("latest-api-call");
    let mut file =
        File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    file.lock()?;
    let now = Timestamp::now();
    // A call that seems to be in the future was made before the clock was set back.
    if let Ok(latest) = io::read_to_string(&file)?.parse()
        && let Ok(elapsed) = Duration::try_from(now.duration_since(latest))
        && elapsed < gap
    {
        return Ok(Some(gap - elapsed));
    }
    file.set_len(0)?;
    file.rewind()?;
    write!(file, "{now}")?;
    Ok(None)
}
