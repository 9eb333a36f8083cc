//! All the elements and the attributes of a `problem.xml`.

use roxmltree::Node;
use serde_json::{Map, Value};

use crate::package::audit::Form::{self, *};

/// How deep the elements are that the tables here describe.
const DEEPEST_ELEMENT: usize = 10;

pub const PROBLEM: Form = OpenTable(&[
    ("judging", Each(&JUDGING)),
    ("files", Each(&FILES)),
    ("assets", Each(&ASSETS)),
    ("treat-points-from-checker-as-percent", Flag),
    ("revision", Harmless),
    ("short-name", Harmless),
    ("url", Harmless),
    ("names", Harmless),
    ("statements", Harmless),
    ("tutorials", Harmless),
    ("materials", Harmless),
    ("documents", Harmless),
    ("properties", Harmless),
    ("stresses", Harmless),
    ("tags", Harmless),
]);

const JUDGING: Form = Table(&[
    ("testset", Each(&TESTSET)),
    ("input-file", Text),
    ("output-file", Text),
    ("run-count", Read),
    ("treat-points-from-checker-as-percent", Flag),
    ("cpu-name", Harmless),
    ("cpu-speed", Harmless),
]);

const TESTSET: Form = Table(&[
    ("name", Text),
    ("time-limit", Read),
    ("memory-limit", Read),
    ("test-count", Read),
    ("input-path-pattern", Read),
    ("answer-path-pattern", Read),
    ("output-path-pattern", Harmless),
    ("treat-points-from-checker-as-percent", Flag),
    ("tests", Each(&Table(&[("test", Each(&TEST))]))),
    ("groups", Each(&Table(&[("group", Each(&GROUP))]))),
]);

const TEST: Form = Table(&[
    ("group", Text),
    ("points", Number),
    ("method", Harmless),
    ("cmd", Harmless),
    ("from-file", Harmless),
    ("sample", Harmless),
    ("description", Harmless),
]);

const GROUP: Form = Table(&[
    ("name", Text),
    ("points", Number),
    ("points-policy", OneOf(&["complete-group", "each-test"])),
    ("dependencies", Each(&Table(&[("dependency", Each(&Table(&[("group", Text)])))]))),
    ("feedback-policy", Harmless),
]);

const FILES: Form = Table(&[
    ("resources", Each(&Table(&[("file", Each(&RESOURCE))]))),
    ("executables", Harmless),
    ("attachments", Harmless),
]);

const RESOURCE: Form = Table(&[
    ("path", Text),
    ("for-types", Text),
    ("assets", Read),
    ("stages", Read),
    ("type", Harmless),
    ("main", Harmless),
]);

const ASSETS: Form = Table(&[
    ("checker", Each(&CHECKER)),
    ("interactor", Each(&Table(&[("source", Read), ("runs", Read), ("binary", Harmless)]))),
    ("validator", Read),
    ("validators", Read),
    ("solutions", Read),
    ("scorer", Each(&Table(&[("source", Unsupported), ("binary", Unsupported)]))),
]);

const CHECKER: Form = Table(&[
    ("type", OneOf(&["testlib"])),
    ("source", Read),
    ("testset", Read),
    ("name", Harmless),
    ("binary", Harmless),
    ("copy", Harmless),
]);

/// Turns the root element into a table for the audit. An attribute is a text in that, and the
/// children that share a name are a list of tables.
pub fn as_table(root: Node) -> Value {
    table_of(root, DEEPEST_ELEMENT)
}

fn table_of(element: Node, levels_left: usize) -> Value {
    let mut table = Map::new();
    // An attribute in a namespace, such as a schema's location, is about the XML itself.
    for attribute in element.attributes().filter(|attribute| attribute.namespace().is_none()) {
        table.insert(attribute.name().into(), attribute.value().into());
    }
    if levels_left == 0 {
        return Value::Object(table);
    }
    for child in element.children().filter(Node::is_element) {
        let siblings = table.entry(child.tag_name().name()).or_insert(Value::Array(Vec::new()));
        if let Value::Array(siblings) = siblings {
            siblings.push(table_of(child, levels_left - 1));
        }
    }
    Value::Object(table)
}
