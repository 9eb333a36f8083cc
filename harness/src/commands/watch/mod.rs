//! `judge watch`

mod keys;

use std::io::{self, IsTerminal};
use std::num::NonZeroU16;

use anyhow::Result;

use super::Context;
use super::reporting::StreamFormat;
use super::test::TestFlags;
use crate::report::{JsonLines, Reporter, Terminal, WatchScreen};
use crate::sys::Keyboard;
use crate::verdict::Status;
use crate::watch::{self, Listen, Scope};
use keys::Keys;

/// Test again on every save
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge watch --listen          a whole contest in one terminal
  judge watch ferry --fail-fast

On a terminal and with no filter, it tests the solution that you saved last.")]
pub struct Args {
    #[command(flatten)]
    flags: TestFlags,
    /// Also receive problems from Competitive Companion
    #[arg(long)]
    listen: bool,
    /// The port to listen on [default: the first free one of the extension's]
    #[arg(long, value_name = "N", requires = "listen")]
    port: Option<u16>,
    /// The language of new solutions [default: the `language` setting]
    #[arg(long, value_name = "NAME", requires = "listen")]
    lang: Option<String>,
    /// How to report
    #[arg(long, value_enum, default_value_t)]
    format: StreamFormat,
}

impl Args {
    pub fn jobs(&self) -> Option<NonZeroU16> {
        self.flags.jobs
    }

    pub fn reporter(&self) -> Box<dyn Reporter> {
        if self.format == StreamFormat::Jsonl {
            return Box::new(JsonLines);
        }
        let has_keyboard = self.has_screen() && Keyboard::take().is_some();
        let keys: &[_] = if has_keyboard { &keys::LEGEND } else { &[] };
        Box::new(WatchScreen::new(Terminal::new(self.flags.to_repeat()), keys))
    }

    /// Whether a person is looking at the report as it comes.
    fn has_screen(&self) -> bool {
        self.format == StreamFormat::Human && io::stdout().is_terminal()
    }

    pub fn run(self, context: &Context) -> Result<Status> {
        let location = match &self.flags.filters[..] {
            [] if self.listen => context.enter_workspace_or_here()?,
            filters => context.enter(filters)?,
        };
        let is_whole_folder = location.named_paths().any(|path| !path.is_file());
        let follows_saves = self.has_screen() && (self.flags.filters.is_empty() || is_whole_folder);
        let keyboard = if self.has_screen() { Keyboard::take() } else { None };
        let request = watch::Request {
            location,
            filters: self.flags.filters.clone(),
            scope: if follows_saves { Scope::LastSaved } else { Scope::Everything },
            pace: watch::Pace::Foreground,
            options: self.flags.options(),
            listen: self.listen.then_some(Listen { port: self.port, language: self.lang }),
        };
        let mut keys = Keys::new(context, &request.location, self.flags, keyboard);
        watch::watch(context.engine, &request, &context.events, context.cancel(), &mut keys)
    }
}
