//! Finds the kinds of query that a sentence is about, as in "for a query of the second type".

use crate::statement::sentence::Sentence;
use crate::statement::tokens::Token;

const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];
const KIND_WORDS: [&str; 8] =
    ["type", "type-", "types", "kind", "kinds", "format", "formats", "form"];
const QUERY_WORDS: [&str; 6] = ["query", "queries", "operation", "operations", "event", "events"];

/// Returns the numbers of those kinds, from 1.
pub fn mentioned_in(sentence: &Sentence) -> Vec<i128> {
    let tokens = &sentence.tokens;
    let mut kinds = Vec::new();
    if !sentence.has_any(&QUERY_WORDS) {
        return kinds;
    }
    for (at, token) in tokens.iter().enumerate() {
        if token.word().is_some_and(|word| KIND_WORDS.contains(&word)) {
            kinds.extend(listed(tokens[..at].iter().rev(), ordinal));
            kinds.extend(listed(numbers_after(&tokens[at + 1..]).iter(), number));
        }
    }
    kinds
}

/// The tokens that may be numbers of kinds. In "type 1, 1 ≤ x", the second number is a bound.
fn numbers_after(tokens: &[Token]) -> &[Token] {
    match tokens.iter().position(Token::is_comparison) {
        Some(comparison) => &tokens[..comparison.saturating_sub(1)],
        None => tokens,
    }
}

/// Reads a list such as "1, 2 or 3", up to the first token that is no part of it.
fn listed<'a>(
    tokens: impl Iterator<Item = &'a Token>,
    read: fn(&Token) -> Option<i128>,
) -> Vec<i128> {
    let is_joint = |token: &Token| token.is(',') || matches!(token.word(), Some("and" | "or"));
    tokens.filter(|token| !is_joint(token)).map_while(read).collect()
}

fn ordinal(token: &Token) -> Option<i128> {
    let index = ORDINALS.iter().position(|ordinal| token.word() == Some(ordinal))?;
    Some(index as i128 + 1)
}

/// Reads `2`, or a whole query such as `2 x`.
fn number(token: &Token) -> Option<i128> {
    match token {
        Token::Number(number) => Some(*number),
        Token::Quote(query) => query.split(' ').next()?.parse().ok(),
        _ => None,
    }
}
