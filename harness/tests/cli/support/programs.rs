//! Small programs that many tests share.

/// A Rust program that has its whole input in `text`, and the integers in it in `v`.
pub fn rust(body: &str) -> String {
    format!(
        "#![allow(unused)]\nfn main() {{\n    let text = std::io::read_to_string(std::io::stdin()).unwrap();\n    \
         let v: Vec<i64> = text.split_whitespace().filter_map(|t| t.parse().ok()).collect();\n    {body}\n}}\n"
    )
}

pub fn sum() -> String {
    rust(r#"println!("{}", v.iter().sum::<i64>());"#)
}

pub fn wrong_sum() -> String {
    rust(r#"println!("{}", v.iter().sum::<i64>() + 1);"#)
}

/// Prints its input, byte for byte, which lets a case choose the output.
pub const ECHO: &str =
    "fn main() { std::io::copy(&mut std::io::stdin(), &mut std::io::stdout()).unwrap(); }";

/// Defines a language whose programs need no compiling, for tests that are not about building.
pub const SHELL: &str = "[languages.shell]\nextensions = [\"dash\"]\nrun = \"sh {source}\"\n";

/// A file's path, as a program has to spell it.
pub fn literal(path: &std::path::Path) -> String {
    format!("{:?}", path.to_str().unwrap())
}
