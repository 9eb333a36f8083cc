//! Paths, and the imports that are made of them.

use super::items::Head;
use super::tokens::{Token, TokenKind, split_at_commas, starts_with};

/// After one of these, `::` starts a path and does not continue one.
const KEYWORDS: [&str; 29] = [
    "as", "break", "const", "dyn", "else", "enum", "extern", "fn", "for", "if", "impl", "in",
    "let", "loop", "match", "mod", "move", "mut", "pub", "ref", "return", "static", "struct",
    "trait", "type", "unsafe", "use", "where", "while",
];

#[derive(Clone, Default)]
pub struct Path {
    /// It starts with `::`.
    pub is_absolute: bool,
    pub segments: Vec<Token>,
}

impl Path {
    /// The number of tokens of the path that they start with.
    pub fn length_at_start_of(tokens: &[Token]) -> Option<usize> {
        let start = usize::from(starts_with(tokens, &["::"]));
        tokens.get(start).filter(|token| is_segment(token))?;
        let steps = tokens[start + 1..].chunks_exact(2);
        Some(
            start
                + 1
                + 2 * steps.take_while(|step| step[0].is("::") && is_segment(&step[1])).count(),
        )
    }

    /// With that number.
    pub fn at_start_of(tokens: &[Token]) -> Option<(Self, usize)> {
        let length = Self::length_at_start_of(tokens)?;
        let segments = tokens[..length].iter().filter(|token| !token.is("::")).cloned().collect();
        Some((Self { is_absolute: tokens[0].is("::"), segments }, length))
    }

    /// The path that starts at `index`, unless that is within one, or names a field or a method.
    pub fn starting_at(tokens: &[Token], index: usize) -> Option<(Self, usize)> {
        let continues = tokens[..index].last().is_some_and(|last| match tokens[index].is("::") {
            // `impl<T> ::a::B` has a space, and `Vec<T>::new` has none.
            true if last.angle_change() < 0 => tokens[index].before.is_empty(),
            true => is_segment(last) || last.is("") && last.is_group(),
            false => last.is_any(&["::", ".", "$"]),
        });
        Self::at_start_of(&tokens[index..]).filter(|_| !continues)
    }

    /// If it is a single name.
    pub fn as_name(&self) -> Option<&str> {
        match &self.segments[..] {
            [only] if !self.is_absolute => only.name(),
            _ => None,
        }
    }
}

pub fn is_keyword(token: &Token) -> bool {
    token.is_any(&KEYWORDS)
}

fn is_segment(token: &Token) -> bool {
    matches!(token.kind, TokenKind::Word | TokenKind::DollarCrate(_)) && !is_keyword(token)
}

/// One name, or one `*`, of a `use` or an `extern crate`.
#[derive(Clone)]
pub struct Import {
    pub path: Path,
    /// What it is called from then on. `None` for a glob.
    pub name: Option<String>,
}

impl Import {
    /// In the order in which they are written.
    pub fn all_in(item: &Head) -> Vec<Self> {
        let tree = item.rest.split(|token| token.is(";")).next().unwrap_or_default();
        let mut imports = Vec::new();
        flatten(
            tree,
            Path { is_absolute: item.keyword == "crate", ..Path::default() },
            &mut imports,
        );
        imports
    }
}

fn flatten(tree: &[Token], mut path: Path, imports: &mut Vec<Import>) {
    path.is_absolute |= path.segments.is_empty() && starts_with(tree, &["::"]);
    let mut own = tree.split(|token| token.is("as"));
    let steps = own.next().unwrap_or_default().iter().filter(|token| is_segment(token));
    path.segments.extend(steps.cloned());
    if path.segments.len() > 1 {
        path.segments.pop_if(|last| last.is("self"));
    }
    match tree.last() {
        Some(list) if list.is("{") => {
            split_at_commas(list.inner()).for_each(|tree| flatten(tree, path.clone(), imports))
        }
        Some(glob) if glob.is("*") => imports.push(Import { path, name: None }),
        _ => {
            let last = own.next().and_then(<[Token]>::first).or(path.segments.last());
            let name = Some(last.and_then(Token::name).unwrap_or_default().to_owned());
            imports.push(Import { path, name });
        }
    }
}

/// What is left of the tree after `use`. `are_kept` goes with [`Import::all_in`].
pub fn pruned(tree: &[Token], are_kept: &mut impl Iterator<Item = bool>) -> Option<Vec<Token>> {
    let Some((list, start)) = tree.split_last().filter(|(last, _)| last.is("{")) else {
        return are_kept.next()?.then(|| tree.to_vec());
    };
    let kept: Vec<_> =
        split_at_commas(list.inner()).filter_map(|tree| pruned(tree, are_kept)).collect();
    let inner = kept.join(&list.new_token(TokenKind::Punctuation, ","));
    (!inner.is_empty()).then(|| [start, &[list.with_inner(inner)]].concat())
}
