//! Recognises the lists that are points or intervals.

use super::Chooser;
use super::table::{Table, joined};
use crate::picture::Chart;
use crate::picture::intervals::{Interval, Intervals};
use crate::picture::number::exact;
use crate::picture::points::{Joining, Located, Points};
use crate::picture::topics::Topic;

impl Chooser<'_> {
    /// Takes two neighbouring columns as coordinates, if their names or the problem's words say so.
    pub(super) fn points(&self, table: &Table) -> Option<Points> {
        let is_named_pair = |column: &usize| {
            (table.initial(*column), table.initial(column + 1)) == (Some('x'), Some('y'))
        };
        let named_pairs: Vec<_> = (0..table.width() - 1).filter(is_named_pair).collect();
        let column = match named_pairs[..] {
            [column] if self.topics.allows(Topic::Points) => column,
            [column] if self.topics.has(Topic::Coordinates) && table.limit(column).is_none() => {
                column
            }
            [] if self.topics.has(Topic::Points) && table.width() <= 3 => 0,
            _ => return None,
        };
        self.points_at(table, column)
    }

    /// Takes this column and the next as coordinates.
    pub(super) fn points_at(&self, table: &Table, column: usize) -> Option<Points> {
        let xs = table.numbers(column)?;
        let ys = table.numbers(column + 1)?;
        let located =
            |row: usize| Located { x: xs[row], y: ys[row], label: others(table, row, column) };
        let mut remarks = Vec::new();
        if !self.topics.has(Topic::Points) && table.initial(column) != Some('x') {
            remarks.push("each pair is taken as a point".into());
        }
        remarks
            .extend(names_of_others(table, column).map(|names| format!("after a colon: {names}")));
        let joining = if table.is_of_queries() { Joining::Never } else { self.joining() };
        Some(Points::new((0..xs.len()).map(located).collect(), joining, remarks))
    }

    /// Takes the values that stand alone as points, if they are named as in `x1, y1, x2, y2`.
    pub(super) fn lone_points(&self) -> Option<Points> {
        let mut points = Vec::new();
        for pair in self.lone_values.windows(2) {
            let (Some(first), Some(second)) = (&pair[0].name, &pair[1].name) else { continue };
            if first != second && first.replace('x', "y").replace('X', "Y") == *second {
                points.push(Located {
                    x: exact(pair[0])?,
                    y: exact(pair[1])?,
                    label: String::new(),
                });
            }
        }
        let is_likely = match &self.charts[..] {
            [] => points.len() >= 2 && self.topics.allows(Topic::Points),
            [Chart::Points(_)] => !points.is_empty() && self.topics.has(Topic::Points),
            _ => false,
        };
        is_likely.then(|| Points::new(points, self.joining(), Vec::new()))
    }

    fn joining(&self) -> Joining {
        if self.topics.has(Topic::Polygon) {
            Joining::Polygon
        } else if self.topics.allows(Topic::Polygon) && !self.topics.has(Topic::Points) {
            Joining::IfSimple
        } else {
            Joining::Never
        }
    }

    /// Takes two columns as the ends of intervals, if they are named `l` and `r`.
    pub(super) fn named_intervals(&self, table: &Table) -> Option<Intervals> {
        let is_named_pair = |column: &usize| {
            (table.initial(*column), table.initial(column + 1)) == (Some('l'), Some('r'))
        };
        intervals_at(table, (0..table.width() - 1).find(is_named_pair)?)
    }

    /// Takes two columns as the ends of intervals, if the second is never below the first.
    pub(super) fn rising_intervals(&self, table: &Table) -> Option<Intervals> {
        let stated = (1..table.width()).find(|&column| table.follows_previous(column));
        match stated {
            // A statement may put the lower of any two indices first, such as those of two friends.
            Some(end) if table.limit(end).is_some() && !self.topics.allows(Topic::Intervals) => {
                None
            }
            Some(end) => intervals_at(table, end - 1),
            None if self.topics.has(Topic::Intervals) => intervals_at(table, 0),
            None => None,
        }
    }
}

/// Takes this column and the next as the ends of intervals, unless some would be backwards.
pub fn intervals_at(table: &Table, column: usize) -> Option<Intervals> {
    let starts = table.numbers(column)?;
    let ends = table.numbers(column + 1)?;
    if starts.iter().zip(&ends).any(|(start, end)| start > end) {
        return None;
    }
    let interval = |row: usize| Interval {
        start: starts[row],
        end: ends[row],
        label: others(table, row, column),
    };
    let remark = names_of_others(table, column).map(|names| format!("on the right: {names}"));
    Some(Intervals {
        name: None,
        intervals: (0..starts.len()).map(interval).collect(),
        remarks: Vec::from_iter(remark),
    })
}

/// Writes a row without the two values from this column on.
fn others(table: &Table, row: usize, column: usize) -> String {
    let values = &table.rows[row];
    joined(&[&values[..column], &values[column + 2..]].concat())
}

fn names_of_others(table: &Table, column: usize) -> Option<String> {
    let columns = (0..column).chain(column + 2..table.width());
    let names: Vec<_> = columns.map(|other| table.name(other)).collect::<Option<_>>()?;
    (!names.is_empty()).then(|| names.join(", "))
}
