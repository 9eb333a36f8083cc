//! Keeps track of the open `#if`s, and of whether the judge's compiler will take their branches.

use super::expression::{KnownMacros, Truth, evaluate, is_defined};

/// A number that tells one branch of an `#if` from every other in the bundle.
pub type BranchId = usize;

/// The preprocessor's state at one line, as far as it is known for the judge's compiler.
pub struct Conditions {
    macros: KnownMacros,
    /// The present branch of each `#if` that is open, the outermost first.
    open_branches: Vec<Branch>,
    last_id: BranchId,
}

/// The lines from an `#if`, `#elif` or `#else` up to the next `#elif`, `#else` or `#endif`.
struct Branch {
    id: BranchId,
    is_taken: Truth,
    /// Whether this branch or an earlier one of the same `#if` is taken.
    is_any_taken: Truth,
}

impl Conditions {
    /// The state at the top of a solution, where the compiler's flags have decided these `macros`.
    pub fn new(macros: KnownMacros) -> Self {
        Self { macros, open_branches: Vec::new(), last_id: 0 }
    }

    /// Updates the state for a directive, such as `ifdef` with the argument `LOCAL`.
    pub fn follow(&mut self, directive: &str, argument: &str) {
        match directive {
            "if" => self.start_if(evaluate(argument, &self.macros)),
            "ifdef" => self.start_if(is_defined(argument, &self.macros)),
            "ifndef" => self.start_if(!is_defined(argument, &self.macros)),
            "elif" => self.start_else(evaluate(argument, &self.macros)),
            "elifdef" => self.start_else(is_defined(argument, &self.macros)),
            "elifndef" => self.start_else(!is_defined(argument, &self.macros)),
            "else" => self.start_else(Truth::True),
            "endif" => {
                self.open_branches.pop();
            }
            // Once the code may have changed a macro, the flags no longer decide it.
            "define" | "undef" if !self.is_excluded() => {
                let name = argument.split([' ', '(']).next().unwrap_or_default();
                self.macros.remove(name);
            }
            _ => {}
        }
    }

    /// Treats the innermost branch as taken. This is for the `#ifndef` of a header's guard, which
    /// holds whenever the header is compiled for the first time.
    pub fn assume_taken(&mut self) {
        if let Some(branch) = self.open_branches.last_mut() {
            branch.is_taken = Truth::True;
        }
    }

    /// Whether the judge's compiler is sure to skip the present line.
    pub fn is_excluded(&self) -> bool {
        self.open_branches.iter().any(|branch| branch.is_taken == Truth::False)
    }

    /// Lists the open branches that the judge's compiler may or may not take, the outermost first.
    pub fn uncertain_branches(&self) -> Vec<BranchId> {
        let uncertain =
            self.open_branches.iter().filter(|branch| branch.is_taken == Truth::Unknown);
        uncertain.map(|branch| branch.id).collect()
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
        self.last_id += 1;
        self.open_branches.push(Branch {
            id: self.last_id,
            is_taken: condition.and(!is_earlier_taken),
            is_any_taken: condition.or(is_earlier_taken),
        });
    }
}
