//! The table of a solution's hottest lines.

use std::time::Duration;

use colored::Colorize;
use unicode_width::UnicodeWidthStr;

use super::escape;
use super::layout::{padded, text_width};
use crate::event::{HotLine, ProfileSummary};
use crate::message::clip;
use crate::units::{count, time};

/// A run of this length is not short, so if it has few samples, something else is wrong.
const LONG_RUN: Duration = Duration::from_millis(250);
const MOST_LINES: usize = 10;
/// A line with a smaller share of the time is left out.
const LEAST_SHARE: f64 = 0.01;
/// A line's text gets at least this many columns, however long its file's name is.
const LEAST_TEXT_WIDTH: usize = 30;

const TOO_SHORT: &str = "the run is too short to tell where its time goes; profile a larger case, \
    such as one from `judge gen --max`";
const TOO_FEW_SAMPLES: &str = "there are too few samples to tell where the time goes; a Python \
    program is not sampled in its child processes, or if it takes over SIGPROF";
const NO_LINES: &str =
    "no sample was in a line of yours; flags such as `-s` remove the lines' numbers";

pub fn describe(profile: &ProfileSummary) -> String {
    let title = escape(format!("{} / {}", profile.subject.label, profile.case));
    let stopped = if profile.was_stopped { "stopped after " } else { "" };
    let samples = count(profile.samples, "sample");
    let heading = format!("{}: {stopped}{}, {samples}", title.bold(), time(profile.cpu));
    let body = why_no_lines(profile).map_or_else(|| table(&profile.lines), String::from);
    format!("{heading}\n{body}")
}

/// Why the profile says nothing about where the time goes, if it does not.
pub fn why_no_lines(profile: &ProfileSummary) -> Option<&'static str> {
    if profile.is_too_short && profile.cpu >= LONG_RUN {
        Some(TOO_FEW_SAMPLES)
    } else if profile.is_too_short {
        Some(TOO_SHORT)
    } else if profile.lines.is_empty() {
        Some(NO_LINES)
    } else {
        None
    }
}

fn table(lines: &[HotLine]) -> String {
    let worth_showing = lines.iter().filter(|line| line.share >= LEAST_SHARE).count();
    let (shown, others) = lines.split_at(worth_showing.clamp(1, MOST_LINES));
    let place_of = |line: &HotLine| escape(line.place().to_string());
    let place_width = shown.iter().map(|line| place_of(line).width()).max().unwrap_or(0);
    let room = text_width().saturating_sub(place_width).max(LEAST_TEXT_WIDTH);

    let mut rows = Vec::new();
    for line in shown {
        let place = padded(&place_of(line), place_width);
        let text = clip(&escape(line.text.replace('\t', " ")), room);
        rows.push(format!("{}  {}  {text}", percent(line.share).bold(), place.cyan()));
        if let Some(cure) = line.cure {
            rows.push(format!("        {} {cure}", "help:".yellow().bold()));
        }
    }
    let share_of = |lines: &[HotLine]| lines.iter().map(|line| line.share).sum::<f64>();
    let remainders = [
        (share_of(others), count(others.len(), "other line")),
        (1.0 - share_of(lines), "in no line of yours".to_owned()),
    ];
    for (share, what) in remainders {
        if share >= LEAST_SHARE {
            rows.push(format!("{}  {what}", percent(share)).dimmed().to_string());
        }
    }
    rows.join("\n")
}

fn percent(share: f64) -> String {
    format!("{:5.1}%", share * 100.0)
}
