//! Jeju Chocolate Guard: after each meal, write what is left in the teacher's code.
//!
//! A direct simulation. The total is written in the base given by the last decimal digit of the
//! total before it, and the kinds by falling count. O(M).

use std::cmp::Reverse;
use std::io::{self, Read};

fn main() -> io::Result<()> {
    let mut input = String::new();
    io::stdin().read_to_string(&mut input)?;
    let mut numbers = input.split_ascii_whitespace().map(|token| token.parse::<u32>());
    let mut next = || numbers.next().expect("the input ends early").expect("not a number");

    let mut stock = ['H', 'T', 'C', 'K', 'G'].map(|kind| (kind, next()));
    let mut output = String::new();
    for _ in 0..next() {
        let base = match total(&stock) % 10 {
            0 | 1 => 10,
            digit => digit,
        };
        for (_, count) in &mut stock {
            *count -= next();
        }
        output += &format!("{}7H\n{}\n", in_base(total(&stock), base), ranking(stock));
    }
    print!("{output}");
    Ok(())
}

fn total(stock: &[(char, u32)]) -> u32 {
    stock.iter().map(|(_, count)| count).sum()
}

fn in_base(number: u32, base: u32) -> String {
    let higher_digits = if number < base { String::new() } else { in_base(number / base, base) };
    format!("{higher_digits}{}", number % base)
}

fn ranking(mut stock: [(char, u32); 5]) -> String {
    if total(&stock) == 0 {
        return "NULL".into();
    }
    stock.sort_by_key(|&(kind, count)| (Reverse(count), kind));
    stock.iter().filter(|(_, count)| *count > 0).map(|(kind, _)| kind).collect()
}
