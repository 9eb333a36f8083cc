//! The table of a layout's variables, and what the names in a fact refer to.

use crate::statement::formula::Expr;
use crate::statement::layout::{Item, Node, Span};
use crate::statement::tokens::{Name, Token};

/// The names that mean something else in a shape.
const RESERVED: [&str; 15] = [
    "i", "j", "kind", "in", "let", "sum", "len", "min", "max", "abs", "gcd", "count", "real",
    "tree", "dag",
];

/// A position in the table, which lists the variables in the order of the input.
pub type VariableId = usize;

pub struct Variable {
    pub name: Name,
    /// The name that it has in the shape.
    pub label: String,
    /// The indices of its elements, if it is an array.
    pub elements: Option<Span>,
    /// The indices of the rows that it is in, if any.
    pub rows: Option<Span>,
    /// The blocks that it is in, from the outermost. Each is known by a number of its own.
    pub blocks: Vec<usize>,
    /// The number of the kind of query that it belongs to, if any.
    pub kind: Option<i128>,
}

#[derive(Default)]
pub struct Variables {
    pub all: Vec<Variable>,
    blocks_opened: usize,
}

impl Variables {
    pub fn of(nodes: &[Node]) -> Self {
        let mut variables = Self::default();
        variables.add_nodes(nodes, &[], None);
        variables
    }

    fn add_nodes(&mut self, nodes: &[Node], blocks: &[usize], rows: Option<&Span>) {
        for node in nodes {
            match node {
                Node::Line(items) => self.add_items(items, blocks, rows),
                Node::Rows(span, body) => {
                    let inner = self.open_block(blocks);
                    self.add_nodes(body, &inner, Some(span));
                }
                Node::Tests(_, body) => {
                    let inner = self.open_block(blocks);
                    self.add_nodes(body, &inner, None);
                }
                Node::Choice(kinds) => {
                    for (position, items) in (1..).zip(kinds) {
                        let inner = self.open_block(blocks);
                        let first = self.all.len();
                        self.add_items(items, &inner, rows);
                        let number = match items.first() {
                            Some(Item::Fixed(word)) => word.parse().unwrap_or(position),
                            _ => position,
                        };
                        for variable in &mut self.all[first..] {
                            variable.kind = Some(number);
                        }
                    }
                }
            }
        }
    }

    fn open_block(&mut self, outer: &[usize]) -> Vec<usize> {
        self.blocks_opened += 1;
        [outer, &[self.blocks_opened]].concat()
    }

    fn add_items(&mut self, items: &[Item], blocks: &[usize], rows: Option<&Span>) {
        for item in items {
            let (mut name, elements) = match item {
                Item::Fixed(_) => continue,
                Item::Single(name) => (name.clone(), None),
                Item::Array(base, span) => (Name::plain(base), Some(span.clone())),
            };
            // A query's own block may write `x_i` for the x of each query.
            if is_general(&name) {
                name.subscript.clear();
            }
            let mut label = name.base.replace('\'', "_") + &subscript_text(&name);
            let is_taken = |label: &str| {
                RESERVED.contains(&label)
                    || self
                        .all
                        .iter()
                        .any(|other| other.label == label && blocks.starts_with(&other.blocks))
            };
            while is_taken(&label) {
                label.push('_');
            }
            self.all.push(Variable {
                name,
                label,
                elements,
                rows: rows.cloned(),
                blocks: blocks.to_vec(),
                kind: None,
            });
        }
    }

    /// The variables that a name stands for. `x_i` stands for both `x_1` and `x_2`, but `A_1` stands for
    /// no array, since it is only one element.
    pub fn named(&self, name: &Name) -> Vec<VariableId> {
        let with_base = || self.with_base_of(name).into_iter();
        let own_index = name.indices().last().copied().unwrap_or_default();
        let is_exact = |&id: &VariableId| {
            let variable = &self.all[id];
            let is_row_part = variable.rows.is_some()
                && !own_index.is_empty()
                && variable.name.subscript == own_index;
            let is_same =
                variable.name.base == name.base && variable.name.subscript == name.subscript;
            variable.elements.is_none() && (is_same || is_row_part)
        };
        let exact: Vec<_> = with_base().filter(is_exact).collect();
        // Any letter that is no variable may run over the elements, as t does in `u_t`.
        let is_free = |token: &Token| match token {
            Token::Name(index) => self.is_unknown(index),
            other => other.is(','),
        };
        let is_any_element =
            (is_general(name) || name.subscript.iter().all(is_free)) && !is_on_diagonal(name);
        if exact.is_empty() && is_any_element { with_base().collect() } else { exact }
    }

    /// The variables that a name is, or is an element of.
    pub fn with_base_of(&self, name: &Name) -> Vec<VariableId> {
        let is_meant = |variable: &Variable| {
            let has_base = variable.name.base == name.base || *name == Name::everything();
            let has_kind = name.kinds.is_empty()
                || variable.kind.is_none_or(|kind| name.kinds.contains(&kind));
            has_base && has_kind
        };
        (0..self.all.len()).filter(|&id| is_meant(&self.all[id])).collect()
    }

    /// Whether the input has no variable with this name's base.
    pub fn is_unknown(&self, name: &Name) -> bool {
        self.all.iter().all(|variable| variable.name.base != name.base)
    }

    pub fn has_kinds(&self) -> bool {
        self.all.iter().any(|variable| variable.kind.is_some())
    }

    /// Whether the value of `earlier` can be used where `later` is written.
    pub fn is_visible(&self, earlier: VariableId, later: VariableId) -> bool {
        earlier <= later && self.all[later].blocks.starts_with(&self.all[earlier].blocks)
    }

    /// Reads an unknown name such as `NM` as a product of known ones.
    pub fn with_products(&self, expr: &Expr) -> Expr {
        match expr {
            Expr::Name(name) if name.base.len() > 1 && self.named(name).is_empty() => {
                let factors = name.base.chars().map(|letter| Name::plain(&letter.to_string()));
                if factors.clone().any(|factor| self.named(&factor).is_empty()) {
                    return expr.clone();
                }
                Expr::joined(factors.map(Expr::Name), '*').unwrap_or(Expr::Number(1))
            }
            Expr::Binary(left, operator, right) => {
                Expr::binary(self.with_products(left), *operator, self.with_products(right))
            }
            _ => expr.clone(),
        }
    }
}

/// Whether a name stands for any element, as `A` and `A_{i, j}` do.
fn is_general(name: &Name) -> bool {
    let is_index = |token: &Token| match token {
        Token::Name(index) => {
            index.base.chars().all(|letter| "ijkxy".contains(letter))
                && index.base.len() <= 2
                && (index.is_index() || index.base == "ij")
        }
        other => other.is(','),
    };
    name.subscript.iter().all(is_index)
}

/// Whether a name is like `A_{i,i}`, which stands for only some of the cells.
pub fn is_on_diagonal(name: &Name) -> bool {
    match name.indices()[..] {
        [row @ [Token::Name(index)], column] => row == column && index.is_index(),
        [[Token::Name(both)]] => both.base == "ii",
        _ => false,
    }
}

fn subscript_text(name: &Name) -> String {
    let mut text = String::new();
    for token in &name.subscript {
        match token {
            Token::Number(number) => text += &number.to_string(),
            Token::Name(name) => text += &format!("_{}", name.base),
            _ => {}
        }
    }
    text
}
