//! Reads a problem's code from the address of a site that has no rule of its own.

use super::Address;
use crate::address::is_number;

/// In a query: what names the problem, and what names its contest.
const PROBLEM_KEYS: [&str; 6] = ["cpid", "problem_id", "problemid", "pid", "num", "id"];
const CONTEST_KEYS: [&str; 3] = ["cid", "contest_id", "space"];
/// In a path: the code follows one of these.
const MARKERS: [&str; 12] = [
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
/// In a path: these tell no contest from another.
const FILLERS: [&str; 12] = [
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
/// Before a country's domain.
const SECOND_LEVELS: [&str; 7] = ["com", "edu", "ac", "org", "net", "co", "github"];

pub struct Code {
    /// As it goes into an id.
    pub short: String,
    /// Enough to tell it from every other problem of the site.
    pub whole: String,
}

/// `timus` for `acm.timus.ru`. `None` for an address such as a contest's own server has.
pub fn name_of(address: &Address) -> Option<&str> {
    let mut labels = address.host.rsplit('.').skip(1);
    let name = labels.find(|label| !SECOND_LEVELS.contains(label))?;
    (!is_number(name)).then_some(name)
}

pub fn code_of(address: &Address) -> Option<Code> {
    let (contest, code) = in_query(address).or_else(|| in_path(address))?;
    let whole = contest.iter().copied().chain([code]).collect::<Vec<_>>().join("-").to_lowercase();
    // A letter or a small number only means something within its contest.
    let is_index = code.len() <= 2 || !contest.is_empty() && address.parameter("cid").is_some();
    let short = if is_index {
        contest[contest.len().saturating_sub(2)..]
            .iter()
            .copied()
            .chain([code])
            .collect::<Vec<_>>()
            .join("-")
    } else {
        code.into()
    };
    Some(Code { whole: if is_index { whole } else { code.to_lowercase() }, short })
}

fn in_query(address: &Address) -> Option<(Vec<&str>, &str)> {
    let code = PROBLEM_KEYS.iter().find_map(|key| address.parameter(key))?;
    // Timus calls its archive space 1.
    let contest = CONTEST_KEYS
        .iter()
        .find_map(|key| address.parameter(key).filter(|value| *key != "space" || *value != "1"));
    Some((contest.into_iter().collect(), code))
}

fn in_path(address: &Address) -> Option<(Vec<&str>, &str)> {
    let is_among = |words: &[&str], segment: &str| words.contains(&&*segment.to_lowercase());
    let mut segments = address.all_segments();
    segments.pop_if(|last| matches!(*last, "submit" | "statement" | "description"));
    let (&code, before) = segments.split_last()?;
    let is_marked = before.iter().rev().take(2).any(|segment| is_among(&MARKERS, segment));
    // A file's name or an encoded title would make a poor id.
    let is_code = !code.contains(['.', '%'])
        && !is_among(&MARKERS, code)
        && (is_marked || code.contains(|c: char| c.is_ascii_digit()));
    // DOMjudge's links end in words that every problem has.
    let is_generic = matches!(code, "text" | "view" | "pdf" | "list");
    let contest = before
        .iter()
        .copied()
        .filter(|segment| !is_among(&MARKERS, segment) && !is_among(&FILLERS, segment));
    (is_code && !is_generic).then(|| (contest.collect(), code))
}
