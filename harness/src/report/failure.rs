//! One result, with what is needed to fix it, within a screen.

use std::fmt;
use std::path::Path;

use colored::Colorize;

use super::escape::escape_diagnostic;
use super::excerpts::{LineBudget, file_line};
use super::layout::{field, painted, text_width};
use super::{command_line, diff, escape, escape_lines, escape_path};
use crate::event::{CaseResult, Evidence, SolutionResult, Subject, Subtest};
use crate::message::clip;
use crate::verdict::Verdict;

/// How many lines of a message are shown, unless everything is asked for.
const MESSAGE_LINES: usize = 40;
const LONGEST_MESSAGE_LINE: usize = 400;
/// How many bytes of a failing test's texts are looked at.
const LONGEST_SUBTEST_TEXT: usize = 64 << 10;
const LEAK_HINT: &str = "this test passes alone, so state is leaking from the tests before it: \
    reset it, and read each test's input whole";
const LENIENCY_HINT: &str = "if the statement allows it, this would pass with the following in";

/// The block that a report prints for one result. Under `--full`, a pass gets one too.
pub struct Failure<'a> {
    title: String,
    result: &'a CaseResult,
    /// The command that runs the case again.
    again: Option<String>,
    budget: LineBudget,
}

impl<'a> Failure<'a> {
    /// A block that stands under a table, which has the verdict.
    pub fn of_case(result: &'a CaseResult) -> Self {
        Self { title: title(result), result, again: None, budget: LineBudget::on_screen() }
    }

    /// A block that stands alone, and so starts with the verdict.
    pub fn of_run(name: &str, result: &'a CaseResult) -> Self {
        let mut title = format!("{} {}", result.verdict, escape(name));
        if let Some(case) = result.case_name() {
            title += &format!(" / {}", escape(case));
        }
        Self { title, ..Self::of_case(result) }
    }

    /// Ends the block with the command that runs the case again, if it did run.
    pub fn run_again_with(mut self, flags: &[String]) -> Self {
        if let Some(case) = self.result.case_name()
            && self.result.usage.is_some()
        {
            let mut words = vec!["--case", case];
            words.extend(flags.iter().map(String::as_str));
            self.again = Some(command_line("test", &self.result.subject.label, &words));
        }
        self
    }

    pub fn within(self, budget: LineBudget) -> Self {
        Self { budget, ..self }
    }

    fn input_file(&self) -> Option<&Path> {
        Some(&self.result.case.as_ref()?.input)
    }

    /// The title with the first line of the message, and then the rest of the message.
    fn message_lines(&self) -> Vec<String> {
        let (message, help) = self.result.message.split_help();
        // A compiler's text keeps the lines that it has.
        let is_compilers = self.result.verdict == Verdict::CompileError;
        let text = if is_compilers {
            escape_lines(message.to_string())
        } else {
            escape_diagnostic(&message)
        };
        let mut rest = text.lines().map(|line| clip(line, LONGEST_MESSAGE_LINE));
        let lead = if is_compilers {
            "does not compile".into()
        } else {
            rest.next().filter(|line| !line.is_empty()).unwrap_or("accepted".into())
        };

        let mut lines = vec![format!("{}: {lead}", self.title.bold())];
        let most = if self.budget == LineBudget::Unlimited { usize::MAX } else { MESSAGE_LINES };
        lines.extend(rest.by_ref().take(most).map(|line| format!("  {line}")));
        let left_out = rest.count();
        if left_out > 0 {
            lines.push(format!("  … {left_out} more lines"));
        }
        if let Some(help) = help {
            lines.push(format!("  help: {}", escape_lines(help)));
        }
        lines
    }

    fn evidence_lines(&self, evidence: &Evidence) -> Vec<String> {
        let subtest = self.result.subtest.as_deref();
        let mut lines = self.whole_files(evidence);
        let shows_excerpts = lines.is_empty();
        match subtest {
            Some(subtest) => lines.extend(self.subtest_lines(subtest)),
            None if shows_excerpts => lines.extend(self.input_lines(evidence)),
            None => {}
        }

        if let Some(mismatch) = &evidence.mismatch {
            if !subtest.is_some_and(shows_its_difference) {
                lines.extend(diff::render(&mismatch.difference, text_width()));
            }
        } else if let Some(output) = &evidence.output
            && shows_excerpts
            && subtest.is_none()
        {
            lines.extend(field("printed", self.budget.preview(output)));
        }
        lines.extend(self.budget.dialogue(evidence));
        lines.extend(self.budget.stderr(evidence));

        // A test that passes alone would be useless as a case.
        if let Some(case) = self.result.case_name()
            && subtest.is_some_and(|subtest| !subtest.passes_alone)
        {
            let label = &self.result.subject.label;
            lines.extend(field("save", [command_line("add", label, &["--failing-test", case])]));
        }
        if shows_excerpts {
            lines.extend(field("output", evidence.kept.output.as_ref().map(escape_path)));
        }
        lines.extend(leniency_hint(evidence, &self.result.subject));
        lines
    }

    /// The input, the answer and the output whole, if the budget is unlimited.
    fn whole_files(&self, evidence: &Evidence) -> Vec<String> {
        let answer = self.result.case.as_ref().and_then(|case| case.answer.as_deref());
        let output = evidence.kept.output.as_deref();
        let mut lines = Vec::new();
        for (label, file) in [("input", self.input_file()), ("answer", answer), ("output", output)]
        {
            if let Some(file) = file
                && let Some(text) = self.budget.read_whole(file)
            {
                let mut section = vec![file_line(file)];
                section.extend(self.budget.whole_text(&text));
                lines.extend(field(label, section));
            }
        }
        lines
    }

    fn input_lines(&self, evidence: &Evidence) -> Vec<String> {
        let Some(input) = &evidence.input else { return Vec::new() };
        let mut lines = Vec::new();
        if let Some(case) = &self.result.case {
            lines.push(match &case.kept_in {
                Some(file) => format!("in {} ({})", escape_path(file), input.size),
                None => file_line(&case.input),
            });
        }
        // The line that names an empty file already says that it is empty.
        if input.size.0 > 0 || lines.is_empty() {
            lines.extend(self.budget.preview(input));
        }
        field("input", lines)
    }

    fn subtest_lines(&self, subtest: &Subtest) -> Vec<String> {
        let excerpt = |text: &[u8]| match text.get(..LONGEST_SUBTEST_TEXT) {
            Some(start) if start.len() < text.len() => self.budget.start_of_text(start),
            _ => self.budget.whole_text(text),
        };
        let mut input = Vec::new();
        if let Some(file) = self.input_file() {
            let Subtest { number, line, .. } = subtest;
            let extent = if subtest.has_known_end { "" } else { ", with the tests after it" };
            input.push(format!("test {number} is at {}:{line}{extent}", escape_path(file)));
        }
        input.extend(excerpt(&subtest.input));

        let mut lines = field("input", input);
        if let Some(expected) = &subtest.expected {
            lines.extend(field("answer", excerpt(expected)));
        }
        lines.extend(field("printed", excerpt(&subtest.got)));
        if subtest.passes_alone {
            lines.extend(field("hint", [LEAK_HINT.yellow().to_string()]));
        }
        lines
    }
}

impl fmt::Display for Failure<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mut lines = self.message_lines();
        let nothing = Evidence::default();
        lines.extend(self.evidence_lines(self.result.evidence.as_deref().unwrap_or(&nothing)));
        lines.extend(field("again", self.again.clone()));
        let trimmed: Vec<_> = lines.iter().map(|line| line.trim_end()).collect();
        f.write_str(&trimmed.join("\n"))
    }
}

/// Whether a test's answer and output are so short that their difference needs no diff.
fn shows_its_difference(subtest: &Subtest) -> bool {
    let Some(expected) = &subtest.expected else { return false };
    let is_short =
        |text: &[u8]| text.len() < text_width() && memchr::memchr_iter(b'\n', text).count() <= 4;
    is_short(expected)
        && is_short(&subtest.got)
        && expected.trim_ascii() != subtest.got.trim_ascii()
}

fn leniency_hint(evidence: &Evidence, subject: &Subject) -> Vec<String> {
    let Some(mismatch) = &evidence.mismatch else { return Vec::new() };
    if mismatch.lenient_settings.is_empty() {
        return Vec::new();
    }
    let mut lines = vec![format!("{LENIENCY_HINT} {}:", escape(&subject.settings_name))];
    lines.extend(mismatch.lenient_settings.iter().map(|line| line.cyan().to_string()));
    field("hint", lines)
}

/// Names the solution, the case and the test within the case, as far as there are any.
fn title(result: &CaseResult) -> String {
    let mut title = escape(&result.subject.label);
    if let Some(case) = result.case_name() {
        title += &format!(" / {}", escape(case));
    }
    if let Some(subtest) = &result.subtest {
        title += &format!(", test {} of {}", subtest.number, subtest.total);
    }
    title
}

/// A result on one line, for when there is no room for its block.
pub fn one_line(result: &CaseResult) -> String {
    let text = format!("{}: {}", title(result), escape(result.message.summary()));
    format!("{}  {}", painted(result.verdict, 4), clip(&text, text_width() + 5))
}

pub fn likely_cause(cause: &str) -> String {
    format!("  {} {}", "likely cause:".yellow().bold(), escape(cause))
}

/// Returns `None` if the compiler had nothing to say.
pub fn compiler_warnings(solution: &SolutionResult, budget: LineBudget) -> Option<String> {
    if solution.compiler_warnings.trim().is_empty() {
        return None;
    }
    let lines = field("", budget.whole_text(solution.compiler_warnings.as_bytes()));
    let label = escape(&solution.subject.label).bold();
    Some(format!("{label}: the compiler warned\n{}", lines.join("\n")))
}
