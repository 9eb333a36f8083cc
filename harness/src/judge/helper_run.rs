//! Collects what a checker or an interactor left behind, and says what that means in its protocol.

use std::fmt::Display;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use super::numbers;
use crate::compile::Program;
use crate::files::open_written;
use crate::message::{Diagnostic, clip, path_text, text_of};
use crate::process::{Exit, Run};
use crate::scoring::CheckerScore;
use crate::settings::Protocol;
use crate::verdict::{DEAD_THREAD, Ruling, Verdict};

/// How many characters of a helper's message are kept.
const LONGEST_MESSAGE: usize = 2000;

/// What a checker or an interactor did.
pub struct HelperRun {
    /// The path of the helper's source, by which messages name it.
    pub program: PathBuf,
    pub run: Run,
    /// What the helper wrote for a person to read.
    pub message: String,
    /// Whether the helper's runtime reported an uncaught exception.
    pub has_crashed: bool,
    pub score: Option<CheckerScore>,
    /// The file that the helper left as the input for another pass.
    pub next_input: Option<PathBuf>,
}

/// What a [`HelperRun`] means in its protocol, before the case's scale of scores is applied.
#[derive(Debug, PartialEq)]
pub enum HelperAnswer {
    /// The helper accepted or rejected the output without a score, or else it failed itself.
    Ruling(Ruling),
    /// The output is valid. What the number means depends on the case.
    Score(CheckerScore),
    /// The solution is to run again, on this file.
    NextInput(PathBuf),
}

impl HelperRun {
    /// Collects the message, the score and the next input from wherever the protocol puts them.
    /// `stdout` is present if it was kept apart from stderr. `feedback` is the working folder.
    pub fn read(
        protocol: Protocol,
        program: &Program,
        run: Run,
        stdout: Option<File>,
        feedback: &Path,
    ) -> Self {
        let mut message = Vec::new();
        let mut next_input = None;
        if protocol == Protocol::Kattis {
            message = kattis_messages(feedback);
            next_input = feedback_file(feedback, "nextpass.in");
        }
        message.extend(program.clean_stderr(&run.stderr));
        if protocol == Protocol::Cms {
            message = spelled_out(message);
        }
        let score = match protocol {
            Protocol::Testlib => numbers::testlib_score(&text_of(&run.stderr), run.exit),
            Protocol::Score => numbers::atcoder_score(&text_of(&run.stderr)),
            Protocol::Cms => stdout.and_then(numbers::first_in_file).map(CheckerScore::Share),
            Protocol::Kattis => kattis_score(feedback),
        };
        let exit_on_crash = Exit::Code(program.source.language.crash_code.into());
        Self {
            program: program.source.path.clone(),
            message: clip(&text_of(message.trim_ascii()), LONGEST_MESSAGE),
            has_crashed: (run.exit == exit_on_crash && program.signs().reports_crash(&run))
                || program.signs().reports_dead_thread(&run),
            score,
            next_input,
            run,
        }
    }

    /// Says what the run means. Each protocol has a table, in which the first row that applies
    /// decides.
    pub fn meaning(&self, protocol: Protocol) -> HelperAnswer {
        if self.run.stopped.is_some() {
            let ending = self.run.ending();
            return self.failed(format!("{ending}; its limit is the setting `helper_time_limit`"));
        }
        let Exit::Code(code) = self.run.exit else { return self.failed(self.run.exit) };
        if code == 0 && self.has_crashed {
            return self.failed(DEAD_THREAD);
        }
        match protocol {
            Protocol::Testlib => self.meaning_in_testlib(code),
            Protocol::Kattis => self.meaning_in_kattis(code),
            Protocol::Cms => self.meaning_in_cms(code),
            Protocol::Score => self.meaning_in_score(code),
        }
    }

    /// The verdict that this run stands for by itself, with no case's scale to read a score on.
    pub fn unscaled_verdict(&self, protocol: Protocol) -> Verdict {
        match self.meaning(protocol) {
            HelperAnswer::Ruling(ruling) => ruling.verdict,
            HelperAnswer::Score(CheckerScore::Share(1.0)) => Verdict::Accepted,
            HelperAnswer::Score(_) => Verdict::PartlyCorrect,
            HelperAnswer::NextInput(_) => Verdict::JudgeError,
        }
    }

    fn meaning_in_testlib(&self, code: i32) -> HelperAnswer {
        let exit = self.run.exit;
        match code {
            _ if let Some(number) = self.score => HelperAnswer::Score(number),
            _ if numbers::claims_partial_score(&self.message, exit) => self
                .failed("gave a partial score that cannot be read; use testlib's `quitp` or `_pc`"),
            0 => self.accepted(),
            // Some runtimes exit with 1 or 2 on a crash, which are also codes for a rejection.
            1 | 2 | 4 | 8 if self.has_crashed => self.failed("crashed"),
            1 | 2 | 4 | 8 => self.rejected(),
            42 | 43 => self.failed(format!("{exit}; does it need `protocol = \"kattis\"`?")),
            _ => self.failed(exit),
        }
    }

    fn meaning_in_kattis(&self, code: i32) -> HelperAnswer {
        match code {
            42 if let Some(input) = &self.next_input => HelperAnswer::NextInput(input.clone()),
            42 if let Some(number) = self.score => HelperAnswer::Score(number),
            42 => self.accepted(),
            43 if self.score.is_some() || self.next_input.is_some() => {
                self.failed("rejected the output, and yet left a score or another input")
            }
            43 => self.rejected(),
            0 => self.failed(
                "exited with code 0; the Kattis protocol accepts with 42 and rejects with 43",
            ),
            _ => self.failed(self.run.exit),
        }
    }

    fn meaning_in_cms(&self, code: i32) -> HelperAnswer {
        match code {
            0 if let Some(number) = self.score => HelperAnswer::Score(number),
            0 => self.failed("printed no score from 0 to 1 on stdout"),
            _ => self.failed(self.run.exit),
        }
    }

    fn meaning_in_score(&self, code: i32) -> HelperAnswer {
        match code {
            0 if let Some(number) = self.score => HelperAnswer::Score(number),
            // Some of AtCoder's testers reject in this way, with no score.
            0 if self.message.lines().any(|line| line.starts_with("[WA]")) => self.rejected(),
            0 => self.failed("printed no line such as `Score = 12`"),
            1 | 2 | 4 | 8 if self.has_crashed => self.failed("crashed"),
            1 => self.rejected(),
            _ => self.failed(self.run.exit),
        }
    }

    fn accepted(&self) -> HelperAnswer {
        let message = Diagnostic::from_lines(&self.message);
        HelperAnswer::Ruling(Ruling::new(Verdict::Accepted, message))
    }

    fn rejected(&self) -> HelperAnswer {
        HelperAnswer::Ruling(self.rejection())
    }

    fn failed(&self, what: impl Display) -> HelperAnswer {
        HelperAnswer::Ruling(self.judge_error(what))
    }

    /// A `JE` that blames the helper. `what` is the rest of a sentence that starts with its name.
    pub fn judge_error(&self, what: impl Display) -> Ruling {
        let cause = format!("{} {what}", path_text(&self.program));
        Ruling::new(Verdict::JudgeError, Diagnostic::new(cause).details(&self.message))
    }

    /// A `WA` with the helper's message or, if it gave none, its name.
    pub fn rejection(&self) -> Ruling {
        let message = if self.message.is_empty() {
            format!("rejected by {}", path_text(&self.program)).into()
        } else {
            Diagnostic::from_lines(&self.message)
        };
        Ruling::new(Verdict::WrongAnswer, message)
    }

    /// A run that ended in this way, and left nothing behind.
    #[cfg(test)]
    pub fn ended(exit: Exit) -> Self {
        Self {
            program: "checker".into(),
            run: Run::ended(exit, None),
            message: String::new(),
            has_crashed: false,
            score: None,
            next_input: None,
        }
    }
}

/// Puts words in place of the code for one of CMS's stock messages, which CMS itself translates.
fn spelled_out(message: Vec<u8>) -> Vec<u8> {
    let stock_messages = [
        ("translate:success", "the output is correct"),
        ("translate:partial", "the output is partly correct"),
        ("translate:wrong", "the output is not correct"),
    ];
    for (code, words) in stock_messages {
        if let Some(rest) = message.strip_prefix(code.as_bytes()) {
            return [words.as_bytes(), rest].concat();
        }
    }
    message
}

/// The path of a file in a Kattis helper's feedback folder, if the helper wrote it.
fn feedback_file(feedback: &Path, name: &str) -> Option<PathBuf> {
    let path = feedback.join(name);
    path.is_file().then_some(path)
}

/// A Kattis helper's messages for the judges and for the team, each ending in a newline.
fn kattis_messages(feedback: &Path) -> Vec<u8> {
    let mut text = Vec::new();
    for name in ["judgemessage.txt", "teammessage.txt"] {
        let Some(path) = feedback_file(feedback, name) else { continue };
        if let Some(file) = open_written(&path) {
            let _ = file.take(LONGEST_MESSAGE as u64).read_to_end(&mut text);
        }
        text.truncate(text.trim_ascii_end().len());
        text.push(b'\n');
    }
    text
}

/// The score that a Kattis helper wrote. It is NaN, which no scale takes as a score, if the file
/// holds no number or if the helper wrote both points and a share.
fn kattis_score(feedback: &Path) -> Option<CheckerScore> {
    let number_in = |name: &str| {
        let path = feedback_file(feedback, name)?;
        let number = open_written(&path).and_then(numbers::first_in_file);
        Some(number.unwrap_or(f64::NAN))
    };
    match (number_in("score.txt"), number_in("score_multiplier.txt")) {
        (Some(_), Some(_)) => Some(CheckerScore::Points(f64::NAN)),
        (Some(points), None) => Some(CheckerScore::Points(points)),
        (None, Some(share)) => Some(CheckerScore::Share(share)),
        (None, None) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::{Protocol::*, Verdict::*, *};
    use crate::judge::protocol::accepting_code;
    use crate::process::{Crash, Stop};

    fn verdict(helper: &HelperRun, protocol: Protocol) -> Option<Verdict> {
        match helper.meaning(protocol) {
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
                assert_eq!(
                    verdict(&HelperRun::ended(Exit::Code(code)), protocol),
                    Some(expected),
                    "{code}"
                );
            }
        }
    }

    #[test]
    fn what_else_a_checker_did_outranks_its_code() {
        let code = |code| HelperRun::ended(Exit::Code(code));
        let scored = |exit| HelperRun { score: Some(CheckerScore::Share(0.5)), ..code(exit) };
        let stopped = Run::ended(Exit::Code(0), Some(Stop::Wall));
        let table = [
            (Testlib, HelperRun::ended(Exit::Crash(Crash::Abort)), Some(JudgeError)),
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
        ];
        for (row, (protocol, helper, expected)) in table.into_iter().enumerate() {
            assert_eq!(verdict(&helper, protocol), expected, "row {row}");
        }
    }
}
