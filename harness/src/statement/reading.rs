//! Tries the possible readings of a statement on its samples, and keeps the first that fits.

use std::collections::{BTreeSet, HashMap};

use super::facts::{self, Fact, Meaning, Role, kinds};
use super::layout::{Node, block, prose};
use super::sections::Sections;
use super::sentence::Sentence;
use super::tokens::Token;
use super::write::{self, Direction, Options, Spacing, Written};
use crate::process::Cancel;
use crate::settings::Snippet;
use crate::shape::{InputSize, Shape, Style};

/// No real statement says this much about its input, and the work grows faster than the sentences do.
const MOST_SENTENCES: usize = 120;
const MOST_TOKENS: usize = 4000;
/// A shape that can make no input takes a while to show it, so only this many are tried.
const MOST_UNUSABLE_SHAPES: usize = 3;

/// What a statement comes to.
pub struct Reading {
    pub shape: String,
    /// The sentences about the input that the shape does not keep to, or only in part.
    pub not_understood: Vec<String>,
    pub assumptions: Vec<String>,
}

/// A sentence, and what it says.
struct Clause {
    sentence: Sentence,
    meaning: Meaning,
    /// Whether it is from the story, most of which is not about the input.
    is_from_story: bool,
}

pub fn read(sections: &Sections, samples: &[&str]) -> Result<Reading, String> {
    let (nodes, clauses) = layout_and_clauses(sections)?;
    let mut search = Search {
        nodes: &nodes,
        clauses: &clauses,
        samples,
        unusable_shapes: 0,
        lacks_bounds: false,
        first_fault: None,
    };
    let variants = variants(sections, samples);
    // A sentence may have been misread, so if nothing fits, each is left out in turn.
    let droppable =
        (0..clauses.len()).rev().filter(|&index| !clauses[index].meaning.facts.is_empty());
    for left_out in [None].into_iter().chain(droppable.map(Some)) {
        for options in &variants {
            if let Some(reading) = search.attempt(options, left_out) {
                return Ok(reading);
            }
        }
    }
    Err(search.first_fault.unwrap_or_default())
}

fn layout_and_clauses(sections: &Sections) -> Result<(Vec<Node>, Vec<Clause>), String> {
    let sentences_of = |lines: &[String]| -> Vec<_> {
        lines.iter().flat_map(|line| Sentence::all_in(line)).collect()
    };
    let mut story = sentences_of(&sections.story);
    let mut input = sentences_of(&sections.input);
    let constraints = sentences_of(&sections.constraints);
    if input.is_empty() {
        // With no headings, the input's description starts where its first line is mentioned.
        let start = story.iter().position(|sentence| {
            sentence.has_any(&[
                "first line contains",
                "first line of input",
                "first line of the input",
                "input consists",
            ])
        });
        input = story.split_off(start.ok_or("it has no part that describes the input")?);
        input.retain(|sentence| !sentence.has_any(&["print", "output"]));
    }
    let tokens: usize =
        input.iter().chain(&constraints).map(|sentence| sentence.tokens.len()).sum();
    if input.len() + constraints.len() > MOST_SENTENCES || tokens > MOST_TOKENS {
        return Err("its description of the input is too long".into());
    }

    // Some copies of a statement repeat its other parts at the end of the story.
    story.retain(|sentence| input.iter().all(|other| other.text != sentence.text));
    prose::rename_test_count(&mut input);
    let mut subjects = vec![Vec::new(); input.len()];
    let mut is_drawn = true;
    let nodes = match block::read(&input, &story) {
        Some(nodes) => nodes,
        None => {
            let described =
                prose::read(&input).ok_or("the layout of its input was not understood")?;
            subjects = described.subjects;
            is_drawn = false;
            described.nodes
        }
    };

    let mut clauses = Vec::new();
    let mut latest_subjects = Vec::new();
    for (sentence, subjects) in input.into_iter().zip(subjects) {
        if !subjects.is_empty() {
            latest_subjects = subjects;
        }
        if !is_drawn || !block::is_drawn(&sentence) {
            let meaning = facts::meaning_of(&sentence, &latest_subjects, Role::Description);
            clauses.push(Clause { sentence, meaning, is_from_story: false });
        }
    }
    // A line such as "For a query of type 1:" holds for those after it, up to the next such line.
    let mut kinds_of_heading = Vec::new();
    for mut sentence in constraints {
        let own_kinds = kinds::mentioned_in(&sentence);
        if sentence.text.ends_with([':', ',']) && !sentence.tokens.iter().any(Token::is_comparison)
        {
            kinds_of_heading.clone_from(&own_kinds);
        }
        sentence.limit_to_kinds(if own_kinds.is_empty() { &kinds_of_heading } else { &own_kinds });
        let meaning = facts::meaning_of(&sentence, &[], Role::Constraint);
        clauses.push(Clause { sentence, meaning, is_from_story: false });
    }
    if nodes.iter().any(Node::has_value_named_as_index) {
        for Clause { sentence, meaning, .. } in &mut clauses {
            // A constraint that had no other facts has now been understood.
            let is_only_bounds = sentence.words().all(|word| word == "and")
                || !kinds::mentioned_in(sentence).is_empty();
            meaning.is_partial &= meaning.about_indices.is_empty() || !is_only_bounds;
            meaning.facts.append(&mut meaning.about_indices);
        }
    }
    let arrays: Vec<_> = nodes.iter().flat_map(Node::arrays).collect();
    for (sentence, meaning) in
        facts::story::promises(story, &arrays, !sections.constraints.is_empty())
    {
        clauses.push(Clause { sentence, meaning, is_from_story: true });
    }
    Ok((nodes, clauses))
}

/// The combinations of options, from the likeliest on.
fn variants(sections: &Sections, samples: &[&str]) -> Vec<Options> {
    let mut lines = sections.story.iter().chain(&sections.input).chain(&sections.constraints);
    let is_directed = lines.any(|line| line.contains(" directed") || line.contains("one-way"));
    let mut directions = [Direction::Undirected, Direction::Directed];
    directions.rotate_left(usize::from(is_directed));
    let has_blank_line_before_tests = samples
        .iter()
        .any(|sample| sample.lines().nth(1).is_some_and(|line| line.trim().is_empty()));

    let mut variants = Vec::new();
    for spacing in [Spacing::Usual, Spacing::JoinedDigits, Spacing::SpacedLetters] {
        for direction in directions {
            let alphabet_of_samples = alphabet_of(samples);
            variants.push(Options {
                spacing,
                direction,
                has_multigraph: false,
                has_blank_line_before_tests,
                alphabet_of_samples,
                ranges_of_samples: None,
            });
        }
    }
    // A simple graph is valid in any case, so only the samples can call for more.
    variants.insert(1, Options { has_multigraph: true, ..variants[0].clone() });
    variants
}

/// The characters of the samples' words, or 0 and 1 if all of those are numbers.
fn alphabet_of(samples: &[&str]) -> String {
    let words = samples.iter().flat_map(|sample| sample.split_whitespace());
    let words =
        words.filter(|word| !word.trim_start_matches('-').chars().all(|c| c.is_ascii_digit()));
    let letters: BTreeSet<_> = words.flat_map(str::chars).collect();
    let mut letters = Vec::from_iter(letters);
    letters.sort_by_key(|&letter| letter != '-');
    if letters.is_empty() { "01".into() } else { String::from_iter(letters) }
}

struct Search<'a> {
    nodes: &'a [Node],
    clauses: &'a [Clause],
    samples: &'a [&'a str],
    unusable_shapes: usize,
    /// Whether some bound is missing even when no sentence is left out.
    lacks_bounds: bool,
    /// What was wrong with the likeliest reading.
    first_fault: Option<String>,
}

impl Search<'_> {
    fn attempt(&mut self, options: &Options, left_out: Option<usize>) -> Option<Reading> {
        let mut facts: Vec<Fact> = Vec::new();
        let mut owners = Vec::new();
        for (index, clause) in
            self.clauses.iter().enumerate().filter(|(index, _)| Some(*index) != left_out)
        {
            facts.extend_from_slice(&clause.meaning.facts);
            owners.resize(facts.len(), index);
        }
        let written =
            match self.write(&facts, options, left_out).and_then(|written| self.check(written)) {
                Ok(written) => written,
                Err(fault) => {
                    self.first_fault.get_or_insert(fault);
                    return None;
                }
            };

        let mut not_understood = Vec::new();
        for (index, clause) in self.clauses.iter().enumerate() {
            let has_unused_fact =
                (0..facts.len()).any(|fact| owners[fact] == index && !written.used.contains(&fact));
            let is_kept = !clause.meaning.is_partial && !has_unused_fact && left_out != Some(index);
            // A story's sentence that has not fitted was most likely about something else than the input.
            if !is_kept && (!clause.is_from_story || clause.meaning.is_partial) {
                not_understood.push(clause.sentence.for_people());
            }
        }
        let mut assumptions = written.assumptions;
        if self.samples.is_empty() {
            assumptions.push("its lines are right, as there is no sample to try it on".into());
        }
        Some(Reading { shape: written.shape, not_understood, assumptions })
    }

    /// Writes a shape. If the statement lacks some bounds, a first shape without them finds what the
    /// samples have there.
    fn write(
        &mut self,
        facts: &[Fact],
        options: &Options,
        left_out: Option<usize>,
    ) -> Result<Written, String> {
        let written = write::write(self.nodes, facts, options)?;
        if !written.lacks_bounds {
            return Ok(written);
        }
        self.lacks_bounds |= left_out.is_none();
        if !self.lacks_bounds {
            return Err("leaving that sentence out loses a bound".into());
        }
        let unbounded = self.accepting_samples(&written)?;
        let mut ranges = HashMap::new();
        for sample in self.samples {
            let Some(sample) = unbounded.read(sample.as_bytes(), &Cancel::default()) else {
                continue;
            };
            for range in unbounded.ranges_in(&sample) {
                let ends =
                    ranges.entry(range.label.to_owned()).or_insert((range.least, range.greatest));
                *ends = (range.least.min(ends.0), range.greatest.max(ends.1));
            }
        }
        write::write(
            self.nodes,
            facts,
            &Options { ranges_of_samples: Some(ranges), ..options.clone() },
        )
    }

    /// Parses a shape, and makes sure that it accepts the samples.
    fn accepting_samples(&self, written: &Written) -> Result<Shape, String> {
        let snippet = Snippet { text: written.shape.clone(), ..Snippet::default() };
        let Ok(shape) = Shape::parse(&snippet) else {
            return Err(with_shape("a shape cannot say what it says", written));
        };
        for sample in self.samples {
            if let Ok(Some(violation)) = shape.validate(sample.as_bytes()) {
                return Err(with_shape(&format!("a sample does not fit ({violation})"), written));
            }
        }
        Ok(shape)
    }

    /// Makes sure that a shape accepts the samples, and that it can make inputs.
    fn check(&mut self, written: Written) -> Result<Written, String> {
        let shape = self.accepting_samples(&written)?;
        if self.unusable_shapes < MOST_UNUSABLE_SHAPES && can_generate(&shape) {
            return Ok(written);
        }
        self.unusable_shapes += 1;
        Err(with_shape("no input could be made", &written))
    }
}

fn with_shape(fault: &str, written: &Written) -> String {
    format!("{fault}, when it is read as:\n{}", written.shape.trim_end())
}

/// Whether a shape makes inputs with little trouble. The quick attempts come first, since the full ones
/// take long to fail.
fn can_generate(shape: &Shape) -> bool {
    const QUICK_ATTEMPTS: u64 = 16;
    let cancel = Cancel::default();
    let size = InputSize::new(InputSize::TINY, u64::BITS);
    let succeeds = |seed| shape.generate_in_style(seed, size, &Style::default(), &cancel).is_some();
    (0..QUICK_ATTEMPTS).any(succeeds)
        && (0..3).all(|seed| shape.generate(seed, size, &cancel).is_ok())
}
