//! DOMjudge's REST API.

use std::time::Duration;

use anyhow::Result;
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use ureq::unversioned::multipart::Form;

use super::{
    Client, OnlineVerdict, Receipt, Submission, USUAL_FULL_SCORE, items, look_up, path_part, text,
};
use crate::address::Address;
use crate::message::fault;
use crate::submit::http::{Http, Response, delivery_unknown};
use crate::submit::{Route, credentials};

pub struct Domjudge<'a> {
    route: &'a Route,
    site: &'a Address,
    http: Http,
    /// The contest's address in the API, and its kinds of verdict, once they have been looked up.
    contest: String,
    verdicts: Value,
    /// Absent in a contest that gives no scores.
    full_score: Option<f64>,
}

impl<'a> Domjudge<'a> {
    pub fn new(route: &'a Route) -> Result<Self> {
        let site = route.site()?;
        let mut http = Http::new(site, route.wait)?;
        // Some contests know a team by its address, so there may be no credentials. If there are,
        // they go unasked: without them, private contests are simply missing from the replies.
        if let Some((login, password)) = credentials::netrc(site, route.is_users_choice)? {
            let encoded = BASE64_STANDARD.encode(format!("{login}:{password}"));
            http.add_secret(&encoded);
            http.add_secret(&password);
            http.set_credential("Authorization", format!("Basic {encoded}"));
        }
        Ok(Self {
            route,
            site,
            http,
            contest: String::new(),
            verdicts: Value::Null,
            full_score: None,
        })
    }

    fn login_help(&self) -> String {
        format!(
            "put your team's account in ~/.netrc: `machine {} login USER password SECRET`",
            self.site.host
        )
    }

    /// The server takes only ids, while people know contests, problems and languages by other names.
    fn resolve(&self, list_url: &str, kind: &str, wanted: Option<&str>) -> Result<Value> {
        let list = look_up(&self.http, list_url, &self.login_help())?;
        let is_called = |item: &Value, key: &str| {
            let mut names = items(&item[key]).chain([&item[key]]).filter_map(text);
            wanted.is_some_and(|wanted| names.any(|name| name.eq_ignore_ascii_case(wanted)))
        };
        // A label goes first: in old versions, one problem's id can be another's label.
        let named = ["label", "id", "shortname", "extensions", "name"]
            .iter()
            .find_map(|key| items(&list).find(|item| is_called(item, key)));
        let only = items(&list).next().filter(|_| wanted.is_none() && items(&list).count() == 1);
        named.or(only).cloned().ok_or_else(|| {
            let choices: Vec<_> = items(&list)
                .filter_map(|item| {
                    ["label", "shortname", "id"].iter().find_map(|key| text(&item[key]))
                })
                .collect();
            let cause = wanted.map_or(format!("cannot tell which {kind} you mean"), |wanted| {
                format!("the judge has no {kind} `{}`", wanted)
            });
            let help = match choices.is_empty() {
                true => format!(
                    "it lists none; the contest may not have started, or else {}",
                    self.login_help()
                ),
                false => format!(
                    "set `{kind}` under [submit] to one of: {}",
                    self.http.redact(&choices.join(", "))
                ),
            };
            fault(format!("nothing was sent: {cause}"), help)
        })
    }
}

impl Client for Domjudge<'_> {
    fn send(&mut self, submission: &Submission) -> Result<Receipt> {
        let id = |item: &Value| text(&item["id"]).unwrap_or_default();
        let contests = self.site.join("api/v4/contests");
        let contest = self.resolve(&contests, "contest", self.route.contest.as_deref())?;
        self.contest = format!("{contests}/{}", path_part(&id(&contest))?);
        let url = |list: &str| format!("{}/{list}", self.contest);
        let problem = self.resolve(&url("problems"), "problem", Some(&self.route.problem))?;
        self.full_score = (contest["scoreboard_type"] != "pass-fail")
            .then(|| number(&problem["max_score"]).unwrap_or(USUAL_FULL_SCORE));
        let language =
            self.route.language.name.as_deref().or(submission.file_name.rsplit('.').next());
        let language = self.resolve(&url("languages"), "language", language)?;
        self.verdicts =
            self.http.get(&url("judgement-types")).map(|reply| reply.json()).unwrap_or_default();

        let (problem_id, language_id) = (id(&problem), id(&language));
        let mut form = Form::new().text("problem", &problem_id).text("language", &language_id);
        if language["entry_point_required"] == true {
            form = form.text(
                "entry_point",
                submission.main_class.as_ref().unwrap_or(&submission.file_name),
            );
        }
        let (form, listing) = (submission.attach(form, "code[]")?, self.site.join("team"));
        let reply =
            self.http.submit(&url("submissions"), &listing, |request| request.send(form))?;
        let refusal = self.http.refusal("DOMjudge refused the submission", &reply);
        // Version 7.3 replies with the id alone.
        match (
            reply.status,
            text(&reply.json()["id"])
                .or_else(|| text(&reply.json()))
                .filter(|id| path_part(id).is_ok()),
        ) {
            (200..300, Some(id)) => {
                Ok(Receipt { link: self.site.join(&format!("team/submission/{id}")), id })
            }
            (200..300, None) => Err(delivery_unknown("the reply names no submission", &listing)),
            (401 | 403, _) => Err(refusal.help(self.login_help()).into()),
            _ => Err(refusal.into()),
        }
    }

    fn poll(&mut self, receipt: &Receipt) -> Result<Response> {
        self.http.get(&format!("{}/judgements?submission_id={}", self.contest, receipt.id))
    }

    fn verdict(&self, receipt: &Receipt, reply: &Value) -> Option<OnlineVerdict> {
        let counts = |judgement: &&Value| {
            text(&judgement["submission_id"]).as_ref() == Some(&receipt.id)
                && judgement["valid"] != false
                && judgement["current"] != false
        };
        let judgement = reply.as_array()?.iter().rfind(counts).unwrap_or(&Value::Null);
        let Some(verdict) = judgement["judgement_type_id"].as_str() else {
            return Some(OnlineVerdict::Pending(
                "pending (after the contest's end, it stays so)".into(),
            ));
        };
        let kind = items(&self.verdicts).find(|kind| kind["id"] == verdict).unwrap_or(&Value::Null);
        let name = self.http.redact(
            &kind["name"].as_str().map_or(verdict.into(), |name| format!("{verdict} ({name})")),
        );
        let score = number(&judgement["score"]).zip(self.full_score);
        let name = name + &score.map(|(score, _)| format!(", score {score}")).unwrap_or_default();
        Some(match kind["solved"].as_bool().unwrap_or(verdict == "AC") {
            true if let Some((score, _)) = score.filter(|(score, full)| score < full) => {
                OnlineVerdict::Rejected(format!("Partial score: {score}"))
            }
            true => OnlineVerdict::Accepted(name),
            false if matches!(verdict, "JE" | "IE" | "SE" | "CS") => OnlineVerdict::Undecided(name),
            false => OnlineVerdict::Rejected(name),
        })
    }

    fn poll_interval(&self) -> Duration {
        Duration::from_secs(1)
    }
}

/// DOMjudge writes a decimal as a string.
fn number(value: &Value) -> Option<f64> {
    text(value)?.parse().ok()
}
