//! Reads single keys from a terminal.

use std::io;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{
    self, LocalModes, OptionalActions, QueueSelector, SpecialCodeIndex, Termios,
};

/// Control of the terminal's input. While this lives, keys come at once and are not echoed.
pub struct Keyboard {
    /// The terminal's settings, which are put back when this is dropped.
    original_settings: Termios,
}

impl Keyboard {
    /// Takes control of the keyboard. Returns `None` unless stdin is a terminal that has this
    /// process in the foreground.
    pub fn take() -> Option<Self> {
        let stdin = io::stdin();
        let foreground_group = termios::tcgetpgrp(&stdin).ok()?;
        if foreground_group != rustix::process::getpgrp() {
            return None;
        }
        let original_settings = termios::tcgetattr(&stdin).ok()?;
        let mut settings = original_settings.clone();
        settings.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
        settings.special_codes[SpecialCodeIndex::VMIN] = 1;
        termios::tcsetattr(&stdin, OptionalActions::Flush, &settings).ok()?;
        Some(Self { original_settings })
    }

    /// Returns the key that has been pressed, if there is one, and does not wait. Several bytes at
    /// once are taken for text that was pasted by mistake, and are dropped.
    pub fn key(&self) -> Option<char> {
        let stdin = io::stdin();
        let no_wait = Timespec::default();
        let ready_count = poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&no_wait)).ok()?;
        if ready_count == 0 {
            return None;
        }
        let mut typed = [0; 64];
        let length = rustix::io::read(&stdin, &mut typed).ok()?;
        if length != 1 {
            let _ = termios::tcflush(&stdin, QueueSelector::IFlush);
            return None;
        }
        Some(char::from(typed[0]))
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &self.original_settings);
    }
}
