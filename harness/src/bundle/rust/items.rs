//! Finds where items start and end, and what they declare. It goes by tokens alone, so it reads
//! every edition, and what macros expand to.

use std::ops::Range;

use super::paths::Path;
use super::tokens::{Token, starts_with};

const KEYWORDS: [&str; 13] = [
    "fn",
    "struct",
    "enum",
    "union",
    "trait",
    "impl",
    "mod",
    "extern",
    "use",
    "type",
    "const",
    "static",
    "macro_rules",
];

/// The start of an item.
pub struct Head<'a> {
    tokens: &'a [Token],
    pub visibility: Range<usize>,
    /// `crate` for `extern crate`, and `!` for a call of a macro.
    pub keyword: &'a str,
    /// What follows the keyword. For a call, it starts with the macro's path.
    pub rest: &'a [Token],
}

impl<'a> Head<'a> {
    /// `None` if the tokens do not start with an item.
    pub fn of(tokens: &'a [Token]) -> Option<Self> {
        let start = 2 * attributes(tokens).count();
        let end = start + visibility_length(&tokens[start..]);
        let (visibility, mut rest) = (start..end, &tokens[end..]);
        if call_length(rest).is_some() {
            return Some(Self { tokens, visibility, keyword: "!", rest });
        }
        loop {
            let (first, after) = rest.split_first()?;
            let next = after.first()?;
            rest = match &*first.text {
                "unsafe" | "async" | "default" | "safe" | "auto" => after,
                "const" if next.is_any(&["fn", "unsafe", "async", "extern"]) => after,
                "extern" if next.is("fn") => after,
                "extern" if starts_with(&after[1..], &["fn"]) => &after[1..],
                "extern" if next.is("crate") => {
                    return Some(Self { tokens, visibility, keyword: "crate", rest: &after[1..] });
                }
                "const" | "union" if next.name().is_none() => return None,
                keyword if KEYWORDS.contains(&keyword) => {
                    return Some(Self { tokens, visibility, keyword, rest: after });
                }
                _ => return None,
            };
        }
    }

    pub fn name(&self) -> &'a str {
        let name = self.rest.iter().find(|token| !token.is_any(&["mut", "!"]));
        name.and_then(Token::name).unwrap_or_default()
    }

    /// Of the whole item.
    pub fn length(&self) -> usize {
        let mut angles = 0;
        let mut is_last = |token: &Token| {
            angles += token.angle_change();
            let has_block = !matches!(self.keyword, "const" | "static" | "type" | "use");
            token.is(";") || has_block && token.is("{") && angles <= 0
        };
        let length = self.rest.iter().position(&mut is_last).map_or(self.rest.len(), |at| at + 1);
        self.tokens.len() - self.rest.len()
            + call_length(self.rest).map_or(length, |call| {
                if self.keyword == "!" {
                    call + usize::from(starts_with(&self.rest[call..], &[";"]))
                } else {
                    length
                }
            })
    }
}

/// What is not an item, such as an inner attribute, comes as one too.
pub fn split(mut tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    std::iter::from_fn(move || {
        let length = match Head::of(tokens) {
            _ if starts_with(tokens, &["#", "!", "["]) => 3,
            Some(head) => head.length(),
            None => tokens.iter().position(|token| token.is(";")).map_or(tokens.len(), |at| at + 1),
        };
        tokens.split_off(..length).filter(|item| !item.is_empty())
    })
}

/// What is within the brackets of each attribute that the tokens start with.
pub fn attributes(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunks(2).take_while(|pair| starts_with(pair, &["#", "["])).map(|pair| pair[1].inner())
}

pub fn has_attribute(tokens: &[Token], name: &str) -> bool {
    attributes(tokens).any(|attribute| starts_with(attribute, &[name]))
}

/// The comments before the item stay.
pub fn without_attributes(tokens: &[Token], is_unwanted: impl Fn(&[Token]) -> bool) -> Vec<Token> {
    let (own, rest) = tokens.split_at(2 * attributes(tokens).count());
    let wanted = own.chunks(2).filter(|pair| !is_unwanted(pair[1].inner()));
    let mut kept: Vec<_> = wanted.flatten().chain(rest).cloned().collect();
    if let Some(first) = kept.first_mut() {
        first.before = tokens[0].before.clone();
    }
    kept
}

pub fn visibility_length(tokens: &[Token]) -> usize {
    let is_scope = |group: &Token| {
        group.inner().first().is_some_and(|first| first.is_any(&["crate", "super", "self", "in"]))
    };
    match tokens {
        [word, group, ..] if word.is("pub") && group.is("(") && is_scope(group) => 2,
        _ => usize::from(starts_with(tokens, &["pub"])),
    }
}

/// Of `path!(…)`, if the tokens start with that.
pub fn call_length(tokens: &[Token]) -> Option<usize> {
    let length = Path::length_at_start_of(tokens)?;
    let is_call = tokens.get(length)?.is("!") && tokens.get(length + 1)?.is_group();
    is_call.then_some(length + 2)
}

/// The parts of `impl<…> Trait for Type where … {}`.
pub struct ImplHeader<'a> {
    pub parameters: Vec<&'a str>,
    /// Empty for a type's own methods.
    pub of_trait: &'a [Token],
    pub of_type: &'a [Token],
}

impl<'a> ImplHeader<'a> {
    /// From what follows `impl`.
    pub fn of(rest: &'a [Token]) -> Self {
        let (parameters, rest) = parameters(rest);
        let end = rest.iter().position(|token| token.is("where"));
        let types = &rest[..end.unwrap_or(rest.len().saturating_sub(1))];
        let divides = |pair: &[Token]| pair[0].is("for") && !pair[1].is("<");
        let (of_trait, of_type) = match types.windows(2).position(divides) {
            Some(at) => (&types[..at], &types[at + 1..]),
            None => (&[][..], types),
        };
        Self { parameters, of_trait, of_type }
    }
}

/// The names of the generic parameters that the tokens start with, and what follows those.
pub fn parameters(tokens: &[Token]) -> (Vec<&str>, &[Token]) {
    let (mut names, mut angles) = (Vec::new(), 0);
    for (index, token) in tokens.iter().enumerate() {
        angles += token.angle_change();
        if angles <= 0 {
            return (names, &tokens[index + usize::from(index > 0)..]);
        }
        if angles == 1 && token.is_any(&["<", ",", "const"]) {
            names.extend(tokens.get(index + 1).and_then(Token::name));
        }
    }
    (names, &[])
}

#[cfg(test)]
mod tests {
    use super::super::tokens;
    use super::*;
    use proptest::prelude::*;

    const ITEMS: [(&str, &str, &str); 14] = [
        (
            "#[a] pub(crate) const unsafe fn f<T: Fn() -> u8>() -> A<{ 1 }> where T: B<C<D>> {}",
            "fn",
            "f",
        ),
        ("pub extern \"C\" fn r#g();", "fn", "g"),
        ("struct A(u8);", "struct", "A"),
        ("pub struct B<T = u8> { x: T }", "struct", "B"),
        ("const C: B = B { x: 1 < 2 };", "const", "C"),
        ("static mut D: u8 = { 1 };", "static", "D"),
        ("use a::{b, c};", "use", "a"),
        ("extern crate e as f;", "crate", "e"),
        ("unsafe impl<T> E for F<T> {}", "impl", ""),
        ("impl m!(x) {}", "impl", "m"),
        ("macro_rules! m { () => {} }", "macro_rules", "m"),
        ("macro_rules! n ( () => {} );", "macro_rules", "n"),
        ("default::m! { fn }", "!", "default"),
        ("union![1];", "!", "union"),
    ];

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn items_are_told_apart_in_any_order(items in prop::collection::vec(prop::sample::select(&ITEMS[..]), 0..6)) {
            let all = super::super::lexer::tokens_of(&items.iter().map(|item| item.0).collect::<String>());
            let found: Vec<_> = split(&all).map(|item| (tokens::as_written(item), Head::of(item).unwrap())).collect();
            let found: Vec<_> = found.iter().map(|(text, head)| (&**text, head.keyword, head.name())).collect();
            prop_assert_eq!(found, items);
        }
    }
}
