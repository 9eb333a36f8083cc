//! Evaluates the condition of an `#if`, as far as it is known which macros are defined.
//!
//! Only `!`, `&&`, `||`, brackets, `defined`, plain numbers and comparisons of those are understood.
//! Anything else has an unknown value, which is always safe: the branch is then treated as one that
//! may be taken.

use std::ops::Not;

/// The deepest brackets that are evaluated. The limit keeps the stack from overflowing.
const DEEPEST_NESTING: usize = 100;

/// Tells whether the macro of a name is defined on the judge.
type IsDefined<'a> = &'a dyn Fn(&str) -> Truth;

/// The value that a condition has on the judge, which may not be known here.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Truth {
    True,
    False,
    Unknown,
}

impl Truth {
    /// The value of `self && other`. One false side decides it, even if the other is unknown.
    pub fn and(self, other: Self) -> Self {
        match (self, other) {
            (Self::False, _) | (_, Self::False) => Self::False,
            (Self::True, Self::True) => Self::True,
            _ => Self::Unknown,
        }
    }

    /// The value of `self || other`. One true side decides it, even if the other is unknown.
    pub fn or(self, other: Self) -> Self {
        match (self, other) {
            (Self::True, _) | (_, Self::True) => Self::True,
            (Self::False, Self::False) => Self::False,
            _ => Self::Unknown,
        }
    }
}

impl Not for Truth {
    type Output = Self;

    fn not(self) -> Self {
        match self {
            Self::True => Self::False,
            Self::False => Self::True,
            Self::Unknown => Self::Unknown,
        }
    }
}

impl From<bool> for Truth {
    fn from(value: bool) -> Self {
        if value { Self::True } else { Self::False }
    }
}

/// Evaluates the text after an `#if` or an `#elif`.
pub fn evaluate(condition: &str, is_defined: IsDefined) -> Truth {
    evaluate_nested(condition, is_defined, 0)
}

/// Evaluates a condition that is within `depth` pairs of brackets.
fn evaluate_nested(condition: &str, is_defined: IsDefined, depth: usize) -> Truth {
    // `?:` binds more loosely than `&&` and `||`, so splitting at those would misread it.
    if condition.contains('?') || depth > DEEPEST_NESTING {
        return Truth::Unknown;
    }
    let mut any_holds = Truth::False;
    for alternative in split_outside_brackets(condition, "||") {
        let mut all_hold = Truth::True;
        for operand in split_outside_brackets(alternative, "&&") {
            all_hold = all_hold.and(evaluate_operand(operand, is_defined, depth));
        }
        any_holds = any_holds.or(all_hold);
    }
    any_holds
}

/// Evaluates an operand of `&&` or `||`, which may start with any number of `!`s.
fn evaluate_operand(operand: &str, is_defined: IsDefined, depth: usize) -> Truth {
    let operand = operand.trim();
    if let Some(holds) = compare_numbers(operand) {
        return holds.into();
    }
    let term = operand.trim_start_matches(['!', ' ']);
    let negations = &operand[..operand.len() - term.len()];
    let is_negated = negations.matches('!').count() % 2 == 1;

    let value = if let Some(name) = term.strip_prefix("defined")
        && name.starts_with([' ', '('])
    {
        is_defined(name.trim_matches([' ', '(', ')']))
    } else if let Some(inner) = inside_brackets(term) {
        evaluate_nested(inner, is_defined, depth + 1)
    } else if let Ok(number) = term.parse::<u64>() {
        (number != 0).into()
    } else if is_defined(term) == Truth::False {
        // A macro that is not defined counts as 0. The value of one that is defined is not known.
        Truth::False
    } else {
        Truth::Unknown
    };
    if is_negated { !value } else { value }
}

/// Evaluates a comparison of two decimal numbers, which `__INCLUDE_LEVEL__ > 0` has become by now.
fn compare_numbers(comparison: &str) -> Option<bool> {
    let is_sign = |c: char| "<>=!".contains(c);
    let (left, rest) = comparison.split_at(comparison.find(is_sign)?);
    let (operator, right) = rest.split_at(rest.find(|c| !is_sign(c))?);
    let left = decimal(left.trim())?;
    let right = decimal(right.trim())?;
    match operator {
        "==" => Some(left == right),
        "!=" => Some(left != right),
        "<" => Some(left < right),
        "<=" => Some(left <= right),
        ">" => Some(left > right),
        ">=" => Some(left >= right),
        _ => None,
    }
}

/// Reads a number, unless a leading zero makes it octal.
fn decimal(text: &str) -> Option<u32> {
    let number: u32 = text.parse().ok()?;
    (number.to_string() == text).then_some(number)
}

/// Splits `text` at each `operator` that is not within brackets.
fn split_outside_brackets<'t>(text: &'t str, operator: &str) -> Vec<&'t str> {
    let mut parts = Vec::new();
    let mut part_start = 0;
    let mut depth = 0;
    for (index, c) in text.char_indices() {
        depth += depth_change(c);
        if depth == 0 && index >= part_start && text[index..].starts_with(operator) {
            parts.push(&text[part_start..index]);
            part_start = index + operator.len();
        }
    }
    parts.push(&text[part_start..]);
    parts
}

/// The text between the brackets, if one pair encloses all of `text`. It does not in `(A) == (B)`.
fn inside_brackets(text: &str) -> Option<&str> {
    let inner = text.strip_prefix('(')?.strip_suffix(')')?;
    let mut depth = 0;
    for c in inner.chars() {
        depth += depth_change(c);
        if depth < 0 {
            return None;
        }
    }
    Some(inner)
}

fn depth_change(c: char) -> i32 {
    match c {
        '(' => 1,
        ')' => -1,
        _ => 0,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_is_decided_only_where_the_flags_decide_it() {
        let is_defined = |name: &str| match name {
            "LOCAL" => Truth::False,
            "JUDGE" => Truth::True,
            _ => Truth::Unknown,
        };
        for (condition, value) in [
            ("defined(LOCAL) && X > 1", Truth::False),
            ("! defined LOCAL || X", Truth::True),
            ("!(LOCAL || !defined(JUDGE)) && 1", Truth::True),
            ("1 || X && 0", Truth::True),
            ("defined(LOCAL) || X", Truth::Unknown),
            ("(LOCAL) == (LOCAL)", Truth::Unknown),
            ("LOCAL && 1 ? 0 : 1", Truth::Unknown),
            ("JUDGE", Truth::Unknown),
            ("1 == 0 || !(2 >= 1)", Truth::False),
            ("010 == 8", Truth::Unknown),
            ("", Truth::Unknown),
        ] {
            assert_eq!(evaluate(condition, &is_defined), value, "{condition}");
        }
    }
}
