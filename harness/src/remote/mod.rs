//! Everything that uses the network: receiving problems, and submitting solutions.

mod address;
pub mod browser;
pub mod clients;
pub mod companion;
pub mod credentials;
mod http;
pub mod listener;
mod route;

pub use address::Address;
pub use route::Route;
