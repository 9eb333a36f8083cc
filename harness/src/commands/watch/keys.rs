//! The keys with which the user steers a watch, and starts other flows from it.

use anyhow::Result;
use colored::Colorize;

use crate::commands::test::TestFlags;
use crate::commands::{Context, add, profile, reporting, stress, submit};
use crate::event::NextStep;
use crate::message::lossy_path;
use crate::report::{self, KeyedFlow};
use crate::sys::Keyboard;
use crate::verdict::Status;
use crate::watch::{Command, Controls};
use crate::workspace::{Entry, Location};

/// Each key, with what it does.
pub const LEGEND: [(char, &str); 6] = [
    ('r', "rerun"),
    ('f', "full output"),
    ('a', "add a case"),
    ('s', "stress"),
    ('u', "submit"),
    ('q', "quit"),
];

/// The keys that always work too, but are shown only when a rejection calls for them.
const FURTHER_KEYS: [char; 2] = ['m', 'p'];

/// Runs a command with its default options, on the problem that is given, if one is.
type OtherFlow = fn(&Context, Location, Option<String>) -> Result<Status>;

pub struct Keys<'a> {
    context: &'a Context<'a>,
    location: &'a Location,
    flags: TestFlags,
    keyboard: Option<Keyboard>,
    /// A key that was pressed while tests were running, and has not been acted on yet.
    pending: Option<char>,
}

impl<'a> Keys<'a> {
    pub fn new(
        context: &'a Context,
        location: &'a Location,
        flags: TestFlags,
        keyboard: Option<Keyboard>,
    ) -> Self {
        Self { context, location, flags, keyboard, pending: None }
    }

    /// Looks at the keyboard, unless a key is pending already.
    fn poll(&mut self) {
        if self.pending.is_none() {
            self.pending = self.keyboard.as_ref().and_then(Keyboard::key);
        }
        // Nobody reads the report any more, so the watch ends as it would for Ctrl-C.
        if report::is_stdout_closed() {
            self.context.cancel().set();
        }
    }

    /// Runs another flow on what is on the screen, with the terminal in its ordinary mode.
    fn run(&mut self, name: &str, flow: OtherFlow, current: &[Entry]) -> Command {
        self.keyboard = None;
        let _ = report::print(format!("\n{}", name.bold()));
        let reporter = Box::new(KeyedFlow::new(self.context.events.clone(), key_for));
        reporting::run(reporter, self.context.cancel(), |events| {
            flow(&Context { events, ..*self.context }, self.location.clone(), filter_for(current))
        });
        if self.context.cancel().is_set() {
            // That Ctrl-C was meant for the other flow alone. The terminal has echoed it in mid-line.
            self.context.interrupt.forget();
            let _ = report::print("");
        }
        self.keyboard = Keyboard::take();
        Command::Remind
    }
}

impl Controls for Keys<'_> {
    fn has_urgent_command(&mut self) -> bool {
        self.poll();
        matches!(self.pending, Some('q' | 'r' | 'f'))
    }

    fn has_command(&mut self) -> bool {
        self.poll();
        self.pending.take_if(|&mut pressed| !is_bound(pressed));
        self.pending.is_some()
    }

    fn next_command(&mut self, current: &[Entry]) -> Option<Command> {
        self.poll();
        match self.pending.take()? {
            'q' => Some(Command::Quit),
            'r' => Some(Command::Rerun),
            'f' => {
                self.flags.full = !self.flags.full;
                Some(Command::ChangeOptions(Box::new(self.flags.options())))
            }
            'a' => Some(self.run("add", add::with_defaults, current)),
            's' => Some(self.run("stress", stress::with_defaults, current)),
            'm' => Some(self.run("stress --max", stress::largest_inputs, current)),
            'p' => Some(self.run("profile", profile::with_defaults, current)),
            'u' => Some(self.run("submit", submit::with_defaults, current)),
            _ => None,
        }
    }
}

fn is_bound(pressed: char) -> bool {
    LEGEND.iter().any(|&(key, _)| key == pressed) || FURTHER_KEYS.contains(&pressed)
}

fn key_for(step: NextStep) -> char {
    match step {
        NextStep::Stress => 's',
        NextStep::StressMax => 'm',
        NextStep::Profile => 'p',
    }
}

/// Names what is on the screen. If that is several problems, the flow chooses one, and says so.
fn filter_for(current: &[Entry]) -> Option<String> {
    let [entry] = current else { return None };
    match &entry.solutions[..] {
        [solution] => Some(lossy_path(solution)),
        _ => Some(entry.id.clone()),
    }
}
