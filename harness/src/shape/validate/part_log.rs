//! Notes the parts of the input that is being read, for a caller that wants its values.
//!
//! Values are pushed as they are read. When a line or a list ends, everything since its mark is
//! folded into one part.

use std::ops::RangeInclusive;

use crate::shape::ast::{Block, GraphSpec, Number, Repetition, Statement, StringItem};
use crate::shape::decimal::Decimal;
use crate::shape::expr::{Expr, VariableId};
use crate::shape::{EdgeList, List, Part, Shape, Value};

/// The parts so far. The default log keeps nothing, and so costs a plain validation nothing.
#[derive(Default)]
pub struct PartLog {
    pub is_kept: bool,
    parts: Vec<Part>,
    /// The name of each of the shape's variables.
    names: Vec<String>,
}

impl PartLog {
    pub fn kept(shape: &Shape) -> Self {
        let names = shape.variables.iter().map(|variable| variable.name.clone()).collect();
        Self { is_kept: true, parts: Vec::new(), names }
    }

    /// Returns the current place, from which the parts can later be folded or forgotten.
    pub fn mark(&self) -> usize {
        self.parts.len()
    }

    /// Forgets the parts since the mark.
    pub fn rewind(&mut self, mark: usize) {
        self.parts.truncate(mark);
    }

    pub fn into_parts(self) -> Vec<Part> {
        self.parts
    }

    pub fn push_word(&mut self, text: &str) {
        if self.is_kept {
            self.parts.push(Part::Value(Value { text: text.into(), ..Value::default() }));
        }
    }

    pub fn push_string(&mut self, string: &StringItem, text: &str) {
        if !self.is_kept {
            return;
        }
        self.parts.push(Part::Value(Value {
            text: text.into(),
            is_string: true,
            name: string.letters.map(|letters| self.name(letters).replace("[]", "")),
            high_names: self.names_in(&string.length.high),
            ..Value::default()
        }));
    }

    pub fn push_number(&mut self, number: &Number, text: String, units: i64, least: i64) {
        self.parts.push(Part::Value(Value {
            text,
            number: Some(Decimal::new(units, number.places)),
            is_string: false,
            name: number.variables.first().map(|&variable| self.name(variable)),
            least,
            low_names: self.names_in(&number.low),
            high_names: self.names_in(&number.high),
        }));
    }

    /// Folds the parts since the mark into a line.
    pub fn end_line(&mut self, mark: usize) {
        if self.is_kept {
            let items = self.parts.split_off(mark);
            self.parts.push(Part::Line(items));
        }
    }

    /// Takes out the parts since the mark, which one iteration has read.
    pub fn take_since(&mut self, mark: usize) -> Vec<Part> {
        self.parts.split_off(mark)
    }

    pub fn push_list(&mut self, repetition: &Repetition, iterations: Vec<Vec<Part>>) {
        if !self.is_kept {
            return;
        }
        self.parts.push(Part::List(List {
            iterations,
            counted_by: self.names_in(&repetition.count.high).into_iter().next(),
            index: repetition.index.as_ref().map(|index| self.name(index.variable)),
            has_choices: false,
        }));
    }

    /// Notes which block the latest list has repeated.
    pub fn describe_list(&mut self, body: &Block) {
        if let Some(Part::List(list)) = self.parts.last_mut() {
            let is_choice = |statement: &Statement| matches!(statement, Statement::Choose(_));
            list.has_choices = body.statements.iter().any(is_choice);
        }
    }

    /// Turns the latest list into the edges of a graph.
    pub fn end_graph(&mut self, spec: &GraphSpec, vertices: RangeInclusive<i64>) {
        let Some(Part::List(edges)) = self.parts.pop() else { return };
        self.parts.push(Part::Graph(EdgeList {
            edges,
            vertices,
            vertices_counted_by: self.names_in(&spec.vertices.high).into_iter().next(),
            is_directed: spec.is_directed,
        }));
    }

    fn name(&self, variable: VariableId) -> String {
        self.names[variable].clone()
    }

    fn names_in(&self, expr: &Expr) -> Vec<String> {
        expr.variables().into_iter().map(|variable| self.name(variable)).collect()
    }
}
