//! Everything that uses the network: receiving problems, and submitting solutions.

mod address;
pub mod companion;
pub mod listener;

pub use address::Address;
