//! Reads what a sentence says of a string: its alphabet, its length and its ends.

use super::Reader;
use super::alphabets::{alphabet_in, quoted_character};
use crate::statement::facts::Fact;
use crate::statement::formula::{Expr, leading_expression};
use crate::statement::sentence::Sentence;
use crate::statement::tokens::{Name, Token};

/// The words that make a variable a string.
const TEXT_WORDS: [&str; 14] = [
    "string",
    "strings",
    "letter",
    "letters",
    "character",
    "characters",
    "word",
    "words",
    "alphabet",
    "alphabets",
    "symbols",
    "digits",
    "digit sequence",
    "lowercase",
];
const ONE_CHARACTER: [&str; 9] = [
    "is a lowercase english letter",
    "is an uppercase english letter",
    "is a lowercase letter",
    "is a character",
    "one of the characters",
    "one of the following characters",
    "one of the letters",
    "are lowercase english letters",
    "are uppercase english letters",
];
/// With one of these, the phrases above are about the characters of a longer string.
const ALL_CHARACTERS: [&str; 6] = [
    "th character",
    "each character",
    "every character",
    "all characters",
    "subsequent characters",
    "each letter",
];
const BALANCED: [&str; 6] = [
    "a valid parenthesis",
    "a correct parenthesis",
    "a regular bracket",
    "a correct bracket",
    "a balanced bracket",
    "a balanced parentheses",
];
const EXACT_LENGTH: [&str; 8] = [
    "of length",
    "of size",
    "of length exactly",
    "length is",
    "has length",
    "has a length of",
    "with length",
    "length-",
];
/// With one of these, the number after "of length" is only the least length.
const RANGE_OF_LENGTHS: [&str; 3] = ["$ or more", "$ or greater", "length $ and $ inclusive"];

pub fn is_about_text(sentence: &Sentence) -> bool {
    let has_quotes = sentence.tokens.iter().any(|token| matches!(token, Token::Quote(_)));
    let lists_letters =
        has_quotes && sentence.has_any(&["consists of", "consisting of", "consist of"]);
    (sentence.has_any(&TEXT_WORDS) || sentence.has_any(&BALANCED) || lists_letters)
        && !sentence.has_any(&["integers $", "an integer $", "integer $", "decimal point"])
        && !sentence.has_any(&["in other words", "by an empty string"])
}

impl Reader<'_> {
    pub(super) fn read_text(&mut self) {
        let sentence = self.sentence;
        // In `s_1 s_2 … s_n is a string`, the subject is an array of characters.
        let is_listed = sentence.has_sign('…') && sentence.has("is a") && !sentence.has("line");
        let alphabet = alphabet_in(sentence);
        self.add_for_subjects(|name| Fact::Text(name.clone(), alphabet.clone()));
        if sentence.has_any(&BALANCED) && !sentence.has("not") {
            self.add_for_subjects(|name| Fact::Brackets(name.clone()));
            self.found.explained.push("valid");
        }
        if sentence.has("except") {
            self.found.explained.push("no");
        }
        if is_listed && sentence.tokens[0].name().is_some_and(|name| name.indices().len() > 1) {
            return;
        }
        let is_one_letter = sentence.has_any(&ONE_CHARACTER)
            || sentence.has("is an uppercase or lowercase english letter");
        if is_one_letter && !sentence.has_any(&ALL_CHARACTERS) {
            self.set_lengths(&Expr::Number(1));
        }
        if let Some((least, [Token::Word(joint), rest @ ..])) = self.with_rest_after(&EXACT_LENGTH)
            && (joint == "to" || sentence.has_any(&RANGE_OF_LENGTHS))
        {
            let greatest = leading_expression(rest).map(|(greatest, _)| greatest);
            for length in self.lengths() {
                self.found.facts.push(Fact::Compare(least.clone(), '≤', length.clone()));
                self.found
                    .facts
                    .extend(greatest.clone().map(|limit| Fact::Compare(length, '≤', limit)));
            }
        } else if let Some(length) =
            self.after(&EXACT_LENGTH).or_else(|| self.count_of_characters())
        {
            self.set_lengths(&length);
            self.found.explained.push("exactly");
        } else if sentence.has_any(&["the length of", "the lengths of"]) {
            self.read_exact_length();
        }
        if sentence.has_any(&["length", "lengths", "$ characters"]) {
            self.read_bounds(&self.lengths());
            self.read_divisibility(&self.lengths());
        }
        if sentence.has_any(&["contains at least one", "contains exactly one"]) {
            self.read_required_letters();
        }
    }

    /// Reads "The length of S is N", and "S and T have equal lengths".
    pub(super) fn read_exact_length(&mut self) {
        const EQUAL: [&str; 4] = ["are equal", "equal lengths", "equal length", "same length"];
        if let [first, second] = &self.lengths()[..]
            && self.sentence.has_any(&EQUAL)
        {
            self.found.facts.push(Fact::Compare(second.clone(), '=', first.clone()));
        } else if !self.sentence.has("line")
            && let Some(length) = self.after(&["is", "are", "are both", "are all", "equals"])
        {
            self.set_lengths(&length);
        }
    }

    fn set_lengths(&mut self, length: &Expr) {
        self.add_for_subjects(|name| Fact::Compare(Expr::length_of(name), '=', length.clone()));
    }

    /// The n of "a string of n characters".
    fn count_of_characters(&self) -> Option<Expr> {
        let (count, rest) = self.with_rest_after(&[
            "consisting of",
            "consists of",
            "string of",
            "string of exactly",
            "consisting of exactly",
            "consists of exactly",
        ])?;
        let is_followed_by_noun =
            rest.iter().take(4).map_while(Token::word).any(|word| TEXT_WORDS.contains(&word));
        let is_count = !matches!(count, Expr::Quote(_) | Expr::Number(..=2));
        (is_count && is_followed_by_noun).then_some(count)
    }

    /// Reads a sentence about single characters, such as "The first character of S is not `0`". Returns
    /// whether it was one, even if it gave no fact.
    pub(super) fn read_ends_of_string(&mut self) -> bool {
        let sentence = self.sentence;
        let is_about_start = sentence.has_any(&[
            "first character",
            "first and last characters",
            "begin with",
            "begins with",
        ]);
        let is_about_end =
            sentence.has_any(&["last character", "last characters", "end with", "ends with"]);
        if sentence.has("line") || !(is_about_start || is_about_end) {
            // "The i-th character is a lowercase letter" is about all of them.
            return sentence.has("th character") && !sentence.has_any(&ONE_CHARACTER);
        }
        let letters: Vec<_> = sentence.tokens.iter().filter_map(quoted_character).collect();
        let is_denied = sentence.has("not");
        let sign = if is_denied { '≠' } else { '=' };
        match (&letters[..], alphabet_in(sentence)) {
            ([first, last], _) if sentence.has("respectively") => {
                let is = |letter: &char| Expr::Quote(letter.to_string());
                self.add_for_subjects(|name| Fact::Compare(first_of(name), sign, is(first)));
                self.add_for_subjects(|name| Fact::Compare(last_of(name), sign, is(last)));
            }
            ([letter], _) => {
                let letter = Expr::Quote(letter.to_string());
                if is_about_start {
                    self.add_for_subjects(|name| {
                        Fact::Compare(first_of(name), sign, letter.clone())
                    });
                }
                if is_about_end {
                    self.add_for_subjects(|name| {
                        Fact::Compare(last_of(name), sign, letter.clone())
                    });
                }
                self.found.explained.push("not");
            }
            (_, Some(alphabet)) if !is_about_end && !is_denied => {
                self.add_for_subjects(|name| Fact::FirstLetter(name.clone(), alphabet.clone()));
            }
            _ => {}
        }
        true
    }
}

fn first_of(string: &Name) -> Expr {
    Expr::Element(string.clone(), Box::new(Expr::Number(0)))
}

fn last_of(string: &Name) -> Expr {
    Expr::Element(string.clone(), Box::new(Expr::length_of(string).plus(-1)))
}
