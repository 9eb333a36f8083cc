fn main() {
    if std::io::read_to_string(std::io::stdin()).unwrap().trim() == "memory" {
        eprintln!("no memory left");
        std::process::exit(101);
    }
    let limits: Vec<String> = std::env::args().skip(1).collect();
    println!("{} {} {}", cfg!(OXIDE), std::env::var("OXIDE").unwrap(), limits.join(" "));
}
