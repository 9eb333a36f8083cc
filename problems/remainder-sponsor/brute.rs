//! Encodes every possible group of three characters until one matches.

const ALPHABET: &str = "ABCDEFGHIJKLMNOPQRSTUVWXYZ ";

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
    for (a, first) in (1..).zip(ALPHABET.chars()) {
        for (b, second) in (1..).zip(ALPHABET.chars()) {
            for (c, third) in (1..).zip(ALPHABET.chars()) {
                let number = a * 10_000 + b * 100 + c;
                if keys.iter().fold(0, |code, key| code * 100 + number % key) == group {
                    return String::from_iter([first, second, third]);
                }
            }
        }
    }
    panic!("{group} is not a group under these keys");
}
