//! Tries every seed in order against every pair, dividing by Fermat's little theorem.

use std::io::Write;

const P: usize = 40_009;

fn main() {
    let inverse: Vec<usize> = (0..P).map(|a| power(a, P - 2)).collect();
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|token| token.parse::<usize>().unwrap()).skip(1);
    while let Some(length) = numbers.next() {
        let values: Vec<usize> = numbers.by_ref().take(length).collect();
        let mut message = (1..P).find_map(|seed| attempt(&values, seed, &inverse)).unwrap();
        message.push(b'\n');
        std::io::stdout().write_all(&message).unwrap();
    }
}

fn attempt(values: &[usize], mut random: usize, inverse: &[usize]) -> Option<Vec<u8>> {
    let mut message = Vec::new();
    for value in values {
        let pair = value * inverse[random] % P;
        if pair / 128 > 127 {
            return None;
        }
        message.extend([(pair / 128) as u8, (pair % 128) as u8]);
        random = random * 1997 % P;
    }
    Some(message)
}

fn power(base: usize, exponent: usize) -> usize {
    match exponent {
        0 => 1,
        _ if exponent % 2 == 1 => power(base, exponent - 1) * base % P,
        _ => power(base * base % P, exponent / 2),
    }
}
