//! Reads a problem's statement.

mod facts;
mod formula;
mod layout;
mod limits;
mod sections;
mod sentence;
mod text;
mod tokens;
mod write;
