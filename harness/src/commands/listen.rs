//! `judge listen`

use anyhow::Result;

use super::Context;
use crate::event::Event;
use crate::import::companion;
use crate::import::listener::Listener;
use crate::message::path_text;
use crate::process::OnInterrupt;
use crate::verdict::Status;
use crate::workspace::Workspace;
use crate::{compile, report};

/// Receive problems from the Competitive Companion browser extension
#[derive(clap::Args)]
#[command(after_help = "Examples:\n  judge listen\n  judge listen --lang cpp --port 10045")]
pub struct Args {
    /// A folder to save the problems in as loose files [default: the workspace, or else this folder]
    #[arg(value_name = "DIR")]
    folder: Option<String>,
    /// [default: the first free one of those that the extension posts to]
    #[arg(long, value_name = "N")]
    port: Option<u16>,
    /// The language of new solutions [default: the `language` setting]
    #[arg(long, value_name = "NAME")]
    lang: Option<String>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let events = &context.events;
        let location = match &self.folder {
            Some(folder) => context.enter_folder(folder)?,
            None => context.enter_workspace_or_here()?,
        };
        let workspace = Workspace::scan(&location, context.cancel())?;
        if location.root.is_loose() {
            let folder = path_text(location.root.absolute().join(location.first_named_folder()));
            events
                .note(format!("this is no workspace, so problems are saved as files in {folder}"));
        }
        let asked_for = self.lang.as_deref();
        let settings = workspace.common_settings()?;
        let language = settings.language_for_new(asked_for)?;
        let listener = Listener::bind(self.port)?;
        compile::prepare(context.engine, &workspace, language, None);
        for note in &listener.notes {
            events.note(note);
        }
        report::print(format!(
            "listening on port {}; click Competitive Companion on a problem or a contest. Ctrl-C ends.",
            listener.port
        ))?;

        for task in listener.tasks() {
            let _finishes_writing = context.interrupt.set_action(OnInterrupt::Cancel);
            let location = &workspace.location;
            match task.and_then(|task| companion::receive_new(location, &task, asked_for)) {
                Ok(arrival) => events.send(Event::ProblemReceived(arrival)),
                Err(error) => events.error(&error),
            }
            if context.cancel().is_set() || report::is_stdout_closed() {
                break;
            }
        }
        Ok(Status::Passed)
    }
}
