//! What a stress test needs: a statement or a shape for its inputs, and a brute force for its answers.

use std::path::Path;

use anyhow::Result;
use serde::Serialize;

use super::Panel;
use crate::cache::Cache;
use crate::event::NoticeKind;
use crate::message::{Diagnostic, fault, lossy_path};
use crate::server::note::Note;
use crate::server::solution::Solution;
use crate::settings::Snippet;
use crate::shape::Shape;
use crate::statement::{self, Statement};
use crate::stress::{Guess, read_samples};
use crate::units::count;
use crate::workspace::write::scaffold::NewFile;
use crate::workspace::write::{
    Overwrite, add_first_settings, add_samples, add_statement, replace_shape,
};
use crate::workspace::{HelperRole, Problem};

#[derive(Serialize)]
pub struct SearchSetup {
    statement: Option<String>,
    generator: Option<String>,
    brute: Option<String>,
    has_checker: bool,
    language: String,
    shape: Option<String>,
    /// Whether the shape is in the settings. If not, it is worked out anew for each search.
    is_written: bool,
    /// Whether the shape's bounds are the problem's own, as a search for slow inputs needs.
    has_real_bounds: bool,
    /// Where the shape is from.
    origin: String,
    notes: Vec<Note>,
}

pub fn view(solution: &Solution) -> Result<SearchSetup> {
    let problem = solution.load()?;
    let path_of = |role| anyhow::Ok(problem.helper(role)?.map(|helper| lossy_path(&helper.path)));
    let mut setup = SearchSetup {
        statement: problem.statement().as_deref().map(lossy_path),
        generator: path_of(HelperRole::Generator)?,
        brute: path_of(HelperRole::Brute)?,
        has_checker: !problem.checkers.is_empty() || problem.interactor.is_some(),
        language: problem.only_solution()?.language.name.clone(),
        shape: None,
        is_written: false,
        has_real_bounds: false,
        origin: String::new(),
        notes: Vec::new(),
    };
    let warning = |message: Diagnostic| Note::new(NoticeKind::Warning, message).about(solution);
    if let Some(written) = &problem.settings.shape {
        setup.shape = Some(written.text.clone());
        setup.is_written = true;
        setup.has_real_bounds = true;
        setup.origin = solution.shorten(&format!("written in {}", lossy_path(&written.file)));
        return Ok(setup);
    }
    match Guess::of(&problem) {
        Ok(guess) => {
            setup.has_real_bounds = guess.has_real_bounds();
            setup.origin = solution.shorten(&guess.origin());
            setup.notes = guess.warnings().into_iter().map(warning).collect();
            setup.shape = Some(guess.shape.text);
        }
        // The help is for a terminal, and the page has a field in its place.
        Err(error) => setup.notes.push(warning(Diagnostic::from(&error).split_help().0)),
    }
    Ok(setup)
}

/// Says how well a shape fits the problem's small cases. It is an error if it cannot be read at all.
pub fn check_shape(problem: &Problem, text: String) -> Result<Note> {
    let shape = Shape::parse(&Snippet { text, file: "shape".into(), line: 1, column: 1 })?;
    let samples = read_samples(problem);
    for sample in &samples {
        if let Some(objection) = shape.validate(sample.as_bytes())? {
            let start: Vec<_> = sample.lines().take(5).collect();
            let warning = Diagnostic::new(format!("a case does not fit, at {objection}"));
            return Ok(Note::new(NoticeKind::Warning, warning.quoting(&start.join("\n"))));
        }
    }
    Ok(Note::new(NoticeKind::Note, format!("it fits {}", count(samples.len(), "small case"))))
}

impl Panel {
    /// Keeps a statement, and takes from it the samples and limits that the problem lacks.
    pub(super) fn save_statement(
        &self,
        solution: &Solution,
        text: &str,
        replaces: bool,
    ) -> Result<Note> {
        statement::check_size(text.len())?;
        statement::check_text(text)?;
        let problem = solution.load()?;
        let file = add_statement(&problem, text, None, Overwrite::if_forced(replaces))?;
        let statement = Statement::parse(text);
        let samples = add_samples(&Cache::open(&solution.location.root)?, &problem, &statement)?;
        let mut news =
            format!("kept in {}, with {}", lossy_path(&file), count(samples, "new sample"));
        // A file of settings would go before the limits that CPH has.
        let limits = statement.settings();
        let is_from_cph = problem.loose.as_ref().is_some_and(|loose| !loose.cph_files.is_empty());
        if !limits.is_empty() && !is_from_cph && add_first_settings(&problem, &limits)? {
            news += &format!(" and {}", limits.trim_end().replace('\n', ", "));
        }
        self.note_change(solution);
        Ok(Note::new(NoticeKind::Note, news).about(solution))
    }

    pub(super) fn save_shape(
        &self,
        solution: &Solution,
        old: Option<&str>,
        text: String,
    ) -> Result<()> {
        let problem = solution.load()?;
        check_shape(&problem, text.clone())?;
        replace_shape(&problem, old, &text)?;
        self.note_change(solution);
        Ok(())
    }

    pub(super) fn create_brute(&self, solution: &Solution, language: Option<&str>) -> Result<()> {
        let workspace = solution.workspace()?;
        let problem = solution.load()?;
        if problem.helper(HelperRole::Brute)?.is_some() {
            return Err(fault("the problem has a brute force already", "edit that one"));
        }
        let language = language.unwrap_or(&problem.only_solution()?.language.name);
        let new = NewFile::plan_helper(&workspace, &problem.id, HelperRole::Brute, Some(language))?;
        NewFile::write_all(std::slice::from_ref(&new), workspace.root(), Overwrite::No)?;
        self.note_change(solution);
        self.open_in_editor(Path::new(&new.path), None);
        Ok(())
    }
}
