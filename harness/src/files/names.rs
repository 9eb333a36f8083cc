//! What a file's name says about it, and the order in which names are shown.

use std::cmp::Ordering;

/// The extensions of files that are never test data, whatever else their names say.
const OTHER_EXTENSIONS: &[&str] = &[
    "bak",
    "class",
    "desc",
    "download",
    "exe",
    "gch",
    "gz",
    "h",
    "hint",
    "hpp",
    "html",
    "ini",
    "interaction",
    "jpeg",
    "jpg",
    "lock",
    "log",
    "md",
    "orig",
    "pdf",
    "png",
    "pyc",
    "sh",
    "statement",
    "svg",
    "swp",
    "tex",
    "timing",
    "tmp",
    "toml",
    "xml",
    "yaml",
    "yml",
    "zip",
];

/// Returns true for a file or a folder that is left out of every listing: a hidden one, an editor's
/// backup, or one that an archiver or an interpreter has left behind.
pub fn is_ignored_file(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with(['~', '#'])
        || matches!(name, "__MACOSX" | "__pycache__")
}

/// Returns true if the name's extension shows that the file is not test data.
pub fn has_non_data_extension(name: &str) -> bool {
    let Some((_, extension)) = name.rsplit_once('.') else {
        return false;
    };
    OTHER_EXTENSIONS.iter().any(|other| extension.eq_ignore_ascii_case(other))
}

/// Compares names in natural order, in which `2` comes before `10`. Names that differ only in
/// leading zeros are in the order of their bytes.
pub fn natural_order(a: &str, b: &str) -> Ordering {
    sort_keys(a).cmp(sort_keys(b)).then(a.cmp(b))
}

/// The key of one piece of a name: either a whole number, or a single byte that is not a digit.
/// Keys compare by their fields, in this order.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SortKey<'a> {
    /// The byte, or `0` for any number.
    byte: u8,
    /// A number with more digits is larger.
    digit_count: usize,
    /// The number's digits, without leading zeros.
    digits: &'a [u8],
}

fn sort_keys(name: &str) -> impl Iterator<Item = SortKey<'_>> {
    let pieces = name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit());
    pieces.map(SortKey::of)
}

impl<'a> SortKey<'a> {
    fn of(piece: &'a [u8]) -> Self {
        if !piece[0].is_ascii_digit() {
            return Self { byte: piece[0], digit_count: 0, digits: &[] };
        }
        let leading_zeros = piece.iter().take_while(|&&digit| digit == b'0').count();
        let digits = &piece[leading_zeros..];
        Self { byte: b'0', digit_count: digits.len(), digits }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_with_or_without_zeros() {
        let mut names = ["b", "a10", "a-1", "a2", "a03", "10", "9", "010"];
        names.sort_by(|a, b| natural_order(a, b));
        assert_eq!(names, ["9", "010", "10", "a-1", "a2", "a03", "a10", "b"]);
    }
}
