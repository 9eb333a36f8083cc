//! Brings the ways in which a block may draw a grid's row into the usual one, `a_{1,1} … a_{1,W}`.

use super::{Item, span_between};
use crate::statement::sentence::Sentence;
use crate::statement::tokens::{Name, Token};

/// A line with fewer elements of a grid than this more likely has separate values, such as x and y.
const FEWEST_WRITTEN_OUT: usize = 3;

/// The bases of the names whose two indices have no comma between them, as `a_{11}` shows.
pub fn with_indices_run_together(lines: &[Sentence]) -> Vec<&str> {
    let names = || lines.iter().flat_map(|line| &line.tokens).filter_map(Token::name);
    let has_element = |base: &str, index| {
        names().any(|name| name.base == base && name.subscript == [Token::Number(index)])
    };
    let bases = names().map(|name| name.base.as_str());
    bases.filter(|base| has_element(base, 11) && !has_element(base, 1)).collect()
}

/// Puts a comma after the first index of each name with one of these bases.
pub fn with_indices_apart(tokens: &[Token], bases: &[&str]) -> Vec<Token> {
    let mut tokens = tokens.to_vec();
    for token in &mut tokens {
        if let Token::Name(name) = token
            && bases.contains(&name.base.as_str())
        {
            name.subscript = split_subscript(&name.subscript);
        }
    }
    tokens
}

fn split_subscript(subscript: &[Token]) -> Vec<Token> {
    let comma = Token::Sign(',');
    match subscript {
        [Token::Number(both)] => vec![Token::Number(both / 10), comma, Token::Number(both % 10)],
        [Token::Name(both)] if both.base.len() > 1 => {
            let (row, column) = both.base.split_at(1);
            let column = Name::with_subscript(column, both.subscript.clone());
            vec![Token::Name(Name::plain(row)), comma, Token::Name(column)]
        }
        [row, column @ ..] => [&[row.clone(), comma], column].concat(),
        [] => Vec::new(),
    }
}

/// Makes one array of a row whose elements are all written out, as in `c_{1,1} c_{1,2} c_{1,3}`.
pub fn as_array(items: Vec<Item>) -> Vec<Item> {
    let [Item::Single(first), .., Item::Single(last)] = &items[..] else { return items };
    let is_element = |item: &Item| match item {
        Item::Single(name) => name.base == first.base && name.indices().len() > 1,
        _ => false,
    };
    let is_row = items.len() >= FEWEST_WRITTEN_OUT && items.iter().all(is_element);
    match span_between(first, last) {
        Some(span) if is_row => vec![Item::Array(first.base.clone(), span)],
        _ => items,
    }
}
