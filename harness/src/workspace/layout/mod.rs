//! Pairs inputs with answers by their names alone.
//!
//! One rule covers the judges and tools that we know: two paths belong together if they are equal
//! once the word for "input" and the word for "answer" are taken out. Paths that have their word in
//! the same place are paired first, so that `all-in.in` or `in/out-of-range.txt` keep their names.

mod case_path;

use std::collections::HashMap;

use case_path::{CasePath, FileKind};

/// What some files make up. Each number is an index into the paths that were given to [`pair`].
#[derive(Debug, PartialEq)]
pub enum Pairing {
    /// An input, with its answer if it has one.
    Case { name: String, input: usize, answer: Option<usize> },
    /// Files that belong together, but hold several inputs or several answers. The inputs come
    /// first.
    Ambiguous { name: String, files: Vec<usize> },
    /// An answer that has no input.
    AnswerAlone(usize),
}

/// Whether a path has a word in it that marks it as an input or an answer.
pub fn looks_like_case(path: &str) -> bool {
    CasePath::new(0, path).kind.is_some()
}

/// Pairs up the files of one problem. The paths are relative to the problem's folder, with `/`
/// between their parts. A file that is no part of a case appears in no pairing.
pub fn pair(paths: &[&str]) -> Vec<Pairing> {
    let files: Vec<_> =
        paths.iter().enumerate().map(|(index, path)| CasePath::new(index, path)).collect();
    let mut pairings = Vec::new();
    let unpaired = pair_by(files.iter().collect(), CasePath::exact_key, &mut pairings);
    let unpaired = pair_by(unpaired, CasePath::loose_key, &mut pairings);
    for file in unpaired {
        if file.kind == Some(FileKind::Answer) {
            pairings.push(Pairing::AnswerAlone(file.index));
        } else if file.kind == Some(FileKind::Input) || file.is_bare_number() {
            let name = file.case_name();
            pairings.push(Pairing::Case { name, input: file.index, answer: None });
        }
    }
    make_names_unique(&mut pairings, paths);
    pairings
}

/// Pairs the files whose keys are equal, and returns those that found no partner.
fn pair_by<'a>(
    files: Vec<&'a CasePath<'a>>,
    key_of: fn(&CasePath<'a>) -> String,
    pairings: &mut Vec<Pairing>,
) -> Vec<&'a CasePath<'a>> {
    let mut keyed: Vec<_> = files.into_iter().map(|file| (key_of(file), file)).collect();
    keyed.sort_unstable_by(|(a_key, a), (b_key, b)| a_key.cmp(b_key).then(a.path.cmp(b.path)));
    let mut unpaired = Vec::new();
    for group in keyed.chunk_by(|(a_key, _), (b_key, _)| a_key == b_key) {
        let files = group.iter().map(|(_key, file)| *file);
        match pair_group(files.clone()) {
            Some(pairing) => pairings.push(pairing),
            None => unpaired.extend(files),
        }
    }
    unpaired
}

/// Makes a case of files that have the same key. Returns `None` if they lack an input or an answer.
fn pair_group<'a>(files: impl Iterator<Item = &'a CasePath<'a>> + Clone) -> Option<Pairing> {
    let of_kind = |kind| files.clone().filter(|file| file.kind == kind).collect::<Vec<_>>();
    let mut inputs = of_kind(Some(FileKind::Input));
    // An input need not be marked as one if its answer is, as with Polygon's `01` and `01.a`.
    if inputs.is_empty() {
        inputs = of_kind(None);
    }
    // Beside a `.ans`, a `.out` is often the user's own output.
    let mut answers = of_kind(Some(FileKind::Answer));
    if answers.iter().any(|answer| !answer.is_marked_as_output()) {
        answers.retain(|answer| !answer.is_marked_as_output());
    }

    let input = inputs.first()?;
    let answer = answers.first()?;
    let name = input.case_name();
    if inputs.len() == 1 && answers.len() == 1 {
        return Some(Pairing::Case { name, input: input.index, answer: Some(answer.index) });
    }
    let files = inputs.iter().chain(&answers).map(|file| file.index).collect();
    Some(Pairing::Ambiguous { name, files })
}

/// Names each case that shares its name with another by its input's path. Both `1.in` and `in1.txt`
/// would otherwise be called `1`.
fn make_names_unique(pairings: &mut [Pairing], paths: &[&str]) {
    let mut cases: Vec<_> = pairings.iter_mut().filter_map(name_and_input).collect();
    let mut uses = HashMap::<&str, usize>::with_capacity(cases.len());
    for (name, _input) in &cases {
        *uses.entry(name).or_default() += 1;
    }
    let is_shared = |index: &usize| {
        let (name, _input) = &cases[*index];
        uses[name.as_str()] > 1
    };
    let shared: Vec<_> = (0..cases.len()).filter(is_shared).collect();
    for index in shared {
        let (name, input) = &mut cases[index];
        **name = paths[*input].to_owned();
    }
}

fn name_and_input(pairing: &mut Pairing) -> Option<(&mut String, usize)> {
    match pairing {
        Pairing::Case { name, input, .. } => Some((name, *input)),
        Pairing::Ambiguous { name, files } => Some((name, files[0])),
        Pairing::AnswerAlone(_) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The paths of an input and its answer, with `@` for the case's name.
    const LAYOUTS: &[(&str, &str)] = &[
        ("@.in", "@.out"),
        ("data/secret/@.in", "data/secret/@.ans"),
        ("in/@.txt", "out/@.txt"),
        ("in/@.in", "out/@.out"),
        ("test_in/@", "test_out/@"),
        ("@.IN", "@.OUT"),
        ("@.in.txt", "@.out"),
    ];
    const CONFUSING_NAME: &str =
        "(in|out|a|i|o|sol|input|x|树|[0-9])([-_ ](in|out|a|ans|[0-9])){0,2}";
    const ANY_PATH: &str = "((in|out|ans|txt|é|1|i)[./_]?){1,4}";

    /// Whether a pairing is of an input at an even index, and of the answer that follows it.
    fn pairs_neighbours(pairing: &Pairing) -> bool {
        let Pairing::Case { input, answer, .. } = *pairing else { return false };
        input % 2 == 0 && answer == Some(input + 1)
    }

    fn uses_input(pairing: &Pairing, index: usize) -> bool {
        match pairing {
            Pairing::Case { input, .. } => *input == index,
            Pairing::Ambiguous { files, .. } => files.contains(&index),
            Pairing::AnswerAlone(_) => false,
        }
    }

    proptest! {
        #![proptest_config(crate::seeded(500))]

        #[test]
        fn marker_words_within_a_name_do_not_confuse_the_pairing(
            names in prop::collection::btree_set(CONFUSING_NAME, 1..6),
            (input, answer) in prop::sample::select(LAYOUTS),
        ) {
            let mut paths = Vec::new();
            for name in &names {
                paths.push(input.replace('@', name));
                paths.push(answer.replace('@', name));
            }
            let pairings = pair(&paths.iter().map(String::as_str).collect::<Vec<_>>());
            prop_assert_eq!(pairings.len(), names.len());
            for pairing in pairings {
                prop_assert!(pairs_neighbours(&pairing), "{:?} in {:?}", pairing, paths);
            }
        }

        #[test]
        fn no_input_is_dropped(paths in prop::collection::btree_set(ANY_PATH, 0..8)) {
            let paths: Vec<_> = paths.iter().map(String::as_str).collect();
            let pairings = pair(&paths);
            for (index, path) in paths.iter().enumerate() {
                if CasePath::new(index, path).kind == Some(FileKind::Input) {
                    let is_used = pairings.iter().any(|pairing| uses_input(pairing, index));
                    prop_assert!(is_used, "{} in {:?}", path, paths);
                }
            }
        }
    }
}
