//! Draws the table of `judge list`, which has a line for each problem.

use colored::Colorize;
use unicode_width::UnicodeWidthStr;

use super::layout::padded;
use super::{escape, escape_path};
use crate::case::Case;
use crate::compare::Mode;
use crate::units::{count, time};
use crate::workspace::Problem;

/// What gets a line in the table.
#[derive(Clone, Copy, PartialEq)]
pub enum Listed {
    Problems,
    ProblemsAndCases,
}

/// The cells of one problem's line.
struct Row {
    id: String,
    cases: String,
    time_limit: String,
    memory_limit: String,
    judging: &'static str,
    solutions: String,
}

/// Draws the table, with each column as wide as its widest cell.
pub fn render(problems: &[Problem], listed: Listed) -> String {
    let rows: Vec<Row> = problems.iter().map(Row::of).collect();
    let id_width = column_width(&rows, |row| &row.id);
    let cases_width = column_width(&rows, |row| &row.cases);
    let time_width = column_width(&rows, |row| &row.time_limit);
    let memory_width = column_width(&rows, |row| &row.memory_limit);
    let judging_width = column_width(&rows, |row| row.judging);

    let mut lines = Vec::new();
    for (problem, row) in problems.iter().zip(&rows) {
        lines.push(format!(
            "{}  {:>cases_width$}  {:>time_width$}  {:>memory_width$}  {:judging_width$}  {}",
            padded(&row.id, id_width).bold(),
            row.cases,
            row.time_limit,
            row.memory_limit,
            row.judging,
            row.solutions
        ));
        if listed == Listed::ProblemsAndCases {
            lines.extend(problem.cases.iter().map(case_line));
        }
    }
    lines.join("\n")
}

fn column_width(rows: &[Row], cell: fn(&Row) -> &str) -> usize {
    rows.iter().map(|row| cell(row).width()).max().unwrap_or(0)
}

fn case_line(case: &Case) -> String {
    let mut files = vec![escape_path(case.kept_in.as_ref().unwrap_or(&case.input))];
    match &case.answer {
        Some(_) if case.kept_in.is_some() => {}
        Some(file) => files.push(escape_path(file)),
        None => files.push("(no answer)".to_owned()),
    }
    format!("  {}  {}", escape(&case.name), files.join("  ").dimmed())
}

impl Row {
    fn of(problem: &Problem) -> Self {
        let judging = &problem.settings.judging;
        // Such a time limit is not known until the package's own solutions have been run.
        let is_derived =
            problem.package.as_ref().is_some_and(|package| package.time_rule.is_some());
        let solutions: Vec<String> =
            problem.solutions.iter().map(|solution| escape_path(&solution.path)).collect();
        Self {
            id: escape(&problem.id),
            cases: count(problem.cases.len(), "case"),
            time_limit: if is_derived { "derived".into() } else { time(judging.time_limit) },
            memory_limit: judging.memory_limit.to_string(),
            judging: judging_method(problem),
            solutions: if solutions.is_empty() { "unsolved".into() } else { solutions.join(", ") },
        }
    }
}

/// One word for how the problem's output is judged. If cases have their own rules, the first counts.
fn judging_method(problem: &Problem) -> &'static str {
    if problem.interactor.is_some() {
        return "interactor";
    }
    if !problem.checkers.is_empty() {
        return "checker";
    }
    let first_case_rules = problem.cases.first().and_then(|case| case.options.rules);
    let rules = first_case_rules.unwrap_or(problem.settings.judging.rules);
    match rules.mode {
        Mode::Lines => "lines",
        Mode::Tokens | Mode::TokenLines | Mode::TokenRows => "tokens",
        Mode::Exact => "exact",
        Mode::Unordered | Mode::UnorderedRows => "unordered",
        Mode::None => "none",
    }
}
