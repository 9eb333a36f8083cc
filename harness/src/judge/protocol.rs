//! Each protocol's arguments and exit codes, for checkers, interactors and validators.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::numbers;
use crate::compile::Program;
use crate::files::open_written;
use crate::message::{Diagnostic, clip, path_text, text_of};
use crate::process::{Exit, Run};
use crate::scoring::Number;
use crate::settings::Protocol;
use crate::verdict::{Ruling, Verdict};

/// The files that a checker or an interactor may be told about.
pub struct CallFiles {
    pub input: PathBuf,
    pub answer: PathBuf,
    /// What a checker reads, or where an interactor writes its log.
    pub output: PathBuf,
    pub feedback: PathBuf,
}

/// What a checker or an interactor did.
pub struct HelperRun {
    pub program: PathBuf,
    pub run: Run,
    pub message: String,
    /// Its runtime reported an uncaught exception.
    pub has_crashed: bool,
    pub score: Option<Number>,
    pub next_input: Option<PathBuf>,
}

/// How one pass of a solution over a case ends.
#[derive(Debug, PartialEq)]
pub enum HelperAnswer {
    Ruling(Ruling),
    /// The output is valid. What the number means depends on the case.
    Score(Number),
    /// The solution is to run again, on this file.
    NextInput(PathBuf),
}

const LONGEST_MESSAGE: usize = 2000;

pub fn accepting_code(protocol: Protocol) -> i32 {
    match protocol {
        Protocol::Testlib | Protocol::Cms | Protocol::Score => 0,
        Protocol::Kattis => 42,
    }
}

/// Otherwise a checker gets the output on stdin, and an interactor keeps no log.
pub fn names_output(protocol: Protocol) -> bool {
    protocol != Protocol::Kattis
}

/// Whether a checker's stdout has to be kept apart from its message.
pub fn prints_score(protocol: Protocol) -> bool {
    protocol == Protocol::Cms
}

pub fn arguments(protocol: Protocol, files: &CallFiles) -> Vec<PathBuf> {
    let CallFiles { input, answer, output, feedback } = files;
    match protocol {
        Protocol::Testlib => vec![input.clone(), output.clone(), answer.clone()],
        Protocol::Cms => vec![input.clone(), answer.clone(), output.clone()],
        Protocol::Score => vec![input.clone(), output.clone()],
        // With a slash at the end, because validators just append a file's name.
        Protocol::Kattis => vec![input.clone(), answer.clone(), feedback.join("")],
    }
}

impl HelperRun {
    pub fn read(
        protocol: Protocol,
        program: &Program,
        run: Run,
        stdout: Option<File>,
        feedback: &Path,
    ) -> Self {
        let written = |name: &str| {
            (protocol == Protocol::Kattis)
                .then(|| feedback.join(name))
                .filter(|file| file.is_file())
        };
        let mut text = Vec::new();
        for file in ["judgemessage.txt", "teammessage.txt"].into_iter().filter_map(written) {
            let _ = open_written(&file)
                .map(|file| file.take(LONGEST_MESSAGE as u64).read_to_end(&mut text));
            text.truncate(text.trim_ascii_end().len());
            text.push(b'\n');
        }
        text.extend(program.clean_stderr(&run.stderr));
        let in_file = |name| {
            written(name)
                .map(|file| open_written(&file).and_then(numbers::first).unwrap_or(f64::NAN))
        };
        let score = match (protocol, in_file("score.txt"), in_file("score_multiplier.txt")) {
            (Protocol::Testlib, ..) => numbers::of_testlib(&text_of(&run.stderr), run.exit),
            (Protocol::Score, ..) => numbers::of_score_line(&text_of(&run.stderr)),
            (Protocol::Cms, ..) => stdout.and_then(numbers::first).map(Number::Share),
            (Protocol::Kattis, Some(_), Some(_)) => Some(Number::Points(f64::NAN)),
            (Protocol::Kattis, points, share) => {
                points.map(Number::Points).or(share.map(Number::Share))
            }
        };
        Self {
            program: program.source.path.clone(),
            message: clip(&text_of(text.trim_ascii()), LONGEST_MESSAGE),
            has_crashed: run.exit == Exit::Code(program.source.language.crash_code.into())
                && program.signs().show_crash(&run),
            score,
            next_input: written("nextpass.in"),
            run,
        }
    }

    /// The first row that applies.
    pub fn meaning(&self, protocol: Protocol) -> HelperAnswer {
        use Protocol::*;
        let Self { run, message, .. } = self;
        HelperAnswer::Ruling(match (protocol, run.exit) {
            _ if run.stopped.is_some() => self
                .broken(format!("{}; its limit is the setting `helper_time_limit`", run.ending())),
            (Kattis, Exit::Code(43)) if self.score.is_some() || self.next_input.is_some() => {
                self.broken("rejected the output, and yet left a score or another input")
            }
            (Kattis, Exit::Code(42)) if let Some(input) = &self.next_input => {
                return HelperAnswer::NextInput(input.clone());
            }
            (Testlib | Cms | Score, Exit::Code(_)) | (Kattis, Exit::Code(42))
                if let Some(number) = self.score
                    && (protocol == Testlib
                        || run.exit == Exit::Code(accepting_code(protocol))) =>
            {
                return HelperAnswer::Score(number);
            }
            (Testlib, Exit::Code(_)) if numbers::claims_part(message, run.exit) => self
                .broken("gave a partial score that cannot be read; use testlib's `quitp` or `_pc`"),
            (Testlib, Exit::Code(0)) | (Kattis, Exit::Code(42)) => {
                Ruling::new(Verdict::Accepted, Diagnostic::from_lines(message))
            }
            (Cms, Exit::Code(0)) => self.broken("printed no score from 0 to 1 on stdout"),
            // Some of AtCoder's testers reject in this way, with no score.
            (Score, Exit::Code(0)) if message.lines().any(|line| line.starts_with("[WA]")) => {
                self.rejection()
            }
            (Score, Exit::Code(0)) => self.broken("printed no line such as `Score = 12`"),
            // Some runtimes exit with 1 or 2 on a crash, which are also testlib's codes for a rejection.
            (Testlib | Score, Exit::Code(1 | 2 | 4 | 8)) if self.has_crashed => {
                self.broken("crashed")
            }
            (Testlib, Exit::Code(1 | 2 | 4 | 8))
            | (Kattis, Exit::Code(43))
            | (Score, Exit::Code(1)) => self.rejection(),
            (Testlib, Exit::Code(42 | 43)) => {
                self.broken(format!("{}; does it need `protocol = \"kattis\"`?", run.exit))
            }
            (Kattis, Exit::Code(0)) => self.broken(
                "exited with code 0; the Kattis protocol accepts with 42 and rejects with 43",
            ),
            (_, exit) => self.broken(exit),
        })
    }

    /// `what` is the rest of a sentence about the program.
    pub fn broken(&self, what: impl Display) -> Ruling {
        let cause = format!("{} {what}", path_text(&self.program));
        Ruling::new(Verdict::JudgeError, Diagnostic::new(cause).details(&self.message))
    }

    pub fn rejection(&self) -> Ruling {
        let message = match self.message.as_str() {
            "" => format!("rejected by {}", path_text(&self.program)).into(),
            message => Diagnostic::from_lines(message),
        };
        Ruling::new(Verdict::WrongAnswer, message)
    }
}

#[cfg(test)]
mod tests {
    use super::{Protocol::*, Verdict::*, *};
    use crate::process::{Crash, Stop};

    fn reply(exit: Exit) -> HelperRun {
        HelperRun {
            program: "checker".into(),
            run: Run::ended(exit, None),
            message: String::new(),
            has_crashed: false,
            score: None,
            next_input: None,
        }
    }

    fn verdict(reply: &HelperRun, protocol: Protocol) -> Option<Verdict> {
        match reply.meaning(protocol) {
            HelperAnswer::Ruling(ruling) => Some(ruling.verdict),
            HelperAnswer::Score(_) => Some(PartlyCorrect),
            HelperAnswer::NextInput(_) => None,
        }
    }

    #[test]
    fn only_a_protocols_own_codes_accept_or_reject() {
        for (protocol, accepts, rejects) in [(Testlib, 0, &[1, 2, 4, 8][..]), (Kattis, 42, &[43])] {
            assert_eq!(accepting_code(protocol), accepts);
            for code in 0..=255 {
                let expected = if code == accepts {
                    Accepted
                } else if rejects.contains(&code) {
                    WrongAnswer
                } else {
                    JudgeError
                };
                assert_eq!(verdict(&reply(Exit::Code(code)), protocol), Some(expected), "{code}");
            }
        }
    }

    #[test]
    fn what_else_a_checker_did_outranks_its_code() {
        let code = |code| reply(Exit::Code(code));
        let scored = |exit| HelperRun { score: Some(Number::Share(0.5)), ..code(exit) };
        let stopped = Run::ended(Exit::Code(0), Some(Stop::Wall));
        for (row, (protocol, reply, expected)) in [
            (Testlib, reply(Exit::Crash(Crash::Abort)), Some(JudgeError)),
            (Testlib, HelperRun { run: stopped, ..code(0) }, Some(JudgeError)),
            (Testlib, HelperRun { has_crashed: true, ..code(1) }, Some(JudgeError)),
            (
                Testlib,
                HelperRun { message: "partially correct (5)".into(), ..code(0) },
                Some(JudgeError),
            ),
            (Testlib, scored(1), Some(PartlyCorrect)),
            (Cms, scored(0), Some(PartlyCorrect)),
            (Cms, scored(1), Some(JudgeError)),
            (Score, scored(0), Some(PartlyCorrect)),
            (Score, scored(1), Some(WrongAnswer)),
            (Score, code(0), Some(JudgeError)),
            (Cms, code(0), Some(JudgeError)),
            (Kattis, HelperRun { has_crashed: true, ..code(43) }, Some(WrongAnswer)),
            (Kattis, scored(42), Some(PartlyCorrect)),
            (Kattis, scored(43), Some(JudgeError)),
            (Kattis, HelperRun { next_input: Some("next".into()), ..code(42) }, None),
        ]
        .into_iter()
        .enumerate()
        {
            assert_eq!(verdict(&reply, protocol), expected, "row {row}");
        }
    }
}
