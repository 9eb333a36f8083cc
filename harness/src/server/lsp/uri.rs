//! Turns the protocol's `file:` addresses into paths, and back.

use std::path::{Path, PathBuf};

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, percent_encode};
use serde_json::Value;

use crate::sys::{self, SYSTEM, System};

const ESCAPED: &AsciiSet =
    &NON_ALPHANUMERIC.remove(b'/').remove(b':').remove(b'-').remove(b'.').remove(b'_').remove(b'~');

/// The path of a file on this machine. An unsaved buffer or a remote file has none.
pub fn to_path(uri: &Value) -> Option<PathBuf> {
    let rest = uri.as_str()?.strip_prefix("file://")?;
    let rest = rest.strip_prefix("localhost").unwrap_or(rest);
    let text = percent_decode_str(rest).decode_utf8().ok()?;
    let path = match (SYSTEM, text.strip_prefix('/')) {
        (System::Windows, Some(on_drive)) => on_drive.to_owned(),
        (System::Windows, None) => format!("//{text}"),
        (_, _) => text.into_owned(),
    };
    let path: PathBuf = Path::new(&path).components().collect();
    path.is_absolute().then_some(path)
}

pub fn of(path: &Path) -> String {
    let bytes = sys::path_bytes(path);
    let encoded = percent_encode(&bytes, ESCAPED).to_string();
    match encoded.strip_prefix("//") {
        Some(shared) => format!("file://{shared}"),
        None => format!("file:///{}", encoded.trim_start_matches('/')),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(200))]

        #[test]
        fn a_path_comes_back_as_it_was(name in "[a-z][a-z %#?+&é树]{0,12}") {
            let path = std::env::temp_dir().join(name);
            prop_assert_eq!(to_path(&of(&path).into()), Some(path));
        }
    }

    #[test]
    fn only_a_file_has_a_path() {
        assert_eq!(to_path(&"untitled:Untitled-1".into()), None);
        assert_eq!(to_path(&"git:/a.cpp?ref".into()), None);
    }
}
