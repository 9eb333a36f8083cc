//! Small programs that many tests share.

use std::fs::File;
use std::path::PathBuf;
use std::sync::LazyLock;

use super::repository;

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
/// `tools/tiny_shell.rs` runs them.
pub fn shell() -> String {
    static PROGRAM: LazyLock<PathBuf> = LazyLock::new(|| {
        let source = repository().join("harness/tests/tools/tiny_shell.rs");
        let version = blake3::hash(&std::fs::read(&source).unwrap());
        let folder = std::path::absolute(env!("CARGO_TARGET_TMPDIR")).unwrap();
        let program =
            folder.join(format!("tiny-shell-{version:.8}{}", std::env::consts::EXE_SUFFIX));
        // Some test runners give each test a process of its own.
        let lock = File::create(folder.join("tiny-shell.lock")).unwrap();
        lock.lock().unwrap();
        if !program.exists() {
            let mut rustc = std::process::Command::new("rustc");
            assert!(
                rustc
                    .args(["--edition=2021", "-O", "-o"])
                    .args([&program, &source])
                    .status()
                    .unwrap()
                    .success()
            );
        }
        program
    });
    format!(
        "[languages.shell]\nextensions = ['dash']\nrun = [{}, '{{source}}']\n",
        literal(&PROGRAM)
    )
}

/// The same language with the real `sh`, for tests of signals, process ids and limits.
pub const UNIX_SHELL: &str = "[languages.shell]\nextensions = ['dash']\nrun = 'sh {source}'\n";

/// A file's path, as a program has to spell it.
pub fn literal(path: &std::path::Path) -> String {
    format!("{:?}", path.to_str().unwrap())
}
