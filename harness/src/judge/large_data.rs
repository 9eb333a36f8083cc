//! Copies and compares large texts on two cores.
//!
//! Most large cases are saved cleanly, and most outputs are identical to their answers. These short
//! cuts serve only those. Each gives up as soon as it meets anything else, and the plain way, which
//! reads the clean form as one stream, then does the work.

use std::fs::File;
use std::io::{self, Seek};
use std::ops::Range;
use std::path::Path;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::thread;

use crate::files::{open_plain, text};
use crate::sys;
use crate::units::Bytes;

/// A smaller text is not worth a thread, and a larger one would keep Ctrl-C waiting.
pub const SIZES: Range<Bytes> = Bytes::mib(2)..Bytes::mib(512);
const PIECE_SIZE: u64 = 128 << 10;

/// Copies a file that is already in its clean form. Returns `None` for any other.
///
/// The copy is in the system's temporary folder, where the kernel can fill it, or even share the
/// original's blocks, without the bytes passing through us. That folder may be full, which is no error.
pub fn copy_if_clean(path: &Path) -> Option<File> {
    // Each thread has the file open by itself, since on some systems any read moves the position.
    let (mut original, size) = open_plain(path).ok()?;
    let (checked, _) = open_plain(path).ok()?;
    let is_given_up = AtomicBool::new(false);
    let is_clean = |range| all_pieces_pass(&checked, size, range, &is_given_up, |_, _| true);
    if !is_clean(0..PIECE_SIZE.min(size.0)) {
        return None;
    }
    let mut copy = tempfile::tempfile().ok()?;
    let copy_whole = || io::copy(&mut original, &mut copy).is_ok_and(|length| length == size.0);
    if !both_hold(copy_whole, || is_clean(0..size.0)) {
        return None;
    }
    copy.rewind().ok()?;
    Some(copy)
}

/// Whether an answer is in its clean form, and an output of the same size has the same bytes.
pub fn are_identical(answer: &File, output: &File, size: Bytes) -> bool {
    let is_given_up = AtomicBool::new(false);
    let are_equal_in = |range| {
        let mut buffer = vec![0; PIECE_SIZE as usize];
        all_pieces_pass(answer, size, range, &is_given_up, |expected, offset| {
            let got = &mut buffer[..expected.len()];
            sys::read_exact_at(output, got, offset).is_ok() && got == expected
        })
    };
    let middle = size.0 / 2;
    both_hold(|| are_equal_in(0..middle), || are_equal_in(middle..size.0))
}

/// Whether each piece in a range of a file is in its clean form, and passes `test`, which also gets
/// its offset. A piece that fails sets `is_given_up`, which stops any other thread.
fn all_pieces_pass(
    file: &File,
    size: Bytes,
    range: Range<u64>,
    is_given_up: &AtomicBool,
    mut test: impl FnMut(&[u8], u64) -> bool,
) -> bool {
    let mut buffer = vec![0; PIECE_SIZE as usize];
    for offset in range.clone().step_by(PIECE_SIZE as usize) {
        let piece = &mut buffer[..PIECE_SIZE.min(range.end - offset) as usize];
        let passes = !is_given_up.load(Relaxed)
            && sys::read_exact_at(file, piece, offset).is_ok()
            && text::is_clean_piece(piece, offset, size)
            && test(piece, offset);
        if !passes {
            is_given_up.store(true, Relaxed);
            return false;
        }
    }
    true
}

/// Runs two checks at once. Returns false if either fails, or if there is no thread to be had.
fn both_hold(first: impl FnOnce() -> bool, second: impl FnOnce() -> bool + Send) -> bool {
    thread::scope(|scope| {
        let Ok(second) = thread::Builder::new().spawn_scoped(scope, second) else { return false };
        let first = first();
        second.join().expect("no thread panics") && first
    })
}
