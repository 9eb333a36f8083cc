//! The build cache and the result cache must never be wrong.

use std::fs::{self, File};

use crate::support::{Sandbox, eventually, find, lacks, programs};

fn cached(sandbox: &Sandbox, arguments: &str) -> Vec<bool> {
    sandbox.test(arguments).rows().iter().map(|row| row.cached).collect()
}

/// Keeps the file's size and modification time.
fn edit_stealthily(sandbox: &Sandbox, path: &str, from: &str, to: &str) {
    let modified = sandbox.path(path).metadata().unwrap().modified().unwrap();
    sandbox.write(path, sandbox.read(path).replace(from, to));
    File::open(sandbox.path(path)).unwrap().set_modified(modified).unwrap();
}

/// Puts a `rustc` on the path that logs its builds, and reports the version in the file `version`.
fn log_builds(sandbox: &Sandbox) -> impl Fn() -> usize {
    let real = find("rustc").unwrap();
    let script = format!(
        "[ \"$1\" = -vV ] && exec cat version\necho >> builds\n'{}' \"$@\" && sh after-build",
        real.display()
    );
    sandbox
        .tool("rustc", &script)
        .write("version", "1")
        .write("builds", "")
        .write("after-build", "");
    || sandbox.read("builds").len()
}

#[test]
fn a_pass_is_reused_and_a_failure_is_not() {
    let sandbox = Sandbox::with_sum();
    sandbox.case("sum/2", "1\n", "2\n");
    assert_eq!(cached(&sandbox, ""), [false, false]);
    assert_eq!(cached(&sandbox, ""), [true, false]);
    assert_eq!(cached(&sandbox, "--rerun"), [false, false]);
    sandbox.write("problems/sum/1.in", "2 3\n").judge("test --case 1").says("cached");
    assert_eq!(sandbox.read(".judge/.gitignore"), "*\n");
}

#[test]
fn an_edit_that_keeps_size_and_time_is_seen() {
    let sandbox = Sandbox::with_sum();
    sandbox.write("solutions/sum.rs", programs::wrong_sum().replace("+ 1", "+ 0"));
    for (path, from, to) in [
        ("problems/sum/1.in", "3", "4"),
        ("problems/sum/1.out", "5", "6"),
        ("solutions/sum.rs", "+ 0", "+ 1"),
    ] {
        sandbox.test("").gives("AC");
        assert_eq!(cached(&sandbox, ""), [true]);
        edit_stealthily(&sandbox, path, from, to);
        sandbox.test("").gives("WA");
        edit_stealthily(&sandbox, path, to, from);
    }
}

#[test]
fn each_setting_that_bears_on_a_verdict_counts() {
    let sandbox = Sandbox::with_sum();
    let mut settings = String::new();
    for line in [
        "",
        "time_limit = 3",
        "memory_limit = 99",
        "output_limit = 9",
        "compare = 'exact'",
        "tolerance = 0.1",
        "ignore_case = true",
        "raw = true",
    ] {
        settings += &format!("{line}\n");
        assert_eq!(cached(sandbox.settings("sum", &settings), ""), [false], "{line}");
    }
    assert_eq!(cached(sandbox.settings("sum", &(settings + "name = 'Sum'")), ""), [true]);
    assert_eq!(cached(&sandbox, "--time-limit 4"), [false]);
}

#[test]
fn a_pass_is_forgotten_once_a_rerun_has_failed() {
    let sandbox = Sandbox::new();
    let script = format!("cat '{}'", sandbox.path("mood").display());
    sandbox
        .write("problems/defaults.toml", programs::SHELL)
        .write("solutions/p.dash", script)
        .case("p/1", "", "good\n");
    sandbox.write("mood", "good").test("").gives("AC");
    sandbox.write("mood", "bad").test("--rerun").gives("WA");
    sandbox.test("").gives("WA");
}

#[test]
fn a_build_is_reused_until_its_source_flags_or_compiler_change() {
    let sandbox = Sandbox::with_sum();
    let builds = log_builds(&sandbox);
    let builds_after =
        |sandbox: &Sandbox| sandbox.test("--rerun").gives("AC").code.map(|_| builds());
    assert_eq!([builds_after(&sandbox), builds_after(&sandbox)], [Some(1), Some(1)]);
    assert_eq!(builds_after(sandbox.write("version", "2")), Some(2));
    assert_eq!(
        builds_after(sandbox.settings("sum", "languages.rust.local = '--cfg MINE'")),
        Some(3)
    );
}

#[test]
fn a_change_to_anything_included_is_seen() {
    let mut sandbox = Sandbox::new();
    let main = r#"#[path = "../lib/my mod.rs"] mod m; fn main() { println!("{} {} {:?}", m::N, include_str!("../lib/t"), option_env!("MARK")); }"#;
    sandbox
        .write("solutions/p.rs", main)
        .write("lib/my mod.rs", "pub const N: u8 = 1;")
        .write("lib/t", "a")
        .case("p/1", "", "1 a None\n");
    sandbox.test("").gives("AC");
    edit_stealthily(&sandbox, "lib/my mod.rs", "1", "2");
    sandbox.test("").says("expected 1, got 2");
    sandbox.write("lib/t", "b").case("p/1", "", "2 b None\n").test("").gives("AC");
    sandbox.env = vec![("MARK", "x".into())];
    sandbox.test("").gives("WA");
    sandbox.remove("lib/t").test("").gives("CE");
}

#[test]
fn a_save_in_mid_build_leaves_no_stale_binary() {
    let sandbox = Sandbox::new();
    let _builds = log_builds(&sandbox);
    sandbox
        .write("solutions/p.rs", r#"fn main() { print!(include_str!("../text")); }"#)
        .write("text", "old\n")
        .case("p/1", "", "new\n");
    sandbox.write("after-build", "echo new > text").test("").gives("WA");
    sandbox.write("after-build", "").test("").gives("AC");
}

#[test]
fn an_edit_undone_in_mid_build_leaves_no_stale_binary() {
    let sandbox = Sandbox::with_sum();
    let real = find("rustc").unwrap();
    let script = format!("sh before-build; '{}' \"$@\" && sh after-build", real.display());
    sandbox
        .tool("rustc", &format!("[ \"$1\" = -vV ] && exit; {script}"))
        .write("wrong", programs::wrong_sum());
    sandbox
        .write("before-build", "sleep 0.1; cp solutions/sum.rs right; cp wrong solutions/sum.rs");
    sandbox.write("after-build", "cp right solutions/sum.rs").test("").gives("WA");
    sandbox.write("before-build", "").write("after-build", "").test("").gives("AC");
}

#[test]
fn an_optional_header_that_appears_is_seen() {
    if lacks(&["gcc"]) {
        return;
    }
    let sandbox = Sandbox::new();
    let source = "#if __has_include(\"debug.h\")\n#include \"debug.h\"\n#endif\nint main() {}";
    sandbox.write("solutions/p.c", source).case("p/1", "", "").test("").gives("AC");
    sandbox.write("solutions/debug.h", "#error here").test("").gives("CE");
}

#[test]
fn a_damaged_cache_is_rebuilt_without_fuss() {
    let sandbox = Sandbox::with_sum();
    sandbox.test("").gives("AC");
    for is_damaged in [|name: &str| name.ends_with("program"), |_: &str| true] {
        sandbox
            .files(".judge")
            .iter()
            .filter(|name| is_damaged(name))
            .for_each(|name| _ = sandbox.write(format!(".judge/{name}"), "junk"));
        assert_eq!(sandbox.test("--rerun").gives("AC").stderr, "");
    }
    assert_eq!(cached(&sandbox, ""), [true]);
}

#[test]
fn the_cache_does_not_grow_without_bound() {
    let sandbox = Sandbox::new();
    sandbox.write("problems/defaults.toml", programs::SHELL).case("p/1", "", "");
    let sizes: Vec<_> = (0..20)
        .map(|edit| {
            sandbox
                .write("solutions/p.dash", format!("# {edit}"))
                .write(format!("solutions/p.{edit}.dash"), "")
                .test("")
                .exits(0);
            sandbox.remove(&format!("solutions/p.{edit}.dash")).files(".judge").len()
        })
        .collect();
    assert_eq!(sizes[10], sizes[19]);
}

#[test]
fn the_big_cpp_header_is_precompiled_after_the_first_verdict() {
    if lacks(&["g++"]) {
        return;
    }
    let sandbox = Sandbox::new();
    // With -H, the compiler marks a precompiled header that it uses with `!`.
    sandbox.tool(
        "g++",
        &format!(
            "echo \"$@\" >> commands; exec '{}' -H \"$@\" 2>> headers",
            find("g++").unwrap().display()
        ),
    );
    let source = |n| {
        format!(
            "#include <bits/stdc++.h>\n#include <bits/stdc++.h>\nint main() {{ std::cout << {n}; }}"
        )
    };
    sandbox.case("p/1", "", "1\n").write("solutions/p.cpp", source(1)).test("").gives("AC");
    assert!(!sandbox.read("headers").contains("\n! "));
    eventually("the header", || {
        sandbox.files(".judge/headers").iter().any(|file| file.ends_with("record")).then_some(())
    });
    fs::remove_file(sandbox.path("headers")).unwrap();
    sandbox.write("solutions/p.cpp", source(2)).test("").gives("WA");
    assert!(sandbox.read("headers").starts_with("! .judge/headers/"));
    assert_eq!(sandbox.read("commands").matches("c++-header").count(), 1);
}
