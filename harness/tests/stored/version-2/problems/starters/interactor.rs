//! Called as `interactor INPUT`, and talks to the solution on stdin and stdout. Exit code 0 accepts,
//! and 1 rejects.

fn main() {
    let input = std::fs::read_to_string(std::env::args_os().nth(1).unwrap()).unwrap();

    // Replace this game, in which the solution guesses the input's number, with the problem's own.
    let secret: i64 = input.split_whitespace().next().unwrap().parse().unwrap();
    for _ in 0..64 {
        let line = std::io::stdin().lines().next().and_then(Result::ok).unwrap_or_default();
        let guess = line.trim().parse::<i64>();
        require(guess.is_ok(), "expected a number");
        match guess.unwrap_or_default().cmp(&secret) {
            std::cmp::Ordering::Less => println!("higher"),
            std::cmp::Ordering::Greater => println!("lower"),
            std::cmp::Ordering::Equal => return println!("correct"),
        }
    }
    require(false, "too many guesses");
}

/// A condition that fails is a wrong answer.
fn require(condition: bool, message: &str) {
    if !condition {
        eprintln!("{message}");
        std::process::exit(1);
    }
}
