//! Splits Java source into pieces that add up to it.

const DELIMITED: [(&str, &str); 5] =
    [("//", "\n"), ("/*", "*/"), ("\"\"\"", "\"\"\""), ("\"", "\""), ("'", "'")];

/// Dotted names, literals, comments, runs of white space, and single signs.
pub fn pieces(mut rest: &str) -> Vec<&str> {
    let mut all = Vec::new();
    while let Some(first) = rest.chars().next() {
        let run = |is_part: fn(char) -> bool| rest.find(|c| !is_part(c)).unwrap_or(rest.len());
        let length = match DELIMITED.iter().find(|(open, _)| rest.starts_with(open)) {
            Some((open, close)) => {
                let mut chars = rest[open.len()..].chars();
                while !chars.as_str().starts_with(close)
                    && let Some(c) = chars.next()
                {
                    if c == '\\' && !open.starts_with('/') {
                        chars.next();
                    }
                }
                rest.len() - chars.as_str().strip_prefix(close).unwrap_or_default().len()
            }
            None if is_name_part(first) => run(is_name_part),
            None if first.is_whitespace() => run(char::is_whitespace),
            None => first.len_utf8(),
        };
        all.push(&rest[..length]);
        rest = &rest[length..];
    }
    all
}

/// Dotted names and single signs.
pub fn tokens(source: &str) -> Vec<&str> {
    pieces(source).into_iter().filter(|piece| is_token(piece)).collect()
}

pub fn is_token(piece: &str) -> bool {
    !is_blank(piece) && !piece.starts_with(['"', '\''])
}

/// White space or a comment.
pub fn is_blank(piece: &str) -> bool {
    piece.starts_with(char::is_whitespace) || piece.starts_with("//") || piece.starts_with("/*")
}

pub fn is_name_part(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '$' | '.')
}
