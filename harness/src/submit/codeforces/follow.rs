//! Finds the submission that a browser has made, and follows it to its verdict.
//!
//! The browser gives us no id. So the user's submissions are listed before the file is handed over,
//! and the first later one to the same problem is taken for it.

use std::time::{Duration, Instant};

use anyhow::{Context, Error, Result};
use jiff::Timestamp;

use super::api::{Api, Listing, Trouble};
use super::submission::{ProblemId, Submission};
use crate::address::Address;
use crate::event::{Event, Events, OnlineVerdict};
use crate::message::fault;
use crate::process::{Cancel, Cancelled};
use crate::submit::Route;
use crate::submit::http::NOTHING_SENT;
use crate::submit::judgement::Judgement;
use crate::submit::send::LONGEST_PAUSE;
use crate::units::time;

/// The file waits for the list of earlier submissions, so no new call for that is made after this.
const PATIENCE_BEFORE_SENDING: Duration = Duration::from_secs(10);
/// A submission that the API lists late was made this many seconds before the list that lacked it. A
/// smaller or a greater difference shows only that two of the site's clocks disagree.
const SECONDS_LATE: std::ops::Range<i64> = 3..600;

/// Whose submission to follow, and to which problem.
pub struct Account {
    judge: String,
    handle: String,
    api: Address,
    /// The problem's page, on the mirror that the user reads it on.
    page: Address,
    code: String,
    problem: ProblemId,
    wait: Duration,
}

/// Who presses the button of the judge's form.
#[derive(Clone, Copy)]
pub enum Submitter {
    Extension,
    User,
}

pub struct Follower<'a> {
    account: &'a Account,
    events: &'a Events,
    cancel: &'a Cancel,
    api: Api,
    /// What there was before the file was handed over. It is absent if the API would not say.
    before: Option<Before>,
    /// The id of the submission that is followed, once it has appeared.
    id: Option<u64>,
    /// The troubles that the user has been warned of. None is repeated.
    troubles: Vec<String>,
}

/// What tells an earlier submission from a new one.
#[derive(Clone, Copy)]
struct Before {
    greatest_id: Option<u64>,
    time: Option<Timestamp>,
}

impl Account {
    /// Returns `None` if the verdict is not to be followed, or cannot be.
    pub fn of(route: &Route, events: &Events) -> Result<Option<Self>> {
        let judge = &route.judge.name;
        let handle = route.judge.handle.as_deref().unwrap_or_default().trim();
        if handle.is_empty() {
            return Ok(None);
        }
        let Some(api) = &route.judge.api else {
            events
                .warn(format!("`handle` is ignored, because {judge} has no API for its verdicts"));
            return Ok(None);
        };
        if !handle.chars().all(|c| c.is_ascii_alphanumeric() || "_-.".contains(c)) {
            return Err(fault(
                format!("{NOTHING_SENT}: `{handle}` cannot be a handle"),
                handle_help(judge),
            ));
        }
        let code = &route.problem;
        let Some(problem) = ProblemId::parse(code) else {
            events.warn(format!(
                "the verdict is not followed, because `{code}` is no problem's code, such as 2044A; \
                 set `url` to the problem's own page"
            ));
            return Ok(None);
        };
        Ok(Some(Self {
            judge: judge.clone(),
            handle: handle.to_owned(),
            api: Address::parse(api).with_context(|| format!("`api` under [judges.{judge}]"))?,
            page: route.site()?.clone(),
            code: code.clone(),
            problem,
            wait: route.wait,
        }))
    }

    fn link_to(&self, id: u64) -> String {
        let group = self.page.segment_after(&["group"]);
        self.page.root().join(&self.problem.path_of_submission(id, group))
    }

    /// The help for when it is not known whether the judge has the file.
    fn where_to_look(&self) -> String {
        let page = self.page.root().join(&format!("submissions/{}", self.handle));
        format!("look at {page} before you submit again")
    }
}

fn handle_help(judge: &str) -> String {
    format!("set `handle` under [judges.{judge}] to your name on the site, or remove it")
}

impl<'a> Follower<'a> {
    /// Lists the earlier submissions. An API that is down must not keep the user from submitting, so
    /// only a wrong handle is an error.
    pub fn start(account: &'a Account, events: &'a Events, cancel: &'a Cancel) -> Result<Self> {
        let api = Api::new(&account.api, &account.handle, account.wait)?;
        let mut follower =
            Self { account, events, cancel, api, before: None, id: None, troubles: Vec::new() };
        events.progress("looking at your earlier submissions");
        let deadline = Instant::now() + PATIENCE_BEFORE_SENDING.min(account.wait);
        loop {
            if let Some(listing) = follower.call().context(NOTHING_SENT)? {
                let greatest_id = listing.submissions.iter().map(|submission| submission.id).max();
                follower.before = Some(Before { greatest_id, time: listing.time });
                break;
            }
            if follower.api.next_call() >= deadline {
                break;
            }
        }
        events.progress("");
        Ok(follower)
    }

    /// Waits for the submission to appear, and then for its verdict.
    pub fn follow(mut self, submitter: Submitter) -> Result<Judgement> {
        let Some(before) = self.before else {
            return Err(fault(
                "the verdict is not followed: without a list of your earlier submissions, \
                 one of them could be taken for this one",
                self.account.where_to_look(),
            ));
        };
        let mut state = String::from(match submitter {
            Submitter::Extension => "waiting for the submission to appear",
            Submitter::User => "waiting for you to submit it; Ctrl-C stops waiting",
        });
        self.events.progress(&state);
        let deadline = Instant::now() + self.account.wait;
        while self.api.next_call() < deadline {
            let listing = match self.call() {
                Ok(Some(listing)) => listing,
                Ok(None) => continue,
                Err(error) => return Err(self.stopped_by(error)),
            };
            let Some(submission) = self.find(&listing, before) else { continue };
            let judgement = submission.judgement(&self.account.link_to(submission.id));
            let OnlineVerdict::Pending(new_state) = judgement.verdict else { return Ok(judgement) };
            if new_state != state {
                state = new_state;
                self.events.progress(&state);
            }
        }
        let Account { handle, code, wait, .. } = self.account;
        let pause = self.api.next_call().saturating_duration_since(Instant::now());
        let cause = match self.id {
            _ if pause > LONGEST_PAUSE => {
                format!(
                    "the verdict is unknown: the API takes no call for the next {}",
                    time(pause)
                )
            }
            Some(_) => format!("no verdict within {}; last seen: {state}", time(*wait)),
            None => {
                format!("no new submission to {code} by {handle} was seen within {}", time(*wait))
            }
        };
        Err(fault(cause, self.advice()))
    }

    /// Makes one call. Returns `None`, and warns, if it failed in a way that may pass.
    fn call(&mut self) -> Result<Option<Listing>> {
        match self.api.call(self.cancel)? {
            Ok(listing) => Ok(Some(listing)),
            Err(Trouble::WrongHandle(comment)) => {
                let Account { judge, handle, .. } = self.account;
                Err(fault(
                    format!("{judge} does not know the handle `{handle}` ({comment})"),
                    handle_help(judge),
                ))
            }
            Err(Trouble::Passing(trouble)) => {
                if !self.troubles.contains(&trouble) {
                    self.events.warn(&trouble);
                    self.troubles.push(trouble);
                }
                Ok(None)
            }
        }
    }

    /// Finds our submission in a listing. Once it has appeared, no other is ever taken for it.
    fn find<'l>(&mut self, listing: &'l Listing, before: Before) -> Option<&'l Submission> {
        let submissions = listing.submissions.iter();
        if let Some(id) = self.id {
            return submissions.into_iter().find(|submission| submission.id == id);
        }
        let problem = &self.account.problem;
        let new: Vec<_> =
            submissions.filter(|own| own.is_to(problem) && !before.has(own)).collect();
        let first = *new.iter().min_by_key(|submission| submission.id)?;
        self.id = Some(first.id);
        self.events.send(Event::Submitted { link: self.account.link_to(first.id) });
        if new.len() > 1 {
            let code = &self.account.code;
            self.events
                .warn(format!("{code} has {} new submissions; this is the first", new.len()));
        }
        Some(first)
    }

    /// Adds to an error what the user has to know: whether the judge has the file.
    fn stopped_by(&self, error: Error) -> Error {
        // The error of a cancelled flow is not shown, so this is a warning of its own.
        let why = if error.is::<Cancelled>() {
            "stopped waiting for the verdict"
        } else {
            "the verdict is unknown"
        };
        self.events.warn(format!("{why}; {}", self.advice()));
        error
    }

    fn advice(&self) -> String {
        match self.id {
            Some(id) => {
                let link = self.account.link_to(id);
                format!("it was submitted, so do not send it again; see {link}")
            }
            None => self.account.where_to_look(),
        }
    }
}

impl Before {
    /// Whether a submission was made before the file was handed over.
    fn has(self, submission: &Submission) -> bool {
        let is_listed_late = match (self.time, submission.creation_time_seconds) {
            (Some(listed), Some(made)) => {
                SECONDS_LATE.contains(&listed.as_second().saturating_sub(made))
            }
            _ => false,
        };
        Some(submission.id) <= self.greatest_id || is_listed_late
    }
}
