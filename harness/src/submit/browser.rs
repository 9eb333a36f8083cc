//! Hands a submission to the user's desktop, for judges whose forms only a person may use.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::Result;

use super::Route;
use crate::message::At;
use crate::sys;

/// One that is still running by then is serving the clipboard, or is the browser itself.
const TIME_TO_FAIL: Duration = Duration::from_secs(2);

pub struct Handover {
    pub file: PathBuf,
    pub page: String,
    pub is_copied: bool,
    pub is_opened: bool,
}

/// Copies the file, and opens the judge's form.
pub fn hand_over(route: &Route, file: &Path) -> Result<Handover> {
    let (file, page) =
        (std::path::absolute(file).at(file)?, route.site()?.submit_page(&route.judge));
    Ok(Handover { is_copied: copy_to_clipboard(&file), is_opened: open(&page), file, page })
}

fn copy_to_clipboard(file: &Path) -> bool {
    sys::CLIPBOARDS
        .iter()
        .any(|command| File::open(file).is_ok_and(|file| succeeds(command, file.into())))
}

pub fn open(url: &str) -> bool {
    let chosen = std::env::var("BROWSER").ok().filter(|browser| !browser.is_empty());
    let opener = chosen.as_deref().map_or(sys::OPENER.into(), |browser| vec![browser]);
    succeeds(&[&opener[..], &[url]].concat(), Stdio::null())
}

fn succeeds(argv: &[&str], stdin: Stdio) -> bool {
    let mut command = Command::new(argv[0]);
    command.args(&argv[1..]).stdin(stdin).stdout(Stdio::null()).stderr(Stdio::null());
    let Ok(mut child) = command.spawn() else { return false };
    let started = Instant::now();
    while started.elapsed() < TIME_TO_FAIL {
        if let Ok(Some(status)) = child.try_wait() {
            return status.success();
        }
        std::thread::sleep(Duration::from_millis(10));
    }
    true
}
