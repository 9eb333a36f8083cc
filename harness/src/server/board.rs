//! All that a server knows now. The front ends draw it, and draw it again when it changes.

use std::collections::{BTreeMap, HashMap};
use std::path::{Path, PathBuf};

use super::following::Follower;
use super::round::{Phase, Round};
use super::solution::Solution;
use super::task::{Job, Outcome, Question, Task};
use crate::sys::Stamp;

pub struct Board {
    /// This grows with every change.
    pub revision: u64,
    /// This grows whenever the current problem's files may have changed.
    pub files_revision: u64,
    /// The solution that the user is working on.
    pub current: Option<PathBuf>,
    pub solutions: HashMap<PathBuf, SolutionState>,
    /// The editor's text of each file that has been edited since it was last saved.
    pub edited: HashMap<PathBuf, String>,
}

pub struct SolutionState {
    pub solution: Solution,
    pub round: Option<Round>,
    /// The latest task of each job.
    pub tasks: BTreeMap<Job, Task>,
    /// The watch that tests the solution, for as long as one does.
    pub follower: Option<Follower>,
}

impl Board {
    /// A page may outlive its server. The revisions start from a random number, so that the page does
    /// not take the next server's for those that it has seen.
    pub fn new() -> Self {
        let revision = u64::from(fastrand::u32(..));
        Self {
            revision,
            files_revision: revision,
            current: None,
            solutions: HashMap::new(),
            edited: HashMap::new(),
        }
    }

    pub fn state_of(&mut self, solution: &Solution) -> &mut SolutionState {
        self.solutions.entry(solution.path.clone()).or_insert_with(|| SolutionState {
            solution: solution.clone(),
            round: None,
            tasks: BTreeMap::new(),
            follower: None,
        })
    }

    pub fn current_state(&self) -> Option<&SolutionState> {
        self.solutions.get(self.current.as_ref()?)
    }

    pub fn is_current(&self, path: &Path) -> bool {
        self.current.as_deref() == Some(path)
    }

    /// Whether no flow is running.
    pub fn is_quiet(&self) -> bool {
        self.solutions.values().all(|state| state.follower.is_none() && !state.has_running_task())
    }

    /// Removes the question with this number, so that it is answered only once.
    pub fn take_question(&mut self, number: u64) -> Option<Question> {
        let mut tasks = self.solutions.values_mut().flat_map(|state| state.tasks.values_mut());
        tasks.find_map(|task| task.question.take_if(|question| question.number == number))
    }
}

impl SolutionState {
    /// Whether something is going on that the user could stop.
    pub fn is_busy(&self) -> bool {
        let is_testing = self.round.as_ref().is_some_and(|round| round.phase != Phase::Done);
        is_testing || self.has_running_task()
    }

    fn has_running_task(&self) -> bool {
        self.tasks.values().any(|task| task.is_running)
    }

    /// Stops and forgets what was about an earlier version of the source. A submission that the user
    /// has agreed to is the exception, as its verdict is still wanted.
    pub fn drop_outdated(&mut self) {
        let source = Stamp::of(&self.solution.path).ok();
        // A watch is about to replace its round, and a moment without one would only flicker.
        if self.follower.is_none() {
            self.round.take_if(|round| round.source != source);
        }
        self.tasks.retain(|_, task| {
            task.is_outdated |= task.source != source;
            if !task.is_outdated || task.is_confirmed {
                return true;
            }
            task.cancel.set();
            // The user has to learn that a submission which they started has not gone.
            task.is_running || task.job == Job::Submit && task.outcome != Some(Outcome::Failed)
        });
    }
}
