//! Common mistakes, each explained with the line that cures it.

use crate::support::{Workspace, lacks};

/// Adds the indented lines of the help to a settings file.
fn follow_help(workspace: &Workspace, file: &str) {
    let message = workspace.test("").exits(1).row("1").message;
    let lines: Vec<_> = message.lines().filter(|line| line.starts_with("    ")).collect();
    workspace.write(file, lines.join("\n")).test("").gives("AC");
}

#[test]
fn named_files_are_explained() {
    for source in [
        r#"fn main() { std::fs::copy("gift.in", "gift.out").unwrap(); }"#,
        r#"fn main() { std::fs::write("gift.out", std::fs::read("gift.in").unwrap_or_default()).unwrap(); }"#,
    ] {
        let workspace = Workspace::new();
        workspace.write("solutions/p.rs", source).case("p/1", "1\n", "1\n");
        follow_help(&workspace, "problems/p/problem.toml");
        workspace
            .write("solutions/p.rs", r#"fn main() { println!("1"); }"#)
            .test("")
            .gives("WA")
            .says("it printed to stdout");
    }
}

#[test]
fn freopen_under_online_judge_and_a_missing_testlib_are_explained() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = Workspace::new();
    let source = "#include <cstdio>\nint main() {\n#ifndef ONLINE_JUDGE\nfreopen(\"input.txt\", \"r\", stdin); freopen(\"output.txt\", \"w\", stdout);\n#endif\nputs(\"1\"); }";
    let only_reads = source
        .replace("freopen(\"output.txt\", \"w\", stdout);", "")
        .replace("puts", "if (getchar() > 0) puts");
    workspace.write("solutions/p.cpp", only_reads).case("p/1", "1\n", "1\n");
    workspace.test("").gives("WA").says("it seems to read input.txt, as ONLINE_JUDGE");
    workspace.write("solutions/p.cpp", source);
    follow_help(&workspace, "problems/defaults.toml");
    workspace
        .write("problems/p/checker.cpp", "#include \"testlib.h\"")
        .test("")
        .gives("JE")
        .says("save it as problems/p/testlib.h");
}
