//! Reads C and C++ source as the preprocessor does, for the bundler and the precompiled header.

pub mod lines;
pub mod tokens;
