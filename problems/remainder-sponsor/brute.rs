//! Encodes every possible group of three characters until one matches.

const ALPHABET: &[u8] = b"?ABCDEFGHIJKLMNOPQRSTUVWXYZ ";

fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers = input.split_whitespace().map(|token| token.parse::<usize>().unwrap()).skip(1);
    while let Some(groups) = numbers.next() {
        let keys: Vec<usize> = numbers.by_ref().take(4).collect();
        let message: String =
            numbers.by_ref().take(groups).map(|group| search(group, &keys)).collect();
        println!("{}", message.trim_end());
    }
}

fn search(group: usize, keys: &[usize]) -> String {
    for a in 1..=27 {
        for b in 1..=27 {
            for c in 1..=27 {
                let number = a * 10_000 + b * 100 + c;
                if keys.iter().fold(0, |code, key| code * 100 + number % key) == group {
                    return String::from_utf8(vec![ALPHABET[a], ALPHABET[b], ALPHABET[c]]).unwrap();
                }
            }
        }
    }
    panic!("{group} is not a group under these keys");
}
