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

/// Puts the indices and the powers of ten back into a formula.
fn unflattened(formula: &str) -> String {
    if formula.contains(['^', '_']) {
        return formula.to_owned();
    }
    let mut tex = String::new();
    let letters: Vec<_> = formula.chars().collect();
    for run in letters.chunk_by(|a, b| a.is_ascii_alphanumeric() && b.is_ascii_alphanumeric()) {
        let text: String = run.iter().collect();
        let power = text.strip_prefix("10").filter(|power| !power.starts_with('0'));
        tex += &match (run, power.and_then(|power| power.parse::<u32>().ok())) {
            (_, Some(power @ 3..=18)) => format!("10^{{{power}}}"),
            ([letter, index @ ..], _) if letter.is_ascii_alphabetic() && is_index(index) => {
                format!("{letter}_{{{}}}", &text[1..])
            }
            _ => text,
        };
    }
    tex
}

fn is_index(letters: &[char]) -> bool {
    match letters {
        [letter] if INDEX_LETTERS.contains(*letter) => true,
        _ => !letters.is_empty() && letters.iter().all(char::is_ascii_digit),
    }
}
