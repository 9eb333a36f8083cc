//! Decides what each list of an input stands for.
//!
//! A shape says outright which lines are a graph. Anything else is told from the bounds, from the
//! names, and from the problem's topics. `Chooser::table` has the order in which the kinds are tried.

mod coordinates;
mod grids;
mod networks;
mod table;

use super::Chart;
use super::bars::Bars;
use super::network::Network;
use super::number::{integer, label};
use super::topics::{Topic, Topics};
use crate::shape::{EdgeList, List, Part, Value};
use crate::units::count;
use table::{Table, values_in};

/// Rows of up to this many values get bars for each column. Wider ones are a grid.
const MOST_COLUMNS_OF_BARS: usize = 3;
/// At most this many lists are written beside the vertices of a graph.
const MOST_VERTEX_VALUES: usize = 3;
const MOST_FACTS: usize = 12;

/// An input, split into its tests.
pub struct Tests<'a> {
    /// The values before the first test.
    pub header: Vec<&'a Value>,
    pub each: Vec<&'a [Part]>,
    /// What a test is called, unless the input is just one.
    pub noun: Option<&'static str>,
}

/// What to show of one test.
pub struct Choice {
    pub facts: String,
    pub charts: Vec<Chart>,
    /// The lists that have no chart.
    pub left_out: Vec<String>,
}

/// A part of a test that may get a chart.
enum Piece<'a> {
    Graph(&'a EdgeList),
    /// The elements of an array.
    Array(&'a List),
    /// A `repeat` of single lines.
    Rows(&'a List),
    /// Strings that stand alone, one after the other.
    Strings(Vec<&'a Value>),
}

struct Chooser<'a> {
    topics: &'a Topics,
    /// The numbers and words that are in no list.
    lone_values: Vec<&'a Value>,
    charts: Vec<Chart>,
    left_out: Vec<String>,
}

impl<'a> Tests<'a> {
    /// An input has tests if it is one `repeat` among lines of plain values, and that is either
    /// counted by `t` or has more than one line in each block.
    pub fn of(parts: &'a [Part]) -> Self {
        let whole = Self { header: Vec::new(), each: vec![parts], noun: None };
        let is_plain_line = |part: &&Part| match part {
            Part::Line(items) => items.iter().all(|item| matches!(item, Part::Value(_))),
            _ => false,
        };
        let others: Vec<_> = parts.iter().filter(|part| !is_plain_line(part)).collect();
        let [Part::List(list)] = others[..] else { return whole };
        let header = values_in(&parts[..parts.iter().take_while(is_plain_line).count()]);
        let counted_by = list.counted_by.as_deref().unwrap_or_default().to_lowercase();
        let is_counted_by =
            |names: &[&str]| header.len() == 1 && names.contains(&counted_by.as_str());
        let noun = match (is_counted_by(&["t", "tc", "tests", "cases"]), has_single_lines(list)) {
            (true, _) => "test",
            (false, true) => return whole,
            (false, false) if header.is_empty() || is_counted_by(&["q"]) => "test",
            (false, false) => "block",
        };
        Self { header, each: list.iterations.iter().map(Vec::as_slice).collect(), noun: Some(noun) }
    }
}

/// Writes values as in "n = 5, k = 2".
pub fn facts(values: &[&Value]) -> String {
    let fact = |value: &&Value| match &value.name {
        // These spaces do not break, so a name stays on the line of its value.
        Some(name) => format!("{name}\u{a0}=\u{a0}{}", label(value)),
        None => label(value),
    };
    let mut facts: Vec<_> = values.iter().take(MOST_FACTS).map(fact).collect();
    if values.len() > MOST_FACTS {
        facts.push("…".into());
    }
    facts.join(", ")
}

pub fn charts(test: &[Part], topics: &Topics) -> Choice {
    let mut chooser =
        Chooser { topics, lone_values: Vec::new(), charts: Vec::new(), left_out: Vec::new() };
    let mut pieces = Vec::new();
    gather(test, &mut chooser.lone_values, &mut pieces);

    // Networks come first, since any other list may hold the values of their vertices.
    pieces.retain(|piece| !chooser.take_network(piece));
    pieces.retain(|piece| !chooser.take_vertex_values(piece));
    for piece in &pieces {
        chooser.take(piece);
    }
    if let Some(points) = chooser.lone_points() {
        chooser.add(Chart::Points(points));
    }
    Choice {
        facts: facts(&chooser.lone_values),
        charts: chooser.charts,
        left_out: chooser.left_out,
    }
}

fn has_single_lines(list: &List) -> bool {
    list.iterations.iter().all(|parts| matches!(parts[..], [Part::Line(_)]))
}

/// Sorts parts into lone values and pieces. Blocks of several lines are opened.
fn gather<'a>(parts: &'a [Part], lone_values: &mut Vec<&'a Value>, pieces: &mut Vec<Piece<'a>>) {
    for part in parts {
        match part {
            Part::Value(value) if value.is_string => match pieces.last_mut() {
                Some(Piece::Strings(strings)) => strings.push(value),
                _ => pieces.push(Piece::Strings(vec![value])),
            },
            Part::Value(value) => lone_values.push(value),
            Part::Line(items) => {
                for item in items {
                    match item {
                        Part::List(list) => pieces.push(Piece::Array(list)),
                        _ => gather(std::slice::from_ref(item), lone_values, pieces),
                    }
                }
            }
            Part::List(list) if has_single_lines(list) => pieces.push(Piece::Rows(list)),
            Part::List(list) => {
                for block in &list.iterations {
                    gather(block, lone_values, pieces);
                }
            }
            Part::Graph(graph) => pieces.push(Piece::Graph(graph)),
        }
    }
}

impl<'a> Piece<'a> {
    /// The piece as a table. Rows that hold arrays are a grid instead, unless each is a plain pair.
    fn table(&self) -> Option<Table<'a>> {
        let (Self::Array(list) | Self::Rows(list)) = self else { return None };
        let is_pair = |array: &List| array.counted_by.is_none() && array.iterations.len() == 2;
        let has_array = |parts: &[Part]| {
            parts.iter().any(|part| matches!(part, Part::List(array) if !is_pair(array)))
        };
        let is_grid = list.iterations.iter().any(|parts| match &parts[..] {
            [Part::Line(items)] => has_array(items),
            items => has_array(items),
        });
        if is_grid { None } else { Table::of(list) }
    }
}

impl Chooser<'_> {
    fn integer_named(&self, name: &str) -> Option<i64> {
        let is_named = |value: &&&Value| value.name.as_deref() == Some(name);
        integer(self.lone_values.iter().rfind(is_named)?)
    }

    /// Adds a chart. Lists of points that follow each other share one plane.
    fn add(&mut self, chart: Chart) {
        match (self.charts.last_mut(), chart) {
            (Some(Chart::Points(earlier)), Chart::Points(points)) => earlier.add(points),
            (_, chart) => self.charts.push(chart),
        }
    }

    fn has_network(&self) -> bool {
        self.charts.iter().any(|chart| matches!(chart, Chart::Network(_)))
    }

    /// Whether some column holds vertices of a network that has been found.
    fn is_about_vertices(&self, table: &Table) -> bool {
        let limits: Vec<_> = (0..table.width()).filter_map(|column| table.limit(column)).collect();
        self.charts.iter().any(|chart| match chart {
            Chart::Network(Network { counted_by: Some(name), .. }) => {
                limits.contains(&name.as_str())
            }
            _ => false,
        })
    }

    /// Adds the piece as a network, and returns whether it is one.
    fn take_network(&mut self, piece: &Piece) -> bool {
        let network = match piece {
            Piece::Graph(graph) => Some(self.stated_graph(graph)),
            _ => piece.table().and_then(|table| self.network(&table)),
        };
        let Some(network) = network else { return false };
        if network.vertex_count() > 0 {
            self.charts.push(Chart::Network(network));
        }
        true
    }

    fn network(&self, table: &Table) -> Option<Network> {
        // Pairs of vertices after a graph are questions about it. A parent and a weight can look like
        // an edge, but they seldom have the same bound.
        let may_be_edges = table.width() >= 2
            && !self.has_network()
            && (self.topics.is_requested(Topic::Graph) || self.may_be_edges(table));
        if !may_be_edges {
            self.parents(table)
        } else if table.limit(0) == table.limit(1) {
            self.pairs(table).or_else(|| self.parents(table))
        } else {
            self.parents(table).or_else(|| self.pairs(table))
        }
    }

    /// Whether pairs of indices are more likely edges than anything else.
    fn may_be_edges(&self, table: &Table) -> bool {
        let is_other_kind_requested = [Topic::Points, Topic::Intervals, Topic::Grid]
            .into_iter()
            .any(|topic| self.topics.is_requested(topic));
        if is_other_kind_requested || table.is_of_queries() || self.named_intervals(table).is_some()
        {
            return false;
        }
        let is_other_kind = table.list.has_choices
            || self.points(table).is_some()
            || self.rising_intervals(table).is_some()
            || self.cells(table).is_some();
        let is_on_plane = self.topics.has(Topic::Points) && table.limit(1).is_none();
        !is_other_kind || (self.topics.has(Topic::Graph) && !is_on_plane)
    }

    /// Writes a piece beside the vertices of the only network, and returns whether it belongs there.
    fn take_vertex_values(&mut self, piece: &Piece) -> bool {
        let (counted_by, names, columns): (_, _, Vec<Vec<String>>) = match (piece, piece.table()) {
            (Piece::Strings(strings), _) if strings.len() == 1 => {
                let characters = strings[0].text.chars().map(String::from).collect();
                (strings[0].high_names.first(), strings[0].name.clone(), vec![characters])
            }
            (_, Some(table)) => {
                let column = |index| table.column(index).map(label).collect();
                let columns = (0..table.width()).map(column).collect();
                (table.list.counted_by.as_ref(), table.names_from(0), columns)
            }
            _ => return false,
        };
        let [Chart::Network(network)] = &mut self.charts[..] else { return false };
        if counted_by != network.counted_by.as_ref()
            || columns[0].len() != network.vertex_count()
            || network.values.len() + columns.len() > MOST_VERTEX_VALUES
        {
            return false;
        }
        network.value_names.push(names.unwrap_or("a list's values".into()));
        network.values.extend(columns);
        true
    }

    fn take(&mut self, piece: &Piece) {
        match (piece, piece.table()) {
            (Piece::Graph(_), _) => {}
            (Piece::Strings(strings), _) => {
                if strings.iter().any(|string| !string.text.is_empty()) {
                    self.charts.push(Chart::Grid(grids::of_strings(strings)));
                }
            }
            (Piece::Array(list) | Piece::Rows(list), _) if list.iterations.is_empty() => {}
            (Piece::Rows(list), _) if list.has_choices => {
                self.left_out
                    .push(format!("{} of several kinds", count(list.iterations.len(), "line")));
            }
            (Piece::Array(_), Some(table)) if table.width() == 1 && table.numbers(0).is_none() => {
                self.charts.push(Chart::Grid(grids::of_words(&table)));
            }
            (_, Some(table)) => self.table(&table),
            (Piece::Array(list) | Piece::Rows(list), None) => {
                let rows: Vec<_> = list.iterations.iter().map(|parts| values_in(parts)).collect();
                self.charts.push(Chart::Grid(grids::of_rows(&rows)));
            }
        }
    }

    fn table(&mut self, table: &Table) {
        let is_about_vertices = self.is_about_vertices(table);
        if !is_about_vertices && let Some(chart) = self.chart_of_pairs(table) {
            return self.add(chart);
        }
        // Bars would suggest that an index is an amount.
        if table.width() > 1 && (is_about_vertices || table.is_of_queries()) {
            let lines = count(table.rows.len(), "line");
            return self.left_out.push(format!("{lines} of queries"));
        }
        let columns: Option<Vec<_>> =
            (0..table.width()).map(|column| table.numbers(column)).collect();
        let Some(columns) = columns.filter(|all| all.len() <= MOST_COLUMNS_OF_BARS) else {
            return self.charts.push(Chart::Grid(grids::of_table(table)));
        };
        for (column, values) in columns.into_iter().enumerate() {
            let name = match table.name(column) {
                Some(name) => Some(name.to_owned()),
                None => (table.width() > 1).then(|| format!("column {}", column + 1)),
            };
            self.charts.push(Chart::Bars(Bars { name, values }));
        }
    }

    /// Takes two columns of a table as cells, intervals or points.
    fn chart_of_pairs(&self, table: &Table) -> Option<Chart> {
        if table.width() < 2 {
            return None;
        }
        if self.topics.is_requested(Topic::Intervals) {
            return coordinates::intervals_at(table, 0).map(Chart::Intervals);
        }
        if self.topics.is_requested(Topic::Points) {
            return self.points(table).map(Chart::Points);
        }
        let is_bare_pair = table.width() == 2
            && table.name(0).is_none()
            && table.limit(0).is_none()
            && self.topics.allows(Topic::Points);
        if let Some(intervals) = self.named_intervals(table) {
            Some(Chart::Intervals(intervals))
        } else if let Some(grid) = self.cells(table) {
            Some(Chart::Grid(grid))
        } else if let Some(points) = self.points(table) {
            Some(Chart::Points(points))
        } else if let Some(intervals) = self.rising_intervals(table) {
            Some(Chart::Intervals(intervals))
        } else if is_bare_pair {
            self.points_at(table, 0).map(Chart::Points)
        } else {
            None
        }
    }
}
