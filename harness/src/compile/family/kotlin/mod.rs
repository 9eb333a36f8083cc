//! Kotlin, in which a file's functions become a class that is named after the file.

use super::{EntryPoint, Family, Layout, generic};

/// What the copy of a source is called.
const FILE_STEM: &str = "Main";

pub const FAMILY: Family = Family { layout: &Kotlin, ..generic::FAMILY };

struct Kotlin;

impl Layout for Kotlin {
    fn entry_point(&self, sources: &[Vec<u8>]) -> Option<EntryPoint> {
        let class = class_of(&String::from_utf8_lossy(sources.first()?));
        Some(EntryPoint { file_stem: FILE_STEM.into(), class, is_public: true })
    }
}

/// An annotation of the whole file, such as `@file:JvmName("Ferry")`.
struct FileAnnotation<'a> {
    name: &'a str,
    /// What stands between its parentheses.
    arguments: &'a str,
    /// The source after it.
    rest: &'a str,
}

impl<'a> FileAnnotation<'a> {
    /// Reads the annotation that a text starts with.
    fn read(text: &'a str) -> Option<Self> {
        let (name, rest) = split_name(text.strip_prefix("@file:")?);
        let in_parentheses = rest.strip_prefix('(').and_then(|inner| inner.split_once(')'));
        let (arguments, rest) = in_parentheses.unwrap_or(("", rest));
        Some(Self { name, arguments, rest })
    }
}

/// The full name of the class that holds a file's functions. Only the file's header can change it,
/// which has annotations first and then the package.
fn class_of(source: &str) -> String {
    let mut class = format!("{FILE_STEM}Kt");
    let mut rest = skip_comments(source.trim_start_matches('\u{feff}'));
    while let Some(annotation) = FileAnnotation::read(rest) {
        if annotation.name.ends_with("JvmName")
            && let Some(quoted) = annotation.arguments.split('"').nth(1)
        {
            class = quoted.into();
        }
        rest = skip_comments(annotation.rest);
    }
    if let Some(after_keyword) = rest.strip_prefix("package")
        && after_keyword.starts_with(char::is_whitespace)
    {
        let (package, _) = split_name(after_keyword.trim_start());
        return format!("{}.{class}", package.replace('`', ""));
    }
    class
}

/// Splits a text into the dotted name that it starts with, and the rest.
fn split_name(text: &str) -> (&str, &str) {
    let is_in_name = |c: char| c.is_alphanumeric() || "_.`".contains(c);
    text.split_at(text.find(|c| !is_in_name(c)).unwrap_or(text.len()))
}

/// Drops the white space and the comments that a text starts with.
fn skip_comments(mut text: &str) -> &str {
    loop {
        text = text.trim_start();
        let end = match text.get(..2) {
            Some("//" | "#!") => "\n",
            Some("/*") => "*/",
            _ => return text,
        };
        text = text[2..].split_once(end).map_or("", |(_, after)| after);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_class_follows_from_the_header_alone() {
        for (source, class) in [
            ("class Main\nfun main() {}", "MainKt"),
            ("// package a\n/*\npackage b\n*/ fun main() {}", "MainKt"),
            ("import a.b\nval s = \"\"\"\npackage c\"\"\"", "MainKt"),
            ("/* é */\npackage a.`in`;\nfun main() {}", "a.in.MainKt"),
            ("@file:Suppress(\"X\")\n@file:JvmName(\"Ferry\")\npackage a", "a.Ferry"),
        ] {
            assert_eq!(class_of(source), class, "{source}");
        }
    }
}
