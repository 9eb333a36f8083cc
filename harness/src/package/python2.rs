//! Tells a program in Python 2 from one in Python 3, since old packages keep both in `.py` files.

use std::sync::LazyLock;

use fancy_regex::Regex;

/// The statements and the tokens that Python 3 cannot parse.
static OLD_SYNTAX: LazyLock<Regex> = LazyLock::new(|| {
    let patterns = [
        // `print x` and `exec "code"`, but not `print if x else y`.
        r#"(?m)(^|[:;])[ \t]*(print|exec)([ \t]*["{]|[ \t]+(?!(if|in|is|or|and|for)\b)[\w\[]|[ \t]*>>)"#,
        r"(?m)^[ \t]*except[ \t]+[\w.]+[ \t]*,[ \t]*\w+[ \t]*:",
        r"(?m)^[ \t]*raise[ \t]+[\w.]+[ \t]*,",
        r"\blambda[ \t]*\(",
        // `10L` and `0777`.
        r"(?<![\w.])\d+[lL]\b",
        r"(?<![\w.+-])0+[1-9]\d*(?![\w.])",
        r"<>|`",
    ];
    Regex::new(&patterns.join("|")).expect("the pattern is valid")
});

/// The functions, the methods and the modules that Python 3 does not have.
const OLD_NAMES: &[&str] = &[
    "raw_input",
    "xrange",
    "unichr",
    "basestring",
    "iteritems",
    "iterkeys",
    "itervalues",
    "has_key",
    "izip",
    "imap",
    "ifilter",
    "cStringIO",
];
/// The names by which a program finds out which version it runs on.
const SIGNS_OF_PORTABILITY: &[&str] = &["version", "version_info", "NameError", "ImportError"];

/// Whether the program's `#!` line asks for Python 2.
pub fn is_declared(text: &str) -> bool {
    let line = first_line(text);
    line.contains("python2") || line.contains("pypy2")
}

/// Whether the program's code can run only in Python 2. A `#!` line for Python 3 settles that it is
/// meant for Python 3, whatever its mistakes.
pub fn is_needed(text: &str) -> bool {
    let line = first_line(text);
    if line.contains("python3") || line.contains("pypy3") {
        return false;
    }
    let code = without_comments_and_strings(text);
    OLD_SYNTAX.is_match(&code).unwrap_or(false) || uses_old_name(&code)
}

fn first_line(text: &str) -> &str {
    if text.starts_with("#!") { text.lines().next().unwrap_or_default() } else { "" }
}

/// Whether the code uses one of the [`OLD_NAMES`] that it does not define itself.
fn uses_old_name(code: &str) -> bool {
    let names: Vec<_> = code.split(|c: char| !c.is_alphanumeric() && c != '_').collect();
    if code.contains("except:") || SIGNS_OF_PORTABILITY.iter().any(|sign| names.contains(sign)) {
        return false;
    }
    let is_defined = |name: &str| {
        let definitions =
            [format!("def {name}"), format!("as {name}"), format!("{name} ="), format!("{name}=")];
        definitions.iter().any(|definition| code.contains(definition))
    };
    OLD_NAMES.iter().any(|name| names.contains(name) && !is_defined(name))
}

/// The code with no comments, and with `""` in place of each string.
fn without_comments_and_strings(text: &str) -> String {
    let mut code = String::new();
    let mut rest = text;
    while let Some(start) = rest.find(['#', '"', '\'']) {
        code += &rest[..start];
        rest = &rest[start..];
        if rest.starts_with('#') {
            rest = &rest[rest.find('\n').unwrap_or(rest.len())..];
        } else {
            code += "\"\"";
            rest = after_string(rest);
        }
    }
    code + rest
}

/// The text that follows the string with which `text` starts.
fn after_string(text: &str) -> &str {
    let is_triple = text.starts_with("\"\"\"") || text.starts_with("'''");
    let (quote, content) = text.split_at(if is_triple { 3 } else { 1 });
    let mut characters = content.char_indices();
    while let Some((at, character)) = characters.next() {
        if character == '\\' {
            characters.next();
        } else if let Some(rest) = content[at..].strip_prefix(quote) {
            return rest;
        }
    }
    ""
}

#[cfg(test)]
mod tests {
    use super::is_needed;

    #[test]
    fn only_code_that_python_3_cannot_run_needs_python_2() {
        for old in [
            "print n",
            "if x: print 'a'",
            "print\"a\"",
            "print >>sys.stderr, x",
            "print [1][0]",
            "try: f()\nexcept IOError, e: pass",
            "raise Error, 'x'",
            "x = 10L",
            "x = 0777",
            "f = lambda (a, b): a",
            "print(a <> b)",
            "for i in xrange(3): pass",
            "print(int(raw_input()))",
            "print(d.iteritems())",
        ] {
            assert!(is_needed(old), "{old}");
        }
        for new in [
            "print(n)",
            "print (n)",
            "# print n\nprint('print n, `x`')",
            "'''\nprint n\n'''",
            "s = 'it\\'s; print n'",
            "print = sys.stdout.write",
            "f = {1: print if x else None}",
            "x = 1e-09 + 0.05 + 00 + a01 + 1_007",
            "except (A, B): pass",
            "xrange = range\nxrange(3)",
            "try: input = raw_input\nexcept NameError: pass",
            "#!/usr/bin/env python3\nprint n",
        ] {
            assert!(!is_needed(new), "{new}");
        }
    }
}
