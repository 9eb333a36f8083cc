//! The generator's state and its limits, and how it writes blocks and statements.
//!
//! Each method that writes a part of the shape takes the hint for that part, and returns the
//! choices that it made. The two are trees of the same layout, so a method's result can be its next
//! hint.

use std::fmt::Display;
use std::io::Write;

use fastrand::Rng;

use super::random::RandomChoices;
use super::script::Script;
use crate::process::Cancel;
use crate::shape::ast::{Block, Line, Statement};
use crate::shape::columns::Column;
use crate::shape::error::{Position, ShapeError};
use crate::shape::expr::Expr;
use crate::shape::sample::{Leaf, LeafId, Longest, Node, Sample};
use crate::shape::scope::Scope;
use crate::shape::{MAX_VALUES, Shape};
use crate::units::Bytes;

const MAX_TEXT_SIZE: Bytes = Bytes::mib(256);
/// Choices beyond this many are not kept: they would take gigabytes, and be too many to shrink.
const MAX_KEPT_LEAVES: LeafId = 3_000_000;
/// Statements can be repeated without writing anything, so the limit on values is not enough.
const MAX_STEPS: usize = 10 * MAX_VALUES;

/// The result of generating one part of an input.
pub type Generated<T> = Result<T, ShapeError>;

/// The earlier choices for one part of an input. The shrinker may have left them in any state.
pub type Hint<'a> = Option<&'a Node>;

/// Returns the hint for one child of a part.
pub fn child(hint: Hint, index: usize) -> Hint {
    hint?.items().get(index)
}

/// One attempt at writing an input.
pub struct Generator<'a> {
    pub shape: &'a Shape,
    pub scope: Scope<'a>,
    /// The source of preferred values. If there is none, a value follows its hint, or else is the
    /// simplest one.
    pub random: Option<RandomChoices>,
    /// A list of choices to follow exactly. With one, nothing is retried or fitted to a sum.
    pub script: Option<Script>,
    /// The input so far.
    pub text: Vec<u8>,
    /// The id of the next leaf, which is also the number of leaves so far.
    pub next_leaf: LeafId,
    /// The leaf that each variable's value comes from.
    pub leaf_of: Vec<LeafId>,
    /// The values in the input. They are counted before they are made, so that too many are
    /// refused at once.
    pub value_count: usize,
    /// The statements and values so far, including those that were undone.
    pub steps: usize,
    /// The repetitions that are under way, outermost first.
    pub loops: Vec<OpenLoop>,
    pub longest: Longest,
    /// How often the part that is being written has already failed.
    pub failures: usize,
    /// How many values so far were chosen from more than one. Retrying a part with none is useless.
    pub free_choices: usize,
    /// Perturbs values after a failure, which is needed even when `random` is `None`.
    pub rng: Rng,
    cancel: &'a Cancel,
}

/// A repetition that is under way.
#[derive(Clone, Copy)]
pub struct OpenLoop {
    /// How many iterations it has in all.
    pub count: usize,
    /// How many come after the current one.
    pub remaining: usize,
}

impl<'a> Generator<'a> {
    /// Makes a generator that takes its values from `random`, or from hints if that is `None`.
    pub fn new(shape: &'a Shape, random: Option<RandomChoices>, cancel: &'a Cancel) -> Self {
        let seed = match &random {
            Some(random) => !random.rng.get_seed(),
            None => 0,
        };
        Self {
            shape,
            scope: Scope::new(shape),
            random,
            script: None,
            text: Vec::new(),
            next_leaf: 0,
            leaf_of: vec![0; shape.variables.len()],
            value_count: 0,
            steps: 0,
            loops: Vec::new(),
            longest: Longest::default(),
            failures: 0,
            free_choices: 0,
            rng: Rng::with_seed(seed),
            cancel,
        }
    }

    /// Returns roughly how much work has been done, as a number of values.
    pub fn effort(&self) -> usize {
        self.value_count.max(self.steps).max(self.text.len() / 8)
    }

    /// Pairs the finished input with the choices that `block` returned for the whole shape.
    pub fn into_sample(self, choices: Node) -> Sample {
        Sample { text: self.text, choices, longest: self.longest }
    }

    /// Writes an input in one attempt.
    pub fn whole_input(mut self, hint: Hint) -> Option<Sample> {
        let choices = self.block(&self.shape.body, hint).ok()?;
        Some(self.into_sample(choices))
    }

    /// Writes a block and checks its sums. Its choices are a list with one node for each statement.
    pub fn block(&mut self, block: &'a Block, hint: Hint) -> Generated<Node> {
        let mark = self.scope.enter_block(block, self.loops.len());
        let length_budget = self.length_budget();
        let mut nodes = Vec::with_capacity(block.statements.len());
        for (index, statement) in block.statements.iter().enumerate() {
            nodes.push(self.statement(statement, child(hint, index))?);
        }
        self.restore_length_budget(length_budget);
        self.scope.leave_block(mark)?;
        Ok(self.group_or_discard(nodes))
    }

    fn statement(&mut self, statement: &'a Statement, hint: Hint) -> Generated<Node> {
        self.steps += 1;
        match statement {
            Statement::Line(line) => {
                let node = self.line(line, hint)?;
                self.text.push(b'\n');
                Ok(node)
            }
            Statement::Hidden(line) => self.hidden_line(line, hint),
            Statement::Repeat(tests, test) if self.is_filling(tests) => {
                self.repetition(tests, hint, |generator, hint| {
                    generator.independent_test(test, hint)
                })
            }
            Statement::Repeat(repetition, body) => {
                self.repetition(repetition, hint, |generator, hint| generator.block(body, hint))
            }
            Statement::Choose(blocks) => self.retry(0, |generator| generator.choose(blocks, hint)),
            Statement::Graph(graph) => self.graph(graph, hint),
        }
    }

    /// Writes a line and erases it, which leaves only its variables.
    fn hidden_line(&mut self, line: &Line, hint: Hint) -> Generated<Node> {
        let text_length = self.text.len();
        let mark = self.scope.recorder.mark();
        let node = self.line(line, hint)?;
        self.text.truncate(text_length);
        self.scope.recorder.rewind(mark);
        Ok(node)
    }

    /// Writes one of the blocks. The choices are the index of the block, and then the block's own.
    fn choose(&mut self, blocks: &'a [Block], hint: Hint) -> Generated<Node> {
        let index = self.pick_index(Column::BLOCK, self.place(), blocks.len(), child(hint, 0));
        let body = self.block(&blocks[index.value as usize], child(hint, 1))?;
        Ok(Node::group(vec![Node::Leaf(index), body]))
    }

    /// Returns how long a random length may now be, for `restore_length_budget`.
    pub fn length_budget(&self) -> Option<u64> {
        self.random.as_ref().map(|random| random.length_budget)
    }

    /// Gives back what outer lengths have taken from the budget since it was read.
    pub fn restore_length_budget(&mut self, budget: Option<u64>) {
        if let Some(random) = &mut self.random
            && let Some(budget) = budget
        {
            random.length_budget = budget;
        }
    }

    /// Records a choice, and gives it the next id.
    pub fn new_leaf(&mut self, column: Column, value: i64, simplest: i64) -> Leaf {
        let id = self.next_leaf;
        self.next_leaf += 1;
        self.steps += 1;
        Leaf { id, value, simplest, bounded_by: None, column }
    }

    /// Returns the leaves that the variables of an expression got their values from.
    pub fn leaves_in(&self, expr: &Expr) -> Vec<LeafId> {
        expr.variables().into_iter().map(|variable| self.leaf_of[variable]).collect()
    }

    /// Groups the choices of a part, or puts one dummy leaf in their place if the input has too
    /// many to keep. An iteration that may have to be sorted always keeps its choices, since it is
    /// then written again from them.
    pub fn group_or_discard(&mut self, nodes: Vec<Node>) -> Node {
        if self.next_leaf <= MAX_KEPT_LEAVES || self.scope.recorder.is_recording() {
            Node::group(nodes)
        } else {
            Node::Leaf(self.new_leaf(Column::FIXED, 0, 0))
        }
    }

    /// Counts values that are about to be made, and fails if they would be too many.
    pub fn reserve(&mut self, count: usize, position: Position) -> Generated<()> {
        self.value_count += count.min(MAX_VALUES + 1);
        self.check_limits(position)
    }

    /// Fails if the input has grown too large, or the request was cancelled.
    pub fn check_limits(&self, position: Position) -> Generated<()> {
        let Some(cause) = self.reason_to_stop() else { return Ok(()) };
        let help = "bound the lengths, or their total with a line such as `sum n <= 2e5`";
        Err(position.error(cause, help))
    }

    /// Returns why this attempt cannot go on, if it cannot.
    pub fn reason_to_stop(&self) -> Option<String> {
        if self.cancel.is_set() {
            return Some("interrupted".into());
        }
        if self.script.as_ref().is_some_and(Script::has_too_many_combinations) {
            return Some("there are too many inputs to list".into());
        }
        if self.value_count > MAX_VALUES || self.steps > MAX_STEPS {
            return Some(format!("it would hold more than {MAX_VALUES} values"));
        }
        if self.text.len() as u64 > MAX_TEXT_SIZE.0 {
            return Some(format!("it would be larger than {MAX_TEXT_SIZE}"));
        }
        None
    }

    /// Appends a token to the input, after a space unless it starts a line.
    pub fn write(&mut self, token: impl Display) {
        let starts_line = self.text.last().is_none_or(|&last| last == b'\n');
        if !starts_line {
            self.text.push(b' ');
        }
        // Writing to a `Vec` cannot fail.
        let _ = write!(self.text, "{token}");
    }
}
