//! Reads paths such as `a::b::C`, and the imports that are made of them.

use super::items::{ItemHead, Keyword};
use super::tokens::{Token, TokenKind, split_at_commas, starts_with};

/// The keywords that cannot be part of a path. A `::` after one of them starts a new path.
const KEYWORDS: [&str; 29] = [
    "as", "break", "const", "dyn", "else", "enum", "extern", "fn", "for", "if", "impl", "in",
    "let", "loop", "match", "mod", "move", "mut", "pub", "ref", "return", "static", "struct",
    "trait", "type", "unsafe", "use", "where", "while",
];

/// A name, or several names joined by `::`. Generic arguments end a path.
#[derive(Clone, Default)]
pub struct Path {
    /// Whether the path starts with `::`.
    pub is_absolute: bool,
    pub segments: Vec<Token>,
}

impl Path {
    /// Returns the number of tokens in the path that `tokens` start with.
    pub fn length_at_start_of(tokens: &[Token]) -> Option<usize> {
        let first = usize::from(starts_with(tokens, &["::"]));
        if !is_segment(tokens.get(first)?) {
            return None;
        }
        let mut length = first + 1;
        while let [separator, segment, ..] = &tokens[length..]
            && separator.is("::")
            && is_segment(segment)
        {
            length += 2;
        }
        Some(length)
    }

    /// Reads the path that `tokens` start with.
    pub fn at_start_of(tokens: &[Token]) -> Option<Self> {
        let length = Self::length_at_start_of(tokens)?;
        let segments = tokens[..length].iter().filter(|token| !token.is("::")).cloned().collect();
        Some(Self { is_absolute: tokens[0].is("::"), segments })
    }

    /// Reads the path that starts at `index`. There is none in the middle of another path, or at
    /// the name of a field, a method or a macro's variable.
    pub fn starting_at(tokens: &[Token], index: usize) -> Option<Self> {
        if index > 0 && continues(&tokens[index - 1], &tokens[index]) {
            return None;
        }
        Self::at_start_of(&tokens[index..])
    }

    /// Returns the number of tokens that the path was read from, with each `::`.
    pub fn token_count(&self) -> usize {
        usize::from(self.is_absolute) + 2 * self.segments.len() - 1
    }

    /// Returns the name, if the path is just one name.
    pub fn as_name(&self) -> Option<&str> {
        match &self.segments[..] {
            [only] if !self.is_absolute => only.name(),
            _ => None,
        }
    }
}

/// Whether `token` belongs to what comes before it, so that no path can start there.
fn continues(previous: &Token, token: &Token) -> bool {
    if !token.is("::") {
        return previous.is_any(&["::", ".", "$"]);
    }
    if previous.angle_change() < 0 {
        // `impl<T> ::a::B` has a space, and `Vec<T>::new` has none.
        return token.before.is_empty();
    }
    let is_type_from_macro = previous.is_group() && previous.is("");
    is_segment(previous) || is_type_from_macro
}

/// Whether the token is a keyword that cannot be part of a path. `self` and `crate` are not.
pub fn is_keyword(token: &Token) -> bool {
    token.is_any(&KEYWORDS)
}

fn is_segment(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Word | TokenKind::DollarCrate(_)) && !is_keyword(token)
}

/// One name, or one `*`, that a `use` or an `extern crate` brings in.
#[derive(Clone)]
pub struct Import {
    pub path: Path,
    /// The name that the import declares, or `None` for a glob.
    pub name: Option<String>,
}

impl Import {
    /// Returns the imports of a `use` or an `extern crate`, in the order in which they are written.
    pub fn all_in(item: &ItemHead) -> Vec<Self> {
        let use_tree = item.rest.split(|token| token.is(";")).next().unwrap_or_default();
        let is_absolute = item.keyword == Keyword::ExternCrate;
        let mut imports = Vec::new();
        add_imports(use_tree, Path { is_absolute, segments: Vec::new() }, &mut imports);
        imports
    }

    pub fn is_glob(&self) -> bool {
        self.name.is_none()
    }
}

/// Adds the imports of a use tree, such as `a::{b as c, d::*}`. `path` is the part before the tree.
fn add_imports(use_tree: &[Token], mut path: Path, imports: &mut Vec<Import>) {
    if path.segments.is_empty() && starts_with(use_tree, &["::"]) {
        path.is_absolute = true;
    }
    let mut around_as = use_tree.split(|token| token.is("as"));
    let before_as = around_as.next().unwrap_or_default();
    let alias = around_as.next().and_then(<[Token]>::first);
    path.segments.extend(before_as.iter().filter(|token| is_segment(token)).cloned());
    // `a::{self}` imports `a`.
    if path.segments.len() > 1 {
        path.segments.pop_if(|last| last.is("self"));
    }
    match use_tree.last() {
        Some(list) if list.is("{") => {
            for entry in split_at_commas(list.inner()) {
                add_imports(entry, path.clone(), imports);
            }
        }
        Some(glob) if glob.is("*") => imports.push(Import { path, name: None }),
        _ => {
            let name = alias.or(path.segments.last()).and_then(Token::name);
            let name = name.unwrap_or_default().to_owned();
            imports.push(Import { path, name: Some(name) });
        }
    }
}

/// Removes imports from a use tree, and returns `None` if none is left. `are_kept` has a value for
/// each import, in the order of [`Import::all_in`].
pub fn prune_use_tree(
    use_tree: &[Token],
    are_kept: &mut impl Iterator<Item = bool>,
) -> Option<Vec<Token>> {
    match use_tree {
        [prefix @ .., list] if list.is("{") => {
            let entries: Vec<_> = split_at_commas(list.inner())
                .filter_map(|entry| prune_use_tree(entry, are_kept))
                .collect();
            if entries.is_empty() {
                return None;
            }
            let comma = list.new_token(TokenKind::Punctuation, ",");
            let mut pruned = prefix.to_vec();
            pruned.push(list.with_inner(entries.join(&comma)));
            Some(pruned)
        }
        _ => {
            let is_kept = are_kept.next()?;
            is_kept.then(|| use_tree.to_vec())
        }
    }
}
