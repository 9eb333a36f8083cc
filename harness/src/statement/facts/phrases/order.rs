//! Reads that some values are distinct, sorted or a permutation.

use super::{Reader, subjects};
use crate::statement::facts::Fact;
use crate::statement::formula::Expr;
use crate::statement::sentence::position_after;
use crate::statement::tokens::{Name, Token};

const DISTINCT: [&str; 7] = [
    "distinct",
    "are different",
    "all different",
    "pairwise different",
    "different integers",
    "unique",
    "different from each other",
];
const RISING: [&str; 5] = ["increasing", "ascending", "non-decreasing", "non-descending", "sorted"];
const FALLING: [&str; 3] = ["decreasing", "descending", "non-increasing"];
/// With one of these, a sentence is about the size of a permutation, and not about its elements.
const SIZES: [&str; 5] = [
    "the length of",
    "the size of",
    "number of",
    "length of permutation",
    "length of permutations",
];
/// The usual names of a point's coordinates.
const COORDINATES: [&str; 6] = ["x", "y", "z", "X", "Y", "Z"];

impl Reader<'_> {
    /// Reads "All points are distinct" and "No two cities are at the same point". Returns whether the
    /// sentence was that.
    pub(super) fn read_distinct_points(&mut self) -> bool {
        let sentence = self.sentence;
        let says_so = sentence.has_any(&["points are distinct", "points are pairwise distinct"])
            || (sentence.has("no two")
                && sentence.has_any(&["same point", "same coordinates", "coincide"]));
        if !says_so || sentence.has_any(&["line", "lines", "three"]) {
            return false;
        }
        self.found.facts.push(Fact::Distinct(COORDINATES.map(Name::plain).into()));
        self.found.explained.push("no pairwise distinct");
        true
    }

    pub(super) fn read_order(&mut self) {
        let sentence = self.sentence;
        let is_about_size = sentence.has_any(&SIZES);
        if is_about_size {
            self.found.explained.push("permutation distinct different");
        }
        let is_permutation =
            sentence.has_any(&["permutation", "permutations", "exactly once each"]);
        if is_permutation && !is_about_size {
            self.read_permutation();
        } else if let [first, second, ..] = &self.subjects[..]
            && sentence.has_any(&["two distinct", "two different"])
            && sentence.has_any(&["line", "lines", "contains"])
        {
            // The two values of each row differ, which says nothing of two rows.
            let [first, second] = [first, second].map(|name| Expr::Name(name.clone()));
            self.found.facts.push(Fact::Compare(first, '≠', second));
            self.found.explained.push("distinct different");
        } else if sentence.has_any(&DISTINCT) && subjects::is_joint_list(sentence) {
            // A shape can keep each array distinct, but not the one from the other.
            self.add_for_subjects(|name| Fact::Distinct(vec![name.clone()]));
        } else if sentence.has_any(&DISTINCT)
            && !sentence.has_any(&["number of", "all characters"])
            && !self.subjects.is_empty()
        {
            self.found.facts.push(Fact::Distinct(self.subjects.clone()));
            self.found.explained.push("pairwise distinct different unique");
        }

        // After a row of several values, "the positions are increasing" does not say which is meant.
        let is_vague = self.subjects.len() > 1 && subjects::of(sentence).is_empty();
        if is_vague || sentence.has_any(&["not sorted", "sorted by", "can sort"]) {
            return;
        }
        if sentence.has_any(&FALLING) {
            self.add_for_subjects(|name| Fact::Falling(name.clone()));
        } else if sentence.has_any(&RISING) {
            self.add_for_subjects(|name| Fact::Sorted(name.clone()));
        } else {
            return;
        }
        if sentence.has_any(&["strictly", "increasing", "decreasing"]) {
            self.add_for_subjects(|name| Fact::Distinct(vec![name.clone()]));
        }
        self.found.explained.push("sorted ascending descending non-increasing non-decreasing");
    }

    fn read_permutation(&mut self) {
        let tokens = &self.sentence.tokens;
        self.found.explained.push("permutation distinct exactly");
        let start = position_after(tokens, &["permutation of", "permutations of"]);
        let rest = &tokens[start.unwrap_or(tokens.len())..];
        if let (Some(Expr::Name(original)), [subject]) =
            (self.after(&["permutation of"]), &self.subjects[..])
            && rest.len() == 1
        {
            self.found.facts.push(Fact::Shuffle(subject.clone(), original));
            return;
        }
        let is_value = |token: &&Token| matches!(token, Token::Number(_) | Token::Name(_));
        let least = match rest.iter().find(is_value) {
            Some(Token::Number(least @ 0..=1)) => Some(*least),
            _ => None,
        };
        self.add_for_subjects(|name| Fact::Permutation(name.clone(), least));
    }
}
