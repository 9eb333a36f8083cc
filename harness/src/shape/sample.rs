//! A generated input, with the choices that made it.
//!
//! The shrinker edits the choices freely. Drawing the shape again with them as hints mends whatever
//! the edit broke, so no edit needs to know the shape's rules.

pub struct Sample {
    pub text: Vec<u8>,
    pub choices: Node,
    pub longest: Longest,
}

/// The greatest of an input's lengths and counts.
#[derive(Clone, Copy, Default)]
pub struct Longest {
    pub(super) name: Option<usize>,
    pub value: i64,
}

#[derive(Clone, Debug)]
pub enum Node {
    Leaf(Leaf),
    List(Box<List>),
}

#[derive(Clone, Copy, Debug)]
pub struct Leaf {
    /// Its place among the leaves, in order.
    pub id: u32,
    pub value: i64,
    /// The simplest value that it could have had.
    pub simplest: i64,
    /// The leaf that its upper bound comes from, which makes it likely to be an index.
    pub bounded_by: Option<u32>,
}

#[derive(Clone, Debug, Default)]
pub struct List {
    pub items: Vec<Node>,
    /// The leaves that its length comes from.
    pub counted_by: Vec<u32>,
    /// If its items are edges: the lowest label, and the leaves that the number of vertices comes from.
    pub vertices: Option<(i64, Vec<u32>)>,
}

impl Node {
    pub fn list(items: Vec<Node>, counted_by: Vec<u32>) -> Self {
        Self::List(Box::new(List { items, counted_by, vertices: None }))
    }

    pub fn items(&self) -> &[Node] {
        if let Self::List(list) = self { &list.items } else { &[] }
    }

    pub fn value(&self) -> Option<i64> {
        if let Self::Leaf(leaf) = self { Some(leaf.value) } else { None }
    }

    pub fn visit<'a>(&'a self, visit: &mut impl FnMut(&'a Node)) {
        visit(self);
        self.items().iter().for_each(|item| item.visit(visit));
    }

    pub fn edit(&mut self, edit: &mut impl FnMut(&mut Node)) {
        edit(self);
        if let Self::List(list) = self {
            list.items.iter_mut().for_each(|item| item.edit(edit));
        }
    }

    pub fn leaves(&self) -> Vec<Leaf> {
        let mut leaves = Vec::new();
        self.visit(&mut |node| {
            if let Self::Leaf(leaf) = node {
                leaves.push(*leaf);
            }
        });
        leaves
    }
}
