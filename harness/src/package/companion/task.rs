//! A problem as Competitive Companion describes it in JSON. CPH stores the same, with a few more
//! fields.

use std::path::Path;

use anyhow::Result;
use serde::Deserialize;
use serde_json::Value;

use crate::address::Address;
use crate::files::Root;
use crate::message::fault_at;

/// One problem. Any field but the name may be missing or null.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Task {
    /// The name as it was sent. See [`Task::title`].
    pub name: String,
    /// The judge and the contest, as in `Codeforces - Round 993`.
    pub group: Option<String>,
    /// The address as it was sent. See [`Task::url`].
    pub url: Option<String>,
    pub interactive: Option<bool>,
    pub tests: Option<Vec<SampleCase>>,
    /// The time limit in milliseconds. A value of another type is ignored, and is no error.
    #[serde(default)]
    pub(super) time_limit: Value,
    /// The memory limit in MiB. A value of another type is ignored, and is no error.
    #[serde(default)]
    pub(super) memory_limit: Value,
    pub(super) input: Option<Stream>,
    pub(super) output: Option<Stream>,
    /// CPH's mark on a problem that was made by hand, whose limits and address are placeholders.
    #[serde(default)]
    pub local: bool,
    /// Where CPH last saw the solution.
    pub src_path: Option<String>,
    /// Where CPH last saw the user's checker.
    pub(super) custom_checker_path: Option<String>,
}

/// A sample from the problem's statement.
#[derive(Deserialize)]
pub struct SampleCase {
    pub input: Option<String>,
    pub output: Option<String>,
}

/// Where the solution reads its input, or writes its output.
#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
pub(super) struct Stream {
    /// `stdin`, `stdout`, `file` or `regex`.
    #[serde(rename = "type")]
    kind: Option<String>,
    file_name: Option<String>,
    /// A regular expression for the name of the input that the user downloads.
    pub pattern: Option<String>,
}

impl Task {
    /// The address of the problem's page, if it has a real one.
    pub fn url(&self) -> Option<String> {
        if self.local {
            return None;
        }
        let url = self.url.as_deref().filter(|url| !url.is_empty())?;
        let address = Address::parse(url).ok();
        let own_page = address.and_then(|address| address.page_within_problemset(&self.name));
        Some(own_page.unwrap_or_else(|| url.to_owned()))
    }

    /// The problem's name, without the prefix that CPH gives to a problem that was made by hand.
    pub fn title(&self) -> &str {
        match self.name.strip_prefix("Local: ") {
            Some(title) if self.local => title,
            _ => &self.name,
        }
    }

    /// Reads one of CPH's `.prob` files.
    pub fn read(root: &Root, file: &Path) -> Result<Self> {
        serde_json::from_str(&root.read_document(file)?).map_err(|error| {
            fault_at(file, error, "give a .prob file as CPH wrote it, or delete this one")
        })
    }

    pub fn samples(&self) -> &[SampleCase] {
        self.tests.as_deref().unwrap_or_default()
    }

    /// A sample's answer. In CPH, a blank answer is one that the user has not filled in.
    pub fn answer_of<'a>(&self, sample: &'a SampleCase) -> Option<&'a str> {
        let is_from_cph = self.src_path.is_some();
        sample.output.as_deref().filter(|output| !output.is_empty() || !is_from_cph)
    }

    /// Whether CPH was told to use a checker of the user's.
    pub fn has_own_checker(&self) -> bool {
        self.custom_checker_path.as_ref().is_some_and(|path| !path.is_empty())
    }
}

impl SampleCase {
    pub fn input(&self) -> &str {
        self.input.as_deref().unwrap_or_default()
    }

    /// Whether the sample has no text at all, as the one that CPH starts a problem with.
    pub fn is_blank(&self) -> bool {
        self.input().is_empty() && self.output.as_deref().is_none_or(str::is_empty)
    }
}

impl Stream {
    /// The file's name, if the stream is a file with a fixed name.
    pub fn fixed_file(&self) -> Option<&str> {
        if self.kind.as_deref() == Some("file") { self.file_name.as_deref() } else { None }
    }

    /// Whether the stream is a file that the user downloads from the judge, as in Hacker Cup.
    pub fn is_download(&self) -> bool {
        self.kind.as_deref() == Some("regex")
    }
}
