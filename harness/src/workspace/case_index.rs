//! Finds cases by how their names start, so that each subtask need not look at every case.

use crate::case::Case;

/// A problem's cases, by their names and by the rest of their names after each `/`.
pub struct CaseIndex<'a> {
    cases: &'a [Case],
    /// Each name and each such rest in order, with its case's position.
    endings: Vec<(&'a str, usize)>,
}

impl<'a> CaseIndex<'a> {
    pub fn new(cases: &'a [Case]) -> Self {
        let mut endings = Vec::new();
        for (position, Case { name, .. }) in cases.iter().enumerate() {
            endings.push((name.as_str(), position));
            endings.extend(name.match_indices('/').map(|(at, _)| (&name[at + 1..], position)));
        }
        endings.sort_unstable();
        Self { cases, endings }
    }

    /// The positions of the cases that are wanted. Only those are tried whose name, or its rest
    /// after some `/`, starts as `pattern` does before its first wildcard.
    pub fn find(&self, pattern: &str, is_wanted: impl Fn(&Case) -> bool) -> Vec<usize> {
        let start = pattern.split(['*', '?', '[']).next().unwrap_or_default();
        let first = self.endings.partition_point(|(ending, _)| *ending < start);
        let tried =
            self.endings[first..].iter().take_while(|(ending, _)| ending.starts_with(start));
        let positions = tried.map(|(_, position)| *position);
        positions.filter(|position| is_wanted(&self.cases[*position])).collect()
    }

    /// The names of the cases at these positions, once each and in the problem's order.
    pub fn names(&self, mut positions: Vec<usize>) -> Vec<String> {
        positions.sort_unstable();
        positions.dedup();
        positions.into_iter().map(|position| self.cases[position].name.clone()).collect()
    }
}
