//! Parses web addresses, and knows what the addresses of the online judges mean: which judge and
//! which problem a page belongs to, and where a solution to it is submitted.

use std::fmt;
use std::net::IpAddr;

use anyhow::Result;
use ureq::http::Uri;

use crate::message::fault;
use crate::settings::{ClientKind, OnlineJudge};

/// An `http` or `https` address. Any user name and password that it was written with are dropped,
/// so it is safe to print.
#[derive(Clone, Debug, PartialEq)]
pub struct Address {
    /// Whether the scheme is `https`.
    pub is_secure: bool,
    /// The host, in lower case. An IPv6 address keeps its square brackets.
    pub host: String,
    /// The port, unless it is the scheme's usual one.
    port: Option<u16>,
    path: String,
    query: Option<String>,
    /// The text after `#`, where some sites keep the rest of a page's path.
    fragment: Option<String>,
}

impl Address {
    /// Parses a full address, which starts with its scheme.
    pub fn parse(url: &str) -> Result<Self> {
        if let Some(address) = Self::try_parse(url.trim()) {
            return Ok(address);
        }
        let without_password = url.rsplit('@').next().unwrap_or_default();
        let cause = format!("`{without_password}` is not a web address");
        Err(fault(cause, "write it in full, from https://"))
    }

    fn try_parse(url: &str) -> Option<Self> {
        let uri: Uri = url.parse().ok()?;
        let is_secure = match uri.scheme_str()? {
            "https" => true,
            "http" => false,
            _ => return None,
        };
        let host = uri.host().filter(|host| !host.is_empty())?;
        let usual_port = if is_secure { 443 } else { 80 };
        Some(Self {
            is_secure,
            host: host.to_lowercase(),
            port: uri.port_u16().filter(|&port| port != usual_port),
            path: uri.path().into(),
            query: uri.query().map(String::from),
            // `Uri` does not keep the fragment.
            fragment: url.split_once('#').map(|(_, fragment)| fragment.into()),
        })
    }

    /// The scheme, the host and the port, such as `https://example.org:8443`.
    pub fn origin(&self) -> String {
        let scheme = if self.is_secure { "https" } else { "http" };
        match self.port {
            Some(port) => format!("{scheme}://{}:{port}", self.host),
            None => format!("{scheme}://{}", self.host),
        }
    }

    /// Appends `path` to this address's own path, and drops the query.
    pub fn join(&self, path: &str) -> String {
        format!("{}{}/{path}", self.origin(), self.path.trim_end_matches('/'))
    }

    /// The address of the site's front page.
    pub fn root(&self) -> Self {
        Self { path: "/".into(), query: None, fragment: None, ..self.clone() }
    }

    /// Whether the host is this machine.
    pub fn is_loopback(&self) -> bool {
        let without_brackets = self.host.trim_matches(['[', ']']);
        self.host == "localhost"
            || without_brackets.parse::<IpAddr>().is_ok_and(|ip| ip.is_loopback())
    }

    /// Returns a warning if credentials for this address would cross a network unencrypted.
    pub fn plain_http_warning(&self) -> Option<String> {
        if self.is_secure || self.is_loopback() {
            return None;
        }
        let origin = self.origin();
        Some(format!("{origin} is plain HTTP, so others on the network can read your credentials"))
    }

    /// The parts of the path between its slashes, without any that are empty.
    pub fn segments(&self) -> Vec<&str> {
        segments_of(&self.path).collect()
    }

    /// The segment that follows one of `words` in the path. If several do, the last is returned.
    pub fn segment_after(&self, words: &[&str]) -> Option<&str> {
        let segments = self.segments();
        let pair = segments.windows(2).rfind(|pair| words.contains(&pair[0]))?;
        Some(pair[1])
    }

    /// The segments of the path, and then those of the fragment if that looks like a path.
    pub fn all_segments(&self) -> Vec<&str> {
        let mut segments = self.segments();
        if let Some(fragment) = &self.fragment
            && fragment.contains('/')
        {
            segments.extend(segments_of(fragment));
        }
        segments
    }

    /// The first value that the query gives for `name`, in any letter case. An empty value does not
    /// count, and percent signs are not decoded.
    pub fn parameter(&self, name: &str) -> Option<&str> {
        for pair in self.query.as_deref()?.split('&') {
            if let Some((key, value)) = pair.split_once('=')
                && key.eq_ignore_ascii_case(name)
                && !value.is_empty()
            {
                return Some(value);
            }
        }
        None
    }

    /// Finds the judge that this address belongs to. A judge's host also covers its subdomains, and
    /// if several hosts cover the address, the longest wins.
    pub fn judge<'a>(&self, judges: &'a [OnlineJudge]) -> Option<&'a OnlineJudge> {
        let mut candidates = Vec::new();
        for judge in judges {
            for host in &judge.hosts {
                if self.host == *host || self.host.ends_with(&format!(".{host}")) {
                    candidates.push((host, judge));
                }
            }
        }
        let (_, judge) = candidates.into_iter().max_by_key(|(host, _)| host.len())?;
        Some(judge)
    }

    /// The address of one problem's own page, if this is Codeforces's page of all of a contest's
    /// problems, or its `problem/0`, which stands for the first. `title` is as that page has it, such
    /// as `A. Sum` or `F2. Sum (hard)`.
    pub fn page_within_problemset(&self, title: &str) -> Option<String> {
        let segments = self.segments();
        let ([contest @ .., "problems"] | [contest @ .., "problem", "0"]) = &segments[..] else {
            return None;
        };
        let [.., "contest" | "gym", number] = contest else { return None };
        let (index, _name) = title.trim_start().split_once('.')?;
        let is_index =
            (1..=3).contains(&index.len()) && index.chars().all(|c| c.is_ascii_alphanumeric());
        let is_codeforces = self.host.split('.').any(|label| label.starts_with("codeforc"));
        if !is_codeforces || !is_number(number) || !is_index {
            return None;
        }
        Some(format!("{}/{}/problem/{index}", self.origin(), contest.join("/")))
    }

    /// The code by which `judge` knows the problem on this page, such as `2044A` or `abc300_a`.
    pub fn problem_code(&self, judge: &OnlineJudge) -> Option<String> {
        let segments = self.segments();
        if judge.name == "codeforces" {
            return codeforces_problem_code(&segments);
        }
        // On these judges a problem has further pages below its own, so its code need not be last.
        let words_before_code: &[&str] = match judge.client {
            ClientKind::Kattis => &["problems", "challenge"],
            ClientKind::Dmoj => &["problem"],
            _ => &[],
        };
        if let Some(code) = self.segment_after(words_before_code) {
            return Some(code.into());
        }
        match segments[..] {
            // This is yukicoder's form.
            ["problems", "no", number, ..] => Some(number.into()),
            [.., "problem" | "problems" | "task" | "tasks", code] => Some(code.into()),
            // The page is the problem's form, or its statement in one language.
            [.., "problem" | "problems" | "task", code, "submit" | "en" | "sv"] => {
                Some(code.into())
            }
            _ => None,
        }
    }

    /// The address of the form for submitting to the problem on this page. If that is not known,
    /// the result is this page's own address.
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
            ("yukicoder" | "dmoj" | "kattis", segments @ [_, .., last]) if *last != "submit" => {
                format!("{}/submit", segments.join("/"))
            }
            _ => return self.to_string(),
        };
        self.root().join(&path)
    }
}

impl fmt::Display for Address {
    /// Writes the address without its fragment.
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{}", self.origin(), self.path)?;
        if let Some(query) = &self.query {
            write!(f, "?{query}")?;
        }
        Ok(())
    }
}

fn segments_of(path: &str) -> impl Iterator<Item = &str> {
    path.split('/').filter(|segment| !segment.is_empty())
}

/// The code of a Codeforces problem, which is the contest's number and then the problem's index.
fn codeforces_problem_code(segments: &[&str]) -> Option<String> {
    let (contest, index) = match *segments {
        [.., contest, "problem", index] if is_number(contest) => (contest, index),
        [.., "problem" | "gymProblem", contest, index] if is_number(contest) => (contest, index),
        _ => return None,
    };
    // An index that starts with a digit has to be kept apart from the contest's number.
    let separator = if index.starts_with(|c: char| c.is_ascii_digit()) { "-" } else { "" };
    Some(format!("{contest}{separator}{index}"))
}

/// Whether `text` is one or more decimal digits, as the identifiers in many addresses are.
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
