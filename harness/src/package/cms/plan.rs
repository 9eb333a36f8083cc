//! Reads the file that tells task-maker which cases to make: `gen/cases.gen`, or else `gen/GEN`.
//!
//! No case is generated here. The file is read for its subtasks, their names and dependencies, and
//! the validators of their cases.

use std::collections::HashMap;
use std::ops::Range;
use std::path::PathBuf;

use anyhow::{Error, Result};

use crate::message::{Place, fault_at};
use crate::package::{Audit, Request};

/// The name of the validator that a case has unless its subtask chooses another.
pub const DEFAULT_VALIDATOR: &str = "default";

#[derive(Default)]
pub struct Plan {
    pub file: PathBuf,
    /// The list is empty if the file declares no subtask.
    pub subtasks: Vec<PlannedSubtask>,
    /// The path and the arguments of each validator that `cases.gen` declares, by its name.
    pub validators: HashMap<String, Vec<String>>,
    /// The name of each case's validator.
    pub case_validators: Vec<String>,
    /// The validator that the current subtask has chosen.
    chosen_validator: Option<String>,
}

pub struct PlannedSubtask {
    pub points: f64,
    pub name: Option<String>,
    /// The numbers of its own cases.
    pub cases: Range<usize>,
    /// The names of the subtasks whose cases it has too. `*` stands for all.
    pub dependencies: Vec<String>,
}

/// What is wrong with a line, in words that can follow it.
type Complaint = &'static str;

impl Plan {
    /// Returns `None` if the task has neither file.
    pub fn read(request: &Request, audit: &Audit) -> Result<Option<Self>> {
        let files = ["gen/cases.gen", "gen/GEN"].map(|name| request.folder.join(name));
        let Some(file) = files.iter().find(|file| file.exists()) else { return Ok(None) };
        let mut plan = Self { file: file.clone(), ..Self::default() };
        for (number, line) in (1..).zip(request.root.read_document(file)?.lines()) {
            let result = if plan.is_cases_gen() {
                plan.read_command(line)
            } else {
                plan.read_line(line, audit)
            };
            result.map_err(|complaint| plan.error(number, line, complaint))?;
        }
        Ok(Some(plan))
    }

    pub fn case_count(&self) -> usize {
        self.case_validators.len()
    }

    pub fn is_cases_gen(&self) -> bool {
        self.file.ends_with("cases.gen")
    }

    /// Reads a line of `GEN`. A case is a line of arguments for the generator, or a `#COPY:`. The
    /// other directives are comments too, such as `#ST: 20`, which starts a subtask of 20 points.
    fn read_line(&mut self, line: &str, audit: &Audit) -> Result<(), Complaint> {
        let (arguments, comment) = line.split_once('#').unwrap_or((line, ""));
        if !arguments.trim().is_empty() {
            self.add_case();
            return Ok(());
        }
        let Some((directive, rest)) = comment.split_once(':') else { return Ok(()) };
        let rest = rest.split('#').next().unwrap_or_default().trim();
        // CMS allows a space before its two directives. To task-maker, that makes a comment.
        match (directive.trim_start(), directive) {
            ("ST", _) => self.add_subtask(rest, None)?,
            ("COPY", _) => self.add_case(),
            (_, "STNAME") => self.current_subtask()?.name = Some(rest.into()),
            (_, "STDEP") => self.add_dependencies(rest.split_whitespace())?,
            _ if directive.starts_with("ST") && directive.chars().all(char::is_uppercase) => {
                return Err("is an unknown directive, which may change the scores");
            }
            _ if !directive.is_empty() && directive.chars().all(char::is_uppercase) => {
                audit.warn(&self.file, format!("`#{directive}:` is taken for a comment"));
            }
            _ => {}
        }
        Ok(())
    }

    /// Reads a line of `cases.gen`. It is a case, or a command that starts with a colon.
    fn read_command(&mut self, line: &str) -> Result<(), Complaint> {
        let line = line.split('#').next().unwrap_or_default().trim();
        let Some(command) = line.strip_prefix(':') else {
            if !line.is_empty() {
                self.add_case();
            }
            return Ok(());
        };
        match command.split_whitespace().collect::<Vec<_>>()[..] {
            ["SUBTASK", points] => self.add_subtask(points, None)?,
            ["SUBTASK", points, ref name @ ..] => self.add_subtask(points, Some(name.concat()))?,
            ["STDEP", ref names @ ..] => self.add_dependencies(names.iter().copied())?,
            ["COPY" | "RUN", _, ..] => self.add_case(),
            ["VAL", name] => self.chosen_validator = Some(name.into()),
            ["VAL", name, ref call @ ..] => {
                self.validators.insert(name.into(), call.iter().map(|&word| word.into()).collect());
            }
            // These bear only on how the inputs are made.
            ["GEN" | "CONSTRAINT", ..] => {}
            _ => return Err("is an unknown command, which may change the scores"),
        }
        Ok(())
    }

    fn add_case(&mut self) {
        let validator = self.chosen_validator.as_deref().unwrap_or(DEFAULT_VALIDATOR);
        self.case_validators.push(validator.into());
        if let Some(subtask) = self.subtasks.last_mut() {
            subtask.cases.end += 1;
        }
    }

    fn add_subtask(&mut self, points: &str, name: Option<String>) -> Result<(), Complaint> {
        let Some(points) = points.parse().ok().filter(|points: &f64| points.is_finite()) else {
            return Err("does not give the subtask's points as a number");
        };
        let start = self.case_count();
        // The cases before the first subtask form one with no points.
        if self.subtasks.is_empty() && start > 0 {
            self.subtasks.push(PlannedSubtask::new(0.0, None, 0..start));
        }
        self.subtasks.push(PlannedSubtask::new(points, name, start..start));
        self.chosen_validator = None;
        Ok(())
    }

    fn add_dependencies<'n>(
        &mut self,
        names: impl Iterator<Item = &'n str>,
    ) -> Result<(), Complaint> {
        self.current_subtask()?.dependencies.extend(names.map(String::from));
        Ok(())
    }

    fn current_subtask(&mut self) -> Result<&mut PlannedSubtask, Complaint> {
        self.subtasks.last_mut().ok_or("comes before the first subtask")
    }

    fn error(&self, line_number: usize, line: &str, complaint: Complaint) -> Error {
        let place = Place::line(&self.file, line_number);
        fault_at(place, format!("`{}` {complaint}", line.trim()), "correct or remove the line")
    }
}

impl PlannedSubtask {
    fn new(points: f64, name: Option<String>, cases: Range<usize>) -> Self {
        Self { points, name, cases, dependencies: Vec::new() }
    }
}
