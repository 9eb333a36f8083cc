//! Finds the parts of a statement by their headings.

use super::text::Line;

/// The lines of a statement, by what they are about.
#[derive(Default)]
pub struct Sections {
    /// The story, and whatever stands under no known heading.
    pub story: Vec<String>,
    pub input: Vec<String>,
    pub constraints: Vec<String>,
    pub output: Vec<String>,
    pub samples: Vec<Sample>,
}

#[derive(Clone, Debug, PartialEq)]
pub struct Sample {
    pub input: String,
    pub answer: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
enum Part {
    Story,
    Input,
    Constraints,
    Output,
    SampleInput,
    SampleAnswer,
    /// The part that explains the samples or the scoring, and that says nothing of valid inputs.
    Notes,
}

impl Sections {
    pub fn of(lines: Vec<Line>) -> Self {
        let mut sections = Self::default();
        let mut part = Part::Story;
        let mut has_seen_output = false;
        // A sample that is not in a block is the run of lines after its heading.
        let mut bare_sample = String::new();
        for line in lines {
            let heading = match &line {
                Line::Text(text) => part_of_heading(text, has_seen_output),
                Line::Verbatim { label, .. } if label.starts_with("input") => {
                    Some(Part::SampleInput)
                }
                Line::Verbatim { label, .. } if label.starts_with("output") => {
                    Some(Part::SampleAnswer)
                }
                Line::Verbatim { .. } => None,
            };
            if let Some(next) = heading {
                sections.add_sample(part, std::mem::take(&mut bare_sample));
                part = next;
                has_seen_output |= part == Part::Output;
            }
            let is_sample = matches!(part, Part::SampleInput | Part::SampleAnswer);
            match line {
                Line::Verbatim { text, .. } if is_sample => {
                    sections.add_sample(part, text);
                    bare_sample.clear();
                    part = Part::Notes;
                }
                Line::Verbatim { text, .. } => {
                    text.lines().for_each(|line| sections.add(part, line))
                }
                Line::Text(_) if heading.is_some() => {}
                Line::Text(text) if !is_sample => sections.add(part, &text),
                // An answer's explanation follows it after an empty line.
                Line::Text(text) if text.trim().is_empty() && part == Part::SampleAnswer => {
                    if !bare_sample.is_empty() {
                        sections.add_sample(part, std::mem::take(&mut bare_sample));
                        part = Part::Notes;
                    }
                }
                Line::Text(text) if text.trim() == "Copy" => {}
                Line::Text(text) => bare_sample += &format!("{text}\n"),
            }
        }
        sections.add_sample(part, bare_sample);
        sections
    }

    fn add(&mut self, part: Part, line: &str) {
        // Markdown that was made from HTML may run a nested list's first item into the line before.
        for piece in line.split("-   - ") {
            self.add_line(part, piece);
        }
    }

    fn add_line(&mut self, part: Part, line: &str) {
        let line = line.trim_start_matches(['>', ' ', '\t']).trim_end();
        let item = ["- ", "* ", "• "].iter().find_map(|bullet| line.strip_prefix(bullet));
        let lines = match part {
            Part::Story => &mut self.story,
            Part::Input => &mut self.input,
            Part::Constraints => &mut self.constraints,
            Part::Output => &mut self.output,
            Part::SampleInput | Part::SampleAnswer | Part::Notes => return,
        };
        match (item, lines.last_mut()) {
            _ if line.is_empty() => {}
            (None, Some(last)) if part != Part::Constraints && is_wrapped(last, line) => {
                *last += &format!(" {line}");
            }
            _ => lines.push(item.unwrap_or(line).to_owned()),
        }
    }

    fn add_sample(&mut self, part: Part, text: String) {
        if text.trim().is_empty() {
            return;
        }
        let text = format!("{}\n", text.trim_start_matches('\n').trim_end());
        match (part, self.samples.last_mut()) {
            (Part::SampleInput, _) => self.samples.push(Sample { input: text, answer: None }),
            (Part::SampleAnswer, Some(sample)) => _ = sample.answer.get_or_insert(text),
            _ => {}
        }
    }
}

/// Whether a line break falls within a sentence, as it does in a file with lines of a fixed width.
fn is_wrapped(before: &str, after: &str) -> bool {
    /// No paragraph is longer, and each join would look through all of it.
    const LONGEST_PARAGRAPH: usize = 4000;
    let has_words =
        |line: &str| line.split('$').step_by(2).any(|text| text.contains(char::is_lowercase));
    let may_go_on =
        before.len() <= LONGEST_PARAGRAPH && has_words(before) && !before.ends_with(['.', ':']);
    let is_within_formula = || !before.matches('$').count().is_multiple_of(2);
    let goes_on = after.starts_with(|first: char| first.is_lowercase() || first == '(')
        || (before.ends_with(char::is_lowercase) && has_words(after));
    may_go_on && (goes_on || is_within_formula())
}

pub fn is_heading(line: &str) -> bool {
    part_of_heading(line, false).is_some()
}

/// The part that a line is the heading of. After the output's description, "Input" heads a sample.
fn part_of_heading(line: &str, has_seen_output: bool) -> Option<Part> {
    const LONGEST_HEADING: usize = 40;
    if line.len() > LONGEST_HEADING {
        return None;
    }
    // The label of a sample's button is copied with its heading, and may run into it.
    let line = line.to_lowercase().replace("copy", "");
    let words = line.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty());
    let words: Vec<_> = words.collect();
    let part = match words[..] {
        ["sample" | "example", "input"] => Part::SampleInput,
        ["sample" | "example", "output"] | ["output", "for", "sample", "input"] => {
            Part::SampleAnswer
        }
        ["input"] if has_seen_output => Part::SampleInput,
        ["output"] if has_seen_output => Part::SampleAnswer,
        ["input" | "inputs"] | ["input", "format" | "specification" | "data"] => Part::Input,
        ["output" | "outputs"] | ["output", "format" | "specification" | "data"] => Part::Output,
        ["constraints" | "constraint" | "constrains" | "limits"] => Part::Constraints,
        ["problem", "statement"] | ["description"] => Part::Story,
        ["note" | "notes" | "example" | "examples" | "explanation" | "scoring" | "subtasks"]
        | ["subscore" | "subscores" | "hacks"]
        | ["hack" | "hacks", "format"]
        | ["partial", "score" | "scores" | "scoring" | "points"]
        | ["explanation", "for", ..] => Part::Notes,
        _ => return None,
    };
    Some(part)
}
