//! What a sentence says about the variables of the input.

mod comparisons;
mod phrases;

use super::formula::Expr;
use super::sentence::Sentence;
use super::tokens::Name;

/// A sentence that has one of these may rule inputs out, so it must not be passed over in silence.
const RESTRICTING: [&str; 31] = [
    "guaranteed",
    "guarantee",
    "constraint",
    "constraints",
    "distinct",
    "different",
    "unique",
    "exactly",
    "at least",
    "at most",
    "sorted",
    "order",
    "increasing",
    "decreasing",
    "non-decreasing",
    "non-increasing",
    "permutation",
    "even",
    "odd",
    "prime",
    "divisible",
    "never",
    "always",
    "no",
    "not",
    "must",
    "assume",
    "pairwise",
    "connected",
    "valid",
    "coprime",
];

#[derive(Clone, Debug, PartialEq)]
pub enum Fact {
    /// Two values and one of `≤ < = ≠`.
    Compare(Expr, char, Expr),
    /// A sum, `≤` or `=`, and a limit.
    Total {
        summed: Expr,
        sign: char,
        limit: Expr,
        extent: Extent,
    },
    /// The variable is one of these words or numbers.
    OneOf(Name, Vec<String>),
    /// The variable is a string, with this alphabet if that is given.
    Text(Name, Option<String>),
    Real(Name, i128),
    /// No two elements or rows agree in all of these variables.
    Distinct(Vec<Name>),
    Sorted(Name),
    /// The variable has each value of its range once.
    Permutation(Name),
    Graph(GraphProperty),
}

/// How far a sum goes.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Extent {
    OneTest,
    AllTests,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum GraphProperty {
    Tree,
    Connected,
    Acyclic,
    NoLoops,
    NoRepeatedEdges,
}

/// The facts of one sentence.
#[derive(Default)]
pub struct Meaning {
    pub facts: Vec<Fact>,
    /// The bounds on `i` and `j`. They matter only if the input has a value with such a name.
    pub about_indices: Vec<Fact>,
    /// Whether the sentence seems to say more than the facts do.
    pub is_partial: bool,
}

/// Where a sentence stands, which decides how much it can be expected to say.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// It is in the list of constraints, where every sentence matters.
    Constraint,
    /// It describes the input, and may just explain what a value means.
    Description,
}

/// `subjects` are the variables that the sentence is about if it names none, as with "It consists of
/// lowercase letters".
pub fn meaning_of(sentence: &Sentence, subjects: &[Name], role: Role) -> Meaning {
    if role == Role::Constraint {
        return meaning_of_clause(sentence, subjects, role);
    }
    // "Note that the sum is not bounded" and the like rule nothing out.
    if sentence.has("note that") && !sentence.has("guaranteed") || sentence.text.ends_with("input:")
    {
        return Meaning::default();
    }
    let Some((main, explanation)) = sentence.split_at_explanation() else {
        return meaning_of_clause(sentence, subjects, role);
    };
    // A word such as "if" or "no" in what the values mean says nothing about their bounds.
    let mut meaning = meaning_of_clause(&main, subjects, role);
    let mut further = meaning_of_clause(&explanation, subjects, role);
    // "An integer n — the length of the string" makes no string of n.
    if main.has_any(&["integer", "integers", "number", "numbers"]) {
        further.facts.retain(|fact| match fact {
            Fact::Text(..) => false,
            Fact::Compare(Expr::Bars(_), '=', _) => explanation.has("where"),
            _ => true,
        });
    }
    let may_restrict =
        ["guaranteed", "distinct", "sorted", "order", "permutation", "prime", "where"];
    meaning.is_partial |= further.is_partial && explanation.has_any(&may_restrict);
    meaning.facts.extend(further.facts);
    meaning
}

fn meaning_of_clause(sentence: &Sentence, subjects: &[Name], role: Role) -> Meaning {
    let mut meaning = comparisons::read(sentence);
    let has_formulas = !meaning.facts.is_empty();
    let phrases = phrases::read(sentence, subjects);
    let is_explained =
        |word: &&&str| phrases.explained.iter().any(|phrase| phrase.contains(**word));
    let has_facts = has_formulas || !phrases.facts.is_empty();
    let mut restricting = RESTRICTING.iter().filter(|word| sentence.has(word));
    let is_mere_promise = |word: &&&str| {
        has_facts && (word.starts_with("guarantee") || word.starts_with("constraint"))
    };
    meaning.is_partial |= restricting.any(|word| !is_explained(&word) && !is_mere_promise(&word));
    meaning.is_partial |=
        role == Role::Constraint && !has_facts && !phrases::only_says_integers(sentence);
    meaning.facts.extend(phrases.facts);
    meaning
}

/// What a story says of its graph. That is seldom repeated among the constraints.
pub fn graph_facts(sentence: &Sentence) -> Vec<Fact> {
    let introduces = sentence.has_any(&["given", "there is a", "we have", "has a", "have a"]);
    let is_graph = sentence.has_any(&["graph", "tree"]);
    if introduces && is_graph { phrases::graph_properties(sentence).0 } else { Vec::new() }
}
