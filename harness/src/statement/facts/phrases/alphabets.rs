//! Reads the characters that a sentence allows in a string.

use super::leading_number;
use crate::statement::formula::Expr;
use crate::statement::sentence::{Sentence, position_after};
use crate::statement::tokens::Token;

/// The names of classes of characters, with the first and the last of each.
const CLASSES: [(&[&str], char, char); 4] = [
    (&["binary"], '0', '1'),
    (&["lowercase", "lower-case", "lower case", "small latin", "small english"], 'a', 'z'),
    (&["uppercase", "upper-case", "upper case", "capital"], 'A', 'Z'),
    (&["digits", "digit"], '0', '9'),
];
/// The names of single characters, which a statement need not also quote.
const MARKS: [(&[&str], char); 4] = [
    (&["question marks"], '?'),
    (&["asterisks"], '*'),
    (&["underscores"], '_'),
    (&["hyphens"], '-'),
];
/// The phrases after which bare numbers are characters, as in "consisting of 0 and 1".
const LIST_STARTS: [&str; 5] =
    ["consisting of", "consists of", "consisting only of", "characters", "digits"];

/// Returns the alphabet as a shape writes it, if the sentence names any characters.
pub fn alphabet_in(sentence: &Sentence) -> Option<String> {
    let mut ranges = quoted_ranges(&sentence.tokens);
    if ranges.is_empty() {
        ranges = digit_ranges(&sentence.tokens);
    }
    for (names, first, last) in CLASSES {
        // "The letters `a` to `e`" and "the digits 0 and 1" name only a part of their class.
        let is_listed = ranges.iter().any(|(start, _)| (first..=last).contains(start));
        if sentence.has_any(names) && !is_listed {
            ranges.push((first, last_of_first_few(sentence, first).unwrap_or(last)));
        }
    }
    for (names, mark) in MARKS {
        if sentence.has_any(names) && !ranges.contains(&(mark, mark)) {
            ranges.push((mark, mark));
        }
    }
    // A `-` in the middle would make a range.
    ranges.sort_by_key(|&(first, _)| first != '-');
    let mut alphabet = String::new();
    for (first, last) in ranges {
        alphabet.push(first);
        if last != first {
            alphabet.extend(['-', last]);
        }
    }
    (!alphabet.is_empty()).then_some(alphabet)
}

/// The last of "the first three letters" of a class that starts at this character.
fn last_of_first_few(sentence: &Sentence, first: char) -> Option<char> {
    let rest =
        &sentence.tokens[position_after(&sentence.tokens, &["of the first", "from the first"])?..];
    let (Expr::Number(count @ 2..=26), _) = leading_number(rest)? else { return None };
    char::from_u32(first as u32 + count as u32 - 1)
}

/// The character that a token quotes.
pub fn quoted_character(token: &Token) -> Option<char> {
    let Token::Quote(quoted) = token else { return None };
    quoted.parse().ok()
}

fn quoted_ranges(tokens: &[Token]) -> Vec<(char, char)> {
    ranges_in(tokens, quoted_character)
}

fn digit_ranges(tokens: &[Token]) -> Vec<(char, char)> {
    let digit = |token: &Token| match token {
        Token::Number(digit @ 0..=9) => char::from_digit(*digit as u32, 10),
        _ => None,
    };
    let rest = &tokens[position_after(tokens, &LIST_STARTS).unwrap_or(tokens.len())..];
    let is_in_list = |token: &&Token| match token.word() {
        Some(word) => !["length", "lengths", "with", "whose"].contains(&word),
        None => !token.is('(') && !token.is('^'),
    };
    let list = &rest[..rest.iter().take_while(is_in_list).count()];
    // A lone number there is a count.
    if list.iter().filter_map(digit).count() > 1 { ranges_in(list, digit) } else { Vec::new() }
}

/// Lists the characters among some tokens. Two with "to" or dots between them make a range.
fn ranges_in(tokens: &[Token], character: impl Fn(&Token) -> Option<char>) -> Vec<(char, char)> {
    let mut ranges: Vec<(char, char)> = Vec::new();
    let mut is_in_range = false;
    let mut is_between = false;
    for token in tokens {
        let Some(letter) = character(token) else {
            is_in_range |= matches!(token.word(), Some("to" | "through"))
                || (is_between && token.word() == Some("and"))
                || "…-—".chars().any(|sign| token.is(sign));
            is_between = token.word() == Some("between");
            continue;
        };
        // The `2` of "`1`, `2`, …, `9`" only shows the step.
        if let [.., (first, last), (second, _)] = ranges[..]
            && is_in_range
            && first == last
            && first as u32 + 1 == second as u32
        {
            ranges.pop();
        }
        let is_known = ranges.iter().any(|&(first, last)| (first..=last).contains(&letter));
        match ranges.last_mut() {
            _ if is_known => {}
            Some((_, last)) if is_in_range && are_in_order(*last, letter) => *last = letter,
            _ => ranges.push((letter, letter)),
        }
        is_in_range = false;
    }
    ranges
}

/// Whether two characters are of one class, and the first comes earlier in it.
fn are_in_order(earlier: char, later: char) -> bool {
    CLASSES.iter().any(|&(_, first, last)| first <= earlier && earlier < later && later <= last)
}
