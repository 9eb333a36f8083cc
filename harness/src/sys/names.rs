//! How paths are spelled, and which names a file can have.

use std::borrow::Cow;
use std::path::Path;

use super::{SYSTEM, System};

/// Returns a path's bytes with `/` between its parts, which every system accepts.
pub fn path_bytes(path: &Path) -> Cow<'_, [u8]> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if SYSTEM == System::Windows { plain_windows_path(bytes).into() } else { bytes.into() }
}

/// Spells the paths in a tool's output with `/`, so that they can be searched for. The length stays
/// the same, so a position in the result is also one in `text`.
pub fn with_slashes(text: &[u8]) -> Cow<'_, [u8]> {
    if SYSTEM == System::Windows { replace_backslashes(text).into() } else { text.into() }
}

fn replace_backslashes(text: &[u8]) -> Vec<u8> {
    text.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect()
}

/// Spells a Windows path with `/`, and without the prefix that `canonicalize` adds.
fn plain_windows_path(path: &[u8]) -> Vec<u8> {
    if let Some(after_prefix) = path.strip_prefix(br"\\?\UNC") {
        // `\\?\UNC\host\share` stands for `\\host\share`.
        return replace_backslashes(&[br"\", after_prefix].concat());
    }
    replace_backslashes(path.strip_prefix(br"\\?\").unwrap_or(path))
}

/// Returns true if a file or a folder can have this name, which is one part of a path.
pub fn is_usable_name(name: &str) -> bool {
    SYSTEM != System::Windows || is_usable_on_windows(name)
}

fn is_usable_on_windows(name: &str) -> bool {
    let has_forbidden_ending = name.ends_with(['.', ' ']);
    let has_forbidden_character = name.contains(['<', '>', ':', '"', '|', '?', '*']);
    !has_forbidden_ending && !has_forbidden_character && !is_windows_device(name)
}

/// Returns true for a name such as `con` or `com1.txt`, which Windows takes for a device.
fn is_windows_device(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default();
    let stem = stem.trim_end().to_ascii_uppercase();
    match stem.as_bytes() {
        b"CON" | b"PRN" | b"AUX" | b"NUL" => true,
        [port @ .., b'1'..=b'9'] => port == b"COM" || port == b"LPT",
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_get_slashes_and_lose_their_prefix() {
        let examples =
            [(r"a\b/c", "a/b/c"), (r"\\?\C:\a", "C:/a"), (r"\\?\UNC\host\a", "//host/a")];
        for (path, shown) in examples {
            assert_eq!(plain_windows_path(path.as_bytes()), shown.as_bytes());
        }
    }

    #[test]
    fn windows_refuses_devices_and_some_signs() {
        for name in ["con", "aux.in", "Nul.tar.gz", "com1", "a:b", "a?", "a.", "a "] {
            assert!(!is_usable_on_windows(name), "{name}");
        }
        for name in ["contest", "a.con", "com", "com10", "a b.in"] {
            assert!(is_usable_on_windows(name), "{name}");
        }
    }
}
