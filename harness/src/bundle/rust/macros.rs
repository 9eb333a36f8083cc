//! Expands `macro_rules!`, to learn what a call declares and uses. An expansion is never printed,
//! so it need only be right for code that compiles.

use std::collections::HashMap;
use std::rc::Rc;

use super::items::{self, ItemHead};
use super::paths::is_keyword;
use super::tokens::{Token, TokenKind, starts_with};

/// The tokens that end any type or expression.
const FRAGMENT_ENDS: [&str; 5] = [",", ";", "=>", "@", "#"];
/// The further tokens that end a type, once it is complete.
const TYPE_ENDS: [&str; 12] = ["=", ":", "|", "&", "*", ">", ">>", "as", "where", "for", "{", "["];
/// The tokens that end a pattern.
const PATTERN_ENDS: [&str; 6] = [",", ";", "=>", "=", "if", "in"];

/// The side of a rule's `=>`.
#[derive(Clone, Copy, PartialEq)]
enum Side {
    Pattern,
    Template,
}

/// One part of a pattern or a template.
enum Part<'a> {
    /// A token that stands for itself.
    Exact(&'a Token),
    /// A pair of brackets, and the parts within them.
    Group(&'a Token, Vec<Part<'a>>),
    /// `$name:specifier` in a pattern, or `$name` in a template, where the specifier is empty.
    Variable {
        name: &'a Token,
        specifier: &'a str,
    },
    Repetition(Repetition<'a>),
}

/// `$(parts) separator operator`, as in `$($x:expr),*`.
struct Repetition<'a> {
    parts: Vec<Part<'a>>,
    separator: Option<&'a Token>,
    /// `*`, `+` or `?`.
    operator: &'a Token,
}

/// What a variable has matched.
#[derive(Clone)]
enum Binding {
    One(Rc<[Token]>),
    /// A variable within a repetition has a binding for each round.
    Many(Rc<[Binding]>),
}

/// The bindings of a rule's variables, by their names.
type Bindings<'a> = HashMap<&'a str, Binding>;

/// Expands a call by the first rule that matches its arguments, or returns `None` if none does.
pub fn expand(rules: &[Token], arguments: &[Token]) -> Option<Vec<Token>> {
    for rule in rules.split(|token| token.is(";")) {
        let [pattern, _arrow, template] = rule else { continue };
        let pattern = parse(pattern.inner(), Side::Pattern);
        let mut bindings = Bindings::new();
        if matches_whole(&pattern, arguments, &mut bindings) {
            let template = parse(template.inner(), Side::Template);
            return Some(fill(&template, &bindings));
        }
    }
    None
}

fn parse(mut tokens: &[Token], side: Side) -> Vec<Part<'_>> {
    let mut parts = Vec::new();
    while let [first, after @ ..] = tokens {
        let (part, rest) = if first.is("$") && !after.is_empty() {
            parse_after_dollar(after, side)
        } else if first.is_group() {
            (Part::Group(first, parse(first.inner(), side)), after)
        } else {
            (Part::Exact(first), after)
        };
        parts.push(part);
        tokens = rest;
    }
    parts
}

/// Reads the repetition or variable that follows a `$`, and returns it with the tokens after it.
fn parse_after_dollar(tokens: &[Token], side: Side) -> (Part<'_>, &[Token]) {
    match tokens {
        [group, separator, operator, rest @ ..]
            if group.is("(")
                && !separator.is_any(&["*", "?"])
                && operator.is_any(&["*", "+", "?"]) =>
        {
            let parts = parse(group.inner(), side);
            (Part::Repetition(Repetition { parts, separator: Some(separator), operator }), rest)
        }
        [group, operator, rest @ ..] if group.is("(") => {
            let parts = parse(group.inner(), side);
            (Part::Repetition(Repetition { parts, separator: None, operator }), rest)
        }
        [name, _colon, specifier, rest @ ..] if side == Side::Pattern => {
            (Part::Variable { name, specifier: &specifier.text }, rest)
        }
        _ => (Part::Variable { name: &tokens[0], specifier: "" }, &tokens[1..]),
    }
}

fn matches_whole<'a>(pattern: &[Part<'a>], input: &[Token], bindings: &mut Bindings<'a>) -> bool {
    match_start(pattern, input, bindings).is_some_and(|rest| rest.is_empty())
}

/// Matches a pattern against the start of the input, and returns the input that is left.
fn match_start<'a, 't>(
    pattern: &[Part<'a>],
    mut input: &'t [Token],
    bindings: &mut Bindings<'a>,
) -> Option<&'t [Token]> {
    for part in pattern {
        match part {
            Part::Exact(token) => input = strip_token(input, token)?,
            Part::Group(group, inner_pattern) => {
                let rest = strip_token(input, group)?;
                if !matches_whole(inner_pattern, input[0].inner(), bindings) {
                    return None;
                }
                input = rest;
            }
            Part::Variable { name, specifier } => {
                let length = fragment_length(specifier, input)?;
                let fragment = input.split_off(..length)?;
                bindings.insert(&name.text, bind_fragment(specifier, fragment));
            }
            Part::Repetition(repetition) => input = match_repetition(repetition, input, bindings)?,
        }
    }
    Some(input)
}

/// Returns the input after its first token, if that has the same text as `expected`.
fn strip_token<'t>(input: &'t [Token], expected: &Token) -> Option<&'t [Token]> {
    let (first, rest) = input.split_first()?;
    (first.text == expected.text).then_some(rest)
}

fn bind_fragment(specifier: &str, fragment: &[Token]) -> Binding {
    // A type or an expression counts as one token when it is passed on to another macro.
    if fragment.len() > 1 && matches!(specifier, "ty" | "expr" | "expr_2021") {
        let group = fragment[0].new_group("", fragment.to_vec());
        return Binding::One([group].into());
    }
    Binding::One(fragment.into())
}

/// Matches as many rounds as possible, and returns the input that is left.
fn match_repetition<'a, 't>(
    repetition: &Repetition<'a>,
    mut input: &'t [Token],
    bindings: &mut Bindings<'a>,
) -> Option<&'t [Token]> {
    let mut rounds = Vec::new();
    while rounds.is_empty() || !repetition.operator.is("?") {
        let mut start = input;
        if let Some(separator) = repetition.separator
            && !rounds.is_empty()
        {
            let Some(after_separator) = strip_token(input, separator) else { break };
            start = after_separator;
        }
        let mut round = Bindings::new();
        let Some(rest) = match_start(&repetition.parts, start, &mut round) else { break };
        // A round that takes no token could be repeated for ever.
        if rest.len() == start.len() {
            break;
        }
        rounds.push(round);
        input = rest;
    }
    if rounds.is_empty() && repetition.operator.is("+") {
        return None;
    }
    for name in variable_names(&repetition.parts) {
        let values = rounds.iter().filter_map(|round| round.get(name).cloned());
        bindings.insert(name, Binding::Many(values.collect()));
    }
    Some(input)
}

/// Returns the names of the variables in the parts, at any depth.
fn variable_names<'a>(parts: &[Part<'a>]) -> Vec<&'a str> {
    let mut names = Vec::new();
    for part in parts {
        match part {
            Part::Exact(_) => {}
            Part::Variable { name, .. } => names.push(&*name.text),
            Part::Group(_, inner) => names.extend(variable_names(inner)),
            Part::Repetition(repetition) => names.extend(variable_names(&repetition.parts)),
        }
    }
    names
}

/// Returns how many tokens of the input a variable with this specifier matches.
fn fragment_length(specifier: &str, input: &[Token]) -> Option<usize> {
    // Only a visibility can be empty.
    if specifier == "vis" {
        return Some(items::visibility_length(input));
    }
    let first = input.first()?;
    let is_literal = matches!(first.kind, TokenKind::Literal) || first.is_any(&["true", "false"]);
    let length = match specifier {
        "tt" => 1,
        "ident" if first.name().is_some() && !first.is("_") => 1,
        "lifetime" if matches!(first.kind, TokenKind::Lifetime) => 1,
        "block" if first.is("{") => 1,
        "literal" if first.is("-") => 2,
        "literal" if is_literal => 1,
        "ident" | "lifetime" | "block" | "literal" => return None,
        "item" => ItemHead::parse(input)?.item_length(),
        "ty" | "path" => term_length(input, Term::Type),
        "pat" => pattern_length(input),
        "pat_param" => {
            let pattern = &input[..pattern_length(input)];
            pattern.iter().take_while(|token| !token.is("|")).count()
        }
        "expr_2021" if first.is("_") || starts_with(input, &["const", "{"]) => return None,
        _ => term_length(input, Term::Expression),
    };
    (length > 0).then_some(length)
}

fn pattern_length(input: &[Token]) -> usize {
    input.iter().take_while(|token| !token.is_any(&PATTERN_ENDS)).count()
}

/// A fragment whose end has to be guessed, because its grammar is not parsed here.
#[derive(Clone, Copy, PartialEq)]
enum Term {
    Type,
    /// Statements and the contents of attributes are read as expressions too.
    Expression,
}

/// Returns the number of tokens before the first that can only follow the term, not continue it.
fn term_length(input: &[Token], term: Term) -> usize {
    let is_type = term == Term::Type;
    let mut angle_depth = 0;
    // Whether the tokens so far could be the whole term.
    let mut is_complete = false;
    for (index, token) in input.iter().enumerate() {
        let starts_something_else = is_operand(token) || (is_type && token.is_any(&TYPE_ENDS));
        let is_end = token.is_any(&FRAGMENT_ENDS) || (is_complete && starts_something_else);
        if is_end && angle_depth <= 0 {
            return index;
        }
        // In an expression, a `<` after an operand is a comparison.
        if is_type || angle_depth > 0 || !is_complete {
            angle_depth += token.angle_change();
        }
        let closes_generics = is_type && token.angle_change() < 0;
        is_complete = is_operand(token) || token.is_group() || closes_generics;
    }
    input.len()
}

/// Whether the token is a name, a literal, or a fragment that another macro has passed on.
fn is_operand(token: &Token) -> bool {
    match token.kind {
        TokenKind::Word => !is_keyword(token),
        TokenKind::Literal | TokenKind::DollarCrate(_) => true,
        _ => token.is(""),
    }
}

/// Writes out a template, with each variable replaced by what it matched.
fn fill(template: &[Part], bindings: &Bindings) -> Vec<Token> {
    let mut tokens = Vec::new();
    for part in template {
        match part {
            Part::Exact(token) => tokens.push(Token::clone(token)),
            Part::Group(group, inner) => tokens.push(group.with_inner(fill(inner, bindings))),
            Part::Variable { name, .. } => match bindings.get(&*name.text) {
                Some(Binding::One(value)) => tokens.extend_from_slice(value),
                // The variable belongs to a macro that this one defines, so it stays as it is.
                _ => {
                    tokens.push(name.new_token(TokenKind::Punctuation, "$"));
                    tokens.push(Token::clone(name));
                }
            },
            Part::Repetition(repetition) => tokens.extend(fill_repetition(repetition, bindings)),
        }
    }
    tokens
}

fn fill_repetition(repetition: &Repetition, bindings: &Bindings) -> Vec<Token> {
    let mut repeated = Vec::new();
    for name in variable_names(&repetition.parts) {
        if let Some(Binding::Many(values)) = bindings.get(name) {
            repeated.push((name, values));
        }
    }
    let round_count = repeated.iter().map(|(_, values)| values.len()).min().unwrap_or(0);

    let mut tokens = Vec::new();
    for round in 0..round_count {
        if let Some(separator) = repetition.separator
            && round > 0
        {
            tokens.push(separator.clone());
        }
        let mut round_bindings = bindings.clone();
        for (name, values) in &repeated {
            round_bindings.insert(name, values[round].clone());
        }
        tokens.extend(fill(&repetition.parts, &round_bindings));
    }
    tokens
}

#[cfg(test)]
mod tests {
    use super::super::lexer::tokens_of;
    use super::super::tokens::as_written;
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
            let expansion = expand(&tokens_of(rules), &tokens_of(arguments)).unwrap();
            assert_eq!(as_written(&expansion).replace(' ', ""), expected);
        }
        assert!(expand(&tokens_of("($($a:ident)+) => {}"), &tokens_of("1")).is_none());
    }
}
