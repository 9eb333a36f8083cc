//! Reads a problem's statement.

mod formula;
mod layout;
mod limits;
mod sections;
mod sentence;
mod text;
mod tokens;
