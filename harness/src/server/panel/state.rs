//! What the page is told each time that the board changes.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use serde::Serialize;
use serde_json::Value;

use super::Panel;
use crate::cache::Digest;
use crate::event::{GroupScore, NoticeKind, OnlineVerdict};
use crate::message::lossy_path;
use crate::server::board::{Board, SolutionState};
use crate::server::note::Note;
use crate::server::round::{Phase, Round};
use crate::server::solution::{Inspection, Solution};
use crate::server::task::{Job, Origin, Question, Task};
use crate::units::time;
use crate::verdict::Verdict;
use crate::workspace::Problem;

/// A request for the state is answered after this long even if nothing has changed, since proxies
/// and browsers give up on a silent one.
const LONGEST_WAIT: Duration = Duration::from_secs(25);
const PROGRESS_PERIOD: Duration = Duration::from_millis(300);

/// The current problem. It is kept until its files change, as one with many cases is slow to read.
#[derive(Clone)]
pub struct LoadedProblem {
    solution: PathBuf,
    files_revision: u64,
    problem: Result<Arc<Problem>, Note>,
    is_untouched: bool,
}

#[derive(Serialize)]
struct State<'a> {
    revision: u64,
    files_revision: u64,
    /// This changes when problems have come or gone.
    catalogue_revision: u64,
    folder: String,
    is_workspace: bool,
    companion_port: Option<u16>,
    has_editor: bool,
    has_debugger: bool,
    /// What an undo would take back.
    undo: Option<String>,
    messages: Vec<(u64, Note)>,
    /// The state of each solution that has been tested, by its path.
    standings: HashMap<String, Standing<'a>>,
    question: Option<OpenQuestion<'a>>,
    current: Option<Current<'a>>,
}

#[derive(Serialize)]
struct Standing<'a> {
    verdict: Option<Verdict>,
    is_busy: bool,
    online_verdict: Option<&'a OnlineVerdict>,
}

#[derive(Serialize)]
struct OpenQuestion<'a> {
    #[serde(flatten)]
    question: &'a Question,
    task: &'a Task,
}

#[derive(Serialize)]
struct Current<'a> {
    path: String,
    name: String,
    /// Why the problem cannot be read.
    error: Option<&'a Note>,
    problem: Option<ProblemFacts<'a>>,
    cases: Vec<CaseRow<'a>>,
    round: Option<RoundFacts<'a>>,
    tasks: &'a BTreeMap<Job, Task>,
}

#[derive(Serialize)]
struct ProblemFacts<'a> {
    title: Option<&'a str>,
    url: Option<&'a str>,
    time_limit_ms: f64,
    memory_limit_mib: u64,
    is_interactive: bool,
    is_untouched: bool,
    settings_file: String,
    /// Where cases were looked for, if there are none.
    why_no_cases: Option<Note>,
}

/// A case's name, its verdict or "running", its time and its memory. There may be many thousands of
/// these, so they have no keys.
#[derive(Serialize)]
struct CaseRow<'a>(&'a str, Option<String>, Option<String>, Option<String>);

#[derive(Serialize)]
struct RoundFacts<'a> {
    number: u64,
    /// This differs for each save of the source.
    source_version: String,
    phase: Phase,
    verdict: Option<Verdict>,
    summary: String,
    share_done: f64,
    first_failure: Option<&'a str>,
    notes: &'a [Note],
    compiler_warnings: &'a str,
    groups: Vec<GroupScore<'a>>,
}

impl Panel {
    /// Waits until the board has another revision than this one, and then describes it.
    pub(super) fn state_after(&self, seen: Option<u64>) -> Result<Value> {
        drop(self.hub.wait_until(LONGEST_WAIT, |board| Some(board.revision) != seen));
        // Drawing takes time from the programs that are being timed. So the page hears at once of a
        // round's start and of its verdict, but only now and then of its progress.
        let board = self.hub.wait_until(PROGRESS_PERIOD, |board| {
            let round = board.current_state().and_then(|state| state.round.as_ref());
            !round.is_some_and(|round| round.is_testing() && Some(round.number) <= seen)
        });
        let revision = board.revision;
        let files_revision = board.files_revision;
        let solution = board.current_state().map(|state| state.solution.clone());
        // The flows must not wait while the problem is read. If the board changes meanwhile, the page
        // comes straight back, because it gets the earlier revision.
        drop(board);
        let loaded = solution.map(|solution| self.load(&solution, files_revision));
        let undo = self.next_undo();
        let catalogue_revision = self.catalogue.revision();

        let board = self.hub.board();
        let editor = self.hub.editor();
        let current =
            loaded.as_ref().map(|loaded| current(&board.solutions[&loaded.solution], loaded));
        Ok(serde_json::to_value(State {
            revision,
            files_revision,
            catalogue_revision,
            folder: lossy_path(&self.folder()),
            is_workspace: !self.location.root.is_loose(),
            companion_port: self.companion_port,
            has_editor: editor.is_some(),
            has_debugger: editor.is_some_and(|editor| editor.has_debugger()),
            undo,
            messages: self.messages.lock().expect("no thread panics").iter().cloned().collect(),
            standings: board.solutions.iter().map(|(path, state)| standing(path, state)).collect(),
            question: open_question(&board),
            current,
        })?)
    }

    /// A solution's problem as it is now, or as it was when its files last changed.
    pub(super) fn problem_of(&self, solution: &Solution) -> Result<Arc<Problem>> {
        let files_revision = self.hub.board().files_revision;
        self.load(solution, files_revision).problem.or_else(|_| Ok(Arc::new(solution.load()?)))
    }

    fn load(&self, solution: &Solution, files_revision: u64) -> LoadedProblem {
        let mut kept = self.loaded.lock().expect("no thread panics");
        kept.take_if(|kept| {
            kept.solution != solution.path || kept.files_revision != files_revision
        });
        let load = || {
            let Inspection { problem, is_untouched } = solution.inspect();
            let problem =
                problem.map(Arc::new).map_err(|error| Note::error(&error).about(solution));
            LoadedProblem { solution: solution.path.clone(), files_revision, problem, is_untouched }
        };
        kept.get_or_insert_with(load).clone()
    }
}

fn standing<'a>(path: &Path, state: &'a SolutionState) -> (String, Standing<'a>) {
    let round = state.round.as_ref();
    let standing = Standing {
        verdict: round.and_then(Round::verdict),
        is_busy: round.is_some_and(Round::is_testing),
        online_verdict: state.tasks.get(&Job::Submit).and_then(|task| task.online_verdict.as_ref()),
    };
    (lossy_path(path), standing)
}

fn open_question(board: &Board) -> Option<OpenQuestion<'_>> {
    let tasks = board.solutions.values().flat_map(|state| state.tasks.values());
    let asked_here = tasks.filter(|task| task.origin == Origin::Panel);
    let open = asked_here
        .filter_map(|task| Some(OpenQuestion { question: task.question.as_ref()?, task }));
    open.min_by_key(|open| open.question.number)
}

fn current<'a>(state: &'a SolutionState, loaded: &'a LoadedProblem) -> Current<'a> {
    let solution = &state.solution;
    let round = state.round.as_ref();
    let problem = loaded.problem.as_deref().ok();
    let cases = problem.iter().flat_map(|problem| &problem.cases);
    Current {
        path: solution.filter(),
        name: solution.file_name(),
        error: loaded.problem.as_ref().err(),
        problem: problem.map(|problem| problem_facts(problem, solution, loaded)),
        cases: cases.map(|case| case_row(&case.name, round)).collect(),
        round: round.map(round_facts),
        tasks: &state.tasks,
    }
}

fn problem_facts<'a>(
    problem: &'a Problem,
    solution: &Solution,
    loaded: &LoadedProblem,
) -> ProblemFacts<'a> {
    let settings = &problem.settings;
    let why_no_cases = || Note::new(NoticeKind::Note, problem.why_no_cases()).about(solution);
    ProblemFacts {
        title: settings.name.as_deref(),
        url: settings.url.as_deref(),
        time_limit_ms: settings.judging.time_limit.as_secs_f64() * 1000.0,
        memory_limit_mib: settings.judging.memory_limit.as_mib(),
        is_interactive: problem.interactor.is_some(),
        is_untouched: loaded.is_untouched,
        settings_file: lossy_path(&problem.settings_file),
        why_no_cases: problem.cases.is_empty().then(why_no_cases),
    }
}

fn case_row<'a>(name: &'a str, round: Option<&Round>) -> CaseRow<'a> {
    let Some(result) = round.and_then(|round| round.results.get(name)) else {
        let is_running = round.is_some_and(|round| round.running.contains(name));
        return CaseRow(name, is_running.then(|| "running".into()), None, None);
    };
    CaseRow(
        name,
        Some(result.verdict.to_string()),
        result.usage.map(|usage| time(usage.cpu)),
        result.usage.map(|usage| usage.memory.to_string()),
    )
}

fn round_facts(round: &Round) -> RoundFacts<'_> {
    RoundFacts {
        number: round.number,
        source_version: Digest::of(&round.source).to_string(),
        phase: round.phase,
        verdict: round.verdict(),
        summary: round.summary(),
        share_done: round.share_done(),
        first_failure: round.first_failure().and_then(|failure| failure.case_name()),
        notes: &round.notes,
        compiler_warnings: &round.compiler_warnings,
        groups: round.overall.iter().flat_map(|overall| overall.group_scores()).collect(),
    }
}
