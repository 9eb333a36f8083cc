//! The facts in a sentence's words.

use super::comparisons::{generalised, word_of};
use super::{Extent, Fact, GraphProperty};
use crate::statement::formula::{self, Expr};
use crate::statement::sentence::{Sentence, position_after};
use crate::statement::tokens::{Name, Token};

const AT_MOST: [&str; 16] = [
    "not greater that",
    "at most",
    "not exceed",
    "doesn't exceed",
    "won't exceed",
    "not exceeding",
    "no more than",
    "not more than",
    "not greater than",
    "no greater than",
    "less than or equal to",
    "up to",
    "no larger than",
    "not larger than",
    "never exceeds",
    "not be greater than",
];
const AT_LEAST: [&str; 4] =
    ["at least", "no less than", "not less than", "greater than or equal to"];
/// The words that make a variable a string.
const TEXT_WORDS: [&str; 13] = [
    "string",
    "strings",
    "letter",
    "letters",
    "character",
    "characters",
    "word",
    "words",
    "alphabet",
    "alphabets",
    "symbols",
    "digits",
    "lowercase",
];
/// The names of alphabets, with the characters of each.
const ALPHABETS: [(&[&str], &str); 4] = [
    (&["lowercase", "lower-case", "lower case", "small latin", "small english"], "a-z"),
    (&["uppercase", "upper-case", "upper case", "capital"], "A-Z"),
    (&["digits", "digit"], "0-9"),
    (&["binary"], "01"),
];
/// Each property of a graph, with the phrases that state it.
const GRAPH_PHRASES: [(GraphProperty, &[&str]); 5] = [
    (
        GraphProperty::Tree,
        &["a tree", "rooted tree", "undirected tree", "weighted tree", "valid tree"],
    ),
    (
        GraphProperty::Connected,
        &[
            "is connected",
            "and connected",
            "simple connected",
            "a connected",
            "connected undirected",
            "connected graph",
            "connected simple",
        ],
    ),
    (GraphProperty::Acyclic, &["acyclic", "dag", "no cycles", "no directed cycle"]),
    (GraphProperty::NoLoops, &["simple", "self-loops", "self-loop", "loops"]),
    (
        GraphProperty::NoRepeatedEdges,
        &["simple", "multi-edges", "multiple edges", "parallel edges", "duplicate edges"],
    ),
];

/// Some facts, and the phrases that they account for.
#[derive(Default)]
pub struct Phrases {
    pub facts: Vec<Fact>,
    pub explained: Vec<&'static str>,
}

struct Reader<'a> {
    sentence: &'a Sentence,
    /// The variables that the sentence is about.
    subjects: Vec<Name>,
    found: Phrases,
}

pub fn read(sentence: &Sentence, subjects: &[Name]) -> Phrases {
    let subjects =
        Some(subjects_of(sentence)).filter(|own| !own.is_empty()).unwrap_or(subjects.to_vec());
    let mut reader = Reader { sentence, subjects, found: Phrases::default() };
    if reader.read_total() {
        return reader.found;
    }
    let (properties, explained) = graph_properties(sentence);
    reader.found = Phrases { facts: properties, explained };
    // These would turn the meaning of the phrases below round, or limit it to some elements.
    if sentence.has_any(&[
        "not necessarily",
        "may",
        "can",
        "might",
        "if",
        "when",
        "there is",
        "there are",
        "there exists",
    ]) {
        reader.found.explained.extend(
            ["not necessarily distinct different"].iter().filter(|_| sentence.has("necessarily")),
        );
        return reader.found;
    }
    let has_quotes = sentence.tokens.iter().any(|token| matches!(token, Token::Quote(_)));
    let lists_letters =
        has_quotes && sentence.has_any(&["consists of", "consisting of", "consist of"]);
    if sentence.has_any(&["first character", "last character", "th character", "subsequent"]) {
        return reader.found;
    }
    if (sentence.has_any(&TEXT_WORDS) || lists_letters)
        && !sentence.has_any(&["integers $", "an integer $", "integer $", "decimal point"])
    {
        reader.read_text();
    } else {
        reader.read_number();
    }
    reader.read_order();
    reader.found
}

/// Whether a sentence is like "All input values are integers".
pub fn only_says_integers(sentence: &Sentence) -> bool {
    const WORDS: [&str; 26] = [
        "all", "input", "inputs", "values", "value", "are", "is", "an", "integers", "integer",
        "in", "the", "and", "numbers", "given", "of", "each", "every", "other", "both", "as", "an",
        "number", "here", "except", "for",
    ];
    let mut words = sentence.tokens.iter().filter_map(Token::word);
    sentence.has_any(&["integer", "integers"]) && words.all(|word| WORDS.contains(&word))
}

pub fn graph_properties(sentence: &Sentence) -> (Vec<Fact>, Vec<&'static str>) {
    let mut facts = Vec::new();
    let mut explained = Vec::new();
    let is_reachable = ["travel between any two", "go from any", "get from any", "travel from any"];
    if sentence.has_any(&is_reachable) && !sentence.has_any(&["not", "no"]) {
        facts.push(Fact::Graph(GraphProperty::Connected));
    }
    let has_single_edges =
        ["at most one road", "at most one edge", "at most one passage", "is listed twice"];
    if sentence.has_any(&has_single_edges)
        || sentence.has("no edge") && sentence.has("more than once")
    {
        facts.push(Fact::Graph(GraphProperty::NoRepeatedEdges));
        explained.push("no at most");
    }
    let is_about_graph = sentence.has_any(&["graph", "graphs", "tree", "edges", "self-loops"]);
    if !is_about_graph || sentence.has_any(&["necessarily", "may", "can", "might", "possibly"]) {
        return (facts, explained);
    }
    let is_negative = sentence.has_any(&["no", "not", "without", "neither", "doesn't"]);
    for (property, phrases) in GRAPH_PHRASES {
        let is_denial = matches!(property, GraphProperty::NoLoops | GraphProperty::NoRepeatedEdges);
        if sentence.has_any(phrases) && (!is_denial || is_negative || sentence.has("simple")) {
            facts.push(Fact::Graph(property));
            explained.extend(phrases);
            explained.extend(["no not"].iter().filter(|_| is_denial));
        }
    }
    (facts, explained)
}

/// The variables before a sentence's first verb, as in "The lengths of S and T are".
fn subjects_of(sentence: &Sentence) -> Vec<Name> {
    const VERBS: [&str; 10] =
        ["is", "are", "consists", "consist", "contains", "contain", "has", "have", "form", "does"];
    let verb = position_after(&sentence.tokens, &VERBS).unwrap_or(0);
    let before = &sentence.tokens[..verb];
    if position_after(before, &["line", "lines"]).is_some() {
        return Vec::new();
    }
    let mut subjects: Vec<Name> = Vec::new();
    let has_dots = before.iter().any(|token| token.is('…'));
    for piece in
        formula::pieces(before).into_iter().filter(|piece| !piece.iter().any(Token::is_comparison))
    {
        for name in piece.iter().filter_map(Token::name).filter(|name| name.base != "i") {
            let name = if has_dots { Name::plain(&name.base) } else { name.clone() };
            if !subjects.contains(&name) {
                subjects.push(name);
            }
        }
    }
    subjects
}

impl Reader<'_> {
    /// The expression after the first of these phrases.
    fn after(&self, phrases: &[&str]) -> Option<Expr> {
        self.with_rest_after(phrases).map(|(expr, _)| expr)
    }

    fn with_rest_after(&self, phrases: &[&str]) -> Option<(Expr, &[Token])> {
        let rest = &self.sentence.tokens[position_after(&self.sentence.tokens, phrases)?..];
        let (expr, length) = formula::leading_expression(rest)?;
        Some((expr, &rest[length..]))
    }

    fn add_for_subjects(&mut self, fact: impl Fn(&Name) -> Fact) {
        self.found.facts.extend(self.subjects.iter().map(fact));
    }

    /// Reads "the sum of n over all test cases does not exceed 10^5". Returns whether it was that.
    fn read_total(&mut self) -> bool {
        let sentence = self.sentence;
        let tokens = &sentence.tokens;
        let starts = [
            "sum of",
            "sums of",
            "total length",
            "total number",
            "total sum",
            "total value",
            "sum over",
        ];
        let Some(start) = position_after(tokens, &starts) else { return false };
        let is_over_tests = sentence.has_any(&[
            "test cases",
            "testcases",
            "cases",
            "tests",
            "test case",
            "sets of input",
        ]);
        let extent = if is_over_tests { Extent::AllTests } else { Extent::OneTest };
        let is_of_lengths = sentence.has_any(&["length", "lengths"]);

        // One sentence may give several sums, each with its limit.
        let mut rest = &tokens[start..];
        let limiting = [&AT_MOST[..], &["less than"]].concat();
        while let Some(end) = position_after(rest, &limiting)
            && let Some((limit, length)) = formula::leading_expression(&rest[end..])
        {
            let is_strict = position_after(&rest[..end], &AT_MOST).is_none();
            let limit = limit.plus(-i128::from(is_strict));
            let pieces = formula::pieces(&rest[..end]).into_iter().filter_map(formula::chains);
            let lists = pieces.flatten().filter(|chain| chain.signs.is_empty());
            let mut values: Vec<_> = lists
                .flat_map(|chain| chain.groups)
                .flat_map(|group| generalised(&group))
                .collect();
            if values.is_empty() && is_of_lengths {
                values.extend(self.subjects.iter().cloned().map(Expr::Name));
            }
            for summed in values.into_iter().filter(|value| !value.names().is_empty()) {
                self.found.facts.push(Fact::Total {
                    summed,
                    sign: '≤',
                    limit: limit.clone(),
                    extent,
                });
            }
            rest = &rest[end + length..];
        }
        self.found.explained.extend(AT_MOST);
        !self.found.facts.is_empty()
    }

    fn read_text(&mut self) {
        let alphabet = self.alphabet();
        let is_one_character = self.sentence.has_any(&[
            "is a lowercase english letter",
            "is an uppercase english letter",
            "is a character",
            "one of the characters",
            "are lowercase english letters",
            "are uppercase english letters",
        ]);
        self.add_for_subjects(|name| Fact::Text(name.clone(), alphabet.clone()));
        if is_one_character {
            self.add_for_subjects(|name| {
                Fact::Compare(Expr::length_of(name), '=', Expr::Number(1))
            });
        }
        let exact = [
            "of length",
            "of size",
            "of length exactly",
            "length is",
            "has length",
            "has a length of",
            "with length",
            "length-",
        ];
        if let Some(length) = self.after(&exact).or_else(|| self.count_of_characters()) {
            self.add_for_subjects(|name| Fact::Compare(Expr::length_of(name), '=', length.clone()));
            self.found.explained.push("exactly");
        }
        if self.sentence.has_any(&["length", "lengths"]) || self.sentence.has("$ characters") {
            self.read_bounds(Expr::length_of);
        }
    }

    /// The n of "a string of n characters".
    fn count_of_characters(&self) -> Option<Expr> {
        let (count, rest) = self.with_rest_after(&[
            "consisting of",
            "consists of",
            "string of",
            "string of exactly",
            "consisting of exactly",
            "consists of exactly",
        ])?;
        let is_followed_by_noun =
            rest.iter().take(4).map_while(Token::word).any(|word| TEXT_WORDS.contains(&word));
        (!matches!(count, Expr::Quote(_) | Expr::Number(..=1)) && is_followed_by_noun)
            .then_some(count)
    }

    /// The characters that a sentence lists, as a shape writes them.
    fn alphabet(&self) -> Option<String> {
        let mut letters = self.listed_characters();
        let ranges = ALPHABETS.iter().filter(|(names, _)| self.sentence.has_any(names));
        let mut ranges: String = ranges.map(|(_, range)| *range).collect();
        // "Letters from a to e" and "the digits 0 and 1" name only a part of their class.
        let has_dots = self.sentence.tokens.iter().any(|token| token.is('…'));
        if let [first, _, last] = letters[..]
            && has_dots
            && first < last
        {
            return Some(format!("{first}-{last}"));
        }
        if let [first, last] = letters[..]
            && first < last
            && first.is_alphanumeric()
            && self.sentence.has_any(&["$ to $", "$ through $", "between $ and $"])
            && !self.sentence.has_any(&["length between $ and $", "lengths between $ and $"])
        {
            return Some(format!("{first}-{last}"));
        }
        if letters.iter().any(char::is_ascii_digit) {
            ranges = ranges.replace("0-9", "").replace("01", "");
        }
        // A `-` in the middle would make a range.
        letters.sort_by_key(|letter| *letter != '-');
        letters.dedup();
        Some(String::from_iter(letters) + &ranges)
            .filter(|alphabet| !alphabet.is_empty() && !alphabet.contains('"'))
    }

    fn listed_characters(&self) -> Vec<char> {
        let tokens = &self.sentence.tokens;
        let mut letters = Vec::new();
        for token in tokens {
            if let Token::Quote(quoted) = token
                && let [letter] = quoted.chars().collect::<Vec<_>>()[..]
                && !letters.contains(&letter)
            {
                letters.push(letter);
            }
        }
        let list = position_after(
            tokens,
            &["consisting of", "consists of", "consisting only of", "characters", "digits"],
        );
        let listed = tokens[list.unwrap_or(tokens.len())..]
            .iter()
            .take_while(|token| !token.is('(') && token.word() != Some("length"));
        let digits: Vec<_> = listed
            .filter_map(|token| match token {
                Token::Number(digit @ 0..=9) => char::from_digit(*digit as u32, 10),
                _ => None,
            })
            .collect();
        if letters.is_empty() && digits.len() > 1 { digits } else { letters }
    }

    fn read_number(&mut self) {
        let sentence = self.sentence;
        if let ([first, second], true) =
            (&self.subjects[..], sentence.has("lengths of $ and $ are equal"))
        {
            let fact = Fact::Compare(Expr::length_of(second), '=', Expr::length_of(first));
            return self.found.facts.push(fact);
        }
        if sentence.has_any(&["length of", "lengths of", "its length"]) && !sentence.has("line") {
            if let Some(length) = self.after(&["is", "are"]) {
                self.add_for_subjects(|name| {
                    Fact::Compare(Expr::length_of(name), '=', length.clone())
                });
            }
            return self.read_bounds(Expr::length_of);
        }
        if let Some(values) = self.listed_values() {
            self.add_for_subjects(|name| Fact::OneOf(name.clone(), values.clone()));
        }
        if !sentence.has_any(&[
            "contains at least",
            "contain at least",
            "contains at most",
            "has at least",
            "has at most",
            "decimal",
        ]) {
            self.read_bounds(|name| Expr::Name(name.clone()));
        }
        for (phrases, least) in [
            (["positive integer", "positive integers"], 1),
            (["non-negative integer", "non-negative integers"], 0),
        ] {
            if sentence.has_any(&phrases) {
                self.add_for_subjects(|name| {
                    Fact::Compare(Expr::Number(least), '≤', Expr::Name(name.clone()))
                });
            }
        }
        if sentence.has_any(&[
            "real number",
            "real numbers",
            "decimal point",
            "decimal places",
            "decimal place",
        ]) {
            let places = match self.after(&["at most", "exactly", "with", "up to"]) {
                Some(Expr::Number(places @ 1..=9)) => places,
                _ => 1,
            };
            self.add_for_subjects(|name| Fact::Real(name.clone(), places));
            self.found.explained.push("at most exactly");
        }
        self.read_divisibility();
    }

    /// The values in "x is 0 or 1", and in "x is one of `L`, `R`".
    fn listed_values(&self) -> Option<Vec<String>> {
        const FILLERS: [&str; 5] = ["either", "or", "one", "of", "and"];
        let tokens = &self.sentence.tokens;
        if !self.sentence.has_any(&["or", "one of"]) {
            return None;
        }
        let rest = &tokens[position_after(tokens, &["is", "are", "being", "equals"])?..];
        let is_listed = |token: &&Token| {
            token.word().is_none_or(|word| FILLERS.contains(&word))
                && !token.is(')')
                && !token.is('(')
        };
        let list: Vec<_> = rest.iter().take_while(is_listed).cloned().collect();
        let mut values = Vec::new();
        for chain in formula::pieces(&list).into_iter().map(formula::chains) {
            for value in chain?.iter().flat_map(|chain| chain.groups.iter().flatten()) {
                values.push(word_of(value)?);
            }
        }
        (values.len() > 1).then_some(values)
    }

    /// Reads "between 1 and 9", "at least 1" and "at most 9" as bounds on what `measure` gives.
    fn read_bounds(&mut self, measure: impl Fn(&Name) -> Expr) {
        let mut low = self.after(&AT_LEAST);
        let mut high = self.after(&AT_MOST).or_else(|| Some(self.after(&["less than"])?.plus(-1)));
        if let Some((first, [joint, rest @ ..])) = self.with_rest_after(&["between", "from"])
            && matches!(joint.word(), Some("and" | "to" | "through"))
            && let Some((last, _)) = formula::leading_expression(rest)
            && !matches!(first, Expr::Quote(_))
            && (first.names().is_empty() || self.sentence.has("inclusive"))
            && !self.sentence.has("numbered")
        {
            low = Some(first);
            high = Some(last);
        }
        if self.sentence.has_any(&["non-empty", "nonempty"]) {
            low.get_or_insert(Expr::Number(1));
        }
        if let Some(low) = low {
            self.add_for_subjects(|name| Fact::Compare(low.clone(), '≤', measure(name)));
            self.found.explained.extend(AT_LEAST);
        }
        if let Some(high) = high {
            self.add_for_subjects(|name| Fact::Compare(measure(name), '≤', high.clone()));
            self.found.explained.extend(AT_MOST);
        }
    }

    fn read_divisibility(&mut self) {
        let sentence = self.sentence;
        let (divisor, remainder) =
            if sentence.has_any(&["is even", "are even", "an even", "even integer"]) {
                (Expr::Number(2), 0)
            } else if sentence.has_any(&["is odd", "are odd", "an odd", "odd integer"]) {
                (Expr::Number(2), 1)
            } else if let Some(divisor) =
                self.after(&["is a multiple of", "are multiples of", "is divisible by"])
            {
                (divisor, 0)
            } else {
                return;
            };
        // In "n and k (…, n is even)", only the name before the verb is meant.
        let verb = position_after(&sentence.tokens, &["is even", "is odd"])
            .and_then(|end| end.checked_sub(3));
        let subjects = match verb.and_then(|at| sentence.tokens[at].name()) {
            Some(name) if sentence.has("line") => vec![name.clone()],
            _ => self.subjects.clone(),
        };
        for name in subjects {
            let left = Expr::binary(Expr::Name(name), '%', divisor.clone());
            self.found.facts.push(Fact::Compare(left, '=', Expr::Number(remainder)));
        }
        self.found.explained.push("even odd divisible");
    }

    fn read_order(&mut self) {
        const DISTINCT: [&str; 7] = [
            "distinct",
            "are different",
            "all different",
            "pairwise different",
            "different integers",
            "unique",
            "different from each other",
        ];
        const RISING: [&str; 5] =
            ["increasing", "ascending", "non-decreasing", "non-descending", "sorted"];
        let sentence = self.sentence;
        let is_about_size = sentence.has_any(&[
            "the length of",
            "the size of",
            "number of",
            "length of permutation",
        ]);
        if is_about_size {
            self.found.explained.push("permutation");
        }
        if sentence.has_any(&["permutation", "permutations"]) && !is_about_size {
            self.add_for_subjects(|name| Fact::Permutation(name.clone()));
            self.found.explained.push("permutation distinct");
        } else if sentence.has_any(&DISTINCT)
            && !sentence.has("number of")
            && !self.subjects.is_empty()
        {
            self.found.facts.push(Fact::Distinct(self.subjects.clone()));
            self.found.explained.push("pairwise distinct different unique");
        }
        if sentence.has_any(&RISING)
            && !sentence.has_any(&["decreasing", "descending", "non-increasing"])
        {
            self.add_for_subjects(|name| Fact::Sorted(name.clone()));
            if sentence.has_any(&["strictly", "increasing"]) {
                self.add_for_subjects(|name| Fact::Distinct(vec![name.clone()]));
            }
            self.found.explained.push("sorted in increasing non-decreasing order");
        }
    }
}
