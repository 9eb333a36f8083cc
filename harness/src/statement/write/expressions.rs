//! Writes a statement's expressions, and the ranges of its variables, in the shape language.

use super::bounds::{Bound, Side};
use super::rules::sign_text;
use super::variables::VariableId;
use super::{Writer, quoted};
use crate::statement::facts::Fact;
use crate::statement::formula::Expr;
use crate::statement::tokens::{Name, Token};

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
        if let Expr::Quote(letter) = expr {
            return (letter.chars().count() == 1).then(|| quoted(letter));
        }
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
            Expr::IsPrime(inner) => Some(format!("is_prime({})", self.expression(inner, place)?)),
            Expr::Element(array, position) => {
                let id = self.variable_at(&self.variables.with_base_of(array), place)?;
                Some(format!(
                    "{}[{}]",
                    self.variables.all[id].label,
                    self.expression(position, place)?
                ))
            }
            Expr::Binary(left, operator, right) if let Some(function) = function_of(*operator) => {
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
                    let is_within_sum = strength >= strength_of('+');
                    Some(
                        if is_weak && !operand.names().is_empty()
                            || is_within_sum && text.starts_with('-')
                        {
                            format!("({text})")
                        } else {
                            text
                        },
                    )
                };
                let left = if **left == Expr::Number(0) && *operator == '-' {
                    String::new()
                } else {
                    operand(left, strength + u8::from(*operator == '^'))?
                };
                let right = operand(right, strength + 1)?;
                Some(match operator {
                    '|' => format!("{left} || {right}"),
                    '&' => format!("{left} && {right}"),
                    '≤' | '<' | '=' | '≠' => format!("{left} {} {right}", sign_text(*operator)),
                    _ => format!("{left}{operator}{right}"),
                })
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
        // Any small letter that is no variable may be the index, as v is in `1 ≤ p_v < v`.
        let may_be_index =
            name.is_index() || (name.subscript.is_empty() && self.is_index_of(name, here));
        if candidates.is_empty() && may_be_index {
            return self.index(name, place);
        }
        // The last row's `K_N`, in the length of its array, is any row's `K`.
        if candidates.is_empty() && matches!(place, Place::CountOf(_)) {
            candidates = self.variables.named(&Name::plain(&name.base));
        }
        let id = self.variable_at(&candidates, place)?;
        let other = &self.variables.all[id];
        if other.elements.is_some() && self.is_string(id) {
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

    /// Whether a fact has this letter as the whole subscript of a variable.
    fn is_index_of(&self, letter: &Name, variable: VariableId) -> bool {
        let base = &self.variables.all[variable].name.base;
        let has_it =
            |name: &&Name| name.base == *base && name.subscript == [Token::Name(letter.clone())];
        self.facts.iter().any(|fact| match fact {
            Fact::Compare(left, _, right) => left.names().iter().chain(&right.names()).any(has_it),
            _ => false,
        })
    }

    /// Picks the one of these variables that can be used at a place, if it has a name in the shape.
    fn variable_at(&self, candidates: &[VariableId], place: Place) -> Option<VariableId> {
        let (Place::BoundsOf(here) | Place::CountOf(here) | Place::After(here)) = place;
        let own = self.variables.all.get(here)?;
        let mut candidates = candidates.to_vec();
        candidates.retain(|&id| {
            self.variables.is_visible(id, here) && (id != here || matches!(place, Place::After(_)))
        });
        if candidates.len() > 1 {
            candidates.retain(|&id| self.variables.all[id].name.subscript == own.name.subscript);
        }
        let [id] = candidates[..] else { return None };
        self.is_nameable(id).then_some(id)
    }

    fn index(&self, name: &Name, place: Place) -> Option<String> {
        let (Place::BoundsOf(here) | Place::CountOf(here) | Place::After(here)) = place;
        let own = &self.variables.all[here];
        let is_of_elements = own.elements.is_some()
            && !matches!(place, Place::CountOf(_))
            && (own.rows.is_none() || name.base != "i");
        if is_of_elements {
            // A string has no loop over its characters.
            return (!self.is_string(here)).then(|| self.index_of_elements(here).into());
        }
        own.rows.as_ref().map(|_| "i".into())
    }

    /// The name of the index of an array. In rows, `i` is taken.
    pub(super) fn index_of_elements(&self, array: VariableId) -> &'static str {
        if self.variables.all[array].rows.is_some() { "j" } else { "i" }
    }

    /// Writes the range of a variable's measure, and notes the facts that have gone into it.
    pub(super) fn range(&mut self, variable: VariableId) -> Result<String, String> {
        let label = &self.variables.all[variable].label;
        let high = self.end(variable, Side::High);
        let high = high.ok_or_else(|| format!("it gives no greatest value for {label}"))?;
        let low = self.end(variable, Side::Low).unwrap_or_else(|| {
            if !self.counts.contains(&variable) && !self.knowledge.is_text(variable) {
                self.assumptions.push(format!("{label} is at least 1"));
            }
            "1".into()
        });
        Ok(if low == high { low } else { format!("{low}..={high}") })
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
            let Some((name, offset)) = bound.limit.name_and_offset() else { continue };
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

fn function_of(operator: char) -> Option<&'static str> {
    match operator {
        '∧' => Some("min"),
        '∨' => Some("max"),
        '⊓' => Some("gcd"),
        _ => None,
    }
}

fn strength_of(operator: char) -> u8 {
    match operator {
        '|' => 1,
        '&' => 2,
        '≤' | '<' | '=' | '≠' => 3,
        '+' | '-' => 4,
        '*' | '/' | '%' => 5,
        '^' => 6,
        _ => 8,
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
