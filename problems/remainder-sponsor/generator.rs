//! Encodes random messages under random keys. Arguments: a seed, and the most groups in a message.

use std::hash::{DefaultHasher, Hasher};

fn main() {
    let args: Vec<u64> = std::env::args().skip(1).map(|arg| arg.parse().unwrap()).collect();
    let mut state = DefaultHasher::new();
    let mut below = |bound: u64| {
        state.write_u64(args[0]);
        state.finish() % bound
    };

    let messages = 1 + below(args[1].min(200));
    println!("{messages}");
    for _ in 0..messages {
        let keys =
            std::iter::repeat_with(|| [(); 4].map(|()| 10 + below(90))).find(are_valid).unwrap();
        let mut line = keys.to_vec();
        for _ in 0..1 + below(args[1].min(49)) {
            // Codes past `Z` all become blanks, which makes those common.
            let number = (0..3).fold(0, |number, _| number * 100 + (1 + below(40)).min(27));
            line.push(keys.iter().fold(0, |group, key| group * 100 + number % key));
        }
        println!("{}", line.len() - 4);
        println!("{}", line.iter().map(u64::to_string).collect::<Vec<_>>().join(" "));
    }
}

fn are_valid(keys: &[u64; 4]) -> bool {
    let is_shared = |factor| keys.iter().filter(|key| key.is_multiple_of(factor)).count() > 1;
    keys.iter().product::<u64>() > 272_727 && !(2..100).any(is_shared)
}
