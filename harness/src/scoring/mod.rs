//! Scores: what a checker's number means for one case, and how the cases add up.
//!
//! The subtasks, test groups and batches of every format are described by one tree of [`Group`]s,
//! which this file defines. `scale` turns a checker's number into a case's score, and `grade` adds
//! those scores up along the tree. Nothing here has side effects.

mod grade;
mod needs;
mod scale;

use serde::{Deserialize, Serialize};

pub use grade::{CaseScore, Grade, grade};
pub use scale::{CheckerScore, ScoreScale};

/// Whether higher or lower scores are better, in a problem that has no full score.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    Max,
    Min,
}

/// How a problem's cases are grouped.
#[derive(Clone, Debug)]
pub struct Grading {
    /// The group of the whole problem, which holds all the others.
    pub root: Group,
    /// Whether the problem has a score. If not, the groups only structure the report.
    pub has_points: bool,
}

/// Cases and further groups that are scored together: a subtask, a package's test group, or a whole
/// problem.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// The name in reports and in `needs`. A group whose name is empty gets no line in a report.
    pub name: String,
    pub members: Vec<Member>,
    /// How the members' scores make the group's score.
    pub combine: Combine,
    /// A stated full score. If the members' maxima add up to less, that is the full score instead.
    pub max: Option<f64>,
    /// The names of the groups that must pass for this one to earn anything.
    pub needs: Vec<String>,
    /// Whether the group is left out of its parent's score, as samples usually are.
    pub is_ignored: bool,
    /// How the members' verdicts make the group's verdict.
    pub acceptance: Acceptance,
    /// Whether the problem scores nothing unless it is accepted. Only the root's value is read.
    pub must_be_accepted: bool,
    /// How many decimal places the problem's score is rounded to. Only the root's value is read.
    pub decimal_places: Option<usize>,
    /// Whether the members after the first one that fails are left out of the score.
    pub stops_at_failure: bool,
    /// The flags for the problem's own grader, if that is to replace `combine` and `acceptance`.
    pub custom: Option<Vec<String>>,
}

/// One of the things that a group holds.
#[derive(Clone, Debug)]
pub enum Member {
    /// The case with this name. One case may be in any number of groups.
    Case(String, Worth),
    Group(Group),
}

/// What a case adds to the score of one group.
#[derive(Clone, Copy, Debug)]
pub struct Worth {
    /// The factor for the case's score, if the checker gave it one.
    pub weight: f64,
    /// The points for a case that was accepted with no score from the checker.
    pub accepted: f64,
    /// The points for a case that failed.
    pub rejected: f64,
    /// The most points that the case can add, if there is a limit.
    pub max: Option<f64>,
}

/// How a group's score follows from its members' scores.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Combine {
    #[default]
    Sum,
    Min,
    Max,
    Average,
    /// The members' scores are shares from 0 to 1, and the group earns their product of `points`.
    Product {
        points: f64,
    },
}

/// Which verdict a group gets when some of its members fail.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Acceptance {
    /// The group gets the verdict of the first member that failed.
    #[default]
    FirstFailure,
    /// The group gets the most severe of its members' verdicts.
    WorstFailure,
    /// The group is accepted if any member is, and gets the most severe verdict if none is.
    IfAnyPasses,
    /// The group is accepted regardless.
    Always,
}

impl Worth {
    /// The worth of a case that earns `points` if it passes, a share of them for a partial score,
    /// and nothing if it fails.
    pub fn points(points: f64) -> Self {
        Self { weight: points, accepted: points, rejected: 0.0, max: Some(points) }
    }
}

impl Group {
    /// A group that earns the sum of its members' scores.
    pub fn of(name: &str, members: impl IntoIterator<Item = Member>) -> Self {
        Self { name: name.into(), members: members.into_iter().collect(), ..Self::default() }
    }

    /// A group that earns `points` times the lowest score of its cases, as an IOI subtask does.
    pub fn subtask(name: &str, points: f64, cases: impl IntoIterator<Item = String>) -> Self {
        let members = cases.into_iter().map(|case| Member::Case(case, Worth::points(points)));
        Self { combine: Combine::Min, ..Self::of(name, members) }
    }

    /// A group whose `points` are divided equally among its cases.
    pub fn shared(name: &str, points: f64, cases: Vec<String>) -> Self {
        let worth = Worth::points(points / cases.len() as f64);
        Self::of(name, cases.into_iter().map(|case| Member::Case(case, worth)))
    }

    /// Lists this group and all the groups within it, each before its members.
    pub fn all(&self) -> Vec<&Self> {
        let mut groups = vec![self];
        for member in &self.members {
            if let Member::Group(inner) = member {
                groups.extend(inner.all());
            }
        }
        groups
    }

    /// The names of the cases that are directly in this group, and not in a group within it.
    pub fn cases(&self) -> impl Iterator<Item = &str> {
        self.members.iter().filter_map(|member| match member {
            Member::Case(name, _) => Some(name.as_str()),
            Member::Group(_) => None,
        })
    }
}

/// Rounds a score to six decimal places, which removes the error in sums such as 0.1 + 0.2. A score
/// too large to have that many exact places is left as it is.
pub fn rounded(score: f64) -> f64 {
    if score.abs() < 1e9 {
        // Adding zero turns -0 into 0.
        (score * 1e6).round() / 1e6 + 0.0
    } else {
        score
    }
}
