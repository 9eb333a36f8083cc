//! Makes the compiler report the temporaries that outlive a block within a larger expression.
//!
//! Before edition 2024, `{ *cell.borrow() } + change(cell)` still holds the borrow during the call.
//! The compiler's lint only speaks if a variable is dropped in between. So a trial build gives each
//! such block a variable with a destructor.

use super::SourceEditions;
use super::changes::TAIL_TEMPORARIES;
use crate::bundle::rust::tokens::{Token, starts_with, text_before};

pub const VARIABLE_NAME: &str = "_in_between";
/// A block that follows one of these is an operand.
#[rustfmt::skip]
const BEFORE_OPERAND: [&str; 19] = [
    "+", "-", "*", "/", "%", "^", "&", "<<", "==", "!=", "<=", ">=", "..", "..=", ":",
    "match", "in", "+=", "-=",
];

/// Returns the bundle with those variables, or `None` if no block needs one.
pub fn with_variables(whole: &Token, editions: &SourceEditions) -> Option<Token> {
    let mut inserter = Inserter { editions, count: 0 };
    let rewritten = inserter.rewrite(whole);
    (inserter.count > 0).then_some(rewritten)
}

struct Inserter<'a> {
    editions: &'a SourceEditions<'a>,
    /// The number of variables so far.
    count: usize,
}

impl Inserter<'_> {
    fn rewrite(&mut self, group: &Token) -> Token {
        let tokens = group.inner();
        let mut output = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            // What comes before `=>` is a pattern, and no code.
            if !token.is_group() || starts_with(&tokens[index + 1..], &["=>"]) {
                output.push(token.clone());
                continue;
            }
            let mut rewritten = self.rewrite(token);
            if ends_in_call(token)
                && is_operand(group, index)
                && self.editions.crosses(token, TAIL_TEMPORARIES.edition)
            {
                let code =
                    format!("let {VARIABLE_NAME} = std::io::BufWriter::new(std::io::sink());");
                let variable = token.replaced_by(&code).with_before("");
                rewritten = rewritten.with_inner([&[variable], rewritten.inner()].concat());
                self.count += 1;
            }
            output.push(rewritten);
        }
        group.with_inner(output)
    }
}

/// Whether the token is a block whose last expression has a call, which may make a temporary.
fn ends_in_call(block: &Token) -> bool {
    let last_expression = block.inner().rsplit(|token| token.is(";")).next().unwrap_or_default();
    block.is("{") && last_expression.iter().any(|token| token.is("("))
}

/// Whether more of a statement may run after the block at `index` of a group.
fn is_operand(group: &Token, index: usize) -> bool {
    let tokens = group.inner();
    let mut previous = text_before(tokens, index, 1);
    if previous == "unsafe" {
        previous = text_before(tokens, index, 2);
    }
    match previous {
        // The block is in a list, or is all that a macro expands to.
        "" => !group.is("{") || tokens.len() == 1,
        "," => !group.is("{") && !group.is(""),
        "=" => !starts_with(&tokens[index + 1..], &[";"]),
        _ => BEFORE_OPERAND.contains(&previous),
    }
}
