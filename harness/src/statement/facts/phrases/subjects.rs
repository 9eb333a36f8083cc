//! Finds what a sentence is about: the variables before its first verb, as in "The lengths of S and T are".

use crate::statement::formula::{self, Expr};
use crate::statement::sentence::{Sentence, position_after};
use crate::statement::tokens::{Name, Token};

const VERBS: [&str; 14] = [
    "is", "are", "consists", "consist", "contains", "contain", "has", "have", "form", "forms",
    "does", "equals", "begins", "ends",
];

pub fn of(sentence: &Sentence) -> Vec<Name> {
    if sentence.has_any(&["all values in input are", "all input values are"]) {
        return vec![Name::everything()];
    }
    // In "No characters except `a` and `b` occur in S", the subject comes last.
    let before = if sentence.has("occur in") { &sentence.tokens } else { before_verb(sentence) };
    let has_dots = before.iter().any(|token| token.is('…'));
    let mut subjects: Vec<Name> = Vec::new();
    for name in value_pieces(before).into_iter().flatten().filter_map(Token::name) {
        let is_index = name.is_index() && name.base != "k";
        // In "the n points p_1, …, p_n", only the listed ones are meant.
        if is_index || (has_dots && name.subscript.is_empty()) {
            continue;
        }
        let name = if has_dots { Name::plain(&name.base) } else { name.clone() };
        if !subjects.contains(&name) {
            subjects.push(name);
        }
    }
    subjects
}

/// The subject of "A + B is at most 9" or of "|S| is odd", which is more than a name.
pub fn formula_of(sentence: &Sentence) -> Option<Expr> {
    let [piece] = value_pieces(before_verb(sentence))[..] else { return None };
    match formula::expression(piece)? {
        formula @ (Expr::Binary(..) | Expr::Bars(_)) if !formula.names().is_empty() => {
            Some(formula)
        }
        _ => None,
    }
}

/// Whether a sentence is about something that is worked out from its variables.
pub fn is_aggregate(sentence: &Sentence) -> bool {
    const AGGREGATES: [&str; 5] = ["sum of", "product of", "xor of", "maximum of", "minimum of"];
    let before = before_verb(sentence);
    // In "the number of blocks n is even", the number is the variable itself.
    let ends_in_variable =
        matches!(before, [.., Token::Name(name), _] if name.subscript.is_empty());
    let is_count = position_after(before, &["number of"]).is_some() && !ends_in_variable;
    is_count || position_after(before, &AGGREGATES).is_some()
}

/// Whether a sentence lists several arrays as one run of values, as `a_1, …, a_n, b_1, …, b_n` does.
pub fn is_joint_list(sentence: &Sentence) -> bool {
    let before = before_verb(sentence);
    before.iter().filter(|token| token.is('…')).count() > 1
}

/// The tokens up to the first verb, unless they are about a line of the input.
fn before_verb(sentence: &Sentence) -> &[Token] {
    let mut tokens = &sentence.tokens[..];
    if sentence.words().next() == Some("it") {
        tokens = &tokens[position_after(tokens, &["guaranteed that"]).unwrap_or(0)..];
    }
    let before = &tokens[..position_after(tokens, &VERBS).unwrap_or(0)];
    if position_after(before, &["line", "lines"]).is_some() { &[] } else { before }
}

fn value_pieces(tokens: &[Token]) -> Vec<&[Token]> {
    let mut pieces = formula::pieces(tokens);
    pieces.retain(|piece| !piece.iter().any(Token::is_comparison));
    pieces
}
