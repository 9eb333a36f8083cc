//! Decides `cfg` as far as the crate does. What depends on the machine, or on the judge's flags, is
//! left for the judge's compiler.

use super::items::{self, ItemHead};
use super::tokens::{Token, TokenKind, split_at_commas, starts_with};

const NEVER_ON_A_JUDGE: [&str; 8] =
    ["test", "doc", "doctest", "docsrs", "miri", "clippy", "LOCAL", "feature"];
/// Attributes that change nothing in the program.
const REMARKS: [&str; 7] = ["doc", "warn", "deny", "forbid", "rustfmt", "must_use", "deprecated"];

/// What is set for one crate, such as `feature="std"`.
#[derive(Clone, Copy)]
pub struct Conditions<'a>(pub &'a [String]);

impl Conditions<'_> {
    pub fn value(self, predicate: &[Token]) -> Option<bool> {
        let values = |list: &Token| -> Vec<_> {
            split_at_commas(list.inner()).map(|part| self.value(part)).collect()
        };
        // One operand of this value decides the whole.
        let decided_by = |decisive: bool, list| match values(list) {
            values if values.contains(&Some(decisive)) => Some(decisive),
            values => (!values.contains(&None)).then_some(!decisive),
        };
        match predicate {
            [word, list] if word.is("all") => decided_by(false, list),
            [word, list] if word.is("any") => decided_by(true, list),
            [word, list] if word.is("not") => Some(!(*values(list).first()?)?),
            [word] if word.is_any(&["true", "false"]) => Some(word.is("true")),
            [name] | [name, _, Token { kind: TokenKind::Literal, .. }] => {
                let text: String = predicate.iter().map(|token| &*token.text).collect();
                let is_set = self.0.contains(&text);
                (is_set || name.is_any(&NEVER_ON_A_JUDGE)).then_some(is_set)
            }
            _ => None,
        }
    }

    /// A predicate that means the same in any crate.
    pub fn settled(self, predicate: &[Token]) -> Vec<Token> {
        match (self.value(predicate), predicate) {
            (Some(value), [first, ..]) => {
                let word = first.new_token(TokenKind::Word, if value { "all" } else { "any" });
                vec![word.with_before(&first.before), first.new_group("(", Vec::new())]
            }
            (_, [word, list]) if list.is("(") => {
                let parts =
                    list.inner().split(|token| token.is(",")).map(|part| self.settled(part));
                let inner =
                    parts.collect::<Vec<_>>().join(&list.new_token(TokenKind::Punctuation, ","));
                vec![word.clone(), list.with_inner(inner)]
            }
            _ => predicate.to_vec(),
        }
    }

    /// The number of tokens, at the start of these, that the compiler will never see.
    pub fn excluded_length(self, tokens: &[Token]) -> Option<usize> {
        tokens.first().filter(|first| first.is("#"))?;
        let excludes = |attribute: &[Token]| match attribute {
            [word] => word.is_any(&["test", "bench"]),
            [word, list] => word.is("cfg") && self.value(list.inner()) == Some(false),
            _ => false,
        };
        if starts_with(tokens, &["#", "!", "["]) {
            return excludes(tokens[2].inner()).then_some(tokens.len());
        }
        items::attributes(tokens).any(excludes).then(|| extent(tokens))?
    }

    /// The attributes that one stands for, less those that have no effect.
    pub fn effective(self, attribute: &[Token]) -> Vec<Vec<Token>> {
        let [word, rest @ ..] = attribute else { return Vec::new() };
        let mut parts = split_at_commas(rest.first().map_or(&[], Token::inner));
        let first = parts.next().unwrap_or_default();
        match (&*word.text, self.value(first)) {
            ("cfg_attr", Some(true)) => parts.flat_map(|part| self.effective(part)).collect(),
            ("cfg_attr", Some(false)) | ("cfg", Some(true)) => Vec::new(),
            ("allow", _) if starts_with(first, &["clippy"]) && parts.next().is_none() => Vec::new(),
            _ if word.is_any(&REMARKS) => Vec::new(),
            _ => vec![attribute.to_vec()],
        }
    }
}

/// Of attributes and what they are on, where that is plain. Fields and arms are left alone.
fn extent(tokens: &[Token]) -> Option<usize> {
    let start = 2 * items::attributes(tokens).count();
    let rest = &tokens[start..];
    let is_let = starts_with(rest, &["let"]);
    let end =
        rest.iter().position(|token| token.is(";") || !is_let && token.is_any(&["{", ",", "=>"]));
    match ItemHead::parse(tokens) {
        Some(head) if head.keyword != items::Keyword::MacroCall => Some(head.item_length()),
        _ if starts_with(rest, &["{"]) => Some(start + 1),
        Some(call) if rest.get(end?)?.is("{") => Some(call.item_length()),
        _ => rest[end?].is(";").then_some(start + end? + 1),
    }
}

#[cfg(test)]
mod tests {
    use super::super::tokens;
    use super::*;

    #[test]
    fn only_what_the_crate_decides_is_settled() {
        let set = ["feature=\"on\"".to_owned(), "by_script".to_owned()];
        for (predicate, settled) in [
            ("feature = \"on\"", "all()"),
            ("all(by_script, not(feature = \"off\"))", "all()"),
            ("all(unix, test)", "any()"),
            ("any(unix, LOCAL)", "any(unix, any())"),
            ("not(debug_assertions)", "not(debug_assertions)"),
        ] {
            assert_eq!(
                tokens::as_written(
                    &Conditions(&set).settled(&super::super::lexer::tokens_of(predicate))
                ),
                settled
            );
        }
    }
}
