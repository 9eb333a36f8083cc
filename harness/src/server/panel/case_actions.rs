//! Changes a problem's cases at the page's request, and takes such changes back.

use std::io::Cursor;
use std::sync::mpsc::channel;

use anyhow::{Result, bail};
use serde::Serialize;

use super::Panel;
use super::case_view::{can_be_answer, case_named};
use crate::add::{self, AnswerSource, InputSource, Question, Reply, ReplySource};
use crate::event::{Event, Events};
use crate::message::fault;
use crate::server::note::Note;
use crate::server::solution::Solution;
use crate::workspace::write::case_edit::{CaseEdit, edit_case};
use crate::workspace::write::{Overwrite, Revision, Snapshot};

/// This many of the latest changes can be undone.
const MOST_UNDOS: usize = 50;

/// A change that can be taken back.
pub struct Undo {
    /// What was done, in words that can follow "undo".
    label: String,
    revision: Revision,
    solution: Solution,
    /// The name that the case had before, if it existed.
    earlier_name: Option<String>,
}

/// What the page has to know after a change.
#[derive(Serialize)]
pub struct Changed {
    solution: String,
    /// The case to show now.
    case: Option<String>,
    notes: Vec<Note>,
}

impl Panel {
    /// Adds a case. With a blank answer it gets the brute force's, if there is a brute force.
    pub(super) fn add_case(
        &self,
        solution: &Solution,
        name: Option<String>,
        input: String,
        answer: String,
    ) -> Result<Changed> {
        let mut reply = |question| {
            let text = if question == Question::Input { &input } else { &answer };
            let text = if text.trim().is_empty() { String::new() } else { text.clone() };
            Some(Reply { text: Box::new(Cursor::new(text)), source: ReplySource::Other })
        };
        self.add(solution, name, InputSource::Asked, &mut reply)
    }

    /// Makes a case of the test that failed within the case with this name.
    pub(super) fn add_failing_test(&self, solution: &Solution, within: String) -> Result<Changed> {
        self.add(solution, None, InputSource::FailingTest(within), &mut |_| None)
    }

    fn add(
        &self,
        solution: &Solution,
        name: Option<String>,
        input: InputSource,
        ask: add::Ask,
    ) -> Result<Changed> {
        if let Some(name) = &name
            && case_named(&solution.load()?, name).is_ok()
        {
            return Err(fault(format!("there is a case `{name}` already"), "choose another name"));
        }
        let request = add::Request {
            location: solution.location.clone(),
            problem: Some(solution.filter()),
            name,
            overwrite: Overwrite::No,
            input,
            answer: AnswerSource::Unstated,
        };
        let (sender, sent) = channel();
        let events = Events::new(move |event| drop(sender.send(event)));
        add::add(self.hub.engine(), &request, &events, self.hub.cancel(), ask)?;

        let mut changed = Changed { solution: solution.filter(), case: None, notes: Vec::new() };
        for event in sent.try_iter() {
            match event {
                Event::Diagnostic(notice) => changed.notes.push(Note::of(notice).about(solution)),
                Event::CaseAdded { case, input, answer, .. } => {
                    let mut revision = Revision::default();
                    for file in std::iter::once(input).chain(answer) {
                        revision.create(&file, Snapshot::of_file(&file)?);
                    }
                    self.remember(solution, format!("adding {case}"), revision, None);
                    changed.case = Some(case);
                }
                _ => {}
            }
        }
        Ok(changed)
    }

    pub(super) fn edit_case(
        &self,
        solution: &Solution,
        name: &str,
        version: &str,
        edit: &CaseEdit,
    ) -> Result<Changed> {
        let problem = solution.load()?;
        let case = case_named(&problem, name)?;
        let edited = edit_case(&solution.workspace()?, &problem, case, version, edit)?;
        let label = match edit {
            CaseEdit::Rewrite { .. } => format!("editing {name}"),
            CaseEdit::TakeAnswer(_) => format!("accepting the output for {name}"),
            CaseEdit::Rename(_) => format!("renaming {name}"),
            CaseEdit::Delete => format!("deleting {name}"),
        };
        self.remember(solution, label, edited.revision, Some(name.to_owned()));
        Ok(Changed { solution: solution.filter(), case: edited.name, notes: Vec::new() })
    }

    /// The edit that makes an answer of the output which the user has seen in this round.
    pub(super) fn output_as_answer(
        &self,
        solution: &Solution,
        name: &str,
        round: u64,
    ) -> Result<CaseEdit> {
        let seen = || self.latest_result(solution, name).filter(|latest| latest.round == round);
        let Some(result) = seen().map(|latest| latest.result) else { return Err(run_again()) };
        if !can_be_answer(&solution.load()?, &result) {
            bail!("that run gave no output that could be an answer");
        }
        let output = match result.evidence.and_then(|evidence| evidence.kept.output.clone()) {
            Some(file) => Snapshot::of_file(&file)?,
            None => Snapshot::of(std::io::empty())?,
        };
        // A new round writes to the same file.
        if seen().is_none() {
            return Err(run_again());
        }
        Ok(CaseEdit::TakeAnswer(output))
    }

    fn remember(
        &self,
        solution: &Solution,
        label: String,
        revision: Revision,
        earlier_name: Option<String>,
    ) {
        let mut stack = self.undo_stack.lock().expect("no thread panics");
        if stack.len() == MOST_UNDOS {
            stack.remove(0);
        }
        stack.push(Undo { label, revision, solution: solution.clone(), earlier_name });
        drop(stack);
        self.note_change(solution);
    }

    pub(super) fn next_undo(&self) -> Option<String> {
        let stack = self.undo_stack.lock().expect("no thread panics");
        stack.last().map(|undo| undo.label.clone())
    }

    /// Takes back the latest change. One that cannot be taken back is dropped, so that those before it
    /// still can.
    pub(super) fn undo(&self) -> Result<Changed> {
        let latest = self.undo_stack.lock().expect("no thread panics").pop();
        let Some(Undo { revision, solution, earlier_name, .. }) = latest else {
            bail!("there is nothing to undo");
        };
        let undone = revision.undo(solution.location.root.path());
        self.hub.show(&solution);
        self.note_change(&solution);
        undone?;
        Ok(Changed { solution: solution.filter(), case: earlier_name, notes: Vec::new() })
    }
}

fn run_again() -> anyhow::Error {
    fault("the case has been run again meanwhile", "look at the new output, and accept that")
}
