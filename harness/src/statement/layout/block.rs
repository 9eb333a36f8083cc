//! Reads a layout that a statement draws, as AtCoder's do:
//!
//! ```text
//! N M
//! A_1 B_1
//! ⋮
//! A_M B_M
//! ```

use super::{Item, Node, Span, items_of};
use std::slice;

use super::{grids, queries};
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
/// The kinds of query may be listed only in the `story`.
pub fn read(lines: &[Sentence], story: &[Sentence]) -> Option<Vec<Node>> {
    let mut blocks = lines.chunk_by(|a, b| is_drawn(a) == is_drawn(b)).peekable();
    blocks.next_if(|lines| !is_drawn(&lines[0]));
    let (main, explanation) = split_after_placeholder(blocks.next()?);
    let mut nodes = nodes_of(main)?;

    let later: Vec<_> = blocks.collect();
    let mut further: Vec<&[Sentence]> = vec![explanation];
    further.extend(later.iter().filter(|lines| is_drawn(&lines[0])));
    further.retain(|lines| !lines.is_empty());
    if further.is_empty()
        && let Some((_, body)) = nodes.iter_mut().find_map(placeholder_rows)
    {
        *body = vec![Node::Choice(
            queries::quoted_kinds(lines).or_else(|| queries::quoted_kinds(story))?,
        )];
        return Some(nodes);
    }
    if fill_placeholder(&mut nodes, &further)? || further.is_empty() {
        return Some(nodes);
    }

    // The first block is only the start, and prose says how often the rest comes.
    let prose = || later.iter().copied().flatten();
    let is_about = |words: &[&str]| prose().any(|line| line.has_any(words));
    let Some(Node::Line(header)) = nodes.first() else { return None };
    let count = Expr::Name(Name::plain(header.last()?.base()?));
    if is_about(&["test cases", "test case", "testcases", "cases"]) {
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

/// The name in lower case and the body of some rows that only stand for a part which is drawn elsewhere.
fn placeholder_rows(node: &mut Node) -> Option<(String, &mut Vec<Node>)> {
    let Node::Rows(_, body) = node else { return None };
    let [Node::Line(items)] = &body[..] else { return None };
    let [Item::Single(name)] = &items[..] else { return None };
    is_placeholder(&name.base).then_some((name.base.to_lowercase(), body))
}

/// Puts the further blocks in place of the rows that stand for them. Returns whether there were any.
fn fill_placeholder(nodes: &mut [Node], further: &[&[Sentence]]) -> Option<bool> {
    for node in nodes {
        if let Some((base, _)) = placeholder_rows(node)
            && let Node::Rows(span, _) = node
        {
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
    let grids = grids::with_indices_run_together(lines);
    let mut runs = Vec::new();
    for run in lines.split(is_dots).filter(|run| !run.is_empty()) {
        let mut rows = Vec::new();
        for line in run {
            let tokens = grids::with_indices_apart(&line.tokens, &grids);
            rows.push(Row { items: grids::as_array(items_of(&tokens)?), tokens });
        }
        runs.push(rows);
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
        nodes.extend(lines_of(before));
        nodes.push(rows_of(&first_rounds, &last_round)?);
        before = after;
    }
    nodes.extend(lines_of(before));
    Some(nodes)
}

/// Turns lines with no dots between them into nodes. The rows of a small grid may all be written out.
fn lines_of(rows: Vec<Row>) -> Vec<Node> {
    /// Fewer lines than this, such as `S_1` and `S_2`, are mostly variables with bounds of their own.
    const FEWEST_ALIKE: usize = 4;
    let is_next_row = |earlier: &Row, later: &Row| {
        let is_numbered = |name: &Name| matches!(name.subscript[..], [Token::Number(_), ..]);
        earlier.items.len() == 1
            && earlier.first_name().is_some_and(is_numbered)
            && are_alike(slice::from_ref(earlier), slice::from_ref(later))
    };
    let mut nodes = Vec::new();
    for group in rows.chunk_by(is_next_row) {
        let span = Span::of_count(Expr::Number(group.len() as i128));
        let first = &group[0].items;
        match &first[..] {
            [Item::Array(..)] if group.len() > 1 => {
                nodes.push(Node::Rows(span, vec![Node::Line(first.clone())]));
            }
            [single] if group.len() >= FEWEST_ALIKE => {
                nodes.push(Node::Rows(
                    span,
                    vec![Node::Line(vec![without_row_index(single, first)])],
                ));
            }
            _ => nodes.extend(group.iter().map(|row| Node::Line(row.items.clone()))),
        }
    }
    nodes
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
    match name.indices().last() {
        Some(own_index) if !is_alone => {
            Item::Single(Name::with_subscript(&name.base, own_index.to_vec()))
        }
        _ => Item::Single(Name::plain(&name.base)),
    }
}
