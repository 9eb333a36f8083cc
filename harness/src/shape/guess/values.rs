//! What a list of values or words has in common.

use std::collections::{BTreeSet, HashSet};

use super::outline::integer;
use crate::shape::StringKind;
use crate::shape::decimal::Decimal;
use crate::shape::graph::{Graph, GraphKind};

/// Fewer values than this can share a property by chance.
pub const ENOUGH: usize = 3;

/// `None` unless all are integers. Long runs of 0 and 1 are taken for strings.
pub fn integers<'a>(words: impl Iterator<Item = &'a str> + Clone) -> Option<Vec<i64>> {
    let is_bits = words.clone().all(|word| word.bytes().all(|byte| matches!(byte, b'0' | b'1')))
        && words.clone().any(|word| word.len() > 2 && word[1..].contains('1'));
    words.map(integer).collect::<Option<_>>().filter(|_| !is_bits)
}

pub fn interval(values: impl Iterator<Item = i64> + Clone) -> (i64, i64) {
    (values.clone().min().unwrap_or(0), values.max().unwrap_or(0))
}

pub fn range(low: impl ToString, high: impl ToString) -> String {
    let (low, high) = (low.to_string(), high.to_string());
    if low == high { low } else { format!("{low}..={high}") }
}

/// The words themselves, where they are commands.
pub fn vocabulary(words: &[&str]) -> Option<String> {
    let distinct: BTreeSet<_> = words.iter().copied().collect();
    let are_commands = distinct.len() <= 4
        && words.len() >= 2 * distinct.len()
        && distinct.iter().all(|word| word.chars().all(char::is_alphabetic));
    are_commands.then(|| distinct.into_iter().map(quoted).collect::<Vec<_>>().join(" | "))
}

pub fn real(words: &[&str]) -> Option<String> {
    let reals: Vec<_> = words.iter().map(|word| Decimal::parse(word)).collect::<Option<_>>()?;
    let places = reals.iter().map(|real| real.places).max().filter(|&places| places > 0)?;
    let units = reals.iter().map(|real| i64::try_from(real.with_places(places)?.units).ok());
    let (low, high) = interval(units.collect::<Option<Vec<_>>>()?.into_iter());
    let [low, high] = [low, high].map(|bound| Decimal::new(bound, places).trimmed());
    Some(format!("real({}; {places})", range(low, high)))
}

/// Words of this length, as brackets or long numbers if they all are that.
pub fn text(words: &[&str], length: &str) -> String {
    let all_are =
        |string_kind: StringKind| words.iter().all(|word| string_kind.why_invalid(word).is_none());
    if all_are(StringKind::Brackets) {
        format!("brackets({length})")
    } else if all_are(StringKind::Digits) && words.iter().any(|word| word.contains(|c| c > '1')) {
        format!("number({length})")
    } else {
        format!("string({}; {length})", alphabet(words))
    }
}

/// An item that is exactly this word.
pub fn literal(word: &str) -> String {
    integer(word).map_or_else(|| quoted(word), |value| value.to_string())
}

fn quoted(word: &str) -> String {
    if word.contains('"') { format!("'{word}'") } else { format!("\"{word}\"") }
}

/// A few letters are taken to be all that may occur, and many to stand for their whole class.
pub fn alphabet(words: &[&str]) -> String {
    let mut letters: BTreeSet<_> = words.iter().flat_map(|word| word.chars()).collect();
    let mut text = if letters.remove(&'-') { "-".to_owned() } else { String::new() };
    for (first, last) in [('a', 'z'), ('A', 'Z'), ('0', '9')] {
        if letters.range(first..=last).count() > 5 {
            letters.retain(|letter| !(first..=last).contains(letter));
            text += &format!("{first}-{last}");
        }
    }
    text.extend(letters);
    quoted(&text)
}

/// The first value, if each array holds every value from there on once.
pub fn permutation_start(arrays: &[Vec<i64>]) -> Option<i64> {
    let starts_at = |first: &i64| {
        arrays.iter().all(|array| {
            array
                .iter()
                .copied()
                .collect::<BTreeSet<_>>()
                .into_iter()
                .eq((*first..).take(array.len()))
        })
    };
    [1, 0].into_iter().find(starts_at).filter(|_| arrays.iter().any(|array| array.len() >= ENOUGH))
}

pub fn are_sorted(arrays: &[Vec<i64>]) -> bool {
    let rises = arrays.iter().flat_map(|array| array.windows(2)).filter(|pair| pair[0] < pair[1]);
    rises.count() > ENOUGH && arrays.iter().all(|array| array.is_sorted())
}

/// Only where chance alone would have made some values meet.
pub fn are_distinct(arrays: &[Vec<i64>]) -> bool {
    let meetings = arrays.iter().map(|array| {
        let (low, high) = interval(array.iter().copied());
        (array.len() * array.len().saturating_sub(1) / 2) as f64 / (high.abs_diff(low) as f64 + 1.0)
    });
    meetings.sum::<f64>() >= ENOUGH as f64
        && arrays.iter().all(|array| array.iter().collect::<HashSet<_>>().len() == array.len())
}

/// What graph these pairs make on the vertices from `first` on, if any.
pub fn edges(first: i64, vertices: i64, pairs: &[(i64, i64)]) -> Option<GraphKind> {
    let vertices = usize::try_from(vertices).ok().filter(|&count| count <= 100_000)?;
    let vertex =
        |label: i64| usize::try_from(label.checked_sub(first)?).ok().filter(|&v| v < vertices);
    let edges: Vec<_> =
        pairs.iter().map(|&(a, b)| vertex(a).zip(vertex(b))).collect::<Option<_>>()?;
    [GraphKind::Undirected, GraphKind::Directed].into_iter().find_map(|kind| {
        let mut graph = Graph::new(kind, vertices, edges.len());
        edges.iter().all(|&edge| graph.add(edge)).then_some(match kind {
            GraphKind::Undirected if graph.components <= 1 => GraphKind::Connected,
            _ => kind,
        })
    })
}
