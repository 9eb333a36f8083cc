//! Tells which standard of C or C++ a compiler's flags choose, however they spell it.

use std::fmt;

/// What each standard was called before its year was known.
const WORKING_NAMES: [(&str, u8); 9] = [
    ("0x", 11),
    ("1x", 11),
    ("1y", 14),
    ("1z", 17),
    ("2a", 20),
    ("2b", 23),
    ("2x", 23),
    ("2c", 26),
    ("9x", 99),
];

/// A standard, with or without GNU's extensions.
#[derive(Clone, Copy, PartialEq)]
pub struct Standard {
    language: &'static str,
    /// The last two digits of the standard's year.
    year: u8,
}

impl Standard {
    /// The standard of the last `-std=` among the flags, which is the one that counts.
    pub fn chosen_by(flags: &[String]) -> Option<Self> {
        let mut last_first = flags.iter().rev();
        let name = last_first.find_map(|flag| flag.trim_start_matches('-').strip_prefix("std="))?;
        let version = name.strip_prefix("gnu").or(name.strip_prefix('c'))?;
        let (language, version) = match version.strip_prefix("++") {
            Some(version) => ("C++", version),
            None => ("C", version),
        };
        let year = match WORKING_NAMES.iter().find(|(name, _)| *name == version) {
            Some(&(_, year)) => year,
            None => version.parse().ok()?,
        };
        Some(Self { language, year })
    }
}

impl fmt::Display for Standard {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{}{:02}", self.language, self.year)
    }
}
