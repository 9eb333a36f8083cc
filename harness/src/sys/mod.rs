//! What differs between operating systems, apart from running programs.
//!
//! Only this module and `process` may have code for one system. The `unix` and `windows` modules
//! have the same items, and the one that is compiled is exported from here.

mod names;
mod placeholders;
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

/// An operating system. A rule that takes one of these as a value can be tested on any system.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum System {
    Linux,
    MacOs,
    Windows,
}

/// The system that the harness was built for.
pub const SYSTEM: System = if cfg!(windows) {
    System::Windows
} else if cfg!(target_os = "macos") {
    System::MacOs
} else {
    System::Linux
};

/// The keys that end what a user types or pastes into a terminal.
pub const END_OF_INPUT_KEYS: &str = if cfg!(windows) { "Ctrl-Z and Enter" } else { "Ctrl-D" };

/// Says who may read a new file.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Readers {
    /// Everyone whom the user's umask allows.
    #[default]
    Usual,
    /// Only the user, as for a file of credentials.
    OwnerOnly,
}

/// Says what happens if the path that is opened is a symbolic link.
#[derive(Clone, Copy, PartialEq)]
pub enum Links {
    /// The file that the link leads to is opened.
    Followed,
    /// The call fails, or opens something that is not a plain file.
    Refused,
}

/// The command that prints Windows' clipboard in UTF-8. Linux under Windows can run it too.
const POWERSHELL_PASTER: &[&str] = &[
    "powershell.exe",
    "-NoProfile",
    "-Command",
    "[Console]::OutputEncoding = [Text.Encoding]::UTF8; Get-Clipboard -Raw",
];

/// The command that copies its input to Windows' clipboard. `clip.exe` is no use, because it reads
/// UTF-8 in the console's code page.
const POWERSHELL_COPIER: &[&str] = &[
    "powershell.exe",
    "-NoProfile",
    "-Command",
    "Set-Clipboard ([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())",
];

/// The command that opens an address in Windows' browser. Unlike `start`, it takes one with `&` in it.
const WINDOWS_OPENER: &[&str] = &["rundll32.exe", "url.dll,FileProtocolHandler"];
