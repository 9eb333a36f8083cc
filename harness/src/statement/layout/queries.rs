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
            // A lone character in quotes is a query only where it heads its sentence.
            Token::Quote(line) if line.contains(' ') || at == 0 => {
                lines.extend(items_of(&tokens::split(&format!("${line}$"))));
            }
            Token::Sign(':') if matches!(sentence.tokens[0], Token::Number(_)) => {
                lines.extend(items_of(&sentence.tokens[..at]));
            }
            _ => {}
        }
    }
    lines
}
