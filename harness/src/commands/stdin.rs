//! Reads what the user types in a way that Ctrl-C can end.

use std::io::{self, BufRead, BufReader, Read};

use anyhow::{Context, Result};

use crate::process::{CANCEL_LATENCY, Interrupt, OnInterrupt};
use crate::{report, sys};

/// With a buffer this large, the standard library's own stays empty. Text that waited there would
/// not show when the system is asked whether stdin has any.
const BUFFER: usize = 64 << 10;

struct InterruptibleStdin<'a>(&'a Interrupt);

/// The process's stdin. A read fails as soon as the user presses Ctrl-C.
pub fn reader(interrupt: &Interrupt) -> impl BufRead {
    BufReader::with_capacity(BUFFER, InterruptibleStdin(interrupt))
}

/// Asks a yes-or-no question, to which anything but yes is no.
pub fn confirm(interrupt: &Interrupt, question: &str) -> Result<bool> {
    report::prompt(&format!("{question} [y/N] "));
    let mut reply = String::new();
    reader(interrupt).read_line(&mut reply).context("cannot read the reply")?;
    Ok(matches!(reply.trim().to_lowercase().as_str(), "y" | "yes"))
}

impl Read for InterruptibleStdin<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        loop {
            self.0.token().check().map_err(io::Error::other)?;
            match sys::wait_for_stdin(CANCEL_LATENCY) {
                Some(false) => {}
                Some(true) => return io::stdin().read(buffer),
                // This read cannot be given up, so Ctrl-C has to end the process.
                None => {
                    let _exits = self.0.set_action(OnInterrupt::Exit);
                    return io::stdin().read(buffer);
                }
            }
        }
    }
}
