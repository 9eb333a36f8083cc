//! Reads the solutions of a Polygon package, and the results that their tags stand for.

use std::collections::HashSet;

use anyhow::Result;
use roxmltree::Node;

use super::programs::with_declared_type;
use super::{MAIN_TESTSET, ProblemXml, find_all};
use crate::case::Case;
use crate::files::entries;
use crate::package::Package;
use crate::package::expectation::{FAILURES, Part, Rule};
use crate::settings::Languages;
use crate::verdict::Verdict::*;

/// Adds the solutions to the package as its examples.
pub fn read(package: &mut Package, xml: &ProblemXml, languages: &Languages) -> Result<()> {
    let mut listed = HashSet::new();
    for solution in find_all(xml.problem, "assets/solutions/solution") {
        let Some(&element) = find_all(solution, "source").first() else {
            package.skip_example(xml.file, "a <solution> has no <source>");
            continue;
        };
        let path = xml.resolve(element.attribute("path").unwrap_or_default())?;
        let tag = solution.attribute("tag").unwrap_or_default();
        match rules(solution, xml, &package.cases) {
            Err(reason) => package.skip_example(&path, reason),
            Ok(rules) => {
                if let Some(source) = package.optional_solution(&path, languages) {
                    package.add_example(with_declared_type(source, element, languages), tag, rules);
                }
            }
        }
        listed.insert(path);
    }
    for file in entries(xml.folder.join("solutions")) {
        if !listed.contains(&file) && languages.of(&file).is_some() {
            package.skip_example(&file, "problem.xml does not list it");
        }
    }
    Ok(())
}

/// The rules for a `<solution>`, or else the reason why it has none.
///
/// An `<extra-tag>` takes the place of the solution's own tag for one group, or for a test set.
fn rules(solution: Node, xml: &ProblemXml, cases: &[Case]) -> Result<Vec<Rule>, String> {
    let main_rule = rule_for_tag(solution)?;
    let judged_testset = xml.testset.attribute("name").unwrap_or(MAIN_TESTSET);
    let mut rules = Vec::new();
    let mut other_cases: HashSet<_> = cases.iter().map(|case| case.name.clone()).collect();
    for extra in find_all(solution, "extra-tags/extra-tag") {
        if extra.attribute("testset").is_some_and(|name| name != judged_testset) {
            continue;
        }
        let group = extra.attribute("group");
        let mut names = Vec::new();
        for case in cases {
            if group.is_none() || case.options.group.as_deref() == group {
                other_cases.remove(&case.name);
                names.push(case.name.clone());
            }
        }
        if extra.attribute("tag") != Some("do-not-run") {
            let label = group.map_or(judged_testset.into(), |group| format!("group {group}"));
            rules.push(rule_for_tag(extra)?.limited_to(Part::listed(&label, names)));
        }
    }
    if other_cases.len() == cases.len() {
        rules.insert(0, main_rule);
    } else if !other_cases.is_empty() {
        // The failure that the main tag requires may be in any group.
        rules.push(Rule::somewhere(&main_rule.required));
        let permissions = Rule { required: Vec::new(), ..main_rule };
        rules.push(permissions.limited_to(Part::listed("the other groups", other_cases)));
    }
    Ok(rules)
}

/// The results that an element's `tag` stands for.
fn rule_for_tag(element: Node) -> Result<Rule, String> {
    let rule = match element.attribute("tag").unwrap_or_default() {
        "main" | "accepted" => Rule::all_accepted(),
        "wrong-answer" | "presentation-error" => Rule::new(&[WrongAnswer, PartlyCorrect], &[]),
        "time-limit-exceeded" => Rule::new(&[TimeLimit], &[]),
        "memory-limit-exceeded" => Rule::new(&[MemoryLimit], &[]),
        "time-limit-exceeded-or-accepted" => Rule::new(&[], &[TimeLimit]),
        "time-limit-exceeded-or-memory-limit-exceeded" => Rule::new(&[TimeLimit, MemoryLimit], &[]),
        "rejected" | "failed" => Rule::somewhere(&[FAILURES, &[PartlyCorrect]].concat()),
        other => return Err(format!("the tag `{other}` names no expected verdict")),
    };
    Ok(rule)
}
