//! Calls checkers, and reads what a checker or an interactor has decided, under either protocol.

use std::ffi::OsString;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{CaseData, Data, Referee};
use crate::build::Program;
use crate::cache::Scratch;
use crate::message::{Diagnostic, clip, path_text, text_of};
use crate::process::{self, Exit, Job, Limits, Run, Streams};
use crate::settings::Protocol;
use crate::verdict::{Ruling, Verdict};

const LONGEST_MESSAGE: usize = 2000;

pub fn check(
    referee: &Referee,
    case_data: CaseData,
    scratch: &Scratch,
    output: Data,
) -> Result<Ruling> {
    let mut ruling = (Verdict::Accepted, Diagnostic::default());
    for checker in &referee.checkers {
        let (output_path, stdin) = match referee.settings.protocol {
            Protocol::Testlib => (output.as_path(scratch, "output")?, None),
            Protocol::Kattis => (PathBuf::new(), Some(output.as_stream(scratch)?)),
        };
        let call = Call::new(referee, checker, case_data, scratch, &output_path)?;
        let run = process::run(
            call.job.clone(),
            Streams { stdin: stdin.as_ref(), stdout: None },
            &referee.builder.cancel,
        )?;
        ruling = call.ruling(&run);
        if ruling.0 != Verdict::Accepted {
            break;
        }
    }
    Ok(ruling)
}

pub fn accepting_code(protocol: Protocol) -> i32 {
    match protocol {
        Protocol::Testlib => 0,
        Protocol::Kattis => 42,
    }
}

/// One use of a checker or an interactor.
pub struct Call<'a> {
    pub job: Job,
    program: &'a Program,
    protocol: Protocol,
    feedback: PathBuf,
}

impl<'a> Call<'a> {
    /// `output` is testlib's second argument: what a checker reads, or what an interactor writes.
    pub fn new(
        referee: &Referee,
        program: &'a Program,
        case_data: CaseData,
        scratch: &Scratch,
        output: &Path,
    ) -> Result<Self> {
        let protocol = referee.settings.protocol;
        let nothing = process::anonymous_file()?;
        let input = case_data.input.as_path(scratch, "input")?;
        let answer = case_data.answer.unwrap_or(Data::Open(&nothing)).as_path(scratch, "answer")?;
        let feedback = scratch.empty_folder("feedback")?;
        let files = match protocol {
            Protocol::Testlib => [input, output.to_owned(), answer],
            // With a slash at the end, because validators just append a file's name.
            Protocol::Kattis => [input, answer, feedback.join("")],
        };
        let args = files
            .map(OsString::from)
            .into_iter()
            .chain(case_data.options.checker_args.iter().map(OsString::from));
        let job =
            program.job(&feedback, args, Limits::for_tool(referee.settings.helper_time_limit));
        Ok(Self { job, program, protocol, feedback })
    }

    pub fn ruling(&self, run: &Run) -> Ruling {
        let message = self.message(run);
        let broken = |what: &str| {
            let cause = format!("{} {what}", path_text(&self.program.source.path));
            (Verdict::JudgeError, Diagnostic::new(cause).details(&message))
        };
        let wrote =
            |name: &str| self.protocol == Protocol::Kattis && self.feedback.join(name).exists();
        let is_scored = self.protocol == Protocol::Testlib
            && (run.exit == Exit::Code(7) || message.starts_with("partially correct"));
        match (self.protocol, run.exit) {
            _ if run.stopped.is_some() => {
                broken(&format!("{}; its limit is the setting `helper_time_limit`", run.ending()))
            }
            _ if is_scored || wrote("score.txt") || wrote("score_multiplier.txt") => {
                broken("gave a score; scoring is not supported yet")
            }
            _ if wrote("nextpass.in") => {
                broken("asked for another pass; multi-pass judging is not supported yet")
            }
            (Protocol::Testlib, Exit::Code(0)) | (Protocol::Kattis, Exit::Code(42)) => {
                (Verdict::Accepted, Diagnostic::from_lines(&message))
            }
            (Protocol::Testlib, Exit::Code(1)) if self.program.signs().show_crash(run) => {
                broken("crashed")
            }
            (Protocol::Testlib, Exit::Code(1 | 2 | 4 | 8)) | (Protocol::Kattis, Exit::Code(43)) => {
                let rejected = || format!("rejected by {}", path_text(&self.program.source.path));
                (
                    Verdict::WrongAnswer,
                    Diagnostic::from_lines(&if message.is_empty() { rejected() } else { message }),
                )
            }
            (Protocol::Testlib, Exit::Code(42 | 43)) => {
                broken(&format!("{}; does it need `protocol = \"kattis\"`?", run.exit))
            }
            (Protocol::Kattis, Exit::Code(0)) => broken(
                "exited with code 0; the Kattis protocol accepts with 42 and rejects with 43",
            ),
            (_, exit) => broken(&exit.to_string()),
        }
    }

    fn message(&self, run: &Run) -> String {
        let mut text = Vec::new();
        if self.protocol == Protocol::Kattis {
            for file in ["judgemessage.txt", "teammessage.txt"]
                .iter()
                .filter_map(|name| File::open(self.feedback.join(name)).ok())
            {
                let _ = file.take(LONGEST_MESSAGE as u64).read_to_end(&mut text);
                text.truncate(text.trim_ascii_end().len());
                text.push(b'\n');
            }
        }
        text.extend(self.program.readable(&run.stderr));
        clip(&text_of(text.trim_ascii()), LONGEST_MESSAGE)
    }
}
