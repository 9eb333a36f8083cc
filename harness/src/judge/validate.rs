//! Checks an input against a problem's shape and its validators.

use std::io::BufReader;

use anyhow::{Result, bail};

use super::protocol::accepting_code;
use super::{Data, HelperCall, Session};
use crate::case::CaseOptions;
use crate::compile::Program;
use crate::message::{Diagnostic, clip, path_text, text_of};
use crate::process::{Exit, Limits};
use crate::settings::JudgingSettings;
use crate::shape::Shape;
use crate::workspace::Problem;

pub struct Validators<'a> {
    session: &'a Session,
    settings: &'a JudgingSettings,
    shape: Option<Shape>,
    programs: Vec<Program>,
}

impl<'a> Validators<'a> {
    pub fn new(session: &'a Session, problem: &'a Problem) -> Result<Self> {
        let shape = problem.settings.shape.as_ref().map(Shape::parse).transpose()?;
        let (sources, build) =
            (problem.validators()?, |source| session.builder.build_helper(source));
        let programs = sources.iter().map(build).collect::<Result<_>>()?;
        Ok(Self { session, settings: &problem.settings.judging, shape, programs })
    }

    pub fn is_empty(&self) -> bool {
        self.shape.is_none() && self.programs.is_empty()
    }

    /// The first objection, if there is one. `Err` if a validator hangs.
    pub fn objection(&self, input: Data, options: &CaseOptions) -> Result<Option<Diagnostic>> {
        if let Some(shape) = &self.shape
            && let Some(objection) = shape.check(BufReader::new(input.read()?.0))?
        {
            return Ok(Some(objection.into()));
        }
        let builder = &self.session.builder;
        for program in &self.programs {
            let path = &program.source.path;
            let name = path.file_stem().unwrap_or_default().to_string_lossy();
            let args = options
                .validator_args
                .get(&*name)
                .or(options.validator_args.get(""))
                .into_iter()
                .flatten();
            let limits = Limits::for_helper(self.settings.helper_time_limit);
            // These are scripts, whose interpreters take no arguments and have their own exit codes.
            let is_script = path.extension().is_some_and(|extension| extension == "ctd");
            let arguments: Vec<_> = if is_script {
                Vec::new()
            } else {
                args.chain(&options.solution_args).cloned().collect()
            };
            let call = HelperCall {
                input: Some(input),
                files: program.source.is_folder().then_some(path),
                ..HelperCall::new(program, &arguments, limits)
            };
            let run = call.run(builder)?;
            if run.stopped.is_some() {
                bail!("{} {}", path_text(path), run.ending());
            }
            // Validators commonly reject by a failed assertion, so a crash counts as an objection.
            if run.exit != Exit::Code(accepting_code(self.settings.protocol))
                && !(is_script && run.succeeded())
            {
                let text = text_of(program.clean_stderr(&run.stderr).trim_ascii());
                let text = if program.signs().show_crash(&run) {
                    text.lines().last().unwrap_or_default()
                } else {
                    &text
                };
                let cause = format!("{} {}", path_text(path), run.exit);
                return Ok(Some(Diagnostic::new(cause).details(&clip(text, 1000))));
            }
        }
        Ok(None)
    }
}
