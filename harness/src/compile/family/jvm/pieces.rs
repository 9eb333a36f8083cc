//! Splits Java source into pieces that add up to it.

/// How a block comment and each kind of literal open and close. A longer opening comes before its
/// prefix.
const DELIMITERS: [(&str, &str); 4] =
    [("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];

/// Splits a source into dotted names, literals, comments, runs of white space, and single signs.
pub fn pieces(source: &str) -> Vec<&str> {
    let mut all = Vec::new();
    let mut rest = source;
    while let Some(first) = rest.chars().next() {
        let (piece, after) = rest.split_at(length_of_piece(rest, first));
        all.push(piece);
        rest = after;
    }
    all
}

/// The length of the piece that a text starts with. `first` is the text's first character.
fn length_of_piece(text: &str, first: char) -> usize {
    let length_of_run =
        |is_part: fn(char) -> bool| text.find(|c| !is_part(c)).unwrap_or(text.len());
    if text.starts_with("//") {
        length_of_run(|c| !matches!(c, '\n' | '\r'))
    } else if let Some((open, close)) = DELIMITERS.iter().find(|(open, _)| text.starts_with(open)) {
        length_of_delimited(text, open, close)
    } else if is_name_part(first) {
        length_of_run(is_name_part)
    } else if first.is_whitespace() {
        length_of_run(char::is_whitespace)
    } else {
        first.len_utf8()
    }
}

/// The length of the comment or literal that a text starts with. One that is never closed takes all
/// of the text.
fn length_of_delimited(text: &str, open: &str, close: &str) -> usize {
    let is_comment = open.starts_with('/');
    let mut chars = text[open.len()..].chars();
    loop {
        if let Some(after) = chars.as_str().strip_prefix(close) {
            return text.len() - after.len();
        }
        match chars.next() {
            None => return text.len(),
            // The next character is escaped, and so closes nothing.
            Some('\\') if !is_comment => {
                chars.next();
            }
            Some(_) => {}
        }
    }
}

/// The dotted names and single signs of a source.
pub fn tokens(source: &str) -> Vec<&str> {
    pieces(source).into_iter().filter(|piece| is_token(piece)).collect()
}

/// Whether a piece is a dotted name or a sign.
fn is_token(piece: &str) -> bool {
    !is_blank(piece) && !piece.starts_with(['"', '\''])
}

/// Whether a piece is white space or a comment.
pub fn is_blank(piece: &str) -> bool {
    piece.starts_with(char::is_whitespace) || piece.starts_with("//") || piece.starts_with("/*")
}

/// How many lines end in a text. Java ends one with `\n`, `\r` or `\r\n`.
pub fn line_ends(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}

/// Whether a character can be part of a dotted name.
pub fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '.')
}
