//! Submits to a judge whose form only a browser may use: through the extension cph-submit if the user
//! has chosen that, and otherwise by way of the clipboard.

use anyhow::Result;

use super::check::SubmitCheck;
use super::codeforces::{Account, Follower, Job, Obstacle, Submitter};
use super::{Question, Route, browser, declined};
use crate::event::{Event, Events};
use crate::process::Cancel;
use crate::settings::ClientKind;
use crate::verdict::Status;

/// A submission that is ready to go to the browser.
pub struct InBrowser<'a> {
    route: &'a Route,
    check: &'a SubmitCheck,
    events: &'a Events,
    /// What the extension is given, if it is used.
    job: Option<Job>,
    /// Whose submissions to look at for the verdict, if it is followed.
    account: Option<Account>,
}

impl<'a> InBrowser<'a> {
    /// Works out all that needs no network, so that a dry run finds the same mistakes. Returns `None`
    /// for a judge that has a client.
    pub fn plan(
        route: &'a Route,
        check: &'a SubmitCheck,
        events: &'a Events,
    ) -> Result<Option<Self>> {
        if !route.judge.client.uses_browser() {
            return Ok(None);
        }
        let mut job = None;
        if route.judge.client == ClientKind::CphSubmit {
            match Job::new(route, &check.file) {
                Ok(made) => job = Some(made),
                Err(Obstacle::NeedsClipboard(reason)) => {
                    events.note(format!("{reason}, so the clipboard is used"));
                }
                Err(Obstacle::Mistake(error)) => return Err(error),
            }
        }
        let account = Account::of(route, events)?;
        Ok(Some(Self { route, check, events, job, account }))
    }

    pub fn submit(
        &self,
        cancel: &Cancel,
        confirm: &mut dyn FnMut(Question) -> Result<bool>,
    ) -> Result<Status> {
        if let Some(job) = &self.job {
            if !confirm(Question::SendThroughExtension)? {
                return Ok(declined(self.events));
            }
            let follower = self.start_following(cancel)?;
            if job.offer(&self.route.judge, self.events, cancel)? {
                return self.finish(follower, Submitter::Extension);
            }
            cancel.check()?;
        }
        if !confirm(Question::HandOver)? {
            return Ok(declined(self.events));
        }
        let follower = self.start_following(cancel)?;
        self.events.send(Event::HandedOver(browser::hand_over(self.route, &self.check.file)?));
        self.mention_extension();
        self.finish(follower, Submitter::User)
    }

    /// Notes the user's earlier submissions. This comes after each question, since they may have
    /// submitted something else while it was open.
    fn start_following(&'a self, cancel: &'a Cancel) -> Result<Option<Follower<'a>>> {
        let follower =
            self.account.as_ref().map(|account| Follower::start(account, self.events, cancel));
        if cancel.is_set() {
            self.events.note("nothing was sent");
        }
        cancel.check()?;
        follower.transpose()
    }

    fn finish(&self, follower: Option<Follower>, submitter: Submitter) -> Result<Status> {
        match follower {
            Some(follower) => Ok(follower.follow(submitter)?.report(self.check, self.events)),
            None => Ok(Status::Passed),
        }
    }

    /// Tells a user who pastes by hand that the extension could have sent this file.
    fn mention_extension(&self) {
        let judge = &self.route.judge;
        let could_send =
            !matches!(Job::new(self.route, &self.check.file), Err(Obstacle::NeedsClipboard(_)));
        if judge.client == ClientKind::Browser && could_send {
            self.events.note(format!(
                "the browser extension cph-submit can do this for you: \
                 set `client = \"cph-submit\"` under [judges.{}]",
                judge.name
            ));
        }
    }
}
