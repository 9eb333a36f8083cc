//! The tokens of a Java file, with their lines and their brackets paired.

use crate::compile::family::jvm::pieces::{is_blank, is_name_part, line_ends, pieces};

/// A dotted name, a literal or a sign.
pub struct Token<'a> {
    pub text: &'a str,
    /// Where the token starts in the file's text.
    pub offset: usize,
    pub line: usize,
    /// The index of the innermost bracket that is open before the token. For a closing bracket,
    /// that is its partner.
    pub within: Option<usize>,
    /// The index of the token that closes this one, if this is an opening bracket.
    pub closed_at: Option<usize>,
}

/// A file's tokens. An index that is out of range reads as an empty token, which spares every rule
/// from checking for the file's ends.
pub struct Tokens<'a>(pub Vec<Token<'a>>);

impl<'a> Tokens<'a> {
    pub fn of(source: &'a str) -> Self {
        let mut tokens: Vec<Token> = Vec::new();
        let mut open = Vec::new();
        let mut offset = 0;
        let mut line = 1;
        for text in pieces(source) {
            if !is_blank(text) {
                let index = tokens.len();
                let within = open.last().copied();
                tokens.push(Token { text, offset, line, within, closed_at: None });
                if matches!(text, "(" | "{") {
                    open.push(index);
                } else if matches!(text, ")" | "}")
                    && let Some(partner) = open.pop()
                {
                    tokens[partner].closed_at = Some(index);
                }
            }
            offset += text.len();
            line += line_ends(text);
        }
        Self(tokens)
    }

    pub fn text(&self, index: usize) -> &'a str {
        self.0.get(index).map_or("", |token| token.text)
    }

    /// The text of the token before the one at `index`.
    pub fn before(&self, index: usize) -> &'a str {
        self.text(index.wrapping_sub(1))
    }

    pub fn after(&self, index: usize) -> &'a str {
        self.text(index + 1)
    }

    /// The index of the bracket that closes the one at `index`, or else the end of the file.
    pub fn closing(&self, index: usize) -> usize {
        self.0.get(index).and_then(|token| token.closed_at).unwrap_or(self.0.len())
    }

    /// Whether the name at `index` follows `.` or `::`, and so is a member of what comes before it.
    pub fn is_selected(&self, index: usize) -> bool {
        let before = self.before(index);
        let follows_dot = before.ends_with('.') && !before.ends_with("...");
        let follows_colons = before == ":" && self.before(index - 1) == ":";
        follows_dot || follows_colons || self.text(index).starts_with('.')
    }

    /// Whether the name at `index` is one of the labels after a `case`.
    pub fn is_case_label(&self, mut index: usize) -> bool {
        while self.before(index) == "," && index >= 2 {
            index -= 2;
        }
        self.before(index) == "case"
    }

    /// If the token at `index` is a `>` that closes a list of types, returns the index of its `<`.
    pub fn start_of_type_arguments(&self, index: usize) -> Option<usize> {
        if self.text(index) != ">" {
            return None;
        }
        let mut depth = 0;
        for at in (0..=index).rev() {
            match self.text(at) {
                ">" => depth += 1,
                "<" if depth == 1 => return Some(at),
                "<" => depth -= 1,
                "," | "?" | "[" | "]" => {}
                text if is_word(text) => {}
                _ => return None,
            }
        }
        None
    }
}

/// Whether a token is a name or a keyword, and not a literal or a sign.
pub fn is_word(token: &str) -> bool {
    token.starts_with(|c: char| is_name_part(c) && !c.is_ascii_digit() && c != '.')
}

/// The part of a dotted name before its first dot.
pub fn first_part(name: &str) -> &str {
    name.split('.').next().unwrap_or_default()
}

/// The part of a dotted name after its last dot.
pub fn last_part(name: &str) -> &str {
    name.rsplit('.').next().unwrap_or_default()
}
