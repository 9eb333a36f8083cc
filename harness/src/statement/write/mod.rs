//! Writes a layout and its facts as a shape, and says which of the facts went into it.

mod bounds;
mod expressions;
mod graphs;
mod items;
mod knowledge;
mod variables;

use std::collections::HashSet;

use super::facts::{Extent, Fact};
use super::formula::Expr;
use super::layout::{Item, Node, Span};
use bounds::{Bound, Ranges, Side};
use expressions::Place;
use graphs::Edges;
use knowledge::Knowledge;
use variables::{VariableId, Variables};

/// The choices that a statement often leaves to its samples.
#[derive(Clone)]
pub struct Options {
    pub spacing: Spacing,
    pub direction: Direction,
    pub has_blank_line_before_tests: bool,
    /// The alphabet of a string for which the statement gives none.
    pub alphabet_of_samples: String,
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
    used: HashSet<usize>,
    assumptions: Vec<String>,
}

/// The error says what the statement lacks.
pub fn write(nodes: &[Node], facts: &[Fact], options: &Options) -> Result<Written, String> {
    let variables = Variables::of(nodes);
    let facts: Vec<_> = facts.iter().map(|fact| with_products(fact, &variables)).collect();
    let mut knowledge = Knowledge::of(&variables, &facts);
    let graphs = graphs::find(&variables, &mut knowledge, &facts, options.direction);
    knowledge.bounds.extend(bound_on_tests(nodes, &variables, &facts));
    knowledge.bounds.extend(bounds_on_rows(&variables, &knowledge, &facts));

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
        used: HashSet::new(),
        assumptions: Vec::new(),
    };
    let lines = writer.block(nodes, Extent::AllTests)?;
    let shape = without_unused_names(&lines.join("\n")) + "\n";
    Ok(Written { shape, used: writer.used, assumptions: writer.assumptions })
}

fn with_products(fact: &Fact, variables: &Variables) -> Fact {
    let mut fact = fact.clone();
    if let Fact::Compare(left, _, right) | Fact::Total { summed: left, limit: right, .. } =
        &mut fact
    {
        *left = variables.with_products(left);
        *right = variables.with_products(right);
    }
    fact
}

/// A statement with a limit on a sum over the tests may give none for their number.
fn bound_on_tests(nodes: &[Node], variables: &Variables, facts: &[Fact]) -> Option<Bound> {
    let Some(Node::Tests(Expr::Name(count), _)) = nodes.last() else { return None };
    facts.iter().find_map(|fact| match fact {
        Fact::Total { limit, extent: Extent::AllTests, .. } => Some(Bound {
            variable: *variables.named(count).first()?,
            side: Side::High,
            limit: limit.clone(),
            fact: None,
        }),
        _ => None,
    })
}

/// Likewise, a limit on the total length of some strings may be the only one on their number.
fn bounds_on_rows(variables: &Variables, knowledge: &Knowledge, facts: &[Fact]) -> Vec<Bound> {
    let bound_from = |fact: &Fact| {
        let Fact::Total { summed, limit, .. } = fact else { return None };
        let summed = *variables.named(summed.names().first()?).first()?;
        let rows = variables.all[summed].rows.as_ref().filter(|_| knowledge.is_text(summed))?;
        let variable = *variables.named(rows.count().name()?).first()?;
        Some(Bound { variable, side: Side::High, limit: limit.clone(), fact: None })
    };
    facts.iter().filter_map(bound_from).collect()
}

impl Writer<'_> {
    /// Writes some nodes, and then the sums of this extent over their variables.
    fn block(&mut self, nodes: &[Node], extent: Extent) -> Result<Vec<String>, String> {
        let first_variable = self.next_variable;
        let mut lines = self.nodes(nodes)?;
        lines.extend(self.totals(first_variable, extent));
        Ok(lines)
    }

    fn nodes(&mut self, nodes: &[Node]) -> Result<Vec<String>, String> {
        let mut lines = Vec::new();
        for node in nodes {
            match node {
                Node::Line(items) => lines.push(self.line(items)?),
                Node::Rows(span, body) => lines.extend(self.rows(span, body)?),
                Node::Tests(count, body) => {
                    let head = format!("repeat {}", self.count(count, self.next_variable)?);
                    let mut test = self.block(body, Extent::OneTest)?;
                    if self.options.has_blank_line_before_tests {
                        test.insert(0, "\"\"".into());
                    }
                    lines.extend(braced(&head, test));
                }
                Node::Choice(kinds) => {
                    let kinds: Result<Vec<_>, _> =
                        kinds.iter().map(|items| self.line(items)).collect();
                    lines.extend(braced("choose", kinds?));
                }
            }
        }
        Ok(lines)
    }

    fn rows(&mut self, span: &Span, body: &[Node]) -> Result<Vec<String>, String> {
        let first = self.next_variable;
        if let [Node::Line(items)] = body
            && matches!(items[..], [Item::Single(_), Item::Single(_), ..])
            && let Some(edges) = self.graphs.iter().find(|edges| edges.start == first).cloned()
        {
            return Ok(vec![self.graph(&edges, span, items)?]);
        }
        let count = self.count(&span.count(), first)?;
        let mut lines = self.nodes(body)?;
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

    /// One column of some rows can be distinct or sorted only if it is chosen beforehand, as a hidden
    /// array. This returns the lines that do so, and puts their elements into the row's own line.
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
            let is_distinct = self.knowledge.distinct.iter().any(|(others, _)| *others == [column]);
            let is_ordered = is_distinct || (traits.sorted.is_some() && column != columns[0]);
            let is_special = traits.permutation.is_some() || (is_ordered && columns.len() > 1);
            if !is_special || !self.is_nameable(column) || self.knowledge.is_text(column) {
                continue;
            }
            let label = &self.variables.all[column].label;
            let permutation = traits.permutation;
            let value = self.value(column)?;
            if columns.iter().any(|&other| has_word(&value, &self.variables.all[other].label)) {
                continue;
            }
            self.used.extend(permutation.map(|(_, fact)| fact));
            let is_distinct = self.take_distinct(&[column]) || permutation.is_some();
            let order = self.order_words(column, is_distinct);
            lines.push(format!("let all_{label}: {order}[{value}; {count}]"));
            *row =
                row.replacen(&format!("{label}: {value}"), &format!("{label}: all_{label}[i]"), 1);
        }
        Ok(lines)
    }

    /// Writes the sums over the variables from `first` on. One within a test stays in the test's block.
    fn totals(&mut self, first: VariableId, block: Extent) -> Vec<String> {
        let mut lines = Vec::new();
        for (index, fact) in self.facts.iter().enumerate() {
            let Fact::Total { summed, sign, limit, extent } = fact else { continue };
            let ids: Vec<_> =
                summed.names().into_iter().flat_map(|name| self.variables.named(name)).collect();
            let Some(&last) = ids.iter().max().filter(|&&last| last >= first) else { continue };
            let variable = &self.variables.all[last];
            // A single value of each test can only be summed over the tests, whatever the sentence says.
            let is_within_test = *extent == Extent::OneTest
                && (variable.elements.is_some() || variable.rows.is_some());
            if self.used.contains(&index) || (block == Extent::OneTest && !is_within_test) {
                continue;
            }
            let summed = match summed {
                Expr::Name(_) | Expr::Bars(_) if ids.len() == 1 && self.is_nameable(last) => {
                    let is_absolute =
                        matches!(summed, Expr::Bars(_)) && !self.knowledge.is_text(last);
                    Some(variable.label.clone()).filter(|_| !is_absolute)
                }
                _ if variable.elements.is_none() => self.expression(summed, Place::After(last)),
                _ => None,
            };
            if let (Some(summed), Some(limit)) =
                (summed, self.expression(limit, Place::CountOf(last)))
            {
                lines.push(format!(
                    "sum {summed} {} {limit}",
                    if *sign == '=' { "==" } else { "<=" }
                ));
                self.used.insert(index);
            }
        }
        lines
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

/// The names and keywords in a part of a shape, outside its quotes.
fn words(text: &str) -> impl Iterator<Item = &str> {
    text.split('"')
        .step_by(2)
        .flat_map(|code| code.split(|c: char| !c.is_alphanumeric() && c != '_'))
}

fn has_word(text: &str, word: &str) -> bool {
    words(text).any(|other| other == word)
}

/// A permutation cannot have a name, and nothing can use one.
fn without_unused_names(shape: &str) -> String {
    let mut shape = shape.to_owned();
    while let Some(colon) = shape.find(": permutation(") {
        let start = shape[..colon].rfind([' ', '\n']).map_or(0, |before| before + 1);
        shape.replace_range(start..colon + 2, "");
    }
    shape
}
