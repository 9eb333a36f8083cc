//! Finds the user's line in the stack trace of an uncaught exception.

use std::path::Path;

use crate::compile::{Program, source_map};
use crate::message::Place;

const PYTHON_TRACE: &str = "Traceback (most recent call last):";
const JVM_TRACE: &str = "Exception in thread ";

/// The innermost line of the user's in the last trace. Only a trace is read, because a solution's own
/// debugging output may name lines too.
pub fn find(program: &Program, stderr: &[u8]) -> Option<Place> {
    let stderr = String::from_utf8_lossy(&program.clean_stderr(stderr)).into_owned();
    let files = [&program.source.files[..], &program.included].concat();
    if let Some((_, trace)) = stderr.rsplit_once(PYTHON_TRACE) {
        return trace.lines().rev().find_map(|line| source_map::first_place(line, &files));
    }
    // The JVM names the copy that was compiled, and without its folder.
    let (_, trace) = stderr.rsplit_once(JVM_TRACE)?;
    let place_in = |frame: &str, original: &Path, copy: &Path| {
        let name = format!("({}", copy.file_name()?.to_str()?);
        let line = source_map::first_place(frame, &[name.into()])?.line_number()?;
        Some(Place::line(original, line))
    };
    trace.lines().find_map(|frame| {
        program.copies().iter().find_map(|(original, copy)| place_in(frame, original, copy))
    })
}
