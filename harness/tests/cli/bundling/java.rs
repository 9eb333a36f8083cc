use super::{ATCODER, bundled};
use crate::support::{Workspace, lacks};

const SOLUTION: &str = "solutions/p.java";

#[test]
fn shared_classes_are_imported_tracked_and_bundled() {
    if lacks(&["javac"]) {
        return;
    }
    let workspace = Workspace::new();
    let solution = "import _lib.ds.*;\nimport _lib.ds.Tree.Node;\nimport static _lib.Maths.*;\n\
        public class Main { public static void main(String[] a) {\n\
        Node node = new Tree().root; System.out.println(twice(node.value) + ONE + Plain.ten()); } }";
    workspace.write(SOLUTION, solution).case("p/1", "", "17\n").settings("p", ATCODER);
    for (name, text) in [
        (
            "ds/Tree.java",
            "package _lib.ds;\nimport java.util.List;\npublic final class Tree { public static class Node { public int value = List.of(3).get(_lib.Maths.ONE - 1); } public Node root = new Node(); }",
        ),
        ("ds/Unused.java", "package _lib.ds; public class Unused {}"),
        (
            "Maths.java",
            "package _lib; public class Maths { public static final int ONE = 1; public static int twice(int value) { return 2 * value; } }",
        ),
        (
            "Plain.java",
            "class Plain { static int ten() { return 10; } public static void main(String[] a) {} }",
        ),
    ] {
        workspace.write(format!("solutions/_lib/{name}"), text);
    }
    bundled(&workspace, SOLUTION).never_says("Unused");
    workspace.judge("submit p --dry-run").exits(0);
    workspace
        .write("solutions/_lib/Plain.java", "class Plain { static int ten() { return 0; } }")
        .test("")
        .gives("WA");
}

#[test]
#[cfg_attr(windows, ignore = "Wine has no sh")]
fn a_class_in_the_root_is_sent_if_its_source_is_there() {
    if lacks(&["javac"]) {
        return;
    }
    let workspace = Workspace::new();
    let solution = "import lib.L; public class Main { public static void main(String[] a) { System.out.println(L.ONE); } }";
    workspace.write(SOLUTION, solution).case("p/1", "", "1\n");
    workspace
        .write("lib/L.java", "package lib; public class L { public static final int ONE = 1; }");
    bundled(&workspace, SOLUTION);
    workspace
        .shell("javac lib/L.java && rm lib/L.java && judge bundle p")
        .exits(2)
        .says("package lib does not exist");
}

#[test]
fn a_class_that_would_take_the_place_of_a_standard_one_is_refused() {
    let workspace = Workspace::new();
    workspace.write(SOLUTION, "import _lib.Dfs; class Stack {} class Main { Dfs dfs; }");
    workspace.write(
        "solutions/_lib/Dfs.java",
        "package _lib; import java.util.*; public class Dfs { Object open = new Stack(); }",
    );
    workspace.judge("bundle p").exits(2).says("Dfs.java: in one file, its `Stack` would become");
}
