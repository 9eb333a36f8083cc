//! Handles `#[macro_export(local_inner_macros)]`. In the rules of such a macro, `m!` is short for
//! `$crate::m!`. This file writes that out, so that later steps need not know of it.

use super::items::{self, ItemHead, Keyword};
use super::paths::Path;
use super::tokens::{self, CrateId, Token, TokenKind};

/// Rewrites each such macro in the body of a module, and in the modules within it.
pub fn qualify_in_module(body: &Token, crate_id: CrateId) -> Token {
    let mut output = Vec::new();
    for item in items::split(body.inner()) {
        let has_local_inner_macros = items::attributes(item)
            .flat_map(tokens::all_suffixes)
            .any(|suffix| suffix[0].is("local_inner_macros"));
        let is_module = ItemHead::parse(item).is_some_and(|head| head.keyword == Keyword::Mod);
        for token in item {
            if token.is("{") && has_local_inner_macros {
                output.push(qualify_calls(token, crate_id));
            } else if token.is("{") && is_module {
                output.push(qualify_in_module(token, crate_id));
            } else {
                output.push(token.clone());
            }
        }
    }
    body.with_inner(output)
}

/// Puts `$crate::` before each call, at any depth, that names its macro without a path.
fn qualify_calls(group: &Token, crate_id: CrateId) -> Token {
    let tokens = group.inner();
    let mut output = Vec::new();
    for (index, token) in tokens.iter().enumerate() {
        let starts_path = Path::starting_at(tokens, index).is_some();
        // A call without a path has three tokens: the name, the `!` and the arguments.
        if starts_path && items::macro_call_length(&tokens[index..]) == Some(3) {
            let dollar_crate = token.new_token(TokenKind::DollarCrate(crate_id), "$crate");
            output.push(dollar_crate.with_before(&token.before));
            output.push(token.new_token(TokenKind::Punctuation, "::"));
            output.push(token.clone().with_before(""));
        } else if token.is_group() {
            output.push(qualify_calls(token, crate_id));
        } else {
            output.push(token.clone());
        }
    }
    group.with_inner(output)
}
