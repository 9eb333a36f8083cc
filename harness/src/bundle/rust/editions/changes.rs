//! The differences between editions that leave code compiling, and change what it does.

use anyhow::Error;

use super::SourceEditions;
use crate::bundle::rust::tokens::Token;
use crate::message::fault_at;

/// One such difference.
#[derive(PartialEq)]
pub struct Change {
    /// The compiler's lint for it.
    pub lint: &'static str,
    /// The first edition that has the new meaning.
    pub edition: &'static str,
    /// What differs.
    subject: &'static str,
    /// How to write the code so that it means the same in both editions.
    way_out: &'static str,
}

pub const ARRAY_INTO_ITER: Change = Change {
    lint: "array_into_iter",
    edition: "2021",
    subject: "whether `.into_iter()` on an array gives values or references",
    way_out: "write `.iter()` or `IntoIterator::into_iter(array)`",
};
pub const PANIC_MESSAGE: Change = Change {
    lint: "non_fmt_panics",
    edition: "2021",
    subject: "whether a panic's only argument is a format string",
    way_out: "write `panic!(\"{}\", message)`",
};
const CLOSURE_CAPTURES: Change = Change {
    lint: "rust_2021_incompatible_closure_captures",
    edition: "2021",
    subject: "whether this closure takes a whole variable or only its fields",
    way_out: "move the fields that it uses into variables of their own",
};
const PRELUDE_2021: Change = Change {
    lint: "rust_2021_prelude_collisions",
    edition: "2021",
    subject: "which trait this method comes from",
    way_out: "call it as `Trait::method(value)`",
};
pub const PATTERN_FRAGMENT: Change = Change {
    lint: "rust_2021_incompatible_or_patterns",
    edition: "2021",
    subject: "whether a macro's `pat` matches `A | B`",
    way_out: "put the pattern in round brackets",
};
pub const BOXED_SLICE_INTO_ITER: Change = Change {
    lint: "boxed_slice_into_iter",
    edition: "2024",
    subject: "whether `.into_iter()` on a boxed slice gives values or references",
    way_out: "write `.iter()` or `.into_vec().into_iter()`",
};
pub const IF_LET_TEMPORARIES: Change = Change {
    lint: "if_let_rescope",
    edition: "2024",
    subject: "whether the temporaries of this `if let` are dropped before its `else`",
    way_out: "compute the value in a `let` before the `if`, or use `match`",
};
pub const TAIL_TEMPORARIES: Change = Change {
    lint: "tail_expr_drop_order",
    edition: "2024",
    subject: "when the temporaries of a block's last expression are dropped",
    way_out: "end the block with `let result = …; result`",
};
const PRELUDE_2024: Change =
    Change { lint: "rust_2024_prelude_collisions", edition: "2024", ..PRELUDE_2021 };
pub const EXPRESSION_FRAGMENT: Change = Change {
    lint: "edition_2024_expr_fragment_specifier",
    edition: "2024",
    subject: "whether a macro's `expr` matches `const { … }` and `_`",
    way_out: "put that argument in round brackets",
};

/// The changes whose lints point at the code that changes. The two about fragments are left out:
/// one lint points at every `expr`, and the other at hardly any `pat`.
pub static LINTED: [Change; 8] = [
    ARRAY_INTO_ITER,
    PANIC_MESSAGE,
    CLOSURE_CAPTURES,
    PRELUDE_2021,
    BOXED_SLICE_INTO_ITER,
    IF_LET_TEMPORARIES,
    TAIL_TEMPORARIES,
    PRELUDE_2024,
];

/// Returns the compiler's flags for a report, in JSON, of the changes that are wanted and of no
/// other warning.
pub fn lint_flags(is_wanted: impl Fn(&Change) -> bool) -> Vec<String> {
    let mut flags = Vec::from(
        ["-Copt-level=0", "-Cdebug-assertions=off", "-Awarnings", "--error-format=json"]
            .map(String::from),
    );
    flags.push("--json=diagnostic-short".into());
    for change in LINTED.iter().filter(|change| is_wanted(change)) {
        flags.push(format!("--force-warn={}", change.lint));
    }
    flags
}

impl Change {
    pub fn with_lint(lint: &str) -> Option<&'static Self> {
        LINTED.iter().find(|change| change.lint == lint)
    }

    /// Makes the error for code at `place`, which is written in the edition `written_in`.
    pub fn refusal(&self, place: &Token, written_in: &str, editions: &SourceEditions) -> Error {
        let cause = format!(
            "this would change its meaning: editions differ in {}, and the file is compiled as {}, \
             while this code needs edition {written_in}",
            self.subject, editions.bundle
        );
        fault_at(place.place(), cause, self.way_out)
    }
}
