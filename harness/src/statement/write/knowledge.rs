//! Sorts the facts by the variables that they are about.

use super::bounds::Bound;
use super::variables::{Variable, VariableId, Variables, is_on_diagonal};
use crate::statement::facts::{Fact, GraphProperty};
use crate::statement::formula::{Expr, expression};
use crate::statement::tokens::{Name, Token};

/// Something that is known, with the index of the fact that says so.
pub type Known<T> = Option<(T, usize)>;

/// What is known of one variable, besides its bounds.
#[derive(Clone, Default)]
pub struct Traits {
    /// The facts that say that it is a string.
    pub text_facts: Vec<usize>,
    pub alphabet: Option<String>,
    pub is_balanced: bool,
    pub first_alphabet: Known<String>,
    pub values: Known<Vec<String>>,
    /// A value that it may have besides those within its bounds.
    pub special_value: Known<i128>,
    pub decimal_places: Known<i128>,
    pub sorted: Known<()>,
    pub falling: Known<()>,
    /// It is a permutation, which starts at this value if the fact says where.
    pub permutation: Known<Option<i128>>,
    /// It has the elements of this other array.
    pub original: Known<Name>,
    pub symmetric: Known<()>,
    /// The value of every cell on the diagonal of a matrix.
    pub diagonal: Known<i128>,
    pub first_element: Known<Expr>,
    pub last_element: Known<Expr>,
}

/// Some variables in which no two elements or rows agree.
pub struct Distinct {
    pub variables: Vec<VariableId>,
    /// Whether it is about all the cells of a grid, and not about each row.
    pub is_of_grid: bool,
    pub fact: usize,
}

#[derive(Default)]
pub struct Knowledge {
    pub traits: Vec<Traits>,
    pub bounds: Vec<Bound>,
    pub distinct: Vec<Distinct>,
    pub graph: Vec<(GraphProperty, usize)>,
    /// The facts that only repeat what the layout or an earlier fact says.
    pub repeated: Vec<usize>,
}

impl Knowledge {
    /// Collects everything but the bounds, which `bounding` adds.
    pub fn of(variables: &Variables, facts: &[Fact]) -> Self {
        let traits = vec![Traits::default(); variables.all.len()];
        let mut knowledge = Self { traits, ..Self::default() };
        for (index, fact) in facts.iter().enumerate() {
            if facts[..index].contains(fact) || is_range_of_index(fact, facts, variables) {
                knowledge.repeated.push(index);
            } else if !is_about_digits_of_number(fact, facts) {
                knowledge.add(variables, fact, index);
            }
        }
        knowledge
    }

    pub fn is_text(&self, variable: VariableId) -> bool {
        !self.traits[variable].text_facts.is_empty()
    }

    /// Whether a variable is said to be distinct by itself.
    pub fn is_distinct(&self, variable: VariableId) -> bool {
        self.distinct.iter().any(|distinct| distinct.variables == [variable])
    }

    fn add(&mut self, variables: &Variables, fact: &Fact, index: usize) {
        let mut set = |name: &Name, change: &dyn Fn(&mut Traits)| {
            for id in variables.named(name) {
                change(&mut self.traits[id]);
            }
        };
        match fact {
            Fact::Text(name, alphabet) => set(name, &|traits| {
                traits.text_facts.push(index);
                traits.alphabet = traits.alphabet.take().or(alphabet.clone());
            }),
            Fact::Brackets(name) => set(name, &|traits| {
                traits.text_facts.push(index);
                traits.is_balanced = true;
            }),
            Fact::FirstLetter(name, alphabet) => {
                set(name, &|traits| traits.first_alphabet = Some((alphabet.clone(), index)));
            }
            Fact::OneOf(name, values) => {
                set(name, &|traits| traits.values = Some((values.clone(), index)));
            }
            Fact::Besides(name, value) => {
                set(name, &|traits| traits.special_value = Some((*value, index)));
            }
            Fact::Real(name, places) => {
                set(name, &|traits| traits.decimal_places = Some((*places, index)));
            }
            // A statement may call the array of the `a_i` by a capital.
            Fact::Sorted(name) if variables.is_unknown(name) => {
                set(&Name::plain(&name.base.to_lowercase()), &|traits| {
                    _ = traits.sorted.get_or_insert(((), index))
                });
            }
            Fact::Sorted(name) => set(name, &|traits| _ = traits.sorted.get_or_insert(((), index))),
            Fact::Symmetric(name) => set(name, &|traits| traits.symmetric = Some(((), index))),
            Fact::Compare(Expr::Name(cell), '=', Expr::Number(value)) if is_on_diagonal(cell) => {
                set(&Name::plain(&cell.base), &|traits| traits.diagonal = Some((*value, index)));
            }
            Fact::Falling(name) => set(name, &|traits| traits.falling = Some(((), index))),
            Fact::Shuffle(name, original) if variables.is_unknown(original) => {
                self.add(variables, &Fact::Permutation(name.clone(), None), index);
            }
            Fact::Shuffle(name, original) => {
                set(name, &|traits| traits.original = Some((original.clone(), index)));
            }
            Fact::Permutation(name, least) => {
                set(name, &|traits| _ = traits.permutation.get_or_insert((*least, index)));
                self.add_distinct(variables, &[Name::plain(&name.base)], index);
            }
            Fact::Distinct(names) => self.add_distinct(variables, names, index),
            Fact::Graph(property) => self.graph.push((*property, index)),
            Fact::Compare(left, sign, right) => {
                self.notice_length(variables, (left, *sign, right), index);
                if *sign == '=' {
                    self.notice_end(variables, left, right, index);
                }
            }
            Fact::Total { .. }
            | Fact::Holds(_)
            | Fact::Implies { .. }
            | Fact::Count(_)
            | Fact::HasKind(_) => {}
        }
    }

    fn add_distinct(&mut self, variables: &Variables, names: &[Name], fact: usize) {
        let mut ids: Vec<_> = names.iter().flat_map(|name| variables.named(name)).collect();
        ids.sort_unstable();
        ids.dedup();
        let is_grid = |&id: &VariableId| {
            variables.all[id].rows.is_some() && variables.all[id].elements.is_some()
        };
        let is_of_grid =
            ids.iter().any(is_grid) && names.iter().all(|name| name.indices().len() > 1);
        self.distinct.push(Distinct { variables: ids, is_of_grid, fact });
    }

    /// Tells the `|s|` of a length from that of an absolute value, which is seldom 1 or more, or fixed.
    fn notice_length(
        &mut self,
        variables: &Variables,
        comparison: (&Expr, char, &Expr),
        fact: usize,
    ) {
        let inner = match comparison {
            (Expr::Number(1..), '≤', Expr::Bars(inner))
            | (Expr::Bars(inner), '=', _)
            | (_, '=', Expr::Bars(inner)) => inner,
            _ => return,
        };
        let Some(name) = inner.name() else { return };
        for id in variables.named(name) {
            let is_array = variables.all[id].elements.is_some();
            if is_array && name.subscript.is_empty() && comparison.1 == '=' {
                self.repeated.push(fact);
            } else if !is_array || name.subscript.is_empty() || name.base.eq_ignore_ascii_case("s")
            {
                self.traits[id].text_facts.push(fact);
            }
        }
    }

    /// Notes that an element equals a value, if it is the first or the last of an array.
    fn notice_end(&mut self, variables: &Variables, element: &Expr, value: &Expr, fact: usize) {
        let Some(name) = element.name() else { return };
        let [id] = variables.with_base_of(name)[..] else { return };
        let Variable { elements: Some(span), rows: None, .. } = &variables.all[id] else { return };
        let is_earlier = |other: &&Name| variables.named(other).iter().all(|&other| other < id);
        let is_known =
            value.names().iter().all(|other| is_earlier(other) && other.base != name.base);
        if matches!(value, Expr::Quote(_)) || !is_known {
            return;
        }
        let index = expression(&name.subscript);
        if index.as_ref() == Some(&span.first) {
            self.traits[id].first_element = Some((value.clone(), fact));
        } else if index.as_ref() == Some(&span.last) {
            self.traits[id].last_element = Some((value.clone(), fact));
        }
    }
}

/// Whether a fact such as `1 ≤ q` is only about a letter that other facts have as a subscript.
fn is_range_of_index(fact: &Fact, facts: &[Fact], variables: &Variables) -> bool {
    fn names_in(fact: &Fact) -> Vec<&Name> {
        let Fact::Compare(left, _, right) = fact else { return Vec::new() };
        [left.names(), right.names()].concat()
    }
    let is_subscript = |letter: &Name| {
        let names = facts.iter().flat_map(names_in);
        let mut subscripts = names.flat_map(|name| &name.subscript).filter_map(Token::name);
        subscripts.any(|other| other.base == letter.base)
    };
    let names = names_in(fact);
    names.iter().all(|name| name.subscript.is_empty())
        && names.iter().any(|name| variables.is_unknown(name) && is_subscript(name))
}

/// Whether a fact comes from "no digit of N is 0", which makes no string of a number that has bounds.
fn is_about_digits_of_number(fact: &Fact, facts: &[Fact]) -> bool {
    let Fact::Text(name, Some(alphabet)) = fact else { return false };
    let is_bounded = |other: &Fact| matches!(other, Fact::Compare(Expr::Name(bounded), '≤' | '<', _) if bounded == name);
    alphabet == "0-9" && name.subscript.is_empty() && facts.iter().any(is_bounded)
}
