//! The promises that a story makes as it introduces the input, and that the constraints need not repeat.

use super::{Fact, GraphProperty, Meaning, phrases};
use crate::statement::sentence::{Sentence, position_after};
use crate::statement::tokens::{Name, Token};

const INTRODUCTIONS: [&str; 5] = ["given", "there is a", "we have", "has a", "have a"];
/// After one of these, a sentence is about the task or the answer, and no longer about the input.
const TASK_WORDS: [&str; 9] =
    ["find", "determine", "print", "construct", "count", "check", "whether", "how", "if"];
/// A shape cannot keep these promises.
const UNKEPT: [&str; 6] = ["bipartite", "palindrome", "convex", "cactus", "planar", "tournament"];

/// Lists the sentences that promise something, each with its meaning. `arrays` are the input's.
/// A list of constraints repeats the story's guarantees, so they need no quoting where there is one.
pub fn promises(
    story: Vec<Sentence>,
    arrays: &[Name],
    has_constraints: bool,
) -> Vec<(Sentence, Meaning)> {
    let mut promises = Vec::new();
    let mut has_graph = false;
    for sentence in story {
        let mut meaning = about_given_input(&sentence, arrays);
        // Only the first graph of a story is the input's. Later ones are made from it.
        let properties = graph_properties(&sentence);
        if !has_graph
            || properties == [Fact::Graph(GraphProperty::Connected)] && is_promise(&sentence)
        {
            has_graph |= !properties.is_empty();
            meaning.facts.extend(properties);
        }
        meaning.is_partial |=
            !has_constraints && meaning.facts.is_empty() && is_guarantee(&sentence);
        if meaning.is_partial || !meaning.facts.is_empty() {
            promises.push((sentence, meaning));
        }
    }
    promises
}

fn graph_properties(sentence: &Sentence) -> Vec<Fact> {
    let introduces_graph = sentence.has_any(&INTRODUCTIONS) && sentence.has_any(&["graph", "tree"]);
    if introduces_graph || is_promise(sentence) {
        phrases::graph_properties(sentence).facts
    } else {
        Vec::new()
    }
}

/// Whether a sentence such as "One can reach any city from any other" states a fact, and sets no task.
fn is_promise(sentence: &Sentence) -> bool {
    const WISHES: [&str; 9] =
        ["want", "wants", "so that", "such that", "must", "should", "after", "make", "called"];
    sentence.has_any(&["any other", "every other", "any two", "any pair"])
        && sentence.has_any(&["can", "possible"])
        && !sentence.has_any(&TASK_WORDS)
        && !sentence.has_any(&WISHES)
}

/// Whether a sentence vouches for something that does not follow from the constraints.
fn is_guarantee(sentence: &Sentence) -> bool {
    // "It is known that" mostly just goes on with the tale.
    let is_rule = sentence.has("it is known that") && sentence.has_any(&["any", "every", "each"]);
    (is_rule || sentence.has("it is guaranteed that"))
        && !sentence.has_any(&["constraints", "fits", "fit", "fraction"])
}

/// Reads "You are given a permutation p", and the like.
fn about_given_input(sentence: &Sentence, arrays: &[Name]) -> Meaning {
    let mut meaning = Meaning::default();
    let Some(start) =
        position_after(&sentence.tokens, &["given a", "given an", "are given", "given"])
    else {
        return meaning;
    };
    let is_about_input =
        |token: &&Token| token.word().is_none_or(|word| !TASK_WORDS.contains(&word));
    let tokens: Vec<_> =
        sentence.tokens[start..].iter().take_while(is_about_input).cloned().collect();
    // The words that describe a thing come before its name, and before any second thing.
    let is_array = |token: &Token| {
        token.name().is_some_and(|name| arrays.iter().any(|array| array.base == name.base))
    };
    let named = tokens.iter().position(is_array);
    let end = named.or(position_after(&tokens, &["and", "such", "where"])).unwrap_or(tokens.len());
    let end = tokens[..end].iter().position(|token| token.is(',')).unwrap_or(end);
    let description = Sentence::of_tokens(&sentence.text, tokens[..end].to_vec());
    meaning.is_partial = description.has_any(&UNKEPT);

    let array = match (named.and_then(|at| tokens[at].name()), arrays) {
        (Some(name), _) => Name::plain(&name.base),
        (None, [only]) => only.clone(),
        (None, _) => return meaning,
    };
    if description.has_any(&["not", "necessarily", "and"]) {
        return meaning;
    }
    if description.has("permutation") {
        meaning.facts.push(Fact::Permutation(array.clone(), None));
    }
    if description.has_any(&["distinct", "increasing"]) {
        meaning.facts.push(Fact::Distinct(vec![array.clone()]));
    }
    if description.has_any(&["increasing", "non-decreasing", "sorted"]) {
        meaning.facts.push(Fact::Sorted(array));
    }
    meaning
}
