//! C and C++.

pub mod bundle;
pub mod precompile;
