//! Kotlin, in which a file's functions become a class that is named after the file.

use super::{EntryPoint, Family};

const FILE_STEM: &str = "Main";

pub struct Kotlin;

impl Family for Kotlin {
    fn entry_point(&self, sources: &[Vec<u8>]) -> Option<EntryPoint> {
        let class = class_of(&String::from_utf8_lossy(sources.first()?));
        Some(EntryPoint { file_stem: FILE_STEM.into(), class, is_public: true })
    }
}

/// Only the file's header can change it: annotations, and then the package.
fn class_of(source: &str) -> String {
    let mut class = format!("{FILE_STEM}Kt");
    let mut rest = skip_comments(source.trim_start_matches('\u{feff}'));
    while let Some(annotation) = rest.strip_prefix("@file:") {
        let name_end = annotation.find(|c| !is_in_name(c)).unwrap_or(annotation.len());
        let (name, after) = annotation.split_at(name_end);
        let (arguments, after) =
            after.strip_prefix('(').and_then(|text| text.split_once(')')).unwrap_or(("", after));
        if let Some(stated) = arguments.split('"').nth(1).filter(|_| name.ends_with("JvmName")) {
            class = stated.into();
        }
        rest = skip_comments(after);
    }
    match rest.strip_prefix("package").filter(|text| text.starts_with(char::is_whitespace)) {
        Some(text) => {
            let package = text.trim_start().split(|c| !is_in_name(c)).next().unwrap_or_default();
            format!("{}.{class}", package.replace('`', ""))
        }
        None => class,
    }
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || "_.`".contains(c)
}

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
