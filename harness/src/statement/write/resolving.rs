//! Rewrites the facts that speak of something which is no variable of the input.

use super::variables::Variables;
use crate::statement::facts::{Count, Fact};
use crate::statement::formula::Expr;
use crate::statement::tokens::Name;

/// A name that the input does not have, and that a fact such as `|S| = N` defines.
struct Definition {
    name: Name,
    value: Expr,
    string: Name,
    /// The index of that fact.
    fact: usize,
}

/// Returns one fact for each that is given, in the same order.
pub fn in_terms_of(variables: &Variables, facts: &[Fact]) -> Vec<Fact> {
    let definition = definition_in(facts, variables);
    let rewrite = |expr: &Expr| {
        let mut define = |name: &Name| match &definition {
            Some(definition) if definition.name == *name => Some(definition.value.clone()),
            _ => Some(Expr::Name(name.clone())),
        };
        let expr = variables.with_products(expr);
        expr.with_names_replaced(&mut define).unwrap_or(expr)
    };
    let mut resolved = Vec::new();
    for (index, fact) in facts.iter().enumerate() {
        let mut fact = with_kinds(fact, variables)
            .or_else(|| as_alphabet(fact, variables))
            .unwrap_or_else(|| fact.clone());
        if let Fact::Compare(left, _, right) | Fact::Total { summed: left, limit: right, .. } =
            &mut fact
        {
            *left = rewrite(left);
            *right = rewrite(right);
        }
        match &definition {
            Some(definition) if definition.fact == index => {
                resolved.push(Fact::Text(definition.string.clone(), None));
            }
            _ => resolved.push(fact),
        }
    }
    resolved
}

fn definition_in(facts: &[Fact], variables: &Variables) -> Option<Definition> {
    facts.iter().enumerate().find_map(|(index, fact)| {
        let (length, other) = match fact {
            Fact::Compare(length @ Expr::Bars(_), '=', other)
            | Fact::Compare(other, '=', length @ Expr::Bars(_)) => (length, other),
            _ => return None,
        };
        let (name, offset) = other.name_and_offset()?;
        let string = length.names().first().copied()?.clone();
        let value = length.clone().plus(-offset);
        let is_defined = variables.is_unknown(name) && name.base.len() == 1 && !name.is_index();
        is_defined.then(|| Definition { name: name.clone(), value, string, fact: index })
    })
}

/// Where each kind of query has a line of its own, the `T_i = 2` of a sentence means the second kind.
fn with_kinds(fact: &Fact, variables: &Variables) -> Option<Fact> {
    if !variables.has_kinds() {
        return None;
    }
    match fact {
        Fact::Count(Count {
            subject: Some(subject),
            test: ('=', Expr::Number(kind)),
            limit,
            ..
        }) if variables.is_unknown(subject) && *limit == ('≥', Expr::Number(1)) => {
            Some(Fact::HasKind(*kind))
        }
        Fact::Implies { premise, comparison: (left, sign, right) } => {
            let kinds = kinds_in(premise, variables)?;
            let mut limit =
                |name: &Name| Some(Expr::Name(Name { kinds: kinds.clone(), ..name.clone() }));
            let left = left.with_names_replaced(&mut limit)?;
            let right = right.with_names_replaced(&mut limit)?;
            Some(Fact::Compare(left, *sign, right))
        }
        _ => None,
    }
}

fn kinds_in(premise: &Expr, variables: &Variables) -> Option<Vec<i128>> {
    let Expr::Binary(left, operator, right) = premise else { return None };
    match (&**left, operator, &**right) {
        (Expr::Name(name), '=', Expr::Number(kind)) if variables.is_unknown(name) => {
            Some(vec![*kind])
        }
        (_, '|', _) => Some([kinds_in(left, variables)?, kinds_in(right, variables)?].concat()),
        _ => None,
    }
}

/// "S_i is `0` or `1`" gives an alphabet, if S is neither an array nor in rows.
fn as_alphabet(fact: &Fact, variables: &Variables) -> Option<Fact> {
    let Fact::OneOf(name, values) = fact else { return None };
    let [id] = variables.named(name)[..] else { return None };
    let variable = &variables.all[id];
    let indices = if name.subscript.is_empty() { 0 } else { name.indices().len() };
    let own_indices = usize::from(variable.rows.is_some())
        + usize::from(variable.elements.is_some())
        + usize::from(!variable.name.subscript.is_empty());
    let is_letter = indices > own_indices && variable.elements.is_none();
    let mut letters = values.clone();
    letters.sort_by_key(|letter| letter != "-");
    let are_letters = letters.iter().all(|letter| letter.len() == 1);
    (is_letter && are_letters).then(|| Fact::Text(name.clone(), Some(letters.concat())))
}
