//! What `--sandbox` stops, tried only on files and loopback listeners that these tests make.
//!
//! Where a program is denied something, the test also shows that it succeeds without the sandbox.

use std::net::{TcpListener, UdpSocket};
use std::os::unix::net::UnixListener;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::process::{Child, Command, Stdio};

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

/// The variable that makes the harness use an older version of Landlock than the kernel's.
const VERSION_LIMIT: &str = "JUDGE_LANDLOCK_VERSION";

/// Lists the versions of Landlock that this kernel can imitate. From 6 on, the filters are the same,
/// so of those it has only 6 and the kernel's own.
#[allow(unsafe_code)]
fn landlock_versions() -> Vec<i64> {
    // SAFETY: with these arguments, the call only returns the version.
    let newest = unsafe { libc::syscall(libc::SYS_landlock_create_ruleset, 0usize, 0usize, 1) };
    (2..=newest).filter(|&version| version <= 6 || version == newest).collect()
}

/// A process outside the sandbox, in a group of its own, for programs to try their signals on.
struct Bystander(Child);

impl Bystander {
    fn start() -> Self {
        // It ends by itself once the test is gone, and its input with that.
        Self(Command::new("cat").stdin(Stdio::piped()).process_group(0).spawn().unwrap())
    }

    /// Ends the process, and returns whether a signal had done so before.
    fn was_signalled(mut self) -> bool {
        self.0.wait().unwrap().signal().is_some()
    }
}

/// Runs `reach.rs` once on each attempt, and checks what it says of each.
#[track_caller]
fn check_attempts(workspace: &Workspace, flags: &str, attempts: &[(String, bool)]) {
    for (number, (attempt, is_reached)) in attempts.iter().enumerate() {
        let answer = if *is_reached { "reached" } else { "denied" };
        workspace.case(&format!("p/{number}"), attempt, answer);
    }
    let output = workspace.test(&format!("p --rerun {flags}"));
    for (number, attempt) in attempts.iter().enumerate() {
        let row = output.row(&number.to_string());
        assert_eq!(row.verdict, "AC", "{attempt:?} with {:?} {flags}: {row:?}", workspace.env);
    }
}

#[test]
fn a_solution_reaches_nothing_but_its_own_folder_with_any_version_of_landlock() {
    let Some(mut workspace) = workspace() else { return };
    workspace.write("solutions/p.rs", include_str!("../tools/reach.rs"));
    workspace.write("../library/module", "");
    let tcp = TcpListener::bind("127.0.0.1:0").unwrap();
    let udp = UdpSocket::bind("127.0.0.1:0").unwrap();
    let _unix = UnixListener::bind(workspace.path("../socket")).unwrap();
    let answer = path(&workspace, "problems/sum/1.out");
    let secret = path(&workspace, "../home/.secret");
    // Every program may read this file, since it is in a folder of `PYTHONPATH`.
    let library = workspace.path("../library").canonicalize().unwrap().display().to_string();
    let module = format!("{library}/module");

    let unconfined = [None].into_iter();
    for version in unconfined.chain(landlock_versions().into_iter().map(Some)) {
        workspace.env = vec![("API_TOKEN", "hunter2".into()), ("PYTHONPATH", library.clone())];
        workspace.env.extend(version.map(|version| (VERSION_LIMIT, version.to_string())));
        workspace.write("../library/module", "content");
        let bystander = Bystander::start();
        let outsider = bystander.0.id();
        let forbidden = [
            format!("read {answer}"),
            format!("read {secret}"),
            format!("link {answer}"),
            format!("chmod {answer}"),
            format!("write {}", path(&workspace, "../new")),
            format!("read {}", path(&workspace, "solutions/sum.rs")),
            format!("list {}", path(&workspace, "problems")),
            format!("watch {}", path(&workspace, "../home")),
            format!("truncate {module}"),
            format!("open-truncating {module}"),
            format!("open-for-nothing {module}"),
            format!("openat2 {module}"),
            format!("set-flags {module}"),
            "ask-device /dev/urandom".into(),
            "type x".into(),
            "paste x".into(),
            "type-x32 x".into(),
            "variable API_TOKEN".into(),
            format!("read /proc/{outsider}/environ"),
            format!("kill {outsider}"),
            format!("kill -{outsider}"),
            format!("tkill {outsider}"),
            format!("tgkill {outsider}"),
            format!("sigqueue {outsider}"),
            format!("pidfd {outsider}"),
            format!("tcp {}", tcp.local_addr().unwrap()),
            format!("udp {}", udp.local_addr().unwrap()),
            format!("unix {}", path(&workspace, "../socket")),
        ];
        let mut attempts = Vec::from(forbidden.map(|attempt| (attempt, version.is_none())));
        for allowed in ["copy file", "move folder", "read /dev/stdin", "signal-self x"] {
            attempts.push((allowed.into(), true));
        }
        attempts.push((format!("read {module}"), true));
        // These are what an older version costs, so they also show that it is the one in use.
        attempts.push(("truncate-own file".into(), version.is_none_or(|version| version >= 3)));
        attempts.push(("kill-child 60".into(), version.is_none_or(|version| version >= 6)));
        let flag = if version.is_some() { "--sandbox" } else { "" };
        check_attempts(&workspace, flag, &attempts);

        // A program on the terminal is started in another way, with no launcher.
        let says_on_terminal = |attempt: String| {
            workspace.judge_reading(&format!("run p {flag}"), &attempt).exits(0).stdout
        };
        let expected = if version.is_some() { "denied\n" } else { "reached\n" };
        assert_eq!(says_on_terminal(format!("read {secret}")), expected, "{version:?}");
        assert_eq!(says_on_terminal(format!("kill {outsider}")), expected, "{version:?}");
        assert_eq!(says_on_terminal(format!("truncate {module}")), expected, "{version:?}");
        says_on_terminal(format!("signal-by-file {outsider}"));
        assert_eq!(bystander.was_signalled(), version.is_none(), "{version:?}");
        assert_eq!(workspace.read("../library/module").is_empty(), version.is_none());
    }
}

#[test]
fn a_version_of_landlock_that_cannot_confine_runs_nothing() {
    let Some(mut workspace) = workspace() else { return };
    let mark = programs::literal(&workspace.path("mark"));
    workspace.write("problems/defaults.toml", programs::UNIX_SHELL);
    workspace.write("solutions/p.dash", format!("touch {mark}")).case("p/1", "", "");
    for limit in ["1", "0", "new"] {
        workspace.env = vec![(VERSION_LIMIT, limit.into())];
        workspace.test("p --sandbox").exits(2).gives("JE").says("needs Linux 5.19").says(limit);
        workspace.judge("run p --sandbox").exits(2).says("nothing was run");
    }
    assert!(!workspace.path("mark").exists());
}

#[test]
fn compilers_and_crashes_work_with_the_oldest_version_of_landlock() {
    if lacks(&["gcc", "python3", "javac"]) {
        return;
    }
    let Some(mut workspace) = workspace() else { return };
    workspace.env = vec![(VERSION_LIMIT, "2".into())];
    workspace.judge("new all.rs all.c all.py all.java").exits(0);
    workspace.write("problems/all/1.in", "1\n1\n1\n").settings("all", "allow_unchecked = true");
    workspace.test("all --sandbox").gives(&["UNCHECKED"; 4].join(" "));

    workspace.write("solutions/p.c", "#include <stdlib.h>\nint main() { abort(); }");
    workspace.case("p/1", "", "").test("p --sandbox").gives("RE").says("SIGABRT");
}

#[test]
fn gdb_works_or_is_refused_with_every_version_of_landlock() {
    if lacks(&["gcc", "gdb"]) {
        return;
    }
    let Some(mut workspace) = workspace() else { return };
    workspace.write("solutions/p.c", "int main() { int x = 41;\nreturn x; }").case("p/1", "", "");
    for version in landlock_versions() {
        workspace.env = vec![(VERSION_LIMIT, version.to_string())];
        let output = workspace.judge_reading("debug p --sandbox", "next\nprint x + 1\nquit\n");
        output.says(if version >= 6 { "= 42" } else { "takes Linux 6.12" });
    }
}

#[test]
fn the_cases_in_a_dmoj_archive_are_judged_and_its_answers_stay_hidden() {
    let Some(workspace) = workspace() else { return };
    std::fs::create_dir(workspace.path("problems/p")).unwrap();
    let file = std::fs::File::create(workspace.path("problems/p/data.zip")).unwrap();
    let mut archive = zip::ZipWriter::new(file);
    for (name, content) in [("1.in", "question\n"), ("1.out", "answer\n")] {
        archive.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        std::io::Write::write_all(&mut archive, content.as_bytes()).unwrap();
    }
    archive.finish().unwrap();
    let init = "archive: data.zip\ntest_cases:\n- {in: 1.in, out: 1.out, points: 1}\n";
    workspace.write("problems/p/init.yml", init).settings("p", "time_limit = 5");
    workspace.write("problems/defaults.toml", programs::UNIX_SHELL);
    workspace.write("solutions/p.dash", "sed s/question/answer/");
    workspace.test("p --sandbox").gives("AC");

    let unpacked = workspace.files(".judge").into_iter().find(|file| file.ends_with("/1.out"));
    let answer = programs::literal(&workspace.path(".judge").join(unpacked.unwrap()));
    workspace.write("solutions/p.dash", format!("cat {answer} || echo denied"));
    workspace.test("p").gives("AC");
    workspace.test("p --sandbox").gives("WA").says("denied");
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
