fn main() {
    let sizes: Vec<_> = std::env::args().skip(1).collect();
    println!("{} {}", cfg!(OXIDE), sizes.join(" "));
}
