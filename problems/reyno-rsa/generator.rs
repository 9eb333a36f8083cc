//! Encrypts random messages. Arguments: a seed, and the most pairs in a message.

use std::hash::{DefaultHasher, Hash, Hasher};

const PRIME: u64 = 40_009;

fn main() {
    let [seed, size] = [1, 2].map(|n| std::env::args().nth(n).unwrap().parse::<u64>().unwrap());
    let mut hasher = DefaultHasher::new();
    let mut up_to = |most: u64| {
        seed.hash(&mut hasher);
        1 + hasher.finish() % most
    };

    let tests = up_to((size / 10).clamp(1, 100));
    println!("{tests}");
    for _ in 0..tests {
        // Few distinct characters leave many seeds valid, and so test the choice among them.
        let alphabet_size = [1, 2, 128][up_to(3) as usize - 1];
        let alphabet: Vec<u64> = (0..alphabet_size).map(|_| up_to(128) - 1).collect();
        let mut random = up_to(PRIME - 1);
        let mut values = Vec::new();
        for _ in 0..up_to(size.min(1000)) {
            let [first, second] = [(); 2].map(|()| alphabet[up_to(alphabet_size) as usize - 1]);
            values.push(((first * 128 + second) * random % PRIME).to_string());
            random = random * 1997 % PRIME;
        }
        println!("{}\n{}", values.len(), values.join(" "));
    }
}
