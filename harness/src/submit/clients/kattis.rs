//! Kattis, by the protocol of its official client.

use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::Value;
use ureq::unversioned::multipart::Form;

use super::{Client, OnlineVerdict, Receipt, Submission, USUAL_FULL_SCORE};
use crate::submit::Route;
use crate::submit::credentials::Kattisrc;
use crate::submit::http::{Http, NOTHING_SENT, Response, plain_text};

pub struct Kattis<'a> {
    route: &'a Route,
    account: Kattisrc,
    http: Http,
}

impl<'a> Kattis<'a> {
    pub fn new(route: &'a Route) -> Result<Self> {
        let account = Kattisrc::read()?;
        let mut http = Http::new(&account.login, route.wait)?;
        account.secrets.iter().for_each(|(_, secret)| http.add_secret(secret));
        Ok(Self { route, account, http })
    }

    fn log_in(&mut self) -> Result<()> {
        let secrets = self.account.secrets.iter().map(|(key, value)| (*key, value.as_str()));
        let fields = [("user", self.account.username.as_str()), ("script", "true")]
            .into_iter()
            .chain(secrets);
        let reply =
            self.http.post(&self.account.login.to_string(), |request| request.send_form(fields))?;
        if reply.status != 200 {
            let help = format!(
                "save a fresh {} as ~/.kattisrc",
                self.account.login.root().join("download/kattisrc")
            );
            return Err(self.http.refusal("Kattis refused the login", &reply).help(help).into());
        }
        let cookies = reply
            .headers
            .get_all("set-cookie")
            .iter()
            .filter_map(|header| header.to_str().ok()?.split(';').next());
        let cookies: Vec<_> = cookies.collect();
        // A short value is a preference, and hiding it would garble the judge's words.
        let values = cookies
            .iter()
            .filter_map(|cookie| Some(cookie.split_once('=')?.1))
            .filter(|value| value.len() >= 8);
        values.for_each(|value| self.http.add_secret(value));
        self.http.set_credential("Cookie", cookies.join("; "));
        Ok(())
    }
}

impl Client for Kattis<'_> {
    fn send(&mut self, submission: &Submission) -> Result<Receipt> {
        self.log_in().context(NOTHING_SENT)?;
        let route = self.route;
        let fields = [
            ("submit", "true"),
            ("submit_ctr", "2"),
            ("script", "true"),
            ("problem", &route.problem),
            ("language", route.required_language()?),
        ];
        let optional = [
            ("mainclass", &submission.main_class),
            ("contest", &route.contest),
            ("assignment", &route.assignment),
        ];
        let fields = fields.into_iter().chain(
            optional.into_iter().filter_map(|(name, value)| Some((name, value.as_deref()?))),
        );
        let form = submission.attach(
            fields.fold(Form::new(), |form, (name, value)| form.text(name, value)),
            "sub_file[]",
        )?;
        let listing = self.account.login.root().join(&format!("users/{}", self.account.username));
        let reply = self
            .http
            .submit(&self.account.submit.to_string(), &listing, |request| request.send(form))?;

        // A refusal also comes with status 200.
        let id = reply
            .body
            .split_once("Submission ID: ")
            .and_then(|(_, rest)| rest.split(|c: char| !c.is_ascii_digit()).next());
        match id.filter(|id| !id.is_empty() && reply.status == 200) {
            Some(id) => Ok(Receipt { id: id.into(), link: self.account.submissions.join(id) }),
            None => Err(self
                .http
                .refusal("Kattis refused the submission", &reply)
                .help(format!("your submissions are at {listing}"))
                .into()),
        }
    }

    fn poll(&mut self, receipt: &Receipt) -> Result<Response> {
        let reply = self.http.get(&format!("{}?json", receipt.link))?;
        // The cookies may have lapsed.
        if matches!(reply.status, 302 | 400 | 401 | 403) {
            self.log_in()?;
        }
        Ok(reply)
    }

    fn verdict(&self, _: &Receipt, reply: &Value) -> Option<OnlineVerdict> {
        let row = reply["row_html"].as_str().unwrap_or_default();
        let cell = |kind: &str| {
            Some(plain_text(
                row.split_once(&format!("data-type=\"{kind}\""))?
                    .1
                    .split_once('>')?
                    .1
                    .split("</td>")
                    .next()?,
            ))
        };
        // The first icon stands for the whole submission, and each other for a case.
        let cases: Vec<_> =
            row.split("<i ").skip(2).filter_map(|icon| icon.split('>').next()).collect();
        let progress = match (reply["testcase_index"].as_u64().unwrap_or(0), cases.len()) {
            (0, _) | (_, 0) => String::new(),
            (reached, total) => format!(", case {reached} of {total}"),
        };
        let rejected = |verdict: &str| OnlineVerdict::Rejected(format!("{verdict}{progress}"));
        Some(match reply["status_id"].as_u64()? {
            0..=2 | 4 => OnlineVerdict::Pending("queued".into()),
            3 => OnlineVerdict::Pending("compiling".into()),
            5 => OnlineVerdict::Pending(format!("running{progress}")),
            8 => {
                let feedback = reply["feedback_html"].as_str().and_then(|html| {
                    html.split_once("<pre")?.1.split_once('>')?.1.split("</pre>").next()
                });
                OnlineVerdict::Rejected(format!(
                    "Compile Error\n{}",
                    self.http.redact(&plain_text(feedback.unwrap_or_default()))
                ))
            }
            9 => rejected("Run-Time Error"),
            10 => rejected("Memory Limit Exceeded"),
            11 => rejected("Output Limit Exceeded"),
            12 => rejected("Time Limit Exceeded"),
            13 => rejected("Illegal Function"),
            14 => rejected("Wrong Answer"),
            16 => {
                let score = cell("status").and_then(|status| {
                    status.split_once('(')?.1.split(')').next()?.trim().parse::<f64>().ok()
                });
                let cpu = cell("cpu").map(|cpu| format!(" in {}", self.http.redact(&cpu)));
                accepted(score, &cases, &cpu.unwrap_or_default())
            }
            other => OnlineVerdict::Undecided(format!("Judge Error (status {other})")),
        })
    }

    fn poll_interval(&self) -> Duration {
        Duration::from_millis(500)
    }
}

/// Kattis calls a partial score accepted too, and a problem may be worth any number of points.
fn accepted(score: Option<f64>, cases: &[&str], time: &str) -> OnlineVerdict {
    let is_full = match score {
        _ if cases.iter().any(|icon| icon.contains("is-rejected")) => false,
        _ if !cases.is_empty() && cases.iter().all(|icon| icon.contains("is-accepted")) => true,
        Some(score) => score >= USUAL_FULL_SCORE,
        None => true,
    };
    match (is_full, score) {
        (true, Some(score)) => OnlineVerdict::Accepted(format!("Accepted{time}, score {score}")),
        (true, None) => OnlineVerdict::Accepted(format!("Accepted{time}")),
        (false, Some(score)) => OnlineVerdict::Rejected(format!("Partial score: {score}")),
        (false, None) => OnlineVerdict::Rejected("Partial score".into()),
    }
}
