//! Makes a module shorter, for a bundle that would otherwise be too large.

use crate::bundle::licence;
use crate::compile::family::python::statements::{self, Statement};

/// A program with one of these names can see its docstrings.
const DOCSTRING_READERS: [&str; 7] =
    ["__doc__", "doctest", "getdoc", "getsource", "getsourcelines", "help", "pydoc"];

/// What becomes of the docstrings in a minified module.
#[derive(Clone, Copy, PartialEq)]
pub enum Docstrings {
    Kept,
    Emptied,
}

impl Docstrings {
    /// The choice for a program whose files have these texts. One file may read another's.
    pub fn for_program<'a>(mut texts: impl Iterator<Item = &'a str>) -> Self {
        let reads_docstrings = |statement: &Statement| {
            // The name may also be inside a string, as in `getattr(f, "__doc__")`.
            statement.code.contains("__doc__")
                || statement.names().any(|name| DOCSTRING_READERS.contains(&name))
        };
        if texts.any(|text| statements::split(text).iter().any(reads_docstrings)) {
            return Self::Kept;
        }
        Self::Emptied
    }
}

/// Returns a text without its comments and empty lines, but with any licence notice.
pub fn minified(text: &str, docstrings: Docstrings) -> String {
    let statements = statements::split(text);
    let mut minified = licence_comment(text, statements.first());
    for statement in &statements {
        minified.push_str(statement.indent);
        if docstrings == Docstrings::Emptied && statements::is_docstring(&statement.tokens) {
            // An empty string stays, since the docstring may be all that a block has.
            minified.push_str("\"\"");
        } else {
            minified.push_str(&statement.code);
        }
        minified.push('\n');
    }
    minified
}

/// The licence notice in a module's first comments or its docstring, as a comment. The result is
/// empty if there is no notice.
fn licence_comment(text: &str, first_statement: Option<&Statement>) -> String {
    let mut header: String =
        text.split_inclusive('\n').take_while(|line| line.starts_with('#')).collect();
    if let Some(first) = first_statement
        && statements::is_docstring(&first.tokens)
    {
        header += &first.code;
    }
    let notice = licence::in_comments(&header).unwrap_or_default();
    licence::as_comment(&notice, "#")
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The tokens of each statement that assigns to `x`.
    fn assignments(text: &str) -> Vec<Vec<&str>> {
        let statements = statements::split(text).into_iter().map(|statement| statement.tokens);
        statements.filter(|tokens| tokens.contains(&"x")).collect()
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn squeezing_keeps_every_token(
            text in r#"(x = |"a # \\" b"|'''\n  '''|\(\n1\)|# c\n|\n| |树)+"#,
        ) {
            let minified = minified(&text, Docstrings::Emptied);
            prop_assert_eq!(assignments(&minified), assignments(&text));
        }
    }
}
