//! Sends a submission through a judge's client, and waits for its verdict.

use std::time::{Duration, Instant};

use anyhow::{Context, Result};

use super::Route;
use super::clients::{self, Client, Receipt, Submission};
use super::judgement::Judgement;
use crate::event::{Event, Events, OnlineVerdict};
use crate::message::fault;
use crate::process::Cancel;
use crate::units::time;

/// The pause between two questions grows to this while the judge does not answer.
pub const LONGEST_PAUSE: Duration = Duration::from_secs(15);

/// A request to a server cannot be stopped, so the whole exchange has a thread of its own, and a
/// cancelled flow does not wait for it.
pub fn send(
    route: Route,
    submission: Submission,
    events: &Events,
    cancel: &Cancel,
) -> Result<Judgement> {
    let exchange = Exchange { route, events: events.clone(), cancel: cancel.child() };
    let its_cancel = exchange.cancel.clone();
    let result = cancel.wait_for(move || exchange.run(&submission));
    if cancel.is_set() {
        // The flow's own token may be cleared again, as it is when `watch` goes on.
        its_cancel.set();
        events.warn(
            "the judge may have the submission already, so look there before you send it again",
        );
    }
    result?
}

struct Exchange {
    route: Route,
    events: Events,
    cancel: Cancel,
}

impl Exchange {
    fn run(&self, submission: &Submission) -> Result<Judgement> {
        let mut client = clients::for_route(&self.route)?.context("the judge has no client")?;
        self.events.progress("sending");
        let receipt = client.send(submission)?;
        self.events.send(Event::Submitted { link: receipt.link.clone() });
        self.wait_for_verdict(&mut *client, &receipt)
    }

    /// Asks until there is a verdict, backing off while the judge does not answer.
    fn wait_for_verdict(&self, client: &mut dyn Client, receipt: &Receipt) -> Result<Judgement> {
        let deadline = Instant::now() + self.route.wait;
        let mut pause = client.poll_interval();
        let mut last_seen = String::from("sent");
        while Instant::now() + pause < deadline {
            self.events.progress(&last_seen);
            self.cancel.sleep(pause)?;
            let longer_pause = (pause * 2).min(LONGEST_PAUSE);
            let Ok(response) = client.poll(receipt) else {
                pause = longer_pause;
                last_seen = "no answer".into();
                continue;
            };
            let json = response.json();
            let verdict =
                if response.status == 200 { client.verdict(receipt, &json) } else { None };
            match verdict {
                Some(OnlineVerdict::Pending(state)) => {
                    pause = client.poll_interval();
                    last_seen = state;
                }
                Some(verdict) => {
                    return Ok(Judgement { verdict, failure: client.failure(receipt, &json) });
                }
                None => {
                    pause = longer_pause.max(response.demanded_pause());
                    last_seen = format!("no usable answer (status {})", response.status);
                }
            }
        }
        let cause = format!("no verdict within {}; last seen: {last_seen}", time(self.route.wait));
        Err(fault(
            cause,
            format!("it was submitted, so do not send it again; see {}", receipt.link),
        ))
    }
}
