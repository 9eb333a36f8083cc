//! Keeps the meaning of code that is written in another edition than the bundle's.
//!
//! One file has one edition. Most differences between editions make code fail to compile, which the
//! compiler reports. The few that change what a program does are listed in `changes`. The compiler
//! has a lint for each, but a lint only works in the edition before its change:
//!
//! - Older code is linted where it lives, and `upgrade` applies the compiler's fixes to it.
//! - Newer code is linted within the bundle, and is never rewritten.
//! - `check` refuses a bundle in which such a change is left.
//!
//! The lints miss two things, which `fragments` and `blocks` look for.

mod blocks;
mod changes;
mod check;
mod destructors;
mod diagnostics;
mod edits;
pub mod fragments;
mod upgrade;

use std::collections::HashMap;
use std::rc::Rc;

use super::program::Program;
use super::tokens::{self, SourceFile, Token};
use crate::compile::family::rust::crates::MANIFEST;
pub use check::{check, probe_flags};
pub use diagnostics::Warning;
pub use upgrade::{Upgrade, UpgradedFiles};

/// The editions, oldest first. Their names sort in the same order.
const EDITIONS: [&str; 4] = ["2015", "2018", "2021", "2024"];

/// Tells which edition each token of a program was written in.
pub struct SourceEditions<'a> {
    /// The edition of the bundle.
    bundle: &'a str,
    /// The edition of each file that is on another one. An address only tells files apart.
    other_files: HashMap<*const SourceFile, &'a str>,
}

impl<'a> SourceEditions<'a> {
    pub fn of(program: &'a Program) -> Self {
        let mut other_files = HashMap::new();
        for &crate_id in program.tree.crates.keys() {
            let edition = program.edition_of(crate_id);
            if edition != program.edition {
                for code in tokens::all_suffixes(program.tree.code_of(crate_id).inner()) {
                    other_files.insert(Rc::as_ptr(&code[0].file), edition);
                }
            }
        }
        Self { bundle: &program.edition, other_files }
    }

    /// Whether all the code is on the bundle's edition.
    pub fn are_all_the_same(&self) -> bool {
        self.other_files.is_empty()
    }

    fn of_token(&self, token: &Token) -> &'a str {
        self.other_files.get(&Rc::as_ptr(&token.file)).unwrap_or(&self.bundle)
    }

    /// Whether the changes that `edition` brought lie between a token's edition and the bundle's.
    fn crosses(&self, token: &Token, edition: &str) -> bool {
        (self.of_token(token) < edition) != (self.bundle < edition)
    }

    /// Whether any code is on `edition` or a later one, while the bundle is not.
    fn goes_back_from(&self, edition: &str) -> bool {
        self.bundle < edition && self.other_files.values().any(|&other| other >= edition)
    }
}

/// Returns advice for a bundle that fails, if it has a library on a newer edition. Code cannot be
/// taken back to an older edition, though most of it needs no change.
pub fn advice(program: &Program) -> Option<String> {
    let mut libraries = program.tree.libraries().map(|index| &program.graph.libraries[index]);
    let library = libraries.find(|library| library.edition > program.edition)?;
    Some(format!(
        "`{}` is on edition {}, and the file is compiled as {}; \
         if the judge has the newer one, set it in {MANIFEST}",
        library.package, library.edition, program.edition
    ))
}
