//! `judge view`

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::Context;
use crate::cache::Cache;
use crate::files::Root;
use crate::message::{At, fault_at, lossy_path, path_text};
use crate::report;
use crate::submit::browser;
use crate::verdict::Status;
use crate::view::{self, Picture};
use crate::workspace::write::{Overwrite, Transaction};

/// Draw a picture of a case: a tree, a graph, a grid, points, intervals or bars
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge view ferry                 open the picture
  judge view a.cpp --case 2 --output 2.svg
  judge view ferry | rsvg-convert > ferry.png")]
pub struct Args {
    /// A problem [default: the one you are in, or saved last]
    id: Option<String>,
    /// The case [default: the last that `stress` saved, or else the first]
    #[arg(long, value_name = "NAME", allow_hyphen_values = true)]
    case: Option<String>,
    /// Write the picture to this file, or with `-` to stdout [default: open it, or print it in a pipe]
    #[arg(long, short, value_name = "FILE.svg")]
    output: Option<PathBuf>,
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let request = view::Request {
            location: context.enter_for_one(self.id.as_deref())?,
            problem: self.id,
            case: self.case,
        };
        let picture = view::picture(context.engine, &request, &context.events, context.cancel())?;
        context.events.note(&picture.description);
        let root = &request.location.root;
        match self.output {
            Some(file) if file != Path::new("-") => {
                check_name(&file)?;
                let mut transaction = Transaction::default();
                transaction.add_text(request.location.start.join(&file), picture.svg);
                transaction.commit(root.path(), Overwrite::Yes, context.cancel())?;
                context.events.note(format!("saved in {}", path_text(file)));
            }
            None if io::stdout().is_terminal() => open(context, root, &picture)?,
            _ => report::print_bytes(picture.svg.as_bytes())?,
        }
        Ok(Status::Passed)
    }
}

/// Refuses any name but an SVG file's, so that a slip cannot replace a solution or a case.
fn check_name(file: &Path) -> Result<()> {
    if file.is_dir() || !file.extension().is_some_and(|end| end.eq_ignore_ascii_case("svg")) {
        return Err(fault_at(file, "a picture is an SVG file", "give a name that ends in .svg"));
    }
    Ok(())
}

/// Keeps the picture in the cache, and has the user's desktop show it.
fn open(context: &Context, root: &Root, picture: &Picture) -> Result<()> {
    let _cache = Cache::open(root)?;
    let file = root.cache().join("picture.svg");
    std::fs::write(&file, &picture.svg).at(&file)?;
    let absolute = std::path::absolute(&file).at(&file)?;
    if browser::open(&lossy_path(&absolute)) {
        context.events.note(format!("opened {}", path_text(file)));
    } else {
        context.events.note(format!("no viewer could be started, so open {}", path_text(file)));
    }
    Ok(())
}
