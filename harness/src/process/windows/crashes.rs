//! The exit codes with which Windows reports that a program has crashed.

use std::ops::Range;
use std::process::ExitStatus;

use crate::process::{Crash, Exit};

/// The codes that are the system's own errors. Those above them are small negative numbers that a
/// program has passed to `exit`.
const CRASH_CODES: Range<u32> = 0x8000_0000..0xC100_0000;

/// A crash that we have a name for.
struct KnownCrash {
    code: u32,
    crash: Crash,
    /// The words that follow "was killed by".
    name: &'static str,
}

const KNOWN_CRASHES: [KnownCrash; 12] = [
    KnownCrash::new(0xC000_0005, Crash::InvalidMemoryAccess, "an access violation"),
    KnownCrash::new(0xC000_00FD, Crash::StackOverflow, "a stack overflow"),
    KnownCrash::new(0xC000_0094, Crash::DivisionByZero, "a division by zero"),
    KnownCrash::new(0xC000_0409, Crash::Abort, "an abort"),
    KnownCrash::other(0xC000_0095, "an integer overflow"),
    KnownCrash::other(0xC000_001D, "an illegal instruction"),
    KnownCrash::other(0xC000_0374, "a damaged heap"),
    KnownCrash::other(0xC000_0017, "a lack of memory"),
    KnownCrash::other(0xC000_0135, "a missing DLL"),
    KnownCrash::other(0xC000_0139, "a DLL of the wrong version"),
    KnownCrash::other(0xC000_013A, "Ctrl-C"),
    KnownCrash::other(0x8000_0003, "a breakpoint"),
];

impl KnownCrash {
    const fn new(code: u32, crash: Crash, name: &'static str) -> Self {
        Self { code, crash, name }
    }

    /// Makes the row for a crash that has no variant of its own in [`Crash`].
    const fn other(code: u32, name: &'static str) -> Self {
        Self::new(code, Crash::Other(code as i32), name)
    }
}

/// Tells a crash from an ordinary exit, by the exit code.
pub fn exit_of(status: ExitStatus) -> Exit {
    let code = status.code().unwrap_or_default();
    if !CRASH_CODES.contains(&(code as u32)) {
        return Exit::Code(code);
    }
    match KNOWN_CRASHES.iter().find(|known| known.code == code as u32) {
        Some(known) => Exit::Crash(known.crash),
        None => Exit::Crash(Crash::Other(code)),
    }
}

/// Names a crash, in words that can follow "was killed by".
pub fn crash_name(crash: Crash) -> String {
    if let Some(known) = KNOWN_CRASHES.iter().find(|known| known.crash == crash) {
        return format!("{} ({:#010X})", known.name, known.code);
    }
    match crash {
        Crash::Other(code) => format!("the exception {code:#010X}"),
        // The only other variant that has no row is `FileTooLarge`.
        _ => "a write past the limit".into(),
    }
}
