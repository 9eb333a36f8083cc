//! Guesses a shape from sample inputs.
//!
//! 1. `search` finds the simplest `layout` that reads every sample. A layout says only which
//!    numbers count which lines and arrays. `evidence` rejects those that fit by coincidence.
//! 2. `describe` writes the layout as a shape. Each place in it gets the narrowest description of
//!    the values that were seen there, for which `values` looks for patterns.
//! 3. The text is parsed and tried, so a guess that does not work is never shown.

mod describe;
mod evidence;
mod grid;
mod layout;
mod reach;
mod search;
mod values;

use super::{InputSize, Shape};
use crate::process::Cancel;
use crate::settings::Snippet;
use layout::{SampleLine, split_into_words};
pub use reach::Reach;

/// Returns the text of a shape that accepts every sample and can generate inputs, if it finds one.
pub fn guess(samples: &[String], reach: Reach) -> Option<String> {
    let split_samples: Vec<Vec<SampleLine>> =
        samples.iter().map(|sample| split_into_words(sample)).collect();
    let text = match search::simplest_layout(&split_samples) {
        Some((layout, readings)) => describe::write_shape(&layout, &readings, reach),
        None => grid::fixed_grid(&split_samples, reach)?,
    };

    let shape = Shape::parse(&Snippet { text: text.clone(), ..Snippet::default() }).ok()?;
    for sample in samples {
        let is_valid = matches!(shape.validate(sample.as_bytes()), Ok(None));
        if !is_valid {
            return None;
        }
    }
    shape.generate(0, InputSize::new(InputSize::TINY, 64), &Cancel::default()).ok()?;
    Some(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn usual_inputs_are_recognised() {
        let samples: [&[&str]; 29] = [
            &["3\n5 -2 9", "1\n40"],
            &["3\n4 2\n3 1 4 2\n1 1\n1\n5 5\n2 5 4 1 3"],
            &["2 3\n.#.\n##.", "1 4\n#..."],
            &["5\n1 2\n3 1\n3 4\n5 3"],
            &["5 4\n1 2 70\n3 2 10\n3 4 25\n1 3 90"],
            &["6 3\n10 20 20 45 70 99\n1 4\n2 2\n3 6"],
            &["2\n4\n0110\n7\n1011101"],
            &["3\nadd 5 70\nask 4\nadd 90 2"],
            &["2\n3 70 20 90\n1 50"],
            &["6\n1 1 3 2 3"],
            &["15 70\n20 35\n90 41\n0 0"],
            &["2\nab\ncd\n1\nxy\n3\nba\naa\nyx"],
            &["3\n1\n3\n1 2\n3 1\n2\n2 1"],
            &["2\n0.5 -1.25\n3 2.0"],
            &["3\nred green blue", "2\nblack white"],
            &["123456789012345678901234567890\n(()())", "42\n()"],
            &["3 4\n1 2\n2 1\n2 3\n3 1"],
            &["5\n-1 5 -1 2 -1"],
            &["4\n3 10 12 40", "3\n1 25 90"],
            &["cat\ndog", "q\nw"],
            &["2\n7 4 2 5", "3\n3 1 5 4 9 8 12 11"],
            &["3\n14 25\n36", "4\n81 32 63\n24 75\n46"],
            &["4\n70 2 1 4\n15 1 3\n42 3 2 5 6\n9 1 8"],
            &["#.\n..\n.#\n##\n..", "..\n#.\n..\n..\n.#"],
            &["4 4\n1 3\n2 1\n1 3\n4 2", "3 1\n1 2"],
            &["5 6\n3 46 46 4 16\n1 1 26\n2 1 4\n1 2 11\n1 5 8\n2 3 3\n2 2 5"],
            &["3 1\n0 2\n4 1\n2 5\n1 1", "2 2\n1 0\n-2 3\n3 3"],
            &["ROOM204", "ROOM917", "ROOM358"],
            &["Tokyo", "Osaka", "Nara"],
        ];
        let guesses = samples.map(|inputs| {
            let inputs: Vec<_> = inputs.iter().map(|&input| input.to_owned()).collect();
            format!("{inputs:?}\n{}", guess(&inputs, Reach::Samples).unwrap_or_default())
        });
        insta::assert_snapshot!(guesses.join("\n"));
    }

    /// Gives a few short lines of small numbers, with some odd words on the first.
    fn sample() -> impl Strategy<Value = String> {
        "(([0-4]|-1|[ab#'-]{1,3}|0\\.5|9223372036854775807) ?){0,4}(\n([0-4] ){0,4}){0,5}"
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_guess_accepts_the_inputs_that_it_makes(
            samples in prop::collection::vec(sample(), 1..3),
            seed in 0..100u64,
            reach in 0..3usize,
        ) {
            let Some(text) = guess(&samples, [Reach::Samples, Reach::Near, Reach::Far][reach]) else { return Ok(()) };
            let snippet = Snippet { text: text.clone(), ..Snippet::default() };
            let shape = Shape::parse(&snippet).unwrap();
            let input = shape.generate(seed, InputSize::new(8, 64), &Cancel::default()).unwrap().text;
            prop_assert_eq!(shape.validate(&input[..]).unwrap(), None, "{}", text);
        }
    }
}
