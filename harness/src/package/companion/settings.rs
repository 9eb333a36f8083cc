//! The `problem.toml` that a received problem gets.

use anyhow::{Context, Result};

use super::task::{Stream, Task};
use crate::address::Address;
use crate::settings::{ClientKind, FileName, OnlineJudge, Seconds};

/// The text of a new `problem.toml`, with notes for the user on what it cannot express.
#[derive(Default)]
pub struct NewSettings {
    pub text: String,
    pub notes: Vec<String>,
}

/// The settings that follow from what the extension sent, and from what is known of the judge.
pub fn settings_for(task: &Task, judges: &[OnlineJudge]) -> Result<NewSettings> {
    let judge = judge_of(task, judges);
    let mut settings = NewSettings::default();
    settings.set("name", task.title());
    if let Some(url) = task.url() {
        settings.set("url", url);
    }
    if !task.local {
        settings.set_time_limit(task.time_limit.as_f64());
        settings.set_memory_limit(task.memory_limit.as_f64());
    }
    if let Some(judge) = judge {
        settings.set_comparison(judge)?;
    }
    match &task.input {
        Some(input) if input.is_download() => settings.set_download(input),
        _ => {
            settings.set_file("input_file", task.input.as_ref())?;
            settings.set_file("output_file", task.output.as_ref())?;
        }
    }
    if task.has_own_checker() {
        settings.note(
            "CPH's checker was not brought in; save it as checker.py in the problem's folder",
        );
    }
    // A DOMjudge server can have any address, and it names a problem as in `A: Title`.
    if let Some(judge) = judge
        && judge.client == ClientKind::Domjudge
    {
        settings.set("submit.judge", judge.name.as_str());
        if let Some((label, _title)) = task.name.split_once(':') {
            settings.set("submit.problem", label.trim());
        }
    }
    Ok(settings)
}

/// The judge that a problem is from, going by its address or else by the name of its group.
fn judge_of<'a>(task: &Task, judges: &'a [OnlineJudge]) -> Option<&'a OnlineJudge> {
    if let Some(url) = task.url()
        && let Ok(address) = Address::parse(&url)
        && let Some(judge) = address.judge(judges)
    {
        return Some(judge);
    }
    // A group reads "Judge" or "Judge - Contest".
    let judge_name = task.group.as_deref()?.split(" - ").next()?.trim().replace(' ', "-");
    judges.iter().find(|judge| judge.name.eq_ignore_ascii_case(&judge_name))
}

impl NewSettings {
    fn set(&mut self, key: &str, value: impl Into<toml::Value>) {
        self.text += &format!("{key} = {}\n", value.into());
    }

    fn note(&mut self, note: &str) {
        self.notes.push(note.into());
    }

    fn set_time_limit(&mut self, millis: Option<f64>) {
        let Some(millis) = millis.filter(|millis| (10.0..=3_600_000.0).contains(millis)) else {
            self.note("no usable time limit was sent, so the default applies");
            return;
        };
        let mut millis = millis.ceil() as u64;
        // The extension's arithmetic can leave a limit 1 ms short.
        if millis % 10 == 9 {
            millis += 1;
        }
        let seconds = millis as f64 / 1000.0;
        if seconds > Seconds::MOST_WITHOUT_UNIT {
            self.set("time_limit", format!("{seconds}s"));
        } else {
            self.set("time_limit", seconds);
        }
    }

    fn set_memory_limit(&mut self, mib: Option<f64>) {
        match mib.filter(|mib| (4.0..=65536.0).contains(mib)) {
            Some(mib) => self.set("memory_limit", mib.ceil() as i64),
            None => self.note("no usable memory limit was sent, so the default applies"),
        }
    }

    fn set_comparison(&mut self, judge: &OnlineJudge) -> Result<()> {
        if let Some(mode) = judge.compare {
            self.set("compare", toml::Value::try_from(mode)?);
        }
        if judge.ignore_case {
            self.set("ignore_case", true);
        }
        Ok(())
    }

    /// Sets up a problem whose input is downloaded and whose output is uploaded. The solution uses
    /// no files, since `judge submit` makes the one to upload from its stdout.
    fn set_download(&mut self, input: &Stream) {
        self.note(
            "read stdin and write stdout; \
             `judge submit` turns the judge's input into the file to upload",
        );
        if let Some(regex) = &input.pattern {
            let glob = regex.replace(".*", "*").replace("[.]", ".").replace("\\.", ".");
            self.set("submit.download", glob);
        }
    }

    /// Sets `input_file` or `output_file`, if the stream is a file. Its name comes from a web page,
    /// so it is checked first.
    fn set_file(&mut self, key: &str, stream: Option<&Stream>) -> Result<()> {
        if let Some(name) = stream.and_then(Stream::fixed_file) {
            FileName::try_from(name.to_owned())
                .with_context(|| format!("refused the problem's {key}"))?;
            self.set(key, name);
        }
        Ok(())
    }
}
