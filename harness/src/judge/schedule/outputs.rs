//! Keeps outputs, stderr and dialogues on disk, until the solution is next run.

use std::fs;
use std::path::{Path, PathBuf};
use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;

use crate::cache::Slot;
use crate::case::Case;
use crate::compile::Program;
use crate::files::Root;
use crate::judge::subtest::Subtest;
use crate::judge::{Data, Kept, Outcome};
use crate::units::Bytes;

/// Once a run has kept this much, it keeps no more. Cases run in order, so the first failures,
/// which are those shown, come within it.
const BUDGET: Bytes = Bytes::mib(256);
const SUBTEST_EXTENSIONS: [&str; 2] = ["test.in", "test.ans"];
const LEAST_COST: Bytes = Bytes::kib(256);

#[derive(Default)]
pub struct KeptOutputs {
    spent: AtomicU64,
}

impl KeptOutputs {
    pub fn folder(root: &Root, solution: &Path) -> PathBuf {
        Slot::of(root, solution).path("output")
    }

    pub fn clear(root: &Root, solution: &Path) {
        let _ = fs::remove_dir_all(Self::folder(root, solution));
    }

    /// As a case of its own, for [`Self::subtest`] to find.
    pub fn keep_subtest(root: &Root, solution: &Path, case: &Case, subtest: &Subtest) {
        let [input, answer] =
            SUBTEST_EXTENSIONS.map(|extension| file(root, solution, &case.name, extension));
        let _ = fs::remove_file(&answer);
        let _ = input.parent().map(fs::create_dir_all);
        let _ = subtest.expected.as_ref().map(|expected| fs::write(answer, expected));
        let _ = fs::write(input, [b"1\n", &subtest.input[..]].concat());
    }

    /// The input of the test that last failed within a case, and its answer if that is known.
    pub fn subtest(root: &Root, solution: &Path, case: &str) -> Option<(PathBuf, Option<PathBuf>)> {
        let [input, answer] = SUBTEST_EXTENSIONS.map(|extension| {
            Some(file(root, solution, case, extension)).filter(|file| file.exists())
        });
        Some((input?, answer))
    }

    /// With `is_asked_for`, the budget does not apply.
    pub fn keep(
        &self,
        root: &Root,
        program: &Program,
        case: &Case,
        outcome: &Outcome,
        is_asked_for: bool,
    ) -> Kept {
        let ends = program.clean_stderr(&outcome.run.stderr);
        let stderr = outcome.stderr.as_ref().map_or(Data::Bytes(&ends), Data::Open);
        let parts = [
            ("out", outcome.output.as_ref().map(Data::Open)),
            ("err", Some(stderr)),
            ("dialogue", outcome.dialogue.as_ref().map(Data::Open)),
        ];
        let size = |data: Data| data.read().map_or(0, |(_, size)| size.0);
        let cost: u64 = parts.iter().filter_map(|(_, data)| data.map(size)).sum();
        if self.spent.fetch_add(cost.max(LEAST_COST.0), Relaxed) >= BUDGET.0 && !is_asked_for {
            return Kept::default();
        }

        let [output, stderr, dialogue] = parts.map(|(extension, data)| {
            let data = data.filter(|&data| size(data) > 0)?;
            let path = file(root, &program.source.path, &case.name, extension);
            fs::create_dir_all(path.parent()?).ok()?;
            data.copy_to(&path).inspect_err(|_| _ = fs::remove_file(&path)).ok()?;
            Some(path)
        });
        Kept { output, stderr, dialogue }
    }
}

fn file(root: &Root, solution: &Path, case: &str, extension: &str) -> PathBuf {
    KeptOutputs::folder(root, solution)
        .join(format!("{}.{extension}", case.replace("..", "_").trim_start_matches('/')))
}
