//! Draws an input as SVG. `docs/pictures.md` says what is drawn, and how.
//!
//! 1. `choose` splits the parts of an input into tests, and decides what each list stands for.
//! 2. `network`, `grid`, `points`, `intervals` or `bars` draws it on a `canvas`. A network is drawn
//!    by `tree` or by `graph`.
//! 3. `page` gives each figure its caption, and sets them all out.
//!
//! Labels never overlap. A figure either makes room for its widest label, or asks the canvas for a
//! free place.

mod bars;
mod canvas;
mod choose;
mod geometry;
mod graph;
mod grid;
mod intervals;
mod network;
mod number;
mod page;
mod points;
#[cfg(test)]
mod properties;
mod text;
mod topics;
mod tree;

use crate::shape::Part;
use crate::units::{Bytes, count};
use canvas::Canvas;
use page::Card;
pub use topics::Topics;

/// Only this many of an input's tests are drawn.
const MOST_CARDS: usize = 24;
/// No further test is drawn once the SVG is this long, since a viewer would be slow to show it.
const ENOUGH_SVG: Bytes = Bytes::kib(300);
/// Only this many of a test's lists are drawn.
const MOST_FIGURES: usize = 8;

/// A picture of a case.
pub struct Picture {
    pub svg: String,
    /// One line that says what is shown.
    pub description: String,
}

/// The words round a picture.
pub struct Heading<'a> {
    /// The names of the problem and of the case.
    pub title: &'a str,
    /// Where the shape is from, as the end of a sentence that starts with "the shape is".
    pub origin: &'a str,
}

/// Why an input has no picture.
#[derive(Debug)]
pub enum NoPicture {
    NothingToDraw,
    TooLarge(TooLarge),
}

/// Says how large something is, and how large it may be.
#[derive(Debug)]
pub struct TooLarge(pub String);

impl TooLarge {
    /// Fails if there are more of some things, such as "edges", than a picture can show.
    fn check(amount: usize, most: usize, things: &str) -> Result<(), Self> {
        if amount > most {
            return Err(Self(format!("{amount} {things}, and at most {most} are drawn")));
        }
        Ok(())
    }
}

/// A list of the input, taken as one kind of thing.
enum Chart {
    Network(network::Network),
    Grid(grid::Grid),
    Points(points::Points),
    Intervals(intervals::Intervals),
    Bars(bars::Bars),
}

impl Chart {
    fn draw(&self) -> Result<Figure, TooLarge> {
        match self {
            Self::Network(network) => network.draw(),
            Self::Grid(grid) => grid.draw(),
            Self::Points(points) => points.draw(),
            Self::Intervals(intervals) => intervals.draw(),
            Self::Bars(bars) => bars.draw(),
        }
    }
}

/// A chart that has been drawn.
struct Figure {
    /// What is shown, such as "tree of 5 vertices".
    caption: String,
    /// What the reader has to know to read the figure.
    remarks: Vec<String>,
    canvas: Canvas,
}

/// Puts the name of a list before its caption, if it has one.
fn named(name: Option<&str>, caption: String) -> String {
    match name {
        Some(name) => format!("{name}: {caption}"),
        None => caption,
    }
}

pub fn draw(parts: &[Part], topics: &Topics, heading: &Heading) -> Result<Picture, NoPicture> {
    let tests = choose::Tests::of(parts);
    let mut cards = Vec::new();
    let mut first_refusal = None;
    let mut svg_length = Bytes(0);
    for (index, test) in tests.each.iter().take(MOST_CARDS).enumerate() {
        if svg_length > ENOUGH_SVG {
            break;
        }
        let mut choice = choose::charts(test, topics);
        let mut figures = Vec::new();
        for chart in choice.charts.iter().take(MOST_FIGURES) {
            match chart.draw() {
                Ok(figure) => {
                    svg_length = svg_length + figure.canvas.svg_length();
                    figures.push(figure);
                }
                Err(refusal) => {
                    choice.left_out.push(refusal.0.clone());
                    first_refusal.get_or_insert(refusal);
                }
            }
        }
        if choice.charts.len() > MOST_FIGURES {
            choice.left_out.push(count(choice.charts.len() - MOST_FIGURES, "more list"));
        }
        let title = tests.noun.map(|noun| format!("{noun} {}", index + 1));
        cards.push(Card { title, facts: choice.facts, figures, left_out: choice.left_out });
    }
    let Some(first) = cards.iter().find(|card| !card.figures.is_empty()) else {
        return Err(first_refusal.map_or(NoPicture::NothingToDraw, NoPicture::TooLarge));
    };

    let captions: Vec<_> = first.figures.iter().map(|figure| figure.caption.as_str()).collect();
    let mut contents = captions.join("; ");
    let mut remarks = Vec::new();
    if let (Some(noun), Some(title)) = (tests.noun, &first.title)
        && tests.each.len() > 1
    {
        let all = count(tests.each.len(), noun);
        contents = format!("{all}; in {title}, {contents}");
        if tests.each.len() > cards.len() {
            remarks.push(format!("This shows the first {} of {all}.", cards.len()));
        }
    }
    remarks.push(format!("The shape is {}.", heading.origin));
    let description = format!("{contents} (the shape is {})", heading.origin);
    let facts = choose::facts(&tests.header);
    let page =
        page::Page { title: heading.title, description: &description, facts, cards, remarks };
    Ok(Picture { svg: page.into_svg(), description })
}
