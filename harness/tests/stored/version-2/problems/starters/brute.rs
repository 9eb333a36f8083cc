use std::io::{self, BufWriter, Write};
use std::str::FromStr;

fn main() -> io::Result<()> {
    let mut input = Tokens::default();
    let mut out = BufWriter::new(io::stdout().lock());

    let n: usize = input.next();
    writeln!(out, "{}", n)?;

    out.flush()
}

/// Reads a line at a time, so it also serves interactive problems.
#[derive(Default)]
struct Tokens {
    line: String,
    position: usize,
}

impl Tokens {
    fn next<T: FromStr>(&mut self) -> T {
        loop {
            let rest = self.line[self.position..].trim_start();
            if let Some(token) = rest.split_ascii_whitespace().next() {
                self.position = self.line.len() - rest.len() + token.len();
                return token.parse().unwrap_or_else(|_| panic!("cannot read {:?}", token));
            }
            self.line.clear();
            self.position = 0;
            assert!(io::stdin().read_line(&mut self.line).unwrap() > 0, "the input has ended");
        }
    }
}
