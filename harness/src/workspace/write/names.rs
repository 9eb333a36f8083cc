//! The names that new problems and cases can have.

use anyhow::Result;
use unicode_width::UnicodeWidthChar;

use crate::files::{DEEPEST_NESTING, is_ignored_file};
use crate::message::fault;
use crate::sys;

/// The most bytes in one part of a name. File systems allow 255, and extensions need some of those.
const LONGEST_PART: usize = 200;
/// The most characters in a [`slug`].
const LONGEST_SLUG: usize = 40;

/// Checks that a problem's id, or a case's name, stays inside its folder and will be found there.
pub fn check_name(name: &str) -> Result<()> {
    let parts = || name.split('/');
    if !parts().all(is_usable_part) || parts().count() > DEEPEST_NESTING {
        let help = "start each part with a letter or a digit, as in `ferry` or `codeforces/2044a`";
        return Err(fault(format!("`{name}` cannot be used as a name"), help));
    }
    if !parts().all(sys::is_usable_name) {
        let help = "avoid the names of devices, such as `con` and `aux`, and the signs <>:\"|?*";
        return Err(fault(format!("`{name}` cannot be a file's name on this system"), help));
    }
    Ok(())
}

fn is_usable_part(part: &str) -> bool {
    // A `_` would mark shared code, and a `-` would look like a flag.
    !part.is_empty()
        && !part.starts_with(['_', '-'])
        && part.len() <= LONGEST_PART
        && !is_ignored_file(part)
        && !part.contains(|c: char| c.is_control() || c == '\\')
}

/// Makes a short and safe part of an id from any text, such as `two-sum` from `Two Sum!`. Letters
/// of every script are kept.
pub fn slug(text: &str) -> String {
    let text = text.to_lowercase();
    let is_in_word = |c: char| c.is_alphanumeric() || c == '_' || is_combining_mark(c);
    let mut words = Vec::new();
    for word in text.split(|c| !is_in_word(c)) {
        let word = word.trim_start_matches(|c: char| !c.is_alphanumeric()).trim_end_matches('_');
        if !word.is_empty() {
            words.push(word);
        }
    }
    let shortened: String = words.join("-").chars().take(LONGEST_SLUG).collect();
    match shortened.trim_end_matches('-') {
        "" => "problem".into(),
        device if !sys::is_usable_name(device) => format!("{device}-problem"),
        slug => slug.into(),
    }
}

/// Whether a character is an accent or the like: it has no width of its own, but it can be seen.
fn is_combining_mark(c: char) -> bool {
    let is_invisible = matches!(
        c,
        '\u{ad}' // The soft hyphen.
        | '\u{34f}' // The combining grapheme joiner.
        | '\u{61c}' // The Arabic letter mark.
        | '\u{2000}'..='\u{206f}' // Joiners, and marks of direction.
        | '\u{fe00}'..='\u{fe0f}' // Variation selectors.
        | '\u{feff}' // The byte-order mark.
        | '\u{e0000}'.. // Tags, and more variation selectors.
    );
    c.width() == Some(0) && !is_invisible
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn letters_keep_their_combining_marks() {
        assert_eq!(slug("Cafe\u{301} नमस्ते\u{200b}ไม้"), "cafe\u{301}-नमस्ते-ไม้");
    }

    proptest! {
        #![proptest_config(crate::seeded(1000))]

        #[test]
        fn any_title_gives_a_usable_id(title in any::<String>()) {
            let id = slug(&title);
            prop_assert!(check_name(&id).is_ok() && !id.contains(['/', '.']), "{}", id);
        }
    }
}
