//! The kinds of program that a problem can have besides its solutions.

use std::fmt;
use std::path::Path;

/// What one of a problem's own programs is for. Its file is named after that, as `brute.py` is.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum HelperRole {
    /// Gives the right answer, however slowly.
    Brute,
    /// Decides whether an output is right.
    Checker,
    /// Talks to the solution, and decides whether it is right.
    Interactor,
    /// Prints a random input.
    Generator,
    /// Decides whether an input is allowed.
    Validator,
}

impl HelperRole {
    pub const ALL: [Self; 5] =
        [Self::Brute, Self::Checker, Self::Interactor, Self::Generator, Self::Validator];

    /// The name of its file, without the extension.
    pub fn name(self) -> &'static str {
        match self {
            Self::Brute => "brute",
            Self::Checker => "checker",
            Self::Interactor => "interactor",
            Self::Generator => "generator",
            Self::Validator => "validator",
        }
    }

    /// The role that a file with this name has, if any.
    pub fn of_file(name: &str) -> Option<Self> {
        let (stem, _extension) = name.rsplit_once('.')?;
        Self::named(stem)
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|role| role.name() == name)
    }

    /// Whether one of a problem's helpers, such as `brute.py` or `a.brute.py`, has this role.
    pub fn is_role_of(self, helper: &Path) -> bool {
        let stem = helper.file_stem().unwrap_or_default().to_string_lossy();
        stem.rsplit('.').next().is_some_and(|name| name.eq_ignore_ascii_case(self.name()))
    }
}

impl fmt::Display for HelperRole {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(self.name())
    }
}
