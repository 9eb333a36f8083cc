//! Connects a command to its reporter.

use std::sync::{Arc, Mutex};

use anyhow::{Error, Result};
use clap::ValueEnum;

use crate::event::{Event, Events};
use crate::process::Cancel;
use crate::report::{self, JsonLines, Reporter, Terminal};
use crate::verdict::Status;

/// The formats of the commands whose report is a stream.
#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum StreamFormat {
    /// For people
    #[default]
    Human,
    /// One JSON object on each line, as things happen
    Jsonl,
}

impl StreamFormat {
    /// `flags` are those that a command which runs a failure again has to repeat.
    pub fn reporter(self, flags: Vec<String>) -> Box<dyn Reporter> {
        match self {
            Self::Human => Box::new(Terminal::new(flags)),
            Self::Jsonl => Box::new(JsonLines),
        }
    }
}

/// Passes one reporter its events, one at a time.
struct Relay {
    /// The reporter is dropped with the last event, so that nothing can follow that.
    reporter: Option<Box<dyn Reporter>>,
    /// The first error in writing the report.
    error: Option<Error>,
    /// This is set after such an error, since there is no point in work that nobody hears of.
    cancel: Cancel,
}

/// Runs a command with a sink that leads to `reporter`, ends the stream, and returns the exit status.
pub fn run(
    reporter: Box<dyn Reporter>,
    cancel: &Cancel,
    command: impl FnOnce(Events) -> Result<Status>,
) -> Status {
    let relay = Relay { reporter: Some(reporter), error: None, cancel: cancel.clone() };
    let relay = Arc::new(Mutex::new(relay));
    let sink = relay.clone();
    let events = Events::new(move |event| sink.lock().expect("no thread panics").pass_on(event));
    let status = events.finish(command(events.clone()), cancel);

    // A report that is lost must not look like a pass.
    let error = relay.lock().expect("no thread panics").error.take();
    match error {
        Some(error) => {
            report::error(&error);
            Status::Broken
        }
        None => status,
    }
}

impl Relay {
    fn pass_on(&mut self, event: Event) {
        let is_last = matches!(event, Event::Finished { .. });
        if let Some(reporter) = &mut self.reporter
            && let Err(error) = reporter.receive(event)
        {
            self.error.get_or_insert(error);
            self.cancel.set();
        }
        if is_last {
            self.reporter = None;
        }
    }
}
