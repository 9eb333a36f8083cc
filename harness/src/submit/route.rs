//! Works out where a problem is submitted: to which judge and site, and under which names.
//!
//! Nothing here uses the network. `~/.kattisrc` is read, because it says which Kattis site is the
//! user's. That file also holds their token, but only its addresses are used, and a [`Route`] holds
//! no secret.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Error, Result};

use super::credentials::Kattisrc;
use super::language::JudgeLanguage;
use crate::address::Address;
use crate::files::Root;
use crate::message::{closest_match, fault, path_text};
use crate::settings::{ClientKind, Language, OnlineJudge};
use crate::workspace::Problem;

const DEFAULT_WAIT: Duration = Duration::from_secs(300);

/// Where a submission goes, and what the judge calls its problem and its language.
pub struct Route {
    pub judge: OnlineJudge,
    /// The judge's site or, for a judge that is used in a browser, the problem's page. It is absent
    /// only for Kattis, when `~/.kattisrc` cannot be read.
    pub site: Option<Address>,
    /// Whether the user named the site in their environment. Any other site comes from the
    /// workspace's files, which someone else may have written.
    pub is_users_choice: bool,
    pub contest: Option<String>,
    /// Kattis's counterpart of a contest in a course.
    pub assignment: Option<String>,
    /// The judge's name for the problem.
    pub problem: String,
    pub language: JudgeLanguage,
    /// How long to wait for a verdict.
    pub wait: Duration,
    pub warnings: Vec<String>,
}

/// The result of looking for a route in settings that have no mistake.
pub enum RouteLookup {
    Found(Box<Route>),
    /// The settings do not state the judge, or its address. The error says what to add.
    NotStated(Error),
}

impl Route {
    /// Works out the route for a solution to `problem` that is written in `language`.
    pub fn of(root: &Root, problem: &Problem, language: &Arc<Language>) -> Result<Self> {
        page_of(problem)?;
        match Self::look_up(root, problem, language)? {
            RouteLookup::Found(route) => Ok(*route),
            RouteLookup::NotStated(error) => Err(error),
        }
    }

    /// Works out the route as [`Route::of`] does, for a caller that can do without one. Only a
    /// mistake in the settings, such as an unknown judge's name, is an error.
    ///
    /// A `url` that is not a web address counts as absent, because an import stores whatever it is
    /// given there, such as the address of a local file.
    pub fn look_up(
        root: &Root,
        problem: &Problem,
        language: &Arc<Language>,
    ) -> Result<RouteLookup> {
        let facts = RouteFacts::read(problem)?;
        let judges = problem.settings.judges();
        let Some(judge) = facts.judge(&judges)? else {
            return Ok(RouteLookup::NotStated(facts.no_judge_error()));
        };
        let site = facts.site(judge);
        // Kattis's client explains a missing `~/.kattisrc` itself, and a dry run does not need one.
        if site.is_none() && judge.client != ClientKind::Kattis {
            return Ok(RouteLookup::NotStated(facts.no_site_error(judge)));
        }
        let Contest { contest, assignment } = facts.contest(judge)?;
        let route = Self {
            judge: judge.clone(),
            is_users_choice: site == facts.own_domjudge,
            contest,
            assignment,
            problem: facts.problem_name(judge),
            language: JudgeLanguage::of(root, language, judge, &problem.settings)?,
            wait: problem.settings.submit.wait.map_or(DEFAULT_WAIT, Into::into),
            warnings: facts.warnings(judge, language, site.as_ref()),
            site,
        };
        Ok(RouteLookup::Found(Box::new(route)))
    }

    /// The judge's site, or an error if that is unknown.
    pub fn site(&self) -> Result<&Address> {
        self.site.as_ref().context("the judge's address is unknown")
    }

    /// The judge's name for the language, or an error if that is unknown. A judge that cannot tell
    /// the language from the file requires it.
    pub fn required_language(&self) -> Result<&str> {
        match &self.language.name {
            Some(name) => Ok(name),
            None => Err(fault(
                format!("the name of this language on {} is unknown", self.judge.name),
                "set `language` under [submit]",
            )),
        }
    }
}

/// Everything that a route is worked out from: the problem's settings and the user's environment.
struct RouteFacts<'a> {
    problem: &'a Problem,
    /// The path of `problem.toml`, for messages.
    settings_file: String,
    /// The problem's `url`, if that is a web address.
    page: Option<Address>,
    /// The `instance` under `[submit]`.
    instance: Option<Address>,
    /// The user's DOMjudge site, from the variable that DOMjudge's own client reads.
    own_domjudge: Option<Address>,
    /// The user's `~/.kattisrc`, if it can be read.
    own_kattis: Option<Kattisrc>,
}

/// The contest, or the course's assignment, that a submission counts for.
#[derive(Default)]
struct Contest {
    contest: Option<String>,
    assignment: Option<String>,
}

impl<'a> RouteFacts<'a> {
    fn read(problem: &'a Problem) -> Result<Self> {
        let settings = &problem.settings;
        let settings_file = settings_file_of(problem);
        let page = page_of(problem).unwrap_or_default();
        let instance = parse_address(settings.submit.instance.as_deref(), &settings_file)?;
        let own_domjudge = parse_address(variable("SUBMITBASEURL").as_deref(), "SUBMITBASEURL")?;
        let own_kattis = Kattisrc::read().ok();
        Ok(Self { problem, settings_file, page, instance, own_domjudge, own_kattis })
    }

    /// The address that the problem's settings give: its `instance`, or else its `url`.
    fn stated_address(&self) -> Option<&Address> {
        self.instance.as_ref().or(self.page.as_ref())
    }

    /// Chooses the judge: the one that is named, or else the one that owns the address, or else a
    /// guess. Returns `None` if there is nothing to guess from.
    fn judge<'j>(&self, judges: &'j [OnlineJudge]) -> Result<Option<&'j OnlineJudge>> {
        if let Some(name) = &self.problem.settings.submit.judge {
            return match judge_named(judges, name) {
                Some(judge) => Ok(Some(judge)),
                None => Err(self.unknown_judge_error(judges, name)),
            };
        }
        for address in [&self.instance, &self.page].into_iter().flatten() {
            if let Some(judge) = address.judge(judges) {
                return Ok(Some(judge));
            }
        }
        let Some(name) = self.guess_judge_name() else { return Ok(None) };
        let judge = judge_named(judges, name).expect("these are built in");
        Ok(Some(judge))
    }

    /// Guesses the judge of a problem whose address, if it has one, is not in the judges' table.
    fn guess_judge_name(&self) -> Option<&'static str> {
        let address = self.stated_address();
        if let Some(address) = address
            && let Some(kattis) = &self.own_kattis
            && kattis.serves(address)
        {
            return Some("kattis");
        }
        if self.problem.settings.submit.contest.is_some() {
            return Some("domjudge");
        }
        if let Some(domjudge) = &self.own_domjudge
            && address.is_none_or(|address| address.host == domjudge.host)
        {
            return Some("domjudge");
        }
        if address.is_some() { Some("other") } else { None }
    }

    /// Chooses the value of [`Route::site`].
    fn site(&self, judge: &OnlineJudge) -> Option<Address> {
        let instance = self.instance.clone();
        match judge.client {
            ClientKind::Browser | ClientKind::CphSubmit | ClientKind::Output => {
                self.page.clone().or(instance).or_else(|| main_site(judge))
            }
            ClientKind::Domjudge => instance.or(self.own_domjudge.clone()),
            ClientKind::Dmoj | ClientKind::Cses => {
                let site_of_page = self.page.as_ref().map(Address::root);
                instance.or(site_of_page).or_else(|| main_site(judge))
            }
            ClientKind::Kattis => self.own_kattis.as_ref().map(|kattis| kattis.login.root()),
        }
    }

    /// Lists what the user should know before they send anything to `site`.
    fn warnings(
        &self,
        judge: &OnlineJudge,
        language: &Language,
        site: Option<&Address>,
    ) -> Vec<String> {
        let mut warnings = judge.warnings_for(&language.name);
        if judge.client == ClientKind::Kattis
            && let Some(kattis) = &self.own_kattis
            && let Some(address) = self.stated_address()
            && !kattis.serves(address)
        {
            warnings.push(format!(
                "the problem is from {}, but it goes to {}, which ~/.kattisrc is for",
                address.host, kattis.login.host
            ));
        }
        if !judge.client.uses_browser()
            && let Some(risk) = site.and_then(Address::plain_http_warning)
        {
            warnings.push(risk);
        }
        warnings
    }

    /// Chooses the contest or the assignment. One that `[submit]` states replaces an implied one.
    fn contest(&self, judge: &OnlineJudge) -> Result<Contest> {
        let stated = &self.problem.settings.submit;
        match (&stated.contest, &stated.assignment) {
            (Some(_), Some(_)) => Err(fault(
                format!("{}: [submit] has both `contest` and `assignment`", self.settings_file),
                "remove one of them",
            )),
            (Some(contest), None) => {
                Ok(Contest { contest: Some(contest.clone()), assignment: None })
            }
            // Only Kattis has assignments, so any other judge ignores the setting.
            (None, Some(assignment)) if judge.client == ClientKind::Kattis => {
                Ok(Contest { contest: None, assignment: Some(assignment.clone()) })
            }
            (None, _) => Ok(self.implied_contest(judge)),
        }
    }

    /// Reads the contest or the assignment from the problem's `url` or the user's environment.
    fn implied_contest(&self, judge: &OnlineJudge) -> Contest {
        let mut implied = Contest::default();
        match (judge.client, &self.page) {
            (ClientKind::Domjudge, _) => implied.contest = variable("SUBMITCONTEST"),
            (ClientKind::Kattis, Some(page)) => {
                if let ["contests", contest, ..] = page.segments()[..] {
                    implied.contest = Some(contest.to_owned());
                }
                implied.assignment = page.segment_after(&["assignments"]).map(String::from);
            }
            (ClientKind::Cses, Some(page)) => {
                if let [problem_set, "task", ..] = page.segments()[..] {
                    implied.contest = Some(problem_set.to_owned());
                }
            }
            _ => {}
        }
        implied
    }

    /// The judge's name for the problem: the stated one, or else the code in its `url`, or else the
    /// last part of its id.
    fn problem_name(&self, judge: &OnlineJudge) -> String {
        if let Some(name) = &self.problem.settings.submit.problem {
            return name.clone();
        }
        if judge.client != ClientKind::Domjudge
            && let Some(page) = &self.page
            && let Some(code) = page.problem_code(judge)
        {
            return code;
        }
        self.problem.id.rsplit('/').next().unwrap_or_default().to_owned()
    }

    fn unknown_judge_error(&self, judges: &[OnlineJudge], name: &str) -> Error {
        let known_names = judges.iter().map(|judge| judge.name.as_str());
        let help = match closest_match(name, known_names) {
            Some(known) => format!("did you mean `{known}`?"),
            None => "define it in a [judges.NAME] table".to_owned(),
        };
        fault(format!("{}: unknown judge `{name}`", self.settings_file), help)
    }

    fn no_judge_error(&self) -> Error {
        fault(
            format!("`{}` has no url, so its judge is unknown", self.problem.id),
            format!("add `url = \"https://…\"` to {}", self.settings_file),
        )
    }

    fn no_site_error(&self, judge: &OnlineJudge) -> Error {
        let file = &self.settings_file;
        let help = format!(
            "set `instance` under [submit] in {file} or, for DOMjudge, the variable SUBMITBASEURL"
        );
        fault(format!("the address of {} is unknown", judge.name), help)
    }
}

/// Parses the problem's `url`, if it has one.
pub fn page_of(problem: &Problem) -> Result<Option<Address>> {
    parse_address(problem.settings.url.as_deref(), &settings_file_of(problem))
}

fn settings_file_of(problem: &Problem) -> String {
    path_text(&problem.settings_file)
}

/// Finds the judge with exactly this name or, failing that, with the name in another letter case.
fn judge_named<'j>(judges: &'j [OnlineJudge], name: &str) -> Option<&'j OnlineJudge> {
    let exact = judges.iter().find(|judge| judge.name == name);
    exact.or_else(|| judges.iter().find(|judge| judge.name.eq_ignore_ascii_case(name)))
}

/// The front page of the first host that the judges' table lists for `judge`.
fn main_site(judge: &OnlineJudge) -> Option<Address> {
    let host = judge.hosts.first()?;
    Address::parse(&format!("https://{host}")).ok()
}

/// Parses an optional address. An empty one counts as absent. An error starts with `origin`, which
/// says where the address was written.
fn parse_address(url: Option<&str>, origin: &str) -> Result<Option<Address>> {
    match url {
        None | Some("") => Ok(None),
        Some(url) => {
            let address = Address::parse(url).with_context(|| origin.to_owned())?;
            Ok(Some(address))
        }
    }
}

/// Reads an environment variable. An empty one counts as absent.
fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}
