//! The kinds of word that have a length: strings, long numbers and bracket sequences.

use super::sort_key::SortKey;
use crate::message::clip;

const DIGITS: [char; 10] = ['0', '1', '2', '3', '4', '5', '6', '7', '8', '9'];

pub enum StringKind {
    Letters(Vec<char>),
    /// With no leading zero.
    Digits,
    Brackets,
}

impl StringKind {
    pub fn alphabet(&self) -> &[char] {
        match self {
            Self::Letters(alphabet) => alphabet,
            Self::Digits => &DIGITS,
            Self::Brackets => &['(', ')'],
        }
    }

    pub fn allows_length(&self, length: usize) -> bool {
        !matches!(self, Self::Brackets) || length.is_multiple_of(2)
    }

    /// Changes as few of these places in the alphabet as will make a valid word.
    pub fn repair(&self, letters: &mut [i64]) {
        match self {
            Self::Letters(_) => {}
            Self::Digits => letters.iter_mut().take(1).for_each(|first| *first = (*first).max(1)),
            Self::Brackets => {
                let mut depth = 0;
                for (left, letter) in (1..=letters.len()).rev().zip(letters) {
                    let closes = depth == left || depth > 0 && *letter == 1;
                    *letter = closes.into();
                    depth = if closes { depth - 1 } else { depth + 1 };
                }
            }
        }
    }

    pub fn why_invalid(&self, word: &str) -> Option<String> {
        let stray = word.chars().find(|letter| !self.alphabet().contains(letter));
        let shown = || clip(word, 30);
        match (self, stray) {
            (Self::Letters(_), Some(stray)) => {
                Some(format!("`{}` is not in the string's alphabet", clip(&stray.to_string(), 30)))
            }
            (Self::Digits, _) if stray.is_some() || word.starts_with('0') => {
                Some(format!("expected digits with no leading zero, found {}", shown()))
            }
            (Self::Brackets, _) if stray.is_some() || !is_balanced(word) => {
                Some(format!("expected balanced brackets, found {}", shown()))
            }
            _ => None,
        }
    }

    pub fn sort_key(&self, word: &str) -> SortKey {
        match self {
            Self::Digits => SortKey::Digits(word.len(), word.into()),
            _ => SortKey::Text(word.into()),
        }
    }
}

fn is_balanced(word: &str) -> bool {
    let step = |depth: usize, letter| depth.checked_add_signed(if letter == '(' { 1 } else { -1 });
    word.chars().try_fold(0, step) == Some(0)
}
