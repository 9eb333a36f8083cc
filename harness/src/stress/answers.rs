//! Sorts the brute force's answers into kinds, and keeps a few inputs of each kind to be mutated.
//!
//! Each kind is drawn equally often. So once a rare answer such as "Yes" has turned up, the search
//! spends as much on its neighbours as on those of the usual answer.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::io::Read;
use std::sync::Arc;

use anyhow::Result;
use fastrand::Rng;

use super::strategy::Trial;
use crate::cache::Digest;
use crate::judge::Data;
use crate::message::{clip, text_of};

/// Only so many bytes at the start of an answer are looked at.
const LONGEST_START: u64 = 1024;
const LONGEST_SHOWN_LINE: usize = 20;
/// A longer word is a part of a constructed answer, and no verdict such as "Impossible".
const LONGEST_VERDICT: usize = 12;
/// Mutating a larger input would take long, and change little of it.
const LARGEST_PARENT_BYTES: usize = 2000;
const MOST_KINDS: usize = 64;
const INPUTS_PER_KIND: usize = 16;

/// What a search remembers of one answer.
#[derive(Clone)]
pub struct Answer {
    pub first_line: String,
    pub digest: Digest,
    kind: Kind,
}

/// The classes of the words in an answer.
type Kind = BTreeSet<WordClass>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum WordClass {
    /// The word is -1, 0, 1 or a short word of letters, which often stand for a special case.
    Exactly(String),
    /// The word is any other integer. This is its sign times about a third of its number of digits.
    Magnitude(i64),
    Other,
}

/// The latest small inputs for each kind of answer.
#[derive(Default)]
pub struct Corpus {
    by_kind: BTreeMap<Kind, VecDeque<Arc<Trial>>>,
}

impl Answer {
    pub fn read(answer: Data) -> Result<Self> {
        let mut start = Vec::new();
        answer.reader()?.take(LONGEST_START).read_to_end(&mut start)?;
        let text = text_of(&start);
        Ok(Self {
            first_line: clip(text.lines().next().unwrap_or_default().trim(), LONGEST_SHOWN_LINE),
            digest: Digest::of_bytes(&start),
            kind: text.split_whitespace().map(WordClass::of).collect(),
        })
    }
}

impl WordClass {
    fn of(word: &str) -> Self {
        // A verdict has a capital, or is a plain "yes" or "no". Other words of letters are strings.
        let is_verdict = word.len() <= LONGEST_VERDICT
            && word.chars().all(char::is_alphabetic)
            && (word.starts_with(char::is_uppercase) || ["yes", "no"].contains(&word));
        match word.parse::<i64>() {
            Ok(-1..=1) => Self::Exactly(word.to_owned()),
            Ok(number) => Self::Magnitude(number.signum() * (1 + word.len() as i64 / 3)),
            Err(_) if is_verdict => Self::Exactly(word.to_owned()),
            Err(_) => Self::Other,
        }
    }
}

impl Corpus {
    /// Returns whether an input is small enough to be kept.
    pub fn would_keep(trial: &Trial) -> bool {
        trial.input.text().len() <= LARGEST_PARENT_BYTES
    }

    pub fn add(&mut self, trial: Arc<Trial>, answer: Option<Answer>) {
        let kind = answer.map(|answer| answer.kind).unwrap_or_default();
        if self.by_kind.len() == MOST_KINDS && !self.by_kind.contains_key(&kind) {
            return;
        }
        let inputs = self.by_kind.entry(kind).or_default();
        if inputs.len() == INPUTS_PER_KIND {
            inputs.pop_front();
        }
        inputs.push_back(trial);
    }

    pub fn choose(&self, rng: &mut Rng) -> Option<Arc<Trial>> {
        let inputs = rng.choice(self.by_kind.values())?;
        rng.choice(inputs).cloned()
    }
}
