//! Keeps the meaning of the `expr` and `pat` in a macro's patterns, which match more in later
//! editions.
//!
//! The compiler cannot say which calls that changes. So each call is expanded here twice: as the
//! macro's own edition reads it, and as the bundle's does. If the two differ, an older macro gets
//! the specifier that keeps its meaning. No specifier does that for a newer one, so it is refused.

use std::collections::HashMap;

use anyhow::Result;

use super::SourceEditions;
use super::changes::{Change, EXPRESSION_FRAGMENT, PATTERN_FRAGMENT};
use crate::bundle::rust::macros;
use crate::bundle::rust::tokens::{self, Token, starts_with, text_before};

/// The deepest nesting of macro calls, which is the compiler's own limit.
const MAX_DEPTH: usize = 128;
/// The limit on the size of all expansions. Beyond it, only the calls in the source are compared.
const MAX_TOKENS: usize = 2_000_000;

/// A specifier whose meaning has changed.
struct Specifier {
    name: &'static str,
    /// The specifier that has the old meaning in every edition.
    old_name: &'static str,
    change: Change,
}

static SPECIFIERS: [Specifier; 2] = [
    Specifier { name: "pat", old_name: "pat_param", change: PATTERN_FRAGMENT },
    Specifier { name: "expr", old_name: "expr_2021", change: EXPRESSION_FRAGMENT },
];

/// Returns the bundle with the specifiers that its older macros need.
pub fn keep_meaning(whole: Token, editions: &SourceEditions) -> Result<Token> {
    let may_change = |code: &[Token]| {
        SPECIFIERS.iter().any(|specifier| {
            starts_with(code, &[":", specifier.name])
                && editions.crosses(&code[1], specifier.change.edition)
        })
    };
    if !tokens::all_suffixes(whole.inner()).any(may_change) {
        return Ok(whole);
    }
    let mut search = Search {
        editions,
        macros: macros_by_name(&whole),
        tokens_left: MAX_TOKENS,
        to_rewrite: Vec::new(),
    };
    search.compare_calls(whole.inner(), None, 0)?;
    Ok(search.rewritten(&whole))
}

/// Returns the rules of each macro, as one group, by every name that it may have. Macros that share
/// a name are not told apart.
fn macros_by_name(whole: &Token) -> HashMap<&str, Vec<&Token>> {
    let mut macros = HashMap::<&str, Vec<&Token>>::new();
    for code in tokens::all_suffixes(whole.inner()) {
        if starts_with(code, &["macro_rules", "!"])
            && let [_, _, name, rules, ..] = code
            && let Some(name) = name.name()
        {
            macros.entry(name).or_default().push(rules);
        }
    }
    for code in tokens::all_suffixes(whole.inner()) {
        if let [name, keyword, alias, ..] = code
            && keyword.is("as")
            && let Some(rules) = name.name().and_then(|name| macros.get(name)).cloned()
            && let Some(alias) = alias.name()
            && name.name() != Some(alias)
        {
            macros.entry(alias).or_default().extend(rules);
        }
    }
    macros
}

struct Search<'a> {
    editions: &'a SourceEditions<'a>,
    macros: HashMap<&'a str, Vec<&'a Token>>,
    tokens_left: usize,
    /// The rules of the older macros that some call shows to need an old specifier.
    to_rewrite: Vec<(&'a Token, &'static Specifier)>,
}

impl<'a> Search<'a> {
    /// Compares each call in the code. `outer_call` is the one in the source that the code comes
    /// from, if it is an expansion.
    fn compare_calls(
        &mut self,
        code: &[Token],
        outer_call: Option<&Token>,
        depth: usize,
    ) -> Result<()> {
        for (index, token) in code.iter().enumerate() {
            if !token.is_group() || text_before(code, index, 3) == "macro_rules" {
                continue;
            }
            if text_before(code, index, 1) == "!" {
                // A path that has been rewritten is one token.
                let path = text_before(code, index, 2);
                let name = path.rsplit(':').next().unwrap_or(path).trim_start_matches("r#");
                for rules in self.macros.get(name).cloned().unwrap_or_default() {
                    self.compare_call(rules, token, outer_call.unwrap_or(token), depth)?;
                }
            }
            self.compare_calls(token.inner(), outer_call, depth)?;
        }
        Ok(())
    }

    fn compare_call(
        &mut self,
        rules: &'a Token,
        arguments: &Token,
        outer_call: &Token,
        depth: usize,
    ) -> Result<()> {
        let written_in = self.editions.of_token(rules);
        let expand = |rules: &Token| macros::expand(rules.inner(), arguments.inner());
        for specifier in &SPECIFIERS {
            if !self.editions.crosses(rules, specifier.change.edition) {
                continue;
            }
            let old = expand(&specifier.made_old_in(rules)).as_deref().map(tokens::as_written);
            let new = expand(rules).as_deref().map(tokens::as_written);
            if old == new {
                continue;
            }
            if written_in > self.editions.bundle {
                return Err(specifier.change.refusal(outer_call, written_in, self.editions));
            }
            self.to_rewrite.push((rules, specifier));
        }

        let mut as_meant = rules.clone();
        for specifier in SPECIFIERS.iter().filter(|each| written_in < each.change.edition) {
            as_meant = specifier.made_old_in(&as_meant);
        }
        if depth < MAX_DEPTH
            && self.tokens_left > 0
            && let Some(expansion) = expand(&as_meant)
        {
            let size = tokens::all_lists(&expansion).map(<[Token]>::len).sum();
            self.tokens_left = self.tokens_left.saturating_sub(size);
            self.compare_calls(&expansion, Some(outer_call), depth + 1)?;
        }
        Ok(())
    }

    /// Copies a token of the bundle, with the old specifiers in the macros that need them.
    fn rewritten(&self, token: &Token) -> Token {
        if !token.is_group() {
            return token.clone();
        }
        let inner = token.inner().iter().map(|inner| self.rewritten(inner));
        let mut copy = token.with_inner(inner.collect());
        for &(rules, specifier) in &self.to_rewrite {
            if std::ptr::eq(rules, token) {
                copy = specifier.made_old_in(&copy);
            }
        }
        copy
    }
}

impl Specifier {
    /// Copies a group, with the old name in each `$variable:specifier` within it.
    fn made_old_in(&self, group: &Token) -> Token {
        let tokens = group.inner();
        let mut output = Vec::new();
        for (index, token) in tokens.iter().enumerate() {
            let is_specifier =
                text_before(tokens, index, 1) == ":" && text_before(tokens, index, 3) == "$";
            if token.is_group() {
                output.push(self.made_old_in(token));
            } else if is_specifier && token.is(self.name) {
                output.push(Token { text: self.old_name.into(), ..token.clone() });
            } else {
                output.push(token.clone());
            }
        }
        group.with_inner(output)
    }
}
