//! Gives the parser as much stack as a source needs. It recurses, and an overflow would abort us.

use std::path::Path;

use anyhow::Result;
use proc_macro2::{Delimiter, TokenStream, TokenTree};

use crate::message::{At, fault_at};

const DEEPEST: usize = 10_000;
const STACK_FOR_EACH_LEVEL: usize = 64 << 10;
const LEAST_STACK: usize = 8 << 20;

pub fn with_stack_for<T: Send>(
    path: &Path,
    text: &str,
    parse: impl FnOnce() -> Result<T> + Send,
) -> Result<T> {
    let depth = text.parse().map_or(0, depth_of);
    if depth > DEEPEST {
        return Err(fault_at(
            path,
            format!("it nests or chains more than {DEEPEST} tokens deep"),
            "split its longest expression up",
        ));
    }
    std::thread::scope(|scope| {
        let thread =
            std::thread::Builder::new().stack_size(LEAST_STACK + depth * STACK_FOR_EACH_LEVEL);
        thread.spawn_scoped(scope, parse).at(path)?.join().expect("no thread panics")
    })
}

/// A bound on the syntax tree's depth: each token of an expression or a type may add a level.
fn depth_of(tokens: TokenStream) -> usize {
    let (mut deepest, mut unvisited) = (0, vec![(tokens, 0)]);
    while let Some((tokens, outer)) = unvisited.pop() {
        // After `<` or `|`, a comma need not end anything.
        let (mut length, mut may_be_in_list, mut follows_block) = (0, false, false);
        for token in tokens {
            let sign = if let TokenTree::Punct(sign) = &token { sign.as_char() } else { ' ' };
            let starts_item = follows_block
                && (sign == '#'
                    || matches!(&token, TokenTree::Ident(word) if word != "else" && word != "as"));
            if sign == ';' || sign == ',' && !may_be_in_list || starts_item {
                (length, may_be_in_list) = (0, false);
            }
            length += 1;
            may_be_in_list |= sign == '<' || sign == '|';
            follows_block =
                matches!(&token, TokenTree::Group(group) if group.delimiter() == Delimiter::Brace);
            deepest = deepest.max(outer + length);
            if let TokenTree::Group(group) = token {
                unvisited.push((group.stream(), outer + length));
            }
        }
    }
    deepest
}
