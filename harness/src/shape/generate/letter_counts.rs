//! Keeps a string to the `sum` lines that count its letters, such as `sum count(s, "S") == 1`.
//!
//! A grid that has exactly one start would hardly ever come about by chance. So after a string's
//! letters have been chosen, those that are too many are replaced, and any that are missing put in.

use super::generator::Generator;
use super::sums::later_iterations;
use crate::shape::ast::{StringItem, SumKind};
use crate::shape::expr::Expr;
use crate::shape::scope::RunningTotal;
use crate::shape::string_kind::StringKind;

/// What one sum asks of the string that is being written.
struct Quota {
    /// The letter, as an index into the alphabet.
    letter: i64,
    kind: SumKind,
    /// The sum's limit, less the letters in earlier strings.
    remaining: usize,
    later_strings: usize,
}

impl Generator<'_> {
    /// Changes as few of a string's letters as will meet the sums. Each is an index into the alphabet.
    pub fn fit_to_counts(&mut self, string: &StringItem, letters: &mut [i64]) {
        let StringKind::Letters(alphabets) = &string.string_kind else { return };
        let [alphabet] = &alphabets[..] else { return };
        let totals = self.scope.totals.iter();
        let quotas: Vec<_> =
            totals.filter_map(|total| self.quota(total, string, alphabet)).collect();
        if quotas.is_empty() || self.script.is_some() {
            return;
        }
        let is_limited = |letter: &i64| {
            quotas.iter().any(|quota| quota.letter == *letter && quota.kind != SumKind::AtLeast)
        };
        let mut fillers: Vec<_> = (0..alphabet.len() as i64).collect();
        fillers.retain(|letter| !is_limited(letter));

        for (done, quota) in quotas.iter().enumerate() {
            let (mut own, mut others): (Vec<_>, Vec<_>) =
                (0..letters.len()).partition(|&position| letters[position] == quota.letter);
            let wanted = self.share_of(quota, own.len());
            self.rng.shuffle(&mut own);
            for &position in own.iter().skip(wanted) {
                letters[position] = self.rng.choice(&fillers).copied().unwrap_or(quota.letter);
            }
            // The letters that an earlier quota has settled are the last to be overwritten.
            let is_settled = |letter| quotas[..done].iter().any(|earlier| earlier.letter == letter);
            self.rng.shuffle(&mut others);
            others.sort_by_key(|&position| is_settled(letters[position]));
            for &position in others.iter().take(wanted.saturating_sub(own.len())) {
                letters[position] = quota.letter;
            }
        }
    }

    /// Returns what a total asks of a string, if it counts one of that string's letters.
    fn quota(&self, total: &RunningTotal, string: &StringItem, alphabet: &[char]) -> Option<Quota> {
        let Expr::Count(variable, counted) = &total.sum.term else { return None };
        if string.letters != Some(*variable) {
            return None;
        }
        let code = counted.constant()?.ok()?;
        let letter = alphabet.iter().position(|&letter| letter as i128 == code)? as i64;
        let limit = total.sum.limit.evaluate(&self.scope).ok()?.low;
        Some(Quota {
            letter,
            kind: total.sum.kind,
            remaining: usize::try_from(limit.saturating_sub(total.so_far.low)).unwrap_or(0),
            later_strings: usize::try_from(later_iterations(&self.loops[total.depth..])).ok()?,
        })
    }

    /// Returns how often the letter is to be in this string, which has it `present` times.
    fn share_of(&mut self, quota: &Quota, present: usize) -> usize {
        let is_last = quota.later_strings == 0;
        match (quota.kind, &mut self.random) {
            (SumKind::Exactly, _) if is_last => quota.remaining,
            // Each missing letter is as likely to be in this string as in any later one.
            (SumKind::Exactly, Some(random)) => {
                let strings = quota.later_strings.saturating_add(1);
                let is_rounded_up = random.rng.usize(..strings) < quota.remaining % strings;
                quota.remaining / strings + usize::from(is_rounded_up)
            }
            (SumKind::Exactly | SumKind::AtMost, _) => present.min(quota.remaining),
            (SumKind::AtLeast, _) if is_last => present.max(quota.remaining),
            (SumKind::AtLeast, _) => present,
        }
    }
}
