//! Reads a problem's statement.

mod sections;
mod text;
