//! The names that a piece of code uses.

use std::collections::HashSet;

use super::items::ItemHead;
use super::names::Namespace;
use super::paths::{Import, Path};
use super::tokens::{Token, TokenKind, starts_with};

/// Their arguments are ordinary code.
pub const STANDARD_MACROS: [&str; 33] = [
    "assert",
    "assert_eq",
    "assert_ne",
    "cfg",
    "column",
    "compile_error",
    "concat",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "env",
    "eprint",
    "eprintln",
    "file",
    "format",
    "format_args",
    "line",
    "matches",
    "module_path",
    "option_env",
    "panic",
    "print",
    "println",
    "stringify",
    "thread_local",
    "todo",
    "try",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];
const NAME: &[Namespace] = &[Namespace::Type, Namespace::Value];

#[derive(Default)]
pub struct Mentions {
    /// Each with where to look for it.
    pub paths: Vec<(Path, &'static [Namespace])>,
    /// The names that may be a method's, or an associated constant's.
    pub members: HashSet<String>,
    /// Those within its blocks.
    pub imports: Vec<Import>,
}

impl Mentions {
    pub fn of(tokens: &[Token]) -> Self {
        let mut mentions = Self::default();
        mentions.add(tokens, false, false);
        mentions
    }

    /// A macro can make anything of its arguments, so there a word `may_be_anything`.
    pub fn add(&mut self, tokens: &[Token], is_nested: bool, may_be_anything: bool) {
        let mut path_end = 0;
        for (index, token) in tokens.iter().enumerate() {
            let back = |count: usize| index.checked_sub(count).map_or("", |at| &*tokens[at].text);
            let next = tokens.get(index + 1).map_or("", |next| &next.text);
            match token.kind {
                TokenKind::Group { .. } => {
                    let is_call = back(1) == "!" && index >= 2 && path_end == index - 1;
                    let is_unknown =
                        is_call && !STANDARD_MACROS.contains(&back(2)) || back(1) == "#";
                    self.add(token.inner(), true, may_be_anything || is_unknown);
                }
                TokenKind::Literal => self.add_captured(token),
                TokenKind::Word => {
                    let is_member = match back(1) {
                        "::" => {
                            next != "::"
                                || tokens.get(index + 2).is_some_and(|sign| sign.angle_change() > 0)
                        }
                        "." => matches!(next, "(" | "::" | "$"),
                        // An impl within a block must find these in its trait.
                        "fn" | "const" => is_nested,
                        _ => false,
                    };
                    if is_member || may_be_anything {
                        self.members.extend(token.name().map(String::from));
                    }
                    if token.is("use") && next != "<"
                        || starts_with(&tokens[index..], &["extern", "crate"])
                    {
                        self.imports.extend(
                            ItemHead::parse(&tokens[index..]).iter().flat_map(Import::all_in),
                        );
                    }
                }
                _ => {}
            }
            if index >= path_end
                && let Some(path) = Path::starting_at(tokens, index)
            {
                path_end = index + path.token_count();
                let is_call = starts_with(&tokens[path_end..], &["!"]);
                let spaces: &[_] = match is_call {
                    true => &[Namespace::Macro],
                    false if may_be_anything => &Namespace::ALL,
                    false => NAME,
                };
                // What an item declares is no use of another with that name.
                if is_nested || !matches!(back(1), "fn" | "struct" | "enum" | "trait" | "type") {
                    self.paths.push((path, spaces));
                }
            }
        }
    }

    /// A format string can name a constant: `{LIMIT}`, `{:WIDTH$}`.
    fn add_captured(&mut self, literal: &Token) {
        let fields =
            literal.text.split('{').skip(1).filter_map(|rest| Some(rest.split_once('}')?.0));
        for word in fields.flat_map(|field| field.split(|c: char| !c.is_alphanumeric() && c != '_'))
        {
            let word = word.trim_start_matches(|c: char| c.is_ascii_digit());
            if !word.is_empty() {
                let segments = vec![literal.new_token(TokenKind::Word, word)];
                self.paths.push((Path { is_absolute: false, segments }, &[Namespace::Value]));
            }
        }
    }
}
