//! One table of the added languages, each with its real toolchain. The large ones are ignored unless
//! asked for, as `just languages` does.
//!
//! Each has a program in `tests/programs/verdicts` that reads a number. It crashes on 0, spins on 1,
//! fills the memory on 2, asks for far too much at once on 3, and exits with 42 on 42. It prints any
//! other number, after recursing that deep.

use crate::support::{Workspace, lacks, lacks_sandbox, programs, repository};

struct Row {
    name: &'static str,
    extension: &'static str,
    tools: &'static [&'static str],
    on_dmoj: &'static str,
    import: Option<Import>,
}

/// A solution that prints a number from a library, and the library with `N` for that number.
struct Import {
    solution: &'static str,
    file: &'static str,
    library: &'static str,
}

macro_rules! table {
    ($($(#[$size:meta])? $name:ident: $extension:literal, $tools:expr, $on_dmoj:literal, $import:expr;)+) => {
        $(#[test] $(#[$size])? fn $name() {
            let name = stringify!($name);
            check(&Row { name, extension: $extension, tools: &$tools, on_dmoj: $on_dmoj, import: $import });
        })+
    };
}

table! {
    pypy: "pypy", ["pypy3"], "PYPY3", import("import outer\nprint(outer.n)", "lib/inner.py", "n = N");
    csharp: "cs", ["mcs", "mono"], "MONOCS", None;
    javascript: "js", ["node"], "NODEJS",
        import("console.log(require('my-lib'))", "node_modules/my-lib/index.js", "module.exports = N");
    ruby: "rb", ["ruby"], "RUBY", import("require 'mine'\nputs X", "lib/mine.rb", "X = N");
    pascal: "pas", ["fpc"], "PAS",
        import("{$I lib/mine.inc}\nbegin WriteLn(X) end.", "lib/mine.inc", "const X = N;");
    #[ignore = "a large toolchain"]
    go: "go", ["go"], "GO",
        import("package main\nimport (\"fmt\"; \"mine/lib\")\nfunc main() { fmt.Println(lib.X) }", "lib/x.go", "package lib\nconst X = N");
    #[ignore = "a large toolchain"]
    kotlin: "kt", ["kotlinc", "java"], "KOTLIN", None;
    #[ignore = "a large toolchain"]
    haskell: "hs", ["ghc"], "HASK",
        import("import Mine\nmain = print x", "lib/Mine.hs", "module Mine where\nx = N :: Int");
    #[ignore = "a large toolchain"]
    ocaml: "ml", ["ocamlopt"], "OCAML", None;
    #[ignore = "a large toolchain"]
    d: "d", ["ldc2"], "D",
        import("import lib.mine, core.stdc.stdio;\nvoid main() { printf(\"%d\", x); }", "lib/mine.d", "module lib.mine;\nint x = N;");
}

fn import(solution: &'static str, file: &'static str, library: &'static str) -> Option<Import> {
    Some(Import { solution, file, library })
}

fn check(row: &Row) {
    if lacks(row.tools) {
        return;
    }
    let mut workspace = Workspace::new();
    workspace.write("problems/defaults.toml", format!("time_limit = 30\n{}", programs::shell()));
    // Go's cache is kept, since newer versions take long to fill it.
    workspace.env = vec![("GOCACHE", format!("{}/go-cache", env!("CARGO_TARGET_TMPDIR")))];
    let program = format!("harness/tests/programs/verdicts/p.{}", row.extension);
    let program = std::fs::read_to_string(repository().join(program)).unwrap();
    gives_each_verdict(&workspace, row, &program);
    serves_as_a_checker(&workspace, row, &program);
    starts_from_its_template(&workspace, row);
    if let Some(import) = &row.import {
        notices_a_changed_library(&mut workspace, row, import);
    }
}

fn gives_each_verdict(workspace: &Workspace, row: &Row, program: &str) {
    let solution = format!("solutions/2-p.{}", row.extension);
    workspace.write(&solution, program);
    // Either is past the runtime's usual stack. A call takes PyPy nearly a kilobyte.
    let depth = if row.name == "pypy" { "100000" } else { "700000" };
    for (case, input, answer) in [
        ("1-right", "7", "7"),
        ("2-deep", depth, depth),
        ("3-wrong", "7", "8"),
        ("4-crash", "0", "0"),
        ("5-fill", "2", "2"),
        ("6-ask", "3", "3"),
    ] {
        workspace.case(&format!("2-p/{case}"), format!("{input}\n"), format!("{answer}\n"));
    }
    workspace.test("2-p").gives("AC AC WA RE MLE MLE");

    let built = workspace.files(".judge/cache");
    assert!(workspace.test("2-p --case 1-right").row("1-right").cached);
    assert_eq!(workspace.files(".judge/cache"), built, "it was compiled again");

    workspace.case("2-p/spin", "1\n", "1\n").test("2-p --case spin --time-limit 0.3").gives("TLE");
    workspace.write(&solution, format!("{program}\n)(\n").replacen('(', "((", 1));
    let rejected = workspace.test("2-p").gives("CE").never_says(".judge/cache").rows();
    assert!(rejected[0].message.contains(&solution), "{rejected:?}");
}

/// By Kattis's protocol it reads the output. By testlib's it reads nothing, and crashes with an exit
/// code that could be taken for a rejection.
fn serves_as_a_checker(workspace: &Workspace, row: &Row, program: &str) {
    workspace
        .write(format!("problems/checked/checker.{}", row.extension), program)
        .write("solutions/checked.dash", "echo 42")
        .case("checked/1", "", "");
    workspace.settings("checked", "protocol = 'kattis'").test("checked").gives("AC");
    workspace.settings("checked", "protocol = 'testlib'").test("checked").gives("JE");
}

fn starts_from_its_template(workspace: &Workspace, row: &Row) {
    workspace.judge(&format!("new fresh --lang {}", row.name)).exits(0);
    workspace.settings("fresh", "url = 'https://dmoj.ca/problem/p'");
    workspace.case("fresh/1", "\n  42 \n", "42\n");
    workspace.judge("submit fresh --dry-run").exits(0).says(&format!("({}, ", row.on_dmoj));

    workspace.judge(&format!("new fresh --brute --lang {}", row.name)).exits(0);
    workspace.write("input", "9\n").judge("add fresh 2 --input input --brute").exits(0);
    assert_eq!(workspace.read("problems/fresh/2.out"), "9\n");

    if lacks_sandbox() {
        return;
    }
    workspace.test("fresh --sandbox").gives("AC AC");
    assert!(workspace.test("fresh --sandbox").row("1").cached);
}

fn notices_a_changed_library(workspace: &mut Workspace, row: &Row, import: &Import) {
    let folder = workspace.path("lib").display().to_string();
    workspace.env.extend([("PYTHONPATH", folder.clone()), ("RUBYLIB", folder)]);
    workspace
        .write("lib/outer.py", "from inner import n")
        .write("go.mod", "module mine\ngo 1.16\n")
        .write("package.json", r#"{"type": "module"}"#)
        .write("node_modules/my-lib/package.json", "{}")
        .settings("user", "languages.haskell.local = '-ilib'")
        .write(format!("solutions/user.{}", row.extension), import.solution)
        .case("user/1", "", "1\n");
    workspace.write(import.file, import.library.replace('N', "1")).test("user").gives("AC");
    assert!(workspace.test("user").row("1").cached);
    workspace.write(import.file, import.library.replace('N', "2")).test("user").gives("WA");
}
