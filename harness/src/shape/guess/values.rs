//! Finds what a list of values or words has in common, and writes that in the shape language.

use std::collections::{BTreeSet, HashSet};

use super::Reach;
use super::layout::parse_integer;
use crate::shape::decimal::Decimal;
use crate::shape::graph::{Graph, GraphKind};
use crate::shape::string_kind::StringKind;

/// Fewer values than this can share a property by chance.
pub const MIN_EVIDENCE: usize = 3;
/// A column with more different words than this holds strings, not commands.
const MAX_COMMANDS: usize = 4;

/// A larger number is not taken for a count of vertices, each of which would take memory.
const MAX_VERTICES: usize = 100_000;

/// Parses the words if all are integers, unless they look like strings of 0s and 1s.
pub fn integers(words: &[&str]) -> Option<Vec<i64>> {
    let is_binary = |word: &&str| word.bytes().all(|byte| matches!(byte, b'0' | b'1'));
    // 10 and 100 are ordinary numbers, but 101 is probably a string.
    let is_unlikely_number = |word: &&str| word.len() > 2 && word[1..].contains('1');
    if words.iter().all(is_binary) && words.iter().any(is_unlikely_number) {
        return None;
    }
    words.iter().map(|word| parse_integer(word)).collect()
}

/// Returns the least and the greatest value, or zeros if there are none.
pub fn min_max(values: impl Iterator<Item = i64> + Clone) -> (i64, i64) {
    let min = values.clone().min().unwrap_or(0);
    let max = values.max().unwrap_or(0);
    (min, max)
}

/// Writes a range, or just one value if its ends are the same.
pub fn range(low: impl ToString, high: impl ToString) -> String {
    let low = low.to_string();
    let high = high.to_string();
    if low == high { low } else { format!("{low}..={high}") }
}

/// Writes the words as alternatives, if they look like commands: few, repeated and alphabetic.
pub fn commands(words: &[&str]) -> Option<String> {
    let distinct: BTreeSet<_> = words.iter().copied().collect();
    let are_commands = distinct.len() <= MAX_COMMANDS
        && words.len() >= 2 * distinct.len()
        && distinct.iter().all(|word| word.chars().all(char::is_alphabetic));
    if !are_commands {
        return None;
    }
    let alternatives: Vec<_> = distinct.into_iter().map(quoted).collect();
    Some(alternatives.join(" | "))
}

/// Writes a `real(…)` for the words, if all are numbers and some have a fraction.
pub fn real(words: &[&str]) -> Option<String> {
    let reals: Vec<_> = words.iter().map(|word| Decimal::parse(word)).collect::<Option<_>>()?;
    let places = reals.iter().map(|real| real.places).max()?;
    if places == 0 {
        return None;
    }
    let mut units = Vec::new();
    for real in reals {
        units.push(i64::try_from(real.with_places(places)?.units).ok()?);
    }
    let (low, high) = min_max(units.into_iter());
    let low = Decimal::new(low, places).trimmed();
    let high = Decimal::new(high, places).trimmed();
    Some(format!("real({}; {places})", range(low, high)))
}

/// Writes an item of this length for the words: brackets or a long number if they all are that, and
/// otherwise a string.
pub fn string(words: &[&str], length: &str, reach: Reach) -> String {
    let all_are = |kind: StringKind| words.iter().all(|word| kind.why_invalid(word).is_none());
    let is_beyond_binary = |word: &&str| word.contains(|digit| digit > '1');
    if all_are(StringKind::Brackets) {
        format!("brackets({length})")
    } else if all_are(StringKind::Digits) && words.iter().any(is_beyond_binary) {
        format!("number({length})")
    } else {
        format!("string({}; {length})", alphabets(words, reach).join(", "))
    }
}

/// Writes one alphabet for all of a word, unless the words show a pattern at their start: the same first
/// characters, or a capital and then small letters. Each of those then has an alphabet of its own.
fn alphabets(words: &[&str], reach: Reach) -> Vec<String> {
    let different: BTreeSet<_> = words.iter().collect();
    let Some(first) = words.first().filter(|word| word.is_ascii()) else {
        return vec![alphabet(words, reach)];
    };
    let is_shared = |&end: &usize| words.iter().all(|word| word.starts_with(&first[..end]));
    let is_capitalised = |word: &&str| {
        word.starts_with(|letter: char| letter.is_ascii_uppercase())
            && word[1..].chars().all(|letter| letter.is_ascii_lowercase())
    };
    let shared = (1..=first.len()).take_while(is_shared).count();
    let head = if shared == 0 && words.iter().all(is_capitalised) { 1 } else { shared };
    let tails: Vec<_> = words.iter().map(|word| &word[head..]).collect();
    // Strings over a few letters often start alike by chance, and then have those letters later too.
    let recurs = tails.iter().any(|tail| tail.contains(|letter| first[..head].contains(letter)));
    if different.len() < 2 || head == 0 || recurs || tails.concat().is_empty() {
        return vec![alphabet(words, reach)];
    }
    let mut alphabets = Vec::new();
    for position in 0..head {
        let letters: Vec<_> = words.iter().map(|word| &word[position..=position]).collect();
        alphabets.push(alphabet(&letters, reach));
    }
    alphabets.push(alphabet(&tails, reach));
    alphabets
}

/// Writes an item that is exactly this word.
pub fn literal(word: &str) -> String {
    match parse_integer(word) {
        Some(value) => value.to_string(),
        None => quoted(word),
    }
}

fn quoted(word: &str) -> String {
    if word.contains('"') { format!("'{word}'") } else { format!("\"{word}\"") }
}

/// Writes the alphabet of the words, in quotes. A few letters are taken to be all that may occur,
/// and many to stand for their whole class.
pub fn alphabet(words: &[&str], reach: Reach) -> String {
    let mut letters: BTreeSet<_> = words.iter().flat_map(|word| word.chars()).collect();
    let mut text = String::new();
    // A `-` in the middle would make a range.
    if letters.remove(&'-') {
        text.push('-');
    }
    for (first, last) in [('a', 'z'), ('A', 'Z'), ('0', '9')] {
        if reach.takes_whole_class(letters.range(first..=last).count(), first) {
            letters.retain(|letter| !(first..=last).contains(letter));
            text.extend([first, '-', last]);
        }
    }
    text.extend(letters);
    quoted(&text)
}

/// Returns 1 or 0 if every array is a permutation of the values from that one on.
pub fn permutation_start(arrays: &[Vec<i64>]) -> Option<i64> {
    if arrays.iter().all(|array| array.len() < MIN_EVIDENCE) {
        return None;
    }
    [1, 0].into_iter().find(|&first| arrays.iter().all(|array| is_permutation(array, first)))
}

fn is_permutation(array: &[i64], first: i64) -> bool {
    let mut sorted = array.to_vec();
    sorted.sort_unstable();
    sorted.into_iter().eq(first..first + array.len() as i64)
}

/// Returns whether the arrays are all sorted, and rise too often for that to be chance.
pub fn are_sorted(arrays: &[Vec<i64>]) -> bool {
    let neighbours = arrays.iter().flat_map(|array| array.windows(2));
    let rises = neighbours.filter(|pair| pair[0] < pair[1]).count();
    rises > MIN_EVIDENCE && arrays.iter().all(|array| array.is_sorted())
}

/// Returns whether no array repeats a value, although random ones would have repeated several.
pub fn are_distinct(arrays: &[Vec<i64>]) -> bool {
    let expected_repeats: f64 = arrays.iter().map(|array| expected_equal_pairs(array)).sum();
    let is_distinct = |array: &Vec<i64>| array.iter().collect::<HashSet<_>>().len() == array.len();
    expected_repeats >= MIN_EVIDENCE as f64 && arrays.iter().all(is_distinct)
}

/// Returns how many pairs would be equal in a random array of the same length and range.
fn expected_equal_pairs(array: &[i64]) -> f64 {
    let (low, high) = min_max(array.iter().copied());
    let pairs = array.len() * array.len().saturating_sub(1) / 2;
    let possible_values = high.abs_diff(low) as f64 + 1.0;
    pairs as f64 / possible_values
}

/// Returns the strictest kind of graph that these pairs make, on so many vertices from
/// `first_label` on. Returns `None` if there is a loop, a repeated pair, or a label that is no
/// vertex.
pub fn graph_kind(first_label: i64, vertices: i64, pairs: &[(i64, i64)]) -> Option<GraphKind> {
    let vertices = usize::try_from(vertices).ok().filter(|&count| count <= MAX_VERTICES)?;
    let vertex = |label: i64| {
        let vertex = usize::try_from(label.checked_sub(first_label)?).ok()?;
        if vertex < vertices { Some(vertex) } else { None }
    };
    let mut edges = Vec::new();
    for &(a, b) in pairs {
        edges.push((vertex(a)?, vertex(b)?));
    }

    let mut undirected = Graph::new(GraphKind::Undirected, vertices, edges.len());
    if edges.iter().all(|&edge| undirected.add(edge)) {
        let is_connected = undirected.components <= 1;
        return Some(if is_connected { GraphKind::Connected } else { GraphKind::Undirected });
    }
    let mut directed = Graph::new(GraphKind::Directed, vertices, edges.len());
    if edges.iter().all(|&edge| directed.add(edge)) {
        return Some(GraphKind::Directed);
    }
    None
}
