//! What a new file starts from: the user's template or ours, with its placeholders filled in.

use std::path::Path;

use anyhow::Result;

use super::is_taken;
use crate::files::{Root, read_whole};
use crate::settings::Language;

/// Ours, by file name.
macro_rules! built_in {
    ($($stem:literal),+) => {
        [$(built_in!($stem "rs"), built_in!($stem "cpp"), built_in!($stem "c"), built_in!($stem "py"), built_in!($stem "java")),+]
    };
    ($stem:literal $extension:literal) => {
        ($stem, $extension, include_str!(concat!("../../../assets/templates/", $stem, ".", $extension)))
    };
}

const BUILT_IN: [(&str, &str, &str); 20] =
    built_in!("template", "checker", "interactor", "generator");
/// The templates that serve only the built-in language of the given name.
const OF_ONE_LANGUAGE: [(&str, (&str, &str, &str)); 9] = [
    ("go", built_in!("template" "go")),
    ("kotlin", built_in!("template" "kt")),
    ("csharp", built_in!("template" "cs")),
    ("javascript", built_in!("template" "js")),
    ("haskell", built_in!("template" "hs")),
    ("ocaml", built_in!("template" "ml")),
    ("ruby", built_in!("template" "rb")),
    ("d", built_in!("template" "d")),
    ("pascal", built_in!("template" "pas")),
];
const PLACEHOLDERS: [&str; 4] =
    ["{{judge.id}}", "{{judge.name}}", "{{judge.url}}", "{{judge.date}}"];
/// What opens or closes a comment or a string in some language, and what stands in for it.
const DELIMITERS: [(&str, &str); 12] = [
    ("\\", "/"),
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
];

pub struct Template(Vec<u8>);

/// What the placeholders stand for.
pub struct Facts<'a> {
    pub id: &'a str,
    pub name: Option<&'a str>,
    pub url: Option<&'a str>,
}

impl Template {
    /// The nearest `template.EXT` above the problem's folder, or else ours.
    pub fn for_solution(root: &Root, folder: &Path, language: &Language) -> Result<Self> {
        let names = |folder: &Path| {
            extensions(language)
                .map(|extension| folder.join(format!("template.{extension}")))
                .collect::<Vec<_>>()
        };
        match root.ancestors(folder).flat_map(names).find(|path| is_taken(path)) {
            Some(own) => read_whole(&own).map(Self),
            None => Ok(Self::built_in("template", language).unwrap_or(Self(Vec::new()))),
        }
    }

    pub fn built_in(stem: &str, language: &Language) -> Option<Self> {
        // In a user's own table, the same extension may stand for another language.
        let own = OF_ONE_LANGUAGE
            .iter()
            .filter(|(name, _)| language.is_built_in && *name == language.name)
            .map(|(_, template)| template);
        let found = BUILT_IN.iter().chain(own).find(|(own, extension, _)| {
            *own == stem && extensions(language).any(|other| other == extension)
        });
        found.map(|(.., text)| Self(text.as_bytes().to_vec()))
    }

    pub fn filled(&self, facts: &Facts) -> Vec<u8> {
        let today = jiff::ZonedDateTime::now().date().to_string();
        let values =
            [facts.id, facts.name.unwrap_or(facts.id), facts.url.unwrap_or_default(), &today]
                .map(harmless);
        let pieces = self.pieces().into_iter().flat_map(|(text, placeholder)| {
            [text, placeholder.map_or(&[][..], |index| values[index].as_bytes())]
        });
        pieces.collect::<Vec<_>>().concat()
    }

    /// Whether a file is this template, with anything on the line in place of each placeholder.
    pub fn is_origin_of(&self, mut content: &[u8]) -> bool {
        let mut may_skip = false;
        for (text, placeholder) in self.pieces() {
            let at = match (may_skip, placeholder) {
                (false, _) => Some(0),
                (true, Some(_)) => memchr::memmem::find(content, text),
                (true, None) => content.len().checked_sub(text.len()),
            };
            let Some(at) =
                at.filter(|&at| content[at..].starts_with(text) && !content[..at].contains(&b'\n'))
            else {
                return false;
            };
            (content, may_skip) = (&content[at + text.len()..], true);
        }
        content.is_empty()
    }

    /// Each run of text, with the index of the placeholder after it.
    fn pieces(&self) -> Vec<(&[u8], Option<usize>)> {
        let (mut pieces, mut done) = (Vec::new(), 0);
        for at in memchr::memmem::find_iter(&self.0, "{{judge.") {
            if let Some(index) =
                PLACEHOLDERS.iter().position(|name| self.0[at..].starts_with(name.as_bytes()))
            {
                pieces.push((&self.0[done..at], Some(index)));
                done = at + PLACEHOLDERS[index].len();
            }
        }
        pieces.push((&self.0[done..], None));
        pieces
    }
}

/// PyPy starts from Python's templates.
fn extensions(language: &Language) -> impl Iterator<Item = &String> {
    language.extensions.iter().chain(&language.submit_extension)
}

/// A title comes from a web page, and must not end the comment that it is put in.
fn harmless(text: &str) -> String {
    let mut text =
        text.replace(|c: char| c.is_control() || c == '\u{2028}' || c == '\u{2029}', " ");
    while let Some((delimiter, substitute)) =
        DELIMITERS.iter().find(|(delimiter, _)| text.contains(delimiter))
    {
        text = text.replace(delimiter, substitute);
    }
    // At its ends, it could join up with the template's own text.
    let pad = |is_risky: bool| if is_risky { " " } else { "" };
    format!(
        "{}{text}{}",
        pad(text.starts_with(['/', '*', ')', '\''])),
        pad(text.ends_with(['*', '\'', '(', '-', '+']))
    )
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn no_title_breaks_out_and_the_result_is_still_known(name in r#"(\*|/|\\|"|'|\n|a|\{\{judge.id\}\}){0,12}"#) {
            let template = Template(b"/*{{judge.name}}*/ {{other}} {{judge.id}}\n".to_vec());
            let filled = template.filled(&Facts { id: "id", name: Some(&name), url: None });
            let text = String::from_utf8(filled.clone()).unwrap();
            prop_assert_eq!(text[2..].split_once("*/").unwrap().1, " {{other}} id\n");
            prop_assert!(!text.contains(['\\', '"']) && text.lines().count() == 1);
            prop_assert!(template.is_origin_of(&filled) && !template.is_origin_of(&[&filled[..], b"\n"].concat()));
        }
    }
}
