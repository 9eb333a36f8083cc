//! Sets figures out on a page, with a card for each test, and writes the SVG document.
//!
//! The page paints its own background. Its text is thus legible even where the viewer's theme is
//! not the one that `prefers-color-scheme` reports.

use super::Figure;
use super::canvas::Canvas;
use super::geometry::{Point, Rect, point};
use super::text::{Font, escape};

const STYLE: &str = include_str!("style.css");
const MARGIN: f64 = 14.0;
/// The space within a card, round what it holds.
const PADDING: f64 = 16.0;
const CARD_GAP: f64 = 10.0;
/// Cards stand side by side up to this width.
const ROW_WIDTH: f64 = 760.0;
/// A text is not broken into lines that are narrower than this.
const LEAST_TEXT_WIDTH: f64 = 290.0;
const LEAST_CAPTION_WIDTH: f64 = 330.0;

pub struct Page<'a> {
    pub title: &'a str,
    pub description: &'a str,
    /// The values that come before the tests.
    pub facts: String,
    pub cards: Vec<Card>,
    /// The sentences at the foot of the page.
    pub remarks: Vec<String>,
}

/// The figures of one test.
pub struct Card {
    pub title: Option<String>,
    /// The values that are in no list, such as "n = 5, k = 2".
    pub facts: String,
    pub figures: Vec<Figure>,
    /// The lists that have no figure.
    pub left_out: Vec<String>,
}

impl Page<'_> {
    pub fn into_svg(self) -> String {
        let cards = framed(self.cards.into_iter().map(Card::draw).collect());
        let width = cards.size().x.max(LEAST_TEXT_WIDTH);
        let mut content = Canvas::paragraph(Font::TITLE, self.title, width);
        content.append(3.0, Canvas::paragraph(Font::REMARK, &self.facts, width));
        content.append(10.0, cards);
        content.append(10.0, Canvas::paragraph(Font::REMARK, &self.remarks.join(" "), width));

        let size = whole_pixels(content.size() + point(MARGIN, MARGIN) * 2.0);
        let mut page = Canvas::default();
        page.rect(Rect::at(Point::default(), size), 10.0, "page");
        page.paste(point(MARGIN, MARGIN), content);
        let Point { x: width, y: height } = size;
        format!(
            "<svg xmlns=\"http://www.w3.org/2000/svg\" role=\"img\" \
             width=\"{width}\" height=\"{height}\" viewBox=\"0 0 {width} {height}\">\n\
             <title>{}</title>\n<desc>{}</desc>\n<style>\n{STYLE}</style>\n{}</svg>\n",
            escape(self.title),
            escape(self.description),
            page.into_elements(),
        )
    }
}

impl Card {
    /// Draws what the card holds, with no frame.
    fn draw(self) -> Canvas {
        let widths = self.figures.iter().map(|figure| figure.canvas.size().x);
        let width = widths.fold(LEAST_TEXT_WIDTH, f64::max);
        let heading = match self.title {
            Some(title) if self.facts.is_empty() => title,
            Some(title) => format!("{title} · {}", self.facts),
            None => self.facts,
        };
        let mut canvas = Canvas::paragraph(Font::REMARK, &heading, width);
        let mut gap = 6.0;
        for figure in self.figures {
            let caption_width = width.max(LEAST_CAPTION_WIDTH);
            canvas.append(gap, Canvas::paragraph(Font::CAPTION, &figure.caption, caption_width));
            canvas.append(3.0, Canvas::paragraph(Font::REMARK, &figure.remarks.join("; "), width));
            canvas.append(12.0, figure.canvas);
            gap = 20.0;
        }
        for list in self.left_out {
            let remark = format!("not drawn: {list}");
            canvas.append(12.0, Canvas::paragraph(Font::REMARK, &remark, width));
        }
        canvas
    }
}

/// Puts a frame round the contents of each card. The cards form a table, as wide as `ROW_WIDTH` allows.
fn framed(contents: Vec<Canvas>) -> Canvas {
    let padding = point(PADDING, PADDING);
    let sizes: Vec<_> =
        contents.iter().map(|content| whole_pixels(content.size() + padding * 2.0)).collect();
    let widest = sizes.iter().map(|size| size.x).fold(0.0, f64::max);
    let columns = (((ROW_WIDTH + CARD_GAP) / (widest + CARD_GAP)) as usize).max(1);
    let width = if sizes.len() == 1 { widest.max(LEAST_TEXT_WIDTH) } else { widest };

    let mut table = Canvas::default();
    let mut contents = contents.into_iter();
    let mut top = 0.0;
    for row in sizes.chunks(columns) {
        let height = row.iter().map(|size| size.y).fold(0.0, f64::max);
        for (column, content) in contents.by_ref().take(row.len()).enumerate() {
            let corner = point(column as f64 * (width + CARD_GAP), top);
            table.rect(Rect::at(corner, point(width, height)).grown(-0.5), 8.0, "card");
            table.paste(corner + padding, content);
        }
        top += height + CARD_GAP;
    }
    table
}

fn whole_pixels(size: Point) -> Point {
    point(size.x.ceil(), size.y.ceil())
}
