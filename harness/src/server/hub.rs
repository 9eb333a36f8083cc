//! What the threads of a server share: the board, and the means to run flows.

use std::path::{Path, PathBuf};
use std::sync::{Arc, Condvar, Mutex, MutexGuard, OnceLock};
use std::time::Duration;

use anyhow::Result;

use super::board::Board;
use super::jobs::DebugTarget;
use super::solution::Solution;
use crate::files::SandboxPolicy;
use crate::files::text::read_clean;
use crate::message::fault;
use crate::process::{Cancel, Engine};

/// How long a server that is ending waits for its flows to clean up.
const TIME_TO_END: Duration = Duration::from_secs(10);

/// A handle on the shared state. Its clones are the same hub.
#[derive(Clone)]
pub struct Hub(Arc<Shared>);

struct Shared {
    engine: Engine,
    policy: SandboxPolicy,
    /// Every flow's token is a child of this one.
    cancel: Cancel,
    board: Mutex<Board>,
    changed: Condvar,
    editor: OnceLock<Box<dyn Editor>>,
}

/// What the editor that a server runs in can do for the user.
pub trait Editor: Send + Sync {
    fn open(&self, file: PathBuf, line: Option<usize>);

    fn has_debugger(&self) -> bool;

    fn debug(&self, target: &DebugTarget);
}

impl Hub {
    pub fn new(engine: &Engine, policy: SandboxPolicy, cancel: &Cancel) -> Self {
        Self(Arc::new(Shared {
            engine: engine.clone(),
            policy,
            cancel: cancel.child(),
            board: Mutex::new(Board::new()),
            changed: Condvar::new(),
            editor: OnceLock::new(),
        }))
    }

    pub(super) fn engine(&self) -> &Engine {
        &self.0.engine
    }

    pub(super) fn policy(&self) -> SandboxPolicy {
        self.0.policy
    }

    pub(super) fn cancel(&self) -> &Cancel {
        &self.0.cancel
    }

    pub(super) fn editor(&self) -> Option<&dyn Editor> {
        self.0.editor.get().map(Box::as_ref)
    }

    pub(super) fn set_editor(&self, editor: impl Editor + 'static) {
        self.0.editor.get_or_init(|| Box::new(editor));
    }

    pub(super) fn solution_at(&self, path: &Path) -> Result<Solution> {
        Solution::at(path, self.0.policy)
    }

    /// Fails if the editor shows another text than the file has. A verdict on that file would mislead,
    /// and so would submitting it.
    pub(super) fn check_saved(&self, solution: &Solution) -> Result<()> {
        let Some(shown) = self.board().edited.get(&solution.path).cloned() else { return Ok(()) };
        let saved = read_clean(&solution.path)?;
        if shown.trim_end().lines().eq(String::from_utf8_lossy(&saved).trim_end().lines()) {
            return Ok(());
        }
        let cause = format!("{} has changes that are not saved", solution.file_name());
        Err(fault(cause, "save it first, as only the saved file is run"))
    }

    /// Locks the board for a look. A change that anyone should see goes through [`Self::update`].
    pub(super) fn board(&self) -> MutexGuard<'_, Board> {
        self.0.board.lock().expect("no thread panics")
    }

    /// Changes the board, and wakes those who wait for a change.
    pub(super) fn update<T>(&self, change: impl FnOnce(&mut Board) -> T) -> T {
        let mut board = self.board();
        board.revision += 1;
        let result = change(&mut board);
        self.0.changed.notify_all();
        result
    }

    /// Waits until the board meets a condition, or the time is up.
    pub(super) fn wait_until(
        &self,
        longest: Duration,
        condition: impl Fn(&Board) -> bool,
    ) -> MutexGuard<'_, Board> {
        let waited =
            self.0.changed.wait_timeout_while(self.board(), longest, |now| !condition(now));
        waited.expect("no thread panics").0
    }

    /// Stops every flow, and waits until they have ended their programs and removed their files.
    pub fn end(&self) {
        self.0.cancel.set();
        drop(self.wait_until(TIME_TO_END, Board::is_quiet));
    }
}
