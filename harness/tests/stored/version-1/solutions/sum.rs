#[path = "_lib/add.rs"]
mod add;

fn main() {
    assert!(cfg!(MINE) != cfg!(SCHOOL));
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    println!("{}", text.split_whitespace().map(|word| word.parse().unwrap()).fold(0, add::add));
}
