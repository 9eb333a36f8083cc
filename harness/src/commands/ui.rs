//! `judge ui`

use std::time::Duration;

use anyhow::Result;

use super::Context;
use crate::report;
use crate::server::Hub;
use crate::server::panel::{self, Address, Panel, Reception};
use crate::submit::browser;
use crate::verdict::Status;

/// How often the command looks whether Ctrl-C has been pressed.
const POLL_PERIOD: Duration = Duration::from_millis(100);

/// Open the panel: cases, verdicts and every tool, in a browser
#[derive(clap::Args)]
#[command(
    after_help = "Examples:\n  judge ui\n  judge ui ~/round --lang py\n  judge ui a.cpp --no-open"
)]
pub struct Args {
    /// A folder or a source [default: the workspace, or else this folder]
    #[arg(value_name = "PATH")]
    path: Option<String>,
    /// The panel's port; 0 is any [default: always the same one for a folder]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// Only print the address
    #[arg(long)]
    no_open: bool,
    /// Do not receive problems from Competitive Companion
    #[arg(long, conflicts_with = "listen_port")]
    no_listen: bool,
    /// The port for Competitive Companion [default: the first free one of those that it posts to]
    #[arg(long, value_name = "N")]
    listen_port: Option<u16>,
    /// The language of new solutions [default: the `language` setting, or else that of your last one]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        report::plain::turn_colours_off();
        let hub = Hub::new(context.engine, context.policy, context.cancel());
        let request = panel::Request {
            location: context.locate(self.path.as_deref())?,
            address: Address::Lasting { port: self.port },
            reception: if self.no_listen {
                Reception::Off
            } else {
                Reception::On { port: self.listen_port }
            },
            language: self.lang,
        };
        let panel = Panel::start(&hub, request)?;
        panel.show_first(self.path.as_deref())?;

        report::print(panel.address())?;
        if let Some(port) = panel.companion_port() {
            context.events.note(format!("receiving problems on port {port}"));
        }
        if !self.no_open && !browser::open(&panel.address_for_browser()?) {
            context.events.warn("no browser was found; open that address yourself");
        }
        context.events.note("Ctrl-C ends the panel");
        while !context.cancel().is_set() {
            std::thread::sleep(POLL_PERIOD);
        }
        hub.end();
        Ok(Status::Interrupted)
    }
}
