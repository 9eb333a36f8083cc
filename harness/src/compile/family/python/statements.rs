//! Reads as much of Python's syntax as it takes to find imports.

/// One logical line.
pub struct Statement<'a> {
    pub line: usize,
    /// Where the next one can start.
    pub end: usize,
    pub indent: &'a str,
    /// Dotted names, strings and signs.
    pub tokens: Vec<&'a str>,
    /// Without the indentation and the comments.
    pub code: String,
}

pub struct Import {
    pub line: usize,
    /// With its leading dots.
    pub module: String,
    /// What is taken from it.
    pub names: Vec<String>,
    /// It is under `try` or `if`, so the program may do without it.
    pub is_optional: bool,
}

pub fn split(text: &str) -> Vec<Statement<'_>> {
    let (mut all, mut rest, mut line) = (Vec::new(), text, 1);
    while !rest.is_empty() {
        let (start, mut depth) = (rest, 0);
        let indent = &rest[..rest.len() - rest.trim_start_matches([' ', '\t']).len()];
        let (mut tokens, mut code) = (Vec::new(), String::new());
        while let Some(first) = rest.chars().next() {
            let piece;
            (piece, rest) = rest.split_at(length_of_piece(rest, first));
            depth += i32::from("([{".contains(first)) - i32::from(")]}".contains(first));
            match first {
                '\n' if depth <= 0 => break,
                '#' => {}
                _ if first.is_whitespace() || first == '\\' => {
                    code.push_str(if code.ends_with(' ') { "" } else { " " })
                }
                _ => {
                    tokens.push(piece);
                    code.push_str(piece);
                }
            }
        }
        if !tokens.is_empty() {
            all.push(Statement {
                line,
                end: text.len() - rest.len(),
                indent,
                tokens,
                code: code.trim().into(),
            });
        }
        line += start[..start.len() - rest.len()].matches('\n').count();
    }
    all
}

fn length_of_piece(text: &str, first: char) -> usize {
    let is_name_part = |c: char| c.is_alphanumeric() || c == '_' || c == '.';
    match first {
        '#' => text.find('\n').unwrap_or(text.len()),
        '\\' => text.find('\n').map_or(text.len(), |at| at + 1),
        '"' | '\'' => {
            let quote = &text[..if text.starts_with(&first.to_string().repeat(3)) { 3 } else { 1 }];
            let mut chars = text[quote.len()..].chars();
            while !chars.as_str().starts_with(quote)
                && let Some(c) = chars.next()
            {
                if c == '\\' {
                    chars.next();
                }
            }
            text.len() - chars.as_str().strip_prefix(quote).unwrap_or_default().len()
        }
        _ if is_name_part(first) => text.find(|c| !is_name_part(c)).unwrap_or(text.len()),
        _ => first.len_utf8(),
    }
}

pub fn imports(statements: &[Statement]) -> Vec<Import> {
    let (mut all, mut blocks) = (Vec::new(), Vec::<&Statement>::new());
    for statement in statements {
        blocks.retain(|block| block.indent.len() < statement.indent.len());
        blocks.push(statement);
        let is_choice = |block: &&Statement| {
            ["try", "except", "if", "elif", "else"].contains(&block.tokens[0])
                && !block.tokens.contains(&"__name__")
        };
        let (line, is_optional) = (statement.line, blocks.iter().any(is_choice));
        let mut add = |module: &str, names| {
            all.push(Import { line, module: module.into(), names, is_optional })
        };
        for simple in statement.tokens.split(|token| [";", ":"].contains(token)) {
            let listed = |tokens: &[&str]| -> Vec<String> {
                let parts = tokens.split(|token| *token == ",");
                parts
                    .filter_map(|part| part.iter().find(|token| **token != "("))
                    .map(|name| name.to_string())
                    .collect()
            };
            match simple {
                ["import", rest @ ..] => {
                    listed(rest).iter().for_each(|module| add(module, Vec::new()))
                }
                ["from", rest @ ..]
                    if let Some(at) = rest.iter().position(|token| *token == "import") =>
                {
                    add(&rest[..at].concat(), listed(&rest[at + 1..]))
                }
                _ => {}
            }
            for call in simple.windows(3).filter(|call| is_import_function(call[0])) {
                literal(call[2]).into_iter().for_each(|module| add(module, Vec::new()));
            }
        }
    }
    all
}

pub fn is_import_function(name: &str) -> bool {
    name == "__import__" || name.ends_with("import_module")
}

/// What is between a string's quotes.
pub fn literal(token: &str) -> Option<&str> {
    token.starts_with(['"', '\'']).then(|| token.trim_matches(['"', '\'']))
}

/// Without comments, documentation and empty lines.
pub fn squeezed(text: &str) -> String {
    let line = |statement: &Statement| {
        let is_documentation =
            matches!(statement.tokens[..], [text] | ["r", text] if literal(text).is_some());
        format!("{}{}\n", statement.indent, if is_documentation { "\"\"" } else { &statement.code })
    };
    split(text).iter().map(line).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn imports_are_found_in_code_alone() {
        let text = "import a.b as c, d # import no\ns = '''\nimport no\n''' ; from . e import (f as g,\n h)\n\
            try:\n  def f():\n    from \\\n .. import *\nexcept E: import i\nj = __import__('k')";
        let found: Vec<_> = imports(&split(text))
            .iter()
            .map(|import| {
                format!(
                    "{} {} {:?} {}",
                    import.line, import.module, import.names, import.is_optional
                )
            })
            .collect();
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

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn squeezing_keeps_every_token(text in r#"(x = |"a # \\" b"|'''\n  '''|\(\n1\)|# c\n|\n| |树)+"#) {
            let tokens = |text| split(text).iter().filter(|line| line.tokens.contains(&"x")).map(|line| line.tokens.join("·")).collect::<Vec<_>>();
            let squeezed = squeezed(&text);
            prop_assert_eq!(tokens(&squeezed), tokens(&text));
        }
    }
}
