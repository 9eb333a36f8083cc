//! Rust.

pub mod bundle;
pub mod crates;
