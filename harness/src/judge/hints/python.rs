//! Names the cure for the crashes that come from Python's own defaults.

use crate::compile::Program;
use crate::files::read_whole;
use crate::process::Run;

/// The hint for a failed run of `program`, if its traceback is one of those.
pub fn hint(program: &Program, run: &Run) -> Option<&'static str> {
    let stderr = String::from_utf8_lossy(&run.stderr);
    // An error that the program survived is not the last one.
    let last_error = stderr.lines().rfind(|line| is_error(line))?;
    if last_error.contains("Error: maximum recursion depth exceeded") {
        return Some(recursion_hint(program));
    }
    if last_error.starts_with("bdb.BdbQuit") {
        return Some("it stopped at a breakpoint; remove that, or use `judge debug`");
    }
    None
}

/// Whether a line is the last of a traceback, which starts with the exception's name.
fn is_error(line: &str) -> bool {
    let name = line.split(':').next().unwrap_or(line);
    !name.contains(' ') && (name.ends_with("Error") || name == "bdb.BdbQuit")
}

fn recursion_hint(program: &Program) -> &'static str {
    let source = read_whole(&program.source.files[0]).unwrap_or_default();
    let source = String::from_utf8_lossy(&source);
    let mut code = source.lines().map(|line| line.split('#').next().unwrap_or(line));
    if code.any(|line| line.contains("setrecursionlimit(")) {
        "unless it is endless, give `sys.setrecursionlimit` a larger number, before the recursion starts"
    } else {
        "Python allows about 1,000 nested calls; unless the recursion is endless, start with \
         `import sys; sys.setrecursionlimit(10**6)`"
    }
}
