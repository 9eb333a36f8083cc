//! The variables and running totals at one point of an input, while it is generated or validated.
//!
//! A variable gets a value when its item is written or read, and loses it at the end of its block.
//! Each `sum` of an open block has a running total, which grows whenever the last variable of its
//! term gets a value, and is checked at the end of the block.
//!
//! Values are intervals. All are exact, except for the hidden (`let`) values in the validator.
//! Those start as wide as their bounds, and `narrow` shrinks them to what explains the input.

use super::Shape;
use super::array_values::ArrayValues;
use super::ast::{ArrayVariables, Block, Number, SumConstraint, SumKind};
use super::bisect::least_where;
use super::decimal::Decimal;
use super::error::{Position, ShapeError};
use super::expr::{EvalError, Expr, VariableId, VariableValues};
use super::interval::{Bounds, Interval};
use super::operator::Operator;
use super::seen_keys::SeenKeys;
use super::sort_key::{KeyRecorder, RecorderMark};
use crate::cache::Digest;

/// The state that the generator and the validator both keep as they walk a shape.
pub struct Scope<'a> {
    /// The value of each variable, if it has one. That of an array is its latest element.
    values: Vec<Option<Interval>>,
    /// The variables that have values, oldest first.
    assigned: Vec<VariableId>,
    /// The elements of each variable that is an array or a string.
    arrays: Vec<Option<Elements>>,
    /// The sums of all open blocks, outermost first.
    pub totals: Vec<RunningTotal<'a>>,
    /// The `distinct` lines of all open blocks, outermost first.
    pub seen: Vec<SeenKeys<'a>>,
    /// The first of those that has been broken since `check_distinct` was last called.
    repeat: Option<ShapeError>,
    pub recorder: KeyRecorder,
}

#[derive(Clone)]
enum Elements {
    Known(ArrayValues),
    /// The array is hidden, so all that is known is that each element lies within this.
    Hidden(Interval),
}

/// How far a `sum` has got in the current iteration of its block.
#[derive(Clone, Copy)]
pub struct RunningTotal<'a> {
    pub sum: &'a SumConstraint,
    pub so_far: Interval,
    /// How many loops are open outside the sum's block.
    pub depth: usize,
}

/// The start of a block, which `Scope::leave_block` returns to.
pub struct BlockMark {
    assigned_count: usize,
    total_count: usize,
    seen_count: usize,
}

/// An earlier state, which `Scope::restore` returns to.
pub struct Snapshot<'a> {
    values: Vec<Option<Interval>>,
    assigned_count: usize,
    array_lengths: Vec<usize>,
    totals: Vec<RunningTotal<'a>>,
    key_counts: Vec<usize>,
    recorder: RecorderMark,
}

impl<'a> Scope<'a> {
    /// Makes the scope for the start of an input, where no variable has a value.
    pub fn new(shape: &Shape) -> Self {
        Self {
            values: vec![None; shape.variables.len()],
            assigned: Vec::new(),
            arrays: vec![None; shape.variables.len()],
            totals: Vec::new(),
            seen: Vec::new(),
            repeat: None,
            recorder: KeyRecorder::default(),
        }
    }

    /// Starts a total for each of the block's sums. `depth` is the number of loops round the block.
    pub fn enter_block(&mut self, block: &'a Block, depth: usize) -> BlockMark {
        let mark = BlockMark {
            assigned_count: self.assigned.len(),
            total_count: self.totals.len(),
            seen_count: self.seen.len(),
        };
        self.seen.extend(block.distincts.iter().map(SeenKeys::new));
        for sum in &block.sums {
            self.totals.push(RunningTotal { sum, so_far: Interval::exactly(0), depth });
        }
        mark
    }

    /// Checks the block's sums, and forgets its variables.
    pub fn leave_block(&mut self, mark: BlockMark) -> Result<(), ShapeError> {
        self.seen.truncate(mark.seen_count);
        for total in self.totals.split_off(mark.total_count) {
            if !self.narrow(|scope| total.may_meet_limit(scope)) {
                return Err(total.error());
            }
        }
        for variable in self.assigned.drain(mark.assigned_count..) {
            self.values[variable] = None;
        }
        Ok(())
    }

    /// Saves the state before something that may have to be undone.
    pub fn snapshot(&self) -> Snapshot<'a> {
        Snapshot {
            values: self.values.clone(),
            assigned_count: self.assigned.len(),
            array_lengths: (0..self.arrays.len()).map(|array| self.elements(array).len()).collect(),
            totals: self.totals.clone(),
            key_counts: self.seen.iter().map(|seen| seen.keys.len()).collect(),
            recorder: self.recorder.mark(),
        }
    }

    /// Undoes everything since the snapshot.
    pub fn restore(&mut self, snapshot: &Snapshot<'a>) {
        self.values.clone_from(&snapshot.values);
        self.assigned.truncate(snapshot.assigned_count);
        for (array, &length) in self.arrays.iter_mut().zip(&snapshot.array_lengths) {
            if let Some(Elements::Known(elements)) = array {
                elements.truncate(length);
            }
        }
        self.totals.clone_from(&snapshot.totals);
        self.seen.truncate(snapshot.key_counts.len());
        for (seen, &count) in self.seen.iter_mut().zip(&snapshot.key_counts) {
            seen.keys.truncate(count);
        }
        self.repeat = None;
        self.recorder.rewind(snapshot.recorder);
    }

    /// Returns whether giving a variable this value would break a `distinct` line.
    pub fn would_repeat(&self, variable: VariableId, value: i64) -> bool {
        let values = WithOverride { scope: self, variable, value };
        let mut waiting = self.seen.iter().filter(|seen| seen.rule.last_variable == variable);
        waiting.any(|seen| seen.current_key(&values).is_some_and(|key| seen.keys.contains(&key)))
    }

    /// Fails if a value that was set since the last call has broken a `distinct` line.
    pub fn check_distinct(&mut self) -> Result<(), ShapeError> {
        self.repeat.take().map_or(Ok(()), Err)
    }

    /// Gives a number's value to its variables, and appends it to any that is an array.
    pub fn bind(&mut self, number: &Number, value: i64) {
        for &variable in &number.variables {
            if let Some(Elements::Known(elements)) = &mut self.arrays[variable] {
                elements.push(value);
            }
            self.set(variable, Interval::exactly(value));
        }
    }

    /// Gives a string's characters to its variable, if it has one.
    pub fn bind_string(&mut self, letters: Option<VariableId>, word: &str) {
        if let Some(variable) = letters {
            let codes = word.chars().map(|letter| letter as i64).collect();
            self.arrays[variable] = Some(Elements::Known(ArrayValues::new(codes)));
            // Setting the variable adds the term of `sum count(s, "#")`. Only `distinct s` reads its value.
            let fingerprint = if self.seen.is_empty() { 0 } else { Digest::of(&word).number() };
            self.set(variable, Interval::exactly(fingerprint));
        }
    }

    /// Sets a variable, and adds to each `sum` and each `distinct` line that was waiting for it.
    pub fn set(&mut self, variable: VariableId, value: Interval) {
        if self.values[variable].is_none() {
            self.assigned.push(variable);
        }
        self.values[variable] = Some(value);
        for index in 0..self.seen.len() {
            if self.seen[index].rule.last_variable == variable
                && let Some(key) = self.seen[index].current_key(self)
                && let Err(error) = self.seen[index].add(key)
            {
                self.repeat.get_or_insert(error);
            }
        }
        for index in 0..self.totals.len() {
            let RunningTotal { sum, so_far, .. } = self.totals[index];
            if sum.last_variable == variable {
                let term = sum.term.evaluate(self).ok();
                let total = term.and_then(|term| so_far.apply(Operator::Add, term));
                // A total that cannot be computed counts as too large.
                self.totals[index].so_far = total.unwrap_or(Interval::exactly(i128::MAX));
            }
        }
    }

    /// Empties a named array, before its elements are bound.
    pub fn start_array(&mut self, variables: Option<ArrayVariables>) {
        if let Some(variables) = variables {
            self.arrays[variables.elements] = Some(Elements::Known(ArrayValues::default()));
        }
    }

    /// Replaces the latest values that were bound to an array's element, after they were reordered.
    pub fn replace_latest(&mut self, element: &Number, values: &[i64]) {
        for &variable in &element.variables {
            if let Some(Elements::Known(elements)) = &mut self.arrays[variable] {
                elements.truncate(elements.elements().len() - values.len());
                for &value in values {
                    elements.push(value);
                }
            }
        }
    }

    /// Sets `sum(a)` for a named array whose elements have all been bound.
    pub fn finish_array(&mut self, variables: Option<ArrayVariables>) {
        if let Some(variables) = variables {
            let elements = self.elements(variables.elements);
            let total: i128 = elements.iter().copied().map(i128::from).sum();
            self.set(variables.total, Interval::exactly(total));
        }
    }

    /// Returns the known elements of an array.
    fn elements(&self, array: VariableId) -> &[i64] {
        match &self.arrays[array] {
            Some(Elements::Known(known)) => known.elements(),
            Some(Elements::Hidden(_)) | None => &[],
        }
    }

    /// Adds to the values that a hidden variable may have. No sum of it is checked from here on.
    pub fn widen_hidden(&mut self, variable: VariableId, interval: Interval) {
        let widened = match self.values[variable] {
            Some(earlier) => earlier.hull(interval),
            None => interval,
        };
        self.set(variable, widened);
        for total in &mut self.totals {
            if total.sum.last_variable == variable {
                total.so_far = Interval::ANY;
            }
        }
    }

    /// Marks an array as hidden. Each element may be anything that `widen_hidden` has allowed it.
    pub fn hide_elements(&mut self, array: VariableId) {
        self.arrays[array] = Some(Elements::Hidden(self.value(array)));
    }

    /// Returns whether the value of any variable is still uncertain.
    pub fn has_hidden(&self) -> bool {
        self.assigned.iter().any(|&variable| self.value(variable).exact().is_none())
    }

    /// Trims from both ends of each hidden variable the values under which a rule cannot hold.
    /// Returns whether the rule may hold under the values that are left.
    pub fn narrow(&mut self, may_hold: impl Fn(&Self) -> bool) -> bool {
        for index in 0..self.assigned.len() {
            let variable = self.assigned[index];
            let Interval { low, high } = self.value(variable);
            if low == high {
                continue;
            }
            let mut may_hold_within = |low, high| {
                self.values[variable] = Some(Interval { low, high });
                may_hold(self)
            };
            let new_low = least_where(low, high, |end| may_hold_within(low, end));
            // The same search over negated values finds the greatest one that is allowed.
            let new_high = -least_where(-high, -new_low, |start| may_hold_within(-start, high));
            self.values[variable] = Some(Interval { low: new_low, high: new_high });
        }
        may_hold(self)
    }

    /// Returns the least and the greatest value of an expression. An error points at `position`.
    pub fn bounds_of(&self, expr: &Expr, position: Position) -> Result<Bounds, ShapeError> {
        let overflow = || {
            position.error(
                "this overflows 64 bits, or divides by zero",
                "tighten the bounds of the names in it",
            )
        };
        let interval = expr.evaluate(self).map_err(|error| match error {
            EvalError::Arithmetic => overflow(),
            EvalError::Index { index, length } => position.error(
                format!("there is no element {index} in an array of {length}"),
                "elements are numbered from 0, as in `[1..=a[i]; i in 0..n]`",
            ),
        })?;
        if interval.exact().is_some_and(|value| i64::try_from(value).is_err()) {
            return Err(overflow());
        }
        let saturate = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        Ok(Bounds { low: saturate(interval.low), high: saturate(interval.high) })
    }

    /// Returns the range that a number may take here. The range may be empty.
    pub fn bounds(&self, number: &Number) -> Result<Bounds, ShapeError> {
        let low = self.bounds_of(&number.low, number.position)?.low;
        let high = self.bounds_of(&number.high, number.position)?.high;
        Ok(Bounds { low, high })
    }

    /// Returns what an expression would come to if the variable had this value.
    pub fn evaluate_with(&self, expr: &Expr, variable: VariableId, value: i64) -> Option<i128> {
        let values = WithOverride { scope: self, variable, value };
        expr.evaluate(&values).ok()?.exact()
    }
}

impl RunningTotal<'_> {
    fn may_meet_limit(&self, scope: &Scope) -> bool {
        let Ok(limit) = self.sum.limit.evaluate(scope) else { return false };
        match self.sum.kind {
            SumKind::AtMost => self.so_far.low <= limit.high,
            SumKind::Exactly => self.so_far.overlaps(limit),
            SumKind::AtLeast => self.so_far.high >= limit.low,
        }
    }

    /// Makes the error for a total that misses its limit.
    fn error(&self) -> ShapeError {
        let total = Decimal::new(self.so_far.low, self.sum.places);
        let cause = format!("the total is {total}, which breaks `{}`", self.sum.text);
        let help = match self.sum.kind {
            SumKind::AtMost => "leave room for the least values",
            SumKind::Exactly => "bound the total by what its terms can reach, as in `s: n..=9*n`",
            SumKind::AtLeast => "ask for a total that random values often reach",
        };
        self.sum.position.error(cause, help)
    }
}

impl VariableValues for Scope<'_> {
    /// A variable with no value counts as 1. Only the term of a sum can meet one, as when `n` is
    /// chosen under `sum n * m <= 2e5` and `m` is still to come.
    fn value(&self, variable: VariableId) -> Interval {
        self.values[variable].unwrap_or(Interval::exactly(1))
    }

    fn element(&self, array: VariableId, index: Interval) -> Result<Interval, EvalError> {
        if let Some(Elements::Hidden(interval)) = self.arrays[array] {
            return Ok(interval);
        }
        let Some(index) = index.exact() else { return Ok(Interval::ANY) };
        let elements = self.elements(array);
        match usize::try_from(index).ok().and_then(|index| elements.get(index)) {
            Some(&element) => Ok(Interval::exactly(element)),
            None => Err(EvalError::Index { index, length: elements.len() }),
        }
    }

    fn count(&self, array: VariableId, value: Interval) -> Interval {
        if let Some(Elements::Known(elements)) = &self.arrays[array]
            && let Some(value) = value.exact()
        {
            return Interval::exactly(elements.count(value));
        }
        Interval { low: 0, high: i64::MAX.into() }
    }
}

/// The values of a scope, with that of one variable replaced.
struct WithOverride<'a> {
    scope: &'a Scope<'a>,
    variable: VariableId,
    value: i64,
}

impl VariableValues for WithOverride<'_> {
    fn value(&self, variable: VariableId) -> Interval {
        if variable == self.variable {
            Interval::exactly(self.value)
        } else {
            self.scope.value(variable)
        }
    }

    fn element(&self, array: VariableId, index: Interval) -> Result<Interval, EvalError> {
        self.scope.element(array, index)
    }

    fn count(&self, array: VariableId, value: Interval) -> Interval {
        self.scope.count(array, value)
    }
}

/// Converts a value to a length. A negative one is an error that points at `position`.
pub fn to_length(value: i64, position: Position) -> Result<usize, ShapeError> {
    usize::try_from(value).map_err(|_| {
        position
            .error(format!("the length is {value}"), "raise the lower bounds of the names in it")
    })
}
