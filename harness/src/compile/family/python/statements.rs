//! Reads as much of Python's syntax as it takes to find imports.

/// A block that opens with one of these may not run, or may fail without harm.
const CONDITIONAL_KEYWORDS: [&str; 5] = ["try", "except", "if", "elif", "else"];

/// One logical line, which brackets or backslashes may spread over several lines of the text.
pub struct Statement<'a> {
    /// The number of the line on which it starts.
    pub line: usize,
    /// The offset in the text at which the next statement can start.
    pub end: usize,
    pub indent: &'a str,
    /// Its dotted names, strings and signs.
    pub tokens: Vec<&'a str>,
    /// Its text, without the indentation and the comments.
    pub code: String,
}

/// One module that a statement imports.
pub struct Import {
    pub line: usize,
    /// The module's name, with any leading dots.
    pub module: String,
    /// The names that `from` takes from the module.
    pub names: Vec<String>,
    /// Whether the import is under `try` or `if`, so that the program may do without it.
    pub is_optional: bool,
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

/// Reads the logical line at the offset `start`, which is the start of line number `line`.
fn read_statement(text: &str, start: usize, line: usize) -> Statement<'_> {
    let mut rest = &text[start..];
    let indent = &rest[..rest.len() - rest.trim_start_matches([' ', '\t']).len()];
    let mut tokens = Vec::new();
    let mut code = String::new();
    let mut open_brackets = 0;
    while let Some(first) = rest.chars().next() {
        let (piece, after) = rest.split_at(length_of_piece(rest, first));
        rest = after;
        match first {
            '(' | '[' | '{' => open_brackets += 1,
            ')' | ']' | '}' => open_brackets -= 1,
            '\n' if open_brackets <= 0 => break,
            '#' => continue,
            _ => {}
        }
        let is_gap = first.is_whitespace() || first == '\\';
        if !is_gap {
            tokens.push(piece);
            code.push_str(piece);
        } else if !code.ends_with(' ') {
            code.push(' ');
        }
    }
    Statement { line, end: text.len() - rest.len(), indent, tokens, code: code.trim().into() }
}

/// The length of the comment, line continuation, string, dotted name or sign that a text starts
/// with. `first` is the text's first character.
fn length_of_piece(text: &str, first: char) -> usize {
    let is_name_part = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    match first {
        '#' => text.find('\n').unwrap_or(text.len()),
        '\\' => text.find('\n').map_or(text.len(), |at| at + 1),
        '"' | '\'' => length_of_string(text),
        _ if is_name_part(first) => text.find(|c| !is_name_part(c)).unwrap_or(text.len()),
        _ => first.len_utf8(),
    }
}

/// The length of the string that a text starts with. One that is never closed takes all of the
/// text.
fn length_of_string(text: &str) -> usize {
    let is_triple = text.starts_with("\"\"\"") || text.starts_with("'''");
    let (quote, inside) = text.split_at(if is_triple { 3 } else { 1 });
    let mut chars = inside.chars();
    loop {
        if let Some(after) = chars.as_str().strip_prefix(quote) {
            return text.len() - after.len();
        }
        match chars.next() {
            None => return text.len(),
            // The next character is escaped, and so closes nothing.
            Some('\\') => {
                chars.next();
            }
            Some(_) => {}
        }
    }
}

/// The imports among statements, including the calls of an import function with a literal name.
pub fn imports(statements: &[Statement]) -> Vec<Import> {
    let mut all = Vec::new();
    // This holds the current statement, after the first line of each block that it is in.
    let mut blocks: Vec<&Statement> = Vec::new();
    for statement in statements {
        blocks.retain(|block| block.indent.len() < statement.indent.len());
        blocks.push(statement);
        let is_optional = blocks.iter().any(|block| is_conditional(block));
        for simple_statement in statement.tokens.split(|token| [";", ":"].contains(token)) {
            for (module, names) in imported_by(simple_statement) {
                all.push(Import { line: statement.line, module, names, is_optional });
            }
        }
    }
    all
}

/// The block under `if __name__ == "__main__"` always runs in a solution, so it is not conditional.
fn is_conditional(statement: &Statement) -> bool {
    CONDITIONAL_KEYWORDS.contains(&statement.tokens[0]) && !statement.tokens.contains(&"__name__")
}

/// Each module that a simple statement imports, with the names that it takes from that module.
fn imported_by(tokens: &[&str]) -> Vec<(String, Vec<String>)> {
    let mut found = Vec::new();
    match tokens {
        ["import", list @ ..] => {
            for module in names_in_list(list) {
                found.push((module, Vec::new()));
            }
        }
        ["from", rest @ ..] => {
            if let Some(at) = rest.iter().position(|token| *token == "import") {
                found.push((rest[..at].concat(), names_in_list(&rest[at + 1..])));
            }
        }
        _ => {}
    }
    for window in tokens.windows(3) {
        if let [function, _, argument] = *window
            && is_import_function(function)
            && let Some(module) = literal(argument)
        {
            found.push((module.into(), Vec::new()));
        }
    }
    found
}

/// The original names in a list such as `(a as b, c)`.
fn names_in_list(tokens: &[&str]) -> Vec<String> {
    tokens
        .split(|token| *token == ",")
        .filter_map(|item| item.iter().find(|token| **token != "("))
        .map(|name| name.to_string())
        .collect()
}

/// Whether a dotted name is that of a function which imports a module by name.
pub fn is_import_function(name: &str) -> bool {
    name == "__import__" || name.ends_with("import_module")
}

/// The text between a token's quotes, or `None` if the token is no string.
pub fn literal(token: &str) -> Option<&str> {
    const QUOTES: [char; 2] = ['"', '\''];
    token.starts_with(QUOTES).then(|| token.trim_matches(QUOTES))
}

/// Returns a text without its comments, documentation and empty lines.
pub fn minified(text: &str) -> String {
    let mut minified = String::new();
    for statement in split(text) {
        let is_documentation = match statement.tokens[..] {
            [token] | ["r", token] => literal(token).is_some(),
            _ => false,
        };
        minified.push_str(statement.indent);
        // An empty string stays, since the documentation may be all that a block has.
        minified.push_str(if is_documentation { "\"\"" } else { &statement.code });
        minified.push('\n');
    }
    minified
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn imports_are_found_in_code_alone() {
        let text = "import a.b as c, d # import no\n\
            s = '''\nimport no\n''' ; from . e import (f as g,\n h)\n\
            try:\n  def f():\n    from \\\n .. import *\n\
            except E: import i\n\
            j = __import__('k')";
        let describe = |Import { line, module, names, is_optional }| {
            format!("{line} {module} {names:?} {is_optional}")
        };
        let found: Vec<_> = imports(&split(text)).into_iter().map(describe).collect();
        let expected = [
            "1 a.b [] false",
            "1 d [] false",
            r#"2 .e ["f", "h"] false"#,
            r#"8 .. ["*"] true"#,
            "10 i [] true",
            "11 k [] false",
        ];
        assert_eq!(found, expected);
    }

    /// The tokens of each statement that assigns to `x`.
    fn assignments(text: &str) -> Vec<Vec<&str>> {
        let statements = split(text).into_iter().map(|statement| statement.tokens);
        statements.filter(|tokens| tokens.contains(&"x")).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn squeezing_keeps_every_token(
            text in r#"(x = |"a # \\" b"|'''\n  '''|\(\n1\)|# c\n|\n| |树)+"#,
        ) {
            let minified = minified(&text);
            prop_assert_eq!(assignments(&minified), assignments(&text));
        }
    }
}
