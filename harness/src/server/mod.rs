//! The front ends that stay running: the panel, which is a web page, and the language server.
//!
//! Both stand on one [`Hub`]. It makes the requests of the flows, and gathers their events on a
//! `Board`, which says what is known now of each solution. A front end only shows the board, and
//! passes the user's wishes to the hub. So an editor and its panel never run anything twice, and
//! never disagree.

mod board;
mod consent;
mod following;
mod hub;
mod jobs;
pub mod lsp;
mod note;
pub mod panel;
mod round;
mod solution;
mod task;

pub use hub::Hub;
