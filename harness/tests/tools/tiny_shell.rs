//! Enough of `sh` for the tests' one-line programs, so that they run where there is no `sh`.
//!
//! It has `;`, `&&`, `||`, `!`, quotes, `$name`, `$(command)`, `$((a op b))`, `>`, `>>`, `<`, `>&2`,
//! `#`, and the commands in [`Shell::execute`]. Anything else is a panic.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::{self, BufRead, BufReader, Write};
use std::path::Path;
use std::process::exit;
use std::time::Duration;

struct Shell {
    variables: HashMap<String, String>,
    status: i32,
}

fn main() {
    let arguments: Vec<_> = std::env::args().skip(1).collect();
    let numbered =
        arguments.iter().enumerate().map(|(number, value)| (number.to_string(), value.clone()));
    let mut shell = Shell { variables: std::env::vars().chain(numbered).collect(), status: 0 };
    shell.run(&fs::read_to_string(&arguments[0]).unwrap(), &mut io::stdout());
    exit(shell.status);
}

/// Splits at spaces outside quotes and brackets. `;` is a word of its own, as is a line's end.
fn split(script: &str) -> Vec<String> {
    let (mut words, mut quote, mut depth) = (vec![String::new()], None, 0);
    for line in script.lines() {
        for c in line.chars() {
            match (c, quote) {
                ('\'' | '"', None) => quote = Some(c),
                (_, Some(open)) if c == open => quote = None,
                ('(', None) => depth += 1,
                (')', None) => depth -= 1,
                _ => {}
            }
            match c {
                '#' if quote.is_none() => break,
                ' ' if quote.is_none() && depth == 0 => words.push(String::new()),
                ';' if quote.is_none() => words.extend([";".into(), String::new()]),
                _ => words.last_mut().unwrap().push(c),
            }
        }
        words.extend([";".into(), String::new()]);
    }
    words.retain(|word| !word.is_empty());
    words
}

impl Shell {
    fn run(&mut self, script: &str, output: &mut dyn Write) {
        let mut is_skipped = false;
        for command in split(script).split_inclusive(|word| matches!(&**word, ";" | "&&" | "||")) {
            let (separator, words) = command.split_last().unwrap();
            if !is_skipped && !words.is_empty() {
                let words: Vec<_> = words.iter().map(|word| self.expand(word)).collect();
                let words: Vec<_> = words.iter().map(String::as_str).collect();
                self.status = self.execute(&words, &mut io::stdin().lock(), output).unwrap_or(1);
            }
            is_skipped = separator == if self.status == 0 { "||" } else { "&&" };
        }
    }

    fn expand(&mut self, word: &str) -> String {
        if let Some(text) = word.strip_prefix('\'') {
            return text.trim_end_matches('\'').into();
        }
        if let Some(expression) = word.strip_prefix("$((") {
            let [a, operator, b] =
                expression.trim_end_matches(')').split(' ').collect::<Vec<_>>()[..]
            else {
                panic!("{word}")
            };
            let [a, b] = [a, b].map(|name| {
                self.variables.get(name.trim_start_matches('$')).map_or(name, String::as_str)
            });
            return calculate(a, operator, b).to_string();
        }
        if let Some(script) = word.strip_prefix("$(") {
            let mut output = Vec::new();
            self.run(script.trim_end_matches(')'), &mut output);
            return String::from_utf8(output).unwrap().trim_end().into();
        }
        let word = word.replace('"', "");
        let Some((before, rest)) = word.split_once('$') else { return word };
        let length = if rest.starts_with(|c: char| c.is_ascii_digit()) {
            1
        } else {
            rest.find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(rest.len())
        };
        format!(
            "{before}{}{}",
            self.variables.get(&rest[..length]).map_or("", String::as_str),
            &rest[length..]
        )
    }

    fn execute(
        &mut self,
        words: &[&str],
        input: &mut dyn BufRead,
        output: &mut dyn Write,
    ) -> io::Result<i32> {
        let mut succeeds = true;
        match words {
            [rest @ .., ">&2"] => return self.execute(rest, input, &mut io::stderr()),
            [rest @ .., ">", file] => return self.execute(rest, input, &mut File::create(file)?),
            [rest @ .., ">>", file] => {
                return self.execute(
                    rest,
                    input,
                    &mut File::options().append(true).create(true).open(file)?,
                )
            }
            [rest @ .., "<", file] => {
                return self.execute(rest, &mut BufReader::new(File::open(file)?), output)
            }
            ["!", rest @ ..] => succeeds = self.execute(rest, input, output)? != 0,
            ["true"] => {}
            ["exit"] => exit(self.status),
            ["exit", code] => exit(code.parse().unwrap()),
            ["echo", words @ ..] => writeln!(output, "{}", words.join(" "))?,
            ["seq", last] => {
                (1..=last.parse().unwrap()).try_for_each(|n: u32| writeln!(output, "{n}"))?
            }
            ["yes"] => loop {
                output.write_all("y\n".repeat(4096).as_bytes())?
            },
            ["spin"] => loop {
                std::hint::spin_loop()
            },
            ["sleep", seconds] => {
                std::thread::sleep(Duration::from_secs_f64(seconds.parse().unwrap()))
            }
            ["touch", file] => fs::write(file, "")?,
            ["cat"] => _ = io::copy(input, output)?,
            ["cat", files @ ..] => {
                for file in files {
                    if *file == "-" {
                        io::copy(input, output)?
                    } else {
                        io::copy(&mut File::open(file)?, output)?
                    };
                }
            }
            ["read", name] => {
                let mut line = String::new();
                succeeds = input.read_line(&mut line)? > 0;
                self.variables.insert(name.to_string(), line.trim().into());
            }
            ["wc", "-l"] => writeln!(output, "{}", input.lines().count())?,
            ["grep", "-qx", text] => {
                succeeds = input.lines().map_while(Result::ok).any(|line| line == *text)
            }
            ["cmp", "-s", a, b] => succeeds = fs::read(a)? == fs::read(b)?,
            ["[", "-e", file, "]"] => succeeds = Path::new(file).exists(),
            ["[", a, "=", b, "]"] => succeeds = a == b,
            ["[", a, "!=", b, "]"] => succeeds = a != b,
            ["[", a, "-lt", b, "]"] => succeeds = calculate(b, ">", a) == 1,
            _ => panic!("the tiny shell cannot run {words:?}"),
        }
        output.flush()?;
        Ok(i32::from(!succeeds))
    }
}

fn calculate(a: &str, operator: &str, b: &str) -> i64 {
    let [a, b] = [a, b].map(|number| number.parse::<i64>().unwrap());
    match operator {
        "+" => a + b,
        "%" => a % b,
        ">" => i64::from(a > b),
        _ => panic!("the tiny shell has no operator {operator}"),
    }
}
