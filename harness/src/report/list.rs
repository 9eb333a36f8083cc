//! The problems of a workspace, a line each.

use colored::Colorize;
use unicode_width::UnicodeWidthStr;

use super::layout::padded;
use super::{escape, shown};
use crate::compare::Mode;
use crate::units::{count, time};
use crate::workspace::Problem;

/// What gets a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Listed {
    Problems,
    ProblemsAndCases,
}

pub fn render(problems: &[Problem], listed: Listed) -> String {
    let rows: Vec<_> = problems.iter().map(columns).collect();
    let width = |column: usize| rows.iter().map(|row| row[column].width()).max().unwrap_or(0);
    let widths = [0, 1, 2, 3, 4].map(width);
    let mut lines = Vec::new();
    for (problem, [id, cases, time, memory, judging, solutions]) in problems.iter().zip(&rows) {
        let [a, b, c, d, e] = widths;
        lines.push(format!(
            "{}  {cases:>b$}  {time:>c$}  {memory:>d$}  {judging:e$}  {solutions}",
            padded(id, a).bold()
        ));
        if listed == Listed::Problems {
            continue;
        }
        for case in &problem.cases {
            let answer = case.answer.as_ref().map_or("(no answer)".into(), shown);
            lines.push(format!(
                "  {}  {}  {}",
                escape(&case.name),
                shown(&case.input).dimmed(),
                answer.dimmed()
            ));
        }
    }
    lines.join("\n")
}

fn columns(problem: &Problem) -> [String; 6] {
    let settings = &problem.settings;
    let is_derived = problem.package.as_ref().is_some_and(|package| package.time_rule.is_some());
    let judging = match problem
        .cases
        .first()
        .and_then(|case| case.options.rules)
        .unwrap_or(settings.judging.rules)
        .mode
    {
        _ if problem.interactor.is_some() => "interactor",
        _ if !problem.checkers.is_empty() => "checker",
        Mode::Lines => "lines",
        Mode::Tokens => "tokens",
        Mode::Exact => "exact",
        Mode::Unordered | Mode::UnorderedRows => "unordered",
        Mode::None => "none",
    };
    let solutions: Vec<_> =
        problem.solutions.iter().map(|solution| shown(&solution.path)).collect();
    [
        escape(&problem.id),
        count(problem.cases.len(), "case"),
        if is_derived { "derived".into() } else { time(settings.judging.time_limit) },
        settings.judging.memory_limit.to_string(),
        judging.into(),
        if solutions.is_empty() { "unsolved".into() } else { solutions.join(", ") },
    ]
}
