//! Waits for stdin in a way that can be given up, where Windows allows that.

use std::time::Duration;

/// Always returns `None`, for "there is no telling". A console signals every key and mouse event,
/// while a read of it returns only at the end of a line.
pub fn wait_for_stdin(_timeout: Duration) -> Option<bool> {
    None
}
