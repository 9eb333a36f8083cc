//! The report for people: a line for each solution, a few failures in full, and a summary.

use std::collections::HashSet;

use colored::Colorize;
use unicode_width::UnicodeWidthStr;

use super::excerpts::Room;
use super::failure::{self, Failure};
use super::{command_line, escape, padded, painted, scores, text_width};
use crate::judge::schedule::Detail;
use crate::judge::{CaseResult, Results, SolutionResult};
use crate::message::clip;
use crate::scoring::Grade;
use crate::units::{count, time};
use crate::verdict::{Status, Verdict};

/// Failing cases shown in full, failing builds shown in full, and further failures listed.
pub const CASES_SHOWN: usize = 3;
const BUILDS_SHOWN: usize = 10;
const LISTED: usize = 10;

pub struct Report<'a> {
    pub detail: Detail,
    /// Flags that the command for running a failure again has to repeat.
    pub flags: &'a [String],
}

/// A piece of the report. They are printed in order, each on a new line.
pub enum Part<'r> {
    Text(String),
    /// The place for the likely cause of the failure above. Finding one takes a while, so the
    /// failure should be on the screen first.
    CauseOf(&'r SolutionResult<'r>),
}

impl Report<'_> {
    pub fn parts<'r>(&self, results: &'r Results) -> Vec<Part<'r>> {
        let table = self.table(results);
        let mut parts = Vec::from_iter((!table.is_empty()).then(|| Part::Text(table.join("\n"))));
        parts.extend(self.warnings(results));
        parts.extend(self.passes(results));
        parts.extend(self.failures(results));
        parts.extend(
            scores::standings(results).into_iter().map(|table| Part::Text(format!("\n{table}"))),
        );
        parts.push(Part::Text(format!("\n{}", summary(results))));
        parts
    }

    /// Of the solutions that failed or, when more is asked for, of all.
    fn warnings(&self, results: &Results) -> Vec<Part<'static>> {
        let is_brief = self.detail == Detail::Brief;
        let has_failed = |solution: &&SolutionResult| {
            solution.failures().any(|result| result.verdict != Verdict::Unchecked)
        };
        let solutions =
            results.solutions.iter().filter(|solution| !is_brief || has_failed(solution));
        let room = if is_brief { Room::SMALL } else { Room::Unlimited };
        let blocks = solutions.filter_map(|solution| {
            failure::compiler_warnings(&solution.label, &solution.compiler_warnings, room)
        });
        blocks
            .take(if is_brief { CASES_SHOWN } else { usize::MAX })
            .map(|block| Part::Text(format!("\n{block}")))
            .collect()
    }

    /// All under `--full`, and otherwise the first few whose output nothing has judged.
    fn passes(&self, results: &Results) -> Vec<Part<'static>> {
        let is_full = self.detail == Detail::Full;
        let all = results
            .solutions
            .iter()
            .flat_map(|solution| solution.results.iter().map(move |result| (solution, result)));
        let shown = all.filter(|(_, result)| {
            result.verdict == Verdict::Accepted && (is_full || result.is_unjudged)
        });
        let block = |(solution, result): (&SolutionResult, _)| {
            Part::Text(format!(
                "\n{}",
                Failure::of(&solution.label, result).with_room(if is_full {
                    Room::Unlimited
                } else {
                    Room::SMALL
                })
            ))
        };
        shown.take(if is_full { usize::MAX } else { LISTED }).map(block).collect()
    }

    /// The solution's own, and then one for each of its subtasks.
    fn rows(&self, judged: &SolutionResult) -> Vec<Row> {
        let all: Vec<_> = judged.results.iter().collect();
        let score =
            |grade: &Grade| judged.points().map(|_| scores::points(grade)).unwrap_or_default();
        let own = Row::of(judged.verdict(), escape(&judged.label), &all, judged.not_run);
        let mut rows =
            vec![Row { score: judged.grade.as_ref().map(score).unwrap_or_default(), ..own }];
        let cases = |results: &[&CaseResult]| {
            let listed = results.iter().filter(|_| self.detail == Detail::Verbose);
            listed.filter_map(|result| Row::of_case(result)).collect::<Vec<_>>()
        };
        let subtasks = judged.grade.as_ref().map(Grade::subtasks).unwrap_or_default();
        let grouped: HashSet<_> = subtasks.iter().flat_map(|subtask| &subtask.cases).collect();
        let with_name = |names: &HashSet<&String>, is_wanted: bool| -> Vec<_> {
            all.iter()
                .copied()
                .filter(|result| {
                    result.case.is_some_and(|case| names.contains(&case.name) == is_wanted)
                })
                .collect()
        };
        rows.extend(cases(&with_name(&grouped, false)));
        for subtask in subtasks {
            let results = with_name(&subtask.cases.iter().collect(), true);
            if !results.is_empty() {
                let mut row = Row::of(
                    Some(subtask.verdict),
                    format!("  {}", escape(&subtask.name)),
                    &results,
                    0,
                );
                row.remarks
                    .extend(subtask.unmet.iter().map(|other| format!("  needs {}", escape(other))));
                rows.push(Row { score: score(subtask), ..row });
                rows.extend(cases(&results));
            }
        }
        rows
    }

    fn table(&self, results: &Results) -> Vec<String> {
        let mut rows = Vec::new();
        for judged in &results.solutions {
            rows.extend(self.rows(judged));
        }
        let unsolved =
            |id: &&str| Row { name: escape(id), tally: "unsolved".into(), ..Row::default() };
        rows.extend(results.unsolved.iter().map(unsolved));

        let width =
            |text: fn(&Row) -> String| rows.iter().map(|row| text(row).width()).max().unwrap_or(0);
        let verdicts =
            width(|row| row.verdict.map(|verdict| verdict.to_string()).unwrap_or_default()).max(3)
                + 1;
        let (names, tallies) =
            (width(|row| row.name.clone()).min(40), width(|row| row.tally.clone()));
        let scores = width(|row| row.score.clone());
        let scores = if scores > 0 { scores + 2 } else { 0 };
        let line = |row: &Row| {
            let verdict = row.verdict.map_or_else(
                || format!("{:>verdicts$}", "-").dimmed(),
                |verdict| painted(verdict, verdicts),
            );
            let line = format!(
                "{verdict}  {}{:>scores$}  {:tallies$}  {}",
                padded(&row.name, names),
                row.score,
                row.tally,
                row.figures
            );
            line.trim_end().to_owned() + &row.remarks.dimmed().to_string()
        };
        rows.iter().map(line).collect()
    }

    fn failures<'r>(&self, results: &'r Results) -> Vec<Part<'r>> {
        let mut parts = Vec::new();
        let mut failures: Vec<_> = results
            .solutions
            .iter()
            .flat_map(|judged| {
                let mut own: Vec<_> = judged.failures().collect();
                own.sort_by_key(|result| {
                    matches!(result.verdict, Verdict::PartlyCorrect | Verdict::Unchecked)
                });
                own.into_iter().enumerate().map(move |(rank, result)| (rank, judged, result))
            })
            .collect();
        // Every solution's first failure goes before any solution's second.
        failures.sort_by_key(|(rank, _, result)| (result.verdict == Verdict::Unchecked, *rank));

        let (mut cases_shown, mut builds_shown) = (0, HashSet::new());
        let mut rest = Vec::new();
        for (_, judged, result) in failures {
            let is_shown = match result.case {
                Some(_) => {
                    cases_shown += 1;
                    cases_shown <= CASES_SHOWN || self.detail == Detail::Full
                }
                None => builds_shown.len() < BUILDS_SHOWN && builds_shown.insert(&result.message),
            };
            if !is_shown {
                rest.push((judged, result));
                continue;
            }
            let room = match self.detail {
                Detail::Full => Room::Unlimited,
                _ if cases_shown <= 1 => Room::on_screen(),
                _ => Room::SMALL,
            };
            let failure = Failure::of(&judged.label, result)
                .with_room(room)
                .again(self.again(judged, result));
            parts.push(Part::Text(format!("\n{failure}")));
            let is_first =
                judged.first_suspect().is_some_and(|suspect| std::ptr::eq(suspect, result));
            parts.extend(is_first.then_some(Part::CauseOf(judged)));
        }
        if !rest.is_empty() {
            let mut lines: Vec<_> = rest
                .iter()
                .take(LISTED)
                .map(|(judged, result)| one_line(&judged.label, result))
                .collect();
            if rest.len() > LISTED {
                lines.push(format!(
                    "  … and {} more; --verbose lists every case",
                    rest.len() - LISTED
                ));
            }
            parts.push(Part::Text(format!("\n{}", lines.join("\n"))));
        }
        parts
    }

    fn again(&self, judged: &SolutionResult, result: &CaseResult) -> Option<String> {
        let case = result.case.filter(|_| result.usage.is_some())?;
        let flags = self.flags.iter().map(String::as_str);
        Some(command_line(
            "test",
            &judged.label,
            &["--case", &case.name].into_iter().chain(flags).collect::<Vec<_>>(),
        ))
    }
}

pub fn one_line(label: &str, result: &CaseResult) -> String {
    let text = format!("{}: {}", failure::title(label, result), escape(result.message.summary()));
    format!("{}  {}", painted(result.verdict, 4), clip(&text, text_width() + 5))
}

#[derive(Default)]
struct Row {
    verdict: Option<Verdict>,
    name: String,
    score: String,
    tally: String,
    figures: String,
    remarks: String,
}

impl Row {
    fn of(verdict: Option<Verdict>, name: String, results: &[&CaseResult], not_run: usize) -> Self {
        let cases = results.iter().filter(|result| result.case.is_some());
        let with = |is_counted: fn(Verdict) -> bool| {
            cases.clone().filter(|result| is_counted(result.verdict)).count()
        };
        let (total, unchecked) = (with(|_| true), with(|verdict| verdict == Verdict::Unchecked));
        let tally = match with(|verdict| verdict != Verdict::Accepted) - unchecked {
            0 if total == 0 => String::new(),
            0 if unchecked == 0 => count(total, "case"),
            0 => format!("{unchecked} of {total} unchecked"),
            failed if failed == with(|verdict| verdict == Verdict::PartlyCorrect) => {
                format!("{failed} of {total} partial")
            }
            failed => format!("{failed} of {total} failed"),
        };
        let usages = results.iter().filter_map(|result| result.usage);
        let peaks =
            usages.clone().map(|usage| usage.cpu).max().zip(usages.map(|usage| usage.memory).max());
        let figures =
            peaks.map(|(cpu, memory)| format!("{:>7}  {memory:>8}", time(cpu))).unwrap_or_default();
        let mut remarks = match results.iter().filter(|result| result.cached).count() {
            0 => String::new(),
            cached if cached == total => "  cached".into(),
            cached => format!("  {cached} cached"),
        };
        if not_run > 0 {
            remarks += &format!("  {not_run} not run");
        }
        Self { verdict, name, score: String::new(), tally, figures, remarks }
    }

    fn of_case(result: &CaseResult) -> Option<Self> {
        let name = format!("    {}", escape(&result.case?.name));
        let mut row =
            Self { tally: String::new(), ..Self::of(Some(result.verdict), name, &[result], 0) };
        if !result.message.is_empty() {
            row.remarks += &format!("  {}", escape(result.message.summary()));
        }
        if let Some(evidence) = &result.evidence {
            let lines = [Room::SMALL.dialogue(evidence), Room::SMALL.stderr(evidence)].concat();
            row.remarks.extend(lines.iter().map(|line| format!("\n{line}")));
        }
        Some(row)
    }
}

fn summary(results: &Results) -> String {
    let solutions = &results.solutions;
    let passed = solutions.iter().filter(|judged| judged.status() == Status::Passed).count();
    let cases = || {
        solutions.iter().flat_map(|judged| &judged.results).filter(|result| result.case.is_some())
    };
    let accepted = cases().filter(|result| result.verdict == Verdict::Accepted).count();
    let not_run: usize = solutions.iter().map(|judged| judged.not_run).sum();
    let lead = format!("{passed} of {} passed", count(solutions.len(), "solution")).bold();
    let lead = if results.status() == Status::Passed { lead.green() } else { lead.red() };

    let mut parts = vec![
        lead.to_string(),
        format!("{accepted} of {}", count(cases().count() + not_run, "case")),
    ];
    parts.extend((not_run > 0).then(|| format!("{not_run} not run")));
    parts.push(time(results.elapsed));
    let prefix = if results.is_interrupted { "interrupted: " } else { "" };
    format!("{prefix}{}", parts.join(", "))
}
