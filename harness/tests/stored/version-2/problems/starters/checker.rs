//! Called as `checker INPUT OUTPUT ANSWER`. Exit code 0 accepts the output, and 1 rejects it.

use std::str::FromStr;

fn main() {
    let [_input, mut output, mut answer] = [1, 2, 3].map(Tokens::of_argument);

    // Replace this loop with the problem's own conditions.
    while !answer.is_empty() {
        let (expected, got): (String, String) = (answer.next(), output.next());
        require(got == expected, &format!("expected {expected}, got {got}"));
    }
    require(output.is_empty(), "the output goes on for too long");
}

/// A condition that fails is a wrong answer.
fn require(condition: bool, message: &str) {
    if !condition {
        eprintln!("{message}");
        std::process::exit(1);
    }
}

struct Tokens {
    reversed: Vec<String>,
    is_output: bool,
}

impl Tokens {
    fn of_argument(index: usize) -> Self {
        let bytes = std::fs::read(std::env::args_os().nth(index).unwrap()).unwrap();
        let text = String::from_utf8_lossy(&bytes);
        Self {
            reversed: text.split_whitespace().rev().map(String::from).collect(),
            is_output: index == 2,
        }
    }

    fn is_empty(&self) -> bool {
        self.reversed.is_empty()
    }

    /// A missing or malformed token is a wrong answer in the output, and a crash anywhere else.
    fn next<T: FromStr>(&mut self) -> T {
        let value = self.reversed.pop().and_then(|token| token.parse().ok());
        require(value.is_some() || !self.is_output, "a token is missing or malformed");
        value.expect("the input or the answer cannot be read")
    }
}
