//! The values and running totals at one point of an input, while it is written or read.

use super::decimal::Decimal;
use super::expr::{Undefined, Values};
use super::order::{Mark, Recorder};
use super::span::{Operator, Span};
use super::{ArrayNames, Block, Expr, Mistake, Number, Position, Shape, Sum};

pub struct Scope<'a> {
    /// Only a hidden value, in a check, is ever inexact.
    values: Vec<Option<Span>>,
    /// The names that have values, oldest first.
    bound: Vec<usize>,
    arrays: Vec<Option<Elements>>,
    pub totals: Vec<Total<'a>>,
    pub recorder: Recorder,
}

#[derive(Clone)]
enum Elements {
    Known(Vec<i64>),
    Hidden(Span),
}

#[derive(Clone, Copy)]
pub struct Total<'a> {
    pub sum: &'a Sum,
    pub so_far: Span,
    /// How many loops are open outside its block.
    pub depth: usize,
}

/// What [`Scope::leave`] returns to.
pub struct Entered {
    bound: usize,
    totals: usize,
}

/// What [`Scope::restore`] returns to.
pub struct Saved<'a> {
    values: Vec<Option<Span>>,
    bound: usize,
    lengths: Vec<usize>,
    totals: Vec<Total<'a>>,
    recorded: Mark,
}

impl<'a> Scope<'a> {
    pub fn new(shape: &Shape) -> Self {
        Self {
            values: vec![None; shape.names.len()],
            bound: Vec::new(),
            arrays: vec![None; shape.names.len()],
            totals: Vec::new(),
            recorder: Recorder::default(),
        }
    }

    pub fn enter(&mut self, block: &'a Block, depth: usize) -> Entered {
        let entered = Entered { bound: self.bound.len(), totals: self.totals.len() };
        self.totals.extend(block.sums.iter().map(|sum| Total { sum, so_far: Span::of(0), depth }));
        entered
    }

    /// Fails if one of the block's sums is not met.
    pub fn leave(&mut self, entered: Entered) -> Result<(), Mistake> {
        for Total { sum, so_far, .. } in self.totals.split_off(entered.totals) {
            let fits = |limit: Span| match sum.is_exact {
                true => so_far.overlaps(limit),
                false => so_far.low <= limit.high,
            };
            if !self.narrow(|scope| sum.limit.evaluate(scope).is_ok_and(fits)) {
                let total = Decimal::new(so_far.low, sum.places);
                return Err(sum.place.mistake(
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

    pub fn save(&self) -> Saved<'a> {
        Saved {
            values: self.values.clone(),
            bound: self.bound.len(),
            lengths: (0..self.arrays.len()).map(|name| self.elements(name).len()).collect(),
            totals: self.totals.clone(),
            recorded: self.recorder.mark(),
        }
    }

    pub fn restore(&mut self, saved: &Saved<'a>) {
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
        for &name in &number.names {
            if let Some(Elements::Known(elements)) = &mut self.arrays[name] {
                elements.push(value);
            }
            self.set(name, Span::of(value));
        }
    }

    pub fn set(&mut self, name: usize, value: Span) {
        if self.values[name].replace(value).is_none() {
            self.bound.push(name);
        }
        for index in 0..self.totals.len() {
            let Total { sum, so_far, .. } = self.totals[index];
            if sum.trigger == name {
                let term = sum.term.evaluate(self).ok();
                let total = term.and_then(|term| so_far.apply(Operator::Add, term));
                self.totals[index].so_far = total.unwrap_or(Span::of(i128::MAX));
            }
        }
    }

    pub fn start_array(&mut self, names: Option<ArrayNames>) {
        if let Some(names) = names {
            self.arrays[names.elements] = Some(Elements::Known(Vec::new()));
        }
    }

    pub fn spell(&mut self, letters: Option<usize>, word: &str) {
        if let Some(name) = letters {
            self.arrays[name] =
                Some(Elements::Known(word.chars().map(|letter| letter as i64).collect()));
            self.set(name, Span::of(0));
        }
    }

    /// The latest values of this number have changed places.
    pub fn rearrange(&mut self, number: &Number, values: &[i64]) {
        for &name in &number.names {
            if let Some(Elements::Known(elements)) = &mut self.arrays[name] {
                elements.truncate(elements.len() - values.len());
                elements.extend(values);
            }
        }
    }

    pub fn finish_array(&mut self, names: Option<ArrayNames>) {
        if let Some(names) = names {
            let total: i128 = self.elements(names.elements).iter().copied().map(i128::from).sum();
            self.set(names.total, Span::of(total));
        }
    }

    fn elements(&self, name: usize) -> &[i64] {
        if let Some(Elements::Known(elements)) = &self.arrays[name] { elements } else { &[] }
    }

    /// Adds to what a hidden name may be. No sum of it can be checked from here on.
    pub fn suppose(&mut self, name: usize, span: Span) {
        self.set(name, self.values[name].map_or(span, |earlier| earlier.hull(span)));
        for total in self.totals.iter_mut().filter(|total| total.sum.trigger == name) {
            total.so_far = Span::ANY;
        }
    }

    /// Its element has been supposed.
    pub fn suppose_elements(&mut self, name: usize) {
        self.arrays[name] = Some(Elements::Hidden(self.value(name)));
    }

    pub fn has_hidden(&self) -> bool {
        self.bound.iter().any(|&name| self.value(name).exact().is_none())
    }

    /// Rules out the hidden values under which something cannot hold, and says whether any are left.
    pub fn narrow(&mut self, may_hold: impl Fn(&Self) -> bool) -> bool {
        for index in 0..self.bound.len() {
            let name = self.bound[index];
            let Span { low, high } = self.value(name);
            if low == high {
                continue;
            }
            let mut allows = |low, high| {
                self.values[name] = Some(Span { low, high });
                may_hold(self)
            };
            let low = first(low, high, |end| allows(low, end));
            let high = -first(-high, -low, |start| allows(-start, high));
            self.values[name] = Some(Span { low, high });
        }
        may_hold(self)
    }

    /// The least and the greatest that it may be.
    pub fn span(&self, expr: &Expr, place: Position) -> Result<(i64, i64), Mistake> {
        let fitted = |value: i128| value.clamp(i64::MIN.into(), i64::MAX.into()) as i64;
        match expr.evaluate(self) {
            Ok(span) if span.exact().is_none_or(|value| i64::try_from(value).is_ok()) => {
                Ok((fitted(span.low), fitted(span.high)))
            }
            Ok(_) | Err(Undefined::Arithmetic) => Err(place.mistake(
                "this overflows 64 bits, or divides by zero",
                "tighten the bounds of the names in it",
            )),
            Err(Undefined::Index { index, length }) => Err(place.mistake(
                format!("there is no element {index} in an array of {length}"),
                "elements are numbered from 0, as in `[1..=a[i]; i in 0..n]`",
            )),
        }
    }

    pub fn bounds(&self, number: &Number) -> Result<(i64, i64), Mistake> {
        Ok((self.span(&number.low, number.place)?.0, self.span(&number.high, number.place)?.1))
    }

    /// What it would come to, if the name had this value.
    pub fn supposing(&self, expr: &Expr, name: usize, value: i64) -> Option<i128> {
        expr.evaluate(&Supposing { scope: self, name, value }).ok()?.exact()
    }
}

impl Values for Scope<'_> {
    /// Only a sum can meet a name that has no value yet, and there it counts as 1.
    fn value(&self, name: usize) -> Span {
        self.values[name].unwrap_or(Span::of(1))
    }

    fn element(&self, name: usize, index: Span) -> Result<Span, Undefined> {
        if let Some(Elements::Hidden(span)) = self.arrays[name] {
            return Ok(span);
        }
        let (elements, Some(index)) = (self.elements(name), index.exact()) else {
            return Ok(Span::ANY);
        };
        let element = usize::try_from(index).ok().and_then(|index| elements.get(index));
        element.copied().map(Span::of).ok_or(Undefined::Index { index, length: elements.len() })
    }

    fn count(&self, name: usize, value: Span) -> Span {
        match (&self.arrays[name], value.exact()) {
            (Some(Elements::Known(elements)), Some(value)) => Span::of(
                elements.iter().filter(|&&element| i128::from(element) == value).count() as u64,
            ),
            _ => Span { low: 0, high: i64::MAX.into() },
        }
    }
}

struct Supposing<'a> {
    scope: &'a Scope<'a>,
    name: usize,
    value: i64,
}

impl Values for Supposing<'_> {
    fn value(&self, name: usize) -> Span {
        if name == self.name { Span::of(self.value) } else { self.scope.value(name) }
    }

    fn element(&self, name: usize, index: Span) -> Result<Span, Undefined> {
        self.scope.element(name, index)
    }

    fn count(&self, name: usize, value: Span) -> Span {
        self.scope.count(name, value)
    }
}

pub fn length(value: i64, place: Position) -> Result<usize, Mistake> {
    value.try_into().map_err(|_| {
        place.mistake(format!("the length is {value}"), "raise the lower bounds of the names in it")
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
