//! Marks the formulas in plain text, as a browser copies it or as a person types it.
//!
//! Copying flattens powers and indices, so that `1 ≤ aᵢ ≤ 2·10⁵` arrives as `1≤ai≤2⋅105`. MathJax also
//! puts a line break after each formula. KaTeX puts one before it, and gives each power and index a line.

use super::Line;
use crate::statement::sections::is_heading;

/// A word with one of these is a formula.
const FORMULA_SIGNS: [char; 15] =
    ['≤', '≥', '≠', '<', '>', '=', '⋅', '×', '…', '⋯', '⋮', '^', '_', '|', '−'];
/// The letters that are usual as an index, as in `ai`.
const INDEX_LETTERS: &str = "ijknmNMHWQ";
/// The powers of two that are likelier in a bound than the numbers which they flatten to, such as 230.
const USUAL_POWERS: [u32; 12] = [17, 18, 19, 28, 29, 30, 31, 32, 60, 61, 62, 63];
/// The English words that look like a letter with an index.
const SHORT_WORDS: [&str; 8] = ["an", "in", "on", "am", "An", "In", "On", "ok"];

pub fn has_formulas(text: &str) -> bool {
    text.contains(['≤', '≦']) || text.contains("<=")
}

/// Undoes the way in which KaTeX is copied. A power is a line between one that ends in a space and one
/// that starts with a space. An index is too, with a further line that has only a zero-width space.
pub fn with_scripts_inline(text: &str) -> String {
    let mut joined = String::new();
    let lines: Vec<_> = text.split('\n').collect();
    let mut rest = &lines[..];
    let is_copied = has_formulas(text) && !text.contains('$');
    loop {
        let may_have_script = is_copied && joined.ends_with(' ');
        let (mark, script, after, later) = match rest {
            [] => return joined,
            [index, "\u{200b}", after, later @ ..] if may_have_script => ('_', index, after, later),
            [power, after, later @ ..]
                if may_have_script && after.starts_with(' ') && !power.contains(' ') =>
            {
                ('^', power, after, later)
            }
            [line, later @ ..] => {
                let ends_in_word = joined.trim_end_matches(' ').rsplit([' ', '\n']).next();
                let is_broken = may_have_script
                    && ends_in_word
                        .is_some_and(|word| is_english(word) || word == "and" || word == "of")
                    && !joined.ends_with(". ")
                    && !is_heading(line);
                if !is_broken && rest.len() < lines.len() {
                    joined.push('\n');
                }
                joined += line;
                rest = later;
                continue;
            }
        };
        joined.pop();
        joined += &format!("{mark}{{{script}}}{}", after.strip_prefix(' ').unwrap_or(after));
        rest = later;
    }
}

pub fn with_formulas_marked(lines: Vec<Line>) -> Vec<Line> {
    let mut joined = Vec::new();
    let mut is_in_samples = false;
    for line in lines {
        let Line::Text(text) = line else {
            joined.push(line);
            continue;
        };
        let heading = text.trim().to_lowercase();
        is_in_samples |= heading.starts_with("example") || heading.starts_with("sample");
        match joined.last_mut() {
            _ if is_in_samples || is_heading(&text) => joined.push(Line::Text(text)),
            Some(Line::Text(earlier)) if continues(earlier, &text) => *earlier += &mark(&text),
            _ => joined.push(Line::Text(mark(&text))),
        }
    }
    joined
}

/// Whether a line is the rest of a sentence that was broken after a formula.
fn continues(earlier: &str, line: &str) -> bool {
    let is_prose = earlier.split('$').step_by(2).any(|text| text.contains(char::is_alphabetic));
    is_prose
        && earlier.trim_end().ends_with('$')
        && line.starts_with([' ', ')', ',', '.', '-', ';', ':'])
}

fn mark(line: &str) -> String {
    let line = line.replace("<=", "≤").replace(">=", "≥").replace("!=", "≠").replace("...", "…");
    let words: Vec<_> = line.split(' ').collect();
    let mut marked = Vec::new();
    for (index, word) in words.iter().enumerate() {
        let start = word.trim_start_matches('(');
        let core = start.trim_end_matches([')', ',', '.', ';', ':']);
        let is_followed_by_word =
            core == start && words.get(index + 1).is_some_and(|next| is_english(next));
        if is_formula(core, is_followed_by_word) {
            let opening = &word[..word.len() - start.len()];
            marked.push(format!("{opening}${}${}", unflattened(core), &start[core.len()..]));
        } else {
            marked.push((*word).to_owned());
        }
    }
    marked.join(" ")
}

fn is_english(word: &str) -> bool {
    let word = word.trim_end_matches([',', '.']);
    word.len() > 2 && word.chars().all(|c| c.is_alphabetic() || c == '-') && word != "and"
}

fn is_formula(word: &str, is_followed_by_word: bool) -> bool {
    let letters: Vec<_> = word.chars().collect();
    match letters[..] {
        [] => false,
        ['a' | 'A' | 'I'] => !is_followed_by_word,
        _ if word.contains(FORMULA_SIGNS) => true,
        [letter] => letter.is_ascii_alphanumeric(),
        [first, index] if first.is_ascii_alphabetic() && INDEX_LETTERS.contains(index) => {
            !SHORT_WORDS.contains(&word)
        }
        // These are `105`, `a1`, `xi,yi` and `n-1`.
        _ if word.contains(',') => word.split(',').all(|part| is_formula(part, false)),
        [_, ref rest @ ..] => rest.iter().all(|c| c.is_ascii_digit() || "+-".contains(*c)),
    }
}

/// Puts the indices and the powers back into a formula.
fn unflattened(formula: &str) -> String {
    if formula.contains(['^', '_']) {
        return formula.to_owned();
    }
    let mut tex = String::new();
    let letters: Vec<_> = formula.chars().collect();
    let runs: Vec<_> =
        letters.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()).collect();
    for (at, run) in runs.iter().enumerate() {
        let text: String = run.iter().collect();
        let follows_strict_sign = tex.ends_with('<');
        let is_less_one = matches!(runs[at + 1..], [['−' | '-'], ['1'], ..]);
        tex += &match (run, exponent_in(&text, "10"), exponent_in(&text, "2")) {
            (_, Some(power), _) if (3..=18).contains(&power) || power.is_multiple_of(100) => {
                format!("10^{{{power}}}")
            }
            (_, _, Some(power @ 10..=64))
                if follows_strict_sign || is_less_one || USUAL_POWERS.contains(&power) =>
            {
                format!("2^{{{power}}}")
            }
            ([letter, index @ ..], ..) if letter.is_ascii_alphabetic() && is_index(index) => {
                format!("{letter}_{{{}}}", &text[1..])
            }
            _ => text,
        };
    }
    tex
}

/// The exponent that a number would have, if it is a power of this base that has been flattened.
fn exponent_in(number: &str, base: &str) -> Option<u32> {
    number.strip_prefix(base).filter(|exponent| !exponent.starts_with('0'))?.parse().ok()
}

/// Says how each number was read that may or may not be a flattened power of two, in lines that
/// `with_formulas_marked` has made.
pub fn assumptions_about_powers(lines: &[String]) -> Vec<String> {
    /// These are far more often just what they seem.
    const ROUND_NUMBERS: [&str; 3] = ["250", "255", "256"];
    let mut assumptions = Vec::new();
    for formula in lines.iter().flat_map(|line| line.split('$').skip(1).step_by(2)) {
        for number in formula.split(|c: char| !c.is_ascii_digit() && !"^{".contains(c)) {
            let assumption = match (number.strip_prefix("2^{"), exponent_in(number, "2")) {
                (Some(power), _) => format!("2{power} in the copied text means 2^{power}"),
                (_, Some(power @ 10..=64)) if !ROUND_NUMBERS.contains(&number) => {
                    format!("{number} in the copied text does not mean 2^{power}")
                }
                _ => continue,
            };
            if !assumptions.contains(&assumption) {
                assumptions.push(assumption);
            }
        }
    }
    assumptions
}

fn is_index(letters: &[char]) -> bool {
    match letters {
        [letter] if INDEX_LETTERS.contains(*letter) => true,
        _ => !letters.is_empty() && letters.iter().all(char::is_ascii_digit),
    }
}
