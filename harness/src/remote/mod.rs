//! Everything that uses the network: receiving problems, and submitting solutions.

pub mod browser;
pub mod clients;
pub mod companion;
pub mod credentials;
mod http;
pub mod listener;
mod route;

pub use route::Route;
