//! Tests a solution as an online judge will get it: one file, alone in a folder, with that judge's flags.

use anyhow::Result;

use super::clients::Submission;
use super::one_file::{OneFile, OneFileBuilder, Purpose};
use super::{Route, main_class};
use crate::cache::Tracked;
use crate::compile::{BuildSpec, Built};
use crate::event::{Subject, SubmissionSummary};
use crate::judge::{OpenProblem, Session, schedule};
use crate::message::{Diagnostic, path_text};
use crate::settings::OnlineJudge;
use crate::source::Source;
use crate::testing::{self, Round};
use crate::verdict::Status;

/// The file that would be sent, and how it fared here.
pub struct SubmitCheck {
    pub file: OneFile,
    /// The user's own solution.
    pub subject: Subject,
    pub status: Status,
    inputs: Vec<Tracked>,
}

impl SubmitCheck {
    /// Makes the one file, and runs the problem's cases on that very file.
    pub fn run(session: &Session, problem: &OpenProblem, route: &Route) -> Result<Self> {
        let Route { judge, language, .. } = route;
        let events = &session.events;
        let solution = problem.only_solution()?;
        events.progress(format!("building as {} does", judge.name));
        let builder = &session.builder;
        let file =
            OneFileBuilder { builder, solution, judge, language, purpose: Purpose::Send }.make()?;

        let mut warnings = problem.warnings.clone();
        warnings.extend(language.warning.clone());
        warnings.extend(file.warnings.clone());
        warnings.extend(file.advice.clone());
        let mut errors = Vec::from_iter(file.missing_dependency.clone());
        let complaints = [file.size_complaint(judge), class_complaint(&file, solution, judge)];
        for complaint in complaints.into_iter().flatten() {
            // What is only believed of a judge must not keep the user from submitting.
            if judge.uncertain {
                warnings.push(complaint);
            } else {
                errors.push(Diagnostic::new(complaint));
            }
        }

        events.warn_of_each(&warnings);
        let mut status = test_cases(session, problem, &file, solution);
        for error in errors {
            events.error(error);
            status = status.max(Status::Failed);
        }
        let subject = Subject::new(problem, &solution.path);
        let inputs = builder.inlined.lock().expect("no thread panics").clone();
        Ok(Self { file, subject, status, inputs })
    }

    pub fn summary(&self, route: &Route) -> SubmissionSummary {
        let source = &self.file.source;
        SubmissionSummary {
            solution: self.subject.solution.clone().unwrap_or_default(),
            file: source.path.clone(),
            bytes: self.file.content.len(),
            judge: route.judge.name.clone(),
            site: route.site.as_ref().map(|site| site.origin()),
            judge_problem: route.problem.clone(),
            contest: route.contest.clone().or(route.assignment.clone()),
            language: route.language.name.clone().unwrap_or(source.language.name.clone()),
            inputs: self.inputs.clone(),
        }
    }

    pub fn submission(&self) -> Submission {
        let OneFile { source, content, entry_point, .. } = &self.file;
        let own_extension = source.path.extension().unwrap_or_default().to_string_lossy();
        let extension = source.language.submit_extension.as_deref().unwrap_or(&own_extension);
        // Under its own name, a `statistics.py` would hide the module that it imports.
        let stem = entry_point.as_ref().map_or("main", |entry| &entry.file_stem);
        let file_name = format!("{stem}.{extension}");
        let main_class = entry_point.as_ref().map(|entry| entry.class.clone());
        Submission { file_name, content: content.clone(), main_class }
    }
}

fn test_cases(
    session: &Session,
    problem: &OpenProblem,
    file: &OneFile,
    original: &Source,
) -> Status {
    // The compiler's words about a bundle name lines that the user never wrote. If the solution
    // itself does not compile either, its own errors are the ones to show.
    if file.complaint.is_some() && is_rejected(session, original) {
        let problem = problem.with_solutions(vec![original.clone()]);
        return Round::test_one(session, problem, &testing::Options::default());
    }
    let schedule = schedule::Options {
        spec: BuildSpec::judge(file.setup.clone()),
        rerun: true,
        original: Some(original.path.clone()),
        ..schedule::Options::default()
    };
    let options = testing::Options { schedule, ..testing::Options::default() };
    Round::test_one(session, problem.with_solutions(vec![file.source.clone()]), &options)
}

/// Whether the compiler rejects a solution when it is built as `judge test` builds it.
fn is_rejected(session: &Session, solution: &Source) -> bool {
    matches!(session.builder.build(solution, &BuildSpec::default()), Ok(Built::Rejected(_)))
}

/// Says so if the judge has a rule for the main class's name, and the file breaks it.
fn class_complaint(file: &OneFile, original: &Source, judge: &OnlineJudge) -> Option<String> {
    let rule = judge.main_class.get(&file.source.language.name)?;
    // With a grader, the main class is the judge's own.
    if rule.is_empty() || file.source.grader.is_some() {
        return None;
    }
    let complaint = main_class::complaint(rule, file.entry_point.as_ref()?)?;
    Some(format!("{}: {} {complaint}", path_text(&original.path), judge.name))
}
