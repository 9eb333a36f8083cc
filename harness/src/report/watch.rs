//! The screen of `judge watch`: each round's report takes the place of the one before.

use std::io::{self, IsTerminal};

use anyhow::Result;
use colored::Colorize;

use super::{Reporter, Terminal, escape, failure, submit};
use crate::event::{Event, Events, NextStep};
use crate::verdict::Verdict;

/// Moves the cursor to the top, and clears the screen.
const CLEAR_SCREEN: &str = "\x1b[H\x1b[2J";

pub struct WatchScreen {
    terminal: Terminal,
    /// The keys that the user can press, each with what it does. There are none without a keyboard.
    keys: &'static [(char, &'static str)],
    has_shown_a_failure: bool,
    /// The judge's name for the problem that was last about to be submitted.
    submitted_problem: String,
    /// The latest verdict of an online judge. A save may clear the screen as soon as that has come,
    /// so each new screen repeats it.
    last_submission: Option<String>,
}

impl WatchScreen {
    pub fn new(terminal: Terminal, keys: &'static [(char, &'static str)]) -> Self {
        Self {
            terminal,
            keys,
            has_shown_a_failure: false,
            submitted_problem: String::new(),
            last_submission: None,
        }
    }

    /// Takes the last report off the screen, and says what comes next.
    fn start_screen(&mut self, heading: &str) -> Result<()> {
        self.terminal.drop_round();
        self.has_shown_a_failure = false;
        let clear = if io::stdout().is_terminal() { CLEAR_SCREEN } else { "\n" };
        let last_submission = self.last_submission.as_deref().unwrap_or_default();
        self.terminal.print(format!("{clear}{last_submission}{}", escape(heading).dimmed()))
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
            // These two come from a `KeyedFlow`, which has shown them already.
            Event::SubmissionReady(summary) => {
                self.submitted_problem = escape(&summary.judge_problem);
                // An old verdict must not be taken for that of the new submission.
                self.last_submission = None;
                return Ok(());
            }
            Event::OnlineVerdict(verdict) => {
                let mut first_line = submit::verdict(verdict);
                // A compiler's messages may follow the verdict.
                first_line.input.truncate(first_line.find('\n').unwrap_or(first_line.len()));
                self.last_submission = Some(format!("{}: {first_line}\n", self.submitted_problem));
                return Ok(());
            }
            Event::Watching { port } => {
                let lines = self.last_lines(*port);
                self.terminal.conclude(lines)?;
            }
            _ => {}
        }
        self.terminal.receive(event)
    }
}

/// The report of a flow that a key has started from the watch's screen.
pub struct KeyedFlow {
    terminal: Terminal,
    /// The watch's own sink, which hears of the verdict of a submission.
    watch: Events,
    key_for: fn(NextStep) -> char,
}

impl KeyedFlow {
    pub fn new(watch: Events, key_for: fn(NextStep) -> char) -> Self {
        Self { terminal: Terminal::new(Vec::new()), watch, key_for }
    }
}

impl Reporter for KeyedFlow {
    fn receive(&mut self, event: Event) -> Result<()> {
        match &event {
            Event::SubmissionReady(_) | Event::OnlineVerdict(_) => self.watch.send(event.clone()),
            Event::NextSteps { steps, .. } => {
                for &step in steps {
                    let key = (self.key_for)(step).to_string();
                    self.terminal.print(format!("press {} to {}", key.bold(), step.purpose()))?;
                }
                return Ok(());
            }
            _ => {}
        }
        self.terminal.receive(event)
    }
}
