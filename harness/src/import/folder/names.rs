//! Guesses from a folder's name whether it is a problem, or only a group of one problem's cases.

/// A folder with one of these names, numbered or not, is a group of cases.
const GROUPS: &[&str] = &[
    "case", "data", "example", "group", "hidden", "pretest", "sample", "secret", "subtask", "test",
    "testcase", "testdata", "testset",
];
/// A folder with one of these names is a group of cases too, unless a folder beside it has a name
/// that is in neither list. The empty name stands for a bare number.
const LIKELY_GROUPS: &[&str] = &[
    "",
    "batch",
    "extra",
    "generated",
    "hack",
    "hand",
    "large",
    "main",
    "manual",
    "medium",
    "private",
    "public",
    "random",
    "set",
    "small",
    "system",
];

/// Whether a name is one such as `samples` or `subtask2`, which no problem would have.
pub fn is_surely_group(name: &str) -> bool {
    is_among(GROUPS, name)
}

/// Whether a name is usual for a group of cases, though a problem might have it too.
pub fn may_be_group(name: &str) -> bool {
    is_among(GROUPS, name) || is_among(LIKELY_GROUPS, name)
}

/// Whether a name such as `tests` says nothing about which problem is meant. A number, such as
/// `1068`, does say something.
pub fn is_generic(name: &str) -> bool {
    name.contains(char::is_alphabetic) && may_be_group(name)
}

/// Whether the name is one of the words, leaving aside letter case, a plural `s` and a final
/// number.
fn is_among(words: &[&str], name: &str) -> bool {
    let name = name.to_lowercase();
    let word = name.trim_end_matches(|c: char| !c.is_alphabetic());
    let singular = match word.strip_suffix('s') {
        Some(singular) if !singular.is_empty() => singular,
        _ => word,
    };
    words.contains(&singular)
}
