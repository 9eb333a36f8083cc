//! Reads the points and the groups of a Polygon package.
//!
//! Each `<test>` may have `points` and name a `group`. A group may also be declared by a `<group>`
//! element, which says how its tests add up and which other groups it depends on.

use std::collections::HashMap;

use roxmltree::Node;

use super::find_all;
use crate::case::Case;
use crate::scoring::{Grading, Group, Member, Worth};

/// A case, with what its `<test>` element says about scoring.
struct Test<'a> {
    case_name: &'a str,
    points: f64,
}

/// Groups the test set's `cases`. Returns `None` if no test and no group has points.
pub fn grading(testset: Node, cases: &[Case]) -> Option<Grading> {
    let test_elements = find_all(testset, "tests/test");
    let declarations = find_all(testset, "groups/group");
    let has_points = test_elements.iter().chain(&declarations).any(|node| points(node).is_some());
    if !has_points {
        return None;
    }

    // The declared groups come first. The tests that name no group form one with no name.
    let mut names: Vec<_> = declarations.iter().map(|group| group.attribute("name")).collect();
    let mut declared = HashMap::new();
    for declaration in &declarations {
        declared.entry(declaration.attribute("name")).or_insert(declaration);
    }
    let mut tests = HashMap::<_, Vec<Test>>::new();
    for (position, element) in test_elements.iter().enumerate() {
        let name = element.attribute("group");
        if !declared.contains_key(&name) && !tests.contains_key(&name) {
            names.push(name);
        }
        let own_tests = tests.entry(name).or_default();
        if let Some(case) = cases.get(position) {
            own_tests.push(Test { case_name: &case.name, points: points(element).unwrap_or(0.0) });
        }
    }

    let mut members = Vec::new();
    for name in names {
        let own_tests = tests.get(&name).map_or(&[][..], Vec::as_slice);
        let declaration = declared.get(&name).copied();
        members.push(Member::Group(group(name.unwrap_or_default(), own_tests, declaration)));
    }
    Some(Grading { root: Group::of("", members), has_points: true })
}

/// The `points` of a `<test>` or a `<group>`, if it has more than zero.
pub fn points(element: &Node) -> Option<f64> {
    let points: f64 = element.attribute("points")?.parse().ok()?;
    (points.is_finite() && points > 0.0).then_some(points)
}

/// Makes one group of its `tests` and its `<group>` element, if it has one.
fn group(name: &str, tests: &[Test], declaration: Option<&Node>) -> Group {
    let points_of_tests: f64 = tests.iter().map(|test| test.points).sum();
    let total = declaration.and_then(points).unwrap_or(points_of_tests);
    let policy = declaration.and_then(|element| element.attribute("points-policy"));
    let case_names = tests.iter().map(|test| test.case_name.to_owned());

    let mut group = if policy == Some("complete-group") {
        Group::subtask(name, total, case_names)
    } else if points_of_tests == 0.0 {
        // Each test counts by itself, but only the group has points.
        Group::shared(name, total, case_names.collect())
    } else {
        let member = |test: &Test| Member::Case(test.case_name.into(), Worth::points(test.points));
        Group::of(name, tests.iter().map(member))
    };
    if let Some(&element) = declaration {
        let dependencies = find_all(element, "dependencies/dependency");
        let needed_names = dependencies.iter().filter_map(|needed| needed.attribute("group"));
        group.needs = needed_names.map(String::from).collect();
    }
    group
}
