//! Puts into words what the sanitizers and the standard libraries print when a check fails.

use crate::compile::family::ReportReader;

/// The address sanitizer reports an abort too, so it comes after all that can cause one.
pub const REPORT_READERS: &[ReportReader] = &[
    ("runtime error: ", undefined_behaviour),
    ("\nError: ", misuse_of_container),
    (": Assertion ", failed_assertion),
    ("libc++ Hardening assertion ", misuse_of_clangs_library),
    (": assertion ", misuse_of_clangs_library),
    ("Assertion failed: ", failed_assertion_with_place),
    ("uncaught exception of type ", uncaught_exception_of_clangs_library),
    ("terminate called after throwing an instance of ", uncaught_exception),
    ("ERROR: AddressSanitizer: ", memory_error),
];

fn undefined_behaviour(report: &str) -> Option<String> {
    report.lines().next().map(String::from)
}

/// The debug mode of GCC's library describes the misuse in the report's first paragraph.
fn misuse_of_container(report: &str) -> Option<String> {
    let paragraph = report.split("\n\n").next()?;
    Some(paragraph.trim_end_matches('.').to_owned())
}

fn failed_assertion(report: &str) -> Option<String> {
    let line = report.lines().next()?;
    // These are the assertions of GCC's library outside its debug mode.
    if line.contains("__n < this->size()") || line.contains("__pos <= size()") {
        return Some("index out of bounds".into());
    }
    if line.contains("!this->empty()") {
        return Some("access to an element of an empty container".into());
    }
    Some(format!("assertion {}", line.trim_end_matches('.')))
}

/// Clang's library gives the condition that failed, and then what that means.
fn misuse_of_clangs_library(report: &str) -> Option<String> {
    let (_, meaning) = report.lines().next()?.split_once(" failed: ")?;
    Some(meaning.to_owned())
}

/// The C libraries of macOS and Windows put the function and the file after the condition.
fn failed_assertion_with_place(report: &str) -> Option<String> {
    let line = report.lines().next()?;
    let (condition, _) = line.rsplit_once(", function ").or_else(|| line.rsplit_once(", file "))?;
    Some(format!("assertion {condition} failed"))
}

fn uncaught_exception_of_clangs_library(report: &str) -> Option<String> {
    let kind = report.lines().next()?.split(": ").next()?;
    Some(format!("uncaught '{kind}'"))
}

fn uncaught_exception(report: &str) -> Option<String> {
    let kind = report.lines().next()?;
    Some(format!("uncaught {kind}"))
}

fn memory_error(report: &str) -> Option<String> {
    let words = match report.split([' ', ':', '\n']).next()? {
        "SEGV" => "invalid memory access".into(),
        "FPE" => "division by zero".into(),
        "ABRT" => "abort".into(),
        kind => kind.replace('-', " "),
    };
    Some(words)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reports_of_macos_and_windows_are_read() {
        for (stderr, expected) in [
            (
                "vector.h:406: libc++ Hardening assertion __n < size() failed: vector[] index out of bounds",
                "vector[] index out of bounds",
            ),
            (
                "vector:1393: assertion __n < size() failed: vector[] index out of bounds",
                "vector[] index out of bounds",
            ),
            (
                "Assertion failed: (n > 0), function main, file a.cpp, line 3.",
                "assertion (n > 0) failed",
            ),
            ("Assertion failed: n > 0, file a.cpp, line 3", "assertion n > 0 failed"),
            (
                "libc++abi: terminating due to uncaught exception of type std::out_of_range: vector",
                "uncaught 'std::out_of_range'",
            ),
        ] {
            let stderr = format!("{stderr}\nERROR: AddressSanitizer: ABRT on unknown address");
            let words =
                REPORT_READERS.iter().find_map(|(sign, read)| read(stderr.split_once(sign)?.1));
            assert_eq!(words.as_deref(), Some(expected));
        }
    }
}
