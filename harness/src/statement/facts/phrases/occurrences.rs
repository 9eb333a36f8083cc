//! Reads how often something occurs, as in "There is exactly one `S`" or "at least one query of type 2".

use super::alphabets::quoted_character;
use super::{Reader, leading_number, subjects};
use crate::statement::facts::comparisons::is_range_of_index;
use crate::statement::facts::{Count, Extent, Fact, kinds};
use crate::statement::formula::{self, Expr};
use crate::statement::sentence::{Sentence, position_after};
use crate::statement::tokens::{Name, Token};

/// The phrases that come before a count, with the sign that each puts between it and its limit.
const LIMITS: [(&str, char); 3] = [("at least", '≥'), ("exactly", '='), ("at most", '≤')];
/// The phrases that give a whole limit.
const WHOLE_LIMITS: [(&[&str], char); 2] = [
    (&["uniquely exists", "there is a unique"], '='),
    (&["one or more", "there exists", "there is an", "there is a"], '≥'),
];
/// A sentence with one of these says more than a count, or says it only of some moment.
const OTHER_MATTERS: [&str; 15] = [
    "satisfies",
    "line",
    "lines",
    "length",
    "consists",
    "consisting",
    "if",
    "when",
    "before",
    "or",
    "not",
    "no",
    "column",
    "adjacent",
    "th character",
];

/// Returns `None` unless the sentence says just how often something occurs.
pub fn occurrences(sentence: &Sentence) -> Option<Vec<Fact>> {
    if let Some(fact) = each_value_once(sentence) {
        return Some(vec![fact]);
    }
    let limit = limit_in(sentence)?;
    let is_about_indices = sentence.has("one or more") || sentence.has("such that");
    if sentence.has_any(&OTHER_MATTERS) && !(is_about_indices && sentence.has("one or more")) {
        return None;
    }
    if let [kind] = kinds::mentioned_in(sentence)[..] {
        let has_formula = sentence.tokens.iter().any(Token::is_comparison);
        return (limit == ('≥', Expr::Number(1)) && !has_formula)
            .then(|| vec![Fact::HasKind(kind)]);
    }
    let is_per_row = sentence.has_any(&["for every", "for each", "each row", "every row"]);
    let extent = if is_per_row { Extent::OneRow } else { Extent::OneTest };
    let facts = if is_about_indices {
        let (subject, test) = only_comparison(sentence)?;
        vec![Fact::Count(Count { subject: Some(subject), test, limit, extent })]
    } else {
        letter_counts(&sentence.tokens, &strings_in(sentence), &limit, extent)
    };
    (!facts.is_empty()).then_some(facts)
}

impl Reader<'_> {
    /// Reads the end of "S consists of `0` and `1`, and contains at least one `1`".
    pub(super) fn read_required_letters(&mut self) {
        let tokens = &self.sentence.tokens;
        let Some(limit) = limit_in(self.sentence) else { return };
        let Some(start) = position_after(tokens, &["at least one", "exactly one"]) else { return };
        let facts = letter_counts(&tokens[start..], &self.subjects, &limit, Extent::OneRow);
        if !facts.is_empty() {
            self.found.explained.push("at least exactly");
        }
        self.found.facts.extend(facts);
    }
}

/// Reads "Each integer from 1 to N occurs at most once in A".
fn each_value_once(sentence: &Sentence) -> Option<Fact> {
    let is_about_values =
        sentence.has_any(&["each integer", "each number", "every integer", "each value"]);
    let array =
        sentence.tokens.get(position_after(&sentence.tokens, &["most once in"])?)?.name()?;
    is_about_values.then(|| Fact::Distinct(vec![Name::plain(&array.base)]))
}

/// The sign and the limit of the first count in a sentence.
fn limit_in(sentence: &Sentence) -> Option<(char, Expr)> {
    for (phrase, sign) in LIMITS {
        let Some(start) = position_after(&sentence.tokens, &[phrase]) else { continue };
        let (limit, _) = leading_number(&sentence.tokens[start..])?;
        return Some((sign, limit));
    }
    let (_, sign) = WHOLE_LIMITS.iter().find(|(phrases, _)| sentence.has_any(phrases))?;
    Some((*sign, Expr::Number(1)))
}

/// The `t_i = 2` of "There is an i such that t_i = 2", unless the sentence compares anything else.
fn only_comparison(sentence: &Sentence) -> Option<(Name, (char, Expr))> {
    let mut chains = Vec::new();
    for piece in formula::pieces(&sentence.tokens) {
        chains.extend(formula::chains(piece)?);
    }
    chains.retain(|chain| !chain.signs.is_empty() && !is_range_of_index(chain));
    let [chain] = &chains[..] else { return None };
    let [left, right] = &chain.groups[..] else { return None };
    let ([Expr::Name(subject)], [value]) = (&left[..], &right[..]) else { return None };
    let is_plain = !subject.subscript.is_empty() && value.names().is_empty();
    is_plain.then(|| (subject.clone(), (chain.signs[0], value.clone())))
}

/// The strings that a sentence counts in: its subjects, or else those after "in" or "among".
fn strings_in(sentence: &Sentence) -> Vec<Name> {
    let subjects = subjects::of(sentence);
    let Some(start) = position_after(&sentence.tokens, &["in", "among"]) else { return subjects };
    match sentence.tokens[start..].iter().find_map(Token::name) {
        Some(name) if subjects.is_empty() => vec![Name::plain(&name.base)],
        _ => subjects,
    }
}

/// Makes a count for each character that the tokens quote, in each of these strings.
fn letter_counts(
    tokens: &[Token],
    strings: &[Name],
    limit: &(char, Expr),
    extent: Extent,
) -> Vec<Fact> {
    let mut subjects: Vec<_> = strings.iter().cloned().map(Some).collect();
    if subjects.is_empty() {
        subjects.push(None);
    }
    let mut facts = Vec::new();
    for letter in tokens.iter().filter_map(quoted_character) {
        for subject in subjects.clone() {
            let test = ('=', Expr::Quote(letter.to_string()));
            facts.push(Fact::Count(Count { subject, test, limit: limit.clone(), extent }));
        }
    }
    facts
}
