//! Submits to DMOJ. Its API can only read, so the client posts the site's ordinary form, with an API
//! token in place of a login.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;

use super::{Client, OnlineVerdict, Receipt, Submission, json_of, look_up, path_part, text};
use crate::address::{Address, is_number};
use crate::json::items;
use crate::message::fault;
use crate::submit::http::{Http, NOTHING_SENT, Response};
use crate::submit::{Route, credentials};
use crate::verdict::Verdict;

const TOKEN_LENGTH: usize = 48;

/// A client for one DMOJ site.
pub struct Dmoj<'a> {
    route: &'a Route,
    site: &'a Address,
    http: Http,
}

/// The address of the page on which a user makes an API token.
pub fn token_page(site: &Address) -> String {
    site.join("edit/profile/")
}

/// Whether `text` has the form of an API token.
pub fn is_token(text: &str) -> bool {
    text.len() == TOKEN_LENGTH
        && text.chars().all(|c| c.is_ascii_alphanumeric() || "_-".contains(c))
}

impl<'a> Dmoj<'a> {
    /// Makes a client that uses the token which `judge login` stored for the site.
    pub fn new(route: &'a Route) -> Result<Self> {
        let site = route.site()?;
        let how_to_get_one = format!("with an API token from {}", token_page(site));
        let token = credentials::token(site, &route.judge.name, &how_to_get_one)?;
        let mut http = Http::new(site, route.wait)?;
        http.add_secret(&token);
        http.set_credential("Authorization", format!("Bearer {token}"));
        Ok(Self { route, site, http })
    }

    /// The help for a request that the API refuses.
    fn refusal_help(&self) -> String {
        let page = token_page(self.site);
        format!("check the problem's url, and that your token is still the one at {page}")
    }

    /// Lists the keys of the languages that a problem takes, or none if the site does not say.
    ///
    /// Fails if there is no such problem, since posting to one gets the user logged as misbehaving.
    fn allowed_languages(&self, problem: &str) -> Result<Vec<String>> {
        let url = self.site.join(&format!("api/v2/problem/{problem}"));
        let response = self.http.get(&url).context(NOTHING_SENT)?;
        if response.status != 404 {
            let json = json_of(&self.http, &url, &response, &self.refusal_help())?;
            return Ok(items(&json["data"]["object"]["languages"])
                .iter()
                .filter_map(text)
                .collect());
        }
        // The API hides a live contest's problems even from its contestants, but their pages exist.
        let page = self.site.join(&format!("problem/{problem}"));
        if self.http.get(&page).context(NOTHING_SENT)?.status == 404 {
            return Err(fault(
                format!("{NOTHING_SENT}: {page} was not found"),
                "check the problem's url; if it is in a contest, join that on the site first",
            ));
        }
        Ok(Vec::new())
    }

    /// Finds the id that the form uses for the language with this `key`, such as `CPP20`. Fails if
    /// the site or the problem does not take that language.
    fn language_id(&self, problem: &str, key: &str) -> Result<String> {
        let allowed = self.allowed_languages(problem)?;
        let is_allowed = allowed.is_empty() || allowed.iter().any(|other| other == key);
        let url = self.site.join(&format!("api/v2/languages?key={key}"));
        let json = look_up(&self.http, &url, &self.refusal_help())?;
        let language =
            items(&json["data"]["objects"]).iter().find(|language| language["key"] == key);
        if is_allowed
            && let Some(language) = language
            && let Some(id) = text(&language["id"])
        {
            return Ok(id);
        }
        let choices = if allowed.is_empty() {
            format!("a key from {}", self.site.join("api/v2/languages"))
        } else {
            format!("one of: {}", self.http.redact(&allowed.join(", ")))
        };
        Err(fault(
            format!("{NOTHING_SENT}: `{problem}` does not take the language {key}"),
            format!("set `language` under [submit] to {choices}"),
        ))
    }
}

impl Client for Dmoj<'_> {
    fn send(&mut self, submission: &Submission) -> Result<Receipt> {
        let problem = path_part(&self.route.problem)?;
        let language_key = path_part(self.route.required_language()?)?;
        let language_id = self.language_id(problem, language_key)?;

        let source = String::from_utf8_lossy(&submission.content);
        let fields = [("language", language_id.as_str()), ("source", &source)];
        let form_page = self.site.join(&format!("problem/{problem}/submit"));
        let submissions_page = self.site.join(&format!("problem/{problem}/submissions/"));
        let response =
            self.http.submit(&form_page, &submissions_page, |request| request.send_form(fields))?;

        if let Some(id) = submission_id_in(&response) {
            let link = self.site.join(&format!("submission/{id}"));
            return Ok(Receipt { id: id.into(), link });
        }
        if response.status == 200 {
            // The form came back. The reason is somewhere in that page, in the user's language.
            return Err(fault(
                "DMOJ refused the submission: its source, its language or a contest's quota",
                format!("{form_page} says which"),
            ));
        }
        Err(self.http.refusal("DMOJ refused the submission", &response).into())
    }

    fn poll(&mut self, receipt: &Receipt) -> Result<Response> {
        self.http.get(&self.site.join(&format!("api/v2/submission/{}", receipt.id)))
    }

    fn verdict(&self, _: &Receipt, json: &Value) -> Option<OnlineVerdict> {
        let submission = &json["data"]["object"];
        let status = submission["status"].as_str()?;
        // The status is "queued" or "processing", and then "grading".
        if matches!(status, "QU" | "P") {
            return Some(OnlineVerdict::Pending("queued".into()));
        }
        if status == "G" {
            let done = items(&submission["cases"]).len();
            return Some(OnlineVerdict::Pending(format!("running, {done} done")));
        }

        let points = submission["case_points"].as_f64().unwrap_or(0.0);
        let total = submission["case_total"].as_f64().unwrap_or(0.0);
        let score =
            if total > 0.0 { format!(", {points} of {total} points") } else { String::new() };
        let result = submission["result"].as_str().unwrap_or(status);
        let verdict = match result {
            // These mean an internal error, aborted, and done with no result.
            "IE" | "AB" | "D" => OnlineVerdict::Undecided(format!("{result}: not judged")),
            "AC" if points < total => OnlineVerdict::Rejected(format!("Partial score{score}")),
            "AC" => OnlineVerdict::Accepted(format!("AC{score}")),
            _ => OnlineVerdict::Rejected(format!("{}{score}", self.http.redact(result))),
        };
        Some(verdict)
    }

    fn failure(&self, _: &Receipt, json: &Value) -> Option<Verdict> {
        match json["data"]["object"]["result"].as_str()? {
            "WA" => Some(Verdict::WrongAnswer),
            // `IR` is an exit code other than 0.
            "RTE" | "IR" => Some(Verdict::RuntimeError),
            "TLE" => Some(Verdict::TimeLimit),
            "MLE" => Some(Verdict::MemoryLimit),
            "OLE" => Some(Verdict::OutputLimit),
            "AC" => Some(Verdict::PartlyCorrect),
            _ => None,
        }
    }

    /// More than 90 requests a minute puts the user behind a CAPTCHA for three days.
    fn poll_interval(&self) -> Duration {
        Duration::from_secs(2)
    }
}

/// Reads the new submission's id, if the response is a redirect to its page.
fn submission_id_in(response: &Response) -> Option<&str> {
    if response.status != 302 {
        return None;
    }
    let (_, rest) = response.header("location")?.rsplit_once("/submission/")?;
    let id = rest.trim_end_matches('/');
    is_number(id).then_some(id)
}
