//! Reads a problem's statement.

mod formula;
mod limits;
mod sections;
mod sentence;
mod text;
mod tokens;
