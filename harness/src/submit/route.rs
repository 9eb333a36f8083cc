//! Works out where a problem is submitted. Uses no network, and reads no secret.

use std::sync::Arc;
use std::time::Duration;

use anyhow::{Context, Result};

use super::credentials::Kattisrc;
use super::language::JudgeLanguage;
use crate::address::Address;
use crate::files::Root;
use crate::message::{fault, nearest, path_text};
use crate::settings::{ClientKind, Language, OnlineJudge};
use crate::workspace::Problem;

const DEFAULT_WAIT: Duration = Duration::from_secs(300);

pub struct Route {
    pub judge: OnlineJudge,
    /// The site, or for a browser the problem's page. Absent if Kattis's file is needed to tell.
    pub site: Option<Address>,
    /// The site comes from the user's environment, not from files that anyone may have written.
    pub is_users_choice: bool,
    pub contest: Option<String>,
    pub assignment: Option<String>,
    pub problem: String,
    pub language: JudgeLanguage,
    pub wait: Duration,
    pub warnings: Vec<String>,
}

impl Route {
    pub fn of(root: &Root, problem: &Problem, language: &Arc<Language>) -> Result<Self> {
        let (stated, judges) = (&problem.settings.submit, problem.settings.judges());
        let file = path_text(problem.folder.join("problem.toml"));
        let parse = |url: &Option<String>| {
            url.as_deref().filter(|url| !url.is_empty()).map(Address::parse).transpose()
        };
        let (page, instance) = (
            parse(&problem.settings.url).context(file.clone())?,
            parse(&stated.instance).context(file.clone())?,
        );
        let variable = |name| std::env::var(name).ok().filter(|value| !value.is_empty());
        let own_domjudge = parse(&variable("SUBMITBASEURL")).context("SUBMITBASEURL")?;
        let own_kattis = Kattisrc::read().ok();

        let named = |name: &str| {
            let in_any_case = || judges.iter().find(|judge| judge.name.eq_ignore_ascii_case(name));
            judges.iter().find(|judge| judge.name == name).or_else(in_any_case)
        };
        let judge = match (&stated.judge, instance.as_ref().or(page.as_ref())) {
            (Some(name), _) => named(name).ok_or_else(|| {
                let help = nearest(name, judges.iter().map(|judge| judge.name.as_str()))
                    .map(|name| format!("did you mean `{name}`?"));
                fault(
                    format!("{file}: unknown judge `{}`", name),
                    help.unwrap_or("define it in a [judges.NAME] table".into()),
                )
            })?,
            (None, _)
                if let Some(judge) =
                    instance.iter().chain(&page).find_map(|site| site.judge(&judges)) =>
            {
                judge
            }
            (None, site) => {
                let name = match site {
                    Some(site) if own_kattis.as_ref().is_some_and(|kattis| kattis.serves(site)) => {
                        "kattis"
                    }
                    _ if stated.contest.is_some() => "domjudge",
                    _ if own_domjudge
                        .as_ref()
                        .is_some_and(|own| site.is_none_or(|site| site.host == own.host)) =>
                    {
                        "domjudge"
                    }
                    Some(_) => "other",
                    None => {
                        return Err(fault(
                            format!("`{}` has no url, so its judge is unknown", problem.id),
                            format!("add `url = \"https://…\"` to {file}"),
                        ));
                    }
                };
                named(name).expect("these are built in")
            }
        };

        let mut warnings = Vec::new();
        let home = || Address::parse(&format!("https://{}", judge.hosts.first()?)).ok();
        let site = match judge.client {
            ClientKind::Browser | ClientKind::Output => page.clone().or(instance).or_else(home),
            ClientKind::Domjudge => instance.or(own_domjudge.clone()),
            ClientKind::Dmoj | ClientKind::Cses => {
                instance.or(page.as_ref().map(Address::root)).or_else(home)
            }
            ClientKind::Kattis => {
                if let Some((kattis, other)) = own_kattis
                    .as_ref()
                    .zip(instance.as_ref().or(page.as_ref()))
                    .filter(|(kattis, site)| !kattis.serves(site))
                {
                    warnings.push(format!(
                        "the problem is from {}, but it goes to {}, which ~/.kattisrc is for",
                        other.host, kattis.login.host
                    ));
                }
                own_kattis.map(|kattis| kattis.login.root())
            }
        };
        if site.is_none() && judge.client != ClientKind::Kattis {
            let help = format!(
                "set `instance` under [submit] in {file} or, for DOMjudge, the variable SUBMITBASEURL"
            );
            return Err(fault(format!("the address of {} is unknown", judge.name), help));
        }
        warnings.extend(
            site.as_ref()
                .filter(|_| !matches!(judge.client, ClientKind::Browser | ClientKind::Output))
                .and_then(Address::exposure),
        );

        let segments = page.as_ref().map(Address::segments).unwrap_or_default();
        let contest = match (judge.client, &segments[..]) {
            (ClientKind::Kattis, ["contests", contest, ..]) => Some(contest.to_string()),
            (ClientKind::Cses, [set, "task", ..]) => Some(set.to_string()),
            (ClientKind::Domjudge, _) => variable("SUBMITCONTEST"),
            _ => None,
        };
        let assignment = page
            .as_ref()
            .filter(|_| judge.client == ClientKind::Kattis)
            .and_then(|page| page.segment_after(&["assignments"]));
        let (contest, assignment) = match (&stated.contest, &stated.assignment) {
            (None, None) => (contest, assignment.map(String::from)),
            (Some(_), Some(_)) => {
                let cause = format!("{file}: [submit] has both `contest` and `assignment`");
                return Err(fault(cause, "remove one of them"));
            }
            (Some(contest), None) => (Some(contest.clone()), None),
            (None, Some(assignment)) if judge.client == ClientKind::Kattis => {
                (None, Some(assignment.clone()))
            }
            (None, Some(_)) => (contest, None),
        };
        let code = page
            .filter(|_| judge.client != ClientKind::Domjudge)
            .and_then(|page| page.problem_code(judge));
        Ok(Self {
            is_users_choice: site == own_domjudge,
            contest,
            assignment,
            problem: stated
                .problem
                .clone()
                .or(code)
                .unwrap_or_else(|| problem.id.rsplit('/').next().unwrap_or_default().into()),
            language: JudgeLanguage::of(root, language, judge, &problem.settings)?,
            wait: stated.wait.map_or(DEFAULT_WAIT, Into::into),
            judge: judge.clone(),
            site,
            warnings,
        })
    }

    pub fn site(&self) -> Result<&Address> {
        self.site.as_ref().context("the judge's address is unknown")
    }

    /// For a judge that cannot tell the language from the file.
    pub fn required_language(&self) -> Result<&str> {
        let unknown = || {
            fault(
                format!("the name of this language on {} is unknown", self.judge.name),
                "set `language` under [submit]",
            )
        };
        self.language.name.as_deref().ok_or_else(unknown)
    }
}
