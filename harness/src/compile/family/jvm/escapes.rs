//! Java's Unicode escapes, which the compiler replaces before it reads anything else.

/// The number of hexadecimal digits in an escape.
const DIGITS: usize = 4;

/// Replaces the escapes that can bear on where a name, a literal or a comment ends, such as `\u0022`
/// for a quotation mark. The text means the same afterwards.
///
/// An escape for a letter outside ASCII stays, since it is safe in any encoding. So does one for a
/// backslash, which could otherwise start a new escape.
pub fn without_ascii_escapes(source: &str) -> String {
    let mut text = String::new();
    let mut rest = source;
    while let Some(at) = rest.find('\\') {
        text += &rest[..at];
        rest = &rest[at..];
        if let Some((letter, after)) = leading_escape(rest) {
            text.push(letter);
            rest = after;
        } else {
            // The second backslash of a pair starts no escape.
            let length = if rest.starts_with(r"\\") { 2 } else { 1 };
            text += &rest[..length];
            rest = &rest[length..];
        }
    }
    text + rest
}

/// The character of the escape that a text starts with, if it is one to replace, and the text after.
fn leading_escape(text: &str) -> Option<(char, &str)> {
    let after_marker = text.strip_prefix(r"\u")?.trim_start_matches('u');
    let (digits, after) = after_marker.split_at_checked(DIGITS)?;
    let letter = char::from(u8::from_str_radix(digits, 16).ok()?);
    let is_plain = letter.is_ascii_graphic() || matches!(letter, ' ' | '\n' | '\r');
    (is_plain && letter != '\\' && !digits.starts_with('+')).then_some((letter, after))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_an_escape_for_plain_ascii_is_replaced() {
        for (source, expected) in [
            (r"\u0022\uuu0041\u000a", "\"A\n"),
            (r"\\u0041 \\\u0041", r"\\u0041 \\A"),
            (r"\u00e9\u6811\u005c\u0000\u00é\", r"\u00e9\u6811\u005c\u0000\u00é\"),
        ] {
            assert_eq!(without_ascii_escapes(source), expected);
        }
    }
}
