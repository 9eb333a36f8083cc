//! Collects the names that a piece of code uses.

use std::collections::HashSet;

use super::items::ItemHead;
use super::names::Namespace;
use super::paths::{Import, Path};
use super::tokens::{Token, TokenKind, starts_with, text_before};

/// The macros of the standard library, whose arguments are ordinary code.
#[rustfmt::skip]
pub const STANDARD_MACROS: [&str; 33] = [
    "assert", "assert_eq", "assert_ne", "cfg", "column", "compile_error", "concat", "dbg",
    "debug_assert", "debug_assert_eq", "debug_assert_ne", "env", "eprint", "eprintln", "file",
    "format", "format_args", "line", "matches", "module_path", "option_env", "panic", "print",
    "println", "stringify", "thread_local", "todo", "try", "unimplemented", "unreachable", "vec",
    "write", "writeln",
];

/// All that a piece of code may refer to.
#[derive(Default)]
pub struct Mentions {
    pub paths: Vec<PathMention>,
    /// The names that may be those of methods or associated constants.
    pub members: HashSet<String>,
    /// The imports within the code's blocks.
    pub imports: Vec<Import>,
}

/// A path, and what its place in the code says about it.
pub struct PathMention {
    pub path: Path,
    pub role: PathRole,
}

#[derive(Clone, Copy, PartialEq)]
pub enum PathRole {
    /// The path is in ordinary code, where it names a type or a value.
    Ordinary,
    /// A `!` follows the path.
    MacroCall,
    /// The path is among the arguments of a macro, which can make anything of it.
    MacroArgument,
    /// The path is a name within a format string.
    FormatArgument,
}

impl PathRole {
    /// Returns the namespaces in which to look for such a path.
    pub fn namespaces(self) -> &'static [Namespace] {
        match self {
            Self::Ordinary => &[Namespace::Type, Namespace::Value],
            Self::MacroCall => &[Namespace::Macro],
            Self::MacroArgument => &Namespace::ALL,
            Self::FormatArgument => &[Namespace::Value],
        }
    }
}

/// Where a list of tokens is.
#[derive(Clone, Copy, PartialEq)]
enum Nesting {
    /// The tokens are those of an item, outside all of its brackets.
    Item,
    /// The tokens are ordinary code within brackets.
    Brackets,
    /// The tokens are within an attribute, or the arguments of a macro that is not a standard one.
    MacroArguments,
}

impl Mentions {
    /// Collects the mentions of an item, or of a part of its header.
    pub fn of(tokens: &[Token]) -> Self {
        let mut mentions = Self::default();
        mentions.add(tokens, Nesting::Item);
        mentions
    }

    /// Adds the mentions in the rules of a macro that the code calls.
    pub fn add_macro_rules(&mut self, rules: &[Token]) {
        self.add(rules, Nesting::Brackets);
    }

    fn add(&mut self, tokens: &[Token], nesting: Nesting) {
        // The index after the last path that was found.
        let mut path_end = 0;
        for (index, token) in tokens.iter().enumerate() {
            match token.kind {
                TokenKind::Group { .. } => {
                    if nesting == Nesting::MacroArguments || is_macro_input(tokens, index, path_end)
                    {
                        self.add(token.inner(), Nesting::MacroArguments);
                    } else {
                        self.add(token.inner(), Nesting::Brackets);
                    }
                }
                TokenKind::Literal => self.add_format_arguments(token),
                TokenKind::Word => self.add_word(tokens, index, nesting),
                _ => {}
            }
            if index >= path_end
                && let Some(path) = Path::starting_at(tokens, index)
            {
                path_end = index + path.token_count();
                let role = if starts_with(&tokens[path_end..], &["!"]) {
                    PathRole::MacroCall
                } else if nesting == Nesting::MacroArguments {
                    PathRole::MacroArgument
                } else {
                    PathRole::Ordinary
                };
                // The name that an item declares is not a use of another item with that name.
                let previous = text_before(tokens, index, 1);
                let is_declared = matches!(previous, "fn" | "struct" | "enum" | "trait" | "type");
                if !(is_declared && nesting == Nesting::Item) {
                    self.paths.push(PathMention { path, role });
                }
            }
        }
    }

    /// Notes the word at `index` if it may be a member, and the imports if it starts a `use`.
    fn add_word(&mut self, tokens: &[Token], index: usize, nesting: Nesting) {
        if may_be_member(tokens, index, nesting)
            && let Some(name) = tokens[index].name()
        {
            self.members.insert(name.into());
        }
        let rest = &tokens[index..];
        // `use<…>` is a bound of an `impl Trait`, and no import.
        let is_use = rest[0].is("use") && !starts_with(rest, &["use", "<"]);
        if (is_use || starts_with(rest, &["extern", "crate"]))
            && let Some(head) = ItemHead::parse(rest)
        {
            self.imports.extend(Import::all_in(&head));
        }
    }

    /// Adds the constants that a literal may name if it is a format string: `{LIMIT}`, `{:WIDTH$}`.
    fn add_format_arguments(&mut self, literal: &Token) {
        for after_brace in literal.text.split('{').skip(1) {
            let Some((field, _)) = after_brace.split_once('}') else { continue };
            for word in field.split(|c: char| !c.is_alphanumeric() && c != '_') {
                let name = word.trim_start_matches(|c: char| c.is_ascii_digit());
                if !name.is_empty() {
                    let segments = vec![literal.new_token(TokenKind::Word, name)];
                    let path = Path { is_absolute: false, segments };
                    self.paths.push(PathMention { path, role: PathRole::FormatArgument });
                }
            }
        }
    }
}

/// Whether the group at `index` is an attribute, or the arguments of a macro that is not a standard
/// one. `path_end` is the index after the last path before it.
fn is_macro_input(tokens: &[Token], index: usize, path_end: usize) -> bool {
    match text_before(tokens, index, 1) {
        "#" => true,
        "!" => {
            let follows_path = index >= 2 && path_end == index - 1;
            follows_path && !STANDARD_MACROS.contains(&text_before(tokens, index, 2))
        }
        _ => false,
    }
}

/// Whether the word at `index` may name a method or an associated constant.
fn may_be_member(tokens: &[Token], index: usize, nesting: Nesting) -> bool {
    if nesting == Nesting::MacroArguments {
        return true;
    }
    let next = tokens.get(index + 1).map_or("", |next| &next.text);
    match text_before(tokens, index, 1) {
        "::" => {
            let ends_path = next != "::";
            ends_path || tokens.get(index + 2).is_some_and(|token| token.angle_change() > 0)
        }
        "." => matches!(next, "(" | "::" | "$"),
        // An impl within a block needs its trait to keep these members.
        "fn" | "const" => nesting == Nesting::Brackets,
        _ => false,
    }
}
