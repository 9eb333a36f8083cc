//! What differs between operating systems, apart from running programs. Only this module and
//! `process` may name one.

#[cfg(unix)]
mod unix;

#[cfg(unix)]
pub use unix::*;

#[cfg(unix)]
mod keyboard;
#[cfg(unix)]
pub use keyboard::Keyboard;
