//! What a file's name says about it.

/// Files that are no test data whatever else their names say.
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

/// Hidden files, editors' backups, and what archivers and interpreters leave behind.
pub fn is_ignored_file(name: &str) -> bool {
    name.starts_with('.')
        || name.ends_with(['~', '#'])
        || matches!(name, "__MACOSX" | "__pycache__")
}

pub fn has_other_extension(name: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, ext)| {
        OTHER_EXTENSIONS.iter().any(|other| ext.eq_ignore_ascii_case(other))
    })
}

/// The order in which 2 comes before 10.
pub fn natural(a: &str, b: &str) -> std::cmp::Ordering {
    fn runs(name: &str) -> impl Iterator<Item = (u8, usize, &[u8])> {
        name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| {
            if !run[0].is_ascii_digit() {
                return (run[0], 0, run);
            }
            let number = &run[run.iter().take_while(|&&digit| digit == b'0').count()..];
            (b'0', number.len(), number)
        })
    }
    runs(a).cmp(runs(b)).then(a.cmp(b))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn numbers_sort_by_value_with_or_without_zeros() {
        let mut names = ["b", "a10", "a-1", "a2", "a03", "10", "9", "010"];
        names.sort_by(|a, b| natural(a, b));
        assert_eq!(names, ["9", "010", "10", "a-1", "a2", "a03", "a10", "b"]);
    }
}
