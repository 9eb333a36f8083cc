//! Shapes as validators, and mistakes in shapes.

use crate::support::Workspace;

#[test]
fn verify_names_the_line_and_the_bound() {
    let workspace = Workspace::new();
    workspace.settings(
        "p",
        &crate::repository::example("shapes.md", "sum n <= 2e5")
            .replace("sum n <= 2e5", "sum n <= 4"),
    );
    let test = "3 1\n-5 0 5\nabc\n3 1 2\n1 2\n3 2\n1 3\n";
    workspace
        .write("problems/p/valid.in", format!("1\n{test}").replace('\n', "\r\n"))
        .judge("verify p")
        .exits(0);
    for (name, from, to) in [
        ("bound", "3 1\n", "3 4\n"),
        ("count", "-5 0 5", "-5 0"),
        ("digits", "-5 0", "-5 00"),
        ("edge", "3 2\n", "2 1\n"),
        ("extra", "1 3\n", "1 3\n\n7\n"),
        ("letter", "abc", "aBc"),
        ("repeat", "3 1 2", "3 1 1"),
        ("short", "1 3\n", ""),
    ] {
        workspace
            .write(format!("problems/p/{name}.in"), format!("1\n{}", test.replacen(from, to, 1)));
    }
    workspace
        .write("problems/p/sum.in", format!("2\n{test}{test}"))
        .judge("verify p")
        .exits(1)
        .snapshot("violations");
}

#[test]
fn the_query_shape_in_the_docs_tells_its_choices_apart() {
    let workspace = Workspace::new();
    workspace.settings("p", &crate::repository::example("shapes.md", "choose {"));
    workspace
        .write("problems/p/1.in", "3 2 2\n1 2 5\n3 2 1\nask 1 3\nset 2 9\n")
        .judge("verify p")
        .exits(0);
    workspace
        .write("problems/p/1.in", "3 2 2\n1 2 5\n3 2 1\nask 3 1\nset 2 9\n")
        .judge("verify p")
        .exits(1)
        .says("line 4: 1 is below 3");
}

#[test]
fn a_mistake_in_a_shape_points_at_its_line_and_column() {
    let workspace = Workspace::new();
    workspace.write("solutions/p.rs", "fn main() {}");
    let deep = format!("{}1{}", "(".repeat(40), ")".repeat(40));
    let mistakes = [
        "[1..=9; m]",
        "x: 1..1",
        "1..=1.5",
        "repeat n {\n  1..=9",
        "n: 1..=2",
        "1..=9 1..=9",
        "strng(\"a\"; n)",
        "0..=1e19",
        "string(\"z-a\"; n)",
        "sum 1 <= n",
        &deep,
        "[0; 1e9]",
        "distinct [1..=2; 3]",
        "1 / (n - n)",
    ];
    let mut report = workspace.judge("stress p").exits(2);
    for mistake in mistakes {
        workspace.settings("p", &format!("name = 'P'\ninput = '''\nn: 1..=9\n  {mistake}\n'''"));
        report.stderr += &workspace.judge("stress p --seed 1").exits(2).stderr;
    }
    report.snapshot("shape-mistakes");
}
