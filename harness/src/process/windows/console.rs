//! Ctrl-C and colours, and the codes that programs crash with.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::process::ExitStatus;
use std::sync::OnceLock;

use windows_sys::Win32::Foundation::{HANDLE_FLAG_INHERIT, SetHandleInformation};
use windows_sys::Win32::System::Console::{
    CTRL_BREAK_EVENT, CTRL_C_EVENT, ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode,
    SetConsoleCtrlHandler, SetConsoleMode,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};

use super::check;
use crate::process::interrupt::INTERRUPTED_CODE;
use crate::process::{Crash, Exit, Interrupt};

/// The codes from here on are the system's errors, but for small negative numbers from `exit`.
const CRASH_CODES: std::ops::Range<u32> = 0x8000_0000..0xC100_0000;
const CRASHES: [(u32, Option<Crash>, &str); 12] = [
    (0xC000_0005, Some(Crash::InvalidMemoryAccess), "an access violation"),
    (0xC000_00FD, Some(Crash::StackOverflow), "a stack overflow"),
    (0xC000_0094, Some(Crash::DivisionByZero), "a division by zero"),
    (0xC000_0409, Some(Crash::Abort), "an abort"),
    (0xC000_0095, None, "an integer overflow"),
    (0xC000_001D, None, "an illegal instruction"),
    (0xC000_0374, None, "a damaged heap"),
    (0xC000_0017, None, "a lack of memory"),
    (0xC000_0135, None, "a missing DLL"),
    (0xC000_0139, None, "a DLL of the wrong version"),
    (0xC000_013A, None, "Ctrl-C"),
    (0x8000_0003, None, "a breakpoint"),
];

/// A console handler gets no argument of ours, so it finds its [`Interrupt`] here.
static INTERRUPT: OnceLock<Interrupt> = OnceLock::new();

pub fn prepare_harness() {
    let streams =
        [io::stdin().as_raw_handle(), io::stdout().as_raw_handle(), io::stderr().as_raw_handle()];
    // SAFETY: the handles are ours, and `mode` is a live local.
    unsafe {
        for stream in streams {
            // A program would otherwise hold our own streams open, besides those that it is given.
            SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0);
        }
        for &stream in &streams[1..] {
            let mut mode = 0;
            if GetConsoleMode(stream, &mut mode) != 0
                && SetConsoleMode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) == 0
            {
                colored::control::set_override(false);
            }
        }
        // Programs inherit this, so that a crash opens no dialog.
        SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX);
    }
}

pub fn catch_interrupts(interrupt: Interrupt) -> io::Result<()> {
    INTERRUPT.get_or_init(|| interrupt);
    // SAFETY: the handler is a plain function.
    check(unsafe { SetConsoleCtrlHandler(Some(on_interrupt), 1) })
}

extern "system" fn on_interrupt(event: u32) -> i32 {
    let is_ours = event == CTRL_C_EVENT || event == CTRL_BREAK_EVENT;
    if is_ours && INTERRUPT.get().is_some_and(Interrupt::receive) {
        std::process::exit(INTERRUPTED_CODE);
    }
    is_ours.into()
}

pub fn exit_of(status: ExitStatus) -> Exit {
    let code = status.code().unwrap_or_default();
    let known = CRASHES.iter().find(|(known, ..)| *known == code as u32);
    match CRASH_CODES.contains(&(code as u32)) {
        true => Exit::Crash(known.and_then(|(_, crash, _)| *crash).unwrap_or(Crash::Other(code))),
        false => Exit::Code(code),
    }
}

pub fn crash_name(crash: Crash) -> String {
    let is_it = |&&(code, known, _): &&(u32, Option<Crash>, _)| {
        known.unwrap_or(Crash::Other(code as i32)) == crash
    };
    match (CRASHES.iter().find(is_it), crash) {
        (Some((code, _, name)), _) => format!("{name} ({code:#010X})"),
        (None, Crash::Other(code)) => format!("the exception {code:#010X}"),
        (None, _) => "a write past the limit".into(),
    }
}
