//! Writes the `sum` and `distinct` lines, which are about a whole block.

use super::expressions::Place;
use super::knowledge::Distinct;
use super::variables::VariableId;
use super::{Writer, quoted};
use crate::statement::facts::{Count, Extent, Fact};
use crate::statement::formula::Expr;

/// One such line.
struct Rule {
    text: String,
    /// The last of its variables.
    variable: VariableId,
    /// The innermost kind of block that it may stand in.
    extent: Extent,
}

impl Writer<'_> {
    /// Writes the rules for a block of this extent, whose variables are those from `first` on.
    pub(super) fn rules(&mut self, first: VariableId, block: Extent) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, fact) in self.facts.iter().enumerate() {
            if self.used.contains(&index) {
                continue;
            }
            let rule = match fact {
                Fact::Total { summed, sign, limit, extent } => {
                    self.total(summed, *sign, limit, *extent)
                }
                Fact::Count(count) => self.occurrences(count),
                Fact::HasKind(kind) => self.has_kind(*kind),
                _ => {
                    let distinct = self.knowledge.distinct.iter().find(|each| each.fact == index);
                    distinct.and_then(|distinct| self.distinct(distinct))
                }
            };
            let Some(Rule { text, variable, extent }) = rule else { continue };
            if (first..self.next_variable).contains(&variable) && extent <= block {
                lines.push(text);
                self.used.insert(index);
            }
        }
        lines.dedup();
        lines
    }

    fn total(&self, summed: &Expr, sign: char, limit: &Expr, extent: Extent) -> Option<Rule> {
        let ids: Vec<_> =
            summed.names().into_iter().flat_map(|name| self.variables.named(name)).collect();
        let last = *ids.iter().max()?;
        let variable = &self.variables.all[last];
        let term = match summed {
            Expr::Bars(_) if ids.len() == 1 && !self.knowledge.is_text(last) => {
                format!("abs({})", variable.label)
            }
            Expr::Name(_) | Expr::Bars(_) if ids.len() == 1 && self.is_nameable(last) => {
                variable.label.clone()
            }
            _ if variable.elements.is_none() => self.expression(summed, Place::After(last))?,
            _ => return None,
        };
        let limit = self.expression(limit, Place::CountOf(last))?;
        // A single value of each test can only be summed over the tests, whatever the sentence says.
        let is_repeated = variable.elements.is_some() || variable.rows.is_some();
        let extent = if is_repeated { extent } else { Extent::AllTests };
        Some(Rule {
            text: format!("sum {term} {} {limit}", sign_text(sign)),
            variable: last,
            extent,
        })
    }

    fn occurrences(&self, count: &Count) -> Option<Rule> {
        let (test_sign, value) = &count.test;
        let candidates = match &count.subject {
            Some(subject) => self.variables.with_base_of(subject),
            None => (0..self.next_variable).filter(|&id| self.is_string(id)).collect(),
        };
        let [id] = candidates[..] else { return None };
        let variable = &self.variables.all[id];
        let term = match (test_sign, value) {
            ('=', Expr::Quote(letter)) if self.is_string(id) => {
                format!("count({}, {})", variable.label, quoted(letter))
            }
            _ if self.is_number(id) => {
                let value = self.expression(value, Place::CountOf(id))?;
                format!("({} {} {value})", variable.label, sign_text(*test_sign))
            }
            _ => return None,
        };
        let (sign, limit) = &count.limit;
        let limit = self.expression(limit, Place::CountOf(id))?;
        // "S_i contains an `a`" is about each of the strings.
        let is_each_string = self.is_string(id)
            && count.subject.as_ref().is_some_and(|subject| subject.subscript.len() == 1);
        let is_per_row =
            variable.rows.is_some() && (count.extent == Extent::OneRow || is_each_string);
        let extent = if is_per_row { Extent::OneRow } else { Extent::OneTest };
        Some(Rule {
            text: format!("sum {term} {} {limit}", sign_text(*sign)),
            variable: id,
            extent,
        })
    }

    fn has_kind(&self, kind: i128) -> Option<Rule> {
        let variable = self.variables.all.iter().position(|variable| variable.kind.is_some())?;
        let text = format!("sum (kind == {kind}) >= 1");
        self.has_named_kinds.then_some(Rule { text, variable, extent: Extent::OneTest })
    }

    fn distinct(&self, distinct: &Distinct) -> Option<Rule> {
        let &last = distinct.variables.last()?;
        let all = &self.variables.all;
        let is_in_same_row = |&id: &VariableId| {
            all[id].rows.is_some()
                && all[id].elements.is_none()
                && all[id].blocks == all[last].blocks
        };
        let is_one_array =
            distinct.variables == [last] && all[last].elements.is_some() && self.is_number(last);
        let are_keys =
            distinct.variables.iter().all(|&id| self.is_nameable(id) && !self.is_vertex(id));
        if !are_keys || !(is_one_array || distinct.variables.iter().all(is_in_same_row)) {
            return None;
        }
        let labels: Vec<_> = distinct.variables.iter().map(|&id| all[id].label.as_str()).collect();
        let mut text = format!("distinct {}", labels.join(", "));
        if let Some((special, _)) = self.knowledge.traits[last].special_value {
            text += &format!(" where {} != {special}", all[last].label);
        }
        let is_per_row = is_one_array && all[last].rows.is_some() && !distinct.is_of_grid;
        let extent = if is_per_row { Extent::OneRow } else { Extent::OneTest };
        Some(Rule { text, variable: last, extent })
    }
}

/// Writes a comparison's sign as a shape does.
pub fn sign_text(sign: char) -> &'static str {
    match sign {
        '≤' => "<=",
        '<' => "<",
        '≥' => ">=",
        '>' => ">",
        '=' => "==",
        _ => "!=",
    }
}
