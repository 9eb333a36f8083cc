//! Keeps the value of `__INCLUDE_LEVEL__`, which would be 0 throughout a bundle.
//!
//! Most uses can be replaced with the number. In a `#define`, the number depends on where the macro
//! is used, so the bundle gets a macro of its own, and changes it on entering and leaving a header.

use super::tokens::{self, Kind};

/// The compiler's macro for how many `#include`s led to the present file.
pub const BUILT_IN: &str = "__INCLUDE_LEVEL__";
/// The bundle's own macro for the same number.
pub const STAND_IN: &str = "INLINED_INCLUDE_LEVEL";

/// Puts `replacement` for each use of the level's value in a line's `code`. A test of whether the
/// macro is defined stays as it is.
pub fn replace(code: &[u8], replacement: &str) -> Vec<u8> {
    let mut replaced = Vec::new();
    let mut is_only_named = false;
    for (kind, token) in tokens::split(code) {
        if token == BUILT_IN.as_bytes() && !is_only_named {
            replaced.extend(replacement.bytes());
        } else {
            replaced.extend(token);
        }
        if kind == Kind::Word {
            is_only_named = matches!(
                token,
                b"defined" | b"ifdef" | b"ifndef" | b"elifdef" | b"elifndef" | b"define" | b"undef"
            );
        }
    }
    replaced
}

/// The lines that give the stand-in this `level` as its value.
pub fn set_stand_in(level: usize) -> String {
    format!("#undef {STAND_IN}\n#define {STAND_IN} {level}\n")
}
