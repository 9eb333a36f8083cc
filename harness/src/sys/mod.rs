//! What differs between operating systems, apart from running programs. Only this module and
//! `process` may name one.

mod names;
mod stamp;
mod tools;
#[cfg(unix)]
mod unix;
#[cfg(windows)]
mod windows;

pub use names::{is_usable_name, path_bytes, with_slashes};
pub use stamp::Stamp;
pub use tools::{find_tool, has_sanitizers};
#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

/// Rules that take one of these can be tested on any system.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

pub const SYSTEM: System = if cfg!(windows) {
    System::Windows
} else if cfg!(target_os = "macos") {
    System::MacOs
} else {
    System::Linux
};

/// Who may read a new file.
#[derive(Clone, Copy)]
pub enum Readers {
    /// Those whom the user's umask allows.
    Usual,
    OwnerOnly,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    Followed,
    Refused,
}
