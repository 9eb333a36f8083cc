//! Sorts the facts by the variables that they are about.

use super::bounds::{Bound, Side};
use super::variables::{VariableId, Variables};
use crate::statement::facts::{Fact, GraphProperty};
use crate::statement::formula::{Expr, negated};
use crate::statement::tokens::Name;

/// Something that is known, with the index of the fact that says so.
pub type Known<T> = Option<(T, usize)>;

/// What is known of one variable, besides its bounds.
#[derive(Clone, Default)]
pub struct Traits {
    /// The facts that say that it is a string.
    pub text_facts: Vec<usize>,
    pub alphabet: Option<String>,
    pub values: Known<Vec<String>>,
    pub decimal_places: Known<i128>,
    pub sorted: Known<()>,
    pub permutation: Known<()>,
}

pub struct Knowledge {
    pub traits: Vec<Traits>,
    pub bounds: Vec<Bound>,
    /// The sets of variables in which no two elements or rows agree, each with its fact.
    pub distinct: Vec<(Vec<VariableId>, usize)>,
    pub graph: Vec<(GraphProperty, usize)>,
}

impl Knowledge {
    pub fn of(variables: &Variables, facts: &[Fact]) -> Self {
        let traits = vec![Traits::default(); variables.all.len()];
        let mut knowledge =
            Self { traits, bounds: Vec::new(), distinct: Vec::new(), graph: Vec::new() };
        // Whether `|x|` is a length has to be known before the comparisons are read.
        for (index, fact) in facts.iter().enumerate() {
            knowledge.add_trait(variables, fact, index);
        }
        for (index, fact) in facts.iter().enumerate() {
            match fact {
                Fact::Compare(left, sign, right) => {
                    knowledge.add_comparison(variables, (left, *sign, right), index)
                }
                Fact::Total { summed, limit, .. } => {
                    knowledge.add_bound(variables, summed, Side::High, limit, None)
                }
                _ => {}
            }
        }
        knowledge
    }

    pub fn is_text(&self, variable: VariableId) -> bool {
        !self.traits[variable].text_facts.is_empty()
    }

    fn add_trait(&mut self, variables: &Variables, fact: &Fact, index: usize) {
        let mut set = |name: &Name, change: &dyn Fn(&mut Traits)| {
            variables.named(name).into_iter().for_each(|id| change(&mut self.traits[id]));
        };
        match fact {
            Fact::Text(name, alphabet) => set(name, &|traits| {
                traits.text_facts.push(index);
                traits.alphabet = traits.alphabet.take().or(alphabet.clone());
            }),
            // Outside an array, only a length has a lower bound such as that of `1 ≤ |s|`.
            Fact::Compare(Expr::Number(1..), '≤', Expr::Bars(inner))
                if let Some(name) = inner.name()
                    && (name.subscript.is_empty()
                        || name.base.eq_ignore_ascii_case("s")
                        || variables
                            .named(name)
                            .iter()
                            .all(|&id| variables.all[id].elements.is_none())) =>
            {
                set(name, &|traits| traits.text_facts.push(index));
            }
            Fact::OneOf(name, values) => {
                set(name, &|traits| traits.values = Some((values.clone(), index)))
            }
            Fact::Real(name, places) => {
                set(name, &|traits| traits.decimal_places = Some((*places, index)))
            }
            Fact::Sorted(name) => set(name, &|traits| traits.sorted = Some(((), index))),
            Fact::Permutation(name) => set(name, &|traits| traits.permutation = Some(((), index))),
            Fact::Distinct(names) => {
                let mut ids: Vec<_> = names.iter().flat_map(|name| variables.named(name)).collect();
                ids.sort_unstable();
                ids.dedup();
                self.distinct.push((ids, index));
            }
            Fact::Graph(property) => self.graph.push((*property, index)),
            Fact::Compare(..) | Fact::Total { .. } => {}
        }
    }

    fn add_comparison(
        &mut self,
        variables: &Variables,
        (left, sign, right): (&Expr, char, &Expr),
        fact: usize,
    ) {
        let gap = i128::from(sign == '<');
        if sign != '≠' {
            self.add_bound(variables, left, Side::High, &right.clone().plus(-gap), Some(fact));
            self.add_bound(variables, right, Side::Low, &left.clone().plus(gap), Some(fact));
        }
        if sign == '=' {
            self.add_bound(variables, left, Side::Low, right, Some(fact));
            self.add_bound(variables, right, Side::High, left, Some(fact));
        }
    }

    /// Notes a bound, if `subject` is the measure of some variables, or their sum or product.
    fn add_bound(
        &mut self,
        variables: &Variables,
        subject: &Expr,
        side: Side,
        limit: &Expr,
        fact: Option<usize>,
    ) {
        let (name, has_bars) = match subject {
            Expr::Name(name) => (name, false),
            Expr::Bars(inner) if let Some(name) = inner.name() => (name, true),
            // A limit on `h * w` is one on each of them. The comparison itself remains to be written.
            Expr::Binary(left, '*' | '+', right)
                if side == Side::High && limit.names().is_empty() =>
            {
                self.add_bound(variables, left, side, limit, None);
                return self.add_bound(variables, right, side, limit, None);
            }
            _ => return,
        };
        for variable in variables.named(name) {
            let is_text = self.is_text(variable);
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
}
