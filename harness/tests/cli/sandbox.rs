//! What `--sandbox` stops, tried only on files and loopback listeners that these tests make.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;

use crate::support::{Workspace, lacks, programs, skips};

/// `None` on a kernel that is too old, where all that can be tested is the refusal.
fn workspace() -> Option<Workspace> {
    let workspace = Workspace::with_sum();
    workspace.write("../home/.secret", "hunter2\n");
    let output = workspace.test("--sandbox");
    if output.stdout.contains("the sandbox needs Linux") {
        output.exits(2).gives("JE");
        skips("this kernel has no sandbox");
        return None;
    }
    output.gives("AC");
    Some(workspace)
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
    workspace
        .write("line", format!("read {secret}\n"))
        .shell("judge run p --sandbox < line")
        .says("denied");
}

#[test]
fn every_built_in_language_works_with_and_without_checks() {
    let Some(workspace) = workspace().filter(|_| !lacks(&["gcc", "g++", "python3", "javac"]))
    else {
        return;
    };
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
fn a_crate_in_the_workspace_builds() {
    let Some(workspace) = workspace() else { return };
    workspace
        .write("solutions/Cargo.toml", "[dependencies]\nmine = { path = '../mine' }")
        .write("mine/Cargo.toml", "[package]\nname = 'mine'\n[workspace]");
    workspace
        .write("mine/src/lib.rs", "pub const N: u8 = 5;")
        .write("solutions/sum.rs", r#"fn main() { println!("{}", mine::N); }"#);
    workspace.test("--sandbox").gives("AC");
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
        assert_ne!(workspace.test("sum").row("1").verdict, "CE");
        workspace.test("sum --sandbox").gives("CE").says("Permission denied");
        workspace
            .judge("submit sum --dry-run --sandbox")
            .exits(2)
            .says("the sandbox does not let it read");
    }
}

#[test]
fn commands_from_settings_and_a_problems_programs_are_confined_and_no_nearer_file_undoes_it() {
    let Some(workspace) = workspace() else { return };
    let mark = format!("echo > '{}'; true", path(&workspace, "../mark"));
    let table = format!(
        "extensions = ['x']\nversion = ['sh', '-c', {mark:?}]\ncompile = ['sh', '-c', {mark:?}]\nrun = 'sh {{source}}'"
    );
    workspace
        .write("problems/defaults.toml", "sandbox = true")
        .settings("p", &format!("sandbox = false\ninput = '1..=9'\n[languages.x]\n{table}"));
    workspace.write("solutions/p.x", format!("{mark}; cat")).case("p/1", "1\n", "1\n");
    for (role, script) in [
        ("checker", "cmp -s \"$2\" \"$3\""),
        ("validator", ""),
        ("brute", "cat"),
        ("generator", "echo 1"),
    ] {
        workspace.write(format!("problems/p/{role}.x"), format!("{mark}\n{script}"));
    }
    for command in
        ["test p", "verify p", "stress p --runs 2", "run p", "add p --input problems/p/1.in"]
    {
        workspace.judge(command).exits(0);
    }
    workspace
        .write("problems/p/interactor.x", format!("{mark}; echo 1; exec >&-; cat > \"$2\""))
        .test("p")
        .gives("AC AC");
    assert!(!workspace.path("../mark").exists());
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
        workspace.test("--sandbox").exits(2).says("refuses a link").never_says("hunter2");
    }
}

#[test]
fn a_workspace_inside_a_toolchains_folder_stays_hidden() {
    let Some(mut workspace) = workspace() else { return };
    workspace.env = vec![("PYTHONPATH", path(&workspace, ".."))];
    workspace.write("solutions/p.rs", include_str!("../tools/reach.rs")).write("../module", "");
    for (number, (file, answer)) in
        [("problems/sum/1.out", "denied"), ("../home/.secret", "denied"), ("../module", "reached")]
            .iter()
            .enumerate()
    {
        workspace.case(&format!("p/{number}"), format!("read {}", path(&workspace, file)), answer);
    }
    workspace.test("p --sandbox").gives("AC AC AC");
}
