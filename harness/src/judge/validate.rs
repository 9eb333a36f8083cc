//! Checks an input against a problem's shape and its validators.

use std::io::BufReader;
use std::path::Path;

use anyhow::{Result, bail};

use super::protocol::accepting_code;
use super::{Data, HelperCall, Session};
use crate::case::CaseOptions;
use crate::compile::Program;
use crate::message::{Diagnostic, clip, path_text, text_of};
use crate::process::{Exit, Limits, Run};
use crate::settings::JudgingSettings;
use crate::shape::Shape;
use crate::source::Source;
use crate::workspace::Problem;

/// How many characters of a validator's stderr are shown.
const LONGEST_MESSAGE: usize = 1000;

/// Everything that says which inputs a problem allows, ready to run.
pub struct Validators<'a> {
    session: &'a Session,
    settings: &'a JudgingSettings,
    shape: Option<Shape>,
    programs: Vec<Program>,
}

impl<'a> Validators<'a> {
    /// Parses the problem's shape and builds its validators.
    pub fn new(session: &'a Session, problem: &'a Problem) -> Result<Self> {
        Self::of(session, problem, &problem.validators()?)
    }

    /// Parses the problem's shape, and builds only these of its validators.
    pub fn of(session: &'a Session, problem: &'a Problem, sources: &[Source]) -> Result<Self> {
        let shape = problem.settings.shape.as_ref().map(Shape::parse).transpose()?;
        let mut programs = Vec::new();
        for source in sources {
            programs.push(session.builder.build_helper(source)?);
        }
        Ok(Self { session, settings: &problem.settings.judging, shape, programs })
    }

    /// Whether anything looks at the input of a case with these options.
    pub fn apply_to(&self, options: &CaseOptions) -> bool {
        let has_run = |validator: &Program| !runs_of(&validator.source.path, options).is_empty();
        self.shape.is_some() || self.programs.iter().any(has_run)
    }

    /// Whether the problem has neither a shape nor a validator, so that any input passes.
    pub fn is_empty(&self) -> bool {
        self.shape.is_none() && self.programs.is_empty()
    }

    /// Returns the first objection to an input, if there is one. A validator that hangs is an
    /// `Err`.
    pub fn objection(&self, input: Data, options: &CaseOptions) -> Result<Option<Diagnostic>> {
        if let Some(shape) = &self.shape
            && let Some(objection) = shape.validate(BufReader::new(input.reader()?))?
        {
            return Ok(Some(objection.into()));
        }
        for validator in &self.programs {
            for arguments in runs_of(&validator.source.path, options) {
                let run = self.run(validator, &arguments, input, options)?;
                if !self.accepts(validator, &run) {
                    return Ok(Some(explain_rejection(validator, &run)));
                }
            }
        }
        Ok(None)
    }

    /// Runs one validator to its end.
    fn run(
        &self,
        validator: &Program,
        arguments: &[String],
        input: Data,
        options: &CaseOptions,
    ) -> Result<Run> {
        let path = &validator.source.path;
        let limits = Limits::for_helper(self.settings.helper_time_limit);
        let mut call = HelperCall::new(validator, arguments, limits);
        call.input = Some(input);
        call.case = Some(options);
        if validator.source.is_folder() {
            call.files = Some(path);
        }
        let run = call.run(&self.session.builder)?;
        if run.stopped.is_some() {
            bail!("{} {}", path_text(path), run.ending());
        }
        Ok(run)
    }

    /// Whether a validator's run accepts the input. Validators commonly reject by a failed
    /// assertion, so a crash counts as an objection.
    fn accepts(&self, validator: &Program, run: &Run) -> bool {
        if is_checktestdata(&validator.source.path) && run.succeeded() {
            return true;
        }
        run.exit == Exit::Code(accepting_code(self.settings.protocol))
    }
}

/// Whether a validator is a Checktestdata script. Its interpreter takes no arguments, and has exit
/// codes of its own.
fn is_checktestdata(validator: &Path) -> bool {
    validator.extension().is_some_and(|extension| extension == "ctd")
}

/// The arguments of each run of one validator on a case. Most validators run once.
fn runs_of(validator: &Path, options: &CaseOptions) -> Vec<Vec<String>> {
    match options.validator_runs.get(&path_text(validator)) {
        Some(runs) => runs.clone(),
        None => vec![arguments_for(validator, options)],
    }
}

/// The arguments that a case gives to one validator, followed by those that it gives to solutions.
fn arguments_for(validator: &Path, options: &CaseOptions) -> Vec<String> {
    if is_checktestdata(validator) {
        return Vec::new();
    }
    let name = validator.file_stem().unwrap_or_default().to_string_lossy();
    let for_this = options.validator_args.get(&*name);
    let for_all = options.validator_args.get("");
    let mut arguments = for_this.or(for_all).cloned().unwrap_or_default();
    arguments.extend_from_slice(&options.solution_args);
    arguments
}

/// Says how a validator ended, and what it printed. A traceback is cut down to its last line.
fn explain_rejection(validator: &Program, run: &Run) -> Diagnostic {
    let stderr = text_of(validator.clean_stderr(&run.stderr).trim_ascii());
    let message = if validator.signs().reports_crash(run) {
        stderr.lines().last().unwrap_or_default()
    } else {
        &stderr
    };
    let cause = format!("{} {}", path_text(&validator.source.path), run.exit);
    Diagnostic::new(cause).details(&clip(message, LONGEST_MESSAGE))
}
