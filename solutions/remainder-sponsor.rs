//! And Now, a Remainder from Our Sponsor: decode letters sent as remainders modulo four keys.
//!
//! The keys are pairwise coprime, so by the Chinese remainder theorem the four remainders fix the
//! number. It is found by meeting one key at a time, in O(sum of the keys) for each group.

use std::io::{self, Read};

fn main() -> io::Result<()> {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    let mut numbers = input.split_ascii_whitespace().map(|token| token.parse::<u32>());
    let mut next = || numbers.next().expect("the input ends early").expect("not a number");

    let mut output = String::new();
    for _ in 0..next() {
        let groups = next();
        let keys = [next(), next(), next(), next()];
        let message: String = (0..groups).flat_map(|_| letters(decode(next(), keys))).collect();
        output += message.trim_end();
        output.push('\n');
    }
    print!("{output}");
    Ok(())
}

/// The least number whose remainders, at two digits each, spell `group`.
fn decode(group: u32, keys: [u32; 4]) -> u32 {
    // Dividing, unlike slicing text, does not miss the leading zeros.
    let remainders = [group / 1_000_000, group / 10_000 % 100, group / 100 % 100, group % 100];
    let mut number = 0;
    let mut step = 1;
    for (&key, &remainder) in keys.iter().zip(&remainders) {
        // A step is a multiple of the keys met so far, so it keeps their remainders.
        let mut candidates = (0..key).map(|steps| number + steps * step);
        number = candidates.find(|n| n % key == remainder).expect("the keys are coprime");
        step *= key;
    }
    number
}

fn letters(number: u32) -> [char; 3] {
    [number / 10_000, number / 100 % 100, number % 100].map(|code| match code {
        1..=26 => char::from(b'A' + code as u8 - 1),
        _ => ' ',
    })
}
