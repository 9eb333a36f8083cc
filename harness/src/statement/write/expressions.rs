//! Writes a statement's expressions, and the ranges of its variables, in the shape language.

use super::Writer;
use super::bounds::{Bound, Side};
use super::variables::VariableId;
use crate::statement::formula::Expr;
use crate::statement::tokens::Name;

/// How many later variables a bound may be passed back through, as n is in `l ≤ r ≤ n`.
const LONGEST_CHAIN: usize = 4;

/// Where an expression is written.
#[derive(Clone, Copy)]
pub enum Place {
    /// In the bounds of this variable, which may use those before it.
    BoundsOf(VariableId),
    /// In the length of this array, or in the count of the rows that start with this variable.
    CountOf(VariableId),
    /// In a condition after this variable, which may use it too.
    After(VariableId),
}

impl Writer<'_> {
    /// Returns `None` if the expression has something that is not known at that place.
    pub(super) fn expression(&self, expr: &Expr, place: Place) -> Option<String> {
        if expr.names().is_empty() {
            let range = self.ranges.of_expression(expr);
            return number(range.low.filter(|_| range.low == range.high)?);
        }
        match expr {
            Expr::Name(name) => self.reference(name, place).filter(|_| !self.names_text(name)),
            Expr::Bars(inner)
                if let Some(name) = inner.name().filter(|name| self.names_text(name)) =>
            {
                Some(format!("len({})", self.reference(name, place)?))
            }
            Expr::Bars(inner) => Some(format!("abs({})", self.expression(inner, place)?)),
            Expr::Binary(left, operator @ ('∧' | '∨'), right) => {
                let function = if *operator == '∧' { "min" } else { "max" };
                Some(format!(
                    "{function}({}, {})",
                    self.expression(left, place)?,
                    self.expression(right, place)?
                ))
            }
            Expr::Binary(left, operator, right) => {
                let strength = strength_of(*operator);
                let operand = |operand: &Expr, least_strength| {
                    let text = self.expression(operand, place)?;
                    let is_weak = matches!(operand, Expr::Binary(_, inner, _) if strength_of(*inner) < least_strength);
                    Some(if is_weak && !operand.names().is_empty() || text.starts_with('-') {
                        format!("({text})")
                    } else {
                        text
                    })
                };
                let left = if **left == Expr::Number(0) && *operator == '-' {
                    String::new()
                } else {
                    operand(left, strength + u8::from(*operator == '^'))?
                };
                Some(format!("{left}{operator}{}", operand(right, strength + 1)?))
            }
            _ => None,
        }
    }

    fn names_text(&self, name: &Name) -> bool {
        self.variables.named(name).iter().any(|&id| self.knowledge.is_text(id))
    }

    /// Writes the one variable or index that a name means at a place.
    fn reference(&self, name: &Name, place: Place) -> Option<String> {
        let (Place::BoundsOf(here) | Place::CountOf(here) | Place::After(here)) = place;
        let own = self.variables.all.get(here)?;
        let mut candidates = self.variables.named(name);
        if candidates.is_empty() && name.is_index() {
            return self.index(name, place);
        }
        // The last row's `K_N`, in the length of its array, is any row's `K`.
        if candidates.is_empty() && matches!(place, Place::CountOf(_)) {
            candidates = self.variables.named(&Name::plain(&name.base));
        }
        candidates.retain(|&id| {
            self.variables.is_visible(id, here) && (id != here || matches!(place, Place::After(_)))
        });
        if candidates.len() > 1 {
            candidates.retain(|&id| self.variables.all[id].name.subscript == own.name.subscript);
        }
        let [id] = candidates[..] else { return None };
        let other = &self.variables.all[id];
        if !self.is_nameable(id) {
            return None;
        }
        let Some(span) = &other.elements else { return Some(other.label.clone()) };
        // An element of an earlier array is meant, at the same index.
        let is_parallel =
            own.elements.as_ref() == Some(span) && !matches!(place, Place::CountOf(_));
        let Expr::Number(first) = span.first else { return None };
        let offset = if first == 0 { String::new() } else { format!("{:+}", -first) };
        is_parallel.then(|| format!("{}[{}{offset}]", other.label, self.index_of_elements(here)))
    }

    fn index(&self, name: &Name, place: Place) -> Option<String> {
        let (Place::BoundsOf(here) | Place::CountOf(here) | Place::After(here)) = place;
        let own = &self.variables.all[here];
        let is_of_elements = own.elements.is_some()
            && !matches!(place, Place::CountOf(_))
            && (own.rows.is_none() || name.base != "i");
        if is_of_elements {
            return Some(self.index_of_elements(here).into());
        }
        own.rows.as_ref().map(|_| "i".into())
    }

    /// The name of the index of an array. In rows, `i` is taken.
    pub(super) fn index_of_elements(&self, array: VariableId) -> &'static str {
        if self.variables.all[array].rows.is_some() { "j" } else { "i" }
    }

    /// Writes the range of a variable's measure, and notes the facts that have gone into it.
    pub(super) fn range(
        &mut self,
        variable: VariableId,
        default_low: Option<i128>,
    ) -> Result<String, String> {
        let low = self.end(variable, Side::Low).or(default_low.and_then(number));
        let high = self.end(variable, Side::High);
        let label = &self.variables.all[variable].label;
        match (low, high) {
            (Some(low), Some(high)) if low == high => Ok(low),
            (Some(low), Some(high)) => Ok(format!("{low}..={high}")),
            (None, _) => Err(format!("it gives no least value for {label}")),
            (_, None) => Err(format!("it gives no greatest value for {label}")),
        }
    }

    /// Writes one end of a range: the tightest of a number and of the bounds by earlier variables.
    pub(super) fn end(&mut self, variable: VariableId, side: Side) -> Option<String> {
        let mut fixed = self.ranges.of_variable(variable).end(side);
        let mut terms: Vec<(String, Expr)> = Vec::new();
        for bound in self.bounds_on(variable, side, LONGEST_CHAIN) {
            let text = self.expression(&bound.limit, Place::BoundsOf(variable));
            let is_constant = bound.limit.names().is_empty()
                && self.ranges.of_expression(&bound.limit).end(side).is_some();
            if text.is_some() || is_constant {
                self.used.extend(bound.fact);
            }
            if let Some(text) =
                text.filter(|text| !is_constant && terms.iter().all(|(other, _)| other != text))
            {
                terms.push((text, bound.limit));
            }
        }
        // A term that never passes the number makes it needless, and so does one for `i` that starts there.
        if terms.iter().any(|(_, limit)| self.ranges.of_expression(limit).end(side) == fixed) {
            fixed = None;
        }
        let mut texts: Vec<_> = terms.into_iter().map(|(text, _)| text).collect();
        // A graph's own limit on its edges often repeats a part of the stated one.
        let is_repeated =
            |text: &String| texts.iter().any(|other| other.starts_with(&format!("min({text}, ")));
        if side == Side::High
            && let Some(repeated) = texts.iter().position(is_repeated)
        {
            texts.remove(repeated);
        }
        texts.extend(fixed.and_then(number));
        let function = if side == Side::High { "min" } else { "max" };
        texts.into_iter().reduce(|all, text| format!("{function}({all}, {text})"))
    }

    /// A variable's own bounds, and those that reach it through the later variables which bound it.
    fn bounds_on(&self, variable: VariableId, side: Side, steps: usize) -> Vec<Bound> {
        let mut bounds = Vec::new();
        for bound in self
            .knowledge
            .bounds
            .iter()
            .filter(|bound| bound.variable == variable && bound.side == side)
        {
            bounds.push(bound.clone());
            let (name, offset) = match &bound.limit {
                Expr::Name(name) => (name, 0),
                Expr::Binary(left, sign @ ('+' | '-'), right)
                    if let (Expr::Name(name), Expr::Number(gap)) = (&**left, &**right) =>
                {
                    (name, if *sign == '+' { *gap } else { -gap })
                }
                _ => continue,
            };
            let is_later = |&later: &VariableId| {
                later > variable && steps > 0 && self.variables.is_visible(variable, later)
            };
            if let Some(later) = self.variables.named(name).into_iter().find(is_later) {
                let passed = self.bounds_on(later, side, steps - 1).into_iter();
                bounds.extend(passed.map(|bound| Bound {
                    limit: bound.limit.plus(offset),
                    fact: None,
                    ..bound
                }));
            }
        }
        bounds
    }
}

fn strength_of(operator: char) -> u8 {
    match operator {
        '+' | '-' => 1,
        '*' | '/' | '%' => 2,
        '^' => 3,
        _ => 5,
    }
}

/// Writes a number as people would, with a power of ten if it is round. It has to fit 64 bits.
pub fn number(value: i128) -> Option<String> {
    const FEWEST_ZEROS: usize = 4;
    let digits = i64::try_from(value).ok()?.to_string();
    let start = digits.trim_end_matches('0');
    let zeros = digits.len() - start.len();
    Some(if zeros >= FEWEST_ZEROS { format!("{start}e{zeros}") } else { digits })
}
