//! Submitting. Every judge here is a loopback server, and every browser a script.

mod cses;
mod dmoj;
mod domjudge;
mod kattis;
mod server;

use crate::support::{Sandbox, lacks, programs};

const SOURCE: &str = "echo 5\n";

/// The problem `sum` with a solution that needs no compiling, and these settings.
fn ready(settings: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox
        .write("problems/defaults.toml", programs::SHELL)
        .write("solutions/sum.dash", SOURCE)
        .case("sum/1", "", "5\n")
        .settings("sum", settings);
    with_desktop(&sandbox);
    sandbox
}

/// The first clipboard that is tried is one that works, so that no real one is reached.
fn with_desktop(sandbox: &Sandbox) {
    sandbox.tool("wl-copy", "cat > ../clipboard").tool("true", "echo \"$1\" > ../opened");
}

const CODEFORCES: &str = "url = 'https://codeforces.com/contest/2044/problem/A'";

#[test]
fn a_judge_behind_a_captcha_gets_the_clipboard_and_the_browser() {
    let sandbox = ready(CODEFORCES);
    sandbox.judge("submit sum").exits(2).says("--yes");
    sandbox.judge("submit sum --dry-run --yes").exits(0).snapshot("dry-run");
    assert!(!sandbox.path("../clipboard").exists());
    sandbox.judge("submit sum --yes").exits(0).says("press the button");
    assert_eq!(
        [sandbox.read("../clipboard"), sandbox.read("../opened")],
        [SOURCE, "https://codeforces.com/contest/2044/submit\n"]
    );

    for tool in ["wl-copy", "xclip", "xsel", "pbcopy", "clip.exe", "true"] {
        sandbox.tool(tool, "exit 1");
    }
    sandbox
        .judge("submit sum --yes")
        .exits(0)
        .says("sum.dash (no clipboard")
        .says("/2044/submit (no browser");
}

#[test]
fn a_terminal_is_asked_and_only_yes_is_yes() {
    if lacks(&["script"]) {
        return;
    }
    let sandbox = ready(CODEFORCES);
    sandbox.shell("echo | script -qec 'judge submit sum' /dev/null").exits(2).says("[y/N]");
    assert!(!sandbox.path("../opened").exists());
    sandbox
        .shell("echo y | script -qec 'judge submit sum' /dev/null")
        .exits(0)
        .says("press the button");
}

#[test]
fn a_failure_sends_nothing_unless_forced() {
    let sandbox = ready(CODEFORCES);
    sandbox
        .write("solutions/sum.dash", format!("{SOURCE}#{}", "x".repeat(70_000)))
        .judge("submit sum --yes")
        .exits(1)
        .says("too large");
    sandbox
        .write("solutions/sum.dash", "echo 6")
        .judge("submit sum --yes")
        .exits(1)
        .says("expected 5, got 6")
        .says("nothing was sent");
    assert!(!sandbox.path("../opened").exists());
    sandbox.judge("submit sum --yes --force").exits(0).says("press the button");
}

#[test]
fn the_solution_and_the_judge_have_to_be_clear() {
    let sandbox = ready("");
    sandbox.judge("submit sum --yes").exits(2).says("has no url");
    sandbox
        .settings("sum", "url = 'file:///etc/passwd'")
        .judge("submit sum --yes")
        .exits(2)
        .says("not a web address");
    sandbox
        .settings("sum", "submit.judge = 'katis'")
        .judge("submit sum --yes")
        .exits(2)
        .says("did you mean `kattis`?");
    sandbox
        .settings("sum", CODEFORCES)
        .write("solutions/sum.b.dash", SOURCE)
        .judge("submit sum --dry-run")
        .exits(2)
        .says("several solutions");
    sandbox.judge("submit sum.b --dry-run").exits(0);
}

#[test]
fn the_cases_run_on_the_judges_build_of_the_one_file() {
    let sandbox = Sandbox::new();
    let source = r#"include!("../lib.rs"); fn main() { let gen = (cfg!(LOCAL), cfg!(ONLINE_JUDGE), N); println!("{:?}", gen); }"#;
    sandbox
        .write("solutions/p.rs", source)
        .write("lib.rs", "const N: u8 = 1;")
        .case("p/1", "", "(false, true, 1)\n")
        .settings("p", CODEFORCES);
    sandbox.judge("submit p --dry-run").exits(0).never_says("warning");
    sandbox
        .settings("p", "url = 'https://atcoder.jp/contests/a/tasks/a_a'")
        .judge("submit p --dry-run")
        .exits(1)
        .says("reserved keyword `gen`");
    sandbox
        .settings("p", &format!("{CODEFORCES}\njudges.codeforces.edition = '2024'"))
        .judge("submit p --dry-run")
        .exits(1);
}

#[test]
fn only_the_crates_that_the_judge_offers_are_linked() {
    let sandbox = Sandbox::new();
    crate::languages::with_crate(&sandbox, "proconio");
    sandbox
        .settings("p", "url = 'https://atcoder.jp/contests/a/tasks/a_a'")
        .judge("submit p --dry-run")
        .exits(0)
        .never_says("warning");
    sandbox
        .settings("p", CODEFORCES)
        .judge("submit p --dry-run")
        .exits(1)
        .says("unresolved import");
}

#[test]
fn an_uncertain_set_up_gets_a_warning_and_not_a_refusal() {
    let sandbox = Sandbox::new();
    sandbox
        .write("solutions/p.rs", "fn main() { u8::try_from(1u32).unwrap(); }")
        .case("p/1", "", "");
    let settings = "[submit]\njudge = 'domjudge'\ninstance = 'http://contest.example'";
    sandbox
        .settings("p", settings)
        .judge("submit p --dry-run")
        .exits(0)
        .says("edition 2015")
        .says("plain HTTP");
    sandbox.write("solutions/p.rs", "oops").judge("submit p --dry-run").exits(1);
}
