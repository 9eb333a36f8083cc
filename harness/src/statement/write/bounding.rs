//! Works out the bounds that the facts put on each variable.

use super::bounds::{Bound, Ranges, Side};
use super::knowledge::Knowledge;
use super::variables::{Variable, VariableId, Variables};
use crate::statement::facts::{Extent, Fact};
use crate::statement::formula::{Expr, negated};
use crate::statement::layout::{Node, Span};

struct Collector<'a> {
    variables: &'a Variables,
    knowledge: &'a Knowledge,
    bounds: Vec<Bound>,
}

pub fn bounds_from(
    nodes: &[Node],
    variables: &Variables,
    knowledge: &Knowledge,
    facts: &[Fact],
) -> Vec<Bound> {
    let collector = || Collector { variables, knowledge, bounds: Vec::new() };
    let mut stated = collector();
    // These are used only for a variable that has no other bound on the same side.
    let mut spare = collector();
    let mut conditional = collector();
    for (index, fact) in facts.iter().enumerate() {
        match fact {
            _ if knowledge.repeated.contains(&index) => {}
            Fact::Compare(left, sign, right) => {
                stated.add_comparison(left, *sign, right, Some(index))
            }
            Fact::Implies { comparison: (left, sign, right), .. } => {
                conditional.add_comparison(left, *sign, right, None);
            }
            Fact::Total { summed, sign, limit, extent } => {
                if *sign != '≥' {
                    stated.add(summed, Side::High, limit, None);
                    stated.bound_count_of(summed, limit, *extent, nodes);
                }
                spare.bound_limit(summed, *sign, limit, facts);
            }
            _ => {}
        }
    }
    spare.bounds.extend(loosest(conditional.bounds));
    let mut bounds = without_those_from_empty_parts(stated.bounds, variables);
    for (id, variable) in variables.all.iter().enumerate() {
        bounds.extend(of_permutation(id, variable, knowledge, &bounds));
        bounds.extend(from_fixed_ends(id, knowledge));
    }
    let ranges = Ranges::of(variables, &bounds);
    spare.bounds.retain(|bound| ranges.of_variable(bound.variable).end(bound.side).is_none());
    bounds.extend(spare.bounds);
    bounds
}

impl Collector<'_> {
    fn add_comparison(&mut self, left: &Expr, sign: char, right: &Expr, fact: Option<usize>) {
        let names = [left.names(), right.names()].concat();
        let mut ids = names.into_iter().flat_map(|name| self.variables.named(name));
        // No whole step lies between real numbers, so a strict comparison remains to be written.
        if sign == '<' && ids.any(|id| self.knowledge.traits[id].decimal_places.is_some()) {
            return self.add_comparison(left, '≤', right, None);
        }
        let gap = i128::from(sign == '<');
        if sign != '≠' {
            self.add(left, Side::High, &right.clone().plus(-gap), fact);
            self.add(right, Side::Low, &left.clone().plus(gap), fact);
        }
        if sign == '=' {
            self.add(left, Side::Low, right, fact);
            self.add(right, Side::High, left, fact);
        }
    }

    /// Notes a bound, if `subject` is the measure of some variables, or a simple formula of those.
    fn add(&mut self, subject: &Expr, side: Side, limit: &Expr, fact: Option<usize>) {
        let (name, has_bars) = match subject {
            Expr::Name(name) => (name, false),
            Expr::Bars(inner) if let Some(name) = inner.name() => (name, true),
            Expr::Binary(left, operator, right) => {
                return self.add_through(left, *operator, right, side, limit, fact);
            }
            _ => return,
        };
        for variable in self.variables.named(name) {
            let is_text = self.knowledge.is_text(variable);
            let mut add = |side, limit| self.bounds.push(Bound { variable, side, limit, fact });
            // A string's bare name counts as its length in a sum, which has no fact of its own here.
            if has_bars == is_text || (is_text && fact.is_none()) {
                add(side, limit.clone());
            } else if has_bars && side == Side::High {
                add(Side::High, limit.clone());
                add(Side::Low, negated(limit.clone()));
            }
        }
    }

    /// Passes a bound on `left operator right` on to the operands. Unless that loses nothing, the bound
    /// has no fact, so that the comparison itself remains to be written.
    fn add_through(
        &mut self,
        left: &Expr,
        operator: char,
        right: &Expr,
        side: Side,
        limit: &Expr,
        fact: Option<usize>,
    ) {
        match (left, operator, right, side) {
            (_, '+', Expr::Number(term), _) => {
                self.add(left, side, &limit.clone().plus(-term), fact)
            }
            (_, '-', Expr::Number(term), _) => {
                self.add(left, side, &limit.clone().plus(*term), fact)
            }
            (Expr::Number(1..), '*', _, Side::High) => {
                self.add(right, side, &Expr::binary(limit.clone(), '/', left.clone()), None);
            }
            (_, '*' | '+', _, Side::High) if operator == '+' || limit.names().is_empty() => {
                self.add(left, side, limit, None);
                self.add(right, side, limit, None);
            }
            _ => {}
        }
    }

    /// A limit on a sum over the tests, or on the total length of some strings, may be the only one on
    /// their number.
    fn bound_count_of(&mut self, summed: &Expr, limit: &Expr, extent: Extent, nodes: &[Node]) {
        if let (Extent::AllTests, Some(Node::Tests(count, _))) = (extent, nodes.last()) {
            self.add(count, Side::High, limit, None);
        }
        if let Some(id) = self.first_variable_in(summed)
            && let Some(rows) = &self.variables.all[id].rows
            && self.knowledge.is_text(id)
        {
            self.add(&rows.count(), Side::High, limit, None);
        }
    }

    /// Bounds the L of `A_1 + … + A_N = L` by what the sum can come to.
    fn bound_limit(
        &mut self,
        summed: &Expr,
        sign: char,
        limit: &Expr,
        facts: &[Fact],
    ) -> Option<()> {
        let count = repetitions(&self.variables.all[self.first_variable_in(summed)?])?.count();
        if sign != '≥' {
            self.add(limit, Side::Low, &count, None);
        }
        let greatest = facts.iter().find_map(|fact| match fact {
            Fact::Compare(Expr::Name(element), '≤', greatest) => {
                (element.base == summed.name()?.base).then_some(greatest)
            }
            _ => None,
        })?;
        if sign != '≤' {
            self.add(limit, Side::High, &Expr::binary(greatest.clone(), '*', count), None);
        }
        Some(())
    }

    fn first_variable_in(&self, expr: &Expr) -> Option<VariableId> {
        self.variables.named(expr.names().first()?).first().copied()
    }
}

/// The indices of a variable's elements, or else of its rows.
fn repetitions(variable: &Variable) -> Option<&Span> {
    variable.elements.as_ref().or(variable.rows.as_ref())
}

/// Merges the bounds that hold under different premises into the loosest for each variable and side.
fn loosest(conditional: Vec<Bound>) -> Vec<Bound> {
    let mut merged: Vec<Bound> = Vec::new();
    for bound in conditional {
        let is_alike =
            |other: &&mut Bound| other.variable == bound.variable && other.side == bound.side;
        match merged.iter_mut().find(is_alike) {
            Some(other) if other.limit == bound.limit => {}
            Some(other) => {
                let looser = if bound.side == Side::High { '∨' } else { '∧' };
                other.limit = Expr::binary(other.limit.clone(), looser, bound.limit);
            }
            None => merged.push(bound),
        }
    }
    merged
}

/// `1 ≤ u < v ≤ n` does not make n at least 2 if there may be no edge, or no query of that kind.
fn without_those_from_empty_parts(bounds: Vec<Bound>, variables: &Variables) -> Vec<Bound> {
    let inner_variables = |bound: &Bound| -> Vec<&Variable> {
        let bounded = &variables.all[bound.variable];
        let used = bound.limit.names().into_iter().flat_map(|name| variables.named(name));
        let is_inner = |other: &&Variable| {
            !bounded.blocks.starts_with(&other.blocks)
                || (other.elements.is_some() && bounded.elements.is_none())
        };
        used.map(|id| &variables.all[id]).filter(is_inner).collect()
    };
    let (mut certain, doubtful): (Vec<_>, Vec<_>) =
        bounds.into_iter().partition(|bound| inner_variables(bound).is_empty());
    let ranges = Ranges::of(variables, &certain);
    let always_occurs = |variable: &Variable| {
        let mut spans = variable.rows.iter().chain(&variable.elements);
        let may_be_empty =
            |span: &Span| ranges.of_expression(&span.count()).low.is_some_and(|low| low < 1);
        variable.kind.is_none() && !spans.any(may_be_empty)
    };
    for bound in doubtful {
        let has_own = ranges.of_variable(bound.variable).end(bound.side).is_some();
        if !has_own || inner_variables(&bound).into_iter().all(always_occurs) {
            certain.push(bound);
        }
    }
    certain
}

/// A permutation has as many values as elements. Those start at 1, unless a fact says 0.
fn of_permutation(
    id: VariableId,
    variable: &Variable,
    knowledge: &Knowledge,
    bounds: &[Bound],
) -> Vec<Bound> {
    let Some((least, fact)) = knowledge.traits[id].permutation else { return Vec::new() };
    let Some(span) = repetitions(variable) else { return Vec::new() };
    let is_zero = |bound: &Bound| {
        bound.variable == id && bound.side == Side::Low && bound.limit == Expr::Number(0)
    };
    let least = least.unwrap_or(if bounds.iter().any(is_zero) { 0 } else { 1 });
    let bound = |side, limit| Bound { variable: id, side, limit, fact: Some(fact) };
    vec![bound(Side::Low, Expr::Number(least)), bound(Side::High, span.count().plus(least - 1))]
}

/// In a sorted or a distinct array whose first or last element is fixed, the others stay clear of it.
fn from_fixed_ends(variable: VariableId, knowledge: &Knowledge) -> Vec<Bound> {
    let traits = &knowledge.traits[variable];
    let gap = i128::from(knowledge.is_distinct(variable));
    let mut bounds = Vec::new();
    if traits.sorted.is_none() && gap == 0 {
        return bounds;
    }
    if let Some((first, _)) = &traits.first_element {
        bounds.push(Bound {
            variable,
            side: Side::Low,
            limit: first.clone().plus(gap),
            fact: None,
        });
    }
    if let Some((last, _)) = &traits.last_element {
        bounds.push(Bound {
            variable,
            side: Side::High,
            limit: last.clone().plus(-gap),
            fact: None,
        });
    }
    bounds
}
