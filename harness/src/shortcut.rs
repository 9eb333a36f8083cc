//! The one rule that every short cut follows.
//!
//! A short cut is a quicker way to build or to run a program: an incremental build, a precompiled
//! header, static linking, or a helper that is forked from a warm interpreter. None may change a
//! result. So the quick way's result is used only if it is of a kind that the quick way cannot have
//! brought about, and any other is worked out again the plain way.

use serde::{Deserialize, Serialize};

/// How a piece of work is done.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub enum Way {
    #[default]
    Quick,
    Plain,
}

/// Does `work` the quick way, and then the plain way unless the first result `is_trusted`.
///
/// `first` is [`Way::Plain`] where there is no short cut to take. The work is then done only once.
pub fn attempt<T>(
    first: Way,
    mut work: impl FnMut(Way) -> T,
    is_trusted: impl FnOnce(&T) -> bool,
) -> T {
    let result = work(first);
    if first == Way::Plain || is_trusted(&result) {
        return result;
    }
    drop(result);
    work(Way::Plain)
}

impl Way {
    /// The way to try first.
    pub fn quick_if(has_short_cut: bool) -> Self {
        if has_short_cut { Self::Quick } else { Self::Plain }
    }
}
