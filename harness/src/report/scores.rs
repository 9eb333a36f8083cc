//! Points, and the table that compares a heuristic problem's solutions.

use colored::Colorize;
use unicode_width::UnicodeWidthStr;

use super::layout::padded;
use super::{escape, escape_path};
use crate::event::{Ranking, Results, SolutionResult};
use crate::scoring::{Grade, Objective, rounded};

/// A grade's points, such as `45/100`. The text is empty if nothing is at stake, or if cases that
/// have not run could still change them.
pub fn points(grade: &Grade) -> String {
    match (grade.score, grade.max) {
        (None, _) | (Some(0.0), Some(0.0)) => String::new(),
        (Some(score), None) => number(score),
        // A score that is just short of the maximum must not be rounded up to it.
        (Some(score), Some(max)) if score < max && number(score) == number(max) => {
            format!("{}/{}", rounded(score), number(max))
        }
        (Some(score), Some(max)) => format!("{}/{}", number(score), number(max)),
    }
}

/// Writes a number with at most two decimals, and with commas if it has more than four digits.
fn number(value: f64) -> String {
    let text = format!("{:.2}", value.abs());
    let (whole, fraction) = text.split_at(text.find('.').unwrap_or(text.len()));
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    let group_size = if whole.len() > 4 { 3 } else { 4 };
    let groups = whole.as_bytes().rchunks(group_size).rev();
    let groups: Vec<_> = groups.map(String::from_utf8_lossy).collect();
    let sign = if value < 0.0 { "-" } else { "" };
    format!("{sign}{}{fraction}", groups.join(","))
}

/// The texts of one row of a ranking.
struct Row {
    name: String,
    total: String,
    relative: String,
    wins: String,
    losses: String,
    outputs: String,
}

/// A table for each problem whose solutions are ranked.
pub fn rankings(results: &Results) -> Vec<String> {
    let by_problem = results.solutions.chunk_by(|a, b| a.subject.problem == b.subject.problem);
    by_problem.filter_map(table).collect()
}

fn table(solutions: &[SolutionResult]) -> Option<String> {
    let mut ranked = Vec::new();
    for solution in solutions {
        if let Some(ranking) = &solution.ranking {
            ranked.push((&solution.subject.label, ranking));
        }
    }
    ranked.sort_by(|(_, a), (_, b)| b.relative.total_cmp(&a.relative));
    let (_, best) = ranked.first()?;
    let mut rows = vec![Row::heading(best.objective)];
    rows.extend(ranked.iter().map(|(label, ranking)| Row::new(label, ranking)));

    let name_width = rows.iter().map(|row| row.name.width()).max().unwrap_or(0);
    let total_width = rows.iter().map(|row| row.total.width()).max().unwrap_or(0);
    let mut lines = Vec::new();
    for Row { name, total, relative, wins, losses, outputs } in &rows {
        let name = padded(name, name_width);
        let mut line = format!("{name}  {total:>total_width$}  {relative:>7}");
        // A solution that is alone has nobody to win against.
        if ranked.len() > 1 {
            line += &format!("  {wins:>5}  {losses:>6}");
        }
        lines.push(format!("{line}  {}", outputs.dimmed()));
    }
    Some(lines.join("\n"))
}

impl Row {
    fn heading(objective: Objective) -> Self {
        let direction = match objective {
            Objective::Max => "higher is better",
            Objective::Min => "lower is better",
        };
        Self {
            name: direction.into(),
            total: "total".into(),
            relative: "of best".into(),
            wins: "wins".into(),
            losses: "losses".into(),
            outputs: "outputs".into(),
        }
    }

    fn new(label: &str, ranking: &Ranking) -> Self {
        Self {
            name: escape(label),
            total: number(ranking.total),
            relative: format!("{:.2}%", ranking.relative * 100.0),
            wins: ranking.wins.to_string(),
            losses: ranking.losses.to_string(),
            outputs: escape_path(&ranking.outputs),
        }
    }
}
