//! Reading files and folders as people have saved them.

mod listing;
mod names;
pub mod text;

pub use listing::{DEEPEST_NESTING, Listed, Listing, MOST_FILES, entries};
pub use names::{has_other_extension, is_litter, natural};
