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

/// One that is still running by then is serving the clipboard, or is the browser itself.
const TIME_TO_FAIL: Duration = Duration::from_secs(2);

/// Copies the file, and opens the judge's form.
pub fn hand_over(route: &Route, file: &OneFile) -> Result<Handover> {
    let path = &file.source.path;
    let page = route.site()?.submit_page(&route.judge);
    Ok(Handover {
        file: std::path::absolute(path).at(path)?,
        is_copied: copy_to_clipboard(&file.content),
        is_opened: open(&page),
        language: route.language.name.clone(),
        page,
    })
}

/// Takes the bytes that were checked, since another command may have rewritten their file meanwhile.
fn copy_to_clipboard(content: &[u8]) -> bool {
    let as_stdin = || -> io::Result<Stdio> {
        let mut file = anonymous_file()?;
        file.write_all(content)?;
        file.rewind()?;
        Ok(file.into())
    };
    sys::CLIPBOARDS.iter().any(|command| as_stdin().is_ok_and(|stdin| succeeds(command, stdin)))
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
