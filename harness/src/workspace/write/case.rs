//! Adds one case to a problem.

use std::fs;
use std::path::PathBuf;

use anyhow::Result;

use super::{already_exists, check_name, create, is_taken};
use crate::message::At;
use crate::workspace::Problem;

/// A place for a case, chosen before the user goes to the trouble of supplying one.
pub struct NewCase {
    pub name: String,
    pub input: PathBuf,
    pub answer: PathBuf,
    force: bool,
}

impl NewCase {
    /// `PREFIX1`, or the number after the highest in use.
    pub fn numbered(problem: &Problem, prefix: &str) -> Self {
        let used = problem
            .cases
            .iter()
            .filter_map(|case| case.name.strip_prefix(prefix)?.parse::<u32>().ok());
        let numbers = u64::from(used.max().unwrap_or(0)) + 1..;
        let mut candidates =
            numbers.map(|number| Self::at(problem, format!("{prefix}{number}"), false));
        candidates.find(|case| case.obstacle().is_none()).expect("some number is free")
    }

    pub fn named(problem: &Problem, name: &str, force: bool) -> Result<Self> {
        let name = name.strip_suffix(".in").unwrap_or(name);
        check_name(name)?;
        let case = Self::at(problem, name.into(), force);
        match case.obstacle() {
            Some(path) if !force => Err(already_exists(&path)),
            _ => Ok(case),
        }
    }

    /// A case that has this name already keeps its files' names, whatever its layout.
    fn at(problem: &Problem, name: String, force: bool) -> Self {
        let existing = problem.cases.iter().find(|case| case.name == name);
        let file = |extension| problem.folder.join(format!("{name}.{extension}"));
        let input = existing.map_or_else(|| file("in"), |case| case.input.clone());
        let answer = existing
            .and_then(|case| case.answer.clone())
            .or(Some(file("ans")).filter(|path| is_taken(path)));
        Self { answer: answer.unwrap_or_else(|| file("out")), input, name, force }
    }

    fn obstacle(&self) -> Option<PathBuf> {
        [&self.input, &self.answer].into_iter().find(|path| is_taken(path)).cloned()
    }

    pub fn write(&self, input: &[u8], answer: Option<&[u8]>) -> Result<()> {
        create(&self.input, input, self.force)?;
        match answer {
            Some(answer) => create(&self.answer, answer, self.force).inspect_err(|_| {
                if !self.force {
                    let _ = fs::remove_file(&self.input);
                }
            }),
            // It was the answer to the input that has just been replaced.
            None if self.force && is_taken(&self.answer) => {
                fs::remove_file(&self.answer).at(&self.answer)
            }
            None => Ok(()),
        }
    }
}
