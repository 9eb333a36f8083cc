//! A surface to draw on. It has no fixed size, and remembers where its labels are.

use super::geometry::{Point, Rect, point, rounded};
use super::text::{Font, escape};
use crate::units::Bytes;

/// The least space between two labels.
const LABEL_GAP: f64 = 2.0;

/// Which part of a text stands at its position. The text is always centred vertically.
#[derive(Clone, Copy)]
pub enum Anchor {
    Start,
    Middle,
    End,
}

/// SVG elements, each drawn over the earlier ones. A `class` names rules in `style.css`.
#[derive(Default)]
pub struct Canvas {
    elements: String,
    bounds: Option<Rect>,
    /// The places that a label may not cover.
    taken: Vec<Rect>,
    /// The centre and the radius of each circle, which a label may not cover either.
    circles: Vec<(Point, f64)>,
    /// The lines that a label had better not cover.
    strokes: Vec<(Point, Point)>,
}

impl Canvas {
    pub fn size(&self) -> Point {
        self.bounds.unwrap_or_default().size()
    }

    pub fn svg_length(&self) -> Bytes {
        Bytes(self.elements.len() as u64)
    }

    pub fn into_elements(self) -> String {
        self.elements
    }

    fn add(&mut self, element: String, covered: Rect) {
        self.elements += &element;
        self.elements.push('\n');
        self.bounds = Some(self.bounds.map_or(covered, |bounds| bounds.union(covered)));
    }

    pub fn rect(&mut self, rect: Rect, corner_radius: f64, class: &str) {
        let element = format!(
            r#"<rect class="{class}" x="{}" y="{}" width="{}" height="{}" rx="{corner_radius}"/>"#,
            rounded(rect.min.x),
            rounded(rect.min.y),
            rounded(rect.size().x),
            rounded(rect.size().y),
        );
        self.add(element, rect);
    }

    /// Draws a circle, which no later label will cover.
    pub fn circle(&mut self, centre: Point, radius: f64, class: &str) {
        let element = format!(
            r#"<circle class="{class}" cx="{}" cy="{}" r="{}"/>"#,
            rounded(centre.x),
            rounded(centre.y),
            rounded(radius),
        );
        let covered = Rect::around(centre, point(radius, radius) * 2.0);
        self.circles.push((centre, radius));
        self.add(element, covered);
    }

    /// Draws a path, given as SVG's commands and as points that follow its course closely.
    pub fn path(&mut self, commands: &str, course: &[Point], class: &str) {
        let pieces = course.windows(2).map(|pair| Rect::spanning(pair[0], pair[1]));
        let covered = pieces.reduce(Rect::union).unwrap_or_default();
        self.add(format!(r#"<path class="{class}" d="{commands}"/>"#), covered);
    }

    pub fn line(&mut self, from: Point, to: Point, class: &str) {
        self.path(&format!("M{from}L{to}"), &[from, to], class);
    }

    pub fn polygon(&mut self, corners: &[Point], class: &str) {
        let texts: Vec<_> = corners.iter().map(Point::to_string).collect();
        self.path(&format!("M{}Z", texts.join("L")), corners, class);
    }

    /// Keeps later labels out of a place.
    pub fn reserve(&mut self, place: Rect) {
        self.taken.push(place);
    }

    /// Asks later labels to keep off the line through these points, if they can.
    pub fn keep_clear(&mut self, course: &[Point]) {
        self.strokes.extend(course.windows(2).map(|pair| (pair[0], pair[1])));
    }

    pub fn text(&mut self, at: Point, anchor: Anchor, font: Font, text: &str) {
        let size = font.measure(text);
        let (attribute, to_centre) = match anchor {
            Anchor::Start => ("", size.x / 2.0),
            Anchor::Middle => (r#" text-anchor="middle""#, 0.0),
            Anchor::End => (r#" text-anchor="end""#, -size.x / 2.0),
        };
        let class = if font.class.is_empty() {
            String::new()
        } else {
            format!(r#" class="{}""#, font.class)
        };
        // Not every viewer knows `dominant-baseline`, so the baseline is placed here.
        let element = format!(
            r#"<text{class} x="{}" y="{}" font-size="{}"{attribute}>{}</text>"#,
            rounded(at.x),
            rounded(at.y + font.size * 0.35),
            font.size,
            escape(text),
        );
        let covered = Rect::around(at + point(to_centre, 0.0), size);
        self.taken.push(covered);
        self.add(element, covered);
    }

    /// Writes a label on a plate, which hides the lines below it.
    pub fn plate(&mut self, centre: Point, font: Font, text: &str) {
        let plate = Rect::around(centre, plate_size(font, text));
        self.rect(plate, 5.0, "plate");
        self.taken.push(plate);
        self.text(centre, Anchor::Middle, font, text);
    }

    /// Writes a label in the best free place outside a circle. If the places next to it are taken,
    /// the label goes further out, with a line that leads to it.
    pub fn label_beside(&mut self, centre: Point, radius: f64, font: Font, text: &str) {
        // These are sixteenths of a turn, from the best direction to the worst.
        const DIRECTIONS: [usize; 16] = [2, 14, 6, 10, 0, 4, 8, 12, 1, 3, 5, 7, 9, 11, 13, 15];
        const RING_WIDTH: f64 = 12.0;
        let size = font.measure(text);
        for ring in 0.. {
            let distance = radius + 1.5 * LABEL_GAP + f64::from(ring) * RING_WIDTH;
            let places = DIRECTIONS.map(|step| {
                let direction = Point::around(step, DIRECTIONS.len());
                // The label touches the ring with a corner, or else with the middle of a side.
                let side = |share: f64| if share == 0.0 { 0.0 } else { share.signum() / 2.0 };
                let outwards = point(side(direction.x) * size.x, side(direction.y) * size.y);
                Rect::around(centre + direction * distance + outwards, size)
            });
            let free = places.into_iter().filter(|&place| self.is_free(place));
            let Some(place) = free.min_by_key(|&place| self.strokes_through(place)) else {
                continue;
            };
            if ring > 0 {
                let end = place.nearest_to(centre);
                self.line(centre + (end - centre).unit() * radius, end, "leader");
            }
            if self.strokes_through(place) > 0 {
                self.rect(place, 4.0, "plate");
            }
            return self.text(place.centre(), Anchor::Middle, font, text);
        }
    }

    /// Whether a label here would keep its distance from all labels and circles.
    pub fn is_free(&self, place: Rect) -> bool {
        let place = place.grown(LABEL_GAP);
        let is_covered = |&(centre, radius): &(Point, f64)| {
            (place.nearest_to(centre) - centre).length() < radius
        };
        !self.taken.iter().any(|taken| taken.overlaps(place))
            && !self.circles.iter().any(is_covered)
    }

    fn strokes_through(&self, place: Rect) -> usize {
        self.strokes.iter().filter(|&&(from, to)| place.meets_segment(from, to)).count()
    }

    /// Draws another canvas, with its top left corner at a point.
    pub fn paste(&mut self, top_left: Point, other: Self) {
        let Some(bounds) = other.bounds else { return };
        // A whole number of pixels keeps thin lines sharp.
        let shift = top_left - bounds.min;
        let shift = point(shift.x.round(), shift.y.round());
        let element = format!("<g transform=\"translate({shift})\">\n{}</g>", other.elements);
        self.add(element, Rect::at(top_left, bounds.size()));
    }

    /// Sets canvases side by side, and starts a new row where one would pass this width.
    pub fn in_rows(canvases: Vec<Self>, width: f64, gap: f64) -> Self {
        let mut all = Self::default();
        let mut next = Point::default();
        for canvas in canvases {
            let size = canvas.size();
            if next.x > 0.0 && next.x + size.x > width {
                next = point(0.0, all.size().y + gap);
            }
            all.paste(next, canvas);
            next.x += size.x + gap;
        }
        all
    }

    /// Draws another canvas below all that this one holds.
    pub fn append(&mut self, gap: f64, other: Self) {
        let top_left = match self.bounds {
            Some(bounds) => point(bounds.min.x, bounds.max.y + gap),
            None => Point::default(),
        };
        self.paste(top_left, other);
    }

    /// Makes a canvas of some text, in lines of at most this width.
    pub fn paragraph(font: Font, text: &str, width: f64) -> Self {
        let mut canvas = Self::default();
        for (index, line) in font.wrap(text, width).iter().enumerate() {
            canvas.text(point(0.0, index as f64 * font.size * 1.4), Anchor::Start, font, line);
        }
        canvas
    }
}

/// The size of the plate for a label.
pub fn plate_size(font: Font, text: &str) -> Point {
    font.measure(text) + point(6.0, 2.0)
}
