//! Finds cases by the literal parts of a glob, so that each subtask need not look at every case.

use std::cell::OnceCell;

use crate::case::Case;

/// It is cheaper to try this many cases than to look for a shorter list of them.
const FEW_CASES: usize = 32;

/// The end of a case's name, with the position of that case.
type Ending<'a> = (&'a str, usize);

/// A problem's cases, by the ends of their names. Each list of those is sorted, so the names that
/// have some text at the start of an ending are next to each other.
pub struct CaseIndex<'a> {
    cases: &'a [Case],
    /// Each whole name, and its rest after each `/`.
    from_each_part: Vec<Ending<'a>>,
    /// The rest of each name from each of its characters. Only some globs need this longer list.
    from_each_character: OnceCell<Vec<Ending<'a>>>,
}

impl<'a> CaseIndex<'a> {
    pub fn new(cases: &'a [Case]) -> Self {
        let from_each_part =
            sorted_endings(cases, |before| before.is_empty() || before.ends_with('/'));
        Self { cases, from_each_part, from_each_character: OnceCell::new() }
    }

    /// The positions of the cases that are wanted, some perhaps twice. Only those are tried that
    /// have the rarest of the pattern's literal parts in their names.
    pub fn find(&self, pattern: &str, is_wanted: impl Fn(&Case) -> bool) -> Vec<usize> {
        let parts = literal_parts(pattern);
        let mut tried = starting_with(&self.from_each_part, parts[0]);
        for part in &parts[1..] {
            if tried.len() <= FEW_CASES || part.is_empty() {
                continue;
            }
            let endings =
                self.from_each_character.get_or_init(|| sorted_endings(self.cases, |_| true));
            let with_part = starting_with(endings, part);
            if with_part.len() < tried.len() {
                tried = with_part;
            }
        }
        let positions = tried.iter().map(|(_, position)| *position);
        positions.filter(|position| is_wanted(&self.cases[*position])).collect()
    }

    /// The names of the cases at these positions, once each and in the problem's order.
    pub fn names(&self, mut positions: Vec<usize>) -> Vec<String> {
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|position| self.cases[position].name.clone()).collect()
    }
}

/// The endings of all the names. `may_follow` is given the text that comes before an ending.
fn sorted_endings<'a>(cases: &'a [Case], may_follow: fn(&str) -> bool) -> Vec<Ending<'a>> {
    let mut endings = Vec::new();
    for (position, case) in cases.iter().enumerate() {
        for (at, _) in case.name.char_indices() {
            let (before, ending) = case.name.split_at(at);
            if may_follow(before) {
                endings.push((ending, position));
            }
        }
    }
    endings.sort_unstable();
    endings
}

fn starting_with<'s, 'a>(endings: &'s [Ending<'a>], start: &str) -> &'s [Ending<'a>] {
    let rest = &endings[endings.partition_point(|(ending, _)| *ending < start)..];
    &rest[..rest.partition_point(|(ending, _)| ending.starts_with(start))]
}

/// The texts between a glob's wildcards, all of which a matching name has. The first is the text
/// before any wildcard, and may be empty.
fn literal_parts(pattern: &str) -> Vec<&str> {
    let mut parts = Vec::new();
    let mut rest = pattern;
    while let Some(at) = rest.find(['*', '?', '[']) {
        let (part, wildcard) = rest.split_at(at);
        parts.push(part);
        rest = after_wildcard(wildcard);
    }
    parts.push(rest);
    parts
}

/// What follows the wildcard that a text starts with.
fn after_wildcard(text: &str) -> &str {
    // `**/` also matches no folder at all, so its slash is not literal.
    if let Some(rest) = text.strip_prefix("**/") {
        return rest;
    }
    let Some(class) = text.strip_prefix('[') else { return &text[1..] };
    // The first character of a class is a member, even if it is `]`.
    let mut members = class.strip_prefix('!').unwrap_or(class).chars();
    members.next();
    members.as_str().split_once(']').map_or("", |(_, rest)| rest)
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::*;
    use proptest::prelude::*;

    fn cases_named(names: impl Iterator<Item = String>) -> Vec<Case> {
        names.map(|name| Case { name, ..Case::default() }).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn the_index_finds_what_trying_every_case_finds(
            names in prop::collection::vec("[ab树\\]]{1,3}(/[ab]{1,2}){0,2}", 80),
            pattern in r"(a|b|树|/|\]|\*|\?|\*\*/|\[a\]|\[!a\]|\[\]a\]){1,5}",
        ) {
            let Ok(glob) = glob::Pattern::new(&pattern) else { return Ok(()) };
            let cases = cases_named(names.into_iter());
            let index = CaseIndex::new(&cases);
            let found = index.names(index.find(&pattern, |case| case.matches(&glob)));
            let matching = cases.iter().filter(|case| case.matches(&glob));
            prop_assert_eq!(found, matching.map(|case| case.name.clone()).collect::<Vec<_>>());
        }
    }

    #[test]
    fn few_cases_are_tried_wherever_the_wildcard_is() {
        let cases = cases_named((1000..2000).map(|number| format!("secret/big_{number}/1")));
        let index = CaseIndex::new(&cases);
        for pattern in ["*_1234/*", "secret/*1234/?", "**/big_1234/1", "[a-z]*1234*"] {
            let tried = Cell::new(0);
            let count = |_: &Case| {
                tried.set(tried.get() + 1);
                true
            };
            index.find(pattern, count);
            assert_eq!(tried.get(), 1, "{pattern}");
        }
    }
}
