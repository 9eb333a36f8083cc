//! Splits Python source into statements and tokens.

const QUOTES: [char; 2] = ['"', '\''];
/// The letters that may stand before a string's opening quote, in lower case.
const STRING_PREFIXES: [&str; 12] =
    ["", "r", "u", "b", "f", "t", "br", "rb", "fr", "rf", "tr", "rt"];
/// Python itself refuses f-strings that are nested more deeply than this.
const DEEPEST_NESTING: usize = 150;

/// One logical line, which brackets or backslashes may spread over several lines of the text.
pub struct Statement<'a> {
    /// The number of the line on which it starts.
    pub line: usize,
    /// The offset in the text at which the next statement can start.
    pub end: usize,
    /// The offset in the text that follows each of its semicolons.
    pub after_semicolons: Vec<usize>,
    pub indent: &'a str,
    /// Its dotted names, strings and signs.
    pub tokens: Vec<&'a str>,
    /// Its text, without the indentation and the comments.
    pub code: String,
}

impl Statement<'_> {
    /// Whether this opens a block that runs in a program's main file, and never in a module.
    pub fn opens_main_block(&self) -> bool {
        match self.tokens[..] {
            ["if", "__name__", "=", "=", name, ":", ..]
            | ["if", name, "=", "=", "__name__", ":", ..]
            | ["if", "(", "__name__", "=", "=", name, ")", ":", ..] => {
                literal(name) == Some("__main__")
            }
            _ => false,
        }
    }

    /// The single names that its dotted names are made of.
    pub fn names(&self) -> impl Iterator<Item = &str> {
        let dotted_names = self.tokens.iter().filter(|token| !token.ends_with(QUOTES));
        dotted_names.flat_map(|token| token.split('.'))
    }
}

/// Splits a text into its statements. Empty lines and comments give none.
pub fn split(text: &str) -> Vec<Statement<'_>> {
    let mut statements = Vec::new();
    let mut start = 0;
    let mut line = 1;
    while start < text.len() {
        let statement = read_statement(text, start, line);
        line += text[start..statement.end].matches('\n').count();
        start = statement.end;
        if !statement.tokens.is_empty() {
            statements.push(statement);
        }
    }
    statements
}

/// The statements that can run when the text is imported, and is not a program's main file.
pub fn split_module(text: &str) -> Vec<Statement<'_>> {
    let mut statements = split(text);
    let mut is_in_main_block = false;
    statements.retain(|statement| {
        if statement.indent.is_empty() {
            is_in_main_block = statement.opens_main_block();
        }
        !is_in_main_block
    });
    statements
}

/// Reads the logical line at the offset `start`, which is the start of line number `line`.
fn read_statement(text: &str, start: usize, line: usize) -> Statement<'_> {
    let mut rest = &text[start..];
    let margin = &rest[..rest.len() - rest.trim_start_matches([' ', '\t', '\x0c']).len()];
    // Python counts the indentation afresh after a form feed.
    let indent = margin.rsplit('\x0c').next().unwrap_or(margin);
    let mut tokens = Vec::new();
    let mut after_semicolons = Vec::new();
    let mut code = String::new();
    let mut open_brackets = 0;
    while let Some(first) = rest.chars().next() {
        let (piece, after) = rest.split_at(length_of_piece(rest, first, 0));
        rest = after;
        match first {
            '(' | '[' | '{' => open_brackets += 1,
            ')' | ']' | '}' => open_brackets -= 1,
            ';' => after_semicolons.push(text.len() - rest.len()),
            '\n' if open_brackets <= 0 => break,
            '#' => continue,
            _ => {}
        }
        let is_gap = first.is_ascii_whitespace() || first == '\\';
        if !is_gap {
            tokens.push(piece);
            code.push_str(piece);
        } else if !code.ends_with(' ') {
            code.push(' ');
        }
    }
    let end = text.len() - rest.len();
    Statement { line, end, after_semicolons, indent, tokens, code: code.trim().into() }
}

/// The length of the comment, line continuation, string, dotted name or sign that a text starts
/// with. `first` is the text's first character, and `depth` counts the f-strings that it is inside.
fn length_of_piece(text: &str, first: char, depth: usize) -> usize {
    let is_name_part = |c: char| c.is_ascii_alphanumeric() || !c.is_ascii() || c == '_' || c == '.';
    let name_length = text.find(|c| !is_name_part(c)).unwrap_or(text.len());
    let (name, after_name) = text.split_at(name_length);
    if after_name.starts_with(QUOTES) && is_string_prefix(name) {
        return name_length + length_of_string(after_name, name, depth);
    }
    match first {
        '#' => text.find('\n').unwrap_or(text.len()),
        '\\' => text.find('\n').map_or(text.len(), |at| at + 1),
        _ if name_length > 0 => name_length,
        _ => first.len_utf8(),
    }
}

fn is_string_prefix(name: &str) -> bool {
    STRING_PREFIXES.iter().any(|prefix| name.eq_ignore_ascii_case(prefix))
}

/// Whether a string with this prefix has code between its braces.
fn has_fields(prefix: &str) -> bool {
    prefix.contains(['f', 'F', 't', 'T'])
}

/// Splits a text that starts with a quote into its opening quotes and the rest.
fn split_opening_quotes(text: &str) -> (&str, &str) {
    let is_triple = text.starts_with("\"\"\"") || text.starts_with("'''");
    text.split_at(if is_triple { 3 } else { 1 })
}

/// The length of the string that a text starts with, not counting the `prefix` before it. One that
/// is never closed takes all of the text.
fn length_of_string(text: &str, prefix: &str, depth: usize) -> usize {
    let has_fields = has_fields(prefix) && depth < DEEPEST_NESTING;
    let (quote, inside) = split_opening_quotes(text);
    let mut chars = inside.chars();
    loop {
        if let Some(after) = chars.as_str().strip_prefix(quote) {
            return text.len() - after.len();
        }
        let Some(character) = chars.next() else { return text.len() };
        let rest = chars.as_str();
        let is_before_brace = has_fields && rest.starts_with('{');
        match character {
            // The next character is escaped, and so closes nothing. A brace cannot be escaped.
            '\\' if !is_before_brace => _ = chars.next(),
            '{' if is_before_brace => _ = chars.next(),
            '{' if has_fields => chars = rest[length_of_field(rest, depth + 1)..].chars(),
            _ => {}
        }
    }
}

/// The length of the code that a text starts with, inside the braces of an f-string. Since Python
/// 3.12 that code may have the same quotes as the string.
fn length_of_field(text: &str, depth: usize) -> usize {
    let mut rest = text;
    let mut open_brackets = 0;
    while let Some(first) = rest.chars().next() {
        match first {
            '}' | ':' if open_brackets <= 0 => break,
            '(' | '[' | '{' => open_brackets += 1,
            ')' | ']' | '}' => open_brackets -= 1,
            _ => {}
        }
        rest = &rest[length_of_piece(rest, first, depth)..];
    }
    text.len() - rest.len()
}

/// The text between a token's quotes, or `None` if the token is not a constant string.
pub fn literal(token: &str) -> Option<&str> {
    let (prefix, quoted) = token.split_at(token.find(QUOTES)?);
    if has_fields(prefix) {
        return None;
    }
    let (quote, rest) = split_opening_quotes(quoted);
    rest.strip_suffix(quote)
}

/// The code between the braces of an f-string, along with the text around it. Returns `None` for
/// any other token.
pub fn inside_f_string(token: &str) -> Option<&str> {
    let (prefix, quoted) = token.split_at(token.find(QUOTES)?);
    has_fields(prefix).then(|| split_opening_quotes(quoted).1)
}

/// Whether a simple statement is only a constant string, which may be in parts and in parentheses.
pub fn is_docstring(tokens: &[&str]) -> bool {
    let is_string = |token: &&str| literal(token).is_some();
    match tokens {
        ["(", inside @ .., ")"] => is_docstring(inside),
        _ => !tokens.is_empty() && tokens.iter().all(is_string),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_string_is_one_token_whatever_is_inside_it() {
        for string in [
            r#"rb'\' # '"#,
            r#"f"{d["a  # b"]:>{width}} {{ ' ""#,
            r#"f'{x:#x}\{y}'"#,
            r#"f"{x:'^9}""#,
            "'''a\n''b'''",
        ] {
            let text = format!("x = {string} + y # z");
            assert_eq!(split(&text)[0].tokens, ["x", "=", string, "+", "y"]);
        }
    }
}
