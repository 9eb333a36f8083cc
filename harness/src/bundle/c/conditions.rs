//! Follows `#if` as far as it is known how the judge's compiler will.

use std::collections::HashMap;

const DEEPEST: usize = 100;

/// What is known of each `#if` that is open.
#[derive(Default)]
pub struct Conditions {
    /// Whether a macro is defined there, for those that the flags decide.
    pub known: HashMap<String, bool>,
    open: Vec<Branch>,
    branches: usize,
}

struct Branch {
    id: usize,
    is_taken: Option<bool>,
    /// Of this branch or an earlier one.
    is_any_taken: Option<bool>,
}

impl Conditions {
    pub fn follow(&mut self, directive: &str, argument: &str) {
        let test = match directive {
            "if" | "elif" => Expression { rest: argument, known: &self.known, depth: 0 }.whole(),
            "ifdef" | "elifdef" => self.known.get(argument).copied(),
            "ifndef" | "elifndef" => self.known.get(argument).map(|is_defined| !is_defined),
            "else" => Some(true),
            "endif" => {
                self.open.pop();
                return;
            }
            "define" | "undef" if !self.is_excluded() => {
                self.known.remove(argument.split([' ', '(']).next().unwrap_or_default());
                return;
            }
            _ => return,
        };
        let earlier = match directive.starts_with("el") {
            true => self.open.pop().and_then(|branch| branch.is_any_taken),
            false => Some(false),
        };
        self.branches += 1;
        let is_taken = and(earlier.map(|taken| !taken), test);
        self.open.push(Branch { id: self.branches, is_taken, is_any_taken: or(earlier, test) });
    }

    /// For a header's guard.
    pub fn assume_taken(&mut self) {
        if let Some(branch) = self.open.last_mut() {
            branch.is_taken = Some(true);
        }
    }

    pub fn is_excluded(&self) -> bool {
        self.open.iter().any(|branch| branch.is_taken == Some(false))
    }

    /// The open branches that the judge may or may not take, outermost first.
    pub fn uncertain(&self) -> Vec<usize> {
        self.open
            .iter()
            .filter(|branch| branch.is_taken.is_none())
            .map(|branch| branch.id)
            .collect()
    }
}

fn and(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(false) || b == Some(false) { Some(false) } else { a.and(b) }
}

fn or(a: Option<bool>, b: Option<bool>) -> Option<bool> {
    if a == Some(true) || b == Some(true) { Some(true) } else { a.and(b) }
}

/// Reads `!`, `&&`, `||`, `defined` and numbers. Any other operand is unknown.
struct Expression<'a> {
    rest: &'a str,
    known: &'a HashMap<String, bool>,
    depth: usize,
}

impl Expression<'_> {
    fn whole(&mut self) -> Option<bool> {
        if self.rest.contains('?') || self.depth > DEEPEST {
            return None;
        }
        let (mut any, mut all) = (Some(false), Some(true));
        loop {
            all = and(all, self.operand());
            match self.rest.split_at_checked(2) {
                Some(("&&", rest)) => self.rest = rest,
                Some((_, rest)) => (any, all, self.rest) = (or(any, all), Some(true), rest),
                None => return or(any, all),
            }
        }
    }

    /// Takes the text up to the next `&&` or `||` that is outside brackets.
    fn operand(&mut self) -> Option<bool> {
        let mut depth = 0;
        let end = self.rest.char_indices().find(|&(at, c)| {
            depth += i32::from(c == '(') - i32::from(c == ')');
            depth == 0 && (self.rest[at..].starts_with("&&") || self.rest[at..].starts_with("||"))
        });
        let (text, rest) = self.rest.split_at(end.map_or(self.rest.len(), |(at, _)| at));
        self.rest = rest;
        let plain = text.trim().trim_start_matches(['!', ' ']);
        let is_negated = text[..text.trim_end().len() - plain.len()].matches('!').count() % 2 == 1;
        let value = if let Some(name) = plain.strip_prefix("defined") {
            self.known.get(name.trim_matches([' ', '(', ')'])).copied()
        } else if let Some(inner) = plain.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'))
        {
            let mut depth = 0;
            let is_one_group = inner.chars().all(|c| {
                depth += i32::from(c == '(') - i32::from(c == ')');
                depth >= 0
            });
            is_one_group
                .then(|| Expression { rest: inner, depth: self.depth + 1, ..*self }.whole())?
        } else {
            let undefined = self.known.get(plain).copied().filter(|is_defined| !is_defined);
            plain.parse::<u64>().ok().map(|number| number != 0).or(undefined)
        };
        value.map(|value| value != is_negated)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_condition_is_decided_only_where_the_flags_decide_it() {
        let known = HashMap::from([("LOCAL".into(), false), ("JUDGE".into(), true)]);
        for (rest, value) in [
            ("defined(LOCAL) && X > 1", Some(false)),
            ("! defined LOCAL || X", Some(true)),
            ("!(LOCAL || !defined(JUDGE)) && 1", Some(true)),
            ("defined(LOCAL) || X", None),
            ("(LOCAL) == (LOCAL)", None),
            ("LOCAL && 1 ? 0 : 1", None),
            ("JUDGE", None),
            ("", None),
        ] {
            assert_eq!(Expression { rest, known: &known, depth: 0 }.whole(), value, "{rest}");
        }
    }
}
