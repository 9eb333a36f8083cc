//! Expands `macro_rules!`, to learn what a call declares and uses. An expansion is never printed,
//! so it need only be right for code that compiles.

use std::collections::HashMap;
use std::rc::Rc;

use super::items::{self, ItemHead};
use super::paths::is_keyword;
use super::tokens::{Token, TokenKind};

/// One part of a rule, on either side of its `=>`.
enum Part<'a> {
    Exact(&'a Token),
    Group(&'a Token, Vec<Part<'a>>),
    Variable { name: &'a Token, kind: &'a str },
    Repetition { parts: Vec<Part<'a>>, separator: Option<&'a Token>, operator: &'a str },
}

#[derive(Clone)]
enum Binding {
    One(Rc<[Token]>),
    Many(Rc<[Binding]>),
}

type Bindings<'a> = HashMap<&'a str, Binding>;

/// `None` if no rule fits.
pub fn expand(rules: &[Token], arguments: &[Token]) -> Option<Vec<Token>> {
    rules.split(|token| token.is(";")).find_map(|rule| {
        let [pattern, _, template] = rule else { return None };
        let mut bindings = Bindings::new();
        let rest = bind(&parts(pattern.inner(), true), arguments, &mut bindings)?;
        rest.is_empty().then(|| fill(&parts(template.inner(), false), &bindings))
    })
}

fn parts(mut tokens: &[Token], is_pattern: bool) -> Vec<Part<'_>> {
    let is_operator = |token: &Token| token.is_any(&["*", "+", "?"]);
    let mut all = Vec::new();
    while let [first, after @ ..] = tokens {
        let repetition = |group: &'_ Token| first.is("$") && group.is("(");
        let (part, rest) = match after {
            [group, separator, operator, rest @ ..]
                if repetition(group) && is_operator(operator) && !separator.is_any(&["*", "?"]) =>
            {
                let (parts, separator) = (parts(group.inner(), is_pattern), Some(separator));
                (Part::Repetition { parts, separator, operator: &operator.text }, rest)
            }
            [group, operator, rest @ ..] if repetition(group) => {
                let parts = parts(group.inner(), is_pattern);
                (Part::Repetition { parts, separator: None, operator: &operator.text }, rest)
            }
            [name, _, kind, rest @ ..] if first.is("$") && is_pattern => {
                (Part::Variable { name, kind: &kind.text }, rest)
            }
            [name, rest @ ..] if first.is("$") => (Part::Variable { name, kind: "" }, rest),
            _ if first.is_group() => (Part::Group(first, parts(first.inner(), is_pattern)), after),
            _ => (Part::Exact(first), after),
        };
        all.push(part);
        tokens = rest;
    }
    all
}

/// Returns the input that is left.
fn bind<'a, 't>(
    parts: &[Part<'a>],
    mut input: &'t [Token],
    bindings: &mut Bindings<'a>,
) -> Option<&'t [Token]> {
    for part in parts {
        match part {
            Part::Exact(token) => {
                _ = input.split_off_first().filter(|next| next.text == token.text)?
            }
            Part::Group(group, inner) => {
                let next = input.split_off_first().filter(|next| next.text == group.text)?;
                bind(inner, next.inner(), bindings).filter(|rest| rest.is_empty())?;
            }
            Part::Variable { name, kind } => {
                let tokens = input.split_off(..fragment_length(kind, input)?)?;
                // Passed on to another macro, these count as one token.
                let is_sealed = tokens.len() > 1 && matches!(*kind, "ty" | "expr" | "expr_2021");
                let tokens =
                    if is_sealed { &[tokens[0].new_group("", tokens.to_vec())] } else { tokens };
                bindings.insert(&name.text, Binding::One(tokens.into()));
            }
            Part::Repetition { parts, separator, operator } => {
                let mut rounds = Vec::new();
                while rounds.is_empty() || *operator != "?" {
                    let start = match separator.filter(|_| !rounds.is_empty()) {
                        Some(separator)
                            if input.first().is_some_and(|next| next.text == separator.text) =>
                        {
                            &input[1..]
                        }
                        Some(_) => break,
                        None => input,
                    };
                    let mut round = Bindings::new();
                    let Some(rest) =
                        bind(parts, start, &mut round).filter(|rest| rest.len() < start.len())
                    else {
                        break;
                    };
                    rounds.push(round);
                    input = rest;
                }
                if rounds.is_empty() && *operator == "+" {
                    return None;
                }
                for name in variables(parts) {
                    let values = rounds.iter().filter_map(|round| round.get(name).cloned());
                    bindings.insert(name, Binding::Many(values.collect()));
                }
            }
        }
    }
    Some(input)
}

fn variables<'a>(parts: &[Part<'a>]) -> Vec<&'a str> {
    let in_part = |part: &Part<'a>| match part {
        Part::Exact(_) => Vec::new(),
        Part::Variable { name, .. } => vec![&*name.text],
        Part::Group(_, parts) | Part::Repetition { parts, .. } => variables(parts),
    };
    parts.iter().flat_map(in_part).collect()
}

fn fragment_length(kind: &str, input: &[Token]) -> Option<usize> {
    if kind == "vis" {
        return Some(items::visibility_length(input));
    }
    let first = input.first()?;
    match kind {
        "tt" => Some(1),
        "ident" => (first.name().is_some() && !first.is("_")).then_some(1),
        "lifetime" => matches!(first.kind, TokenKind::Lifetime).then_some(1),
        "block" => first.is("{").then_some(1),
        "literal" if first.is("-") => Some(2),
        "literal" => (matches!(first.kind, TokenKind::Literal) || first.is_any(&["true", "false"]))
            .then_some(1),
        "item" => Some(ItemHead::parse(input)?.item_length()),
        _ => Some(term_length(input, matches!(kind, "ty" | "path"))).filter(|&length| length > 0),
    }
}

/// Of a type, an expression or the like: up to a token that can only follow one.
fn term_length(input: &[Token], is_type: bool) -> usize {
    let (mut angles, mut is_complete) = (0, false);
    for (index, token) in input.iter().enumerate() {
        let is_operand = match token.kind {
            TokenKind::Word => !is_keyword(token),
            TokenKind::Literal | TokenKind::DollarCrate(_) => true,
            _ => token.is(""),
        };
        let ends_type =
            token.is_any(&["=", ":", "|", "&", "*", ">", ">>", "as", "where", "for", "{", "["]);
        let ends = token.is_any(&[",", ";", "=>", "@", "#"])
            || is_complete && (is_operand || is_type && ends_type);
        if angles <= 0 && ends {
            return index;
        }
        // In an expression, `<` after an operand compares.
        if is_type || angles > 0 || !is_complete {
            angles += token.angle_change();
        }
        is_complete = is_operand || token.is_group() || is_type && token.angle_change() < 0;
    }
    input.len()
}

fn fill(parts: &[Part], bindings: &Bindings) -> Vec<Token> {
    let mut tokens = Vec::new();
    for part in parts {
        match part {
            Part::Exact(token) => tokens.push((*token).clone()),
            Part::Group(group, inner) => tokens.push(group.with_inner(fill(inner, bindings))),
            Part::Variable { name, .. } => match bindings.get(&*name.text) {
                Some(Binding::One(value)) => tokens.extend_from_slice(value),
                // It belongs to a macro that this one defines.
                _ => tokens.extend([name.new_token(TokenKind::Punctuation, "$"), (*name).clone()]),
            },
            Part::Repetition { parts, separator, .. } => {
                let repeated =
                    variables(parts).into_iter().filter_map(|name| match bindings.get(name)? {
                        Binding::Many(values) => Some((name, values)),
                        Binding::One(_) => None,
                    });
                let repeated: Vec<_> = repeated.collect();
                for round in 0..repeated.iter().map(|(_, values)| values.len()).min().unwrap_or(0) {
                    let mut own = bindings.clone();
                    own.extend(
                        repeated.iter().map(|(name, values)| (*name, values[round].clone())),
                    );
                    tokens.extend(separator.filter(|_| round > 0).cloned());
                    tokens.extend(fill(parts, &own));
                }
            }
        }
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::super::tokens;
    use super::*;

    #[test]
    fn calls_expand_as_the_compiler_would_have_them() {
        for (rules, arguments, expected) in [
            (
                "($($t:ty)*) => { $(f($t);)* }",
                "u8 Vec<Vec<u8>> &'a mut dyn X",
                "f(u8);f(Vec<Vec<u8>>);f(&'amutdynX);",
            ),
            (
                "(one) => { 1 }; ($a:ident, $b:expr) => { $b + $a }",
                "x, y < f::<A, B>()",
                "y<f::<A,B>()+x",
            ),
            (
                "($v:vis $n:ident: $t:ty = $e:expr) => { $v $n($t, $e) }",
                "pub(crate) M: [u8; 2] = 7",
                "pub(crate)M([u8;2],7)",
            ),
            (
                "($($a:ident [$($b:literal),*]);+ $(;)?) => { $($($a=$b)*),+ }",
                "p [1, -2]; q [];",
                "p=1p=-2,",
            ),
            ("($($i:item)+) => { $(#[a] $i)+ }", "fn f() {} use a;", "#[a]fnf(){}#[a]usea;"),
            ("($($t:ident)+) => { $($t)+* }", "a b", "a+b"),
        ] {
            let expansion = expand(
                &super::super::lexer::tokens_of(rules),
                &super::super::lexer::tokens_of(arguments),
            )
            .unwrap();
            assert_eq!(tokens::as_written(&expansion).replace(' ', ""), expected);
        }
        assert!(
            expand(
                &super::super::lexer::tokens_of("($($a:ident)+) => {}"),
                &super::super::lexer::tokens_of("1")
            )
            .is_none()
        );
    }
}
