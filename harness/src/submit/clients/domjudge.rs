//! Submits to DOMjudge, through its REST API.

use std::time::Duration;

use anyhow::{Error, Result};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::Value;
use ureq::unversioned::multipart::Form;

use super::{
    Client, OnlineVerdict, Receipt, Submission, USUAL_FULL_SCORE, look_up, path_part, text,
};
use crate::address::Address;
use crate::json::items;
use crate::message::fault;
use crate::submit::Route;
use crate::submit::credentials::{self, Account, DefaultEntry};
use crate::submit::http::{Http, NOTHING_SENT, Response, delivery_unknown};
use crate::verdict::Verdict;

/// The keys under which a contest, a problem or a language has its names, in the order in which they
/// are searched. The label is first because, in old versions, one problem's id can be another's label.
const NAME_KEYS: [&str; 5] = ["label", "id", "shortname", "extensions", "name"];

/// A client for one DOMjudge site. Its last three fields are filled in when it sends.
pub struct Domjudge<'a> {
    route: &'a Route,
    site: &'a Address,
    http: Http,
    /// The contest's address in the API.
    contest_url: String,
    /// The contest's list of verdicts, with each one's name and whether it solves a problem.
    judgement_types: Value,
    /// The problem's full score. It is absent in a contest that gives no scores.
    full_score: Option<f64>,
}

impl<'a> Domjudge<'a> {
    /// Makes a client that uses the account in `~/.netrc`, if there is one for the site.
    pub fn new(route: &'a Route) -> Result<Self> {
        let site = route.site()?;
        let mut http = Http::new(site, route.wait)?;
        let default_entry =
            if route.is_users_choice { DefaultEntry::Allowed } else { DefaultEntry::Ignored };
        // Some contests know a team by its IP address, so there may be no account. If there is one,
        // it is sent without waiting to be asked: the server would just leave out private contests.
        if let Some(Account { login, password }) = credentials::netrc(site, default_entry)? {
            let encoded = BASE64_STANDARD.encode(format!("{login}:{password}"));
            http.add_secret(&encoded);
            http.add_secret(&password);
            http.set_credential("Authorization", format!("Basic {encoded}"));
        }
        Ok(Self {
            route,
            site,
            http,
            contest_url: String::new(),
            judgement_types: Value::Null,
            full_score: None,
        })
    }

    fn login_help(&self) -> String {
        format!(
            "put your team's account in ~/.netrc: `machine {} login USER password SECRET`",
            self.site.host
        )
    }

    /// The address of one of the contest's lists, such as `problems`.
    fn url_of(&self, list: &str) -> String {
        format!("{}/{list}", self.contest_url)
    }

    /// Finds the item called `wanted` in the list at `list_url`, or the only item if none is named.
    /// The server takes only ids, while people know contests, problems and languages by other names.
    ///
    /// `setting` is the key under `[submit]` with which the user chooses such an item.
    fn resolve(&self, list_url: &str, setting: &str, wanted: Option<&str>) -> Result<Value> {
        let json = look_up(&self.http, list_url, &self.login_help())?;
        let list: Vec<&Value> = items(&json).iter().collect();
        let found = match wanted {
            Some(name) => find_named(&list, name),
            None if list.len() == 1 => Some(list[0]),
            None => None,
        };
        match found {
            Some(item) => Ok(item.clone()),
            None => Err(self.not_found_error(&list, setting, wanted)),
        }
    }

    /// Makes the error for a failed [`Self::resolve`], which lists the choices.
    fn not_found_error(&self, list: &[&Value], setting: &str, wanted: Option<&str>) -> Error {
        let cause = match wanted {
            Some(name) => format!("the judge has no {setting} `{name}`"),
            None => format!("cannot tell which {setting} you mean"),
        };
        let choices: Vec<String> = list.iter().copied().filter_map(short_name).collect();
        let help = if choices.is_empty() {
            let login_help = self.login_help();
            format!("it lists none; the contest may not have started, or else {login_help}")
        } else {
            let choices = self.http.redact(&choices.join(", "));
            format!("set `{setting}` under [submit] to one of: {choices}")
        };
        fault(format!("{NOTHING_SENT}: {cause}"), help)
    }

    /// Reads the response to a submission.
    fn receipt(&self, response: &Response, submissions_page: &str) -> Result<Receipt> {
        if !(200..300).contains(&response.status) {
            let mut refusal = self.http.refusal("DOMjudge refused the submission", response);
            if matches!(response.status, 401 | 403) {
                refusal = refusal.help(self.login_help());
            }
            return Err(refusal.into());
        }
        let json = response.json();
        // Version 7.3 responds with the id alone.
        match text(&json["id"]).or_else(|| text(&json)) {
            Some(id) if path_part(&id).is_ok() => {
                let link = self.site.join(&format!("team/submission/{id}"));
                Ok(Receipt { id, link })
            }
            _ => Err(delivery_unknown("the reply names no submission", submissions_page)),
        }
    }

    /// Interprets a finished judgement. `code` is its verdict, such as `WA`.
    fn final_verdict(&self, code: &str, judgement: &Value) -> OnlineVerdict {
        let judgement_type = items(&self.judgement_types)
            .iter()
            .find(|known| known["id"] == code)
            .unwrap_or(&Value::Null);
        let mut description = match judgement_type["name"].as_str() {
            Some(name) => self.http.redact(&format!("{code} ({name})")),
            None => self.http.redact(code),
        };
        let is_solved = judgement_type["solved"].as_bool().unwrap_or(code == "AC");
        if let Some(score) = number(&judgement["score"])
            && let Some(full_score) = self.full_score
        {
            if is_solved && score < full_score {
                return OnlineVerdict::Rejected(format!("Partial score: {score}"));
            }
            description += &format!(", score {score}");
        }
        if is_solved {
            OnlineVerdict::Accepted(description)
        } else if matches!(code, "JE" | "IE" | "SE" | "CS") {
            // These codes say nothing about whether the solution is right.
            OnlineVerdict::Undecided(description)
        } else {
            OnlineVerdict::Rejected(description)
        }
    }
}

impl Client for Domjudge<'_> {
    fn send(&mut self, submission: &Submission) -> Result<Receipt> {
        let route = self.route;
        let contests_url = self.site.join("api/v4/contests");
        let contest = self.resolve(&contests_url, "contest", route.contest.as_deref())?;
        self.contest_url = format!("{contests_url}/{}", path_part(&id_of(&contest))?);

        let problem = self.resolve(&self.url_of("problems"), "problem", Some(&route.problem))?;
        if contest["scoreboard_type"] != "pass-fail" {
            self.full_score = Some(number(&problem["max_score"]).unwrap_or(USUAL_FULL_SCORE));
        }

        let extension = submission.file_name.rsplit('.').next();
        let language_name = route.language.name.as_deref().or(extension);
        let language = self.resolve(&self.url_of("languages"), "language", language_name)?;

        // A verdict can be read without this list, so a failure to get it is ignored.
        if let Ok(response) = self.http.get(&self.url_of("judgement-types")) {
            self.judgement_types = response.json();
        }

        let problem_id = id_of(&problem);
        let language_id = id_of(&language);
        let mut form = Form::new().text("problem", &problem_id).text("language", &language_id);
        if language["entry_point_required"] == true {
            let entry_point = submission.main_class.as_ref().unwrap_or(&submission.file_name);
            form = form.text("entry_point", entry_point);
        }
        let form = submission.attach(form, "code[]")?;
        let url = self.url_of("submissions");
        let submissions_page = self.site.join("team");
        let response = self.http.submit(&url, &submissions_page, |request| request.send(form))?;
        self.receipt(&response, &submissions_page)
    }

    fn poll(&mut self, receipt: &Receipt) -> Result<Response> {
        self.http.get(&self.url_of(&format!("judgements?submission_id={}", receipt.id)))
    }

    fn verdict(&self, receipt: &Receipt, json: &Value) -> Option<OnlineVerdict> {
        let judgements = json.as_array()?;
        let latest = judgements.iter().rfind(|judgement| applies_to(judgement, receipt));
        if let Some(judgement) = latest
            && let Some(code) = judgement["judgement_type_id"].as_str()
        {
            return Some(self.final_verdict(code, judgement));
        }
        Some(OnlineVerdict::Pending("pending (after the contest's end, it stays so)".into()))
    }

    fn failure(&self, receipt: &Receipt, json: &Value) -> Option<Verdict> {
        let latest = items(json).iter().rfind(|judgement| applies_to(judgement, receipt))?;
        // Besides DOMjudge's own codes, these are the ones of the contest API that it follows.
        match latest["judgement_type_id"].as_str()? {
            "WA" | "NO" | "PE" | "EO" | "IO" => Some(Verdict::WrongAnswer),
            "RTE" | "RCO" | "RWA" | "RPE" | "REO" | "RIO" | "RNO" => Some(Verdict::RuntimeError),
            "TLE" | "WTL" | "TCO" | "TWA" | "TPE" | "TEO" | "TIO" | "TNO" => {
                Some(Verdict::TimeLimit)
            }
            "MLE" => Some(Verdict::MemoryLimit),
            "OLE" => Some(Verdict::OutputLimit),
            "AC" => Some(Verdict::PartlyCorrect),
            _ => None,
        }
    }

    fn poll_interval(&self) -> Duration {
        Duration::from_secs(1)
    }
}

/// Finds the item that has `name` under the earliest of [`NAME_KEYS`].
fn find_named<'v>(list: &[&'v Value], name: &str) -> Option<&'v Value> {
    for key in NAME_KEYS {
        for &item in list {
            if holds_name(&item[key], name) {
                return Some(item);
            }
        }
    }
    None
}

/// Whether `value` is `name` in any letter case, or is a list with such an item.
fn holds_name(value: &Value, name: &str) -> bool {
    let is_name = |value: &Value| text(value).is_some_and(|text| text.eq_ignore_ascii_case(name));
    is_name(value) || items(value).iter().any(is_name)
}

/// The name by which an item is offered to the user.
fn short_name(item: &Value) -> Option<String> {
    ["label", "shortname", "id"].into_iter().find_map(|key| text(&item[key]))
}

fn id_of(item: &Value) -> String {
    text(&item["id"]).unwrap_or_default()
}

/// Whether a judgement is about this submission, and has not been replaced by a rejudging.
fn applies_to(judgement: &Value, receipt: &Receipt) -> bool {
    text(&judgement["submission_id"]).as_ref() == Some(&receipt.id)
        && judgement["valid"] != false
        && judgement["current"] != false
}

/// Reads a number, which DOMjudge writes as a string if it is a decimal.
fn number(value: &Value) -> Option<f64> {
    text(value)?.parse().ok()
}
