//! Writes a layout and its facts as a shape, and says which of the facts went into it.

mod arrays;
mod bounding;
mod bounds;
mod conditions;
mod expressions;
mod graphs;
mod items;
mod knowledge;
mod matrices;
mod ranges;
mod resolving;
mod rules;
mod variables;

use std::collections::{HashMap, HashSet};

use super::facts::{Extent, Fact};
use super::layout::{Item, Node, Span};
use bounds::Ranges;
use graphs::Edges;
use knowledge::Knowledge;
use variables::{VariableId, Variables};

/// The choices that a statement often leaves to its samples.
#[derive(Clone)]
pub struct Options {
    pub spacing: Spacing,
    pub direction: Direction,
    /// Whether a connected graph may have whatever loops and repeated edges the statement does not forbid.
    pub has_multigraph: bool,
    pub has_blank_line_before_tests: bool,
    /// The alphabet of a string for which the statement gives none.
    pub alphabet_of_samples: String,
    /// The least and the greatest value in the samples, by the names of the shape. Until those are known,
    /// a variable with no stated bound may have any value.
    pub ranges_of_samples: Option<HashMap<String, (i64, i64)>>,
}

/// Whether the elements of an array have spaces between them, if each is one character.
#[derive(Clone, Copy, PartialEq)]
pub enum Spacing {
    /// Digits do, and other characters do not.
    Usual,
    JoinedDigits,
    SpacedLetters,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Direction {
    Undirected,
    Directed,
}

pub struct Written {
    pub shape: String,
    /// The indices of the facts that the shape keeps to.
    pub used: HashSet<usize>,
    /// What had to be taken from the samples.
    pub assumptions: Vec<String>,
    /// Whether some bound is still missing, so that the shape is only good for reading the samples.
    pub lacks_bounds: bool,
}

struct Writer<'a> {
    variables: &'a Variables,
    knowledge: &'a Knowledge,
    ranges: Ranges<'a>,
    facts: &'a [Fact],
    options: &'a Options,
    graphs: Vec<Edges>,
    /// The variables that count something, and so are at least 1 unless a fact says otherwise.
    counts: HashSet<VariableId>,
    next_variable: VariableId,
    /// The `let` lines that have to come before the line that is being written.
    hidden_lines: Vec<String>,
    /// Whether the number that starts each query has the name `kind`, so that it can be counted.
    has_named_kinds: bool,
    used: HashSet<usize>,
    assumptions: Vec<String>,
    lacks_bounds: bool,
}

/// The error says what the statement lacks.
pub fn write(nodes: &[Node], facts: &[Fact], options: &Options) -> Result<Written, String> {
    let variables = Variables::of(nodes);
    let facts = resolving::in_terms_of(&variables, facts);
    let mut knowledge = Knowledge::of(&variables, &facts);
    knowledge.bounds = bounding::bounds_from(nodes, &variables, &knowledge, &facts);
    let graphs = graphs::find(&variables, &mut knowledge, &facts, options);

    let spans =
        variables.all.iter().flat_map(|variable| [&variable.elements, &variable.rows]).flatten();
    let mut counts: HashSet<_> =
        spans.flat_map(|span| span.last.names()).flat_map(|name| variables.named(name)).collect();
    counts.extend(nodes.iter().any(|node| matches!(node, Node::Tests(..))).then_some(0));
    let mut writer = Writer {
        ranges: Ranges::of(&variables, &knowledge.bounds),
        variables: &variables,
        knowledge: &knowledge,
        facts: &facts,
        options,
        graphs,
        counts,
        next_variable: 0,
        hidden_lines: Vec::new(),
        has_named_kinds: false,
        used: knowledge.repeated.iter().copied().collect(),
        assumptions: Vec::new(),
        lacks_bounds: false,
    };
    let lines = writer.block(nodes, Extent::AllTests)?;
    let shape = lines.join("\n") + "\n";
    Ok(Written {
        shape,
        used: writer.used,
        assumptions: writer.assumptions,
        lacks_bounds: writer.lacks_bounds,
    })
}

impl Writer<'_> {
    /// Writes some nodes, and then the rules of this extent over their variables.
    fn block(&mut self, nodes: &[Node], extent: Extent) -> Result<Vec<String>, String> {
        let first_variable = self.next_variable;
        let mut lines = self.nodes(nodes)?;
        lines.extend(self.rules(first_variable, extent));
        Ok(lines)
    }

    fn nodes(&mut self, nodes: &[Node]) -> Result<Vec<String>, String> {
        let mut lines = Vec::new();
        for node in nodes {
            match node {
                Node::Line(items) => {
                    let line = self.line(items)?;
                    lines.append(&mut self.hidden_lines);
                    lines.push(line);
                }
                Node::Rows(span, body) => lines.extend(self.rows(span, body)?),
                Node::Tests(count, body) => {
                    let head = format!("repeat {}", self.count(count, self.next_variable)?);
                    let mut test = self.block(body, Extent::OneTest)?;
                    if self.options.has_blank_line_before_tests {
                        test.insert(0, "\"\"".into());
                    }
                    lines.extend(braced(&head, test));
                }
                Node::Choice(kinds) => lines.extend(self.choice(kinds)?),
            }
        }
        Ok(lines)
    }

    fn choice(&mut self, kinds: &[Vec<Item>]) -> Result<Vec<String>, String> {
        let is_numbered = |items: &Vec<Item>| matches!(items.first(), Some(Item::Fixed(word)) if word.parse::<i64>().is_ok());
        let is_counted = self.facts.iter().any(|fact| matches!(fact, Fact::HasKind(_)));
        self.has_named_kinds = is_counted && kinds.iter().all(is_numbered);
        let label = if self.has_named_kinds { "kind: " } else { "" };
        let mut lines = Vec::new();
        for items in kinds {
            lines.push(format!("{label}{}", self.line(items)?));
        }
        Ok(braced("choose", lines))
    }

    fn rows(&mut self, span: &Span, body: &[Node]) -> Result<Vec<String>, String> {
        let first = self.next_variable;
        if let [Node::Line(items)] = body
            && matches!(items[..], [Item::Single(_), Item::Single(_), ..])
            && let Some(edges) = self.graphs.iter().find(|edges| edges.start == first).cloned()
        {
            return Ok(vec![self.graph(&edges, span, items)?]);
        }
        if let Some(matrix) = self.matrix(span, body) {
            return Ok(matrix);
        }
        let count = self.count(&span.count(), first)?;
        let mut lines = self.block(body, Extent::OneRow)?;
        let all: Vec<_> = (first..self.next_variable).collect();
        let is_plain_row = matches!(body, [Node::Line(items)] if items.iter().all(|item| matches!(item, Item::Single(_))));
        let mut before = Vec::new();
        let mut order = String::new();
        if is_plain_row {
            before = self.hidden_columns(&all, &count, &mut lines[0])?;
            if before.is_empty() {
                let is_distinct = self.take_distinct(&all);
                order = self.order_words(first, is_distinct);
            }
        }
        let head = if !before.is_empty() {
            format!("repeat i in 0..{count}")
        } else if lines.iter().any(|line| has_word(line, "i")) {
            format!("{order}repeat {}", self.indices("i", span, first)?)
        } else {
            format!("{order}repeat {count}")
        };
        Ok([before, braced(&head, lines)].concat())
    }

    /// A column of some rows that is a permutation, or sorted by itself, is chosen beforehand, as a
    /// hidden array. This returns the lines that do so, and puts their elements into the row's own line.
    fn hidden_columns(
        &mut self,
        columns: &[VariableId],
        count: &str,
        row: &mut String,
    ) -> Result<Vec<String>, String> {
        let mut lines = Vec::new();
        if has_word(row, "i") {
            return Ok(lines);
        }
        for &column in columns {
            let traits = &self.knowledge.traits[column];
            // `sorted repeat` orders the rows by their first column, but `distinct` needs all to differ.
            let is_sorted_alone = traits.sorted.is_some()
                && columns.len() > 1
                && (column != columns[0] || self.knowledge.is_distinct(column));
            if !(traits.permutation.is_some() || is_sorted_alone) || !self.is_number(column) {
                continue;
            }
            let label = &self.variables.all[column].label;
            let value = self.value(column)?;
            if columns.iter().any(|&other| has_word(&value, &self.variables.all[other].label)) {
                continue;
            }
            let is_distinct = self.take_distinct(&[column]);
            let order = self.order_words(column, is_distinct);
            lines.push(format!("let all_{label}: {order}[{value}; {count}]"));
            *row =
                row.replacen(&format!("{label}: {value}"), &format!("{label}: all_{label}[i]"), 1);
        }
        Ok(lines)
    }
}

/// Writes `head { body }`, on one line if the body is one line.
fn braced(head: &str, body: Vec<String>) -> Vec<String> {
    if let [line] = &body[..] {
        return vec![format!("{head} {{ {line} }}")];
    }
    let indented = body.into_iter().map(|line| format!("  {line}"));
    [format!("{head} {{")].into_iter().chain(indented).chain(["}".into()]).collect()
}

/// Puts a word or an alphabet into the kind of quotes that it does not have in it.
fn quoted(text: &str) -> String {
    if text.contains('"') { format!("'{text}'") } else { format!("\"{text}\"") }
}

/// Whether a part of a shape has this name or keyword, outside its quotes.
fn has_word(text: &str, word: &str) -> bool {
    let mut open_quote = None;
    let ends_word = |character: char| {
        match open_quote {
            Some(quote) if quote == character => open_quote = None,
            None if "'\"".contains(character) => open_quote = Some(character),
            _ => {}
        }
        open_quote.is_some() || !(character.is_alphanumeric() || character == '_')
    };
    text.split(ends_word).any(|other| other == word)
}
