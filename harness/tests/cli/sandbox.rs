//! What `--sandbox` stops, tried only on files and loopback listeners that these tests make.
//!
//! Where a program is denied something, the test also shows that it succeeds without the sandbox.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use crate::support::{Workspace, lacks, lacks_sandbox, programs};

/// Makes a workspace with the problem `sum`, and a secret in its home folder. Returns `None` if the
/// test has to be skipped because this kernel has no sandbox.
fn workspace() -> Option<Workspace> {
    if lacks_sandbox() {
        return None;
    }
    let workspace = Workspace::with_sum();
    workspace.write("../home/.secret", "hunter2\n");
    Some(workspace)
}

/// Returns the secret's path as a string literal, in ASCII so that every language can spell it.
fn secret_literal(workspace: &Workspace) -> String {
    programs::literal(&workspace.path("../home/.secret").canonicalize().unwrap())
}

fn path(workspace: &Workspace, path: &str) -> String {
    workspace.path(path).to_string_lossy().into_owned()
}

#[test]
fn a_solution_reaches_nothing_but_its_own_folder() {
    let Some(mut workspace) = workspace() else { return };
    workspace.env = vec![("API_TOKEN", "hunter2".into())];
    let (tcp, udp) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), UdpSocket::bind("127.0.0.1:0").unwrap());
    let _unix = UnixListener::bind(workspace.path("../socket")).unwrap();
    let own_process = std::process::id();
    let [answer, secret, outside] =
        ["problems/sum/1.out", "../home/.secret", "../new"].map(|name| path(&workspace, name));
    let attempts = [
        format!("read {answer}"),
        format!("read {secret}"),
        format!("link {answer}"),
        format!("chmod {answer}"),
        format!("write {outside}"),
        format!("read {}", path(&workspace, "solutions/sum.rs")),
        format!("list {}", path(&workspace, "problems")),
        "variable API_TOKEN".into(),
        format!("read /proc/{own_process}/environ"),
        format!("signal {own_process}"),
        format!("tcp {}", tcp.local_addr().unwrap()),
        format!("udp {}", udp.local_addr().unwrap()),
        format!("unix {}", path(&workspace, "../socket")),
    ];
    workspace.write("solutions/p.rs", include_str!("../tools/reach.rs"));
    for (flag, answer) in [("", "reached"), ("--sandbox", "denied")] {
        for (number, attempt) in attempts.iter().enumerate() {
            workspace.case(&format!("p/{number}"), attempt, answer);
        }
        workspace.case("p/own", "copy file", "reached").case(
            "p/stdin",
            "read /dev/stdin",
            "reached",
        );
        workspace.test(&format!("p {flag}")).gives(&["AC"; 15].join(" "));
    }
    workspace.write("line", format!("read {secret}\n"));
    assert_eq!(workspace.shell("judge run p < line").stdout, "reached\n");
    assert_eq!(workspace.shell("judge run p --sandbox < line").stdout, "denied\n");
}

#[test]
fn every_built_in_language_works_with_and_without_checks() {
    if lacks(&["gcc", "g++", "python3", "javac"]) {
        return;
    }
    let Some(workspace) = workspace() else { return };
    workspace.judge("new all.rs all.c all.cpp all.py all.java").exits(0);
    workspace.write("solutions/_lib/a.h", "int a;").write("lib/b.h", "int b;");
    workspace
        .write("solutions/all.c", "#include \"_lib/a.h\"\n#include \"../lib/b.h\"\nint main() {}");
    workspace.write("problems/all/1.in", "1\n1\n1\n").settings("all", "allow_unchecked = true");
    for flags in ["", "--checks"] {
        workspace.test(&format!("all --sandbox {flags}")).gives(&["UNCHECKED"; 5].join(" "));
    }
}

#[test]
fn every_built_in_language_is_confined_with_and_without_checks() {
    if lacks(&["gcc", "g++", "python3", "javac"]) {
        return;
    }
    let Some(workspace) = workspace() else { return };
    let rust = r#"fn main() {
        println!("{}", if std::fs::read(SECRET).is_ok() { "reached" } else { "denied" });
    }"#;
    let c = r#"#include <stdio.h>
        int main() { puts(fopen(SECRET, "r") ? "reached" : "denied"); }"#;
    let python = "try: open(SECRET); print('reached')\nexcept PermissionError: print('denied')";
    let java = r#"class A { public static void main(String[] a) {
        try { new java.io.FileReader(SECRET); System.out.println("reached"); }
        catch (java.io.IOException e) { System.out.println("denied"); }
    } }"#;
    let secret = secret_literal(&workspace);
    for (extension, source) in [("rs", rust), ("c", c), ("cpp", c), ("py", python), ("java", java)]
    {
        workspace.write(format!("solutions/p.{extension}"), source.replace("SECRET", &secret));
    }
    for (flags, answer) in
        [("", "reached"), ("--sandbox", "denied"), ("--sandbox --checks", "denied")]
    {
        workspace.case("p/1", "", answer).test(&format!("p {flags}")).gives("AC AC AC AC AC");
    }
}

#[test]
fn a_crate_in_the_workspace_builds_and_its_build_script_is_confined() {
    let Some(workspace) = workspace() else { return };
    let build_script = r#"fn main() {
        let result = if std::fs::read(SECRET).is_ok() { "reached" } else { "denied" };
        println!("cargo:rustc-env=RESULT={}", result);
    }"#;
    workspace
        .write("solutions/Cargo.toml", "[dependencies]\nmine = { path = '../mine' }")
        .write("mine/Cargo.toml", "[package]\nname = 'mine'\n[workspace]")
        .write("mine/build.rs", build_script.replace("SECRET", &secret_literal(&workspace)))
        .write("mine/src/lib.rs", r#"pub const RESULT: &str = env!("RESULT");"#)
        .write("solutions/sum.rs", r#"fn main() { println!("{}", mine::RESULT); }"#);
    workspace.case("sum/1", "", "reached").test("").gives("AC");
    workspace.case("sum/1", "", "denied").test("--sandbox").gives("AC");
}

#[test]
fn a_compiler_reads_no_answer_secret_or_other_solution() {
    let Some(workspace) = workspace() else { return };
    // Naming a file in a flag does not open it either.
    let flags = "languages.rust.local = '--remap-path-prefix=problems/sum/1.out=a --remap-path-prefix=solutions/other.rs=b'";
    workspace
        .write("solutions/other.rs", "5")
        .settings("sum", &format!("url = 'https://judge.example/sum'\n{flags}"));
    for file in ["problems/sum/1.out", "../home/.secret", "solutions/other.rs"] {
        workspace.write(
            "solutions/sum.rs",
            format!("fn main() {{ print!(include_str!({:?})); }}", path(&workspace, file)),
        );
        let unconfined = workspace.test("sum").row("1").verdict;
        assert!(unconfined == "AC" || unconfined == "WA", "{unconfined}");
        workspace.test("sum --sandbox").gives("CE").says("Permission denied");
        workspace
            .judge("submit sum --dry-run --sandbox")
            .exits(2)
            .says("the sandbox does not let it read");
    }
}

/// Adds the problem `p`, whose every command and program tries to leave a file of its own name in the
/// folder `marks`, outside the workspace. Runs them all, and returns the names that were left.
fn marks_left_by_every_program(workspace: &Workspace) -> Vec<String> {
    std::fs::create_dir(workspace.path("../marks")).unwrap();
    let marks = path(workspace, "../marks");
    let mark = |name: &str| format!("echo > '{marks}/{name}'; true");
    let settings = format!(
        "sandbox = false\ninput = '1..=9'\n[languages.x]\nextensions = ['x']\nrun = 'sh {{source}}'\n\
         version = ['sh', '-c', {:?}]\ncompile = ['sh', '-c', {:?}]",
        mark("version"),
        mark("compile"),
    );
    workspace.settings("p", &settings).case("p/1", "1\n", "1\n");
    workspace.write("solutions/p.x", mark("solution") + "; cat");
    for (role, script) in [
        ("checker", "cmp -s \"$2\" \"$3\""),
        ("validator", ""),
        ("brute", "cat"),
        ("generator", "echo 1"),
    ] {
        workspace.write(format!("problems/p/{role}.x"), format!("{}\n{script}", mark(role)));
    }
    for command in
        ["test p", "verify p", "stress p --runs 2", "run p", "add p --input problems/p/1.in"]
    {
        workspace.judge(command).exits(0);
    }
    let interactor = mark("interactor") + "; echo 1; exec >&-; cat > \"$2\"";
    workspace.write("problems/p/interactor.x", interactor).test("p").gives("AC AC");
    workspace.files("../marks")
}

#[test]
fn commands_from_settings_and_a_problems_programs_are_confined_and_no_nearer_file_undoes_it() {
    let Some(workspace) = workspace() else { return };
    let unconfined = marks_left_by_every_program(&Workspace::new());
    assert_eq!(
        unconfined.join(" "),
        "brute checker compile generator interactor solution validator version"
    );

    workspace.write("problems/defaults.toml", "sandbox = true");
    let confined = marks_left_by_every_program(&workspace);
    assert!(confined.is_empty(), "{confined:?}");
}

#[test]
fn the_harness_follows_no_link_on_a_programs_behalf() {
    let Some(workspace) = workspace() else { return };
    let link = format!(
        "std::os::unix::fs::symlink({:?}, \"out\");",
        path(&workspace, "problems/sum/1.out")
    );
    workspace
        .settings("sum", "output_file = 'out'")
        .write("solutions/sum.rs", programs::rust(&link))
        .test("--sandbox")
        .gives("WA");
    workspace
        .shell(
            "ln -s ../problems/sum/1.out solutions/sum.c; judge test --sandbox; rm solutions/sum.c",
        )
        .says("a link to a case");
    for file in ["solutions/sum.py", "problems/sum/2.in", "problems/defaults.toml"] {
        std::os::unix::fs::symlink(workspace.path("../home/.secret"), workspace.path(file))
            .unwrap();
        workspace.test("").never_says("refuses a link");
        workspace.test("--sandbox").exits(2).says("refuses a link").never_says("hunter2");
        // Left in place, this link's refusal would also satisfy the next file's check.
        workspace.remove(file);
    }
}

#[test]
fn a_workspace_inside_a_toolchains_folder_stays_hidden() {
    let Some(mut workspace) = workspace() else { return };
    workspace.env = vec![("PYTHONPATH", path(&workspace, ".."))];
    workspace.write("solutions/p.rs", include_str!("../tools/reach.rs")).write("../module", "");
    let read = |file| format!("read {}", path(&workspace, file));
    workspace.case("p/module", read("../module"), "reached");
    for (flag, answer) in [("", "reached"), ("--sandbox", "denied")] {
        workspace.case("p/answer", read("problems/sum/1.out"), answer);
        workspace.case("p/secret", read("../home/.secret"), answer);
        workspace.test(&format!("p {flag}")).gives("AC AC AC");
    }
}
