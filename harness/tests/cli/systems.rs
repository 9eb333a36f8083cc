//! What differs between systems, and has to give the same verdicts.

use crate::support::{Signal, Workspace, eventually, find, is_alive, lacks, programs, skips};

const DEEP_CPP: &str = "#include <cstdio>\n\
    int down(int n) { volatile char pad[1000]; pad[0] = 1; return n ? down(n - 1) + pad[0] : 0; }\n\
    int main() { printf(\"%d\\n\", down(150000)); }";

#[test]
fn cpp_gets_a_stack_as_large_as_the_memory_limit() {
    if !lacks(&["g++"]) {
        Workspace::new()
            .write("solutions/p.cpp", DEEP_CPP)
            .case("p/1", "", "150000\n")
            .test("")
            .gives("AC");
    }
}

#[test]
fn a_line_end_is_exactly_one_line_feed_in_every_language() {
    if lacks(&["gcc", "python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.settings("p", "compare = 'exact'").case("p/1", "", "a\nb\n");
    workspace.write("solutions/p.c", "#include <stdio.h>\nint main() { puts(\"a\\nb\"); }");
    workspace.write("solutions/p.py", "print('a\\nb')").test("").gives("AC AC");
}

#[test]
fn clangs_library_gets_a_header_for_everything() {
    if lacks(&["clang++"]) {
        return;
    }
    let workspace = Workspace::new();
    let mut probe = workspace.write("probe.cpp", "#include <version>").command("clang++");
    if !probe.args(["-stdlib=libc++", "-E", "probe.cpp"]).output().unwrap().status.success() {
        return skips("libc++ is not installed");
    }
    let table = "[languages.cpp]\nversion = 'clang++ --version'\n\
        compile = 'clang++ -stdlib=libc++ -O2 -std=gnu++20 {sources} -o {program}'";
    let source = "#include <bits/stdc++.h>\n\
        int main() { std::map<int, std::optional<int>> m{{1, std::popcount(7u)}}; std::cout << *m[1]; }";
    workspace.settings("p", table).write("solutions/p.cpp", source).case("p/1", "", "3\n");
    workspace.test("").gives("AC");
    assert!(workspace.test("").row("1").cached);
    workspace.judge("bundle p").exits(0).says("#include <bits/stdc++.h>");
}

#[test]
fn a_program_dies_with_a_harness_that_is_killed() {
    let workspace = Workspace::new();
    let file = programs::literal(&workspace.path("pid"));
    let body = format!(
        "std::fs::write({file}, format!(\"{{}}\\n\", std::process::id())); loop {{ std::thread::park() }}"
    );
    workspace.write("solutions/p.rs", programs::rust(&body)).settings("p", "time_limit = 100");
    let harness = workspace.case("p/1", "", "").start("test");
    let read =
        || std::fs::read_to_string(workspace.path("pid")).ok().filter(|pid| pid.ends_with('\n'));
    let pid = eventually("the program to start", read);
    assert!(is_alive(&pid));
    harness.signal(Signal::Kill);
    eventually("the program to end", || (!is_alive(&pid)).then_some(()));
}

#[test]
fn without_rust_a_new_workspace_takes_a_language_that_is_installed() {
    if lacks(&["python3"]) {
        return;
    }
    let (mut workspace, python) = (Workspace::new(), find("python3").unwrap());
    if cfg!(unix) {
        crate::support::symlink(&python, workspace.path("../bin/python3")).unwrap();
    }
    let folder =
        if cfg!(unix) { workspace.path("../bin") } else { python.parent().unwrap().into() };
    workspace.env.push(("PATH", folder.display().to_string()));
    workspace.judge("new a").exits(0).says("solutions/a.py");
    workspace.judge("init").exits(0);
    assert!(workspace.read("problems/defaults.toml").contains("\nlanguage = \"python\" "));
}

#[test]
#[cfg(not(target_os = "linux"))]
fn the_sandbox_is_refused_where_there_is_none() {
    Workspace::with_sum().test("--sandbox").exits(2).says("there is no sandbox on this system");
}

#[test]
#[cfg(windows)]
fn reserved_names_and_names_that_differ_only_in_case_are_refused() {
    let workspace = Workspace::with_sum();
    workspace.judge("new con").exits(2).says("cannot be a file's name");
    workspace.write("one", "1\n").judge("add sum aux --input one --output one").exits(2);
    workspace.case("sum/big", "7\n", "7\n").judge("add sum BIG --input one --output one").exits(2);
    assert_eq!(workspace.read("problems/sum/big.in"), "7\n");
    workspace.judge("new SUM --lang c").exits(2).says("differs only in case");
}
