//! Reads what a sentence says of a number: its bounds, its possible values and its divisors.

use super::{Reader, subjects};
use crate::statement::facts::Fact;
use crate::statement::facts::comparisons::word_of;
use crate::statement::formula::{self, Expr};
use crate::statement::sentence::position_after;
use crate::statement::tokens::Token;

/// With one of these, "at least" and "at most" are about something else than the subject's value.
const COUNTING: [&str; 6] = [
    "contains at least",
    "contain at least",
    "contains at most",
    "has at least",
    "has at most",
    "decimal",
];
const SIGN_WORDS: [([&str; 2], i128); 2] = [
    (["positive integer", "positive integers"], 1),
    (["non-negative integer", "non-negative integers"], 0),
];
const REAL_WORDS: [&str; 5] =
    ["real number", "real numbers", "decimal point", "decimal places", "decimal place"];
const NON_ZERO: [&str; 4] =
    ["non-zero integer", "non-zero integers", "nonzero integers", "is non-zero"];
const EVEN: [&str; 4] = ["is even", "are even", "is an even", "even integer"];
const ODD: [&str; 4] = ["is odd", "are odd", "is an odd", "odd integer"];
const MULTIPLE: [&str; 5] = [
    "is a multiple of",
    "are multiples of",
    "are all multiples of",
    "is divisible by",
    "are divisible by",
];
const NO_MULTIPLE: [&str; 2] = ["is not a multiple of", "is not divisible by"];
const PRIME: [&str; 4] = ["is prime", "is a prime", "are prime", "are primes"];

impl Reader<'_> {
    pub(super) fn read_number(&mut self) {
        let sentence = self.sentence;
        let is_about_length =
            ["length of", "lengths of", "its length", "have lengths", "equal lengths"];
        if sentence.has_any(&is_about_length) && !sentence.has("line") {
            self.read_exact_length();
            self.read_bounds(&self.lengths());
            self.read_divisibility(&self.lengths());
            return;
        }
        let values = match subjects::formula_of(sentence) {
            Some(formula) => vec![formula],
            None => self.subjects.iter().cloned().map(Expr::Name).collect(),
        };
        self.read_possible_values(&values);
        if !sentence.has_any(&COUNTING) {
            self.read_bounds(&values);
        }
        // Statements do say "positive integers (0 ≤ a_i)", and mean the formula.
        let starts_at_zero = |pair: &[Token]| pair[0] == Token::Number(0) && pair[1].is('≤');
        let allows_zero = sentence.tokens.windows(2).any(starts_at_zero);
        for (phrases, least) in SIGN_WORDS {
            if sentence.has_any(&phrases) && !(allows_zero && least > 0) {
                let is_enough =
                    |value: &Expr| Fact::Compare(Expr::Number(least), '≤', value.clone());
                self.found.facts.extend(values.iter().map(is_enough));
            }
        }
        if sentence.has_any(&NON_ZERO) {
            let is_not_zero = |value: &Expr| Fact::Compare(value.clone(), '≠', Expr::Number(0));
            self.found.facts.extend(values.iter().map(is_not_zero));
            self.found.explained.push("non-zero");
        }
        if sentence.has_any(&REAL_WORDS) {
            let places = match self.after(&["at most", "exactly", "with", "up to"]) {
                Some(Expr::Number(places @ 1..=9)) => places,
                _ => 1,
            };
            self.add_for_subjects(|name| Fact::Real(name.clone(), places));
            self.found.explained.push("at most exactly");
        }
        self.read_divisibility(&values);
        self.read_primes(&values);
    }

    /// Reads "x is 0 or 1", "x is one of `L`, `R`", "x is 1, 2, …, or k" and "s_1 is `.`".
    fn read_possible_values(&mut self, subjects: &[Expr]) {
        let Some(listed) = self.listed_values() else { return };
        let words: Option<Vec<_>> = listed.iter().map(word_of).collect();
        let is_choice = self.sentence.has_any(&["or", "one of"]);
        for subject in &self.meant_by(&["is"], subjects) {
            let is = |value: &Expr| Expr::binary(subject.clone(), '=', value.clone());
            match (subject, &listed[..], &words) {
                (_, [first, .., last], _) if is_choice && listed.contains(&Expr::Dots) => {
                    self.found.facts.push(Fact::Compare(first.clone(), '≤', subject.clone()));
                    self.found.facts.push(Fact::Compare(subject.clone(), '≤', last.clone()));
                }
                (_, [letter @ Expr::Quote(_)], _) => {
                    self.found.facts.push(Fact::Compare(subject.clone(), '=', letter.clone()));
                }
                (Expr::Name(name), [_, _, ..], Some(words)) if is_choice => {
                    self.found.facts.push(Fact::OneOf(name.clone(), words.clone()));
                }
                (_, [_, _, ..], Some(_)) if is_choice => {
                    self.found
                        .facts
                        .extend(Expr::joined(listed.iter().map(is), '|').map(Fact::Holds));
                }
                _ => {}
            }
        }
    }

    /// The values that follow the sentence's verb.
    fn listed_values(&self) -> Option<Vec<Expr>> {
        const FILLERS: [&str; 5] = ["either", "or", "one", "of", "and"];
        let tokens = &self.sentence.tokens;
        let rest = &tokens[position_after(tokens, &["is", "are", "being", "equals"])?..];
        let is_listed = |token: &&Token| match token.word() {
            Some(word) => FILLERS.contains(&word),
            None => !token.is('(') && !token.is(')'),
        };
        let list = &rest[..rest.iter().take_while(is_listed).count()];
        let mut values = Vec::new();
        for piece in formula::pieces(list) {
            for chain in formula::chains(piece)? {
                values.extend(chain.groups.concat());
            }
        }
        Some(values)
    }

    /// The values that one of these phrases is about. In "n and k (…, n is even)", that is only n.
    fn meant_by(&self, phrases: &[&str], subjects: &[Expr]) -> Vec<Expr> {
        let tokens = &self.sentence.tokens;
        let starts_phrase = |at: usize| {
            let rest = &tokens[at + 1..];
            phrases
                .iter()
                .any(|phrase| position_after(rest, &[phrase]) == Some(phrase.split(' ').count()))
        };
        let name_before =
            (0..tokens.len()).find(|&at| starts_phrase(at)).and_then(|at| tokens[at].name());
        let is_within_description = self.sentence.has_any(&["line", "contains", "where"]);
        match name_before {
            Some(name) if is_within_description => vec![Expr::Name(name.clone())],
            _ => subjects.to_vec(),
        }
    }

    pub(super) fn read_divisibility(&mut self, subjects: &[Expr]) {
        let two = Some(Expr::Number(2));
        let readings = [
            (&EVEN[..], two.clone(), '='),
            (&ODD, two, '≠'),
            (&MULTIPLE, self.after(&MULTIPLE), '='),
            (&NO_MULTIPLE, self.after(&NO_MULTIPLE), '≠'),
        ];
        for (phrases, divisor, sign) in readings {
            let Some(divisor) = divisor else { continue };
            if !self.sentence.has_any(phrases) {
                continue;
            }
            for value in self.meant_by(phrases, subjects) {
                let remainder = Expr::binary(value, '%', divisor.clone());
                self.found.facts.push(Fact::Compare(remainder, sign, Expr::Number(0)));
                self.found.explained.extend(phrases);
            }
        }
    }

    fn read_primes(&mut self, subjects: &[Expr]) {
        if self.sentence.has_any(&PRIME) {
            for value in self.meant_by(&PRIME, subjects) {
                self.found.facts.push(Fact::Holds(Expr::IsPrime(Box::new(value))));
                self.found.explained.push("prime");
            }
        }
        if let [first, second] = subjects
            && self.sentence.has_any(&["are coprime", "are relatively prime"])
        {
            let divisor = Expr::binary(first.clone(), '⊓', second.clone());
            self.found.facts.push(Fact::Compare(divisor, '=', Expr::Number(1)));
            self.found.explained.push("coprime");
        }
    }
}
