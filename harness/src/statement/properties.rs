//! The reader has to take any text at all.

use proptest::prelude::*;

use super::Statement;
use crate::process::Cancel;
use crate::settings::Snippet;
use crate::shape::{InputSize, Shape};

/// The pieces that statements are made of, in all the formats.
const PIECES: &[&str] = &[
    "\n## Input\n",
    "\nConstraints\n",
    "\nOutput\n",
    "\n```input1\n",
    "\n```\n",
    "\n",
    "\n",
    "\n> ",
    " ",
    "$",
    "$",
    "$N$ ",
    "$A_1$ $A_2$ $\\dots$ $A_N$",
    "$\\vdots$",
    "$1 \\le N \\le 9$",
    "$0 \\le A_i < N$",
    "1≤ai≤105",
    "\\frac{",
    "}",
    "{",
    "_",
    "^",
    "|",
    "(",
    ")",
    ",",
    ".",
    "…",
    "`",
    "<",
    "\\le",
    "\\sum",
    "é",
    "N",
    "2",
    "99999999999999999999",
    "<pre>",
    "<var>",
    "</var>",
    "<math>",
    "<msup>",
    "</math>",
    "\\section{Input}",
    "\\texttt{",
    "The first line contains ",
    " integers ",
    " lines ",
    " string ",
    " is a permutation",
    " the sum of ",
    " at most ",
    " between ",
    " and ",
    " or ",
    " a tree",
    " distinct ",
    "If ",
    " then ",
    "$A_i = -1$",
    "$A_{i+1} \\neq A_i$",
    "$A_{11}$",
    "$A_{1,N}$",
    "$A_N = 1$",
    "There is exactly one `#`",
    " query of type 2",
    " is prime",
    " first character ",
];

proptest! {
    #![proptest_config(crate::seeded(1500))]

    #[test]
    fn any_text_gives_a_reason_or_a_shape_that_accepts_its_own_inputs(
        pieces in prop::collection::vec(prop::sample::select(PIECES), 0..30),
        is_framed: bool,
    ) {
        let frame = if is_framed { "Constraints\n$1 \\le N, A_i \\le 9$\nInput\n$N$\n" } else { "" };
        let statement = Statement::parse(&format!("{frame}{}", pieces.concat()));
        prop_assert!(statement.settings().parse::<toml::Table>().is_ok());
        match statement.shape(&[]) {
            Err(reason) => prop_assert!(!reason.is_empty()),
            Ok(reading) => {
                let shape = Shape::parse(&Snippet { text: reading.shape, ..Snippet::default() }).unwrap();
                let input = shape.generate(0, InputSize::new(8, 64), &Cancel::default()).unwrap().text;
                prop_assert_eq!(shape.validate(&input[..]).unwrap(), None);
            }
        }
    }
}
