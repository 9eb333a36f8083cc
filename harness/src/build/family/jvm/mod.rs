//! Languages that are run by the name of a class.

pub mod classes;
