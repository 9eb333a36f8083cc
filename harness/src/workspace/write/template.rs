//! What a new file starts from: the user's template or ours, with its placeholders filled in.

use std::path::Path;

use anyhow::Result;

use super::is_taken;
use super::text_format::without_utf16;
use crate::files::{Root, read_whole, user_folders};
use crate::settings::Language;

/// One of the files in `assets/templates/`.
struct BuiltIn {
    /// The file's name without its extension: `template` for a solution, or else a helper's role.
    stem: &'static str,
    extension: &'static str,
    /// If this is set, only the built-in language of that name uses the template. In a user's own
    /// table, an ambiguous extension may stand for quite another language.
    only_for: Option<&'static str>,
    text: &'static str,
}

/// Makes a [`BuiltIn`] from a file's stem, its extension, and its `only_for`.
macro_rules! built_in {
    ($stem:literal, $extension:literal, $only_for:expr) => {
        BuiltIn {
            stem: $stem,
            extension: $extension,
            only_for: $only_for,
            text: include_str!(concat!("../../../assets/templates/", $stem, ".", $extension)),
        }
    };
}

const BUILT_IN: &[BuiltIn] = &[
    built_in!("template", "rs", None),
    built_in!("template", "cpp", None),
    built_in!("template", "c", None),
    built_in!("template", "py", None),
    built_in!("template", "java", None),
    built_in!("checker", "rs", None),
    built_in!("checker", "cpp", None),
    built_in!("checker", "c", None),
    built_in!("checker", "py", None),
    built_in!("checker", "java", None),
    built_in!("interactor", "rs", None),
    built_in!("interactor", "cpp", None),
    built_in!("interactor", "c", None),
    built_in!("interactor", "py", None),
    built_in!("interactor", "java", None),
    built_in!("generator", "rs", None),
    built_in!("generator", "cpp", None),
    built_in!("generator", "c", None),
    built_in!("generator", "py", None),
    built_in!("generator", "java", None),
    built_in!("template", "go", Some("go")),
    built_in!("template", "kt", Some("kotlin")),
    built_in!("template", "cs", Some("csharp")),
    built_in!("template", "js", Some("javascript")),
    built_in!("template", "hs", Some("haskell")),
    built_in!("template", "ml", Some("ocaml")),
    built_in!("template", "rb", Some("ruby")),
    built_in!("template", "d", Some("d")),
    built_in!("template", "pas", Some("pascal")),
];

/// What opens or closes a comment or a string in some language, or means something within one, and
/// what is put in its place.
const DELIMITERS: [(&str, &str); 15] = [
    ("\\", "/"),
    ("`", "'"),
    ("\"", "'"),
    ("'''", "'"),
    ("*/", "* /"),
    ("/*", "/ *"),
    ("*)", "* )"),
    ("(*", "( *"),
    ("{", "("),
    ("}", ")"),
    ("+/", "+ /"),
    ("/+", "/ +"),
    ("??/", "?? /"),
    // Python and Ruby take "Run-length encoding: easy" in a first comment for the file's encoding.
    ("coding:", "coding :"),
    ("coding=", "coding ="),
];

/// The content of a template file.
pub struct Template(Vec<u8>);

/// What the placeholders stand for in one new file.
pub struct Placeholders<'a> {
    pub id: &'a str,
    /// The problem's title. If it has none, the id is used.
    pub name: Option<&'a str>,
    pub url: Option<&'a str>,
}

#[derive(Clone, Copy)]
enum Placeholder {
    Id,
    Name,
    Url,
    Date,
}

impl Placeholder {
    const ALL: [Self; 4] = [Self::Id, Self::Name, Self::Url, Self::Date];
    /// What every placeholder starts with.
    const PREFIX: &str = "{{judge.";

    fn spelling(self) -> &'static [u8] {
        match self {
            Self::Id => b"{{judge.id}}",
            Self::Name => b"{{judge.name}}",
            Self::Url => b"{{judge.url}}",
            Self::Date => b"{{judge.date}}",
        }
    }

    fn value(self, values: &Placeholders) -> String {
        match self {
            Self::Id => values.id.into(),
            Self::Name => values.name.unwrap_or(values.id).into(),
            Self::Url => values.url.unwrap_or_default().into(),
            Self::Date => jiff::ZonedDateTime::now().date().to_string(),
        }
    }
}

/// A run of a template's literal text.
struct Piece<'a> {
    text: &'a [u8],
    /// Where in the template the text ends.
    end: usize,
    /// The placeholder after the text. Only the last piece has none.
    placeholder: Option<Placeholder>,
}

impl Template {
    /// The nearest `template.EXT` in or above the problem's folder, or else the built-in template,
    /// or else an empty one.
    pub fn for_solution(root: &Root, folder: &Path, language: &Language) -> Result<Self> {
        let users_own = user_folders::configuration().ok();
        for folder in root.ancestors(folder).chain(users_own.as_deref()) {
            for extension in template_extensions(language) {
                let path = folder.join(format!("template.{extension}"));
                if is_taken(&path) {
                    return Ok(Self(without_utf16(read_whole(&path)?)));
                }
            }
        }
        Ok(Self::built_in("template", language).unwrap_or(Self(Vec::new())))
    }

    /// The template `STEM.EXT` that ships inside the binary, if there is one for the language.
    pub fn built_in(stem: &str, language: &Language) -> Option<Self> {
        let found = BUILT_IN.iter().find(|file| file.stem == stem && file.serves(language))?;
        Some(Self(found.text.into()))
    }

    /// The content of a new file.
    pub fn filled(&self, values: &Placeholders) -> Vec<u8> {
        let mut content = Vec::new();
        for piece in self.pieces() {
            content.extend(piece.text);
            if let Some(placeholder) = piece.placeholder {
                let value = safe_in_comment(&placeholder.value(values));
                let value = safe_after(&self.0[..piece.end], value);
                content.extend(value.bytes());
            }
        }
        content
    }

    /// Whether a file's content is this template, with any text but a line break in place of each
    /// placeholder.
    pub fn is_origin_of(&self, content: &[u8]) -> bool {
        let pieces = self.pieces();
        let Some(mut rest) = content.strip_prefix(pieces[0].text) else { return false };
        // Each further piece follows a placeholder, so `rest` starts with that placeholder's value.
        for piece in &pieces[1..] {
            let is_last = piece.placeholder.is_none();
            let value_length = if is_last {
                rest.strip_suffix(piece.text).map(<[u8]>::len)
            } else {
                memchr::memmem::find(rest, piece.text)
            };
            let Some(value_length) = value_length else { return false };
            if rest[..value_length].contains(&b'\n') {
                return false;
            }
            rest = &rest[value_length + piece.text.len()..];
        }
        rest.is_empty()
    }

    /// Splits the template at its placeholders. There is always at least one piece.
    fn pieces(&self) -> Vec<Piece<'_>> {
        let mut pieces = Vec::new();
        let mut piece_start = 0;
        for offset in memchr::memmem::find_iter(&self.0, Placeholder::PREFIX) {
            let is_here = |known: &Placeholder| self.0[offset..].starts_with(known.spelling());
            let Some(placeholder) = Placeholder::ALL.into_iter().find(is_here) else { continue };
            let text = &self.0[piece_start..offset];
            pieces.push(Piece { text, end: offset, placeholder: Some(placeholder) });
            piece_start = offset + placeholder.spelling().len();
        }
        pieces.push(Piece { text: &self.0[piece_start..], end: self.0.len(), placeholder: None });
        pieces
    }
}

impl BuiltIn {
    fn serves(&self, language: &Language) -> bool {
        let is_allowed = match self.only_for {
            Some(name) => language.is_built_in && language.name == name,
            None => true,
        };
        is_allowed && template_extensions(language).contains(&self.extension)
    }
}

/// The extensions that a language's templates can have. The extension for submitting is among them,
/// so that PyPy starts from Python's templates.
fn template_extensions(language: &Language) -> Vec<&str> {
    let mut extensions: Vec<_> = language.extensions.iter().map(String::as_str).collect();
    if let Some(extension) = &language.submit_extension {
        extensions.push(extension);
    }
    extensions
}

/// Changes a text so that it cannot end the comment or the string that it is put in. That matters
/// because a problem's title comes from a web page.
fn safe_in_comment(text: &str) -> String {
    let may_end_line = |c: char| c.is_control() || c == '\u{2028}' || c == '\u{2029}';
    let mut text = text.replace(may_end_line, " ");
    // One replacement can form another delimiter, so they are repeated until none is left.
    while let Some((delimiter, substitute)) =
        DELIMITERS.iter().find(|(delimiter, _)| text.contains(delimiter))
    {
        text = text.replace(delimiter, substitute);
    }
    // The first or the last character could form a delimiter with the template's own text.
    if text.starts_with(['/', '*', ')', '\'']) {
        text.insert(0, ' ');
    }
    if text.ends_with(['*', '\'', '(', '-', '+']) {
        text.push(' ');
    }
    text
}

/// Changes the characters that are harmless in a comment, but not in a string, if the template's
/// text before the placeholder may have opened one.
fn safe_after(template_so_far: &[u8], mut text: String) -> String {
    if template_so_far.contains(&b'\'') {
        text = text.replace('\'', "’");
    }
    // Kotlin and Ruby read a variable's name after a `$` in a string.
    if template_so_far.contains(&b'"') {
        text = text.replace('$', "$ ");
    }
    text
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    const RISKY_TITLE: &str = r#"(\*|/|\\|"|'|\n|a|\{\{judge.id\}\}){0,12}"#;

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn no_title_breaks_out_and_the_result_is_still_known(name in RISKY_TITLE) {
            let template = Template(b"/*{{judge.name}}*/ {{other}} {{judge.id}}\n".to_vec());
            let filled = template.filled(&Placeholders { id: "id", name: Some(&name), url: None });
            let text = String::from_utf8(filled).unwrap();
            let (_comment, after_comment) = text[2..].split_once("*/").unwrap();
            prop_assert_eq!(after_comment, " {{other}} id\n");
            prop_assert!(!text.contains(['\\', '"']));
            prop_assert_eq!(text.lines().count(), 1);

            let edited = text.clone() + "\n";
            prop_assert!(template.is_origin_of(text.as_bytes()));
            prop_assert!(!template.is_origin_of(edited.as_bytes()));
        }
    }
}
