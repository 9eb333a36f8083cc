//! Reading files and folders as people have saved them.

pub mod text;
