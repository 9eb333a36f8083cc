//! The items of `sys` for Linux and macOS.

mod files;
mod keyboard;
mod locations;
mod stdin;

pub use files::*;
pub use keyboard::Keyboard;
pub use locations::*;
pub use stdin::wait_for_stdin;
