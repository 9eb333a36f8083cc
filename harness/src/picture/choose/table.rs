//! A list whose rows all have the same number of values.

use crate::picture::number::{Exact, exact, integer, label};
use crate::shape::{List, Part, Value};

pub struct Table<'a> {
    pub list: &'a List,
    /// There is at least one row, and each has at least one value.
    pub rows: Vec<Vec<&'a Value>>,
}

/// Lists all the values in some parts.
pub fn values_in(parts: &[Part]) -> Vec<&Value> {
    let mut values = Vec::new();
    for part in parts {
        match part {
            Part::Value(value) => values.push(value),
            Part::Line(items) => values.extend(values_in(items)),
            Part::List(list) => {
                values.extend(list.iterations.iter().flat_map(|row| values_in(row)))
            }
            Part::Graph(_) => {}
        }
    }
    values
}

/// Writes the values of a row as one label.
pub fn joined(values: &[&Value]) -> String {
    values.iter().map(|value| label(value)).collect::<Vec<_>>().join(", ")
}

impl<'a> Table<'a> {
    pub fn of(list: &'a List) -> Option<Self> {
        let rows: Vec<_> = list.iterations.iter().map(|row| values_in(row)).collect();
        let width = rows.first()?.len();
        (width > 0 && rows.iter().all(|row| row.len() == width)).then_some(Self { list, rows })
    }

    pub fn width(&self) -> usize {
        self.rows[0].len()
    }

    pub fn column(&self, index: usize) -> impl Iterator<Item = &'a Value> {
        self.rows.iter().map(move |row| row[index])
    }

    pub fn name(&self, column: usize) -> Option<&'a str> {
        self.rows[0][column].name.as_deref()
    }

    /// The names of the columns from one on, if all of those have names.
    pub fn names_from(&self, first: usize) -> Option<String> {
        let names: Option<Vec<_>> = (first..self.width()).map(|column| self.name(column)).collect();
        let mut names = names.filter(|names| !names.is_empty())?;
        names.dedup();
        Some(names.join(", "))
    }

    /// The first letter of a column's name, in lower case.
    pub fn initial(&self, column: usize) -> Option<char> {
        Some(self.name(column)?.chars().next()?.to_ascii_lowercase())
    }

    /// The column, if it exists and holds only numbers.
    pub fn numbers(&self, column: usize) -> Option<Vec<Exact>> {
        self.rows.iter().map(|row| exact(row.get(column)?)).collect()
    }

    /// The column, if it exists and holds only integers.
    pub fn integers(&self, column: usize) -> Option<Vec<i64>> {
        self.rows.iter().map(|row| integer(row.get(column)?)).collect()
    }

    /// The last name in the upper bound of a column, as `n` is in `1..=n`.
    pub fn limit(&self, column: usize) -> Option<&'a str> {
        self.column(column).find_map(|value| value.high_names.last()).map(String::as_str)
    }

    /// Whether a column's lower bound is the column before it, as that of a range's end is.
    pub fn follows_previous(&self, column: usize) -> bool {
        let low_names = &self.rows[0][column].low_names;
        self.name(column - 1).is_some_and(|name| low_names.iter().any(|low| low == name))
    }

    /// Whether the rows are counted by `q`, as queries mostly are.
    pub fn is_of_queries(&self) -> bool {
        self.list.counted_by.as_ref().is_some_and(|name| name.eq_ignore_ascii_case("q"))
    }
}
