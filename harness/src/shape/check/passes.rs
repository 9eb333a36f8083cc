//! Checks what is repeated: blocks, the elements of arrays, and edges.

use std::collections::HashSet;
use std::io::BufRead;

use super::{Checked, Reader, short};
use crate::shape::edges::{self, Graph, Kind};
use crate::shape::order::Key;
use crate::shape::scope::length;
use crate::shape::span::Span;
use crate::shape::{Edges, MOST_VALUES, Order, Passes};

/// Of vertices, and of passes that read nothing.
const MOST_TO_CHECK: usize = 10 * MOST_VALUES;

#[derive(Default)]
struct Earlier {
    last: Vec<Key>,
    all: HashSet<Vec<Key>>,
}

impl<R: BufRead> Reader<'_, R> {
    /// Where the count is not known, it takes as many passes as fit.
    pub(super) fn passes(
        &mut self,
        passes: &Passes,
        noun: &str,
        mut pass: impl FnMut(&mut Self) -> Checked,
    ) -> Checked {
        let (place, (least, most)) = (passes.count.place, self.bounds(&passes.count)?);
        let most = length(most, place).map_err(|mistake| self.broken(mistake))?;
        let (least, mut done, mut earlier) = (least.max(0) as usize, 0, Earlier::default());
        while done < most {
            let before = self.lines.place;
            let mut read = |reader: &mut Self| {
                reader.set_index(passes, done)?;
                reader.in_order(passes.order, noun, &mut earlier, &mut pass)
            };
            if done < least {
                read(self)?;
            } else if let Err(violation) = self.attempt(read) {
                self.stopped_by = Some(violation);
                break;
            }
            done += 1;
            if self.lines.place == before {
                // It will read nothing the next time either.
                if passes.index.is_none() && !passes.order.is_distinct {
                    done = done.max(least);
                    break;
                }
                self.require(done <= MOST_TO_CHECK, || {
                    format!("{most} {noun} are too many to check")
                })?;
            }
        }
        self.within(&passes.count, done as i128, "the count ").map(drop)
    }

    fn set_index(&mut self, passes: &Passes, number: usize) -> Checked {
        let Some((name, first)) = &passes.index else { return Ok(()) };
        let (low, high) =
            self.scope.span(first, passes.count.place).map_err(|mistake| self.broken(mistake))?;
        let [low, high] = [low, high].map(|first| i128::from(first) + number as i128);
        self.scope.set(*name, Span { low, high });
        Ok(())
    }

    fn in_order(
        &mut self,
        order: Order,
        noun: &str,
        earlier: &mut Earlier,
        pass: impl FnOnce(&mut Self) -> Checked,
    ) -> Checked {
        if order == Order::default() {
            return pass(self);
        }
        let start = self.scope.recorder.start();
        pass(self)?;
        let keys = self.scope.recorder.finish(start);
        let shown =
            |keys: &[Key]| short(&keys.iter().map(Key::to_string).collect::<Vec<_>>().join(" "));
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

    pub(super) fn edges(&mut self, shape: &Edges) -> Checked {
        let (first, last) = self.bounds(&shape.vertices)?;
        let vertices = usize::try_from(last.saturating_sub(first).saturating_add(1)).unwrap_or(0);
        self.require(vertices <= MOST_TO_CHECK, || {
            format!("{vertices} vertices are too many to check")
        })?;
        let expected = self.bounds(&shape.passes.count)?.0.max(0) as usize;
        let (mut graph, mut arcs) = (Graph::new(shape.kind, vertices, expected), Vec::new());
        let kind = shape.kind;
        self.passes(&shape.passes, "edges", |reader| {
            reader.whole_line(|reader| {
                let (a, b) = (reader.number(&shape.vertices)?, reader.number(&shape.vertices)?);
                let edge = ((a - first) as usize, (b - first) as usize);
                let how = if kind == Kind::Acyclic {
                    "a loop, a repeat or a reverse"
                } else {
                    "a loop or a repeat"
                };
                reader.require(graph.add(edge), || format!("the edge {a} {b} is {how}"))?;
                reader.require(!shape.is_sorted || a < b, || {
                    format!("the edge {a} {b} has its greater end first")
                })?;
                arcs.extend((kind == Kind::Acyclic).then_some(edge));
                reader.line(&shape.label)
            })
        })?;
        if kind == Kind::Acyclic {
            let ranks = edges::ranks(vertices, arcs.iter().copied());
            let has_cycle = arcs.iter().any(|&(a, b)| ranks[a] > ranks[b]);
            self.require(!has_cycle, || "the edges up to here make a cycle".into())?;
        }
        // If the number of vertices is hidden, the last ones may not exist.
        let surely_last =
            self.scope.span(&shape.vertices.high, shape.vertices.place).map_or(last, |span| span.0);
        let parts = graph.components.saturating_sub(last.abs_diff(surely_last) as usize);
        self.require(kind != Kind::Connected || parts <= 1, || {
            format!("the edges up to here leave {parts} parts unconnected")
        })
    }
}
