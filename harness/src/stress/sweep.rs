//! Goes through the sizes from the very smallest up, with each column at each of its bounds.

use fastrand::Rng;

use crate::shape::{Column, Pattern, Shape, Style};

/// How far each round's lengths are above their lower bounds.
const LENGTHS: [u64; 9] = [0, 1, 2, 3, 5, 8, 20, 64, 300];

/// One end of a range.
#[derive(Clone, Copy)]
enum End {
    Least,
    Greatest,
}

impl End {
    fn pattern(self) -> Pattern {
        match self {
            Self::Least => Pattern::least(),
            Self::Greatest => Pattern::greatest(),
        }
    }
}

/// One input of a sweep.
pub struct Step {
    pub length: u64,
    pub style: Style,
}

/// Lists the steps for a shape. In each, the columns that are not pinned are random.
pub fn steps(shape: &Shape) -> Vec<Step> {
    let (lengths, values): (Vec<_>, Vec<_>) =
        shape.columns().into_iter().partition(|column| column.is_length());
    let rounds = if lengths.is_empty() { &LENGTHS[..1] } else { &LENGTHS[..] };
    let longest = all_at(&lengths, End::Greatest);
    let mut patterns: Vec<_> =
        value_patterns(&values).into_iter().map(|pins| [pins, longest.clone()].concat()).collect();
    if lengths.len() > 1 {
        patterns
            .extend(lengths.iter().map(|&short| one_against_others(&lengths, short, End::Least)));
    }

    let mut steps = Vec::new();
    for &length in rounds {
        for pins in &patterns {
            steps.push(Step { length, style: Style { pins: pins.clone(), tests: None } });
        }
    }
    steps
}

/// Pins every column of a shape to its greatest, or else each to either end or to neither.
pub fn random_pins(shape: &Shape, rng: &mut Rng) -> Vec<(Column, Pattern)> {
    let columns = shape.columns();
    if rng.u8(..4) == 0 {
        return all_at(&columns, End::Greatest);
    }
    let mut pins = Vec::new();
    for column in columns {
        match rng.u8(..4) {
            0 => pins.push((column, Pattern::greatest())),
            1 if column.is_length() => pins.push((column, Pattern::greatest())),
            1 => pins.push((column, Pattern::least())),
            _ => {}
        }
    }
    pins
}

/// Lists the pins that put the columns at each end: together, alone, and against all the others.
fn value_patterns(columns: &[Column]) -> Vec<Vec<(Column, Pattern)>> {
    let mut patterns = Vec::new();
    for end in [End::Least, End::Greatest] {
        patterns.push(all_at(columns, end));
        if columns.len() > 1 {
            for &column in columns {
                patterns.push(vec![(column, end.pattern())]);
                patterns.push(one_against_others(columns, column, end));
            }
        }
    }
    patterns
}

fn all_at(columns: &[Column], end: End) -> Vec<(Column, Pattern)> {
    columns.iter().map(|&column| (column, end.pattern())).collect()
}

fn one_against_others(columns: &[Column], one: Column, end: End) -> Vec<(Column, Pattern)> {
    let opposite = match end {
        End::Least => End::Greatest,
        End::Greatest => End::Least,
    };
    let end_of = |column| if column == one { end } else { opposite };
    columns.iter().map(|&column| (column, end_of(column).pattern())).collect()
}
