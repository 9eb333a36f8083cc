//! The flow of `judge add`: makes a case of an input and an answer, wherever each comes from.

mod pasted;

use std::fs::File;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::compile::BuildSpec;
use crate::event::{Event, Events, Subject};
use crate::judge::hints::cut_off;
use crate::judge::schedule::KeptOutputs;
use crate::judge::{CaseData, Data, Session, answer, choose};
use crate::message::{Diagnostic, fault, path_text};
use crate::process::{Cancel, Engine};
use crate::source::Source;
use crate::sys;
use crate::verdict::Status;
use crate::workspace::write::{CaseFolder, CaseName, Content, NewCase, Overwrite, add_case};
use crate::workspace::{HelperRole, Location, Problem, Workspace};
use pasted::Pasted;
pub use pasted::{Reply, ReplySource};

/// What to add, and to which problem.
pub struct Request {
    pub location: Location,
    /// If no problem is named, the user's current one is taken.
    pub problem: Option<String>,
    /// If the case has no name, it gets the next free number.
    pub name: Option<String>,
    pub overwrite: Overwrite,
    pub input: InputSource,
    pub answer: AnswerSource,
}

#[derive(Clone)]
pub enum InputSource {
    /// The user is asked. An empty reply is taken for a mistake.
    Unstated,
    /// The user is asked, and any reply counts.
    Asked,
    /// A file, as seen from where the user stands.
    File(PathBuf),
    /// The test that last failed within the case of this name.
    FailingTest(String),
}

#[derive(Clone, PartialEq)]
pub enum AnswerSource {
    /// The user is asked. If they give none, the brute force does, where there is one.
    Unstated,
    /// The user is asked, and any reply counts.
    Asked,
    /// A file, as seen from where the user stands.
    File(PathBuf),
    Brute,
    /// The solution's own output.
    Solution,
    /// The case has no answer.
    Nothing,
}

/// What the flow needs to hear from the user.
#[derive(Clone, Copy, PartialEq)]
pub enum Question {
    Input,
    Answer,
    /// The user may leave this answer out. The case then has none.
    OptionalAnswer,
    /// The user may leave this answer out. It then comes from the brute force.
    AnswerOrBrute,
}

/// Puts a question to the user. It returns `None` if there is nobody to ask.
pub type Ask<'a> = &'a mut dyn FnMut(Question) -> Option<Reply<'a>>;

pub fn add(
    engine: &Engine,
    request: &Request,
    events: &Events,
    cancel: &Cancel,
    ask: Ask,
) -> Result<Status> {
    let workspace = Workspace::scan(&request.location, cancel)?;
    let problem = workspace.load(&choose(&workspace, request.problem.as_deref(), events)?)?;
    let session = Session::new(engine, workspace.root(), events, cancel)?;
    let mut adding = Adding {
        session: &session,
        workspace: &workspace,
        problem: &problem,
        ask,
        pasted: Pasted::default(),
    };
    let status = adding.run(request);
    if !matches!(status, Ok(Status::Passed)) {
        adding.pasted.rescue(workspace.root(), events);
    }
    status
}

struct Adding<'a, 'ask> {
    session: &'a Session,
    workspace: &'a Workspace,
    problem: &'a Problem,
    ask: Ask<'ask>,
    pasted: Pasted,
}

/// What became of the search for an answer.
enum Answer {
    Found(File),
    /// The case is to have none.
    Absent,
    /// The solution was to give it and failed, which has been reported.
    SolutionFailed,
}

impl Adding<'_, '_> {
    fn run(&mut self, request: &Request) -> Result<Status> {
        let name = match &request.name {
            Some(name) => CaseName::Given { name, overwrite: request.overwrite },
            None => CaseName::Numbered(""),
        };
        // A mistake should come out before the user has pasted anything.
        CaseFolder::of(self.problem)?.choose(name)?;
        let brute = self.problem.helper(HelperRole::Brute)?;
        if request.answer == AnswerSource::Brute && brute.is_none() {
            let cause = format!("there is no {}", path_text(self.problem.own_file("brute.*")));
            return Err(fault(cause, "write one, or give the answer with --output"));
        }

        if let Some(doubt) = self.problem.doubt_about(HelperRole::Brute) {
            self.session.events.warn(doubt);
        }

        let mut answer_source = request.answer.clone();
        let input = self.read_input(&request.input, &mut answer_source)?;
        let answer = match self.find_answer(&answer_source, &input, brute.as_ref())? {
            Answer::Found(file) => Some(Content::Open(file)),
            Answer::Absent => None,
            Answer::SolutionFailed => return Ok(Status::Failed),
        };
        self.session.cancel().check()?;
        let new = NewCase { input: Content::Open(input), answer, is_for_timing: false };
        let case = add_case(&self.session.builder.cache, self.problem, name, new)?;
        self.session.events.send(Event::case_added(&self.problem.id, &case));
        let data = CaseData::of(&case, &self.problem.settings.judging, self.session.cancel());
        if let Some(observation) = cut_off::observation(data.input, data.answer) {
            self.session.events.warn(Diagnostic::new(observation).help(cut_off::CURE));
        }
        Ok(Status::Passed)
    }

    /// A failing test may bring its own answer, which is then put in place of an unstated one.
    fn read_input(&mut self, source: &InputSource, answer: &mut AnswerSource) -> Result<File> {
        match source {
            InputSource::File(path) => self.read_file(path),
            InputSource::Asked => self.ask_for(Question::Input),
            InputSource::Unstated => {
                let input = self.ask_for(Question::Input)?;
                if is_empty(&input) {
                    let help =
                        format!("if that is the case you want, use --input {}", sys::EMPTY_FILE);
                    return Err(fault("the input is empty, so nothing was added", help));
                }
                Ok(input)
            }
            InputSource::FailingTest(case) => self.read_failing_test(case, answer),
        }
    }

    fn read_failing_test(&self, name: &str, answer: &mut AnswerSource) -> Result<File> {
        let root = self.workspace.root();
        let case = self.problem.cases.iter().find(|case| case.name == name);
        let mut solutions = self.problem.solutions.iter();
        let kept = solutions.find_map(|solution| KeptOutputs::subtest(root, &solution.path, case?));
        let Some(kept) = kept else {
            return Err(fault(
                format!("no failing test is known within the case `{name}`"),
                "use this after a report that says \"test K of T\", or paste the test",
            ));
        };
        if let Some(file) = kept.answer
            && *answer == AnswerSource::Unstated
        {
            *answer = AnswerSource::File(root.absolute().join(file));
            self.session.events.note(
                "the answer is cut from the case's, so it holds only if the tests are independent",
            );
        }
        self.read_file(&root.absolute().join(kept.input))
    }

    fn find_answer(
        &mut self,
        source: &AnswerSource,
        input: &File,
        brute: Option<&Source>,
    ) -> Result<Answer> {
        let given = match source {
            AnswerSource::Nothing => return Ok(Answer::Absent),
            AnswerSource::Solution => return self.run_solution(input),
            AnswerSource::File(path) => Some(self.read_file(path)?),
            AnswerSource::Asked => Some(self.ask_for(Question::Answer)?),
            AnswerSource::Brute => None,
            AnswerSource::Unstated => {
                let question = if brute.is_some() {
                    Question::AnswerOrBrute
                } else {
                    Question::OptionalAnswer
                };
                self.try_asking(question)?.filter(|reply| !is_empty(reply))
            }
        };
        Ok(match (given, brute) {
            (Some(given), _) => Answer::Found(given),
            (None, Some(brute)) => {
                Answer::Found(self.run_brute(brute, input).context("nothing was added")?)
            }
            (None, None) => Answer::Absent,
        })
    }

    fn run_brute(&self, brute: &Source, input: &File) -> Result<File> {
        let problem = self.session.open(self.workspace, &self.problem.entry)?;
        answer::from_brute(self.session, &problem, brute, input)
    }

    fn run_solution(&self, input: &File) -> Result<Answer> {
        let events = &self.session.events;
        let problem = self.session.open(self.workspace, &self.problem.entry)?;
        let solution = problem.only_solution()?;
        let subject = Subject::new(&problem, &solution.path);
        let built = self.session.build_solution(&subject, solution, &BuildSpec::default())?;
        let Some(program) = built else { return Ok(Answer::SolutionFailed) };

        let mut outcome = answer::from_solution(self.session, &problem, &program, input)?;
        let Some(output) = outcome.take_valid_output() else {
            let result = Box::new(outcome.into_result(&subject));
            events.send(Event::RunFailed { result, input: None });
            events
                .note("the solution gave no output that could be an answer, so nothing was added");
            return Ok(Answer::SolutionFailed);
        };
        events.send(Event::OutputTaken { output: Data::Open(&output).preview()? });
        Ok(Answer::Found(output))
    }

    fn read_file(&self, path: &Path) -> Result<File> {
        pasted::read_file(self.session, &self.workspace.location.start.join(path))
    }

    fn ask_for(&mut self, question: Question) -> Result<File> {
        self.try_asking(question)?.context("there is nobody to ask for the text")
    }

    fn try_asking(&mut self, question: Question) -> Result<Option<File>> {
        let Some(reply) = (self.ask)(question) else { return Ok(None) };
        self.pasted.read(self.session, question, reply).map(Some)
    }
}

impl Question {
    /// The word for what is asked for.
    pub fn noun(self) -> &'static str {
        if self == Self::Input { "input" } else { "answer" }
    }
}

fn is_empty(file: &File) -> bool {
    file.metadata().is_ok_and(|metadata| metadata.len() == 0)
}
