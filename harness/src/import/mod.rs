//! Brings problems in: from folders, zip files, CPH and Competitive Companion.

mod archive;
pub mod companion;
pub mod folder;
pub mod listener;
