//! Submits to Kattis, by the protocol of its official client.
//!
//! The client logs in for cookies, and posts a form. A submission's state comes as JSON, but its
//! score, its time and its cases have to be read from pieces of HTML within that.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use ureq::unversioned::multipart::Form;

use super::{Client, OnlineVerdict, Receipt, Submission, USUAL_FULL_SCORE};
use crate::submit::Route;
use crate::submit::credentials::Kattisrc;
use crate::submit::http::{Http, NOTHING_SENT, Response, plain_text};
use crate::verdict::Verdict;

/// A cookie with a shorter value is a preference, and hiding that would garble the judge's messages.
const SHORTEST_SECRET_COOKIE: usize = 8;

/// A client for the Kattis site that `~/.kattisrc` names.
pub struct Kattis<'a> {
    route: &'a Route,
    account: Kattisrc,
    http: Http,
}

impl<'a> Kattis<'a> {
    /// Makes a client that uses the account in `~/.kattisrc`.
    pub fn new(route: &'a Route) -> Result<Self> {
        let account = Kattisrc::read()?;
        let mut http = Http::new(&account.login, route.wait)?;
        for (_, secret) in &account.secrets {
            http.add_secret(secret);
        }
        Ok(Self { route, account, http })
    }

    /// Logs in, and keeps the session's cookies for later requests.
    fn log_in(&mut self) -> Result<()> {
        let mut fields = vec![("user", self.account.username.as_str()), ("script", "true")];
        for (key, secret) in &self.account.secrets {
            fields.push((*key, secret.as_str()));
        }
        let url = self.account.login.to_string();
        let response = self.http.post(&url, |request| request.send_form(fields))?;
        if response.status != 200 {
            let download = self.account.login.root().join("download/kattisrc");
            let refusal = self.http.refusal("Kattis refused the login", &response);
            return Err(refusal.help(format!("save a fresh {download} as ~/.kattisrc")).into());
        }

        let cookies = cookies_in(&response);
        for cookie in &cookies {
            if let Some((_, value)) = cookie.split_once('=')
                && value.len() >= SHORTEST_SECRET_COOKIE
            {
                self.http.add_secret(value);
            }
        }
        self.http.set_credential("Cookie", cookies.join("; "));
        Ok(())
    }

    /// Makes the verdict for a compile error, with the compiler's messages.
    fn compile_error(&self, json: &Value) -> OnlineVerdict {
        let feedback = json["feedback_html"].as_str().unwrap_or_default();
        let messages = element_content(feedback, "<pre", "</pre>").unwrap_or_default();
        let messages = self.http.redact(&plain_text(messages));
        OnlineVerdict::Rejected(format!("Compile Error\n{messages}"))
    }

    /// Makes the verdict for a submission that Kattis calls accepted, which includes one with a
    /// partial score. `row` is the submission's row in a table of HTML.
    fn accepted_or_partial(&self, row: &str) -> OnlineVerdict {
        let score = score_in(row);
        if !has_full_score(score, &case_icons(row)) {
            return OnlineVerdict::Rejected(match score {
                Some(score) => format!("Partial score: {score}"),
                None => "Partial score".into(),
            });
        }
        let mut description = String::from("Accepted");
        if let Some(time) = cell_text(row, "cpu") {
            description += &format!(" in {}", self.http.redact(&time));
        }
        if let Some(score) = score {
            description += &format!(", score {score}");
        }
        OnlineVerdict::Accepted(description)
    }
}

impl Client for Kattis<'_> {
    fn send(&mut self, submission: &Submission) -> Result<Receipt> {
        self.log_in().context(NOTHING_SENT)?;
        let form = submission_form(self.route, submission)?;
        let account = &self.account;
        let url = account.submit.to_string();
        let submissions_page = account.login.root().join(&format!("users/{}", account.username));
        let response = self.http.submit(&url, &submissions_page, |request| request.send(form))?;

        // A refusal also comes with status 200, so only an id shows that the submission was taken.
        if response.status == 200
            && let Some(id) = submission_id_in(&response.body)
        {
            return Ok(Receipt { id: id.into(), link: account.submissions.join(id) });
        }
        let refusal = self.http.refusal("Kattis refused the submission", &response);
        Err(refusal.help(format!("your submissions are at {submissions_page}")).into())
    }

    fn poll(&mut self, receipt: &Receipt) -> Result<Response> {
        let response = self.http.get(&format!("{}?json", receipt.link))?;
        // The cookies may have expired. The next poll then has new ones.
        if matches!(response.status, 302 | 400 | 401 | 403) {
            self.log_in()?;
        }
        Ok(response)
    }

    fn verdict(&self, _: &Receipt, json: &Value) -> Option<OnlineVerdict> {
        let row = json["row_html"].as_str().unwrap_or_default();
        let reached = json["testcase_index"].as_u64().unwrap_or(0);
        let total = case_icons(row).len();
        let progress = if reached > 0 && total > 0 {
            format!(", case {reached} of {total}")
        } else {
            String::new()
        };
        let rejected = |verdict: &str| OnlineVerdict::Rejected(format!("{verdict}{progress}"));
        let verdict = match json["status_id"].as_u64()? {
            0..=2 | 4 => OnlineVerdict::Pending("queued".into()),
            3 => OnlineVerdict::Pending("compiling".into()),
            5 => OnlineVerdict::Pending(format!("running{progress}")),
            8 => self.compile_error(json),
            9 => rejected("Run-Time Error"),
            10 => rejected("Memory Limit Exceeded"),
            11 => rejected("Output Limit Exceeded"),
            12 => rejected("Time Limit Exceeded"),
            13 => rejected("Illegal Function"),
            14 => rejected("Wrong Answer"),
            16 => self.accepted_or_partial(row),
            other => OnlineVerdict::Undecided(format!("Judge Error (status {other})")),
        };
        Some(verdict)
    }

    fn failure(&self, _: &Receipt, json: &Value) -> Option<Verdict> {
        match json["status_id"].as_u64()? {
            9 => Some(Verdict::RuntimeError),
            10 => Some(Verdict::MemoryLimit),
            11 => Some(Verdict::OutputLimit),
            12 => Some(Verdict::TimeLimit),
            14 => Some(Verdict::WrongAnswer),
            16 => Some(Verdict::PartlyCorrect),
            _ => None,
        }
    }

    fn poll_interval(&self) -> Duration {
        Duration::from_millis(500)
    }
}

/// Fills in the form that makes a submission.
fn submission_form<'a>(route: &'a Route, submission: &'a Submission) -> Result<Form<'a>> {
    let mut form = Form::new()
        .text("submit", "true")
        .text("submit_ctr", "2")
        .text("script", "true")
        .text("problem", &route.problem)
        .text("language", route.required_language()?);
    let optional_fields = [
        ("mainclass", &submission.main_class),
        ("contest", &route.contest),
        ("assignment", &route.assignment),
    ];
    for (name, value) in optional_fields {
        if let Some(value) = value {
            form = form.text(name, value);
        }
    }
    submission.attach(form, "sub_file[]")
}

/// The cookies that a response sets, each as `name=value` without its attributes.
fn cookies_in(response: &Response) -> Vec<&str> {
    let headers = response.headers.get_all("set-cookie");
    headers.iter().filter_map(|header| header.to_str().ok()?.split(';').next()).collect()
}

/// Finds the number in a text such as `Submission received. Submission ID: 123.`
fn submission_id_in(body: &str) -> Option<&str> {
    let (_, rest) = body.split_once("Submission ID: ")?;
    let digits = rest.split(|c: char| !c.is_ascii_digit()).next()?;
    if digits.is_empty() { None } else { Some(digits) }
}

/// The HTML within the first element whose opening tag contains `marker`, up to `closing_tag`.
fn element_content<'h>(html: &'h str, marker: &str, closing_tag: &str) -> Option<&'h str> {
    let (_, rest_of_tag) = html.split_once(marker)?;
    let (_, content) = rest_of_tag.split_once('>')?;
    content.split(closing_tag).next()
}

/// The text of the row's cell that has this `data-type`.
fn cell_text(row: &str, data_type: &str) -> Option<String> {
    let marker = format!("data-type=\"{data_type}\"");
    element_content(row, &marker, "</td>").map(plain_text)
}

/// Reads the score from a row whose status is a text such as `Accepted (40)`.
fn score_in(row: &str) -> Option<f64> {
    let status = cell_text(row, "status")?;
    let (_, after_bracket) = status.split_once('(')?;
    let score = after_bracket.split(')').next()?;
    score.trim().parse().ok()
}

/// The attributes of each case's icon in the row, which say whether the case passed.
fn case_icons(row: &str) -> Vec<&str> {
    // The first piece is the text before any icon, and the second is the whole submission's icon.
    row.split("<i ").skip(2).filter_map(|icon| icon.split('>').next()).collect()
}

/// Whether an accepted submission earned all the points. A problem may be worth any number of
/// points, so the cases' icons decide where they can, and the score only where they cannot.
fn has_full_score(score: Option<f64>, icons: &[&str]) -> bool {
    if icons.iter().any(|icon| icon.contains("is-rejected")) {
        return false;
    }
    if !icons.is_empty() && icons.iter().all(|icon| icon.contains("is-accepted")) {
        return true;
    }
    score.is_none_or(|score| score >= USUAL_FULL_SCORE)
}
