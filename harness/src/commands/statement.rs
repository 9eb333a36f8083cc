//! The flags with which `judge shape` and `judge new` are given a statement.

use std::io::{self, Cursor, IsTerminal, Read};
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result};

use super::{Context, stdin};
use crate::files::text;
use crate::message::fault;
use crate::statement::{self, LARGEST_STATEMENT};
use crate::stress::read_statement;
use crate::sys;

#[derive(clap::Args)]
#[group(id = "statement_flags", multiple = false)]
pub struct Flags {
    /// The problem's statement, as Markdown, HTML, TeX or plain text; `-` is stdin
    #[arg(long, value_name = "FILE")]
    statement: Option<PathBuf>,
    /// Take the statement from the clipboard
    #[arg(long)]
    paste: bool,
}

impl Flags {
    pub fn file(&self) -> Option<&Path> {
        self.statement.as_deref()
    }

    /// Reads the statement, if one is given. A path leads from the user's folder, so this has to come
    /// before a workspace is entered.
    pub fn read(&self, context: &Context) -> Result<Option<String>> {
        let text = match self.file() {
            Some(file) if file == "-" => {
                if io::stdin().is_terminal() {
                    context.events.note("paste the statement, and then end the input");
                }
                read_stream(stdin::reader(context.interrupt)).context("cannot read stdin")?
            }
            Some(file) => read_statement(file)?,
            None if self.paste => read_clipboard()?,
            None => return Ok(None),
        };
        statement::check_text(&text)?;
        Ok(Some(text))
    }
}

fn read_stream(stream: impl Read) -> Result<String> {
    let mut bytes = Vec::new();
    stream.take(LARGEST_STATEMENT.0 + 1).read_to_end(&mut bytes)?;
    statement::check_size(bytes.len())?;
    let mut cleaned = Vec::new();
    text::clean(Cursor::new(bytes))?.read_to_end(&mut cleaned)?;
    Ok(String::from_utf8_lossy(&cleaned).into_owned())
}

/// Tries each of the system's commands until one works.
fn read_clipboard() -> Result<String> {
    for words in sys::PASTERS {
        let mut command = Command::new(words[0]);
        if let Ok(output) = command.args(&words[1..]).stdin(Stdio::null()).output()
            && output.status.success()
        {
            return read_stream(&output.stdout[..]);
        }
    }
    let names = sys::PASTERS.map(|words| words[0]).join(", ");
    let help = format!("that takes one of {names}; or use `--statement -`, and paste it there");
    Err(fault("cannot read the clipboard", help))
}
