//! `judge add`

use std::io::{self, IsTerminal};
use std::path::PathBuf;

use anyhow::Result;

use super::{Context, stdin};
use crate::add::{self, AnswerSource, InputSource, Question, Reply, ReplySource};
use crate::sys;
use crate::verdict::Status;
use crate::workspace::Location;
use crate::workspace::write::Overwrite;

/// Add a case, from files or pasted
#[derive(clap::Args, Default)]
#[command(after_help = "\
Examples:
  judge add ferry                                  paste the input, then the answer
  judge add ferry big --input big.txt --brute
  python3 gen.py | judge add ferry --output expected.txt

If no answer is given, it comes from the problem's brute.* where there is one.")]
pub struct Args {
    /// The problem [default: the one you are in, or saved last]
    id: Option<String>,
    /// The case's name [default: the next free number]
    name: Option<String>,
    /// The input [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The answer; `-` is stdin
    #[arg(long, value_name = "FILE", group = "answer")]
    output: Option<PathBuf>,
    /// Take the answer from the problem's brute.*
    #[arg(long, group = "answer")]
    brute: bool,
    /// Take the solution's own output as the answer
    #[arg(long, group = "answer")]
    from_solution: bool,
    /// Add the input alone
    #[arg(long, group = "answer")]
    no_answer: bool,
    /// Take the test that failed within that case, as the last report named it
    #[arg(long, value_name = "CASE", conflicts_with = "input", allow_hyphen_values = true)]
    failing_test: Option<String>,
    /// Replace a case of that name
    #[arg(long)]
    force: bool,
}

/// What the key for adding a case does in `judge watch`.
pub fn with_defaults(context: &Context, location: Location, id: Option<String>) -> Result<Status> {
    Args { id, ..Args::default() }.run_at(context, location)
}

impl Args {
    pub fn run(self, context: &Context) -> Result<Status> {
        let location = context.enter_for_one(self.id.as_deref())?;
        self.run_at(context, location)
    }

    fn run_at(self, context: &Context, location: Location) -> Result<Status> {
        let request = add::Request {
            location,
            input: self.input_source(),
            answer: self.answer_source(),
            problem: self.id,
            name: self.name,
            overwrite: Overwrite::if_forced(self.force),
        };
        let mut ask = |question| ask(context, question);
        add::add(context.engine, &request, &context.events, context.cancel(), &mut ask)
    }

    fn input_source(&self) -> InputSource {
        match (&self.failing_test, &self.input) {
            (Some(case), _) => InputSource::FailingTest(case.clone()),
            (None, Some(file)) if file.as_os_str() == "-" => InputSource::Asked,
            (None, Some(file)) => InputSource::File(file.clone()),
            (None, None) => InputSource::Unstated,
        }
    }

    fn answer_source(&self) -> AnswerSource {
        match &self.output {
            Some(file) if file.as_os_str() == "-" => AnswerSource::Asked,
            Some(file) => AnswerSource::File(file.clone()),
            None if self.brute => AnswerSource::Brute,
            None if self.from_solution => AnswerSource::Solution,
            None if self.no_answer => AnswerSource::Nothing,
            None => AnswerSource::Unstated,
        }
    }
}

/// Takes the reply from stdin. A pipe can give only one text, so it is not asked for an optional one.
fn ask<'a>(context: &'a Context, question: Question) -> Option<Reply<'a>> {
    let text = Box::new(stdin::reader(context.interrupt));
    if !io::stdin().is_terminal() {
        let is_required = matches!(question, Question::Input | Question::Answer);
        return is_required.then_some(Reply { text, source: ReplySource::Other });
    }
    let remark = match question {
        Question::AnswerOrBrute => " (or nothing, to use the brute force's)",
        _ => "",
    };
    let what = question.noun();
    let keys = sys::END_OF_INPUT_KEYS;
    context.events.note(format!("paste the {what}{remark}, then press {keys} on an empty line"));
    Some(Reply { text, source: ReplySource::Terminal })
}
