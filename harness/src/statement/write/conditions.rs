//! Writes the `where` of a line or of an array's element.

use super::Writer;
use super::expressions::Place;
use super::variables::{VariableId, is_on_diagonal};
use crate::statement::facts::Fact;
use crate::statement::formula::{Expr, expression};
use crate::statement::tokens::{Name, Token};

/// Rewrites the names in one condition that are single elements, such as `A_1`, `C_{H,W}` or `X_{i+1}`.
struct ElementReferences<'a> {
    writer: &'a Writer<'a>,
    /// The variable that the condition comes after.
    here: VariableId,
    /// What is taken from every index, so that the latest element of the condition is the current one.
    shift: i128,
    /// The conditions under which the current row or element is not the one that is meant.
    exceptions: Vec<Expr>,
}

/// Writes ` where a && b`, or nothing if there is no condition.
pub fn where_clause(conditions: &[String]) -> String {
    let bracketed = |condition: &String| match condition.contains("||") {
        true => format!("({condition})"),
        false => condition.clone(),
    };
    match conditions {
        [] => String::new(),
        [only] => format!(" where {only}"),
        _ => {
            format!(" where {}", conditions.iter().map(bracketed).collect::<Vec<_>>().join(" && "))
        }
    }
}

impl Writer<'_> {
    /// The conditions that no range has taken, and whose last variable is this one.
    pub(super) fn conditions(&mut self, variable: VariableId) -> Vec<String> {
        let mut conditions = Vec::new();
        for (index, fact) in self.facts.iter().enumerate() {
            let is_bound = self.knowledge.bounds.iter().any(|bound| bound.fact == Some(index));
            let is_done = self.used.contains(&index)
                && (is_bound || self.knowledge.repeated.contains(&index));
            if !is_done && let Some(condition) = self.condition(fact, variable) {
                conditions.push(condition);
                self.used.insert(index);
            }
        }
        conditions.extend(self.differences(variable));
        conditions.dedup();
        conditions
    }

    fn condition(&self, fact: &Fact, here: VariableId) -> Option<String> {
        let compared =
            |left: &Expr, sign, right: &Expr| Expr::binary(left.clone(), sign, right.clone());
        let condition = match fact {
            Fact::Compare(Expr::Name(left), '≠', Expr::Name(right))
                if have_other_indices(left, right) =>
            {
                return self.absence(left, right, here).or_else(|| self.absence(right, left, here));
            }
            Fact::Compare(left, sign, right) => compared(left, *sign, right),
            Fact::Holds(condition) => condition.clone(),
            Fact::Implies { premise, comparison: (left, sign, right) } => {
                Expr::binary(premise.opposite()?, '|', compared(left, *sign, right))
            }
            _ => return None,
        };
        let is_about_here = |name: &&Name| match &self.variables.named(name)[..] {
            [] => self.variables.with_base_of(name) == [here],
            named => named.contains(&here),
        };
        let own_names: Vec<_> = condition.names().into_iter().filter(is_about_here).collect();
        if own_names.is_empty() {
            return None;
        }
        let shift = own_names.iter().filter_map(|name| offset_of(name)).max().unwrap_or(0);
        let mut references =
            ElementReferences { writer: self, here, shift, exceptions: Vec::new() };
        let condition = condition.with_names_replaced(&mut |name| references.rewrite(name))?;
        references.exceptions.dedup();
        references.exceptions.push(condition);
        self.expression(&Expr::joined(references.exceptions, '|')?, Place::After(here))
    }

    /// Writes that a value is no element of an earlier array.
    fn absence(&self, array: &Name, value: &Name, here: VariableId) -> Option<String> {
        let [id] = self.variables.named(array)[..] else { return None };
        let is_complete = id < here
            && self.variables.is_visible(id, here)
            && self.variables.all[id].elements.is_some();
        if !is_complete || !self.is_number(id) || self.variables.named(value) != [here] {
            return None;
        }
        let value = self.expression(&Expr::Name(value.clone()), Place::After(here))?;
        Some(format!("count({}, {value}) == 0", self.variables.all[id].label))
    }

    /// Writes "a, b and c are distinct" for single values, as far as it is about this one.
    fn differences(&mut self, variable: VariableId) -> Vec<String> {
        let is_single = |&id: &VariableId| {
            self.variables.all[id].elements.is_none()
                && self.variables.all[id].rows.is_none()
                && self.is_number(id)
        };
        let label = |id: VariableId| &self.variables.all[id].label;
        let mut conditions = Vec::new();
        let mut facts = Vec::new();
        for distinct in &self.knowledge.distinct {
            let others = &distinct.variables;
            if others.len() > 1 && others.contains(&variable) && others.iter().all(is_single) {
                for &other in others.iter().filter(|&&other| other < variable) {
                    conditions.push(format!("{} != {}", label(other), label(variable)));
                }
                facts.push(distinct.fact);
            }
        }
        self.used.extend(facts);
        conditions
    }
}

impl ElementReferences<'_> {
    /// Returns what a name comes to at this place, or `None` if a shape cannot refer to it.
    fn rewrite(&mut self, name: &Name) -> Option<Expr> {
        if is_on_diagonal(name) {
            return None;
        }
        let variables = self.writer.variables;
        let is_whole = !variables.named(name).is_empty() || name.subscript.is_empty();
        let is_shifted = self.shift != 0 && (name.is_index() || offset_of(name).is_some());
        if is_whole && !is_shifted {
            return Some(Expr::Name(name.clone()));
        }
        let [id] = variables.with_base_of(name)[..] else { return None };
        let variable = &variables.all[id];
        let whole = Name::plain(&name.base);
        let mut indices = name.indices().into_iter().map(expression);
        if variable.rows.is_some() {
            self.require_current("i", indices.next()??)?;
        }
        let Some(index) = indices.next() else { return Some(Expr::Name(whole)) };
        let mut index = index?;
        let first = match &variable.elements {
            Some(span) => span.first.clone(),
            None if self.writer.knowledge.is_text(id) => Expr::Number(1),
            None => return None,
        };
        let (Expr::Number(first), None) = (first, indices.next()) else { return None };

        let is_being_written = id == self.here && !self.writer.is_string(id);
        let running = Expr::Name(Name::plain("j"));
        if let Some(offset) = offset_of(name) {
            index = running.clone().plus(offset - self.shift);
            if offset < self.shift {
                let start = Expr::Number(first + self.shift - offset);
                self.exceptions.push(Expr::binary(running, '<', start));
            }
        } else if is_being_written {
            self.require_current("j", index)?;
            index = running;
        }
        Some(Expr::Element(whole, Box::new(index.plus(-first))))
    }

    /// Limits the condition to where the running index has this value, unless the value is that index.
    fn require_current(&mut self, running: &str, value: Expr) -> Option<()> {
        if value.name().is_some_and(Name::is_index) {
            return Some(());
        }
        // Another row, or a second fixed one, is out of reach.
        let exception = Expr::binary(Expr::Name(Name::plain(running)), '≠', value.clone());
        let is_rival = |other: &Expr| *other != exception && other.names()[0].base == running;
        if value.names().into_iter().any(Name::is_index) || self.exceptions.iter().any(is_rival) {
            return None;
        }
        self.exceptions.push(exception);
        Some(())
    }
}

/// How far an element such as `X_{i+1}` is from the current one.
fn offset_of(name: &Name) -> Option<i128> {
    /// No statement looks further than this, and so no index can overflow.
    const FURTHEST: i128 = 9;
    let index = expression(name.indices().last()?)?;
    let (running, offset) = index.name_and_offset()?;
    (running.is_index() && (-FURTHEST..=FURTHEST).contains(&offset)).then_some(offset)
}

/// Whether two names such as `A_i` and `B_j` run over their elements independently.
fn have_other_indices(left: &Name, right: &Name) -> bool {
    match (&left.subscript[..], &right.subscript[..]) {
        ([Token::Name(own)], [Token::Name(other)]) => {
            own.is_index() && other.is_index() && own.base != other.base && left.base != right.base
        }
        _ => false,
    }
}
