//! Everything that uses the network: receiving problems, and submitting solutions.

pub mod browser;
pub mod clients;
pub mod credentials;
mod http;
mod route;

pub use route::Route;
