//! Scores: what a checker's number means for a case, and how cases add up. Nothing here has side effects.

mod grade;
mod scale;

use serde::{Deserialize, Serialize};

pub use grade::{CaseScore, Grade, grade};
pub use scale::{Number, ScoreScale};

/// Which scores are better.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Objective {
    Max,
    Min,
}

/// A subtask, a package's test group, or a whole problem.
#[derive(Clone, Debug, Default)]
pub struct Group {
    pub name: String,
    pub members: Vec<Member>,
    pub combine: Combine,
    /// The most that it can earn, where its members do not say.
    pub max: Option<f64>,
    /// The groups that must pass for it to earn anything.
    pub needs: Vec<String>,
    /// Its score does not count, as that of the samples does not.
    pub is_ignored: bool,
    pub acceptance: Acceptance,
    /// For a whole problem: otherwise it scores nothing.
    pub must_be_accepted: bool,
    /// What comes after its first failure does not count.
    pub stops_at_failure: bool,
    /// With these flags, the problem's own program takes the place of `combine` and `acceptance`.
    pub custom: Option<Vec<String>>,
}

#[derive(Clone, Debug)]
pub enum Member {
    /// By its name. Any number of groups may have it.
    Case(String, Worth),
    Group(Group),
}

/// What a case brings to one group.
#[derive(Clone, Copy, Debug)]
pub struct Worth {
    /// Multiplies a checker's score.
    pub weight: f64,
    /// For a case that has none.
    pub accepted: f64,
    pub rejected: f64,
    pub max: Option<f64>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Combine {
    #[default]
    Sum,
    Min,
    Max,
    Average,
}

/// What a group's verdict is when some member fails.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Acceptance {
    #[default]
    FirstFailure,
    WorstFailure,
    IfAnyPasses,
    Always,
}

impl Worth {
    pub fn points(points: f64) -> Self {
        Self { weight: points, accepted: points, rejected: 0.0, max: Some(points) }
    }
}

impl Group {
    pub fn of(name: &str, members: impl IntoIterator<Item = Member>) -> Self {
        Self { name: name.into(), members: members.into_iter().collect(), ..Self::default() }
    }

    /// It earns its points times its lowest case score.
    pub fn subtask(name: &str, points: f64, cases: impl IntoIterator<Item = String>) -> Self {
        let members = cases.into_iter().map(|case| Member::Case(case, Worth::points(points)));
        Self { combine: Combine::Min, ..Self::of(name, members) }
    }

    /// Its cases share its points equally.
    pub fn shared(name: &str, points: f64, cases: Vec<String>) -> Self {
        let worth = Worth::points(points / cases.len() as f64);
        Self::of(name, cases.into_iter().map(|case| Member::Case(case, worth)))
    }

    /// Itself, and all within it.
    pub fn all(&self) -> Vec<&Self> {
        let inner = self.members.iter().flat_map(|member| match member {
            Member::Group(group) => group.all(),
            Member::Case(..) => Vec::new(),
        });
        [self].into_iter().chain(inner).collect()
    }

    /// Not those of the groups within it.
    pub fn cases(&self) -> impl Iterator<Item = &str> {
        self.members.iter().filter_map(|member| match member {
            Member::Case(name, _) => Some(name.as_str()),
            Member::Group(_) => None,
        })
    }
}

/// How a problem's cases are grouped.
#[derive(Clone, Debug)]
pub struct Grading {
    pub root: Group,
    /// Otherwise the groups are only for the report.
    pub has_points: bool,
}

/// Without the noise of sums such as 0.1 + 0.2.
pub fn rounded(score: f64) -> f64 {
    if score.abs() < 1e9 { (score * 1e6).round() / 1e6 + 0.0 } else { score }
}
