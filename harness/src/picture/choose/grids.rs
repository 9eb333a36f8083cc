//! Makes grids of strings, of rows of values, and of lists of cells.

use super::Chooser;
use super::table::Table;
use crate::message::clip;
use crate::picture::grid::{Cell, Grid, Row};
use crate::picture::named;
use crate::picture::number::{exact, label};
use crate::picture::topics::Topic;
use crate::shape::Value;
use crate::units::count;

/// A list of cells is shown on its grid if that has at most this many rows and columns.
const LONGEST_SIDE: i64 = 30;

/// Makes a grid with a row for each of some strings that stand alone.
pub fn of_strings(strings: &[&Value]) -> Grid {
    let row = |string: &&Value| {
        let name = if strings.len() > 1 { string.name.clone() } else { None };
        Row { name: name.unwrap_or_default(), cells: characters(string) }
    };
    let rows: Vec<_> = strings.iter().map(row).collect();
    let caption = match &rows[..] {
        [only] => named(strings[0].name.as_deref(), count(only.cells.len(), "character")),
        _ => count(rows.len(), "string"),
    };
    Grid { caption, remarks: Vec::new(), rows }
}

/// Makes a grid of rows. A row that is one word has a cell for each character.
pub fn of_rows(rows: &[Vec<&Value>]) -> Grid {
    let are_strings = rows.iter().all(|row| matches!(row[..], [word] if word.number.is_none()));
    let mut grid_rows = Vec::new();
    for (number, row) in (1..).zip(rows) {
        let cells = if are_strings {
            characters(row[0])
        } else {
            row.iter().map(|value| Cell { text: label(value), number: exact(value) }).collect()
        };
        grid_rows.push(Row { name: format!("{number}"), cells });
    }
    let width = grid_rows.first().map_or(0, |row| row.cells.len());
    let caption = if grid_rows.iter().all(|row| row.cells.len() == width) {
        format!("{} × {width} grid", rows.len())
    } else {
        count(rows.len(), if are_strings { "string" } else { "row" })
    };
    let name = rows.iter().flatten().last().and_then(|value| value.name.as_deref());
    Grid { caption: named(name, caption), remarks: Vec::new(), rows: grid_rows }
}

/// Makes a grid of a table, whose caption names the columns.
pub fn of_table(table: &Table) -> Grid {
    let grid = of_rows(&table.rows);
    if table.width() == 1 {
        return grid;
    }
    let caption = named(table.names_from(0).as_deref(), count(table.rows.len(), "row"));
    Grid { caption, ..grid }
}

/// Makes a grid of one row, which holds words.
pub fn of_words(table: &Table) -> Grid {
    let cells = table.column(0).map(|value| Cell { text: label(value), number: None }).collect();
    Grid {
        caption: named(table.name(0), count(table.rows.len(), "word")),
        remarks: Vec::new(),
        rows: vec![Row { name: String::new(), cells }],
    }
}

fn characters(string: &Value) -> Vec<Cell> {
    string.text.chars().map(|character| Cell { text: character.into(), number: None }).collect()
}

impl Chooser<'_> {
    /// Takes rows that start with a row's and a column's number as marks on a small grid.
    pub(super) fn cells(&self, table: &Table) -> Option<Grid> {
        let rows = table.integers(0)?;
        let columns = table.integers(1)?;
        let limits = [table.limit(0)?, table.limit(1)?];
        let are_sides = limits[0].eq_ignore_ascii_case("h") && limits[1].eq_ignore_ascii_case("w");
        let may_be_edges = limits[0] == limits[1] && self.topics.has(Topic::Graph);
        if !are_sides && (!self.topics.has(Topic::Grid) || may_be_edges) {
            return None;
        }
        let height = self.integer_named(limits[0])?;
        let width = self.integer_named(limits[1])?;
        let are_within = |indices: &[i64], side: i64| {
            side <= LONGEST_SIDE && indices.iter().all(|index| (1..=side).contains(index))
        };
        if !are_within(&rows, height) || !are_within(&columns, width) || table.width() > 3 {
            return None;
        }

        let empty_row = |number: i64| Row {
            name: number.to_string(),
            cells: vec![Cell::default(); width as usize],
        };
        let mut grid_rows: Vec<_> = (1..=height).map(empty_row).collect();
        for (index, values) in table.rows.iter().enumerate() {
            let cell = &mut grid_rows[rows[index] as usize - 1].cells[columns[index] as usize - 1];
            let mark = values.get(2).map_or((index + 1).to_string(), |value| label(value));
            let text = if cell.text.is_empty() { mark } else { format!("{},{mark}", cell.text) };
            // Equal numbers give all marks the same shade.
            *cell = Cell { text: clip(&text, 21), number: Some(1) };
        }
        let content = match table.width() {
            2 => "its place in the list",
            _ => table.name(2).unwrap_or("its value"),
        };
        Some(Grid {
            caption: format!("{} of a {height} × {width} grid", count(rows.len(), "cell")),
            remarks: vec![format!("in each cell: {content}")],
            rows: grid_rows,
        })
    }
}
