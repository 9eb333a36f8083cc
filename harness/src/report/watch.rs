//! The screen of `judge watch`: each round's report takes the place of the one before.

use std::io::{self, IsTerminal};

use anyhow::Result;
use colored::Colorize;

use super::{Reporter, Terminal, escape, failure};
use crate::event::Event;
use crate::verdict::Verdict;

/// Moves the cursor to the top, and clears the screen.
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub struct WatchScreen {
    terminal: Terminal,
    /// The keys that the user can press, each with what it does. There are none without a keyboard.
    keys: &'static [(char, &'static str)],
    has_shown_a_failure: bool,
}

impl WatchScreen {
    pub fn new(terminal: Terminal, keys: &'static [(char, &'static str)]) -> Self {
        Self { terminal, keys, has_shown_a_failure: false }
    }

    /// Takes the last report off the screen, and says what comes next.
    fn start_screen(&mut self, heading: &str) -> Result<()> {
        self.terminal.drop_round();
        self.has_shown_a_failure = false;
        let clear = if io::stdout().is_terminal() { CLEAR_SCREEN } else { "\n" };
        self.terminal.print(format!("{clear}{}", escape(heading).dimmed()))
    }

    fn last_lines(&self, port: Option<u16>) -> String {
        let mut state = String::from("watching for changes");
        if let Some(port) = port {
            state += &format!(", and on port {port}");
        }
        if self.keys.is_empty() {
            return format!("{state}; Ctrl-C ends").dimmed().to_string();
        }
        let describe = |(key, action): &(char, &str)| {
            format!("{} {}", key.to_string().bold(), action.dimmed())
        };
        let keys: Vec<_> = self.keys.iter().map(describe).collect();
        format!("{}\n{}", state.dimmed(), keys.join("  "))
    }
}

impl Reporter for WatchScreen {
    fn receive(&mut self, event: Event) -> Result<()> {
        match &event {
            Event::TestingStarted { problems, .. } => match &problems[..] {
                [only] => self.start_screen(&format!("testing {only}"))?,
                several => self.start_screen(&format!("testing {} problems", several.len()))?,
            },
            Event::ProblemsGone { problems } => {
                self.start_screen(&format!("{}: no solution any more", problems.join(", ")))?;
            }
            Event::ProblemNotStarted { problem } => {
                self.start_screen(&format!("{problem} is not started yet; save it to test it"))?;
            }
            // The user can start on the first failure while the other cases are still running.
            Event::CaseFinished(result)
                if result.verdict != Verdict::Accepted
                    && result.case.is_some()
                    && !self.has_shown_a_failure =>
            {
                self.has_shown_a_failure = true;
                self.terminal.print(failure::one_line(result) + "\n")?;
            }
            // A newer save has made this round pointless, and another follows at once.
            Event::JudgingFinished { interrupted: true, .. } => self.terminal.drop_round(),
            Event::Watching { port } => {
                let lines = self.last_lines(*port);
                self.terminal.conclude(lines)?;
            }
            _ => {}
        }
        self.terminal.receive(event)
    }
}
