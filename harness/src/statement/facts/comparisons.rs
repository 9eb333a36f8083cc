//! The facts in a sentence's formulas.

use super::{Extent, Fact, GraphProperty, Meaning, kinds};
use crate::statement::formula::{self, Chain, Expr};
use crate::statement::sentence::Sentence;
use crate::statement::tokens::{Name, Token};

/// A comparison in a sentence with one of these may hold only sometimes.
const CONDITIONAL: [&str; 11] = [
    "if",
    "implies",
    "when",
    "or",
    "such that",
    "there is",
    "there exists",
    "there are",
    "unless",
    "otherwise",
    "whenever",
];

pub fn read(sentence: &Sentence) -> Meaning {
    let mut meaning = Meaning::default();
    let mut chains = Vec::new();
    for piece in formula::pieces(&sentence.tokens) {
        if piece.iter().any(Token::is_comparison) {
            match formula::chains(piece) {
                Some(parsed) => chains.extend(parsed),
                None => meaning.is_partial = true,
            }
        }
    }
    let about_indices: Vec<_> = chains.extract_if(.., |chain| is_range_of_index(chain)).collect();
    if !sentence.tokens.iter().filter_map(Token::name).any(has_index) {
        let facts = about_indices.iter().filter_map(|chain| facts_of(chain, Extent::OneTest));
        meaning.about_indices = facts.flatten().collect();
    }

    // "If i ≠ j" is no real condition, and such chains are gone by now.
    let is_if_about_indices = sentence.has("if") && chains.len() == 1 && !about_indices.is_empty();
    // The names in "if the query is of type 1" are already limited to that kind.
    let is_about_kinds = !kinds::mentioned_in(sentence).is_empty();
    let is_conditional = sentence.has_any(&CONDITIONAL) && !is_if_about_indices && !is_about_kinds;
    let extent = if sentence.has_any(&["test cases", "cases", "tests"]) {
        Extent::AllTests
    } else {
        Extent::OneTest
    };
    for (index, chain) in chains.iter().enumerate() {
        // In "where c = 0 means white", the value is only explained.
        if chain.signs == ['='] && sentence.has_any(&["means", "denotes", "represents"]) {
            continue;
        }
        // Bounds at both ends can only narrow the inputs, so they are kept under any condition.
        let is_bounds =
            chain.signs.len() > 1 && chain.signs.iter().all(|sign| "≤<".contains(*sign));
        if is_conditional && !is_bounds {
            // In "if t = 1, a town is built", the comparison only tells the kinds of line apart.
            let is_premise = index == 0 && sentence.words().next() == Some("if");
            let tells_kind = is_premise
                || (chain.signs == ['=']
                    && sentence.has_any(&["query", "type", "operation", "then"]));
            meaning.is_partial |= !tells_kind;
            continue;
        }
        match facts_of(chain, extent) {
            Some(facts) => meaning.facts.extend(facts),
            None => meaning.is_partial = true,
        }
    }
    meaning
}

/// Whether a chain such as `1 ≤ i < j ≤ N` only says which elements are meant.
pub fn is_range_of_index(chain: &Chain) -> bool {
    // `(i, j) ≠ (k, l)` tells two cells apart.
    if let Some(Expr::List(indices)) = chain.groups[0].first() {
        return indices.iter().all(|index| index.name().is_some_and(Name::is_index));
    }
    // The last of three bounds may be an element, as in `1 ≤ j ≤ k_i`.
    let checked = chain.groups.len().max(3) - 1;
    let names = || chain.groups.iter().take(checked).flatten().flat_map(Expr::names);
    let is_running = |expr: &Expr| match expr {
        Expr::Name(name) => is_running_index(name),
        _ => false,
    };
    chain.groups.iter().take(checked).flatten().any(is_running)
        && names().all(|name| name.subscript.is_empty() || is_running_index(name))
}

/// Whether a name is `i`, `j` or one such as `i_1`. A `k` is as often a value of the input.
fn is_running_index(name: &Name) -> bool {
    let is_plain = matches!(name.subscript[..], [] | [Token::Number(_)]);
    is_plain && Name::plain(&name.base).is_index() && name.base != "k"
}

pub fn word_of(value: &Expr) -> Option<String> {
    match value {
        Expr::Number(number) => Some(number.to_string()),
        Expr::Quote(word) => Some(word.clone()),
        _ => None,
    }
}

pub fn facts_of(chain: &Chain, extent: Extent) -> Option<Vec<Fact>> {
    // `t = 1, 2, 3` lists the values that t may have.
    if let ([left, values], ['=']) = (&chain.groups[..], &chain.signs[..])
        && let ([Expr::Name(name)], [_, _, ..]) = (&left[..], &values[..])
    {
        let values = values.iter().map(word_of).collect::<Option<_>>()?;
        return Some(vec![Fact::OneOf(name.clone(), values)]);
    }
    let mut facts = Vec::new();
    let mut groups: Vec<_> = chain.groups.iter().map(|group| generalised(group)).collect();
    let mut signs = chain.signs.clone();
    // `a_1 < a_2 < … < a_n` says that the array rises, and then counts as one value.
    if let Some(dots) = groups.iter().position(|group| *group == [Expr::Dots]) {
        let name = Name::plain(&groups.get(dots + 1)?.first()?.name()?.base);
        let is_element =
            |group: &Vec<Expr>| group[0].name().is_some_and(|element| element.base == name.base);
        let first = groups.iter().position(is_element)?;
        let last = groups.iter().rposition(is_element)?;
        if !(first..last).contains(&dots) {
            return None;
        }
        facts.extend(order_of(&name, signs[dots])?);
        // `a_1 < … < a_m = n` fixes the element at that end, and only bounds the others.
        for (sign, element) in [(first.wrapping_sub(1), first), (last, last)] {
            if signs.get(sign) == Some(&'=') {
                let value = &groups[if element == first { sign } else { sign + 1 }][0];
                facts.push(Fact::Compare(groups[element][0].clone(), '=', value.clone()));
                signs[sign] = if "≤<".contains(signs[dots]) { '≤' } else { '≥' };
            }
        }
        groups.splice(first..=last, [vec![Expr::Name(name)]]);
        signs.drain(first..last);
    }
    for (pair, &sign) in groups.windows(2).zip(&signs) {
        for left in &pair[0] {
            for right in &pair[1] {
                facts.extend(comparison(left, sign, right, extent)?);
            }
        }
    }
    Some(facts)
}

/// Turns `a_1, a_2, …, a_n` into `a`.
pub fn generalised(group: &[Expr]) -> Vec<Expr> {
    match group {
        [Expr::Name(name), .., Expr::Name(_)] if group.contains(&Expr::Dots) => {
            vec![Expr::Name(Name::plain(&name.base))]
        }
        _ => group.to_vec(),
    }
}

/// The facts about an array that has this sign between each element and the next.
fn order_of(name: &Name, sign: char) -> Option<Vec<Fact>> {
    let order = match sign {
        '≤' | '<' => Fact::Sorted(name.clone()),
        '≥' | '>' => Fact::Falling(name.clone()),
        _ => return None,
    };
    let mut facts = vec![order];
    if "<>".contains(sign) {
        facts.push(Fact::Distinct(vec![Name::plain(&name.base)]));
    }
    Some(facts)
}

fn comparison(left: &Expr, sign: char, right: &Expr, extent: Extent) -> Option<Vec<Fact>> {
    let facts = match (left, sign, right) {
        (_, '≥', _) => comparison(right, '≤', left, extent)?,
        (_, '>', _) => comparison(right, '<', left, extent)?,
        (Expr::Name(name), '∈', Expr::List(values)) => {
            vec![Fact::OneOf(name.clone(), values.iter().map(word_of).collect::<Option<_>>()?)]
        }
        (_, '∈', _) => return None,
        (Expr::Sum(summed), '≤' | '=', _) => {
            vec![Fact::Total { summed: (**summed).clone(), sign, limit: right.clone(), extent }]
        }
        // A sum of at least 1 follows from its terms.
        (Expr::Number(..=1), '≤', Expr::Sum(_)) => Vec::new(),
        (_, '≤' | '<' | '=', Expr::Sum(summed)) => {
            let limit = left.clone().plus(i128::from(sign == '<'));
            let sign = if sign == '=' { '=' } else { '≥' };
            vec![Fact::Total { summed: (**summed).clone(), sign, limit, extent }]
        }
        (Expr::List(row), '≠', Expr::List(other_row)) if is_other_row(row, other_row.iter()) => {
            vec![Fact::Distinct(left.names().into_iter().cloned().collect())]
        }
        (Expr::List(row), '≠', Expr::List(other)) if is_other_row(row, other.iter().rev()) => {
            vec![Fact::Graph(GraphProperty::NoOppositeEdges)]
        }
        // Two pairs differ if their parts are some way apart.
        (Expr::List(row), '≠', Expr::List(other_row)) if row.len() == other_row.len() => {
            let gap = |(a, b): (&Expr, &Expr)| {
                Expr::Bars(Box::new(Expr::binary(a.clone(), '-', b.clone())))
            };
            let gaps = row.iter().zip(other_row).map(gap);
            let distance = Expr::joined(gaps, '+')?;
            vec![Fact::Compare(distance, '≠', Expr::Number(0))]
        }
        (Expr::Name(name), '=', Expr::Name(other)) if is_transposed(name, other) => {
            vec![Fact::Symmetric(Name::plain(&name.base))]
        }
        (Expr::Name(name), _, Expr::Name(other)) if are_elements_of_one_array(name, other) => {
            match sign {
                '≠' if is_next(name, other) || is_next(other, name) => {
                    vec![Fact::Compare(left.clone(), sign, right.clone())]
                }
                '≠' => vec![distinct_elements(name, other)?],
                '≤' | '<' if is_next(name, other) => order_of(name, sign)?,
                '≤' if is_next(other, name) => order_of(other, '≥')?,
                '<' if is_next(other, name) => order_of(other, '>')?,
                _ => return None,
            }
        }
        _ => vec![Fact::Compare(left.clone(), sign, right.clone())],
    };
    Some(facts)
}

/// Reads `a_i ≠ a_j`. In a grid, the indices tell whether it is about each row or about all cells.
fn distinct_elements(name: &Name, other: &Name) -> Option<Fact> {
    let subject = match (&name.indices()[..], &other.indices()[..]) {
        ([row, _], [other_row, _]) if row == other_row => Name::plain(&name.base),
        // A shape cannot say this of each column.
        ([_, column @ [Token::Name(_)]], [_, other_column]) if column == other_column => {
            return None;
        }
        _ => name.clone(),
    };
    Some(Fact::Distinct(vec![subject]))
}

fn is_other_row<'a>(row: &[Expr], other_row: impl Iterator<Item = &'a Expr>) -> bool {
    let base = |expr: &Expr| expr.name().map(|name| name.base.clone());
    row.iter().map(base).eq(other_row.map(base))
        && row.iter().all(|expr| expr.name().is_some_and(has_index))
}

/// `a_i` and `a_j` are, but `x_{i,1}` and `x_{i,2}` are two values of one row.
fn are_elements_of_one_array(name: &Name, other: &Name) -> bool {
    let are_parts_of_row = name.subscript.len() > 2
        && matches!((name.subscript.split_last(), other.subscript.split_last()),
            (Some((Token::Number(_), row)), Some((Token::Number(_), other_row)))
                if row == other_row && row.last().is_some_and(|token| token.is(',')));
    name.base == other.base && has_index(name) && !are_parts_of_row
}

fn has_index(name: &Name) -> bool {
    // A statement that compares two cells may number their indices, as in `A_{i_1, j_1}`.
    let is_running = |index: &Name| Name::plain(&index.base).is_index();
    name.subscript.iter().filter_map(Token::name).any(is_running)
}

/// Whether two cells are like `a_{i,j}` and `a_{j,i}`.
fn is_transposed(name: &Name, other: &Name) -> bool {
    let is_mirrored = match (&name.indices()[..], &other.indices()[..]) {
        ([row, column], [other_row, other_column]) => row == other_column && column == other_row,
        ([[Token::Name(both)]], [[Token::Name(other)]]) => both.base == "ij" && other.base == "ji",
        _ => false,
    };
    name.base == other.base && is_mirrored
}

/// Whether two elements are neighbours, as `a_i` and `a_{i+1}` are.
fn is_next(name: &Name, next: &Name) -> bool {
    let last_index = |name: &Name| formula::expression(name.indices().last()?);
    last_index(name).is_some_and(|index| Some(index.plus(1)) == last_index(next))
}
