//! The values and running totals at one point of an input, while it is written or read.

use super::decimal::Decimal;
use super::expr::{EvalError, VariableValues};
use super::interval::Interval;
use super::operator::Operator;
use super::sort_key::{KeyRecorder, RecorderMark};
use super::{ArrayVariables, Block, Expr, Number, Position, Shape, ShapeError, SumConstraint};

pub struct Scope<'a> {
    /// Only a hidden value, in a check, is ever inexact.
    values: Vec<Option<Interval>>,
    /// The names that have values, oldest first.
    bound: Vec<usize>,
    arrays: Vec<Option<Elements>>,
    pub totals: Vec<RunningTotal<'a>>,
    pub recorder: KeyRecorder,
}

#[derive(Clone)]
enum Elements {
    Known(Vec<i64>),
    Hidden(Interval),
}

#[derive(Clone, Copy)]
pub struct RunningTotal<'a> {
    pub sum: &'a SumConstraint,
    pub so_far: Interval,
    /// How many loops are open outside its block.
    pub depth: usize,
}

/// What [`Scope::leave`] returns to.
pub struct BlockMark {
    bound: usize,
    totals: usize,
}

/// What [`Scope::restore`] returns to.
pub struct Snapshot<'a> {
    values: Vec<Option<Interval>>,
    bound: usize,
    lengths: Vec<usize>,
    totals: Vec<RunningTotal<'a>>,
    recorded: RecorderMark,
}

impl<'a> Scope<'a> {
    pub fn new(shape: &Shape) -> Self {
        Self {
            values: vec![None; shape.variables.len()],
            bound: Vec::new(),
            arrays: vec![None; shape.variables.len()],
            totals: Vec::new(),
            recorder: KeyRecorder::default(),
        }
    }

    pub fn enter_block(&mut self, block: &'a Block, depth: usize) -> BlockMark {
        let entered = BlockMark { bound: self.bound.len(), totals: self.totals.len() };
        self.totals.extend(block.sums.iter().map(|sum| RunningTotal {
            sum,
            so_far: Interval::exactly(0),
            depth,
        }));
        entered
    }

    /// Fails if one of the block's sums is not met.
    pub fn leave_block(&mut self, entered: BlockMark) -> Result<(), ShapeError> {
        for RunningTotal { sum, so_far, .. } in self.totals.split_off(entered.totals) {
            let fits = |limit: Interval| match sum.is_exact {
                true => so_far.overlaps(limit),
                false => so_far.low <= limit.high,
            };
            if !self.narrow(|scope| sum.limit.evaluate(scope).is_ok_and(fits)) {
                let total = Decimal::new(so_far.low, sum.places);
                return Err(sum.position.error(
                    format!("the total is {total}, which breaks `{}`", sum.text),
                    match sum.is_exact {
                        true => "bound the total by what its terms can reach, as in `s: n..=9*n`",
                        false => "leave room for the least values",
                    },
                ));
            }
        }
        self.bound.drain(entered.bound..).for_each(|name| self.values[name] = None);
        Ok(())
    }

    pub fn snapshot(&self) -> Snapshot<'a> {
        Snapshot {
            values: self.values.clone(),
            bound: self.bound.len(),
            lengths: (0..self.arrays.len()).map(|name| self.elements(name).len()).collect(),
            totals: self.totals.clone(),
            recorded: self.recorder.mark(),
        }
    }

    pub fn restore(&mut self, saved: &Snapshot<'a>) {
        self.values.clone_from(&saved.values);
        self.bound.truncate(saved.bound);
        for (array, &length) in self.arrays.iter_mut().zip(&saved.lengths) {
            if let Some(Elements::Known(elements)) = array {
                elements.truncate(length);
            }
        }
        self.totals.clone_from(&saved.totals);
        self.recorder.rewind(saved.recorded);
    }

    pub fn bind(&mut self, number: &Number, value: i64) {
        for &name in &number.variables {
            if let Some(Elements::Known(elements)) = &mut self.arrays[name] {
                elements.push(value);
            }
            self.set(name, Interval::exactly(value));
        }
    }

    pub fn set(&mut self, name: usize, value: Interval) {
        if self.values[name].replace(value).is_none() {
            self.bound.push(name);
        }
        for index in 0..self.totals.len() {
            let RunningTotal { sum, so_far, .. } = self.totals[index];
            if sum.last_variable == name {
                let term = sum.term.evaluate(self).ok();
                let total = term.and_then(|term| so_far.apply(Operator::Add, term));
                self.totals[index].so_far = total.unwrap_or(Interval::exactly(i128::MAX));
            }
        }
    }

    pub fn start_array(&mut self, variables: Option<ArrayVariables>) {
        if let Some(variables) = variables {
            self.arrays[variables.elements] = Some(Elements::Known(Vec::new()));
        }
    }

    pub fn bind_string(&mut self, letters: Option<usize>, word: &str) {
        if let Some(name) = letters {
            self.arrays[name] =
                Some(Elements::Known(word.chars().map(|letter| letter as i64).collect()));
            self.set(name, Interval::exactly(0));
        }
    }

    /// The latest values of this number have changed places.
    pub fn replace_latest(&mut self, number: &Number, values: &[i64]) {
        for &name in &number.variables {
            if let Some(Elements::Known(elements)) = &mut self.arrays[name] {
                elements.truncate(elements.len() - values.len());
                elements.extend(values);
            }
        }
    }

    pub fn finish_array(&mut self, variables: Option<ArrayVariables>) {
        if let Some(variables) = variables {
            let total: i128 =
                self.elements(variables.elements).iter().copied().map(i128::from).sum();
            self.set(variables.total, Interval::exactly(total));
        }
    }

    fn elements(&self, name: usize) -> &[i64] {
        if let Some(Elements::Known(elements)) = &self.arrays[name] { elements } else { &[] }
    }

    /// Adds to what a hidden name may be. No sum of it can be checked from here on.
    pub fn widen_hidden(&mut self, name: usize, interval: Interval) {
        self.set(name, self.values[name].map_or(interval, |earlier| earlier.hull(interval)));
        for total in self.totals.iter_mut().filter(|total| total.sum.last_variable == name) {
            total.so_far = Interval::ANY;
        }
    }

    /// Its element has been supposed.
    pub fn hide_elements(&mut self, name: usize) {
        self.arrays[name] = Some(Elements::Hidden(self.value(name)));
    }

    pub fn has_hidden(&self) -> bool {
        self.bound.iter().any(|&name| self.value(name).exact().is_none())
    }

    /// Rules out the hidden values under which something cannot hold, and says whether any are left.
    pub fn narrow(&mut self, may_hold: impl Fn(&Self) -> bool) -> bool {
        for index in 0..self.bound.len() {
            let name = self.bound[index];
            let Interval { low, high } = self.value(name);
            if low == high {
                continue;
            }
            let mut allows = |low, high| {
                self.values[name] = Some(Interval { low, high });
                may_hold(self)
            };
            let low = first(low, high, |end| allows(low, end));
            let high = -first(-high, -low, |start| allows(-start, high));
            self.values[name] = Some(Interval { low, high });
        }
        may_hold(self)
    }

    /// The least and the greatest that it may be.
    pub fn bounds_of(&self, expr: &Expr, position: Position) -> Result<(i64, i64), ShapeError> {
        let fitted = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        match expr.evaluate(self) {
            Ok(interval) if interval.exact().is_none_or(|value| i64::try_from(value).is_ok()) => {
                Ok((fitted(interval.low), fitted(interval.high)))
            }
            Ok(_) | Err(EvalError::Arithmetic) => Err(position.error(
                "this overflows 64 bits, or divides by zero",
                "tighten the bounds of the names in it",
            )),
            Err(EvalError::Index { index, length }) => Err(position.error(
                format!("there is no element {index} in an array of {length}"),
                "elements are numbered from 0, as in `[1..=a[i]; i in 0..n]`",
            )),
        }
    }

    pub fn bounds(&self, number: &Number) -> Result<(i64, i64), ShapeError> {
        Ok((
            self.bounds_of(&number.low, number.position)?.0,
            self.bounds_of(&number.high, number.position)?.1,
        ))
    }

    /// What it would come to, if the name had this value.
    pub fn evaluate_with(&self, expr: &Expr, name: usize, value: i64) -> Option<i128> {
        expr.evaluate(&Supposing { scope: self, name, value }).ok()?.exact()
    }
}

impl VariableValues for Scope<'_> {
    /// Only a sum can meet a name that has no value yet, and there it counts as 1.
    fn value(&self, name: usize) -> Interval {
        self.values[name].unwrap_or(Interval::exactly(1))
    }

    fn element(&self, name: usize, index: Interval) -> Result<Interval, EvalError> {
        if let Some(Elements::Hidden(interval)) = self.arrays[name] {
            return Ok(interval);
        }
        let (elements, Some(index)) = (self.elements(name), index.exact()) else {
            return Ok(Interval::ANY);
        };
        let element = usize::try_from(index).ok().and_then(|index| elements.get(index));
        element
            .copied()
            .map(Interval::exactly)
            .ok_or(EvalError::Index { index, length: elements.len() })
    }

    fn count(&self, name: usize, value: Interval) -> Interval {
        match (&self.arrays[name], value.exact()) {
            (Some(Elements::Known(elements)), Some(value)) => Interval::exactly(
                elements.iter().filter(|&&element| i128::from(element) == value).count() as u64,
            ),
            _ => Interval { low: 0, high: i64::MAX.into() },
        }
    }
}

struct Supposing<'a> {
    scope: &'a Scope<'a>,
    name: usize,
    value: i64,
}

impl VariableValues for Supposing<'_> {
    fn value(&self, name: usize) -> Interval {
        if name == self.name { Interval::exactly(self.value) } else { self.scope.value(name) }
    }

    fn element(&self, name: usize, index: Interval) -> Result<Interval, EvalError> {
        self.scope.element(name, index)
    }

    fn count(&self, name: usize, value: Interval) -> Interval {
        self.scope.count(name, value)
    }
}

pub fn length(value: i64, position: Position) -> Result<usize, ShapeError> {
    value.try_into().map_err(|_| {
        position
            .error(format!("the length is {value}"), "raise the lower bounds of the names in it")
    })
}

/// The least value from which on it holds, or else `high`.
pub fn first(low: i128, high: i128, mut holds: impl FnMut(i128) -> bool) -> i128 {
    if holds(low) {
        return low;
    }
    let (mut bad, mut good) = (low, high);
    while good - bad > 1 {
        let middle = bad.midpoint(good);
        *if holds(middle) { &mut good } else { &mut bad } = middle;
    }
    good
}
