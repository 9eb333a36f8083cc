//! Keeps outputs, stderr and dialogues on disk, until the solution is next run.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::cache::{self, Slot};
use crate::case::Case;
use crate::compile::Program;
use crate::event::{KeptFiles, Subtest};
use crate::files::Root;
use crate::judge::{Data, Outcome};
use crate::sys::Stamp;
use crate::units::Bytes;

/// Once a run has kept this much, it keeps no more. Cases run in order, so the first failures,
/// which are those shown, come within it.
const BUDGET: Bytes = Bytes::mib(256);
/// Each case counts for at least this much, which bounds the number of files too.
const LEAST_COST: Bytes = Bytes::kib(256);

/// The extensions of the files that hold a case's failing test.
const SUBTEST_INPUT: &str = "test.in";
const SUBTEST_ANSWER: &str = "test.ans";
/// This file holds the stamp that the case's input had when the test was cut from it.
const SUBTEST_ORIGIN: &str = "test.origin";

/// The files that one run of the schedule keeps.
#[derive(Default)]
pub struct KeptOutputs {
    spent: AtomicU64,
}

/// Why a case's texts are kept.
#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    /// A report may point to them, so they are kept while the budget lasts.
    MayBeShown,
    /// The user wants all of them, whatever their size.
    AskedFor,
}

/// The files of a failing test that was cut out of a case.
pub struct KeptSubtest {
    pub input: PathBuf,
    pub answer: Option<PathBuf>,
}

impl KeptOutputs {
    /// The folder in the cache that holds a solution's kept files.
    pub fn folder(root: &Root, solution: &Path) -> PathBuf {
        Slot::of(root, solution).path("output")
    }

    pub fn clear(root: &Root, solution: &Path) {
        let _ = fs::remove_dir_all(Self::folder(root, solution));
    }

    /// Keeps a failing test as a case of its own, for [`Self::subtest`] to find.
    pub fn keep_subtest(root: &Root, solution: &Path, case: &Case, subtest: &Subtest) {
        let file = |extension| kept_file(root, solution, &case.name, extension);
        let write = || {
            fs::create_dir_all(file(SUBTEST_INPUT).parent().unwrap_or(solution))?;
            let _ = fs::remove_file(file(SUBTEST_ANSWER));
            if let Some(expected) = &subtest.expected {
                fs::write(file(SUBTEST_ANSWER), expected)?;
            }
            fs::write(file(SUBTEST_INPUT), [b"1\n", &subtest.input[..]].concat())?;
            cache::save(&file(SUBTEST_ORIGIN), &Stamp::of(&case.input)?)
        };
        if write().is_err() {
            let _ = fs::remove_file(file(SUBTEST_ORIGIN));
        }
    }

    /// The test that last failed within a case, unless the case has been changed since.
    pub fn subtest(root: &Root, solution: &Path, case: &Case) -> Option<KeptSubtest> {
        let file = |extension| kept_file(root, solution, &case.name, extension);
        let origin: Stamp = cache::load(&file(SUBTEST_ORIGIN))?;
        if origin != Stamp::of(&case.input).ok()? {
            return None;
        }
        let answer = file(SUBTEST_ANSWER);
        Some(KeptSubtest { input: file(SUBTEST_INPUT), answer: answer.exists().then_some(answer) })
    }

    /// Writes a run's output, stderr and dialogue to files. One that is empty gets no file.
    pub fn keep(
        &self,
        root: &Root,
        program: &Program,
        case: &Case,
        outcome: &Outcome,
        need: Need,
    ) -> KeptFiles {
        let stderr_in_memory = program.clean_stderr(&outcome.run.stderr);
        let stderr =
            Some(outcome.stderr.as_ref().map_or(Data::Bytes(&stderr_in_memory), Data::Open));
        let output = outcome.output.as_ref().map(Data::Open);
        let dialogue = outcome.dialogue.as_ref().map(Data::Open);

        let cost: u64 = [output, stderr, dialogue].into_iter().flatten().map(size_of).sum();
        let spent_before = self.spent.fetch_add(cost.max(LEAST_COST.0), Relaxed);
        if spent_before >= BUDGET.0 && need != Need::AskedFor {
            return KeptFiles::default();
        }
        let write = |data: Option<Data>, extension| {
            write_unless_empty(data?, kept_file(root, &program.source.path, &case.name, extension))
        };
        KeptFiles {
            output: write(output, "out"),
            stderr: write(stderr, "err"),
            dialogue: write(dialogue, "dialogue"),
        }
    }
}

fn size_of(data: Data) -> u64 {
    data.read().map_or(0, |(_, size)| size.0)
}

/// Returns the path if all of the data is now there.
fn write_unless_empty(data: Data, path: PathBuf) -> Option<PathBuf> {
    if size_of(data) == 0 {
        return None;
    }
    fs::create_dir_all(path.parent()?).ok()?;
    if data.copy_to(&path).is_err() {
        let _ = fs::remove_file(&path);
        return None;
    }
    Some(path)
}

fn kept_file(root: &Root, solution: &Path, case: &str, extension: &str) -> PathBuf {
    // A package chooses its cases' names, and none of them may lead out of the folder.
    let name = case.replace("..", "_");
    KeptOutputs::folder(root, solution)
        .join(format!("{}.{extension}", name.trim_start_matches('/')))
}
