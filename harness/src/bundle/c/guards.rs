//! Finds the include guards of a header.
//!
//! A guard is an `#if` that holds only while some macro is not defined, that defines this macro
//! itself, and that has no `#else`. It usually encloses the whole header, but it need not.

use std::collections::HashMap;

use super::lines::Line;
use super::tokens::{self, Kind};

/// What keeps a header, or parts of it, from being compiled twice.
#[derive(Default)]
pub struct Guards {
    /// The macro of each guard, by the number of the guard's first line.
    pub by_line: HashMap<usize, String>,
    /// The macro of the guard that encloses all of the header's code, if one does.
    pub of_whole_file: Option<String>,
    pub has_pragma_once: bool,
}

/// An `#if` whose `#endif` has not been read yet.
struct OpenBlock<'a> {
    first_line: usize,
    /// The macro that must not be defined, if the block can still turn out to be a guard.
    tested: Option<&'a str>,
    defines_tested: bool,
}

impl Guards {
    /// Finds the guards in the `lines` of a header.
    pub fn of(lines: &[Line]) -> Self {
        let has_pragma_once = lines.iter().any(Line::is_pragma_once);
        let mut guards = Self { has_pragma_once, ..Self::default() };
        let is_code = |line: &&Line| !line.code.is_empty() && !line.is_pragma_once();
        let first_code = lines.iter().find(is_code).map(|line| line.number);
        let last_code = lines.iter().rfind(is_code).map(|line| line.number);

        let mut open_blocks: Vec<OpenBlock> = Vec::new();
        for line in lines {
            let Some((name, argument)) = line.directive() else { continue };
            match (name, open_blocks.last_mut()) {
                ("if" | "ifdef" | "ifndef", _) => open_blocks.push(OpenBlock {
                    first_line: line.number,
                    tested: macro_that_must_be_absent(name, argument),
                    defines_tested: false,
                }),
                ("elif" | "elifdef" | "elifndef" | "else", Some(block)) => block.tested = None,
                ("define", Some(block)) => {
                    block.defines_tested |= block.tested == argument.split(' ').next();
                }
                ("endif", Some(block)) => {
                    if let Some(tested) = block.tested
                        && block.defines_tested
                    {
                        guards.by_line.insert(block.first_line, tested.to_owned());
                        if Some(block.first_line) == first_code && Some(line.number) == last_code {
                            guards.of_whole_file = Some(tested.to_owned());
                        }
                    }
                    open_blocks.pop();
                }
                _ => {}
            }
        }
        guards
    }
}

/// The `X` of `#ifndef X`, of `#if !defined(X)`, and of their other spellings.
fn macro_that_must_be_absent<'a>(directive: &str, argument: &'a str) -> Option<&'a str> {
    let parts: Vec<&[u8]> = tokens::split(argument.as_bytes())
        .filter(|&(kind, token)| kind != Kind::Blank && token != b"(" && token != b")")
        .map(|(_, token)| token)
        .collect();
    match (directive, &parts[..]) {
        ("ifndef", [name]) | ("if", [b"!" | b"not", b"defined", name]) => str::from_utf8(name).ok(),
        _ => None,
    }
}
