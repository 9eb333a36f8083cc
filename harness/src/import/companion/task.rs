//! A problem as Competitive Companion describes it, and the settings that follow from that.

use std::fmt::Write;

use anyhow::{Context, Result};
use serde::Deserialize;
use serde_json::Value;

use crate::compare::Mode;
use crate::settings::{ClientKind, FileName, OnlineJudge};

/// Anything but the name may be missing or null.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    pub name: String,
    pub group: Option<String>,
    pub url: Option<String>,
    pub interactive: Option<bool>,
    pub tests: Option<Vec<SampleCase>>,
    #[serde(default)]
    time_limit: Value,
    #[serde(default)]
    memory_limit: Value,
    input: Option<Stream>,
    output: Option<Stream>,
    /// CPH's mark on a problem that was made by hand. Its limits and URL are placeholders.
    #[serde(default)]
    pub local: bool,
    pub src_path: Option<String>,
    custom_checker_path: Option<String>,
}

#[derive(Deserialize)]
pub struct SampleCase {
    pub input: Option<String>,
    pub output: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Stream {
    r#type: Option<String>,
    file_name: Option<String>,
    pattern: Option<String>,
}

impl Task {
    pub fn url(&self) -> Option<&str> {
        self.url.as_deref().filter(|url| !url.is_empty() && !self.local)
    }

    pub fn title(&self) -> &str {
        self.name.strip_prefix("Local: ").filter(|_| self.local).unwrap_or(&self.name)
    }

    /// The text of `problem.toml`.
    pub fn settings(&self, judge: Option<&OnlineJudge>, notes: &mut Vec<String>) -> Result<String> {
        let mut lines: Vec<(&str, toml::Value)> = vec![("name", self.title().into())];
        lines.extend(self.url().map(|url| ("url", url.into())));
        if !self.local {
            self.add_limits(&mut lines, notes);
        }
        if let Some(mode) = judge.and_then(|judge| judge.compare) {
            lines.push(("compare", toml::Value::try_from::<Mode>(mode)?));
        }
        lines.extend(judge.filter(|judge| judge.ignore_case).map(|_| ("ignore_case", true.into())));
        // The output of a downloaded input is a file to upload, which `judge submit` makes from stdout.
        let download = self.input.as_ref().filter(|input| input.r#type.as_deref() == Some("regex"));
        if let Some(input) = download {
            notes.push("read stdin and write stdout; `judge submit` turns the judge's input into the file to upload".into());
            lines.extend(input.pattern.as_ref().map(|pattern| {
                (
                    "submit.download",
                    pattern.replace(".*", "*").replace("[.]", ".").replace("\\.", ".").into(),
                )
            }));
        }
        for (key, stream) in [("input_file", &self.input), ("output_file", &self.output)]
            .into_iter()
            .filter(|_| download.is_none())
        {
            if let Some((Some("file"), Some(name))) =
                stream.as_ref().map(|stream| (stream.r#type.as_deref(), &stream.file_name))
            {
                FileName::try_from(name.clone())
                    .with_context(|| format!("refused the problem's {key}"))?;
                lines.push((key, name.as_str().into()));
            }
        }
        if self.custom_checker_path.as_ref().is_some_and(|path| !path.is_empty()) {
            notes.push(
                "CPH's checker was not brought in; save it as checker.py in the problem's folder"
                    .into(),
            );
        }
        if let Some(judge) = judge.filter(|judge| judge.client == ClientKind::Domjudge) {
            lines.push(("submit.judge", judge.name.as_str().into()));
            lines.extend(
                self.name.split_once(':').map(|(label, _)| ("submit.problem", label.trim().into())),
            );
        }
        Ok(lines.iter().fold(String::new(), |mut text, (key, value)| {
            let _ = writeln!(text, "{key} = {value}");
            text
        }))
    }

    fn add_limits(&self, lines: &mut Vec<(&str, toml::Value)>, notes: &mut Vec<String>) {
        match self.time_limit.as_f64().filter(|millis| (10.0..=3_600_000.0).contains(millis)) {
            Some(millis) => {
                // The extension's arithmetic can leave a limit 1 ms short.
                let millis = millis.ceil() as u64;
                let millis = millis + u64::from(millis % 10 == 9);
                let seconds = millis as f64 / 1000.0;
                lines.push((
                    "time_limit",
                    if seconds > 120.0 { format!("{seconds}s").into() } else { seconds.into() },
                ));
            }
            None => notes.push("no usable time limit was sent, so the default applies".into()),
        }
        match self.memory_limit.as_f64().filter(|mib| (4.0..=65536.0).contains(mib)) {
            Some(mib) => lines.push(("memory_limit", (mib.ceil() as i64).into())),
            None => notes.push("no usable memory limit was sent, so the default applies".into()),
        }
    }
}
