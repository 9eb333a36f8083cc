//! Evaluates `cfg` predicates as far as a crate's features and build script decide them. What
//! depends on the machine, or on the judge's flags, is left for the judge's compiler.

use super::items::{self, ItemHead, Keyword};
use super::tokens::{Token, TokenKind, split_at_commas, starts_with};

/// The options that a judge never sets, so that they are false unless the crate itself sets them.
const NEVER_ON_A_JUDGE: [&str; 8] =
    ["test", "doc", "doctest", "docsrs", "miri", "clippy", "LOCAL", "feature"];
/// The attributes that change nothing in the compiled program.
const ATTRIBUTES_WITHOUT_EFFECT: [&str; 7] =
    ["doc", "warn", "deny", "forbid", "rustfmt", "must_use", "deprecated"];

/// The `cfg` options that are set for one crate, such as `feature="std"`.
#[derive(Clone, Copy)]
pub struct Conditions<'a>(pub &'a [String]);

impl Conditions<'_> {
    /// Returns the value of a predicate, or `None` if only the judge's compiler can know it.
    pub fn evaluate(self, predicate: &[Token]) -> Option<bool> {
        match predicate {
            [word, list] if word.is("all") => self.evaluate_all(list),
            [word, list] if word.is("any") => self.evaluate_any(list),
            [word, list] if word.is("not") => {
                let operand = split_at_commas(list.inner()).next()?;
                self.evaluate(operand).map(|value| !value)
            }
            [word] if word.is("true") => Some(true),
            [word] if word.is("false") => Some(false),
            [_] | [_, _, Token { kind: TokenKind::Literal, .. }] => self.evaluate_option(predicate),
            _ => None,
        }
    }

    fn evaluate_all(self, list: &Token) -> Option<bool> {
        let mut result = Some(true);
        for operand in split_at_commas(list.inner()) {
            match self.evaluate(operand) {
                Some(false) => return Some(false),
                Some(true) => {}
                None => result = None,
            }
        }
        result
    }

    fn evaluate_any(self, list: &Token) -> Option<bool> {
        let mut result = Some(false);
        for operand in split_at_commas(list.inner()) {
            match self.evaluate(operand) {
                Some(true) => return Some(true),
                Some(false) => {}
                None => result = None,
            }
        }
        result
    }

    /// Evaluates `name` or `name = "value"`.
    fn evaluate_option(self, option: &[Token]) -> Option<bool> {
        let text: String = option.iter().map(|token| &*token.text).collect();
        if self.0.contains(&text) {
            Some(true)
        } else if option[0].is_any(&NEVER_ON_A_JUDGE) {
            Some(false)
        } else {
            None
        }
    }

    /// Rewrites a predicate so that it means the same in any crate. Each part whose value is known
    /// becomes `all()`, which is true, or `any()`, which is false.
    pub fn simplify(self, predicate: &[Token]) -> Vec<Token> {
        if let Some(value) = self.evaluate(predicate) {
            let first = &predicate[0];
            let word = first.new_token(TokenKind::Word, if value { "all" } else { "any" });
            return vec![word.with_before(&first.before), first.new_group("(", Vec::new())];
        }
        match predicate {
            [word, list] if list.is("(") => {
                let operands = list.inner().split(|token| token.is(","));
                let simplified: Vec<_> = operands.map(|operand| self.simplify(operand)).collect();
                let comma = list.new_token(TokenKind::Punctuation, ",");
                vec![word.clone(), list.with_inner(simplified.join(&comma))]
            }
            _ => predicate.to_vec(),
        }
    }

    /// If the tokens start with code that a judge never compiles, such as a test, returns the
    /// number of tokens in it.
    pub fn excluded_length(self, tokens: &[Token]) -> Option<usize> {
        if items::starts_with_inner_attribute(tokens) {
            // An inner attribute applies to all the rest of its module or block.
            return self.excludes(tokens[2].inner()).then_some(tokens.len());
        }
        if items::attributes(tokens).any(|attribute| self.excludes(attribute)) {
            return attributed_code_length(tokens);
        }
        None
    }

    /// Whether a judge never compiles the code that has this attribute.
    fn excludes(self, attribute: &[Token]) -> bool {
        match attribute {
            [word] => word.is_any(&["test", "bench"]),
            [word, list] => word.is("cfg") && self.evaluate(list.inner()) == Some(false),
            _ => false,
        }
    }

    /// Returns the attributes to print in place of one: none if it has no effect, and perhaps
    /// several for a `cfg_attr` that holds. Attributes are given without their `#[…]`.
    pub fn effective_attributes(self, attribute: &[Token]) -> Vec<Vec<Token>> {
        let Some(name) = attribute.first() else { return Vec::new() };
        let list = attribute.get(1).map_or(&[][..], Token::inner);
        let mut arguments = split_at_commas(list);
        let first = arguments.next().unwrap_or_default();
        match (&*name.text, self.evaluate(first)) {
            ("cfg_attr", Some(true)) => {
                arguments.flat_map(|inner| self.effective_attributes(inner)).collect()
            }
            ("cfg_attr", Some(false)) | ("cfg", Some(true)) => Vec::new(),
            ("allow", _) if starts_with(first, &["clippy"]) && arguments.next().is_none() => {
                Vec::new()
            }
            _ if name.is_any(&ATTRIBUTES_WITHOUT_EFFECT) => Vec::new(),
            _ => vec![attribute.to_vec()],
        }
    }
}

/// Returns the number of tokens in some attributes and the item, block or statement that they are
/// on. A field or a match arm gives `None`, because its end is not plain from tokens alone.
fn attributed_code_length(tokens: &[Token]) -> Option<usize> {
    let head = ItemHead::parse(tokens);
    if let Some(item) = &head
        && item.keyword != Keyword::MacroCall
    {
        return Some(item.item_length());
    }
    let (attributes, code) = items::split_attributes(tokens);
    if starts_with(code, &["{"]) {
        return Some(attributes.len() + 1);
    }
    let is_let = starts_with(code, &["let"]);
    let ends: &[&str] = if is_let { &[";"] } else { &[";", "{", ",", "=>"] };
    let end = code.iter().position(|token| token.is_any(ends))?;
    match head {
        Some(macro_call) if code[end].is("{") => Some(macro_call.item_length()),
        _ if code[end].is(";") => Some(attributes.len() + end + 1),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    use super::super::lexer::tokens_of;
    use super::super::tokens::as_written;
    use super::*;

    #[test]
    fn only_what_the_crate_decides_is_simplified() {
        let options = ["feature=\"on\"".to_owned(), "by_script".to_owned()];
        for (predicate, expected) in [
            ("feature = \"on\"", "all()"),
            ("all(by_script, not(feature = \"off\"))", "all()"),
            ("all(unix, test)", "any()"),
            ("any(unix, LOCAL)", "any(unix, any())"),
            ("not(debug_assertions)", "not(debug_assertions)"),
        ] {
            let simplified = Conditions(&options).simplify(&tokens_of(predicate));
            assert_eq!(as_written(&simplified), expected);
        }
    }
}
