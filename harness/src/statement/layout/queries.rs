//! Finds the kinds of query in sentences such as "`1 x`: add x to the set".

use super::{Item, items_of};
use crate::statement::sentence::Sentence;
use crate::statement::tokens::{self, Token};

/// Returns the kinds that these sentences show, if they are numbered 1, 2 and so on.
pub fn quoted_kinds(sentences: &[Sentence]) -> Option<Vec<Vec<Item>>> {
    let mut kinds = Vec::new();
    for sentence in sentences {
        for items in lines_in(sentence) {
            let next_number = (kinds.len() + 1).to_string();
            if matches!(items.first(), Some(Item::Fixed(number)) if *number == next_number) {
                kinds.push(items);
            }
        }
    }
    (kinds.len() > 1).then_some(kinds)
}

/// The lines of input that a sentence quotes, or that it starts with.
fn lines_in(sentence: &Sentence) -> Vec<Vec<Item>> {
    let mut lines = Vec::new();
    for (at, token) in sentence.tokens.iter().enumerate() {
        match token {
            // A lone word in quotes is a query only where it heads its sentence.
            Token::Quote(word) if at == 0 && !word.contains(' ') => {
                lines.push(vec![Item::Fixed(word.clone())]);
            }
            Token::Quote(_) => lines.extend(items_in_quote(token)),
            Token::Sign(':') if matches!(sentence.tokens[0], Token::Number(_)) => {
                lines.extend(items_of(&sentence.tokens[..at]));
            }
            _ => {}
        }
    }
    lines
}

/// Reads a quoted line such as `ask l r`, whose first word is fixed and whose others are variables.
pub fn items_in_quote(token: &Token) -> Option<Vec<Item>> {
    let Token::Quote(line) = token else { return None };
    let (word, variables) = line.trim().split_once(' ')?;
    let variables = items_of(&tokens::split(&format!("${}$", variables.replace('$', ""))))?;
    Some([vec![Item::Fixed(word.replace('$', ""))], variables].concat())
}
