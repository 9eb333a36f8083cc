//! Web addresses, and what the known judges' addresses mean.

use std::fmt;
use std::net::IpAddr;

use anyhow::Result;
use ureq::http::Uri;

use crate::message::fault;
use crate::settings::{ClientKind, OnlineJudge};

/// An `http` or `https` address, without any user name or password that it came with.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    pub is_secure: bool,
    pub host: String,
    port: Option<u16>,
    path: String,
    query: Option<String>,
    /// Some sites keep the rest of the path there.
    fragment: Option<String>,
}

impl Address {
    pub fn parse(url: &str) -> Result<Self> {
        let parsed = url.trim().parse::<Uri>().ok().and_then(|uri| {
            let is_secure =
                uri.scheme_str().filter(|scheme| matches!(*scheme, "http" | "https"))? == "https";
            let port = uri.port_u16().filter(|&port| port != if is_secure { 443 } else { 80 });
            let host = uri.host().filter(|host| !host.is_empty())?.to_lowercase();
            Some(Self {
                is_secure,
                host,
                port,
                path: uri.path().into(),
                query: uri.query().map(String::from),
                fragment: url.trim().split_once('#').map(|(_, fragment)| fragment.into()),
            })
        });
        let without_password = url.rsplit('@').next().unwrap_or_default();
        parsed.ok_or_else(|| {
            fault(
                format!("`{}` is not a web address", without_password),
                "write it in full, from https://",
            )
        })
    }

    /// `https://host:port`
    pub fn origin(&self) -> String {
        let port = self.port.map(|port| format!(":{port}")).unwrap_or_default();
        format!("{}://{}{port}", if self.is_secure { "https" } else { "http" }, self.host)
    }

    /// An address below this one.
    pub fn join(&self, path: &str) -> String {
        format!("{}{}/{path}", self.origin(), self.path.trim_end_matches('/'))
    }

    pub fn root(&self) -> Self {
        Self { path: "/".into(), query: None, fragment: None, ..self.clone() }
    }

    pub fn is_loopback(&self) -> bool {
        self.host == "localhost"
            || self.host.trim_matches(['[', ']']).parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    }

    /// A warning, if credentials would travel to it unprotected.
    pub fn exposure(&self) -> Option<String> {
        let is_exposed = !self.is_secure && !self.is_loopback();
        is_exposed.then(|| {
            format!(
                "{} is plain HTTP, so others on the network can read your credentials",
                self.origin()
            )
        })
    }

    pub fn segments(&self) -> Vec<&str> {
        self.path.split('/').filter(|segment| !segment.is_empty()).collect()
    }

    /// The segment that follows the last of these words.
    pub fn segment_after(&self, words: &[&str]) -> Option<&str> {
        self.segments().windows(2).rfind(|pair| words.contains(&pair[0])).map(|pair| pair[1])
    }

    /// With those of a fragment that is a path.
    pub fn all_segments(&self) -> Vec<&str> {
        let more = self
            .fragment
            .iter()
            .filter(|fragment| fragment.contains('/'))
            .flat_map(|fragment| fragment.split('/'));
        self.segments().into_iter().chain(more.filter(|segment| !segment.is_empty())).collect()
    }

    pub fn parameter(&self, name: &str) -> Option<&str> {
        let pairs = self.query.as_deref()?.split('&').filter_map(|pair| pair.split_once('='));
        pairs
            .filter(|(key, value)| key.eq_ignore_ascii_case(name) && !value.is_empty())
            .map(|(_, value)| value)
            .next()
    }

    /// The judge that has this host or, most closely, a domain above it.
    pub fn judge<'a>(&self, judges: &'a [OnlineJudge]) -> Option<&'a OnlineJudge> {
        let hosts =
            judges.iter().flat_map(|judge| judge.hosts.iter().map(move |host| (host, judge)));
        let matching = hosts
            .filter(|(host, _)| self.host == **host || self.host.ends_with(&format!(".{host}")));
        matching.max_by_key(|(host, _)| host.len()).map(|(_, judge)| judge)
    }

    /// What the judge calls the problem on this page.
    pub fn problem_code(&self, judge: &OnlineJudge) -> Option<String> {
        let segments = self.segments();
        // On these judges, a problem has further pages below its own.
        let markers: &[_] = match judge.client {
            ClientKind::Kattis => &["problems", "challenge"],
            ClientKind::Dmoj => &["problem"],
            _ => &[],
        };
        let code = match (judge.name.as_str(), &segments[..]) {
            (
                "codeforces",
                [.., contest, "problem", index] | [.., "problem" | "gymProblem", contest, index],
            ) if is_number(contest) => {
                // An index that is a number would run into the contest's.
                let separator =
                    if index.starts_with(|c: char| c.is_ascii_digit()) { "-" } else { "" };
                return Some(format!("{contest}{separator}{index}"));
            }
            ("codeforces", _) => return None,
            _ if let Some(code) = self.segment_after(markers) => code,
            (_, ["problems", "no", number, ..]) => number,
            (
                _,
                [.., "problem" | "problems" | "task" | "tasks", code]
                | [.., "problem" | "problems" | "task", code, "submit" | "en" | "sv"],
            ) => code,
            _ => return None,
        };
        Some(code.to_string())
    }

    /// The page with the form, or else this page.
    pub fn submit_page(&self, judge: &OnlineJudge) -> String {
        let path = match (judge.name.as_str(), &self.segments()[..]) {
            ("codeforces", ["problemset", "gymProblem", contest, index]) => {
                format!("gym/{contest}/submit?submittedProblemIndex={index}")
            }
            ("codeforces", [set @ .., "problem", contest, index]) if is_number(contest) => {
                format!("{}/submit/{contest}/{index}", set.join("/"))
            }
            ("codeforces", [contest @ .., "problem", index]) => {
                format!("{}/submit?submittedProblemIndex={index}", contest.join("/"))
            }
            ("atcoder", ["contests", contest, "tasks", task]) => {
                format!("contests/{contest}/submit?taskScreenName={task}")
            }
            ("cses", [set @ .., "task", number]) => format!("{}/submit/{number}/", set.join("/")),
            ("baekjoon", ["problem", number]) => format!("submit/{number}"),
            ("yukicoder" | "dmoj" | "kattis", segments @ [_, .., last]) if *last != "submit" => {
                format!("{}/submit", segments.join("/"))
            }
            _ => return self.to_string(),
        };
        self.root().join(&path)
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.origin(), self.path)?;
        self.query.iter().try_for_each(|query| write!(f, "?{query}"))
    }
}

pub fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::settings::Settings;

    #[test]
    fn problem_pages_lead_to_codes_and_submit_pages() {
        let judges = Settings::built_in(Default::default()).judges();
        for (host, page, code, submit) in [
            (
                "m1.codeforces.com",
                "contest/2044/problem/A?locale=en",
                "2044A",
                "contest/2044/submit?submittedProblemIndex=A",
            ),
            (
                "codeforces.com",
                "problemset/problem/2044/F2#top",
                "2044F2",
                "problemset/submit/2044/F2",
            ),
            (
                "codeforces.com",
                "gym/104000/problem/12",
                "104000-12",
                "gym/104000/submit?submittedProblemIndex=12",
            ),
            (
                "codeforces.com",
                "problemset/gymProblem/104000/B",
                "104000B",
                "gym/104000/submit?submittedProblemIndex=B",
            ),
            (
                "codeforces.com",
                "group/xY/contest/7/problem/C",
                "7C",
                "group/xY/contest/7/submit?submittedProblemIndex=C",
            ),
            (
                "codeforces.com",
                "problemsets/acmsguru/problem/99999/100",
                "99999-100",
                "problemsets/acmsguru/submit/99999/100",
            ),
            (
                "atcoder.jp",
                "contests/abc300/tasks/abc300_a",
                "abc300_a",
                "contests/abc300/submit?taskScreenName=abc300_a",
            ),
            ("cses.fi", "problemset/task/1068/", "1068", "problemset/submit/1068/"),
            ("dmoj.ca", "problem/ferries", "ferries", "problem/ferries/submit"),
            ("yukicoder.me", "problems/no/9", "9", "problems/no/9/submit"),
            ("www.acmicpc.net", "problem/4066", "4066", "submit/4066"),
            (
                "open.kattis.com",
                "contests/x/problems/ferry",
                "ferry",
                "contests/x/problems/ferry/submit",
            ),
        ] {
            let address = Address::parse(&format!("https://{host}/{page}")).unwrap();
            let judge = address.judge(&judges).unwrap();
            assert_eq!(address.problem_code(judge).as_deref(), Some(code));
            assert_eq!(address.submit_page(judge), format!("https://{host}/{submit}"));
        }
    }

    #[test]
    fn a_lookalike_host_is_no_known_judge() {
        let judges = Settings::built_in(Default::default()).judges();
        for url in [
            "https://notdmoj.ca/",
            "https://dmoj.ca.example/",
            "https://dmoj.ca@example.org/",
            "https://example.org/dmoj.ca",
        ] {
            assert!(Address::parse(url).unwrap().judge(&judges).is_none(), "{url}");
        }
    }
}
