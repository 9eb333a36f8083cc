//! Checks an input against a shape. Lines matter; the amount of blank space within one does not.

use std::collections::HashSet;
use std::io::{self, BufRead};

use super::edges::Graph;
use super::scope::Scope;
use super::{Array, Block, Edges, Item, Mistake, Number, Shape, Statement};
use crate::message::clip;

/// The line of the input, and what is wrong there.
struct Violation(usize, String);

type Checked<T = ()> = Result<T, Violation>;

impl Shape {
    /// What the input breaks, if anything.
    pub fn check(&self, input: impl BufRead) -> io::Result<Option<String>> {
        let mut reader = Reader {
            input,
            scope: Scope::new(self),
            lines: Vec::new(),
            forgotten: 0,
            next: 0,
            column: 0,
            choices: 0,
            error: None,
        };
        let checked = reader.block(&self.body).and_then(|()| reader.end());
        reader.error.map_or_else(
            || Ok(checked.err().map(|Violation(line, cause)| format!("line {line}: {cause}"))),
            Err,
        )
    }
}

struct Reader<'a, R> {
    input: R,
    scope: Scope<'a>,
    /// The lines that an open choice may still go back to, and how many came before them.
    lines: Vec<String>,
    forgotten: usize,
    /// The number of the current line, which is also the index of the next.
    next: usize,
    column: usize,
    /// How many choices are open.
    choices: usize,
    error: Option<io::Error>,
}

impl<'a, R: BufRead> Reader<'a, R> {
    fn block(&mut self, block: &'a Block) -> Checked {
        let entered = self.scope.enter(block);
        block.statements.iter().try_for_each(|statement| self.statement(statement))?;
        self.scope.leave(entered).map_err(|mistake| self.broken(mistake))
    }

    fn statement(&mut self, statement: &'a Statement) -> Checked {
        match statement {
            Statement::Line(items) => {
                self.line(|reader| items.iter().try_for_each(|item| reader.item(item)))
            }
            Statement::Repeat { count, body, place } => {
                for _ in
                    0..self.scope.length(count, *place).map_err(|mistake| self.broken(mistake))?
                {
                    let before = self.next;
                    self.block(body)?;
                    // A body that needs no line will need none the next time either.
                    if self.next == before {
                        break;
                    }
                }
                Ok(())
            }
            Statement::Choose(choices) => self.choice(choices),
            Statement::Edges(edges) => self.edges(edges),
        }
    }

    /// The first that fits. If none does, the complaint of the one that got furthest.
    fn choice(&mut self, choices: &'a [Block]) -> Checked {
        let (start, scope) = (self.next, self.scope.clone());
        let mut failures = Vec::new();
        self.choices += 1;
        let fits = choices.iter().any(|choice| {
            (self.next, self.scope) = (start, scope.clone());
            self.block(choice)
                .map_err(|violation| failures.push(((self.next, self.column), violation)))
                .is_ok()
        });
        self.choices -= 1;
        let furthest =
            failures.into_iter().rev().max_by_key(|(reached, _)| *reached).filter(|_| !fits);
        furthest.map_or(Ok(()), |(_, violation)| Err(violation))
    }

    fn item(&mut self, item: &Item) -> Checked {
        match item {
            Item::Number(number) => self.number(number).map(drop),
            Item::Word(words) => {
                let wanted = words.join(" or ");
                let word = self.token(&wanted)?;
                self.require(words.contains(&word), || {
                    format!("expected {wanted}, found {}", short(&word))
                })
            }
            Item::Array(array) => self.array(array),
            Item::String { alphabet, length } => {
                let (low, high) =
                    self.scope.bounds(length).map_err(|mistake| self.broken(mistake))?;
                let is_absent = high == 0 || low == 0 && self.rest().is_empty();
                let word = if is_absent { String::new() } else { self.token("a string")? };
                let stray = word.chars().find(|c| !alphabet.contains(c)).map(String::from);
                self.require(stray.is_none(), || {
                    format!(
                        "`{}` is not in the string's alphabet",
                        short(&stray.unwrap_or_default())
                    )
                })?;
                self.within(length, word.chars().count() as i128, "the length ").map(drop)
            }
        }
    }

    fn array(&mut self, array: &Array) -> Checked {
        let length = self
            .scope
            .length(&array.length, array.element.place)
            .map_err(|mistake| self.broken(mistake))?;
        let (mut seen, mut previous) = (HashSet::new(), i64::MIN);
        for index in 0..length {
            self.require(!self.rest().is_empty(), || {
                format!("expected {length} numbers of `{}`, found {index}", array.element.text)
            })?;
            let value = self.number(&array.element)?;
            self.require(!array.is_sorted || previous <= value, || {
                format!("{value} comes after {previous}, but the array is sorted")
            })?;
            self.require(!array.is_distinct || seen.insert(value), || {
                format!("{value} is repeated, but the values are distinct")
            })?;
            previous = value;
        }
        Ok(())
    }

    fn edges(&mut self, edges: &Edges) -> Checked {
        let (first, last) =
            self.scope.bounds(&edges.vertices).map_err(|mistake| self.broken(mistake))?;
        let count = self
            .scope
            .length(&edges.count, edges.vertices.place)
            .map_err(|mistake| self.broken(mistake))?;
        let vertices = usize::try_from(last.saturating_sub(first).saturating_add(1)).unwrap_or(0);
        self.require(vertices <= 10 * super::MOST_VALUES, || {
            format!("{vertices} vertices are too many to check")
        })?;
        let mut graph = Graph::new(vertices, count);
        for _ in 0..count {
            self.line(|reader| {
                let (a, b) = (reader.number(&edges.vertices)?, reader.number(&edges.vertices)?);
                reader.require(graph.add(((a - first) as usize, (b - first) as usize)), || {
                    format!("the edge {a} {b} is a loop or a repeat")
                })?;
                edges.weight.iter().try_for_each(|weight| reader.number(weight).map(drop))
            })?;
        }
        self.require(!edges.is_connected || graph.components <= 1, || {
            format!("the edges up to here leave {} parts unconnected", graph.components)
        })
    }

    fn number(&mut self, number: &Number) -> Checked<i64> {
        let token = self.token(&format!("`{}`", number.text))?;
        let value = token.parse::<i128>().ok().filter(|value| value.to_string() == token);
        let value = value.ok_or_else(|| {
            Violation(
                self.next,
                format!("expected an integer for `{}`, found {}", number.text, short(&token)),
            )
        })?;
        self.within(number, value, "")
    }

    fn within(&mut self, number: &Number, value: i128, subject: &str) -> Checked<i64> {
        let (low, high) = self.scope.bounds(number).map_err(|mistake| self.broken(mistake))?;
        self.require(value >= low.into(), || {
            format!("{subject}{value} is below {low}, the least for `{}`", number.text)
        })?;
        self.require(value <= high.into(), || {
            format!("{subject}{value} is above {high}, the most for `{}`", number.text)
        })?;
        self.scope.bind(number, value as i64);
        Ok(value as i64)
    }

    fn line(&mut self, read: impl FnOnce(&mut Self) -> Checked) -> Checked {
        let exists = self.advance();
        self.require(exists, || "the input has ended, but the shape goes on".into())?;
        read(self)?;
        self.require(self.rest().is_empty(), || {
            format!("expected the end of the line, found {}", short(self.rest()))
        })
    }

    fn end(&mut self) -> Checked {
        while self.advance() {
            self.require(self.rest().is_empty(), || {
                format!("expected the end of the input, found {}", short(self.rest()))
            })?;
        }
        Ok(())
    }

    /// Moves to the next line, and says whether there is one.
    fn advance(&mut self) -> bool {
        if self.choices == 0 {
            self.lines.drain(..(self.next - self.forgotten).min(self.lines.len()));
            self.forgotten = self.next;
        }
        (self.next, self.column) = (self.next + 1, 0);
        if self.next > self.forgotten + self.lines.len() {
            let mut line = Vec::new();
            match self.input.read_until(b'\n', &mut line) {
                Ok(0) => return false,
                Ok(_) => self.lines.push(String::from_utf8_lossy(&line).into_owned()),
                Err(error) => {
                    self.error = Some(error);
                    return false;
                }
            }
        }
        true
    }

    fn rest(&self) -> &str {
        self.lines[self.next - 1 - self.forgotten][self.column..].trim_ascii_start()
    }

    fn token(&mut self, wanted: &str) -> Checked<String> {
        let rest = self.rest();
        let token = rest.split_ascii_whitespace().next().map(String::from);
        let token = token.ok_or_else(|| {
            Violation(self.next, format!("expected {wanted}, found the end of the line"))
        })?;
        self.column = self.lines[self.next - 1 - self.forgotten].len() - rest.len() + token.len();
        Ok(token)
    }

    fn require(&self, holds: bool, cause: impl FnOnce() -> String) -> Checked {
        if holds { Ok(()) } else { Err(Violation(self.next, cause())) }
    }

    fn broken(&self, mistake: Mistake) -> Violation {
        Violation(
            self.next,
            format!("{} (line {} of the settings)", mistake.cause, mistake.place.line),
        )
    }
}

fn short(text: &str) -> String {
    clip(text.trim_end(), 30)
}
