//! How paths are spelled, and which names a file can have.

use std::borrow::Cow;
use std::path::Path;

use super::{SYSTEM, System};

/// With `/` between its parts, which every system accepts.
pub fn path_bytes(path: &Path) -> Cow<'_, [u8]> {
    let bytes = path.as_os_str().as_encoded_bytes();
    if SYSTEM == System::Windows { plain_path(bytes).into() } else { bytes.into() }
}

/// Of the same length, for finding paths in a tool's words.
pub fn with_slashes(text: &[u8]) -> Cow<'_, [u8]> {
    if SYSTEM == System::Windows { turn_slashes(text).into() } else { text.into() }
}

fn turn_slashes(text: &[u8]) -> Vec<u8> {
    text.iter().map(|&byte| if byte == b'\\' { b'/' } else { byte }).collect()
}

/// Without the prefix that `canonicalize` adds.
fn plain_path(path: &[u8]) -> Vec<u8> {
    let plain = match path.strip_prefix(br"\\?\") {
        Some(rest) => {
            rest.strip_prefix(b"UNC").map_or(rest.into(), |share| [br"\", share].concat())
        }
        None => path.to_vec(),
    };
    turn_slashes(&plain)
}

/// For one part of a path.
pub fn is_usable_name(name: &str) -> bool {
    SYSTEM != System::Windows || is_usable_on_windows(name)
}

fn is_usable_on_windows(name: &str) -> bool {
    let stem = name.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
    let is_device = match stem.as_bytes() {
        b"CON" | b"PRN" | b"AUX" | b"NUL" => true,
        [port @ .., b'1'..=b'9'] => port == b"COM" || port == b"LPT",
        _ => false,
    };
    !is_device && !name.ends_with(['.', ' ']) && !name.contains(['<', '>', ':', '"', '|', '?', '*'])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn windows_paths_get_slashes_and_lose_their_prefix() {
        for (path, shown) in
            [(r"a\b/c", "a/b/c"), (r"\\?\C:\a", "C:/a"), (r"\\?\UNC\host\a", "//host/a")]
        {
            assert_eq!(plain_path(path.as_bytes()), shown.as_bytes());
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
