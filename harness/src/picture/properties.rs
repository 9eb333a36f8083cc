//! Draws generated inputs, and checks the SVG as a viewer would read it.

use proptest::prelude::*;
use roxmltree::{Document, Node};

use super::geometry::{Point, Rect, point};
use super::{Heading, Topics, draw};
use crate::process::Cancel;
use crate::settings::Snippet;
use crate::shape::{InputSize, Shape};

/// `V` stands for a range of values.
const SHAPES: [&str; 17] = [
    "n: 1..=30\ntree(n)",
    "n: 1..=30\na: [V; n]\ntree(n; V, V)",
    "n: 2..=30\nrepeat i in 2..=n { 1..i, V }\nstring(\"01\"; n)",
    "n: 2..=9, m: 0..=min(16, n*(n-1)/2)\ngraph(n, m; V)\n[V; n]",
    "n: 2..=7, m: n*(n-1)/2\ngraph(n, m; V)",
    "n: 1..=6, m: 0..=14\nmulti looped digraph(n, m; V)\n[V; n]",
    "n: 1..=2, m: 0..=14\nmulti looped graph(n, m; V)",
    "h: 1..=9, w: 1..=9\nrepeat h { [V; w] }",
    "h: 1..=9, w: 1..=9\nrepeat h { string(\".#<&树\"; w) }\nrepeat 5 { 1..=h, 1..=w, V }",
    "s: string(\"a-z\"; 1..=200)\nother: string(\"ab\"; 1..=200)",
    "n: 1..=40\nrepeat n { x: V, y: V }",
    "n: 3..=12\nrepeat n { x: V, y: 0..=3, V } # polygon\nrepeat 4 { V, V }",
    "n: 1..=12\nrepeat n { x: real(-9..=9; 17), y: real(0..=1; 2) }",
    "n: 1..=30\nrepeat n { l: V, l..=9e18, V }",
    "n: 1..=100\n[V; n]",
    "n: 1..=9\nrepeat n { string(\"a-z\"; 1..=40), V, V }",
    "t: 1..=5\nrepeat t {\nn: 1..=9, k: V\n[V; n]\npermutation(n)\n}",
];
const RANGES: [&str; 5] =
    ["0..=3", "-99..=99", "1..=1e9", "-1e18..=1e18", "999999999999999990..=1e18"];

fn number(node: Node, attribute: &str) -> f64 {
    node.attribute(attribute).unwrap().parse().unwrap()
}

/// How far the groups round an element move it.
fn shift_of(node: Node) -> Point {
    let mut shift = Point::default();
    for transform in node.ancestors().filter_map(|group| group.attribute("transform")) {
        let (x, y) = transform["translate(".len()..transform.len() - 1].split_once(' ').unwrap();
        shift = shift + point(x.parse().unwrap(), y.parse().unwrap());
    }
    shift
}

/// The box of a text in a monospaced font, whose characters are 0.6 of its size wide.
fn box_of(text: Node) -> Rect {
    let size = number(text, "font-size");
    let width = unicode_width::UnicodeWidthStr::width(text.text().unwrap()) as f64 * size * 0.6;
    let left = match text.attribute("text-anchor") {
        Some("middle") => number(text, "x") - width / 2.0,
        Some("end") => number(text, "x") - width,
        _ => number(text, "x"),
    };
    Rect::at(shift_of(text) + point(left, number(text, "y") - 0.8 * size), point(width, size))
}

proptest! {
    #![proptest_config(crate::seeded(600))]

    #[test]
    fn labels_are_on_the_page_and_do_not_overlap(
        shape in prop::sample::select(&SHAPES[..]),
        range in prop::sample::select(&RANGES[..]),
        size in prop::sample::select(&[2, 5, 12, 100][..]),
        seed in any::<u64>(),
    ) {
        let text = shape.replace('V', range);
        let shape = Shape::parse(&Snippet { text: text.clone(), ..Snippet::default() }).unwrap();
        let input = shape.generate(seed, InputSize::new(size, 64), &Cancel::default()).unwrap().text;
        let parts = shape.parts_of(&input).unwrap();
        let heading = Heading { title: "p / 1", origin: "written" };
        let svg = draw(&parts, &Topics::of(None, Some(&text)), &heading).unwrap().svg;

        let document = Document::parse(&svg).unwrap();
        let root = document.root_element();
        let page = Rect::at(Point::default(), point(number(root, "width"), number(root, "height")));
        prop_assert!(page.size().x < 6000.0 && page.size().y < 6000.0);
        let texts: Vec<_> = root.descendants().filter(|node| node.has_tag_name("text")).collect();
        let boxes: Vec<_> = texts.iter().map(|&text| box_of(text)).collect();
        for (index, &own) in boxes.iter().enumerate() {
            prop_assert!(page.union(own).size() == page.size(), "{:?} is cut off", texts[index].text());
            let other = boxes[..index].iter().position(|other| other.overlaps(own));
            let other = other.map(|other| texts[other].text());
            prop_assert!(other.is_none(), "{:?} overlaps {other:?}", texts[index].text());
        }
    }
}
