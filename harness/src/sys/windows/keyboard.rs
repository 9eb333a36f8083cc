//! Reads single keys from a console.

use std::io::{self, IsTerminal};
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::System::Console::{
    FlushConsoleInputBuffer, GetNumberOfConsoleInputEvents, INPUT_RECORD, KEY_EVENT,
    ReadConsoleInputW,
};

/// A reader of the console's events, which come at once and are not echoed.
pub struct Keyboard(io::Stdin);

impl Keyboard {
    /// Takes control of the keyboard. Returns `None` unless stdin is a console.
    pub fn take() -> Option<Self> {
        let stdin = io::stdin();
        if !stdin.is_terminal() {
            return None;
        }
        // SAFETY: the handle is ours.
        let is_console = unsafe { FlushConsoleInputBuffer(stdin.as_raw_handle()) } != 0;
        if is_console { Some(Self(stdin)) } else { None }
    }

    /// Returns the key that has been pressed, if there is one, and does not wait. Several keys at
    /// once are taken for text that was pasted by mistake, and are dropped.
    pub fn key(&self) -> Option<char> {
        let typed: Vec<u16> = self.waiting_events().iter().filter_map(typed_code_unit).collect();
        match typed[..] {
            [unit] => char::from_u32(u32::from(unit)),
            _ => None,
        }
    }

    fn waiting_events(&self) -> Vec<INPUT_RECORD> {
        let console = self.0.as_raw_handle();
        let mut count = 0;
        // SAFETY: the handle is ours, and the pointer is to a live local.
        unsafe { GetNumberOfConsoleInputEvents(console, &mut count) };
        let mut events = vec![INPUT_RECORD::default(); count as usize];
        if count > 0 {
            // SAFETY: the handle is ours, and the buffer holds `count` events.
            unsafe { ReadConsoleInputW(console, events.as_mut_ptr(), count, &mut count) };
        }
        events
    }
}

/// Returns the UTF-16 code unit that an event types, if it is the press of a key that types one.
fn typed_code_unit(event: &INPUT_RECORD) -> Option<u16> {
    if u32::from(event.EventType) != KEY_EVENT {
        return None;
    }
    // SAFETY: the event's type says that it holds a key.
    let key = unsafe { event.Event.KeyEvent };
    // SAFETY: the event came from the wide form of the call, so its character is Unicode.
    let unit = unsafe { key.uChar.UnicodeChar };
    if key.bKeyDown != 0 && unit != 0 { Some(unit) } else { None }
}

impl Drop for Keyboard {
    /// Drops the keys that are waiting. They were meant for us, and must not reach the next reader.
    fn drop(&mut self) {
        // SAFETY: the handle is ours.
        unsafe { FlushConsoleInputBuffer(self.0.as_raw_handle()) };
    }
}
