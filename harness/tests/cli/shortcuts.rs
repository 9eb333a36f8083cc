//! A short cut gives the result that the plain way gives.

use crate::support::{Workspace, lacks, programs};

/// Ways in which a Python program's last output is written only as it exits. Each prints `late`.
const LATE_WRITERS: [&str; 7] = [
    "class Out:\n    def __del__(self): sys.stdout.write(text)\nout = Out()",
    "class Out:\n    def __del__(self): print(text, end='')\nout = Out()\nout.own = out\nsys.exit()",
    "import atexit\natexit.register(lambda: print(text, end=''))",
    "import weakref\nclass Out: pass\nout = Out()\nweakref.finalize(out, sys.stdout.write, text)",
    "out = open(1, 'w')\nout.write(text)",
    "def lines():\n    try: yield\n    finally: sys.stdout.write(text)\nleft = lines()\nnext(left)",
    "import threading, time\n\
     threading.Thread(target=lambda: (time.sleep(0.05), print(text, end=''))).start()",
];

#[test]
fn a_forked_generator_prints_what_a_fresh_interpreter_does() {
    if lacks(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write("problems/defaults.toml", programs::shell()).write("solutions/p.dash", "cat");
    for ending in LATE_WRITERS {
        let start = "import sys\ntext = 'late\\n'\nprint('early', flush=True)";
        workspace.write("problems/p/generator.py", format!("{start}\n{ending}\n"));
        assert_eq!(workspace.judge("gen p --seed 1").exits(0).stdout, "early\nlate\n", "{ending}");
    }
}

#[test]
fn only_a_plain_build_can_exceed_a_limit() {
    // The first run stands for an incremental build that is far worse than the plain one.
    for excess in [
        "loop { std::hint::black_box(0); }",
        "std::hint::black_box(vec![1u8; 300 << 20]);",
        "fn deep(n: u64) -> u64 { std::hint::black_box(deep(n + 1)) + 1 } deep(0);",
    ] {
        let workspace = Workspace::new();
        let mark = programs::literal(&workspace.path("has-run"));
        let body = format!("if std::fs::File::create_new({mark}).is_ok() {{ {excess} }}");
        workspace
            .write("solutions/p.rs", programs::rust(&body))
            .settings("p", "time_limit = 1\nmemory_limit = 64")
            .case("p/1", "", "");
        workspace.test("-j 1").gives("AC");
        let files = workspace.files(".judge/cache");
        assert_eq!(files.iter().filter(|file| file.contains("/record-")).count(), 2, "{excess}");
    }
}
