//! Checks what is repeated: blocks, the elements of arrays, and edges.

use std::collections::HashSet;
use std::io::BufRead;

use super::{Checked, Reader, short};
use crate::shape::graph::{self, Graph, GraphKind};
use crate::shape::interval::Interval;
use crate::shape::scope::length;
use crate::shape::sort_key::SortKey;
use crate::shape::{GraphSpec, LoopIndex, MAX_VALUES, Order, Repetition};

/// Of vertices, and of passes that read nothing.
const MAX_TO_CHECK: usize = 10 * MAX_VALUES;

#[derive(Default)]
struct Earlier {
    last: Vec<SortKey>,
    all: HashSet<Vec<SortKey>>,
}

impl<R: BufRead> Reader<'_, R> {
    /// Where the count is not known, it takes as many passes as fit.
    pub(super) fn repetition(
        &mut self,
        repetition: &Repetition,
        noun: &str,
        mut pass: impl FnMut(&mut Self) -> Checked,
    ) -> Checked {
        let (position, (least, most)) =
            (repetition.count.position, self.bounds(&repetition.count)?);
        let most = length(most, position).map_err(|error| self.broken(error))?;
        let (least, mut done, mut earlier) = (least.max(0) as usize, 0, Earlier::default());
        while done < most {
            let before = self.lines.position;
            let mut read = |reader: &mut Self| {
                reader.set_index(repetition, done)?;
                reader.in_order(repetition.order, noun, &mut earlier, &mut pass)
            };
            if done < least {
                read(self)?;
            } else if let Err(violation) = self.attempt(read) {
                self.stopped_by = Some(violation);
                break;
            }
            done += 1;
            if self.lines.position == before {
                // It will read nothing the next time either.
                if repetition.index.is_none() && !repetition.order.is_distinct {
                    done = done.max(least);
                    break;
                }
                self.require(done <= MAX_TO_CHECK, || {
                    format!("{most} {noun} are too many to check")
                })?;
            }
        }
        self.within(&repetition.count, done as i128, "the count ").map(drop)
    }

    fn set_index(&mut self, repetition: &Repetition, number: usize) -> Checked {
        let Some(LoopIndex { variable: name, first }) = &repetition.index else { return Ok(()) };
        let (low, high) = self
            .scope
            .bounds_of(first, repetition.count.position)
            .map_err(|error| self.broken(error))?;
        let [low, high] = [low, high].map(|first| i128::from(first) + number as i128);
        self.scope.set(*name, Interval { low, high });
        Ok(())
    }

    fn in_order(
        &mut self,
        order: Order,
        noun: &str,
        earlier: &mut Earlier,
        pass: impl FnOnce(&mut Self) -> Checked,
    ) -> Checked {
        if !order.is_constrained() {
            return pass(self);
        }
        let start = self.scope.recorder.start();
        pass(self)?;
        let keys = self.scope.recorder.finish(start);
        let shown = |keys: &[SortKey]| {
            short(&keys.iter().map(SortKey::to_string).collect::<Vec<_>>().join(" "))
        };
        self.require(!order.is_sorted || earlier.last <= keys, || {
            format!(
                "{} comes after {}, but the {noun} are sorted",
                shown(&keys),
                shown(&earlier.last)
            )
        })?;
        self.require(!order.is_distinct || earlier.all.insert(keys.clone()), || {
            format!("{} is repeated, but the {noun} are distinct", shown(&keys))
        })?;
        earlier.last = keys;
        Ok(())
    }

    pub(super) fn edges(&mut self, shape: &GraphSpec) -> Checked {
        let (first, last) = self.bounds(&shape.vertices)?;
        let vertices = usize::try_from(last.saturating_sub(first).saturating_add(1)).unwrap_or(0);
        self.require(vertices <= MAX_TO_CHECK, || {
            format!("{vertices} vertices are too many to check")
        })?;
        let expected = self.bounds(&shape.repetition.count)?.0.max(0) as usize;
        let (mut graph, mut arcs) = (Graph::new(shape.kind, vertices, expected), Vec::new());
        let kind = shape.kind;
        self.repetition(&shape.repetition, "edges", |reader| {
            reader.whole_line(|reader| {
                let (a, b) = (reader.number(&shape.vertices)?, reader.number(&shape.vertices)?);
                let edge = ((a - first) as usize, (b - first) as usize);
                let how = if kind == GraphKind::Acyclic {
                    "a loop, a repeat or a reverse"
                } else {
                    "a loop or a repeat"
                };
                reader.require(graph.add(edge), || format!("the edge {a} {b} is {how}"))?;
                reader.require(!shape.is_sorted || a < b, || {
                    format!("the edge {a} {b} has its greater end first")
                })?;
                arcs.extend((kind == GraphKind::Acyclic).then_some(edge));
                reader.line(&shape.edge_items)
            })
        })?;
        if kind == GraphKind::Acyclic {
            let ranks = graph::topological_ranks(vertices, arcs.iter().copied());
            let has_cycle = arcs.iter().any(|&(a, b)| ranks[a] > ranks[b]);
            self.require(!has_cycle, || "the edges up to here make a cycle".into())?;
        }
        // If the number of vertices is hidden, the last ones may not exist.
        let surely_last = self
            .scope
            .bounds_of(&shape.vertices.high, shape.vertices.position)
            .map_or(last, |interval| interval.0);
        let parts = graph.components.saturating_sub(last.abs_diff(surely_last) as usize);
        self.require(kind != GraphKind::Connected || parts <= 1, || {
            format!("the edges up to here leave {parts} parts unconnected")
        })
    }
}
