//! Logs in and submits to CSES, through the API of its official client.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use base64::prelude::{BASE64_STANDARD, Engine};
use serde_json::{Value, json};

use super::{Client, OnlineVerdict, Receipt, Submission, USUAL_FULL_SCORE, path_part, text};
use crate::address::{Address, is_number};
use crate::json::items;
use crate::message::fault;
use crate::submit::http::{Http, Response, delivery_unknown};
use crate::submit::{Route, credentials};
use crate::verdict::Verdict;

/// The header that carries the token. A new token comes under the same name in JSON.
const TOKEN_HEADER: &str = "X-Auth-Token";
/// How long the user has to approve a login in their browser.
const TIME_TO_APPROVE: Duration = Duration::from_secs(300);
const POLL_INTERVAL: Duration = Duration::from_secs(1);

/// A client for one CSES site.
pub struct Cses<'a> {
    route: &'a Route,
    site: &'a Address,
    http: Http,
    /// The name of the course, or the number of the contest, that the problem is in.
    problem_set: &'a str,
}

/// Gets a new token, and waits until the user has approved it in their browser. `show` is called
/// with the address of the page on which they do that.
pub fn log_in(site: &Address, show: impl Fn(&Address) -> Result<()>) -> Result<String> {
    let mut http = Http::new(site, TIME_TO_APPROVE)?;
    let url = site.join("api/login");
    let response = http.post(&url, |request| request.send_empty())?;
    let json = response.json();
    let token = text(&json[TOKEN_HEADER]);
    let approval_page = text(&json["authentication_url"]);
    let Some((token, approval_page)) = token.zip(approval_page) else {
        bail!("CSES gave no token (status {})", response.status);
    };
    http.add_secret(&token);
    http.set_credential(TOKEN_HEADER, token.clone());
    show(&Address::parse(&approval_page)?)?;

    let started = Instant::now();
    while started.elapsed() < TIME_TO_APPROVE {
        let response = http.get(&url)?;
        if response.status == 200 {
            return Ok(token);
        }
        if response.json()["code"] != "pending_api_key" {
            return Err(http.refusal("CSES refused the login", &response).into());
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    Err(fault("the login was not approved in time", "run the command again"))
}

impl<'a> Cses<'a> {
    /// Makes a client that uses the token which `judge login` stored for the site.
    pub fn new(route: &'a Route) -> Result<Self> {
        let site = route.site()?;
        let token = credentials::token(site, &route.judge.name, "and approve it in your browser")?;
        let mut http = Http::new(site, route.wait)?;
        http.add_secret(&token);
        http.set_credential(TOKEN_HEADER, token);
        let problem_set = path_part(route.contest.as_deref().unwrap_or("problemset"))?;
        Ok(Self { route, site, http, problem_set })
    }

    /// The API's address for the submissions to the problem set.
    fn submissions_url(&self) -> String {
        let kind = if is_number(self.problem_set) { "contests" } else { "courses" };
        self.site.join(&format!("api/{kind}/{}/submissions", self.problem_set))
    }

    /// The language as the API takes it. A name such as `C++/C++20` has an option after its slash.
    /// A null leaves that choice to the server.
    fn language_json(&self) -> Value {
        let full_name = self.route.language.name.as_deref();
        match full_name.and_then(|name| name.split_once('/')) {
            Some((name, option)) => json!({"name": name, "option": option}),
            None => json!({"name": full_name, "option": null}),
        }
    }

    /// Reads the response to a submission.
    fn receipt(&self, response: &Response, submissions_page: &str) -> Result<Receipt> {
        if response.status != 200 {
            let mut refusal = self.http.refusal("CSES refused the submission", response);
            if response.status == 401 {
                let judge = &self.route.judge.name;
                refusal = refusal.help(format!("get a new token with `judge login {judge}`"));
            }
            return Err(refusal.into());
        }
        let Some(id) = response.json()["id"].as_u64() else {
            return Err(delivery_unknown("the reply names no submission", submissions_page));
        };
        let link = self.site.join(&format!("{}/result/{id}/", self.problem_set));
        Ok(Receipt { id: id.to_string(), link })
    }

    /// A value from the server as text for a message. An absent value gives an empty text.
    fn redacted(&self, value: &Value) -> String {
        self.http.redact(&text(value).unwrap_or_default())
    }

    /// Describes a submission that is still being judged.
    fn pending_verdict(&self, json: &Value) -> OnlineVerdict {
        let mut state = self.redacted(&json["status"]).to_lowercase();
        let progress = &json["test_progress"];
        if let Some(done) = progress["finished_tests"].as_u64()
            && let Some(total) = progress["total_tests"].as_u64()
        {
            state += &format!(", case {done} of {total}");
        }
        OnlineVerdict::Pending(state)
    }

    /// Interprets a finished submission. It has a result, a score or both if it was run, and neither
    /// if it was not.
    fn final_verdict(&self, json: &Value) -> OnlineVerdict {
        let score = json["score"].as_f64();
        if let Some(score) = score
            && (score < USUAL_FULL_SCORE || items(&json["feedback"]).iter().any(has_failed))
        {
            return OnlineVerdict::Rejected(format!("Partial score: {score}"));
        }
        match (json["result"].as_str(), score) {
            (Some("ACCEPTED"), _) | (None, Some(_)) => OnlineVerdict::Accepted("ACCEPTED".into()),
            (Some(result), _) => {
                let mut description = self.http.redact(result);
                if let Some(case) = items(&json["tests"]).iter().find(|case| has_failed(case)) {
                    description += &format!(", case {}", self.redacted(&case["number"]));
                }
                OnlineVerdict::Rejected(description)
            }
            (None, None) => {
                let status = self.redacted(&json["status"]);
                if json["compiler"].is_string() || status.contains("COMPILE") {
                    let messages = self.redacted(&json["compiler"]);
                    OnlineVerdict::Rejected(format!("{status}\n{messages}"))
                } else {
                    OnlineVerdict::Undecided(status)
                }
            }
        }
    }
}

impl Client for Cses<'_> {
    fn send(&mut self, submission: &Submission) -> Result<Receipt> {
        let task = path_part(&self.route.problem)?;
        let body = json!({
            "language": self.language_json(),
            "filename": submission.file_name,
            "content": BASE64_STANDARD.encode(&submission.content),
        });
        let url = format!("{}?task={task}", self.submissions_url());
        let submissions_page = self.site.join(&format!("{}/view/{task}/", self.problem_set));
        let response = self.http.submit(&url, &submissions_page, |request| {
            request.content_type("application/json").send(body.to_string())
        })?;
        self.receipt(&response, &submissions_page)
    }

    fn poll(&mut self, receipt: &Receipt) -> Result<Response> {
        self.http.get(&format!("{}/{}?poll=true", self.submissions_url(), receipt.id))
    }

    fn verdict(&self, _: &Receipt, json: &Value) -> Option<OnlineVerdict> {
        if json["pending"].as_bool()? {
            return Some(self.pending_verdict(json));
        }
        Some(self.final_verdict(json))
    }

    fn failure(&self, _: &Receipt, json: &Value) -> Option<Verdict> {
        let failed_case = items(&json["tests"]).iter().find(|case| has_failed(case));
        let words = failed_case.map_or(&json["result"], |case| &case["verdict"]);
        match words.as_str().unwrap_or_default() {
            "WRONG ANSWER" => Some(Verdict::WrongAnswer),
            "RUNTIME ERROR" => Some(Verdict::RuntimeError),
            "TIME LIMIT EXCEEDED" => Some(Verdict::TimeLimit),
            "MEMORY LIMIT EXCEEDED" => Some(Verdict::MemoryLimit),
            "OUTPUT LIMIT EXCEEDED" => Some(Verdict::OutputLimit),
            _ if json["score"].is_number() && !json["status"].to_string().contains("COMPILE") => {
                Some(Verdict::PartlyCorrect)
            }
            _ => None,
        }
    }

    fn poll_interval(&self) -> Duration {
        POLL_INTERVAL
    }
}

/// Whether a case, or a group of cases, has any verdict but "accepted".
fn has_failed(case_or_group: &Value) -> bool {
    case_or_group["verdict"] != "ACCEPTED"
}
