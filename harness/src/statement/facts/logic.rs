//! The facts in a sentence that only joins formulas with "if", "or" and the like.

use super::comparisons::{facts_of, is_range_of_index, word_of};
use super::{Extent, Fact};
use crate::statement::formula::{self, Chain, Expr};
use crate::statement::tokens::{Name, Token};

/// The words that such a sentence may have besides its connectives.
const FILLERS: [&str; 17] = [
    "and",
    "either",
    "for",
    "each",
    "every",
    "all",
    "any",
    "that",
    "holds",
    "we",
    "have",
    "it",
    "is",
    "guaranteed",
    "also",
    "pair",
    "satisfying",
];

/// The word before a formula.
#[derive(Clone, Copy, PartialEq)]
enum Connective {
    /// There is none, or only a comma.
    None,
    And,
    Or,
    If,
    Then,
}

/// A comparison, or a bare value as in "x = 0 or 1".
struct Term {
    connective: Connective,
    chain: Chain,
}

/// Reads a sentence of this kind, or else each remark in parentheses that is of it. Returns the facts,
/// and the tokens that remain to be read.
pub fn read(tokens: &[Token]) -> (Vec<Fact>, Vec<Token>) {
    if let Some(facts) = facts_in(tokens) {
        return (facts, Vec::new());
    }
    let mut facts = Vec::new();
    let mut remaining = Vec::new();
    for part in tokens.split_inclusive(|token| token.is(')')) {
        let opening = part.iter().rposition(|token| token.is('('));
        if let Some(opening) = opening
            && let [_, remark @ .., Token::Sign(')')] = &part[opening..]
            && let Some(found) = facts_in(remark)
        {
            facts.extend(found);
            remaining.extend_from_slice(&part[..opening]);
        } else {
            remaining.extend_from_slice(part);
        }
    }
    (facts, remaining)
}

fn facts_in(tokens: &[Token]) -> Option<Vec<Fact>> {
    let mut terms = terms_of(tokens)?;
    let mut premise = split_off_premise(&mut terms);
    let mut conclusion = terms;
    let is_choice = |terms: &[Term]| terms.iter().any(|term| term.connective == Connective::Or);
    if premise.is_empty() && !is_choice(&conclusion) {
        return None;
    }
    for terms in [&mut premise, &mut conclusion] {
        let is_bare_index = |chain: &Chain| chain.signs.is_empty() && names_index(chain);
        terms.retain(|term| !is_range_of_index(&term.chain) && !is_bare_index(&term.chain));
    }
    let facts = if is_choice(&conclusion) { choice(&conclusion)? } else { all_facts(&conclusion)? };
    if facts.is_empty() {
        return None;
    }
    if premise.is_empty() { Some(facts) } else { under(&condition_of(&premise)?, facts) }
}

fn terms_of(tokens: &[Token]) -> Option<Vec<Term>> {
    let mut terms = Vec::new();
    let mut connective = Connective::None;
    for run in tokens.chunk_by(|a, b| a.word().is_none() && b.word().is_none()) {
        match run[0].word() {
            Some("if" | "when" | "such") => connective = Connective::If,
            Some("then" | "implies") => connective = Connective::Then,
            Some("or") => connective = Connective::Or,
            Some("and") => connective = Connective::And,
            Some(word) if FILLERS.contains(&word) => {}
            Some(_) => return None,
            None => {
                for piece in formula::pieces(run) {
                    for chain in formula::chains(piece)? {
                        terms.push(Term { connective, chain });
                        connective = Connective::None;
                    }
                }
            }
        }
    }
    Some(terms)
}

/// Takes the P out of "if P, C", of "P implies C" and of "C if P".
fn split_off_premise(terms: &mut Vec<Term>) -> Vec<Term> {
    let position_of = |wanted| terms.iter().position(|term| term.connective == wanted);
    let range = match (position_of(Connective::If), position_of(Connective::Then)) {
        (_, Some(then)) => 0..then,
        (Some(0), None) => 0..position_of(Connective::None).unwrap_or(terms.len()),
        (Some(start), None) => start..terms.len(),
        (None, None) => 0..0,
    };
    terms.drain(range).collect()
}

fn names_index(chain: &Chain) -> bool {
    chain.groups.iter().flatten().flat_map(Expr::names).any(Name::is_index)
}

fn all_facts(terms: &[Term]) -> Option<Vec<Fact>> {
    let mut facts = Vec::new();
    for term in terms {
        if term.chain.signs.is_empty() {
            return None;
        }
        facts.extend(facts_of(&term.chain, Extent::OneTest)?);
    }
    Some(facts)
}

/// Makes facts depend on a premise. Distinct values stay so in any case, which can only narrow the inputs.
fn under(premise: &Expr, facts: Vec<Fact>) -> Option<Vec<Fact>> {
    let depend = |fact| match fact {
        Fact::Compare(left, sign, right) => {
            Some(Fact::Implies { premise: premise.clone(), comparison: (left, sign, right) })
        }
        Fact::Distinct(_) => Some(fact),
        Fact::Holds(condition) => {
            Some(Fact::Holds(Expr::binary(premise.opposite()?, '|', condition)))
        }
        _ => None,
    };
    facts.into_iter().map(depend).collect()
}

/// Makes one condition of some terms, in which "and" binds more tightly than "or".
fn condition_of(terms: &[Term]) -> Option<Expr> {
    if let Some(Fact::OneOf(name, values)) = one_of(terms) {
        let is_value = |value: &String| {
            let value = value.parse().map_or(Expr::Quote(value.clone()), Expr::Number);
            Expr::binary(Expr::Name(name.clone()), '=', value)
        };
        return Expr::joined(values.iter().map(is_value), '|');
    }
    let mut alternatives = Vec::new();
    for alternative in terms.chunk_by(|_, next| next.connective != Connective::Or) {
        let mut comparisons = Vec::new();
        for fact in all_facts(alternative)? {
            let Fact::Compare(left, sign, right) = fact else { return None };
            comparisons.push(Expr::binary(left, sign, right));
        }
        alternatives.push(Expr::joined(comparisons, '&')?);
    }
    Expr::joined(alternatives, '|')
}

/// Reads terms that are joined by "or".
fn choice(terms: &[Term]) -> Option<Vec<Fact>> {
    if let Some(fact) = one_of(terms).or_else(|| distinct_rows(terms)) {
        return Some(vec![fact]);
    }
    bounds_and_special_value(terms).or_else(|| Some(vec![Fact::Holds(condition_of(terms)?)]))
}

/// Reads `x = 0 or x = 1`, and `x = 0, 1 or 2`.
fn one_of(terms: &[Term]) -> Option<Fact> {
    let subject = terms.first()?.chain.groups[0][0].name()?;
    let mut values = Vec::new();
    for Term { chain, connective } in terms {
        let listed = match (&chain.groups[..], &chain.signs[..]) {
            _ if *connective == Connective::And => return None,
            ([left, listed], ['=']) if left[..] == [Expr::Name(subject.clone())] => listed,
            ([listed], []) => listed,
            _ => return None,
        };
        for value in listed {
            values.push(word_of(value)?);
        }
    }
    Some(Fact::OneOf(subject.clone(), values))
}

/// Reads `x_i ≠ x_j or y_i ≠ y_j`.
fn distinct_rows(terms: &[Term]) -> Option<Fact> {
    let mut names = Vec::new();
    for fact in all_facts(terms)? {
        let Fact::Distinct(column) = fact else { return None };
        names.extend(column);
    }
    Some(Fact::Distinct(names))
}

/// Reads `a = -1 or 1 ≤ a ≤ n`, in either order.
fn bounds_and_special_value(terms: &[Term]) -> Option<Vec<Fact>> {
    let (special, bounds) = match terms {
        [first, second] if first.chain.signs == ['='] => (first, second),
        [first, second] => (second, first),
        _ => return None,
    };
    let Fact::OneOf(name, values) = one_of(std::slice::from_ref(special))? else { return None };
    let ([value], [_, bounded, _]) = (&values[..], &bounds.chain.groups[..]) else { return None };
    if bounded[..] != [Expr::Name(name.clone())] {
        return None;
    }
    let mut facts = facts_of(&bounds.chain, Extent::OneTest)?;
    facts.push(Fact::Besides(name, value.parse().ok()?));
    Some(facts)
}
