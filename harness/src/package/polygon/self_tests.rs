//! Reads the tests that a Polygon package has for its own validator and checker.

use std::path::PathBuf;
use std::sync::Arc;

use anyhow::Result;
use roxmltree::Node;

use super::{ProblemXml, case_options, fill_pattern, find_all};
use crate::case::Case;
use crate::message::path_text;
use crate::package::{Package, ValidatorTest};
use crate::units::count;

/// Adds the tests to the package. One that cannot be run is noted as unverified.
pub fn read(package: &mut Package, xml: &ProblemXml) -> Result<()> {
    let mut left_out = 0;
    for path in ["assets/validators/validator/testset", "assets/checker/testset"] {
        for testset in find_all(xml.problem, path) {
            for (number, test) in (1..).zip(find_all(testset, "tests/test")) {
                match read_test(xml, testset, test, number)? {
                    Some(test) => package.validator_tests.push(test),
                    None => left_out += 1,
                }
            }
        }
    }
    if left_out > 0 {
        package.unverified.push(format!(
            "{}: {} of the validator or the checker, for lack of files or of a known verdict",
            path_text(xml.file),
            count(left_out, "test")
        ));
    }
    Ok(())
}

fn read_test(
    xml: &ProblemXml,
    testset: Node,
    test: Node,
    number: usize,
) -> Result<Option<ValidatorTest>> {
    let file = |pattern_name: &str| -> Result<Option<PathBuf>> {
        let pattern = find_all(testset, pattern_name).first().and_then(Node::text);
        let Some(name) = pattern.and_then(|pattern| fill_pattern(pattern.trim(), number)) else {
            return Ok(None);
        };
        let path = xml.resolve(&name)?;
        Ok(path.is_file().then_some(path))
    };
    let Some(input) = file("input-path-pattern")? else { return Ok(None) };
    let output = file("output-path-pattern")?;
    let is_valid = match (test.attribute("verdict").unwrap_or_default(), &output) {
        ("valid", None) | ("ok", Some(_)) => true,
        ("invalid", None) | ("wrong-answer" | "presentation-error", Some(_)) => false,
        _ => return Ok(None),
    };
    let case = Case {
        name: number.to_string(),
        input,
        answer: file("answer-path-pattern")?,
        options: Arc::new(case_options(xml.testset, Some(&test))),
        ..Case::default()
    };
    Ok(Some(ValidatorTest { case, output, is_valid, is_raw: false }))
}
