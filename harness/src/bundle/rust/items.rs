//! Finds where items start and end, and what they declare. It goes by tokens alone, so it reads
//! every edition, and what macros expand to.

use super::paths::Path;
use super::tokens::{Token, starts_with};

/// The keyword that tells what kind of item this is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Keyword {
    Fn,
    Struct,
    Enum,
    Union,
    Trait,
    Impl,
    Mod,
    /// `extern "C" { … }`
    ExternBlock,
    ExternCrate,
    Use,
    Type,
    Const,
    Static,
    MacroRules,
    /// `path!(…)`, which has no keyword of its own.
    MacroCall,
}

impl Keyword {
    fn parse(word: &str) -> Option<Self> {
        Some(match word {
            "fn" => Self::Fn,
            "struct" => Self::Struct,
            "enum" => Self::Enum,
            "union" => Self::Union,
            "trait" => Self::Trait,
            "impl" => Self::Impl,
            "mod" => Self::Mod,
            "extern" => Self::ExternBlock,
            "use" => Self::Use,
            "type" => Self::Type,
            "const" => Self::Const,
            "static" => Self::Static,
            "macro_rules" => Self::MacroRules,
            _ => return None,
        })
    }

    /// Whether a block can end such an item. The others always end in `;`.
    fn can_end_in_block(self) -> bool {
        !matches!(self, Self::Const | Self::Static | Self::Type | Self::Use)
    }
}

/// The start of an item, up to its keyword.
pub struct ItemHead<'a> {
    /// The number of tokens before `rest`.
    length: usize,
    /// The tokens of `pub` or `pub(…)`. A private item has none.
    pub visibility: &'a [Token],
    pub keyword: Keyword,
    /// All the tokens after the keyword, which may go on beyond the item. The rest of a macro call
    /// starts with the macro's path.
    pub rest: &'a [Token],
}

impl<'a> ItemHead<'a> {
    /// Returns `None` if the tokens do not start with an item.
    pub fn parse(tokens: &'a [Token]) -> Option<Self> {
        let (_, after_attributes) = split_attributes(tokens);
        let (visibility, words) = after_attributes.split_at(visibility_length(after_attributes));
        let (keyword, rest) = find_keyword(words)?;
        Some(Self { length: tokens.len() - rest.len(), visibility, keyword, rest })
    }

    /// Returns the name that the item declares, or `""` if no name follows its keyword.
    pub fn name(&self) -> &'a str {
        // These come between the keyword and the name in `static mut` and `macro_rules!`.
        let name = self.rest.iter().find(|token| !token.is_any(&["mut", "!"]));
        name.and_then(Token::name).unwrap_or_default()
    }

    /// Returns the number of tokens in the whole item, with its attributes.
    pub fn item_length(&self) -> usize {
        self.length + self.length_after_keyword()
    }

    fn length_after_keyword(&self) -> usize {
        if self.keyword == Keyword::MacroCall
            && let Some(length) = macro_call_length(self.rest)
        {
            let has_semicolon = starts_with(&self.rest[length..], &[";"]);
            return length + usize::from(has_semicolon);
        }
        let mut angle_depth = 0;
        for (index, token) in self.rest.iter().enumerate() {
            angle_depth += token.angle_change();
            // A block within angle brackets is a const argument, as in `A<{ 1 }>`.
            let is_body = token.is("{") && angle_depth <= 0 && self.keyword.can_end_in_block();
            if is_body || token.is(";") {
                return index + 1;
            }
        }
        self.rest.len()
    }
}

/// Skips qualifiers such as `unsafe`, and returns the item's keyword and the tokens after it.
fn find_keyword(mut words: &[Token]) -> Option<(Keyword, &[Token])> {
    if macro_call_length(words).is_some() {
        return Some((Keyword::MacroCall, words));
    }
    loop {
        let (first, after) = words.split_first()?;
        let next = after.first()?;
        words = match &*first.text {
            "unsafe" | "async" | "default" | "safe" | "auto" => after,
            "const" if next.is_any(&["fn", "unsafe", "async", "extern"]) => after,
            "extern" if next.is("fn") => after,
            // `extern "C" fn`
            "extern" if starts_with(&after[1..], &["fn"]) => &after[1..],
            "extern" if next.is("crate") => return Some((Keyword::ExternCrate, &after[1..])),
            // This is a `const { … }` block, or something that is merely called `union`.
            "const" | "union" if next.name().is_none() => return None,
            word => return Some((Keyword::parse(word)?, after)),
        };
    }
}

/// Splits the contents of a module, a trait or an impl into items. Whatever is not an item, such as
/// an inner attribute, is yielded as if it were one.
pub fn split(mut tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    std::iter::from_fn(move || {
        if tokens.is_empty() {
            return None;
        }
        tokens.split_off(..first_item_length(tokens))
    })
}

fn first_item_length(tokens: &[Token]) -> usize {
    if starts_with_inner_attribute(tokens) {
        return 3;
    }
    if let Some(head) = ItemHead::parse(tokens) {
        return head.item_length();
    }
    match tokens.iter().position(|token| token.is(";")) {
        Some(semicolon) => semicolon + 1,
        None => tokens.len(),
    }
}

/// Whether the tokens start with `#![…]`, which is three tokens.
pub fn starts_with_inner_attribute(tokens: &[Token]) -> bool {
    starts_with(tokens, &["#", "!", "["])
}

/// Yields the contents of each `#[…]` that the tokens start with.
pub fn attributes(tokens: &[Token]) -> impl Iterator<Item = &[Token]> {
    tokens.chunks(2).take_while(|pair| starts_with(pair, &["#", "["])).map(|pair| pair[1].inner())
}

/// Splits the tokens into the attributes that they start with, two tokens each, and the rest.
pub fn split_attributes(tokens: &[Token]) -> (&[Token], &[Token]) {
    tokens.split_at(2 * attributes(tokens).count())
}

/// Whether the item has an attribute that starts with `name`.
pub fn has_attribute(item: &[Token], name: &str) -> bool {
    attributes(item).any(|attribute| starts_with(attribute, &[name]))
}

/// Copies an item without its unwanted attributes. The comments before the item stay.
pub fn without_attributes(item: &[Token], is_unwanted: impl Fn(&[Token]) -> bool) -> Vec<Token> {
    let (attributes, rest) = split_attributes(item);
    let mut kept = Vec::new();
    for pair in attributes.chunks(2) {
        if !is_unwanted(pair[1].inner()) {
            kept.extend_from_slice(pair);
        }
    }
    kept.extend_from_slice(rest);
    if let Some(first) = kept.first_mut() {
        first.before = item[0].before.clone();
    }
    kept
}

/// Returns the number of tokens in the `pub` or `pub(…)` that the tokens start with, or 0.
pub fn visibility_length(tokens: &[Token]) -> usize {
    match tokens {
        [word, group, ..] if word.is("pub") && is_visibility_scope(group) => 2,
        [word, ..] if word.is("pub") => 1,
        _ => 0,
    }
}

/// Tells the brackets of `pub(crate)` from the tuple type in `pub (u8, u8)`.
fn is_visibility_scope(group: &Token) -> bool {
    let is_scope = |first: &Token| first.is_any(&["crate", "super", "self", "in"]);
    group.is("(") && group.inner().first().is_some_and(is_scope)
}

/// Returns the number of tokens in `path!(…)`, if the tokens start with that.
pub fn macro_call_length(tokens: &[Token]) -> Option<usize> {
    let path_length = Path::length_at_start_of(tokens)?;
    match &tokens[path_length..] {
        [bang, arguments, ..] if bang.is("!") && arguments.is_group() => Some(path_length + 2),
        _ => None,
    }
}

/// The parts of `impl<…> Trait for Type where … {}`.
pub struct ImplHeader<'a> {
    /// The names of the generic parameters.
    pub parameters: Vec<&'a str>,
    /// The trait with its arguments. An inherent impl has none.
    pub trait_path: &'a [Token],
    pub self_type: &'a [Token],
}

impl<'a> ImplHeader<'a> {
    /// Reads the tokens from after `impl` to the end of the item.
    pub fn parse(tokens: &'a [Token]) -> Self {
        let (parameters, rest) = split_generics(tokens);
        let body = rest.len().saturating_sub(1);
        let end = rest.iter().position(|token| token.is("where")).unwrap_or(body);
        let types = &rest[..end];
        // The `for` of `for<'a>` belongs to a type.
        let is_divider = |pair: &[Token]| pair[0].is("for") && !pair[1].is("<");
        match types.windows(2).position(is_divider) {
            Some(at) => Self { parameters, trait_path: &types[..at], self_type: &types[at + 1..] },
            None => Self { parameters, trait_path: &[], self_type: types },
        }
    }
}

/// Returns the names in the `<…>` that the tokens start with, if any, and the tokens after that.
pub fn split_generics(tokens: &[Token]) -> (Vec<&str>, &[Token]) {
    let mut names = Vec::new();
    if tokens.first().is_none_or(|first| first.angle_change() <= 0) {
        return (names, tokens);
    }
    let mut angle_depth = 0;
    for (index, token) in tokens.iter().enumerate() {
        let after = &tokens[index + 1..];
        angle_depth += token.angle_change();
        if angle_depth <= 0 {
            return (names, after);
        }
        if angle_depth == 1
            && token.is_any(&["<", ",", "const"])
            && let Some(name) = after.first().and_then(Token::name)
        {
            names.push(name);
        }
    }
    (names, &[])
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::{collection, sample};

    use super::super::lexer::tokens_of;
    use super::super::tokens::as_written;
    use super::*;

    /// Each entry is the code of an item, its keyword and its name.
    const ITEMS: [(&str, Keyword, &str); 14] = [
        (
            "#[a] pub(crate) const unsafe fn f<T: Fn() -> u8>() -> A<{ 1 }> where T: B<C<D>> {}",
            Keyword::Fn,
            "f",
        ),
        ("pub extern \"C\" fn r#g();", Keyword::Fn, "g"),
        ("struct A(u8);", Keyword::Struct, "A"),
        ("pub struct B<T = u8> { x: T }", Keyword::Struct, "B"),
        ("const C: B = B { x: 1 < 2 };", Keyword::Const, "C"),
        ("static mut D: u8 = { 1 };", Keyword::Static, "D"),
        ("use a::{b, c};", Keyword::Use, "a"),
        ("extern crate e as f;", Keyword::ExternCrate, "e"),
        ("unsafe impl<T> E for F<T> {}", Keyword::Impl, ""),
        ("impl m!(x) {}", Keyword::Impl, "m"),
        ("macro_rules! m { () => {} }", Keyword::MacroRules, "m"),
        ("macro_rules! n ( () => {} );", Keyword::MacroRules, "n"),
        ("default::m! { fn }", Keyword::MacroCall, "default"),
        ("union![1];", Keyword::MacroCall, "union"),
    ];

    proptest! {
        #![proptest_config(crate::seeded(100))]

        #[test]
        fn items_are_told_apart_in_any_order(
            expected in collection::vec(sample::select(&ITEMS[..]), 0..6)
        ) {
            let code: String = expected.iter().map(|(code, _, _)| *code).collect();
            let tokens = tokens_of(&code);
            prop_assert_eq!(split(&tokens).count(), expected.len());
            for (item, (code, keyword, name)) in split(&tokens).zip(expected) {
                let head = ItemHead::parse(item).unwrap();
                prop_assert_eq!(as_written(item), code);
                prop_assert_eq!(head.keyword, keyword);
                prop_assert_eq!(head.name(), name);
            }
        }
    }
}
