//! Adds up the results of a solution's cases, group by group.
//!
//! [`grade`] turns a tree of [`Group`]s into a tree of [`Grade`]s of the same form, which every
//! report reads. Some cases may not have run, and a score that depends on them is then unknown.

use std::collections::HashMap;

use anyhow::Result;

use super::needs::{Dependencies, Needs};
use super::{Acceptance, Combine, Group, Member, Worth, rounded};
use crate::verdict::Verdict::{self, *};

/// The failures in the order in which the Kattis format ranks them, the worst first.
const BY_SEVERITY: [Verdict; 6] =
    [JudgeError, RuntimeError, MemoryLimit, TimeLimit, OutputLimit, WrongAnswer];

/// A verdict with its points: what a member adds to its group, or what a group has earned.
type Earned = (Verdict, f64);

/// Runs a problem's own grader. It is given a group's flags and what each of the members earned,
/// and returns what the group has earned.
pub type CustomGrader<'a> = &'a dyn Fn(&[String], &[Earned]) -> Result<Earned>;

/// The result of one case, as far as scoring needs it.
#[derive(Clone, Copy)]
pub struct CaseScore {
    pub verdict: Verdict,
    /// The score that the checker gave, if it gave one.
    pub score: Option<f64>,
}

/// The result of one group.
#[derive(Clone, Debug)]
pub struct Grade {
    pub name: String,
    /// The verdict by the format's own rules, which may accept a group in spite of failures. It is
    /// `UNCHECKED` if some of the cases that count have not run.
    pub format_verdict: Verdict,
    /// The verdict to show: the group's first failure, or `PC` if it has none but lost points.
    pub verdict: Verdict,
    /// The points earned. They are unknown as long as a case that has not run could change them,
    /// whether that is the group's own or belongs to a group that it needs.
    pub score: Option<f64>,
    /// The full score, if there is one.
    pub max: Option<f64>,
    /// The name of a group that this one needs and that failed, so that this one earns nothing.
    pub failed_dependency: Option<String>,
    /// The names of the cases that are directly in the group.
    pub cases: Vec<String>,
    /// The results of the groups that are directly in the group.
    pub groups: Vec<Grade>,
}

impl Grade {
    /// Lists the groups that get a line in a report: those with a name and cases of their own.
    pub fn subtasks(&self) -> Vec<&Self> {
        let mut groups = self.all();
        groups.retain(|group| !group.cases.is_empty() && !group.name.is_empty());
        groups
    }

    /// Lists this group and all the groups within it, each before its members.
    pub fn all(&self) -> Vec<&Self> {
        let mut groups = vec![self];
        for inner in &self.groups {
            groups.extend(inner.all());
        }
        groups
    }

    /// The verdict, or `None` if nothing has failed so far but some cases have not run.
    pub fn known_verdict(&self) -> Option<Verdict> {
        if self.verdict == Accepted && self.format_verdict == Unchecked {
            return None;
        }
        Some(self.verdict)
    }

    /// Whether the group is known to have less than its full score.
    pub fn is_below_max(&self) -> bool {
        match (self.score, self.max) {
            (Some(score), Some(max)) => score < max,
            _ => false,
        }
    }
}

/// Grades a whole problem. `case_scores` has the cases that have run, by their names. The only
/// errors are those of the `custom` grader.
pub fn grade(
    root: &Group,
    case_scores: &HashMap<&str, CaseScore>,
    custom: CustomGrader,
) -> Result<Grade> {
    let grader = Grader { needs: Needs::new(root, case_scores), case_scores, custom };
    let mut grade = grader.grade_group(root)?;
    if root.must_be_accepted && grade.format_verdict != Accepted && grade.score.is_some() {
        grade.score = Some(0.0);
    }
    if let Some(places) = root.decimal_places {
        // A float has no more exact places than this.
        let factor = 10_f64.powi(places.min(f64::DIGITS as usize) as i32);
        let round = |score: f64| (score * factor).round() / factor;
        grade.score = grade.score.map(round);
        grade.max = grade.max.map(round);
    }
    Ok(grade)
}

/// What is needed to grade any group of one problem.
struct Grader<'a> {
    needs: Needs<'a>,
    case_scores: &'a HashMap<&'a str, CaseScore>,
    custom: CustomGrader<'a>,
}

/// The results of one group's members, in their order.
#[derive(Default)]
struct MemberResults {
    /// The verdict of every member that has one, even if it is ignored for the score.
    verdicts: Vec<Verdict>,
    /// What each member that counts has earned, or `None` if that is not known.
    earned: Vec<Option<Earned>>,
    /// The full score of each member that counts, or `None` if it has none.
    maxima: Vec<Option<f64>>,
    /// The grades of the members that are groups.
    groups: Vec<Grade>,
}

impl Grader<'_> {
    fn grade_group(&self, group: &Group) -> Result<Grade> {
        let members = self.grade_members(group)?;
        let earned = match members.earned.into_iter().collect::<Option<Vec<_>>>() {
            Some(all_earned) => Some(self.combine(group, &all_earned)?),
            None => None,
        };
        let max = self.full_score(group, &members.maxima)?;
        let dependencies = self.needs.of(group);

        // A mild verdict is shown only if there is no real failure, even a later one.
        let failures = members.verdicts.into_iter().filter(|&verdict| verdict != Accepted);
        let failure = failures.min_by_key(|verdict| verdict.is_mild());

        let mut grade = Grade {
            name: group.name.clone(),
            format_verdict: earned.map_or(Unchecked, |(verdict, _)| verdict),
            verdict: failure.unwrap_or(Accepted),
            score: earned.and_then(|(_, points)| final_score(points, max, &dependencies)),
            max,
            failed_dependency: dependencies.failed_dependency,
            cases: group.cases().map(String::from).collect(),
            groups: members.groups,
        };
        if failure.is_none() && grade.is_below_max() {
            grade.verdict = PartlyCorrect;
        }
        Ok(grade)
    }

    fn grade_members(&self, group: &Group) -> Result<MemberResults> {
        let mut results = MemberResults::default();
        for member in &group.members {
            match member {
                Member::Case(name, worth) => {
                    let case = self.case_scores.get(name.as_str());
                    if let Some(case) = case {
                        results.verdicts.push(case.verdict);
                    }
                    results.earned.push(case.map(|case| earned_by_case(case, worth)));
                    results.maxima.push(worth.max);
                }
                Member::Group(inner) => {
                    let grade = self.grade_group(inner)?;
                    results.verdicts.push(grade.verdict);
                    if !inner.is_ignored {
                        results.earned.push(grade.score.map(|score| (grade.format_verdict, score)));
                        results.maxima.push(grade.max);
                    }
                    results.groups.push(grade);
                }
            }
        }
        Ok(results)
    }

    /// What the group would earn if every member got its maximum, or its stated maximum if that is
    /// lower. If some member has no maximum, only the stated one counts.
    fn full_score(&self, group: &Group, maxima: &[Option<f64>]) -> Result<Option<f64>> {
        let mut best_results = Vec::new();
        for &max in maxima {
            let Some(max) = max else {
                return Ok(group.max);
            };
            best_results.push((Accepted, max));
        }
        let (_, best) = self.combine(group, &best_results)?;
        Ok(Some(group.max.map_or(best, |stated| best.min(stated))))
    }

    /// Works out what a group earns from what its `members` have earned.
    fn combine(&self, group: &Group, mut members: &[Earned]) -> Result<Earned> {
        if group.stops_at_failure
            && let Some(first_failure) =
                members.iter().position(|(verdict, _)| *verdict != Accepted)
        {
            members = &members[..=first_failure];
        }
        if let Some(flags) = &group.custom
            && !members.is_empty()
        {
            return (self.custom)(flags, members);
        }
        Ok((combine_verdicts(group.acceptance, members), combine_points(group.combine, members)))
    }
}

/// What a case adds to a group. A case with a partial score counts as accepted.
fn earned_by_case(case: &CaseScore, worth: &Worth) -> Earned {
    if !case.verdict.is_valid() {
        return (case.verdict, worth.rejected);
    }
    match case.score {
        Some(score) => (Accepted, score * worth.weight),
        None => (Accepted, worth.accepted),
    }
}

fn combine_verdicts(acceptance: Acceptance, members: &[Earned]) -> Verdict {
    let is_present = |wanted: &Verdict| members.iter().any(|(verdict, _)| verdict == wanted);
    let mut verdicts = members.iter().map(|&(verdict, _)| verdict);
    let first_failure = verdicts.find(|&verdict| verdict != Accepted).unwrap_or(Accepted);
    match acceptance {
        Acceptance::Always => Accepted,
        Acceptance::IfAnyPasses if is_present(&Accepted) => Accepted,
        Acceptance::FirstFailure => first_failure,
        Acceptance::WorstFailure | Acceptance::IfAnyPasses => {
            BY_SEVERITY.into_iter().find(is_present).unwrap_or(first_failure)
        }
    }
}

/// Combines the members' points. A group with no members has zero.
fn combine_points(combine: Combine, members: &[Earned]) -> f64 {
    let points = members.iter().map(|&(_, points)| points);
    match combine {
        Combine::Sum => points.sum(),
        Combine::Average => points.sum::<f64>() / members.len().max(1) as f64,
        Combine::Min => points.reduce(f64::min).unwrap_or(0.0),
        Combine::Product { points: full } => points.reduce(|a, b| a * b).unwrap_or(0.0) * full,
        Combine::Max => points.reduce(f64::max).unwrap_or(0.0),
    }
}

/// The score of a group whose members add up to `points`, once the groups that it needs are taken
/// into account. It is `None` if a failure that is yet to come in one of those could change it.
fn final_score(points: f64, max: Option<f64>, dependencies: &Dependencies) -> Option<f64> {
    let score = if dependencies.failed_dependency.is_some() { 0.0 } else { points };
    if score != 0.0 && !dependencies.have_all_run {
        return None;
    }
    // Only a score that is as good as full is rounded. Rounding every score would keep three groups
    // of a third each from adding up to a whole.
    match max {
        Some(max) if rounded(max - score) == 0.0 => Some(max),
        _ => Some(score),
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use proptest::prelude::*;

    /// The names of both the cases and the subtasks.
    const NAMES: [&str; 5] = ["a", "b", "c", "d", "e"];
    const CASE_COUNT: usize = 4;

    /// The share of a full score that each case got, or `None` for a wrong answer.
    fn shares() -> impl Strategy<Value = Vec<Option<f64>>> {
        let share = prop::sample::select(&[0.0, 0.5, 1.0][..]);
        prop::collection::vec(prop::option::of(share), CASE_COUNT)
    }

    #[derive(Debug)]
    struct Subtask {
        points: f64,
        cases: Vec<usize>,
        needs_previous: bool,
    }

    fn subtasks() -> impl Strategy<Value = Vec<Subtask>> {
        let cases = prop::collection::vec(0..CASE_COUNT, 1..4);
        let subtask =
            (1..50u8, cases, any::<bool>()).prop_map(|(points, cases, needs_previous)| Subtask {
                points: f64::from(points),
                cases,
                needs_previous,
            });
        prop::collection::vec(subtask, 1..5)
    }

    fn case_score(share: Option<f64>) -> CaseScore {
        let verdict = match share {
            None => WrongAnswer,
            Some(1.0) => Accepted,
            Some(_) => PartlyCorrect,
        };
        CaseScore { verdict, score: share }
    }

    fn root_group(subtasks: &[Subtask]) -> Group {
        let mut members = Vec::new();
        for (index, subtask) in subtasks.iter().enumerate() {
            let cases = subtask.cases.iter().map(|&case| NAMES[case].into());
            let mut group = Group::subtask(NAMES[index], subtask.points, cases);
            if subtask.needs_previous && index > 0 {
                group.needs.push(NAMES[index - 1].into());
            }
            members.push(Member::Group(group));
        }
        Group::of("", members)
    }

    fn expected_score(subtasks: &[Subtask], shares: &[Option<f64>]) -> f64 {
        let mut score = 0.0;
        let mut previous_passed = true;
        for subtask in subtasks {
            let own_shares = subtask.cases.iter().map(|&case| shares[case].unwrap_or(0.0));
            let lowest = own_shares.fold(1.0, f64::min);
            let counts = previous_passed || !subtask.needs_previous;
            if counts {
                score += subtask.points * lowest;
            }
            previous_passed = counts && lowest == 1.0;
        }
        score
    }

    proptest! {
        #![proptest_config(crate::seeded(300))]

        #[test]
        fn subtasks_earn_their_points_times_their_lowest_score(
            shares in shares(),
            subtasks in subtasks(),
        ) {
            let results = shares.iter().copied().map(case_score);
            let case_scores = NAMES.into_iter().zip(results).collect();
            let root = root_group(&subtasks);
            let found = grade(&root, &case_scores, &|_, _| unreachable!()).unwrap();
            prop_assert_eq!(found.score, Some(expected_score(&subtasks, &shares)));
            prop_assert_eq!(found.verdict == Accepted, !found.is_below_max());
        }
    }
}
