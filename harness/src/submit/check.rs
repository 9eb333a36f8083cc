//! Builds a solution as an online judge will: one file, alone in a folder, with that judge's flags.

use std::path::PathBuf;

use anyhow::Result;

use super::clients::Submission;
use super::one_file::{Maker, OneFile, Purpose};
use super::{Route, main_class};
use crate::compile::BuildSpec;
use crate::judge::schedule::{self, Loaded, Observer, Options};
use crate::judge::{Results, Session};
use crate::message::{Diagnostic, path_text};
use crate::settings::OnlineJudge;
use crate::verdict::Status;
use crate::workspace::Problem;

pub struct SubmitCheck {
    pub file: OneFile,
    /// Why the judge would not take the file.
    pub errors: Vec<Diagnostic>,
    /// Why it might not.
    warnings: Vec<String>,
    /// The problem, with the one file as its solution.
    problem: [Loaded; 1],
    /// How reports name the user's own file.
    label: String,
    /// The user's own file.
    pub original: PathBuf,
}

impl SubmitCheck {
    pub fn run(session: &Session, problem: &Problem, route: &Route) -> Result<Self> {
        let Route { judge, language, .. } = route;
        let (solution, builder) = (problem.only_solution()?, &session.builder);
        let file = Maker { builder, solution, judge, language, purpose: Purpose::Send }.make()?;
        let warnings = problem.warnings.iter().chain(&language.warning);
        let mut check = Self {
            problem: [problem.with_solutions(vec![file.source.clone()]).into()],
            original: solution.path.clone(),
            label: problem.entry.label_of(Some(&solution.path)),
            errors: Vec::from_iter(file.lack.clone()),
            warnings: warnings.chain(&file.warnings).chain(&file.advice).cloned().collect(),
            file,
        };
        for complaint in
            [check.file.size_complaint(judge), check.class_complaint(judge)].into_iter().flatten()
        {
            match judge.uncertain {
                true => check.warnings.push(complaint),
                false => check.errors.push(Diagnostic::new(complaint)),
            }
        }
        Ok(check)
    }

    /// The build to run the cases on.
    pub fn spec(&self) -> BuildSpec {
        BuildSpec::judge(self.file.setup.clone())
    }

    /// Runs the cases on the very file that will be sent.
    pub fn test<'a>(&'a self, session: &'a Session, observer: Observer) -> Results<'a> {
        let options = Options { spec: self.spec(), rerun: true, ..Options::default() };
        let mut results = schedule::test(session, &self.problem, &options, observer);
        results.warnings.extend(self.warnings.iter().cloned());
        for solution in &mut results.solutions {
            solution.label.clone_from(&self.label);
        }
        results
    }

    pub fn status(&self, results: &Results) -> Status {
        results.status().max(if self.errors.is_empty() { Status::Passed } else { Status::Failed })
    }

    pub fn into_submission(self) -> Submission {
        let OneFile { source, content, entry_point, .. } = self.file;
        // Under its own name, a `statistics.py` would hide the module that it imports.
        let extension = source.path.extension().unwrap_or_default().to_string_lossy();
        let extension = source.language.submit_extension.as_deref().unwrap_or(&extension);
        let stem = entry_point.as_ref().map_or("main", |entry| &entry.file_stem);
        let file_name = format!("{stem}.{extension}");
        Submission { file_name, content, main_class: entry_point.map(|entry| entry.class) }
    }

    fn class_complaint(&self, judge: &OnlineJudge) -> Option<String> {
        let rule = judge
            .main_class
            .get(&self.file.source.language.name)
            .filter(|rule| !rule.is_empty() && self.file.source.grader.is_none());
        let complaint = main_class::complaint(rule?, self.file.entry_point.as_ref()?)?;
        Some(format!("{}: {} {complaint}", path_text(&self.original), judge.name))
    }
}
