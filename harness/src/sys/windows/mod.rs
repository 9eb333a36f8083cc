//! The items of `sys` for Windows.

#![allow(unsafe_code)]

mod files;
mod keyboard;
mod locations;
mod stdin;

pub use files::*;
pub use keyboard::Keyboard;
pub use locations::*;
pub use stdin::wait_for_stdin;
