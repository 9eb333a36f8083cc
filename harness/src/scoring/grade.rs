//! Adds the cases' results up, group by group. Every report reads the outcome.

use std::collections::{HashMap, HashSet};

use anyhow::Result;

use super::{Acceptance, Combine, Group, Member, rounded};
use crate::verdict::Verdict::{self, *};

/// Kattis's order, the worst first.
const BY_SEVERITY: [Verdict; 6] =
    [JudgeError, RuntimeError, MemoryLimit, TimeLimit, OutputLimit, WrongAnswer];

/// Runs a problem's own program on the members' verdicts and scores, with a group's flags.
pub type CustomGrader<'a> = &'a dyn Fn(&[String], &[(Verdict, f64)]) -> Result<(Verdict, f64)>;

/// How one case went.
#[derive(Clone, Copy)]
pub struct CaseScore {
    pub verdict: Verdict,
    pub score: Option<f64>,
}

#[derive(Clone, Debug)]
pub struct Grade {
    pub name: String,
    /// By the format's rules, which may accept a group in spite of failures.
    pub ruling: Verdict,
    /// Its first failure or else, with less than all its points, `PC`.
    pub verdict: Verdict,
    /// `None` while cases that have not run, its own or those that it needs, could change it.
    pub score: Option<f64>,
    pub max: Option<f64>,
    /// The group whose failure cost it its points.
    pub unmet: Option<String>,
    pub cases: Vec<String>,
    pub groups: Vec<Grade>,
}

impl Grade {
    /// The groups that have cases of their own, and so a line in a report.
    pub fn subtasks(&self) -> Vec<&Self> {
        self.all()
            .into_iter()
            .filter(|group| !group.cases.is_empty() && !group.name.is_empty())
            .collect()
    }

    /// Itself, and all within it.
    pub fn all(&self) -> Vec<&Self> {
        [self].into_iter().chain(self.groups.iter().flat_map(Self::all)).collect()
    }

    /// `None` while nothing has failed and some of its cases have not run.
    pub fn known_verdict(&self) -> Option<Verdict> {
        Some(self.verdict).filter(|&verdict| verdict != Accepted || self.ruling != Unchecked)
    }

    pub fn is_short(&self) -> bool {
        self.score.zip(self.max).is_some_and(|(score, max)| score < max)
    }
}

pub fn grade(
    root: &Group,
    marks: &HashMap<&str, CaseScore>,
    custom: CustomGrader,
) -> Result<Grade> {
    let mut grade = Grader { by_name: root.all(), marks, custom }.group(root)?;
    if root.must_be_accepted && grade.ruling != Accepted {
        grade.score = grade.score.map(|_| 0.0);
    }
    Ok(grade)
}

struct Grader<'a> {
    by_name: Vec<&'a Group>,
    marks: &'a HashMap<&'a str, CaseScore>,
    custom: CustomGrader<'a>,
}

impl Grader<'_> {
    fn group(&self, group: &Group) -> Result<Grade> {
        let (mut groups, mut verdicts) = (Vec::new(), Vec::new());
        let (mut counted, mut maxima) = (Vec::new(), Vec::new());
        for member in &group.members {
            match member {
                Member::Case(name, worth) => {
                    let mark = self.marks.get(name.as_str());
                    verdicts.extend(mark.map(|mark| mark.verdict));
                    counted.push(mark.map(|mark| match mark.verdict.is_valid() {
                        true => (
                            Accepted,
                            mark.score.map_or(worth.accepted, |score| score * worth.weight),
                        ),
                        false => (mark.verdict, worth.rejected),
                    }));
                    maxima.push(worth.max);
                }
                Member::Group(inner) => {
                    let grade = self.group(inner)?;
                    verdicts.push(grade.verdict);
                    if !inner.is_ignored {
                        counted.push(grade.score.map(|score| (grade.ruling, score)));
                        maxima.push(grade.max);
                    }
                    groups.push(grade);
                }
            }
        }
        let earned = match counted.into_iter().collect::<Option<Vec<_>>>() {
            Some(counted) => Some(self.combined(group, &counted)?),
            None => None,
        };
        let best = match maxima
            .into_iter()
            .map(|max| Some((Accepted, max?)))
            .collect::<Option<Vec<_>>>()
        {
            Some(maxima) => Some(self.combined(group, &maxima)?.1),
            None => None,
        };
        let needed = |name: &'_ String| self.cases_behind(name, &mut HashSet::new());
        let has_failed =
            |mark: &Option<CaseScore>| mark.is_some_and(|mark| mark.verdict != Accepted);
        let unmet = group.needs.iter().find(|name| needed(name).iter().any(has_failed)).cloned();
        let is_settled = group.needs.iter().flat_map(needed).all(|mark| mark.is_some());
        let failure = verdicts.into_iter().filter(|&verdict| verdict != Accepted);
        let failure = failure.min_by_key(|verdict| matches!(verdict, PartlyCorrect | Unchecked));
        let mut grade = Grade {
            name: group.name.clone(),
            ruling: earned.map_or(Unchecked, |(verdict, _)| verdict),
            verdict: failure.unwrap_or(Accepted),
            score: earned
                .map(|(_, score)| if unmet.is_some() { 0.0 } else { score })
                .filter(|&score| is_settled || score == 0.0),
            max: best.into_iter().chain(group.max).reduce(f64::min),
            unmet,
            cases: group.cases().map(String::from).collect(),
            groups,
        };
        // So that thirds add up to a whole, only a score that is as good as full is rounded.
        grade.score = grade
            .score
            .map(|score| grade.max.filter(|&max| rounded(max - score) == 0.0).unwrap_or(score));
        if failure.is_none() && grade.is_short() {
            grade.verdict = PartlyCorrect;
        }
        Ok(grade)
    }

    fn combined(&self, group: &Group, members: &[(Verdict, f64)]) -> Result<(Verdict, f64)> {
        let first_failure = members.iter().position(|(verdict, _)| *verdict != Accepted);
        let members = match first_failure.filter(|_| group.stops_at_failure) {
            Some(last) => &members[..=last],
            None => members,
        };
        if let Some(flags) = group.custom.as_ref().filter(|_| !members.is_empty()) {
            return (self.custom)(flags, members);
        }
        let has = |wanted: &Verdict| members.iter().any(|(verdict, _)| verdict == wanted);
        let first = first_failure.map_or(Accepted, |index| members[index].0);
        let verdict = match group.acceptance {
            Acceptance::Always => Accepted,
            Acceptance::IfAnyPasses if has(&Accepted) => Accepted,
            Acceptance::FirstFailure => first,
            _ => BY_SEVERITY.into_iter().find(has).unwrap_or(first),
        };
        let scores = members.iter().map(|(_, score)| *score);
        let score = match group.combine {
            Combine::Sum => Some(scores.sum()),
            Combine::Average => Some(scores.sum::<f64>() / members.len().max(1) as f64),
            Combine::Min => scores.reduce(f64::min),
            Combine::Max => scores.reduce(f64::max),
        };
        Ok((verdict, score.unwrap_or(0.0)))
    }

    /// The marks of a group's cases, and of all that it needs. `None` for one that has not run.
    fn cases_behind<'n>(
        &'n self,
        name: &str,
        seen: &mut HashSet<&'n str>,
    ) -> Vec<Option<CaseScore>> {
        let mut groups = self.by_name.iter();
        let Some(group) = groups.find(|group| group.name == name && seen.insert(&group.name))
        else {
            return Vec::new();
        };
        let own = group.all().into_iter().flat_map(Group::cases);
        own.map(|case| self.marks.get(case).copied())
            .chain(group.needs.iter().flat_map(|other| self.cases_behind(other, seen)))
            .collect()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn subtasks_earn_their_points_times_their_lowest_score(
            shares in prop::collection::vec(prop::option::of(prop::sample::select(&[0.0, 0.5, 1.0][..])), 4),
            subtasks in prop::collection::vec((1..50u8, prop::collection::vec(0..4usize, 1..4), any::<bool>()), 1..5),
        ) {
            let names = ["a", "b", "c", "d", "e"];
            let mark = |share: Option<f64>| {
                let verdict = share.map_or(WrongAnswer, |share| if share < 1.0 { PartlyCorrect } else { Accepted });
                CaseScore { verdict, score: share }
            };
            let marks = names.into_iter().zip(shares.iter().copied().map(mark)).collect();
            let (mut members, mut expected, mut has_passed) = (Vec::new(), 0.0, true);
            for (index, (points, cases, needs_last)) in subtasks.iter().enumerate() {
                let mut group = Group::subtask(names[index], f64::from(*points), cases.iter().map(|&case| names[case].into()));
                group.needs.extend(index.checked_sub(1).filter(|_| *needs_last).map(|last| names[last].into()));
                members.push(Member::Group(group));
                let lowest = cases.iter().map(|&case| shares[case].unwrap_or(0.0)).fold(1.0, f64::min);
                let is_open = has_passed || !needs_last;
                expected += if is_open { f64::from(*points) * lowest } else { 0.0 };
                has_passed = is_open && lowest == 1.0;
            }
            let found = grade(&Group::of("", members), &marks, &|_, _| unreachable!()).unwrap();
            prop_assert_eq!(found.score, Some(expected));
            prop_assert_eq!(found.verdict == Accepted, !found.is_short());
        }
    }
}
