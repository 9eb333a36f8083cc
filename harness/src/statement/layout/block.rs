//! Reads a layout that a statement draws, as AtCoder's do:
//!
//! ```text
//! N M
//! A_1 B_1
//! ⋮
//! A_M B_M
//! ```

use super::{Item, Node, Span, items_of};
use crate::statement::formula::{Expr, expression};
use crate::statement::sentence::Sentence;
use crate::statement::tokens::{Name, Token};

/// The names that stand for a part which a later block draws.
const PLACEHOLDERS: [&str; 8] =
    ["case", "test", "testcase", "query", "event", "operation", "op", "action"];
/// The most lines that one round of some rows has.
const LONGEST_PERIOD: usize = 3;

/// A line of a block that is not only dots.
struct Row {
    tokens: Vec<Token>,
    items: Vec<Item>,
}

/// Whether a line of the input's description belongs to a block, and is not prose.
pub fn is_drawn(line: &Sentence) -> bool {
    !line.has_words() && !line.tokens.iter().any(Token::is_comparison)
}

/// Reads the blocks among these lines. Returns `None` if there is none, or if one is not understood.
pub fn read(lines: &[Sentence]) -> Option<Vec<Node>> {
    let mut blocks = lines.chunk_by(|a, b| is_drawn(a) == is_drawn(b)).peekable();
    blocks.next_if(|lines| !is_drawn(&lines[0]));
    let (main, explanation) = split_after_placeholder(blocks.next()?);
    let mut nodes = nodes_of(main)?;

    let later: Vec<_> = blocks.collect();
    let mut further: Vec<&[Sentence]> = vec![explanation];
    further.extend(later.iter().filter(|lines| is_drawn(&lines[0])));
    further.retain(|lines| !lines.is_empty());
    if fill_placeholder(&mut nodes, &further)? || further.is_empty() {
        return Some(nodes);
    }

    // The first block is only the start, and prose says how often the rest comes.
    let prose = || later.iter().copied().flatten();
    let is_about = |words: &[&str]| prose().any(|line| line.has_any(words));
    let Some(Node::Line(header)) = nodes.first() else { return None };
    let count = Expr::Name(Name::plain(header.last()?.base()?));
    if is_about(&["test cases", "test case", "cases"]) {
        nodes.push(Node::Tests(count, body_of(&further)?));
    } else if is_about(&["queries"]) {
        nodes.push(Node::Rows(Span::of_count(count), body_of(&further)?));
    }
    Some(nodes)
}

/// Splits a block after its last line such as `query_Q`, since no prose need come before the next.
fn split_after_placeholder(lines: &[Sentence]) -> (&[Sentence], &[Sentence]) {
    let is_placeholder = |line: &Sentence| matches!(&line.tokens[..], [Token::Name(name)] if is_placeholder(&name.base));
    lines.split_at(lines.iter().rposition(is_placeholder).map_or(lines.len(), |last| last + 1))
}

fn is_placeholder(base: &str) -> bool {
    PLACEHOLDERS.contains(&base.to_lowercase().as_str())
}

/// Puts the further blocks in place of the rows that stand for them. Returns whether there were any.
fn fill_placeholder(nodes: &mut [Node], further: &[&[Sentence]]) -> Option<bool> {
    for node in nodes {
        if let Node::Rows(span, body) = node
            && let [Node::Line(items)] = &body[..]
            && let [Item::Single(name)] = &items[..]
            && is_placeholder(&name.base)
        {
            let base = name.base.to_lowercase();
            *node = if base.contains("case") || base.contains("test") {
                Node::Tests(span.count(), body_of(further)?)
            } else {
                Node::Rows(span.clone(), body_of(further)?)
            };
            return Some(true);
        }
    }
    Some(false)
}

/// The lines of one test or query. Lines that each start with a fixed word are its kinds.
fn body_of(blocks: &[&[Sentence]]) -> Option<Vec<Node>> {
    let lines = blocks.iter().copied().flatten();
    let kinds: Option<Vec<_>> = lines.map(|line| items_of(&line.tokens)).collect();
    if let Some(kinds) = kinds
        && kinds.len() > 1
        && kinds.iter().all(|items| matches!(items.first(), Some(Item::Fixed(_))))
    {
        return Some(vec![Node::Choice(kinds)]);
    }
    let (first, further) = blocks.split_first()?;
    let mut nodes = nodes_of(first)?;
    let has_filled = fill_placeholder(&mut nodes, further)?;
    (has_filled || further.is_empty()).then_some(nodes)
}

fn nodes_of(lines: &[Sentence]) -> Option<Vec<Node>> {
    let is_dots = |line: &Sentence| line.tokens.iter().all(|token| token.is('…') || token.is(':'));
    let mut runs = Vec::new();
    for run in lines.split(is_dots).filter(|run| !run.is_empty()) {
        let rows = run
            .iter()
            .map(|line| Some(Row { items: items_of(&line.tokens)?, tokens: line.tokens.clone() }));
        runs.push(rows.collect::<Option<Vec<_>>>()?);
    }

    let mut nodes = Vec::new();
    let mut runs = runs.into_iter();
    let mut before = runs.next()?;
    for mut after in runs {
        let fits = |&period: &usize| {
            period <= before.len().min(after.len())
                && are_alike(&before[before.len() - period..], &after[..period])
        };
        let period = (1..=LONGEST_PERIOD).find(fits)?;
        let mut first_rounds = before.split_off(before.len() - period);
        while before.len() >= period
            && are_alike(&before[before.len() - period..], &first_rounds[..period])
        {
            first_rounds.splice(..0, before.split_off(before.len() - period));
        }
        let mut last_round: Vec<_> = after.drain(..period).collect();
        while after.len() >= period && are_alike(&after[..period], &last_round) {
            last_round = after.drain(..period).collect();
        }
        nodes.extend(before.into_iter().map(|row| Node::Line(row.items)));
        nodes.push(rows_of(&first_rounds, &last_round)?);
        before = after;
    }
    nodes.extend(before.into_iter().map(|row| Node::Line(row.items)));
    Some(nodes)
}

/// Whether two rounds of lines have the same variables, and those have subscripts.
fn are_alike(earlier: &[Row], later: &[Row]) -> bool {
    earlier.iter().zip(later).all(|(earlier, later)| {
        earlier.bases() == later.bases()
            && earlier.first_name().is_some_and(|name| !name.subscript.is_empty())
    })
}

impl Row {
    fn bases(&self) -> Vec<Option<&str>> {
        let mut bases: Vec<_> = self.items.iter().map(Item::base).collect();
        bases.dedup();
        bases
    }

    fn first_name(&self) -> Option<&Name> {
        self.tokens.iter().find_map(Token::name)
    }
}

/// The rows that go from the first rounds, which stand before some dots, to the last one.
fn rows_of(first_rounds: &[Row], last_round: &[Row]) -> Option<Node> {
    let mut indices = first_rounds[0]
        .first_name()?
        .indices()
        .into_iter()
        .zip(last_round[0].first_name()?.indices());
    let (first, last) = indices.find(|(first, last)| first != last)?;
    let span = Span { first: expression(first)?, last: expression(last)? };
    let mut body = Vec::new();
    for (first, last) in first_rounds.iter().zip(last_round) {
        body.push(Node::Line(general_row(&first.items, &last.items, &span)));
    }
    Some(Node::Rows(span, body))
}

/// What any of the rows holds, given the first and the last. In a triangle, one of them is a single
/// element, and one end of the array moves with the row's index.
fn general_row(first: &[Item], last: &[Item], rows: &Span) -> Vec<Item> {
    let index = Expr::Name(Name::plain("i"));
    let first_index = if let Expr::Number(number) = rows.first { number } else { 1 };
    match (first, last) {
        ([Item::Single(_)], [Item::Array(base, span)]) if let Expr::Number(start) = span.first => {
            let last = index.plus(start.saturating_sub(first_index));
            vec![Item::Array(base.clone(), Span { first: span.first.clone(), last })]
        }
        ([Item::Array(base, span)], [Item::Single(_)]) if let Expr::Number(start) = span.first => {
            let first = index.plus(start.saturating_sub(first_index));
            vec![Item::Array(base.clone(), Span { first, last: span.last.clone() })]
        }
        _ => last.iter().map(|item| without_row_index(item, last)).collect(),
    }
}

/// `A_N` in the last row is `A` in any. `x_{N,1}` beside `x_{N,2}` has to keep its second index.
fn without_row_index(item: &Item, row: &[Item]) -> Item {
    let Item::Single(name) = item else { return item.clone() };
    let is_alone = row.iter().filter(|other| other.base() == item.base()).count() == 1;
    let own_index = name.indices().last().filter(|_| !is_alone).map(|index| index.to_vec());
    Item::Single(Name { base: name.base.clone(), subscript: own_index.unwrap_or_default() })
}
