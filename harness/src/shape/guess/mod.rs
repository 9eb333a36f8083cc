//! Guesses a shape from sample inputs: first the simplest outline that reads them all, then for each
//! place in it the narrowest description of what was seen there.

mod describe;
mod outline;
mod search;
mod values;

use super::{Scale, Shape};
use crate::process::Cancel;
use crate::settings::Snippet;
use outline::Line;

/// The text of a shape that accepts every sample and can make inputs.
pub fn guess(samples: &[String]) -> Option<String> {
    let lines: Vec<Vec<Line>> = samples.iter().map(|sample| outline::lines(sample)).collect();
    let (outline, seen) = search::simplest(&lines)?;
    let text = describe::shape(&outline, &seen);
    let shape = Shape::parse(&Snippet { text: text.clone(), ..Snippet::default() }).ok()?;
    let fits = samples.iter().all(|sample| matches!(shape.check(sample.as_bytes()), Ok(None)));
    (fits && shape.generate(0, Scale::new(Scale::TINY, 64), &Cancel::default()).is_ok())
        .then_some(text)
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    #[test]
    fn usual_inputs_are_recognised() {
        let samples: [&[&str]; 18] = [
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
        ];
        let guesses = samples.map(|inputs| {
            let inputs: Vec<_> = inputs.iter().map(|&input| input.to_owned()).collect();
            format!("{inputs:?}\n{}", guess(&inputs).unwrap_or_default())
        });
        insta::assert_snapshot!(guesses.join("\n"));
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn a_guess_accepts_the_inputs_that_it_makes(
            samples in prop::collection::vec("(([0-4]|-1|[ab#'-]{1,3}|0\\.5|9223372036854775807) ?){0,4}(\n([0-4] ){0,4}){0,5}", 1..3),
            seed in 0..100u64,
        ) {
            let Some(text) = guess(&samples) else { return Ok(()) };
            let shape = Shape::parse(&Snippet { text: text.clone(), ..Snippet::default() }).unwrap();
            let input = shape.generate(seed, Scale::new(8, 64), &Cancel::default()).unwrap().text;
            prop_assert_eq!(shape.check(&input[..]).unwrap(), None, "{}", text);
        }
    }
}
