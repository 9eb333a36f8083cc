//! Hands a submission to the user's desktop, for judges whose forms only a person may use.

use std::io::{self, Seek, Write};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Route;
use super::one_file::OneFile;
use crate::event::Handover;
use crate::message::At;
use crate::process::anonymous_file;
use crate::sys;

/// How long a desktop command is watched for a failure. A command that runs for longer has worked:
/// it is serving the clipboard, or is the browser itself.
const TIME_TO_FAIL: Duration = Duration::from_secs(2);
const POLL_INTERVAL: Duration = Duration::from_millis(10);

/// Copies the file to the clipboard and opens the judge's form. The result says which of them worked.
pub fn hand_over(route: &Route, file: &OneFile) -> Result<Handover> {
    let path = &file.source.path;
    let page = route.site()?.submit_page(&route.judge);
    Ok(Handover {
        file: std::path::absolute(path).at(path)?,
        // Another command may have rewritten the file on disk, so the checked bytes are copied.
        is_copied: copy_to_clipboard(&file.content),
        is_opened: open(&page),
        language: route.language.name.clone(),
        page,
    })
}

/// Tries each of the system's clipboard commands, and returns whether one of them worked.
fn copy_to_clipboard(content: &[u8]) -> bool {
    for command in sys::CLIPBOARDS {
        if let Ok(stdin) = stdin_holding(content)
            && succeeds(command, stdin)
        {
            return true;
        }
    }
    false
}

fn stdin_holding(content: &[u8]) -> io::Result<Stdio> {
    let mut file = anonymous_file()?;
    file.write_all(content)?;
    file.rewind()?;
    Ok(file.into())
}

/// Opens `url` with the program in `BROWSER`, or else the system's, and returns whether that worked.
pub fn open(url: &str) -> bool {
    let browser = std::env::var("BROWSER").unwrap_or_default();
    if !browser.is_empty() {
        return succeeds(&[&browser, url], Stdio::null());
    }
    sys::openers(url).into_iter().any(|opener| succeeds(&[opener, &[url]].concat(), Stdio::null()))
}

/// Runs a command, and returns whether it succeeded or is still running after [`TIME_TO_FAIL`].
fn succeeds(argv: &[&str], stdin: Stdio) -> bool {
    let mut command = Command::new(argv[0]);
    command.args(&argv[1..]).stdin(stdin).stdout(Stdio::null()).stderr(Stdio::null());
    let Ok(mut child) = command.spawn() else { return false };
    let started = Instant::now();
    while started.elapsed() < TIME_TO_FAIL {
        if let Ok(Some(status)) = child.try_wait() {
            return status.success();
        }
        std::thread::sleep(POLL_INTERVAL);
    }
    true
}
