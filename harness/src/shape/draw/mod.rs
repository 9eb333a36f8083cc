//! Writes an input of a shape, choosing each value by chance or from a hint.

mod graphs;
mod items;
mod numbers;
mod repetition;
mod retry;
mod sums;

use std::io::Write;

use fastrand::Rng;

use super::chance::Chance;
use super::scope::Scope;
use super::{
    Block, Expr, Leaf, Longest, MAX_VALUES, Node, Position, Sample, Shape, ShapeError, Statement,
};
use crate::process::Cancel;
use crate::units::Bytes;

const LARGEST_TEXT: Bytes = Bytes::mib(256);
/// Beyond this many choices, they are not kept: they would take gigabytes, and be too many to shrink.
const MAX_CHOICES: u32 = 3_000_000;
/// Statements can be repeated without writing anything.
const MAX_STEPS: usize = 10 * MAX_VALUES;

type Drawn<T> = Result<T, ShapeError>;
type Hint<'a> = Option<&'a Node>;

pub(super) struct Pen<'a> {
    shape: &'a Shape,
    scope: Scope<'a>,
    /// Without it, a value that has no hint is the simplest one.
    chance: Option<Chance>,
    text: Vec<u8>,
    leaves: u32,
    /// The leaf that each name's value comes from.
    leaf_of: Vec<u32>,
    /// Counted before they are made, so that too many are refused at once.
    pub values: usize,
    /// The statements and values so far, with those that were taken back.
    steps: usize,
    /// The outermost first.
    loops: Vec<OpenLoop>,
    longest: Longest,
    /// How often the part that is being drawn has failed.
    failures: usize,
    /// How many values so far could have been others.
    free_choices: usize,
    /// Moves values after a failure.
    rng: Rng,
    cancel: &'a Cancel,
}

#[derive(Clone, Copy)]
struct OpenLoop {
    count: usize,
    left: usize,
}

fn child(hint: Hint, index: usize) -> Hint {
    hint?.items().get(index)
}

impl<'a> Pen<'a> {
    pub fn new(shape: &'a Shape, chance: Option<Chance>, cancel: &'a Cancel) -> Self {
        Self {
            shape,
            cancel,
            scope: Scope::new(shape),
            rng: Rng::with_seed(chance.as_ref().map_or(0, |chance| !chance.rng.get_seed())),
            chance,
            text: Vec::new(),
            leaves: 0,
            leaf_of: vec![0; shape.variables.len()],
            values: 0,
            steps: 0,
            loops: Vec::new(),
            longest: Longest::default(),
            failures: 0,
            free_choices: 0,
        }
    }

    pub fn effort(&self) -> usize {
        self.values.max(self.steps).max(self.text.len() / 8)
    }

    pub fn sample(self, choices: Node) -> Sample {
        Sample { text: self.text, choices, longest: self.longest }
    }

    pub fn block(&mut self, block: &'a Block, hint: Hint) -> Drawn<Node> {
        let entered = self.scope.enter_block(block, self.loops.len());
        let room = self.chance.as_ref().map(|chance| chance.room);
        let statements = block.statements.iter().enumerate();
        let nodes = statements
            .map(|(index, statement)| self.statement(statement, child(hint, index)))
            .collect::<Drawn<_>>()?;
        if let Some((chance, room)) = self.chance.as_mut().zip(room) {
            chance.room = room;
        }
        self.scope.leave_block(entered)?;
        Ok(self.kept(nodes))
    }

    fn statement(&mut self, statement: &'a Statement, hint: Hint) -> Drawn<Node> {
        self.steps += 1;
        match statement {
            Statement::Line(line) => self.line(line, hint).inspect(|_| self.text.push(b'\n')),
            Statement::Hidden(line) => {
                let (written, recorded) = (self.text.len(), self.scope.recorder.mark());
                let node = self.line(line, hint)?;
                self.text.truncate(written);
                self.scope.recorder.rewind(recorded);
                Ok(node)
            }
            Statement::Repeat(repetition, body) => {
                self.repetition(repetition, hint, |pen, hint| pen.block(body, hint))
            }
            Statement::Choose(choices) => self.retry(0, |pen| {
                let choice = pen.pick(None, choices.len(), child(hint, 0));
                let body = pen.block(&choices[choice.value as usize], child(hint, 1))?;
                Ok(Node::list(vec![Node::Leaf(choice), body], Vec::new()))
            }),
            Statement::Graph(edges) => self.edges(edges, hint),
        }
    }

    fn leaf(&mut self, value: i64, simplest: i64, bounded_by: Option<u32>) -> Leaf {
        self.leaves += 1;
        self.steps += 1;
        Leaf { id: self.leaves - 1, value, simplest, bounded_by }
    }

    fn leaves_in(&self, expr: &Expr) -> Vec<u32> {
        expr.variables().into_iter().map(|name| self.leaf_of[name]).collect()
    }

    /// Passes that may have to be sorted keep their choices however many there are.
    fn kept(&mut self, nodes: Vec<Node>) -> Node {
        if self.leaves <= MAX_CHOICES || self.scope.recorder.is_recording() {
            Node::list(nodes, Vec::new())
        } else {
            Node::Leaf(self.leaf(0, 0, None))
        }
    }

    fn reserve(&mut self, count: usize, position: Position) -> Drawn<usize> {
        self.values += count.min(MAX_VALUES + 1);
        let help = "bound the lengths, or their total with a line such as `sum n <= 2e5`";
        self.excess().map_or(Ok(count), |cause| Err(position.error(cause, help)))
    }

    fn excess(&self) -> Option<String> {
        if self.cancel.is_set() {
            return Some("interrupted".into());
        }
        if self.values > MAX_VALUES || self.steps > MAX_STEPS {
            return Some(format!("it would hold more than {MAX_VALUES} values"));
        }
        (self.text.len() as u64 > LARGEST_TEXT.0)
            .then(|| format!("it would be larger than {LARGEST_TEXT}"))
    }

    fn write(&mut self, token: impl std::fmt::Display) {
        let separator = if self.text.last().is_none_or(|&last| last == b'\n') { "" } else { " " };
        let _ = write!(self.text, "{separator}{token}");
    }
}
