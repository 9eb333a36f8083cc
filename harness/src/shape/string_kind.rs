//! The kinds of word that have a length: strings, long numbers and bracket sequences.

use super::sort_key::SortKey;
use crate::message::clip;

const DIGITS: [char; 10] = ['0', '1', '2', '3', '4', '5', '6', '7', '8', '9'];
const BRACKETS: [char; 2] = ['(', ')'];
/// The index of `(` in `BRACKETS`.
const OPENING: i64 = 0;
/// The index of `)` in `BRACKETS`.
const CLOSING: i64 = 1;

/// Which characters a word has, and what rule they follow.
pub enum StringKind {
    /// `string(…)`: each character is from the alphabet at its position. The last alphabet is also for
    /// all later positions.
    Letters(Vec<Vec<char>>),
    /// `number(…)`: digits, with no leading zero.
    Digits,
    /// `brackets(…)`: a balanced sequence of `(` and `)`.
    Brackets,
}

impl StringKind {
    /// Returns the characters that may stand at a position.
    pub fn alphabet(&self, position: usize) -> &[char] {
        match self {
            Self::Letters(alphabets) => &alphabets[position.min(alphabets.len() - 1)],
            Self::Digits => &DIGITS,
            Self::Brackets => &BRACKETS,
        }
    }

    /// Returns the index in the alphabet of each character of a valid word.
    pub fn indices_of(&self, word: &str) -> impl Iterator<Item = i64> {
        word.chars().enumerate().filter_map(|(position, letter)| {
            let index = self.alphabet(position).iter().position(|&allowed| allowed == letter)?;
            Some(index as i64)
        })
    }

    /// Returns whether a valid word of this length exists.
    pub fn allows_length(&self, length: usize) -> bool {
        match self {
            Self::Letters(_) | Self::Digits => true,
            Self::Brackets => length.is_multiple_of(2),
        }
    }

    /// Makes a word valid by changing as few letters as it can. Each letter is given as its index
    /// in the alphabet.
    pub fn repair(&self, letters: &mut [i64]) {
        match self {
            Self::Letters(_) => {}
            Self::Digits => {
                if let Some(first) = letters.first_mut() {
                    *first = (*first).max(1);
                }
            }
            Self::Brackets => balance(letters),
        }
    }

    /// Returns what is wrong with a word, or `None` if it is of this kind.
    pub fn why_invalid(&self, word: &str) -> Option<String> {
        let is_stray =
            |&(position, letter): &(usize, char)| !self.alphabet(position).contains(&letter);
        let stray = word.chars().enumerate().find(is_stray);
        match self {
            Self::Letters(alphabets) => {
                let (position, letter) = stray?;
                let letter = clip(&letter.to_string(), 30);
                if alphabets.len() == 1 {
                    return Some(format!("`{letter}` is not in the string's alphabet"));
                }
                Some(format!("`{letter}` is not in the alphabet for character {}", position + 1))
            }
            Self::Digits if stray.is_some() || word.starts_with('0') => {
                Some(format!("expected digits with no leading zero, found {}", clip(word, 30)))
            }
            Self::Brackets if stray.is_some() || !is_balanced(word) => {
                Some(format!("expected balanced brackets, found {}", clip(word, 30)))
            }
            Self::Digits | Self::Brackets => None,
        }
    }

    /// Returns what `sorted` compares the word by: long numbers by value, and the rest as text.
    pub fn sort_key(&self, word: &str) -> SortKey {
        match self {
            Self::Digits => SortKey::Digits(word.len(), word.into()),
            Self::Letters(_) | Self::Brackets => SortKey::Text(word.into()),
        }
    }
}

/// Flips each bracket that closes nothing, or that opens too late to be closed.
fn balance(brackets: &mut [i64]) {
    let length = brackets.len();
    let mut depth = 0;
    for (index, bracket) in brackets.iter_mut().enumerate() {
        let must_close = depth == length - index;
        let may_close = depth > 0;
        if must_close || (may_close && *bracket == CLOSING) {
            *bracket = CLOSING;
            depth -= 1;
        } else {
            *bracket = OPENING;
            depth += 1;
        }
    }
}

fn is_balanced(brackets: &str) -> bool {
    let mut depth = 0usize;
    for bracket in brackets.chars() {
        if bracket == '(' {
            depth += 1;
        } else if depth == 0 {
            return false;
        } else {
            depth -= 1;
        }
    }
    depth == 0
}
