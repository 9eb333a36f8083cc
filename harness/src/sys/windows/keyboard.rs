//! Single keys from a console.

use std::io::{self, IsTerminal};
use std::os::windows::io::AsRawHandle;

use windows_sys::Win32::System::Console::{
    FlushConsoleInputBuffer, GetNumberOfConsoleInputEvents, INPUT_RECORD, KEY_EVENT,
    ReadConsoleInputW,
};

/// Reads the console's events, which come at once and are not echoed.
pub struct Keyboard(io::Stdin);

impl Keyboard {
    /// `None` unless stdin is a console.
    pub fn take() -> Option<Self> {
        let stdin = Some(io::stdin()).filter(IsTerminal::is_terminal)?;
        // SAFETY: the handle is ours.
        (unsafe { FlushConsoleInputBuffer(stdin.as_raw_handle()) } != 0).then_some(Self(stdin))
    }

    /// Does not wait. Text that is pasted by mistake comes all at once, and is no key.
    pub fn key(&self) -> Option<char> {
        let (console, mut count) = (self.0.as_raw_handle(), 0);
        // SAFETY: the handle is ours, the buffer holds `count` events, and a key's event is of that kind.
        let typed: Vec<u16> = unsafe {
            GetNumberOfConsoleInputEvents(console, &mut count);
            let mut events = vec![INPUT_RECORD::default(); count as usize];
            if count > 0 {
                ReadConsoleInputW(console, events.as_mut_ptr(), count, &mut count);
            }
            let keys = events.iter().filter(|event| u32::from(event.EventType) == KEY_EVENT);
            let presses = keys.map(|event| event.Event.KeyEvent).filter(|key| key.bKeyDown != 0);
            presses.map(|key| key.uChar.UnicodeChar).filter(|&unit| unit != 0).collect()
        };
        if let [unit] = typed[..] { char::from_u32(unit.into()) } else { None }
    }
}

impl Drop for Keyboard {
    /// Keys that were meant for us must not reach the next reader.
    fn drop(&mut self) {
        // SAFETY: the handle is ours.
        unsafe { FlushConsoleInputBuffer(self.0.as_raw_handle()) };
    }
}
