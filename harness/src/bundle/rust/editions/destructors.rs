//! Decides whether a program can tell that its values are dropped at another time.
//!
//! The compiler warns of every value that may have a destructor, even a `T` in Dijkstra's algorithm.
//! Refusing all of those would refuse much ordinary code.

use std::path::Path;

use serde::{Deserialize, Serialize};

use super::changes::{Change, IF_LET_TEMPORARIES, TAIL_TEMPORARIES};
use crate::bundle::rust::tokens::{self, Token, starts_with};

/// The standard library's types that hand out guards.
const GUARDED_TYPES: [&str; 3] = ["RefCell", "Mutex", "RwLock"];

/// What dropping a value can do.
#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
pub enum Destructor {
    /// It runs an `impl Drop` from outside the standard library, which can do anything.
    Custom,
    /// The value's type is a type parameter or a `dyn` type.
    Unknown,
    /// It ends a borrow of a `RefCell`, or releases a lock.
    Guard,
    /// It writes out a buffer.
    Writer,
    /// It is another of the standard library's, which no program's output depends on.
    Quiet,
}

impl Destructor {
    /// Classifies an `impl Drop` by the file that it is in.
    pub fn defined_in(file: &Path) -> Self {
        let path = file.to_string_lossy().replace('\\', "/");
        let standard_folders = ["library/core/src/", "library/alloc/src/", "library/std/src/"];
        if !standard_folders.iter().any(|folder| path.contains(folder)) {
            return Self::Custom;
        }
        match path.rsplit('/').next() {
            Some("cell.rs" | "mutex.rs" | "rwlock.rs") => Self::Guard,
            Some("bufwriter.rs") => Self::Writer,
            _ => Self::Quiet,
        }
    }
}

/// What the destructors of one bundle can do.
#[derive(Clone, Copy)]
pub struct Drops {
    /// What dropping a value of an unknown type is taken to do: the most that the bundle's code
    /// gives reason to expect.
    of_unknown_type: Destructor,
}

impl Drops {
    pub fn in_bundle(whole: &Token) -> Self {
        let suffixes = || tokens::all_suffixes(whole.inner());
        let of_unknown_type = if suffixes().any(|code| starts_with(code, &["fn", "drop", "("])) {
            Destructor::Custom
        } else if suffixes().any(|code| code[0].is_any(&GUARDED_TYPES)) {
            Destructor::Guard
        } else {
            Destructor::Quiet
        };
        Self { of_unknown_type }
    }

    /// Whether the bundle has an `impl Drop` of its own.
    pub fn has_custom(self) -> bool {
        self.of_unknown_type == Destructor::Custom
    }

    /// Settles what a destructor is, if the type of its value is unknown.
    pub fn settle(self, destructor: Destructor) -> Destructor {
        if destructor == Destructor::Unknown { self.of_unknown_type } else { destructor }
    }

    /// Whether the program can tell that a change has happened, given the destructors of the values
    /// that the warning about it mentions.
    pub fn make_noticeable(self, change: &Change, mentioned: &[Destructor]) -> bool {
        if mentioned.is_empty() {
            return true;
        }
        let count = |kind| mentioned.iter().filter(|&&each| self.settle(each) == kind).count();
        let with_effect = mentioned.len() - count(Destructor::Quiet);
        if *change == TAIL_TEMPORARIES {
            // Only the order of the destructors changes, so two of them have to bear on each other.
            let has_custom = count(Destructor::Custom) > 0;
            return count(Destructor::Writer) >= 2 || (has_custom && with_effect >= 2);
        }
        *change != IF_LET_TEMPORARIES || with_effect > 0
    }
}
