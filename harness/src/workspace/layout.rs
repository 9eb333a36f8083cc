//! Pairs inputs with answers by their names alone.
//!
//! One rule covers the judges and tools that we know: two paths belong together if they are equal
//! once the word for "input" and the word for "answer" are taken out. Paths that have their word in
//! the same place are paired first, so that `all-in.in` or `in/out-of-range.txt` keep their names.

use std::collections::HashMap;
use std::ops::Range;

#[derive(Clone, Copy, Debug, PartialEq)]
enum Role {
    Input,
    Answer,
}

/// Indices are into the list of paths that was given.
#[derive(Debug, PartialEq)]
pub enum Pairing {
    Case { name: String, input: usize, answer: Option<usize> },
    Ambiguous { name: String, files: Vec<usize> },
    AnswerAlone(usize),
}

pub fn looks_like_case(path: &str) -> bool {
    Marked::new(0, path).role.is_some()
}

/// `paths` are relative to the problem's folder, with `/` between their parts.
pub fn pair(paths: &[&str]) -> Vec<Pairing> {
    let files: Vec<_> =
        paths.iter().enumerate().map(|(index, path)| Marked::new(index, path)).collect();
    let mut pairings = Vec::new();
    let single = pair_by(files.iter().collect(), Marked::exact_key, &mut pairings);
    for file in pair_by(single, Marked::loose_key, &mut pairings) {
        let is_polygon_input = file.file_name().bytes().all(|byte| byte.is_ascii_digit());
        match file.role {
            Some(Role::Answer) => pairings.push(Pairing::AnswerAlone(file.index)),
            None if !is_polygon_input => {}
            _ => pairings.push(Pairing::Case {
                name: file.case_name(),
                input: file.index,
                answer: None,
            }),
        }
    }
    make_names_unique(&mut pairings, paths);
    pairings
}

/// Returns the files that found no partner.
fn pair_by<'a>(
    files: Vec<&'a Marked<'a>>,
    key: fn(&Marked<'a>) -> String,
    pairings: &mut Vec<Pairing>,
) -> Vec<&'a Marked<'a>> {
    let mut keyed: Vec<_> = files.into_iter().map(|file| (key(file), file)).collect();
    keyed.sort_unstable_by(|a, b| (&a.0, a.1.path).cmp(&(&b.0, b.1.path)));
    let mut single = Vec::new();
    for group in keyed.chunk_by(|a, b| a.0 == b.0) {
        let with_role = |role| {
            group.iter().map(|(_, file)| *file).filter(|file| file.role == role).collect::<Vec<_>>()
        };
        let (mut inputs, mut answers) =
            (with_role(Some(Role::Input)), with_role(Some(Role::Answer)));
        if inputs.is_empty() {
            inputs = with_role(None);
        }
        // Beside a `.ans`, a `.out` is often the user's own output.
        if answers.len() > 1 && answers.iter().any(|answer| !answer.is_output()) {
            answers.retain(|answer| !answer.is_output());
        }
        match (&inputs[..], &answers[..]) {
            ([], _) | (_, []) => single.extend(group.iter().map(|(_, file)| *file)),
            ([input], [answer]) => {
                pairings.push(Pairing::Case {
                    name: input.case_name(),
                    input: input.index,
                    answer: Some(answer.index),
                });
            }
            ([input, ..], _) => {
                let files = inputs.iter().chain(&answers).map(|file| file.index).collect();
                pairings.push(Pairing::Ambiguous { name: input.case_name(), files });
            }
        }
    }
    single
}

/// `1.in` and `in1.txt` would both be `1`, so each goes by its path instead.
fn make_names_unique(pairings: &mut [Pairing], paths: &[&str]) {
    let mut named: Vec<_> = pairings
        .iter_mut()
        .filter_map(|pairing| match pairing {
            Pairing::Case { name, input, .. } => Some((name, *input)),
            Pairing::Ambiguous { name, files } => Some((name, files[0])),
            Pairing::AnswerAlone(_) => None,
        })
        .collect();
    let mut uses = HashMap::<&str, usize>::with_capacity(named.len());
    for (name, _) in &named {
        *uses.entry(name).or_default() += 1;
    }
    let clashes: Vec<_> =
        (0..named.len()).filter(|&index| uses[named[index].0.as_str()] > 1).collect();
    for index in clashes {
        *named[index].0 = paths[named[index].1].to_owned();
    }
}

/// A path, less any `.txt`, and the words in it that give its role.
struct Marked<'a> {
    index: usize,
    path: &'a str,
    role: Option<Role>,
    marks: Vec<Range<usize>>,
}

impl<'a> Marked<'a> {
    fn new(index: usize, path: &'a str) -> Self {
        let path = path
            .rsplit_once('.')
            .filter(|(_, ext)| ext.eq_ignore_ascii_case("txt"))
            .map_or(path, |split| split.0);
        let name_start = path.rfind('/').map_or(0, |slash| slash + 1);
        let candidates: Vec<_> = words(path)
            .filter_map(|word| {
                let role = role_of(&path[word.clone()])?;
                Some((weight(path, name_start, &word)?, role, word))
            })
            .collect();
        // Of equal words, the first decides: `input_no_answer` is an input.
        let Some((_, role, decisive)) =
            candidates.iter().rev().max_by_key(|(weight, ..)| *weight).cloned()
        else {
            return Self { index, path, role: None, marks: Vec::new() };
        };
        let marks = candidates.into_iter().filter(|(_, other, word)| {
            *word == decisive || *other == role && word.end < name_start
        });
        Self { index, path, role: Some(role), marks: marks.map(|(.., word)| word).collect() }
    }

    fn file_name(&self) -> &str {
        self.path.rsplit('/').next().unwrap_or_default()
    }

    fn is_output(&self) -> bool {
        self.marks.last().is_some_and(|mark| self.path[mark.clone()].starts_with(['o', 'O']))
    }

    fn exact_key(&self) -> String {
        let mut key = self.path.to_owned();
        for mark in self.marks.iter().rev() {
            key.replace_range(mark.clone(), "\0");
        }
        key
    }

    fn loose_key(&self) -> String {
        let is_mark = |word: &Range<usize>| {
            self.marks.contains(word)
                || word.len() > 1 && role_of(&self.path[word.clone()]).is_some()
        };
        without(self.path, &words(self.path).filter(is_mark).collect::<Vec<_>>())
    }

    fn case_name(&self) -> String {
        let name = without(self.path, &self.marks);
        // `input/input00` names its role twice.
        let name = match name.strip_prefix("input") {
            Some(number) if number.starts_with(|c: char| c.is_ascii_digit()) => number.to_owned(),
            _ => name,
        };
        if name.is_empty() { self.path.to_owned() } else { name }
    }
}

fn role_of(word: &str) -> Option<Role> {
    let is_among = |names: &[&str]| names.iter().any(|name| word.eq_ignore_ascii_case(name));
    if is_among(&["in", "input", "inputs", "inp", "i"]) {
        return Some(Role::Input);
    }
    is_among(&["out", "ans", "output", "outputs", "answer", "answers", "expected", "sol", "a", "o"])
        .then_some(Role::Answer)
}

/// How surely a word gives the role, from where it stands. `None` if it does not.
fn weight(path: &str, name_start: usize, word: &Range<usize>) -> Option<u8> {
    let (before, text, after) = (&path[..word.start], &path[word.clone()], &path[word.end..]);
    let is_numbered = word.start == name_start
        && after.trim_start_matches('.').starts_with(|c: char| c.is_ascii_digit());
    if before.ends_with('.') && after.is_empty() {
        Some(6)
    } else if text.len() == 1 {
        (is_numbered && !text.eq_ignore_ascii_case("a")).then_some(1)
    } else if word.start < name_start {
        after.starts_with('/').then_some(4)
    } else if before.ends_with('.') && after.starts_with('.') {
        Some(5)
    } else if text.len() > 3 {
        Some(3)
    } else {
        Some(2)
    }
}

/// Runs of letters.
fn words(path: &str) -> impl Iterator<Item = Range<usize>> {
    path.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty()).map(move |word| {
        let start = word.as_ptr().addr() - path.as_ptr().addr();
        start..start + word.len()
    })
}

/// The path with each word, and one separator beside it, taken out.
fn without(path: &str, words: &[Range<usize>]) -> String {
    const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];
    let mut rest = path.to_owned();
    for word in words.iter().rev() {
        let (before, after) = (&rest[..word.start], &rest[word.end.min(rest.len())..]);
        rest = match before.strip_suffix(SEPARATORS) {
            Some(before) if !after.starts_with(char::is_alphanumeric) => format!("{before}{after}"),
            _ if after.is_empty() => before.trim_end_matches('/').to_owned(),
            _ if before.is_empty() || before.ends_with('/') => {
                format!(
                    "{before}{}",
                    after.strip_prefix(SEPARATORS).or(after.strip_prefix('/')).unwrap_or(after)
                )
            }
            _ => format!("{before}{after}"),
        };
    }
    rest
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const LAYOUTS: &[(&str, &str)] = &[
        ("@.in", "@.out"),
        ("data/secret/@.in", "data/secret/@.ans"),
        ("in/@.txt", "out/@.txt"),
        ("in/@.in", "out/@.out"),
        ("test_in/@", "test_out/@"),
        ("@.IN", "@.OUT"),
        ("@.in.txt", "@.out"),
    ];

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn role_words_within_a_name_do_not_confuse_the_pairing(
            names in prop::collection::btree_set("(in|out|a|i|o|sol|input|x|树|[0-9])([-_ ](in|out|a|ans|[0-9])){0,2}", 1..6),
            (input, answer) in prop::sample::select(LAYOUTS),
        ) {
            let paths: Vec<_> = names.iter().flat_map(|name| [input, answer].map(|p| p.replace('@', name))).collect();
            let pairings = pair(&paths.iter().map(String::as_str).collect::<Vec<_>>());
            prop_assert_eq!(pairings.len(), names.len());
            for pairing in pairings {
                let is_right = matches!(pairing, Pairing::Case { input, answer, .. } if input % 2 == 0 && answer == Some(input + 1));
                prop_assert!(is_right, "{:?} in {:?}", pairing, paths);
            }
        }

        #[test]
        fn no_input_is_dropped(paths in prop::collection::btree_set("((in|out|ans|txt|é|1|i)[./_]?){1,4}", 0..8)) {
            let paths: Vec<_> = paths.iter().map(String::as_str).collect();
            let pairings = pair(&paths);
            for index in (0..paths.len()).filter(|&index| Marked::new(0, paths[index]).role == Some(Role::Input)) {
                let is_used = |pairing: &Pairing| match pairing {
                    Pairing::Case { input, .. } => *input == index,
                    Pairing::Ambiguous { files, .. } => files.contains(&index),
                    Pairing::AnswerAlone(_) => false,
                };
                prop_assert!(pairings.iter().any(is_used), "{} in {:?}", paths[index], paths);
            }
        }
    }
}
