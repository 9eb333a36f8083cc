//! Reyno's Super Algorithm: recover a message whose pairs of characters were multiplied by
//! `seed`, `seed * 1997`, `seed * 1997^2`, ... modulo 40009.
//!
//! Dividing out the powers leaves `pair * seed` in every place. A seed is valid if dividing by it
//! gives two 7-bit characters everywhere. Each distinct value rules out about three seeds in five,
//! so once repeats are dropped, a wrong seed lasts only a few steps. O(N log N + 128^2) expected.

use std::io::{self, Read, Write};

const PRIME: u32 = 40_009;
const MULTIPLIER: usize = 1997;
const CHARACTERS: u32 = 128;
const PAIRS: u32 = CHARACTERS * CHARACTERS;

fn main() -> io::Result<()> {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    let mut numbers = input.split_ascii_whitespace().map(|token| token.parse::<u32>());
    let mut next = || numbers.next().expect("the input ends early").expect("not a number");

    let inverses = inverses();
    let mut output = Vec::new();
    for _ in 0..next() {
        let encrypted: Vec<u32> = (0..next()).map(|_| next()).collect();
        for pair in decrypt(&encrypted, &inverses) {
            output.extend([(pair / CHARACTERS) as u8, (pair % CHARACTERS) as u8]);
        }
        output.push(b'\n');
    }
    io::stdout().write_all(&output)
}

/// The pairs under the smallest valid seed.
fn decrypt(encrypted: &[u32], inverses: &[u32]) -> Vec<u32> {
    let undo_powers = std::iter::successors(Some(1), |&x| Some(times(x, inverses[MULTIPLIER])));
    let seeded: Vec<u32> = encrypted.iter().zip(undo_powers).map(|(&x, y)| times(x, y)).collect();

    let mut distinct = seeded.clone();
    distinct.sort_unstable();
    distinct.dedup();
    let is_valid = |undo: &u32| distinct.iter().all(|&x| times(x, *undo) < PAIRS);

    // Each pair that one value could stand for gives one seed to try. All zeros need none.
    let undo_value = inverses[*distinct.last().expect("a message is never empty") as usize];
    let candidates = (1..PAIRS).map(|pair| times(pair, undo_value)).filter(is_valid);
    let undo_seed = candidates.min_by_key(|&undo| inverses[undo as usize]).expect("a seed exists");
    seeded.iter().map(|&x| times(x, undo_seed)).collect()
}

/// The inverse of each `n` in `1..PRIME`, from `PRIME = (PRIME / n) * n + PRIME % n`.
fn inverses() -> Vec<u32> {
    let mut inverses = vec![0, 1];
    for n in 2..PRIME {
        inverses.push(times(PRIME - PRIME / n, inverses[(PRIME % n) as usize]));
    }
    inverses
}

fn times(a: u32, b: u32) -> u32 {
    a * b % PRIME
}
