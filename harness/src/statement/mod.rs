//! Reads a problem's statement: its samples, its limits, and the shape of its input.
//!
//! The reader is a set of rules, and it says which sentences none of them understood.
//!
//! 1. [`text`] turns HTML, TeX, Markdown or copied text into lines of one notation, and [`sections`]
//!    finds the parts of the statement in those.
//! 2. [`sentence`] splits prose into [`tokens`], from which [`formula`] parses comparisons.
//! 3. [`layout`] works out which variables stand on which lines, from a format block or from prose.
//! 4. [`facts`] lists what each sentence says about those variables.
//! 5. [`write`] makes a shape of the layout and the facts, and [`reading`] tries it on the samples.

mod facts;
mod formula;
mod layout;
mod limits;
#[cfg(test)]
mod properties;
mod reading;
mod sections;
mod sentence;
mod text;
mod tokens;
mod write;

use crate::message::fault;
use crate::units::Bytes;
use limits::Limits;
pub use reading::Reading;
pub use sections::Sample;
use sections::Sections;

/// A saved web page can be this large. Reading it takes time in proportion.
pub const LARGEST_STATEMENT: Bytes = Bytes::mib(4);

/// A statement, split into its parts.
pub struct Statement {
    sections: Sections,
    is_flattened: bool,
}

/// Refuses what cannot be a statement.
pub fn check_text(text: &str) -> anyhow::Result<()> {
    if text.trim().is_empty() {
        return Err(fault("the statement is empty", "copy the whole text of the problem"));
    }
    if text.starts_with("%PDF") || text.contains('\0') {
        return Err(fault("the statement is not text", "copy its text, and use --paste"));
    }
    Ok(())
}

/// Refuses a statement of more than [`LARGEST_STATEMENT`] bytes.
pub fn check_size(bytes: usize) -> anyhow::Result<()> {
    if bytes as u64 > LARGEST_STATEMENT.0 {
        let cause = format!("a statement has at most {LARGEST_STATEMENT}");
        return Err(fault(cause, "keep only the problem's own text"));
    }
    Ok(())
}

impl Statement {
    /// Reads a statement in any of the formats. Nothing can go wrong until it is asked for a shape.
    pub fn parse(source: &str) -> Self {
        let text = text::read(source);
        Self { sections: Sections::of(text.lines), is_flattened: text.is_flattened }
    }

    pub fn samples(&self) -> &[Sample] {
        // An interactive problem's samples only show a dialogue.
        if self.is_interactive() { &[] } else { &self.sections.samples }
    }

    /// The limits and the tolerance that the statement gives, as lines of a settings file.
    pub fn settings(&self) -> String {
        Limits::of(&self.sections).settings()
    }

    /// The text that tells the story and describes the input, in no format's notation.
    pub fn prose(&self) -> String {
        let sections = &self.sections;
        [&sections.story[..], &sections.input, &sections.constraints].concat().join("\n")
    }

    fn is_interactive(&self) -> bool {
        let says_so = |line: &String| {
            let line = line.replace('*', "").to_lowercase();
            ["is an interactive", "problem is interactive"].iter().any(|words| line.contains(words))
        };
        self.sections.story.iter().any(says_so)
    }

    /// Works out a shape that accepts these inputs and the statement's own samples. The error says why
    /// there is none.
    pub fn shape(&self, inputs: &[String]) -> Result<Reading, String> {
        if self.is_interactive() {
            return Err("the problem is interactive".into());
        }
        let own: Vec<_> = self.samples().iter().map(|sample| sample.input.as_str()).collect();
        let others = inputs.iter().map(String::as_str).filter(|input| !own.contains(input));
        let all: Vec<_> = own.iter().copied().chain(others).collect();
        let mut reading = reading::read(&self.sections, &all)?;
        if self.is_flattened {
            let lines = [&self.sections.input[..], &self.sections.constraints].concat();
            reading.assumptions.extend(text::assumptions_about_powers(&lines));
        }
        Ok(reading)
    }
}
