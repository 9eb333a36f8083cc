//! DMOJ: its ordinary form, with an API token.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Client, OnlineVerdict, Receipt, Submission, items, json_of, look_up, path_part, text};
use crate::address::{Address, is_number};
use crate::message::fault;
use crate::submit::http::{Http, NOTHING_SENT, Response};
use crate::submit::{Route, credentials};

pub struct Dmoj<'a> {
    route: &'a Route,
    site: &'a Address,
    http: Http,
}

pub fn token_page(site: &Address) -> String {
    site.join("edit/profile/")
}

pub fn is_token(text: &str) -> bool {
    text.len() == 48 && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

impl<'a> Dmoj<'a> {
    pub fn new(route: &'a Route) -> Result<Self> {
        let site = route.site()?;
        let token = credentials::token(
            site,
            &route.judge.name,
            &format!("with an API token from {}", token_page(site)),
        )?;
        let mut http = Http::new(site, route.wait)?;
        http.add_secret(&token);
        http.set_credential("Authorization", format!("Bearer {token}"));
        Ok(Self { route, site, http })
    }

    /// None if the site does not say. Fails if the problem is missing, since posting to such a
    /// problem gets the user logged as misbehaving.
    fn allowed_languages(&self, code: &str, help: &str) -> Result<Vec<String>> {
        let url = self.site.join(&format!("api/v2/problem/{code}"));
        let reply = self.http.get(&url).context(NOTHING_SENT)?;
        if reply.status != 404 {
            let problem = json_of(&self.http, &url, &reply, help)?;
            return Ok(items(&problem["data"]["object"]["languages"]).filter_map(text).collect());
        }
        // The API hides a live contest's problems even from its contestants, but their pages do not.
        let page = self.site.join(&format!("problem/{code}"));
        match self.http.get(&page).context(NOTHING_SENT)?.status {
            404 => Err(fault(
                format!("{NOTHING_SENT}: {page} was not found"),
                "check the problem's url; if it is in a contest, join that on the site first",
            )),
            _ => Ok(Vec::new()),
        }
    }
}

impl Client for Dmoj<'_> {
    fn send(&mut self, submission: &Submission) -> Result<Receipt> {
        let (code, key) =
            (path_part(&self.route.problem)?, path_part(self.route.required_language()?)?);
        let help = format!(
            "check the problem's url, and that your token is still the one at {}",
            token_page(self.site)
        );
        let allowed = self.allowed_languages(code, &help)?;
        let languages =
            look_up(&self.http, &self.site.join(&format!("api/v2/languages?key={key}")), &help)?;
        let language = items(&languages["data"]["objects"])
            .find(|language| language["key"] == key)
            .and_then(|language| text(&language["id"]));
        let language = language
            .filter(|_| allowed.is_empty() || allowed.iter().any(|other| other == key))
            .ok_or_else(|| {
                let choices = match allowed.is_empty() {
                    true => format!("a key from {}", self.site.join("api/v2/languages")),
                    false => format!("one of: {}", self.http.redact(&allowed.join(", "))),
                };
                let help = format!("set `language` under [submit] to {choices}");
                fault(
                    format!("nothing was sent: `{}` does not take the language {key}", code),
                    help,
                )
            })?;

        let source = String::from_utf8_lossy(&submission.content);
        let page = self.site.join(&format!("problem/{code}/submit"));
        let fields = [("language", language.as_str()), ("source", &source)];
        let listing = self.site.join(&format!("problem/{code}/submissions/"));
        let reply = self.http.submit(&page, &listing, |request| request.send_form(fields))?;
        let id = reply.header("location").and_then(|location| {
            Some(location.rsplit_once("/submission/")?.1.trim_end_matches('/'))
        });
        match (reply.status, id.filter(|id| is_number(id))) {
            (302, Some(id)) => {
                Ok(Receipt { id: id.into(), link: self.site.join(&format!("submission/{id}")) })
            }
            // The reason is buried in a whole page, in the user's language.
            (200, _) => Err(fault(
                "DMOJ refused the submission: its source, its language or a contest's quota",
                format!("{page} says which"),
            )),
            _ => Err(self.http.refusal("DMOJ refused the submission", &reply).into()),
        }
    }

    fn poll(&mut self, receipt: &Receipt) -> Result<Response> {
        self.http.get(&self.site.join(&format!("api/v2/submission/{}", receipt.id)))
    }

    fn verdict(&self, _: &Receipt, reply: &Value) -> Option<OnlineVerdict> {
        let submission = &reply["data"]["object"];
        let status = submission["status"].as_str()?;
        let [points, total] =
            ["case_points", "case_total"].map(|key| submission[key].as_f64().unwrap_or(0.0));
        let score =
            if total > 0.0 { format!(", {points} of {total} points") } else { String::new() };
        Some(match (status, submission["result"].as_str().unwrap_or(status)) {
            ("QU" | "P", _) => OnlineVerdict::Pending("queued".into()),
            ("G", _) => OnlineVerdict::Pending(format!(
                "running, {} done",
                items(&submission["cases"]).count()
            )),
            (_, result @ ("IE" | "AB" | "D")) => {
                OnlineVerdict::Undecided(format!("{result}: not judged"))
            }
            (_, "AC") if points < total => OnlineVerdict::Rejected(format!("Partial score{score}")),
            (_, "AC") => OnlineVerdict::Accepted(format!("AC{score}")),
            (_, result) => OnlineVerdict::Rejected(format!("{}{score}", self.http.redact(result))),
        })
    }

    /// More than 90 requests a minute puts the user behind a CAPTCHA for three days.
    fn poll_interval(&self) -> Duration {
        Duration::from_secs(2)
    }
}
