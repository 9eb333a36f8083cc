//! Works out, from names alone, which problem each source and each case in a folder belongs to.
//!
//! A problem is known by its *key*: the name that its files start with, in lower case. `A.cpp`,
//! `a.slow.py`, `a-2.in` and `tests/a/1.in` all have the key `a`. A case such as `test/1.in` has no
//! key, and counts only if the folder has no other problem that it could belong to. A key keeps its
//! letter case only where that tells problems apart, as it does for `A.py` and `a.py`.

use std::collections::{BTreeSet, HashMap, HashSet};

use super::spellings::{self, Spellings};
use super::words::{self, SEPARATORS};

/// Cases are numbered too, but seldom as high as problems are.
const FEWEST_DIGITS: usize = 3;

/// The problems of one folder.
pub struct Owners {
    /// The key of each source, by its name without the extension, in lower case.
    key_by_stem: HashMap<String, String>,
    keys: HashSet<String>,
    /// The keys that other keys continue with a number, as `c1` and `c2` do with `c`.
    numbered: HashSet<String>,
    /// The keys of the one problem that the folder is for. This is empty if there are several.
    only_problem: BTreeSet<String>,
    folder_name: String,
    spellings: Spellings,
}

/// Whom a case belongs to.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Owner {
    /// The case is named for the problem with this key.
    Named(String),
    /// The case is not named for any of the sources.
    Unnamed,
}

impl Owners {
    /// `sources` are the file names of the folder's solutions, and `cases` are the names of all the
    /// cases near them.
    pub fn new(folder_name: &str, sources: &[&str], cases: &[&str]) -> Self {
        let stems: HashSet<String> =
            sources.iter().map(|name| stem_of(name).to_lowercase()).collect();
        let mut with_cases = HashSet::new();
        for case in cases {
            let case = case.to_lowercase();
            with_cases.extend(possible_keys(telling_part(&case)).map(str::to_owned));
        }
        let key_by_stem: HashMap<_, _> = stems
            .iter()
            .map(|stem| (stem.clone(), key_of(stem, &stems, &with_cases).to_owned()))
            .collect();
        let keys: HashSet<String> = key_by_stem.values().cloned().collect();

        let mut numbered = HashSet::new();
        for key in &keys {
            if without_number(key) != key {
                numbered.insert(without_number(key).to_owned());
            }
        }
        let folder_name = folder_name.to_lowercase();
        let is_version = |key: &String| is_named_for_folder(key, &folder_name, &keys);
        let mut only_problem = BTreeSet::new();
        // `sol1.in` beside `sol2.in` shows that those sources are not attempts at one problem.
        let has_own_cases = |key: &&String| with_cases.contains(*key) && !words::is_any_case(key);
        let with_own_cases: Vec<_> = keys.iter().filter(has_own_cases).collect();
        let shortest = with_own_cases.iter().min_by_key(|key| key.len());
        let are_apart = shortest
            .is_some_and(|shortest| with_own_cases.iter().any(|key| !key.starts_with(*shortest)));
        if keys.len() == 1 || (keys.iter().all(is_version) && !are_apart) {
            only_problem.extend(keys.iter().cloned());
        }
        let spellings = Spellings::default();
        let mut owners = Self { key_by_stem, keys, numbered, only_problem, folder_name, spellings };
        owners.tell_spellings_apart(sources, cases);
        owners
    }

    fn tell_spellings_apart(&mut self, sources: &[&str], cases: &[&str]) {
        let mut keyed_sources = Vec::new();
        for &name in sources {
            keyed_sources
                .push(spellings::Named::new(self.lower_key_of_source(stem_of(name)), name));
        }
        let mut keyed_cases = Vec::new();
        for &name in cases {
            if let Some(key) = self.lower_key_of_case(name) {
                keyed_cases.push(spellings::Named::new(key, telling_part(name)));
            }
        }
        self.spellings = Spellings::of(&keyed_sources, &keyed_cases);

        if !self.only_problem.is_empty() {
            let keys = sources.iter().map(|name| self.key_of_source(stem_of(name)));
            let keys: BTreeSet<_> = keys.collect();
            let has_split = keys.len() > self.only_problem.len();
            self.only_problem = if has_split { BTreeSet::new() } else { keys };
        }
    }

    /// The key of a source. One that was not among the solutions, such as `a.brute.py`, gets the key
    /// of the problem that it is named for.
    pub fn key_of_source(&self, stem: &str) -> String {
        self.spellings.key_in(stem, self.lower_key_of_source(stem))
    }

    fn lower_key_of_source(&self, stem: &str) -> String {
        let stem = stem.to_lowercase();
        if let Some(key) = self.key_by_stem.get(&stem) {
            return key.clone();
        }
        if let Some((shorter, _last_word)) = stem.rsplit_once(SEPARATORS)
            && self.keys.contains(shorter)
        {
            return shorter.to_owned();
        }
        self.only_problem.first().cloned().unwrap_or(stem)
    }

    /// The keys of the problem that has this key. Only a folder's one problem can have several, as it
    /// does with `main.cpp` and `slow.py`.
    pub fn keys_like<'a>(&'a self, key: &'a str) -> Vec<&'a str> {
        if self.is_only_problem(key) {
            self.only_problem.iter().map(String::as_str).collect()
        } else {
            vec![key]
        }
    }

    pub fn folder_name(&self) -> &str {
        &self.folder_name
    }

    /// Whether a key is the folder's name in short, or says nothing about the problem.
    pub fn stands_for_folder(&self, key: &str) -> bool {
        is_named_for_folder(&key.to_lowercase(), &self.folder_name, &self.keys)
    }

    pub fn is_only_problem(&self, key: &str) -> bool {
        self.only_problem.contains(key)
    }

    /// Whom a case with this name belongs to. The longest key that fits wins, so that `a-2.in` is not
    /// `a.cpp`'s if there is an `a-2.cpp`.
    pub fn of_case(&self, name: &str) -> Owner {
        let Some(lower_key) = self.lower_key_of_case(name) else { return Owner::Unnamed };
        let key = self.spellings.key_in(telling_part(name), lower_key);
        if self.spellings.lacks_source(&key) { Owner::Unnamed } else { Owner::Named(key) }
    }

    /// The name under which a file such as `A.TOML` is looked up: its key, and the rest in lower case.
    pub fn name_with_key(&self, name: &str) -> String {
        let lower_name = name.to_lowercase();
        let Some(lower_key) = self.lower_key_of_case(name) else { return lower_name };
        let rest = &lower_name[lower_key.len()..];
        self.spellings.key_in(name, lower_key) + rest
    }

    /// The keys of the other problems whose names differ from this one's only in letter case.
    pub fn keys_spelled_like(&self, key: &str) -> impl Iterator<Item = &String> {
        self.spellings.others(key)
    }

    fn lower_key_of_case(&self, name: &str) -> Option<String> {
        let name = name.to_lowercase();
        let part = telling_part(&name);
        for key in possible_keys(part) {
            // Beside `c1.cpp`, `c2.in` is the case of a problem that has no solution yet.
            let has_glued_number = part[key.len()..].starts_with(|c: char| c.is_ascii_digit());
            if self.keys.contains(key) && !(has_glued_number && self.numbered.contains(key)) {
                return Some(key.to_owned());
            }
        }
        None
    }

    /// Whether an unnamed case seems to be named for a problem that has no solution here, as `b.in`
    /// does beside `a.cpp`. Any word could be such a name if the problem's own cases are named for it.
    pub fn is_for_absent_problem(&self, case: &str, key: &str, has_named_cases: bool) -> bool {
        let case = case.to_lowercase();
        let key = &key.to_lowercase();
        let names = || possible_keys(telling_part(&case));
        if names().any(|name| is_same_name(name, &self.folder_name)) {
            return false;
        }
        // The problems of a series do not each have a folder.
        let is_in_series = !is_same_name(key, &self.folder_name);
        if is_in_series && names().any(|name| is_in_same_series(name, key, has_named_cases)) {
            return true;
        }
        names().any(|name| match (style_of(key), style_of(name)) {
            (Style::Words, Style::Words) => has_named_cases && !words::is_any_solution(key),
            (Style::Anything, _) => false,
            (own, other) => own == other,
        })
    }
}

/// Whether a source with this key is an attempt at the one problem that its folder is named for.
/// `keys` are those of all the folder's sources.
fn is_named_for_folder(key: &str, folder_name: &str, keys: &HashSet<String>) -> bool {
    /// A shorter start of the folder's name may well be the letter of another problem.
    const SHORTEST_ABBREVIATION: usize = 3;
    let stands_for_folder = |name: &str| {
        let is_abbreviation = name.len() >= SHORTEST_ABBREVIATION
            && name.chars().all(char::is_alphabetic)
            && folder_name.starts_with(name);
        // `a.py` is in `a. watermelon/`.
        let is_first_part = folder_name.split(SEPARATORS).next() == Some(name);
        words::is_any_solution(name)
            || is_same_name(name, folder_name)
            || is_abbreviation
            || is_first_part
    };
    // `ferry2` and `ferry_dp` vary `ferry`, but `abc300_a` and `abc300_b` are problems of their own.
    let is_varied = |original: &str| keys.contains(original) && stands_for_folder(original);
    let is_tagged = |(index, _): (usize, &str)| {
        is_varied(&key[..index]) && key[index..].matches(char::is_alphabetic).count() > 1
    };
    stands_for_folder(key)
        || is_varied(without_number(key))
        || key.match_indices(SEPARATORS).any(is_tagged)
}

/// Whether a case's name and a key differ only in a last number or letter, as `3` and `2` do, or
/// `day2` and `day1`, or `task_b` and `task_a`.
fn is_in_same_series(name: &str, key: &str, has_named_cases: bool) -> bool {
    let (Some(start), Some(start_of_key)) = (series_of(name), series_of(key)) else { return false };
    if start != start_of_key {
        return false;
    }
    // Problem 1068 may well have the cases 1 and 2, unless it has some that are named for it.
    let is_plainly_case =
        start.is_empty() && name.len() < FEWEST_DIGITS && key.len() >= FEWEST_DIGITS;
    has_named_cases || !is_plainly_case
}

/// What comes before a name's last number, or before a last letter that stands alone.
fn series_of(name: &str) -> Option<&str> {
    if without_number(name) != name {
        return Some(without_number(name));
    }
    let start = name.strip_suffix(|c: char| c.is_ascii_alphabetic())?;
    start.ends_with(|c: char| c.is_ascii_digit() || SEPARATORS.contains(&c)).then_some(start)
}

/// The kinds of name that problems have.
#[derive(PartialEq)]
enum Style {
    /// A letter within a contest, such as `a` or `c2`.
    Letter,
    /// A judge's code, such as `2044a` or `abc300_b`, with each number as `0` and each letter as `a`.
    Code(String),
    /// A title, such as `ferry`.
    Words,
    /// A name that says nothing about the problem, such as `sample-1`.
    Anything,
}

fn style_of(name: &str) -> Style {
    let letters = without_number(name);
    // `t1` and `s1` are short for a test and a sample.
    let is_short_case_name = matches!(letters, "t" | "s") && letters != name;
    if letters.len() == 1 && name.len() <= 2 && !is_short_case_name {
        return Style::Letter;
    }
    let has_case_word = words::is_any_folder_of_cases(name);
    if name.bytes().filter(u8::is_ascii_digit).count() >= FEWEST_DIGITS && !has_case_word {
        let class = |c: char| match c {
            _ if c.is_numeric() => '0',
            _ if c.is_alphabetic() => 'a',
            _ => c,
        };
        let mut form: Vec<char> = name.chars().map(class).collect();
        form.dedup_by(|next, last| *next == '0' && *last == '0');
        return Style::Code(form.into_iter().collect());
    }
    if words::is_any_case(name) || is_short_case_name { Style::Anything } else { Style::Words }
}

/// The key of the source with this stem: the stem itself, less any tags.
fn key_of<'a>(stem: &'a str, stems: &HashSet<String>, with_cases: &HashSet<String>) -> &'a str {
    let mut key = stem;
    while !with_cases.contains(key)
        && let Some((shorter, tag)) = key.rsplit_once(SEPARATORS)
        && !shorter.is_empty()
    {
        // Any word after a dot is a tag if the rest is known, but `1.2` and `A. Title` are names.
        let follows_dot = key[shorter.len()..].starts_with('.');
        let is_own_tag = follows_dot
            && (stems.contains(shorter) || with_cases.contains(shorter))
            && (tag.starts_with(char::is_alphabetic) || shorter.ends_with(char::is_alphabetic));
        if !is_own_tag && !words::is_any_solution(tag) {
            break;
        }
        key = shorter;
    }
    key
}

/// The first part of a case's path that is not a folder such as `tests`.
fn telling_part(name: &str) -> &str {
    let mut rest = name;
    while let Some((folder, inner)) = rest.split_once('/') {
        if !words::is_any_folder_of_cases(&folder.to_lowercase()) {
            return folder;
        }
        rest = inner;
    }
    rest
}

/// The keys that a case or a folder with this name could be named for, the longest first. After the
/// key may come a dot and anything, or else only numbers and words such as `sample`.
pub fn possible_keys(name: &str) -> impl Iterator<Item = &str> {
    let ends = name.char_indices().map(|(index, _)| index).skip(1).chain([name.len()]);
    let ends: Vec<_> = ends.collect();
    ends.into_iter().rev().filter_map(move |end| {
        let (key, rest) = name.split_at(end);
        let starts_number =
            key.ends_with(char::is_alphabetic) && rest.starts_with(|c: char| c.is_ascii_digit());
        let is_boundary = starts_number || rest.starts_with(SEPARATORS);
        let fits =
            rest.is_empty() || rest.starts_with('.') || (is_boundary && words::is_any_case(rest));
        fits.then_some(key)
    })
}

fn stem_of(file_name: &str) -> &str {
    file_name.rsplit_once('.').map_or(file_name, |(stem, _extension)| stem)
}

fn without_number(name: &str) -> &str {
    name.trim_end_matches(|c: char| c.is_ascii_digit())
}

/// Whether two names are equal but for their separators, as `two_sum` and `two-sum` are.
fn is_same_name(a: &str, b: &str) -> bool {
    let letters = |name: &str| name.replace(SEPARATORS, "");
    letters(a) == letters(b)
}
