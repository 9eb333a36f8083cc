//! CSES, by the API of its official client.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Client, OnlineVerdict, Receipt, Submission, USUAL_FULL_SCORE, items, path_part, text};
use crate::address::{Address, is_number};
use crate::message::fault;
use crate::submit::http::{Http, Response, delivery_unknown};
use crate::submit::{Route, credentials};

const TOKEN_HEADER: &str = "X-Auth-Token";
const TIME_TO_APPROVE: Duration = Duration::from_secs(300);
const PAUSE: Duration = Duration::from_secs(1);

pub struct Cses<'a> {
    route: &'a Route,
    site: &'a Address,
    http: Http,
    /// A course's name or a contest's number.
    set: &'a str,
}

/// Gets a new token, and waits until the user has approved it at the address that `show` is given.
pub fn log_in(site: &Address, show: impl Fn(&Address) -> Result<()>) -> Result<String> {
    let (mut http, url) = (Http::new(site, TIME_TO_APPROVE)?, site.join("api/login"));
    let reply = http.post(&url, |request| request.send_empty())?;
    let (Some(token), Some(page)) =
        (text(&reply.json()[TOKEN_HEADER]), text(&reply.json()["authentication_url"]))
    else {
        bail!("CSES gave no token (status {})", reply.status);
    };
    http.add_secret(&token);
    http.set_credential(TOKEN_HEADER, token.clone());
    show(&Address::parse(&page)?)?;
    let started = Instant::now();
    while started.elapsed() < TIME_TO_APPROVE {
        match http.get(&url)? {
            Response { status: 200, .. } => return Ok(token),
            reply if reply.json()["code"] == "pending_api_key" => std::thread::sleep(PAUSE),
            reply => return Err(http.refusal("CSES refused the login", &reply).into()),
        }
    }
    Err(fault("the login was not approved in time", "run the command again"))
}

impl<'a> Cses<'a> {
    pub fn new(route: &'a Route) -> Result<Self> {
        let site = route.site()?;
        let token = credentials::token(site, &route.judge.name, "and approve it in your browser")?;
        let mut http = Http::new(site, route.wait)?;
        http.add_secret(&token);
        http.set_credential(TOKEN_HEADER, token);
        Ok(Self {
            route,
            site,
            http,
            set: path_part(route.contest.as_deref().unwrap_or("problemset"))?,
        })
    }

    fn submissions(&self) -> String {
        let kind = if is_number(self.set) { "contests" } else { "courses" };
        self.site.join(&format!("api/{kind}/{}/submissions", self.set))
    }
}

impl Client for Cses<'_> {
    fn send(&mut self, submission: &Submission) -> Result<Receipt> {
        let task = path_part(&self.route.problem)?;
        // Nulls leave the choice to the server.
        let mut language =
            self.route.language.name.iter().flat_map(|language| language.splitn(2, '/'));
        let body = json!({
            "language": {"name": language.next(), "option": language.next()},
            "filename": submission.file_name,
            "content": BASE64_STANDARD.encode(&submission.content),
        });
        let (url, listing) = (
            format!("{}?task={task}", self.submissions()),
            self.site.join(&format!("{}/view/{task}/", self.set)),
        );
        let reply = self.http.submit(&url, &listing, |request| {
            request.content_type("application/json").send(body.to_string())
        })?;
        let refusal = self.http.refusal("CSES refused the submission", &reply);
        match (reply.status, reply.json()["id"].as_u64()) {
            (200, Some(id)) => Ok(Receipt {
                id: id.to_string(),
                link: self.site.join(&format!("{}/result/{id}/", self.set)),
            }),
            (200, None) => Err(delivery_unknown("the reply names no submission", &listing)),
            (401, _) => Err(refusal
                .help(format!("get a new token with `judge login {}`", self.route.judge.name))
                .into()),
            _ => Err(refusal.into()),
        }
    }

    fn poll(&mut self, receipt: &Receipt) -> Result<Response> {
        self.http.get(&format!("{}/{}?poll=true", self.submissions(), receipt.id))
    }

    fn verdict(&self, _: &Receipt, reply: &Value) -> Option<OnlineVerdict> {
        let said = |value: &Value| self.http.redact(&text(value).unwrap_or_default());
        if reply["pending"].as_bool()? {
            let [done, total] =
                ["finished_tests", "total_tests"].map(|key| reply["test_progress"][key].as_u64());
            let progress = done.zip(total).map(|(done, total)| format!(", case {done} of {total}"));
            return Some(OnlineVerdict::Pending(
                said(&reply["status"]).to_lowercase() + &progress.unwrap_or_default(),
            ));
        }
        let has_failed = |part: &&Value| part["verdict"] != "ACCEPTED";
        Some(match (reply["result"].as_str(), reply["score"].as_f64()) {
            (_, Some(score))
                if score < USUAL_FULL_SCORE
                    || items(&reply["feedback"]).any(|group| has_failed(&group)) =>
            {
                OnlineVerdict::Rejected(format!("Partial score: {score}"))
            }
            (Some("ACCEPTED"), _) | (None, Some(_)) => OnlineVerdict::Accepted("ACCEPTED".into()),
            (Some(_), _) => {
                let case = items(&reply["tests"])
                    .find(has_failed)
                    .map(|test| format!(", case {}", said(&test["number"])));
                OnlineVerdict::Rejected(said(&reply["result"]) + &case.unwrap_or_default())
            }
            (None, None)
                if reply["compiler"].is_string() || said(&reply["status"]).contains("COMPILE") =>
            {
                OnlineVerdict::Rejected(format!(
                    "{}\n{}",
                    said(&reply["status"]),
                    said(&reply["compiler"])
                ))
            }
            (None, None) => OnlineVerdict::Undecided(said(&reply["status"])),
        })
    }

    fn poll_interval(&self) -> Duration {
        PAUSE
    }
}
