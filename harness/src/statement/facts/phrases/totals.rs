//! Reads "the sum of n over all test cases does not exceed 10^5".

use super::{AT_MOST, Reader};
use crate::statement::facts::comparisons::generalised;
use crate::statement::facts::{Extent, Fact};
use crate::statement::formula::{self, Expr};
use crate::statement::sentence::position_after;
use crate::statement::tokens::Token;

const STARTS: [&str; 8] = [
    "the total",
    "sum of",
    "sums of",
    "total length",
    "total number",
    "total sum",
    "total value",
    "sum over",
];
const TEST_WORDS: [&str; 6] =
    ["test cases", "testcases", "cases", "tests", "test case", "sets of input"];

impl Reader<'_> {
    /// Returns whether the sentence limits a sum.
    pub(super) fn read_total(&mut self) -> bool {
        let sentence = self.sentence;
        let Some(start) = position_after(&sentence.tokens, &STARTS) else { return false };
        let extent = if sentence.has_any(&TEST_WORDS) { Extent::AllTests } else { Extent::OneTest };

        // One sentence may give several sums, each with its limit.
        let mut rest = &sentence.tokens[start..];
        let mut at_most = AT_MOST.to_vec();
        if sentence.has("neither") {
            at_most.extend(["exceeds", "exceed"]);
        }
        let limiting = [&at_most[..], &["less than", "smaller than"]].concat();
        while let Some(end) = position_after(rest, &limiting)
            && let Some((limit, length)) = formula::leading_expression(&rest[end..])
        {
            let is_strict = position_after(&rest[..end], &at_most).is_none();
            let limit = limit.plus(-i128::from(is_strict));
            let mut values = values_in(&rest[..end]);
            if values.is_empty() && sentence.has_any(&["length", "lengths"]) {
                values.extend(self.subjects.iter().cloned().map(Expr::Name));
            }
            for summed in values {
                self.found.facts.push(Fact::Total {
                    summed,
                    sign: '≤',
                    limit: limit.clone(),
                    extent,
                });
            }
            rest = &rest[end + length..];
        }
        self.found.explained.extend(AT_MOST);
        !self.found.facts.is_empty()
    }
}

/// The expressions that some tokens list, apart from constants and comparisons.
fn values_in(tokens: &[Token]) -> Vec<Expr> {
    let mut values = Vec::new();
    for chain in formula::pieces(tokens).into_iter().filter_map(formula::chains).flatten() {
        let [group] = &chain.groups[..] else { continue };
        for value in generalised(group) {
            match value {
                Expr::Sum(summed) => values.push(*summed),
                _ if value.names().is_empty() => {}
                _ => values.push(value),
            }
        }
    }
    values
}
