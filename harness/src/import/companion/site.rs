//! Guesses a site's name and a problem's code from an address that no judge's rule covers.

use crate::address::{Address, is_number};

/// The parameters of a query that name the problem, in order of preference.
const PROBLEM_KEYS: [&str; 6] = ["cpid", "problem_id", "problemid", "pid", "num", "id"];
/// The parameters of a query that name the contest, in order of preference.
const CONTEST_KEYS: [&str; 3] = ["cid", "contest_id", "space"];
/// The segments of a path that a problem's code follows.
const PROBLEM_SEGMENTS: [&str; 12] = [
    "problem",
    "problems",
    "problems-old",
    "task",
    "tasks",
    "p",
    "problema",
    "probleme",
    "exercise",
    "lesson",
    "show",
    "uva",
];
/// The segments of a path that tell no contest from another.
const FILLER_SEGMENTS: [&str; 12] = [
    "contest",
    "contests",
    "competitions",
    "codingcompetitions",
    "olympiads",
    "practice",
    "archive",
    "problemset",
    "acm",
    "en",
    "services",
    "room.html",
];
/// The labels that can stand between a site's name and the top-level domain, as in `luogu.com.cn`.
const SECOND_LEVEL_DOMAINS: [&str; 7] = ["com", "edu", "ac", "org", "net", "co", "github"];

/// A problem's code on its site.
pub struct Code {
    /// The form that goes into the problem's id.
    pub short: String,
    /// A form that tells the problem from every other one on the site.
    pub whole: String,
}

/// The parts of an address that name a problem.
struct Parts<'a> {
    /// The parts that name the contest, from the most general. There may be none.
    contest: Vec<&'a str>,
    problem: &'a str,
}

/// The site's name, such as `timus` for `acm.timus.ru`. Returns `None` for a bare host name or an
/// IP address, as a contest's own server has.
pub fn name_of(address: &Address) -> Option<&str> {
    let mut labels = address.host.rsplit('.').skip(1);
    let name = labels.find(|label| !SECOND_LEVEL_DOMAINS.contains(label))?;
    if is_number(name) { None } else { Some(name) }
}

/// The problem's code, from the address's query or else from its path.
pub fn code_of(address: &Address) -> Option<Code> {
    let Parts { contest, problem } = parts_in_query(address).or_else(|| parts_in_path(address))?;
    // A letter or a small number means something only within its contest.
    let is_within_contest =
        problem.len() <= 2 || (!contest.is_empty() && address.parameter("cid").is_some());
    if !is_within_contest {
        return Some(Code { short: problem.into(), whole: problem.to_lowercase() });
    }
    let mut parts = contest;
    parts.push(problem);
    let last_three = &parts[parts.len().saturating_sub(3)..];
    Some(Code { short: last_three.join("-"), whole: parts.join("-").to_lowercase() })
}

fn parts_in_query(address: &Address) -> Option<Parts<'_>> {
    let problem = PROBLEM_KEYS.iter().find_map(|key| address.parameter(key))?;
    for key in CONTEST_KEYS {
        let Some(contest) = address.parameter(key) else { continue };
        let is_timus_archive = key == "space" && contest == "1";
        if !is_timus_archive {
            return Some(Parts { contest: vec![contest], problem });
        }
    }
    Some(Parts { contest: Vec::new(), problem })
}

fn parts_in_path(address: &Address) -> Option<Parts<'_>> {
    let mut segments = address.all_segments();
    segments.pop_if(|last| matches!(*last, "submit" | "statement" | "description"));
    let problem = segments.pop()?;

    // A file's name or an encoded title would make a poor id.
    let is_unreadable = problem.contains(['.', '%']);
    // DOMjudge's links end in words that every problem has.
    let is_generic = matches!(problem, "text" | "view" | "pdf" | "list");
    if is_unreadable || is_generic || is_among(&PROBLEM_SEGMENTS, problem) {
        return None;
    }
    let is_announced =
        segments.iter().rev().take(2).any(|segment| is_among(&PROBLEM_SEGMENTS, segment));
    let has_digit = problem.contains(|c: char| c.is_ascii_digit());
    if !is_announced && !has_digit {
        return None;
    }
    segments.retain(|segment| {
        !is_among(&PROBLEM_SEGMENTS, segment) && !is_among(&FILLER_SEGMENTS, segment)
    });
    Some(Parts { contest: segments, problem })
}

fn is_among(words: &[&str], segment: &str) -> bool {
    words.contains(&segment.to_lowercase().as_str())
}
