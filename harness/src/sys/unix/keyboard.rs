//! Single keys from a terminal.

use std::io;

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::termios::{
    self, LocalModes, OptionalActions, QueueSelector, SpecialCodeIndex, Termios,
};

/// While this lives, keys come at once and are not echoed.
pub struct Keyboard {
    before: Termios,
}

impl Keyboard {
    /// `None` unless stdin is a terminal that this process has in the foreground.
    pub fn take() -> Option<Self> {
        termios::tcgetpgrp(io::stdin())
            .ok()
            .filter(|&group| group == rustix::process::getpgrp())?;
        let before = termios::tcgetattr(io::stdin()).ok()?;
        let mut modes = before.clone();
        modes.local_modes.remove(LocalModes::ICANON | LocalModes::ECHO);
        modes.special_codes[SpecialCodeIndex::VMIN] = 1;
        termios::tcsetattr(io::stdin(), OptionalActions::Flush, &modes).ok()?;
        Some(Self { before })
    }

    /// Does not wait. Text that is pasted by mistake comes all at once, and is no key.
    pub fn key(&self) -> Option<char> {
        let stdin = io::stdin();
        poll(&mut [PollFd::new(&stdin, PollFlags::IN)], Some(&Timespec::default()))
            .ok()
            .filter(|&ready| ready > 0)?;
        let mut typed = [0; 64];
        match rustix::io::read(&stdin, &mut typed).ok()? {
            1 => Some(typed[0].into()),
            _ => termios::tcflush(&stdin, QueueSelector::IFlush).ok().and(None),
        }
    }
}

impl Drop for Keyboard {
    fn drop(&mut self) {
        let _ = termios::tcsetattr(io::stdin(), OptionalActions::Now, &self.before);
    }
}
