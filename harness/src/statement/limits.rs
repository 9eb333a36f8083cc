//! Reads the limits and the tolerance that a statement gives.

use super::sections::Sections;
use super::sentence::Sentence;
use super::tokens::Token;

/// What a statement says about how solutions are judged.
#[derive(Debug, Default, PartialEq)]
pub struct Limits {
    seconds: Option<f64>,
    mebibytes: Option<u64>,
    /// The allowed error is ten to the minus this.
    decimal_places: Option<i128>,
}

impl Limits {
    pub fn of(sections: &Sections) -> Self {
        let story = sections.story.join(" ").to_lowercase().replace('$', "");
        let seconds = amount_after(&story, "time limit").and_then(|(amount, unit)| match unit {
            "s" | "sec" | "second" | "seconds" => Some(amount),
            "ms" | "msec" | "milliseconds" => Some(amount / 1000.0),
            _ => None,
        });
        let mebibytes =
            amount_after(&story, "memory limit").and_then(|(amount, unit)| match unit {
                "m" | "mb" | "mib" | "megabytes" | "mebibytes" => Some(amount as u64),
                "g" | "gb" | "gib" | "gigabyte" | "gigabytes" => Some((amount * 1024.0) as u64),
                _ => None,
            });
        let sentences = sections.output.iter().flat_map(|line| Sentence::all_in(line));
        let mut about_errors = sentences.filter(|sentence| sentence.has("error"));
        Self {
            seconds,
            mebibytes,
            decimal_places: about_errors.find_map(|sentence| negative_power(&sentence)),
        }
    }

    /// The limits as lines of a settings file. A figure that no judge would set was misread.
    pub fn settings(&self) -> String {
        let mut text = String::new();
        if let Some(seconds) = self.seconds.filter(|seconds| (0.01..=60.0).contains(seconds)) {
            text += &format!("time_limit = \"{seconds}s\"\n");
        }
        if let Some(mebibytes) = self.mebibytes.filter(|size| (4..=65536).contains(size)) {
            text += &format!("memory_limit = {mebibytes}\n");
        }
        if let Some(places) = self.decimal_places {
            text += &format!("tolerance = 1e-{places}\n");
        }
        text
    }
}

/// The number that soon follows a phrase, and the word after that number.
fn amount_after<'a>(text: &'a str, phrase: &str) -> Option<(f64, &'a str)> {
    const FURTHEST: usize = 16;
    let (_, rest) = text.split_once(phrase)?;
    let rest = &rest[rest.find(|c: char| c.is_ascii_digit()).filter(|&at| at <= FURTHEST)?..];
    let (amount, rest) = rest.split_at(rest.find(|c: char| !c.is_ascii_digit() && c != '.')?);
    let unit = rest.trim_start().split(|c: char| !c.is_alphabetic()).next()?;
    Some((amount.parse().ok()?, unit))
}

/// The 6 of 10⁻⁶.
fn negative_power(sentence: &Sentence) -> Option<i128> {
    let tokens: Vec<_> = sentence.tokens.iter().filter(|token| !token.is('(')).collect();
    tokens.windows(4).find_map(|window| match window {
        [Token::Number(10), Token::Sign('^'), Token::Sign('-'), Token::Number(places @ 1..=18)] => {
            Some(*places)
        }
        _ => None,
    })
}
