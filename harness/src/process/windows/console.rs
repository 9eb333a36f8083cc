//! Sets up the harness's console: its streams, its colours and Ctrl-C.

use std::io;
use std::os::windows::io::AsRawHandle;
use std::sync::OnceLock;

use windows_sys::Win32::Foundation::{HANDLE, HANDLE_FLAG_INHERIT, SetHandleInformation, TRUE};
use windows_sys::Win32::System::Console::{
    CTRL_BREAK_EVENT, CTRL_C_EVENT, ENABLE_VIRTUAL_TERMINAL_PROCESSING, GetConsoleMode,
    SetConsoleCtrlHandler, SetConsoleMode,
};
use windows_sys::Win32::System::Diagnostics::Debug::{
    SEM_FAILCRITICALERRORS, SEM_NOGPFAULTERRORBOX, SetErrorMode,
};

use super::check;
use crate::process::Interrupt;
use crate::process::interrupt::INTERRUPTED_CODE;

/// A console handler gets no argument of ours, so it finds its [`Interrupt`] here.
static INTERRUPT: OnceLock<Interrupt> = OnceLock::new();

/// Sets up the harness's own process. Call this once, before any program is run.
pub fn prepare_harness() {
    let stdin = io::stdin().as_raw_handle();
    let stdout = io::stdout().as_raw_handle();
    let stderr = io::stderr().as_raw_handle();
    // A program would otherwise hold our own streams open, besides those that it is given.
    for stream in [stdin, stdout, stderr] {
        // SAFETY: the handle is ours.
        unsafe { SetHandleInformation(stream, HANDLE_FLAG_INHERIT, 0) };
    }
    enable_colours(stdout);
    enable_colours(stderr);
    // Programs inherit this mode, so that a crash opens no dialog.
    // SAFETY: the call takes only flags.
    unsafe { SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX) };
}

/// Has a console understand escape codes. If it is too old for that, all colours are turned off.
fn enable_colours(stream: HANDLE) {
    let mut mode = 0;
    // SAFETY: the handle is ours, and `mode` is a live local.
    let is_console = unsafe { GetConsoleMode(stream, &mut mode) } != 0;
    if !is_console {
        return;
    }
    // SAFETY: the handle is ours.
    let result = unsafe { SetConsoleMode(stream, mode | ENABLE_VIRTUAL_TERMINAL_PROCESSING) };
    if result == 0 {
        colored::control::set_override(false);
    }
}

/// Passes Ctrl-C and Ctrl-Break to `interrupt`, and exits when that says to.
pub fn catch_interrupts(interrupt: Interrupt) -> io::Result<()> {
    INTERRUPT.get_or_init(|| interrupt);
    // SAFETY: the handler is a plain function.
    check(unsafe { SetConsoleCtrlHandler(Some(on_console_event), TRUE) })
}

/// Returns 1 if the event has been handled, and 0 to leave it to the system.
extern "system" fn on_console_event(event: u32) -> i32 {
    if event != CTRL_C_EVENT && event != CTRL_BREAK_EVENT {
        return 0;
    }
    if INTERRUPT.get().is_some_and(Interrupt::receive) {
        std::process::exit(INTERRUPTED_CODE);
    }
    1
}
