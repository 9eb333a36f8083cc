//! All that the page shows of one case. However large the case is, only its start is read.

use std::io::Read;
use std::path::Path;

use anyhow::Result;
use serde::Serialize;
use serde_json::{Value, json};

use super::Panel;
use crate::case::Case;
use crate::event::{CaseResult, Events, Evidence, NoticeKind, Score, Subtest};
use crate::files::text::read_clean;
use crate::judge::Data;
use crate::message::{fault, fault_at, lossy_path};
use crate::process::{Cancel, Turn};
use crate::report::diff::columns::Columns;
use crate::report::escape_lines;
use crate::server::note::Note;
use crate::server::solution::Solution;
use crate::units::{Bytes, time};
use crate::verdict::Verdict;
use crate::view;
use crate::workspace::Problem;
use crate::workspace::write::case_edit::{version_of, why_read_only};

/// This much of a text is shown.
const SHOWN: Bytes = Bytes::kib(16);
/// A text of up to this size can be edited in the page.
const LARGEST_EDITED: Bytes = Bytes::kib(256);
/// This many lines of a source are shown.
const MOST_SOURCE_LINES: usize = 5000;

#[derive(Serialize)]
pub struct CaseView {
    name: String,
    version: String,
    why_read_only: Option<&'static str>,
    is_in_cph: bool,
    group: Option<String>,
    input: Text,
    answer: Option<Text>,
    result: Option<ResultView>,
}

#[derive(Serialize)]
struct Text {
    /// The start of the text, with its invisible characters spelled out.
    shown: String,
    is_whole: bool,
    size: String,
    /// The whole text as it is, if the page can edit or copy that without harm.
    editable: Option<String>,
    file: Option<String>,
}

#[derive(Serialize)]
struct ResultView {
    round: u64,
    verdict: Verdict,
    message: Note,
    time: Option<String>,
    memory: Option<String>,
    score: Score,
    likely_cause: Option<Note>,
    output: Option<Text>,
    can_accept: bool,
    diff: Option<Columns>,
    /// The settings with which the case would pass.
    lenient_settings: Vec<String>,
    /// The end of stderr.
    stderr: String,
    stderr_size: String,
    transcript: Vec<TurnView>,
    subtest: Option<SubtestView>,
}

#[derive(Serialize)]
struct TurnView {
    by_solution: bool,
    text: String,
}

#[derive(Serialize)]
struct SubtestView {
    number: usize,
    total: usize,
    line: usize,
    has_known_end: bool,
    passes_alone: bool,
    input: Text,
    expected: Option<Text>,
    got: Text,
}

impl Panel {
    pub(super) fn case_view(&self, solution: &Solution, name: &str) -> Result<CaseView> {
        let problem = self.problem_of(solution)?;
        let case = shown_case(&problem, name)?;
        // The version is taken first. If a file then changes, an edit is refused, and nothing is lost.
        let version = version_of(case);
        let is_raw = problem.settings.judging.raw;
        let cancel = Cancel::default();
        let text_of = |path: &Path| {
            let mut text = Text::of(Data::Stored { path, raw: is_raw, cancel: &cancel })?;
            text.file = case.kept_in.is_none().then(|| lossy_path(path));
            // A page would change the line ends and the last blanks, and here those count.
            text.editable.take_if(|_| is_raw);
            anyhow::Ok(text)
        };

        let latest = self.latest_result(solution, name);
        Ok(CaseView {
            name: case.name.clone(),
            version,
            why_read_only: why_read_only(&problem, case),
            is_in_cph: case.kept_in.is_some(),
            group: case.options.group.clone(),
            input: text_of(&case.input)?,
            answer: case.answer.as_deref().map(text_of).transpose()?,
            result: latest.map(|latest| result_view(&problem, solution, latest)).transpose()?,
        })
    }

    pub(super) fn latest_result(&self, solution: &Solution, case: &str) -> Option<Latest> {
        let board = self.hub.board();
        let round = board.solutions.get(&solution.path)?.round.as_ref()?;
        Some(Latest {
            round: round.number,
            result: round.results.get(case)?.clone(),
            likely_cause: round.likely_cause(case).cloned(),
        })
    }

    pub(super) fn picture(&self, solution: &Solution, name: &str) -> Result<Value> {
        shown_case(&*self.problem_of(solution)?, name)?;
        let request = view::Request {
            location: solution.location.clone(),
            problem: Some(solution.filter()),
            case: Some(name.to_owned()),
        };
        let hub = &self.hub;
        let picture = view::picture(hub.engine(), &request, &Events::ignored(), hub.cancel())?;
        Ok(json!({ "svg": picture.svg, "description": solution.shorten(&picture.description) }))
    }
}

/// A case's result, with the number of the round that it is from.
pub struct Latest {
    pub round: u64,
    pub result: CaseResult,
    likely_cause: Option<Note>,
}

/// The case with exactly this name.
pub fn case_named<'a>(problem: &'a Problem, name: &str) -> Result<&'a Case> {
    let found = problem.cases.iter().find(|case| case.name == name);
    found.ok_or_else(|| fault(format!("the case `{name}` is gone"), "choose another"))
}

/// The case with this name, unless showing it would give away a file that is not the problem's.
fn shown_case<'a>(problem: &'a Problem, name: &str) -> Result<&'a Case> {
    let case = case_named(problem, name)?;
    for file in
        [Some(&case.input), case.answer.as_ref(), case.kept_in.as_ref()].into_iter().flatten()
    {
        if file.exists() && !is_within(problem, file) {
            let cause = "it is a link that leads out of the problem, so the panel does not show it";
            return Err(fault_at(file, cause, "put a copy in its place, or use `judge test`"));
        }
    }
    Ok(case)
}

/// Whether a file is really in the problem's folder, in its workspace or in the cache.
pub fn is_within(problem: &Problem, file: &Path) -> bool {
    let root = problem.entry.root();
    let Ok(real) = file.canonicalize() else { return false };
    let folders = [root.absolute(), &problem.folder, &root.cache()].map(Path::canonicalize);
    folders.iter().flatten().any(|folder| real.starts_with(folder))
}

/// Whether a run's output is whole and in order, so that it could be the right answer.
pub fn can_be_answer(problem: &Problem, result: &CaseResult) -> bool {
    let Some(Evidence { output: Some(output), kept, .. }) = result.evidence.as_deref() else {
        return false;
    };
    matches!(result.verdict, Verdict::WrongAnswer | Verdict::Unchecked)
        && problem.interactor.is_none()
        && (kept.output.is_some() || output.size.0 == 0)
}

fn result_view(problem: &Problem, solution: &Solution, latest: Latest) -> Result<ResultView> {
    let Latest { round, result, likely_cause } = latest;
    let evidence = result.evidence.clone().unwrap_or_default();
    let mismatch = evidence.mismatch.as_ref();
    let turn =
        |turn: &Turn| TurnView { by_solution: turn.by_solution, text: escape_lines(&turn.text) };
    Ok(ResultView {
        round,
        verdict: result.verdict,
        message: Note::new(NoticeKind::Note, result.message.clone()).about(solution),
        time: result.usage.map(|usage| time(usage.cpu)),
        memory: result.usage.map(|usage| usage.memory.to_string()),
        score: Score(result.checker_score),
        likely_cause,
        output: output_of(&evidence),
        can_accept: can_be_answer(problem, &result),
        diff: mismatch.map(|mismatch| Columns::of(&mismatch.difference)),
        lenient_settings: mismatch.map(|own| own.lenient_settings.clone()).unwrap_or_default(),
        stderr: solution.shorten(&escape_lines(&evidence.stderr)),
        stderr_size: evidence.stderr_size.to_string(),
        transcript: evidence.transcript.iter().map(turn).collect(),
        subtest: result.subtest.as_deref().map(subtest_view).transpose()?,
    })
}

/// The output from its kept file or, if that is not there, from the start that the result has.
fn output_of(evidence: &Evidence) -> Option<Text> {
    let cancel = Cancel::default();
    if let Some(path) = &evidence.kept.output
        && let Ok(text) = Text::of(Data::Stored { path, raw: true, cancel: &cancel })
    {
        return Some(Text { file: Some(lossy_path(path)), ..text });
    }
    let preview = evidence.output.as_ref()?;
    let text = Text::of(Data::Bytes(&preview.start)).ok()?;
    Some(Text {
        editable: None,
        is_whole: preview.is_whole(),
        size: preview.size.to_string(),
        ..text
    })
}

fn subtest_view(subtest: &Subtest) -> Result<SubtestView> {
    let text_of = |bytes: &Vec<u8>| Text::of(Data::Bytes(bytes));
    Ok(SubtestView {
        number: subtest.number,
        total: subtest.total,
        line: subtest.line,
        has_known_end: subtest.has_known_end,
        passes_alone: subtest.passes_alone,
        input: text_of(&subtest.input)?,
        expected: subtest.expected.as_ref().map(text_of).transpose()?,
        got: text_of(&subtest.got)?,
    })
}

impl Text {
    fn of(data: Data) -> Result<Self> {
        let (reader, size) = data.read()?;
        let mut bytes = Vec::new();
        reader.take(LARGEST_EDITED.0 + 1).read_to_end(&mut bytes)?;
        let shown = &bytes[..bytes.len().min(SHOWN.0 as usize)];
        let is_editable = bytes.len() as u64 <= LARGEST_EDITED.0 && !bytes.contains(&b'\r');
        Ok(Self {
            shown: escape_lines(shown),
            is_whole: shown.len() == bytes.len(),
            size: size.to_string(),
            editable: if is_editable { String::from_utf8(bytes).ok() } else { None },
            file: None,
        })
    }
}

/// The lines of a solution's own source.
pub fn source(solution: &Solution) -> Result<Vec<String>> {
    let text = read_clean(&solution.path)?;
    let lines = text.trim_ascii_end().split(|&byte| byte == b'\n');
    Ok(lines.take(MOST_SOURCE_LINES).map(escape_lines).collect())
}
