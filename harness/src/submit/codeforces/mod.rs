//! Codeforces takes a submission only from a browser, which tells us nothing of what became of it. So
//! the two halves here are independent: one gives the file to a browser extension, and the other finds
//! the submission, however it was made, in the site's public API.

mod api;
mod extension;
mod follow;
mod submission;

pub use extension::{Job, Obstacle};
pub use follow::{Account, Follower, Submitter};
