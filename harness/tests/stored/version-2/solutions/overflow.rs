fn main() {
    let text = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: u8 = text.trim().parse().unwrap();
    println!("{}", n * 2);
}
