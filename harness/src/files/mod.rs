//! Reads files and folders as people have saved them: in any encoding, among backups and hidden
//! files, behind links, or in a zip file.

pub mod archive;
mod listing;
mod names;
mod plain;
mod root;
pub mod text;
pub mod user_folders;

pub use listing::{DEEPEST_NESTING, Listed, Listing, MOST_FILES, entries, or_here};
pub use names::{has_non_data_extension, is_ignored_file, natural_order};
pub use plain::{create_new, open_plain, open_written, read_whole};
pub use root::{CACHE, PROBLEMS, Root, SOLUTIONS, SandboxPolicy};
