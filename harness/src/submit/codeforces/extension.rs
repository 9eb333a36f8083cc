//! Gives a file to the browser extension cph-submit.
//!
//! The extension asks one port of this machine for a job every three seconds, and submits whatever it
//! gets without a question. It posts a job with an address that it does not know to a form with no
//! problem chosen, and one with an unknown language with none, so neither is ever offered.

use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use serde::Serialize;

use crate::address::{Address, is_number};
use crate::cache::outbox::{self, Offer};
use crate::event::{Event, Events, Withdrawal};
use crate::import::listener::{BriefListener, Listener};
use crate::message::Diagnostic;
use crate::process::{CANCEL_LATENCY, Cancel};
use crate::settings::OnlineJudge;
use crate::submit::Route;
use crate::submit::http::NOTHING_SENT;
use crate::submit::one_file::OneFile;
use crate::units::time;

const USUAL_PORT: u16 = 27121;
/// The only site of Codeforces's on which the extension is allowed to fill in a form.
const SITE: &str = "https://codeforces.com";
/// A browser that is running asks several times within this.
const USUAL_EXPIRY: Duration = Duration::from_secs(15);
/// Another harness takes a moment between binding the port and saying that it serves it.
const TIME_TO_CLAIM_PORT: Duration = Duration::from_secs(1);

/// What the extension is given.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct Job {
    /// This is always false. A reply in which it is true means that there is no job.
    empty: bool,
    /// The problem's page, which alone decides where the file goes.
    url: String,
    problem_name: String,
    language_id: u32,
    source_code: String,
}

/// Why there is no job for the extension.
pub enum Obstacle {
    /// The extension cannot do it, for this reason, but the user can.
    NeedsClipboard(String),
    /// The settings have to be changed first.
    Mistake(Error),
}

impl Job {
    /// Makes the job of the bytes that were checked, whatever has been saved since.
    pub fn new(route: &Route, file: &OneFile) -> Result<Self, Obstacle> {
        let needs_clipboard = |reason: String| Err(Obstacle::NeedsClipboard(reason));
        let page = route.site().map_err(Obstacle::Mistake)?;
        if page.origin() != SITE {
            return needs_clipboard(format!(
                "cph-submit works on {SITE}, not on {}",
                page.origin()
            ));
        }
        let Some(url) = handled_address(page) else {
            return needs_clipboard(format!("cph-submit does not know {page} as a problem's page"));
        };
        let code = page.problem_code(&route.judge).unwrap_or_default();
        if !code.eq_ignore_ascii_case(&route.problem) {
            let problem = &route.problem;
            return needs_clipboard(format!("cph-submit would submit to {page}, not to {problem}"));
        }
        let source_code = match String::from_utf8(file.content.clone()) {
            Ok(text) if !text.is_empty() => text,
            Ok(_) => return needs_clipboard("cph-submit takes no empty file".into()),
            Err(_) => return needs_clipboard("cph-submit takes only a file in UTF-8".into()),
        };
        let language_id =
            route.language.id(&route.judge, &file.setup).map_err(Obstacle::Mistake)?;
        Ok(Self { empty: false, url, problem_name: code.to_uppercase(), language_id, source_code })
    }

    /// Waits for the extension to collect the job, and returns whether it did. If it did not, it
    /// never will, and the user has been told why.
    pub fn offer(&self, judge: &OnlineJudge, events: &Events, cancel: &Cancel) -> Result<bool> {
        let expiry = judge.expiry.unwrap_or(USUAL_EXPIRY);
        let mut port = ExtensionPort { number: judge.port.unwrap_or(USUAL_PORT), own: None };
        let withdrawal = match port.ensure_served(cancel).context(NOTHING_SENT)? {
            None => self.wait_at(&mut port, expiry, events, cancel).context(NOTHING_SENT)?,
            reason => reason,
        };
        events.progress("");
        match withdrawal {
            None => events.send(Event::SubmissionCollected { page: self.url.clone() }),
            Some(reason) => {
                events.send(Event::SubmissionWithdrawn { reason });
                events.warn(explain(reason, port.number, expiry));
            }
        }
        port.release(events);
        Ok(withdrawal.is_none())
    }

    /// Offers the job at a port that is served. Returns why it was withdrawn, unless it was collected.
    fn wait_at(
        &self,
        port: &mut ExtensionPort,
        expiry: Duration,
        events: &Events,
        cancel: &Cancel,
    ) -> Result<Option<Withdrawal>> {
        let offer = Offer::new(port.number, &serde_json::to_string(self)?, expiry)?;
        events.send(Event::SubmissionOffered { port: port.number });
        events.progress("waiting for cph-submit to collect it");
        let ending = wait_for_collection(&offer, port, cancel);
        // The extension may have come just as the wait ended, so only this says what happened.
        if offer.close() { Ok(None) } else { ending.map(Some) }
    }
}

/// The page's address in the form that the extension needs, if it is a kind of page that it handles.
fn handled_address(page: &Address) -> Option<String> {
    let segments = page.segments();
    let (index, before_index) = segments.split_last()?;
    let contest = match before_index {
        ["contest" | "gym", contest, "problem"]
        | ["group", _, "contest", contest, "problem"]
        | ["edu", "course", _, "lesson", _, _, "practice", "contest", contest, "problem"]
        | ["problemset", "problem" | "gymProblem", contest]
        | ["problemsets", "acmsguru", "problem", contest] => contest,
        _ => return None,
    };
    // The site takes `0` for a contest's first problem, and `a` for `A`. Its form has neither.
    let is_index = *index != "0" && index.chars().all(|c| c.is_ascii_alphanumeric());
    if !is_number(contest) || !is_index {
        return None;
    }
    Some(format!("{SITE}/{}/{}", before_index.join("/"), index.to_uppercase()))
}

/// Waits until the job is collected or has to be withdrawn, and returns the reason for the latter.
fn wait_for_collection(
    offer: &Offer,
    port: &mut ExtensionPort,
    cancel: &Cancel,
) -> Result<Withdrawal> {
    while !offer.is_collected() && !offer.has_expired() {
        // The harness that served the port may have ended meanwhile.
        if let Some(reason) = port.ensure_served(cancel)? {
            return Ok(reason);
        }
        if cancel.sleep(CANCEL_LATENCY).is_err() {
            return Ok(Withdrawal::Cancelled);
        }
    }
    Ok(Withdrawal::NotCollected)
}

fn explain(reason: Withdrawal, port: u16, expiry: Duration) -> Diagnostic {
    match reason {
        Withdrawal::PortTaken => Diagnostic::new(format!(
            "{NOTHING_SENT}: cph-submit asks at port {port}, which another program holds, most likely CPH"
        ))
        .help("turn CPH off in your editor, or close the editor"),
        Withdrawal::NotCollected => Diagnostic::new(format!(
            "{NOTHING_SENT}: cph-submit did not collect the file within {}, so it is withdrawn",
            time(expiry)
        ))
        .help("check that your browser is open on this machine, with the extension turned on"),
        Withdrawal::Cancelled => Diagnostic::new(format!(
            "{NOTHING_SENT}: the file was withdrawn before cph-submit collected it"
        )),
    }
}

/// The port at which the extension asks. Any of the user's harnesses that listens there gives out the
/// job, so this flow listens only if none does.
struct ExtensionPort {
    number: u16,
    own: Option<BriefListener>,
}

impl ExtensionPort {
    /// Listens on the port unless a harness does already. Returns the reason if nobody can.
    fn ensure_served(&mut self, cancel: &Cancel) -> Result<Option<Withdrawal>> {
        let started = Instant::now();
        while self.own.is_none() && !outbox::is_served(self.number) {
            if let Ok(listener) = Listener::bind(Some(self.number)) {
                self.number = listener.port;
                self.own = Some(listener.serve_briefly()?);
            } else if started.elapsed() > TIME_TO_CLAIM_PORT {
                return Ok(Some(Withdrawal::PortTaken));
            } else if cancel.sleep(CANCEL_LATENCY).is_err() {
                return Ok(Some(Withdrawal::Cancelled));
            }
        }
        Ok(None)
    }

    /// Frees the port, and tells of what else came to it. Competitive Companion posts there too.
    fn release(self, events: &Events) {
        let Some(listener) = self.own else { return };
        for task in listener.stop() {
            match task {
                Ok(task) => {
                    let cause = format!(
                        "Competitive Companion sent `{}` to port {}, and `submit` does not save problems",
                        task.title(),
                        self.number
                    );
                    let help =
                        "if it has not arrived by another port, send it again to `judge listen`";
                    events.warn(Diagnostic::new(cause).help(help));
                }
                Err(refusal) => events.warn(&refusal),
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn handled(path: &str) -> Option<String> {
        let address = handled_address(&Address::parse(&format!("{SITE}/{path}")).unwrap())?;
        Some(address[SITE.len() + 1..].to_owned())
    }

    #[test]
    fn only_a_page_that_the_extension_can_submit_to_is_handled() {
        for path in [
            "contest/2044/problem/F2",
            "gym/104000/problem/12",
            "group/xY/contest/7/problem/C",
            "edu/course/2/lesson/6/1/practice/contest/283911/problem/A",
            "problemset/problem/2044/A",
            "problemset/gymProblem/104000/B",
            "problemsets/acmsguru/problem/99999/100",
        ] {
            assert_eq!(handled(path).as_deref(), Some(path));
        }
        assert_eq!(handled("contest/1//problem/a/?locale=ru#x").unwrap(), "contest/1/problem/A");
        for path in [
            "",
            "contest/2044",
            "contest/2044/problems",
            "contest/2044/problem/0",
            "contest/x/problem/A",
            "contest/2044/problem/A%20",
            "gym/104000/attachments/download/1/a.pdf",
            "problemset/status/2044/problem/A",
        ] {
            assert_eq!(handled(path), None, "{path}");
        }
    }
}
