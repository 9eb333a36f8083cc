//! What the language table cannot say as data, in a folder for each family of languages.

pub mod c;
pub mod jvm;
pub mod rust;
