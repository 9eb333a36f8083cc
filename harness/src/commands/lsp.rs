//! `judge lsp`

use anyhow::Result;
use lsp_server::Connection;

use super::Context;
use crate::report;
use crate::server::{Hub, lsp};
use crate::verdict::Status;

/// Serve an editor: test on each save, and mark the lines at fault
#[derive(clap::Args)]
#[command(
    after_help = "An editor starts this, and speaks the Language Server Protocol on its stdin and stdout."
)]
pub struct Args {
    /// Some editors add this flag, which changes nothing
    #[arg(long, hide = true)]
    stdio: bool,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        report::plain::turn_colours_off();
        let hub = Hub::new(context.engine, context.policy, context.cancel());
        // The threads are not waited for, since the one that reads stdin may never end.
        let (connection, _threads) = Connection::stdio();
        let status = lsp::serve(&hub, &connection);
        hub.end();
        status
    }
}
