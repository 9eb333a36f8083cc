//! The table at the top of a report: a row for each solution, for each of its subtasks and, under
//! `--verbose`, for each case.

use std::collections::{BTreeSet, HashMap, HashSet};

use colored::Colorize;
use unicode_width::UnicodeWidthStr;

use super::excerpts::LineBudget;
use super::layout::{padded, painted};
use super::{escape, scores};
use crate::event::{CaseResult, Detail, Results, SolutionResult};
use crate::scoring::Grade;
use crate::units::{count, time};
use crate::verdict::Verdict;

/// A longer name pushes its own row's columns to the right, and no other row's.
const WIDEST_NAME: usize = 40;

/// The texts of one row, already escaped.
#[derive(Default)]
struct Row {
    verdict: Option<Verdict>,
    name: String,
    score: String,
    /// How many cases there are, or how many failed.
    tally: String,
    /// The most time and the most memory.
    figures: String,
    remarks: String,
}

/// Returns the table's lines.
pub fn render(results: &Results) -> Vec<String> {
    let mut rows = Vec::new();
    for solution in &results.solutions {
        rows.extend(rows_of(solution, results.detail));
    }
    for id in &results.unsolved {
        rows.push(Row { name: escape(id), tally: "unsolved".into(), ..Row::default() });
    }
    aligned(&rows)
}

fn aligned(rows: &[Row]) -> Vec<String> {
    let widest = |width: fn(&Row) -> usize| rows.iter().map(width).max().unwrap_or(0);
    let verdict_width = widest(|row| row.verdict.map_or(0, |own| own.to_string().len())).max(3) + 1;
    let name_width = widest(|row| row.name.width()).min(WIDEST_NAME);
    let tally_width = widest(|row| row.tally.width());
    let score_width = match widest(|row| row.score.width()) {
        0 => 0,
        width => width + 2,
    };

    let line = |Row { verdict, name, score, tally, figures, remarks }: &Row| {
        let verdict = match verdict {
            Some(verdict) => painted(*verdict, verdict_width),
            None => format!("{:>verdict_width$}", "-").dimmed(),
        };
        let name = padded(name, name_width);
        let columns =
            format!("{verdict}  {name}{score:>score_width$}  {tally:tally_width$}  {figures}");
        format!("{}{}", columns.trim_end(), remarks.dimmed())
    };
    rows.iter().map(line).collect()
}

/// The solution's own row, and then those of its subtasks. Each is followed by those of its cases.
fn rows_of(solution: &SolutionResult, detail: Detail) -> Vec<Row> {
    let score = |grade: &Grade| {
        if solution.subject.has_points { scores::points(grade) } else { String::new() }
    };
    let case_rows = |results: &[&CaseResult]| match detail {
        Detail::Verbose => results.iter().filter_map(|result| Row::of_case(result)).collect(),
        Detail::Brief | Detail::Full => Vec::new(),
    };

    let all: Vec<_> = solution.results.iter().collect();
    let mut own = Row::summing(solution.verdict(), escape(&solution.subject.label), &all);
    own.score = solution.grade.as_ref().map(score).unwrap_or_default();
    if solution.not_run > 0 {
        own.remarks += &format!("  {} not run", solution.not_run);
    }
    let mut rows = vec![own];

    let subtasks = solution.grade.as_ref().map(Grade::subtasks).unwrap_or_default();
    let grouped: HashSet<_> = subtasks.iter().flat_map(|subtask| &subtask.cases).collect();
    let mut positions = HashMap::<&String, Vec<usize>>::new();
    let mut ungrouped = Vec::new();
    for (position, result) in solution.results.iter().enumerate() {
        let Some(case) = &result.case else { continue };
        if grouped.contains(&case.name) {
            positions.entry(&case.name).or_default().push(position);
        } else {
            ungrouped.push(result);
        }
    }
    rows.extend(case_rows(&ungrouped));
    for subtask in subtasks {
        let own: BTreeSet<_> =
            subtask.cases.iter().filter_map(|name| positions.get(name)).flatten().collect();
        let results: Vec<_> = own.into_iter().map(|position| all[*position]).collect();
        if results.is_empty() {
            continue;
        }
        let name = format!("  {}", escape(&subtask.name));
        let mut row = Row::summing(Some(subtask.verdict), name, &results);
        row.score = score(subtask);
        if let Some(other) = &subtask.failed_dependency {
            row.remarks += &format!("  needs {}", escape(other));
        }
        rows.push(row);
        rows.extend(case_rows(&results));
    }
    rows
}

impl Row {
    /// A row that stands for several results.
    fn summing(verdict: Option<Verdict>, name: String, results: &[&CaseResult]) -> Self {
        let on_cases = results.iter().filter(|result| result.case.is_some());
        let verdicts: Vec<_> = on_cases.map(|result| result.verdict).collect();
        let remarks = match results.iter().filter(|result| result.cached).count() {
            0 => String::new(),
            cached if cached == verdicts.len() => "  cached".into(),
            cached => format!("  {cached} cached"),
        };
        let tally = tally(&verdicts);
        Self { verdict, name, score: String::new(), tally, figures: figures(results), remarks }
    }

    fn of_case(result: &CaseResult) -> Option<Self> {
        let name = format!("    {}", escape(result.case_name()?));
        let mut row = Self::summing(Some(result.verdict), name, &[result]);
        row.tally.clear();
        if !result.message.is_empty() {
            row.remarks += &format!("  {}", escape(result.message.summary()));
        }
        if let Some(evidence) = &result.evidence {
            let budget = LineBudget::SMALL;
            for line in [budget.dialogue(evidence), budget.stderr(evidence)].concat() {
                row.remarks += &format!("\n{line}");
            }
        }
        Some(row)
    }
}

fn tally(verdicts: &[Verdict]) -> String {
    let with = |wanted| verdicts.iter().filter(|&&verdict| verdict == wanted).count();
    let total = verdicts.len();
    let unchecked = with(Verdict::Unchecked);
    match total - with(Verdict::Accepted) - unchecked {
        0 if total == 0 => String::new(),
        0 if unchecked == 0 => count(total, "case"),
        0 => format!("{unchecked} of {total} unchecked"),
        failed if failed == with(Verdict::PartlyCorrect) => format!("{failed} of {total} partial"),
        failed => format!("{failed} of {total} failed"),
    }
}

fn figures(results: &[&CaseResult]) -> String {
    let usages = || results.iter().filter_map(|result| result.usage);
    let cpu = usages().map(|usage| usage.cpu).max();
    let memory = usages().map(|usage| usage.memory).max();
    match cpu.zip(memory) {
        Some((cpu, memory)) => format!("{:>7}  {memory:>8}", time(cpu)),
        None => String::new(),
    }
}
