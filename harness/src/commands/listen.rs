use anyhow::Result;

use crate::compile;
use crate::import::companion;
use crate::import::listener::Listener;
use crate::process::{Engine, OnInterrupt};
use crate::report;
use crate::verdict::Status;

/// Receive problems from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge listen\n  judge listen --lang cpp --port 10045")]
pub struct Args {
    /// [default: the first free one of those that the extension posts to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The language of new solutions [default: the `language` setting]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
}

impl Args {
    pub fn run(self, context: &super::Context) -> Result<Status> {
        let workspace = context.workspace()?;
        let defaults = workspace.common_settings()?;
        let language = defaults.language_for_new(self.lang.as_deref())?;
        let listener = Listener::bind(self.port)?;
        compile::prepare(&Engine::new(None), workspace.root(), language);
        listener.notes.iter().for_each(report::note);
        report::print(format!(
            "listening on port {}; click Competitive Companion on a problem or a contest. Ctrl-C ends.",
            listener.port
        ))?;

        for task in listener.tasks() {
            let _finishes_writing = context.interrupt.set_action(OnInterrupt::Cancel);
            match task.and_then(|task| {
                companion::receive_new(&workspace.location, &task, self.lang.as_deref())
            }) {
                Ok(arrival) => report::arrival(&arrival)?,
                Err(error) => report::error(&error),
            }
            if context.cancel().is_set() || report::is_stdout_closed() {
                break;
            }
        }
        Ok(Status::Passed)
    }
}
