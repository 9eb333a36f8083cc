//! Keeps track of the open `#if`s, and of whether the judge's compiler will take their branches.
//!
//! What a `#define` or an `#undef` does is certain only until the end of the innermost uncertain
//! branch around it. After that, the judge's compiler may or may not have seen it.
//!
//! An include guard is the exception. If the compiler skips a guard's branch, it has already read
//! an earlier copy of that branch. So a macro that every copy defines is defined afterwards either
//! way. Without this rule, each header would be copied once for every path to it.

use std::collections::{HashMap, HashSet};

use super::expression::{Truth, evaluate};
use super::tokens;

/// The preprocessor's state at one line, as far as it is known for the judge's compiler.
#[derive(Clone, Default)]
pub struct Conditions {
    /// The macros that the flags or the user's files mention. Nothing is known of any other.
    macros: HashMap<String, Macro>,
    /// The present branch of each `#if` that is open, the outermost first.
    open_branches: Vec<Branch>,
    branches_started: usize,
    /// The name in each `#define` so far, in order.
    definitions: Vec<String>,
    /// For each guard's macro, the macros that are sure to be defined whenever it is.
    implied_by_guard: HashMap<String, HashSet<String>>,
    /// The macros that have been defined outside a guard of their own, and so imply nothing.
    defined_unguarded: HashSet<String>,
}

/// A part of the bundle that the judge's compiler is sure to read from its start, if at all.
#[derive(Clone, Copy, PartialEq)]
enum Region {
    WholeFile,
    /// An uncertain branch, by its place among all the branches of the bundle.
    Branch(usize),
}

/// What was last done to a macro.
#[derive(Clone)]
struct Macro {
    /// The text after the macro's name in its `#define`, or `None` after an `#undef`.
    definition: Option<String>,
    /// The regions in which the macro has been defined, or undefined, since the opposite was done.
    /// The last is that of the latest directive.
    regions: Vec<Region>,
}

/// The lines from an `#if`, `#elif` or `#else` up to the next `#elif`, `#else` or `#endif`.
#[derive(Clone)]
struct Branch {
    region: Region,
    is_taken: Truth,
    /// Whether this branch or an earlier one of the same `#if` is taken.
    is_any_taken: Truth,
    /// The macro that the branch tests, if it is an include guard.
    guard: Option<String>,
    /// The length that `definitions` had when the branch started.
    definitions_before: usize,
}

impl Conditions {
    /// Updates the state for a directive, such as `ifdef` with the argument `LOCAL`.
    pub fn follow(&mut self, directive: &str, argument: &str) {
        let value = || evaluate(argument, &|name| self.is_defined(name));
        match directive {
            "if" => self.start_if(value()),
            "ifdef" => self.start_if(self.is_defined(argument)),
            "ifndef" => self.start_if(!self.is_defined(argument)),
            "elif" => self.start_else(value()),
            "elifdef" => self.start_else(self.is_defined(argument)),
            "elifndef" => self.start_else(!self.is_defined(argument)),
            "else" => self.start_else(Truth::True),
            "endif" => self.end_if(),
            _ if self.is_excluded() => {}
            "define" => {
                let name_end = argument.find([' ', '(']).unwrap_or(argument.len());
                let (name, definition) = argument.split_at(name_end);
                self.set_macro(name, Some(definition));
            }
            "undef" => self.set_macro(argument, None),
            "pragma" if argument.starts_with("pop_macro") => {
                // The macro may now be defined, or may not.
                let name = argument.split('"').nth(1).unwrap_or_default();
                self.record_change(name, Some(""));
                self.record_change(name, None);
                self.macros.insert(name.into(), Macro { definition: None, regions: Vec::new() });
            }
            _ => {}
        }
    }

    /// Records that a macro has this `definition` from here on, or that it is not defined.
    pub fn set_macro(&mut self, name: &str, definition: Option<&str>) {
        self.record_change(name, definition);
        let mut regions = match self.macros.remove(name) {
            Some(before) if before.definition.is_some() == definition.is_some() => before.regions,
            _ => Vec::new(),
        };
        regions.retain(|&region| self.is_within(region));
        regions.push(self.region());
        let definition = definition.map(String::from);
        self.macros.insert(name.to_owned(), Macro { definition, regions });
    }

    /// Keeps what the guards imply true when a macro is given this `definition`, or loses its own.
    fn record_change(&mut self, name: &str, definition: Option<&str>) {
        if definition.is_none() {
            for implied in self.implied_by_guard.values_mut() {
                implied.remove(name);
            }
            return;
        }
        self.definitions.push(name.to_owned());
        if !self.open_branches.iter().any(|branch| branch.guard.as_deref() == Some(name)) {
            self.defined_unguarded.insert(name.to_owned());
        }
    }

    /// Whether the macro with this `name` is defined on the judge, if it gets to the present line.
    pub fn is_defined(&self, name: &str) -> Truth {
        match self.macros.get(name) {
            Some(known) if known.regions.iter().any(|&region| self.is_within(region)) => {
                known.definition.is_some().into()
            }
            _ => Truth::Unknown,
        }
    }

    /// Finds a macro that the expansion of `text` goes through, and that was last changed in a
    /// branch which the judge's compiler may have skipped.
    pub fn doubtful_macro_in(&self, text: &str) -> Option<&str> {
        let mut seen = HashSet::new();
        let mut unread = vec![text];
        while let Some(text) = unread.pop() {
            for word in tokens::words(text.as_bytes()) {
                let word = String::from_utf8_lossy(word);
                let Some((name, known)) = self.macros.get_key_value(&*word) else { continue };
                if known.regions.last().is_some_and(|&region| !self.is_within(region)) {
                    return Some(name);
                }
                if seen.insert(name) {
                    unread.extend(known.definition.as_deref());
                }
            }
        }
        None
    }

    /// Starts the branch of an include guard that tests the macro `name`. If nothing has mentioned
    /// that macro yet, it is taken to be the header's own, which no system header defines.
    pub fn start_guard(&mut self, name: &str) {
        let is_new = !self.macros.contains_key(name);
        self.start_if(if is_new { Truth::True } else { !self.is_defined(name) });
        if let Some(branch) = self.open_branches.last_mut() {
            branch.guard = Some(name.to_owned());
        }
    }

    /// Ends the innermost `#if`.
    pub fn end_if(&mut self) {
        let guard = self.open_branches.last().and_then(|branch| branch.guard.clone());
        let Some(guard) = guard.filter(|guard| self.is_defined(guard) == Truth::True) else {
            self.open_branches.pop();
            return;
        };
        let was_excluded = self.is_excluded();
        let mut implied = self.defined_in_innermost_branch();
        self.open_branches.pop();
        if was_excluded {
            return;
        }

        if self.defined_unguarded.contains(&guard) {
            implied.clear();
        } else if let Some(by_earlier_copies) = self.implied_by_guard.get(&guard) {
            implied.retain(|name| by_earlier_copies.contains(name));
        }
        let region = self.region();
        for name in implied.iter().chain([&guard]) {
            if let Some(known) = self.macros.get_mut(name)
                && !known.regions.contains(&region)
            {
                // The last region stays that of the `#define`, whose text may not be the judge's.
                known.regions.insert(0, region);
            }
        }
        self.implied_by_guard.insert(guard, implied);
    }

    /// The macros that the innermost branch has defined, and that are sure to be defined still.
    fn defined_in_innermost_branch(&self) -> HashSet<String> {
        let start = self.open_branches.last().map_or(0, |branch| branch.definitions_before);
        let names = self.definitions[start..].iter();
        names.filter(|name| self.is_defined(name) == Truth::True).cloned().collect()
    }

    /// Whether the judge's compiler may skip the present line, without being sure to.
    pub fn is_uncertain(&self) -> bool {
        self.region() != Region::WholeFile
    }

    /// Whether the judge's compiler is sure to skip the present line.
    pub fn is_excluded(&self) -> bool {
        is_any_skipped(&self.open_branches)
    }

    /// Whether the judge's compiler is sure to skip the whole of the innermost `#if`.
    pub fn is_whole_if_excluded(&self) -> bool {
        self.open_branches.split_last().is_some_and(|(_, outer)| is_any_skipped(outer))
    }

    /// The innermost region that the present line is in.
    fn region(&self) -> Region {
        let uncertain = self.open_branches.iter().rfind(|branch| branch.is_taken == Truth::Unknown);
        uncertain.map_or(Region::WholeFile, |branch| branch.region)
    }

    /// Whether the present line is in `region`. If so, the judge's compiler cannot get to this line
    /// without having read the earlier lines of that region.
    fn is_within(&self, region: Region) -> bool {
        region == Region::WholeFile
            || self.open_branches.iter().any(|branch| branch.region == region)
    }

    /// Starts the first branch of a new `#if`.
    fn start_if(&mut self, condition: Truth) {
        self.start_branch(condition, Truth::False);
    }

    /// Ends the innermost branch, and starts the next one of the same `#if`.
    fn start_else(&mut self, condition: Truth) {
        let is_earlier_taken = match self.open_branches.pop() {
            Some(previous) => previous.is_any_taken,
            None => Truth::Unknown,
        };
        self.start_branch(condition, is_earlier_taken);
    }

    fn start_branch(&mut self, condition: Truth, is_earlier_taken: Truth) {
        self.branches_started += 1;
        self.open_branches.push(Branch {
            region: Region::Branch(self.branches_started),
            is_taken: condition.and(!is_earlier_taken),
            is_any_taken: condition.or(is_earlier_taken),
            guard: None,
            definitions_before: self.definitions.len(),
        });
    }
}

fn is_any_skipped(branches: &[Branch]) -> bool {
    branches.iter().any(|branch| branch.is_taken == Truth::False)
}
