//! Case files as people really name and save them.

use crate::support::symlink;

use crate::support::{Workspace, programs, wine_lacks};

fn echo() -> Workspace {
    let workspace = Workspace::new();
    workspace.write("problems/defaults.toml", programs::shell()).write("solutions/p.dash", "cat");
    workspace
}

#[test]
fn every_known_layout_is_recognised() {
    for (input, answer, name) in [
        ("test/sample-1.in", "test/sample-1.out", "test/sample-1"),
        ("data/secret/07.in", "data/secret/07.ans", "data/secret/07"),
        ("I.1", "O.1", "1"),
        ("tests/01", "tests/01.a", "tests/01"),
        ("in/a.txt", "out/a.txt", "a"),
        ("in/random_00.in", "out/random_00.out", "random_00"),
        ("input/input00.txt", "output/output00.txt", "00"),
        ("test_in/01_sample", "test_out/01_sample", "test/01_sample"),
        ("task.in.1a", "task.out.1a", "task.1a"),
        ("task.dummy.in.1", "task.dummy.out.1", "task.dummy.1"),
        ("s2.1-1.in", "s2.1-1.out", "s2.1-1"),
        ("5.IN", "5.OUT", "5"),
        ("INPUT8.txt", "OUTPUT8.txt", "8"),
        ("in1.txt", "ans1.txt", "1"),
        ("a_input0.txt", "a_output0.txt", "a_0"),
        ("sol_input0.txt", "sol_output0.txt", "sol_0"),
        ("a_1.in", "a_1.ans", "a_1"),
        ("1.in.txt", "1.out", "1"),
        ("input.txt", "expected_output.txt", "input"),
        ("1.txt", "1.sol", "1"),
        ("большой тест 1.in", "большой тест 1.out", "большой тест 1"),
    ] {
        let workspace = echo();
        workspace
            .write(format!("problems/p/{input}"), "x\n")
            .write(format!("problems/p/{answer}"), "x\n");
        let output = workspace.test("").gives("AC").says(r#""warnings":[]"#);
        assert_eq!(output.rows()[0].case.as_deref(), Some(name));
    }
}

#[test]
fn litter_is_no_case_and_ans_outranks_out() {
    let workspace = echo();
    for name in [
        ".DS_Store",
        "__MACOSX/1.in",
        "._1.in",
        "1.in~",
        ".1.in.swp",
        "statement.pdf",
        "input-format.md",
        "notes.txt",
        "1.out",
    ] {
        workspace.write(format!("problems/p/{name}"), "junk");
    }
    workspace
        .write("problems/p/1.in", "x\n")
        .write("problems/p/1.ans", "x\n")
        .test("")
        .gives("AC")
        .says(r#""warnings":[]"#);
}

#[test]
fn every_way_of_saving_gives_the_same_result() {
    let workspace = echo();
    let clean = "é 1\n2\n";
    let utf16 = |order: fn(u16) -> [u8; 2]| {
        "\u{feff}é 1\r\n2\r\n".encode_utf16().flat_map(order).collect::<Vec<_>>()
    };
    let saved = [
        "é 1\r\n2\r\n".into(),
        "\u{feff}é 1\n2\n".into(),
        "é 1\n2".into(),
        utf16(u16::to_le_bytes),
        utf16(u16::to_be_bytes),
    ];
    for (number, bytes) in saved.iter().enumerate() {
        workspace.case(&format!("p/{number}-a"), bytes, clean).case(
            &format!("p/{number}-b"),
            clean,
            bytes,
        );
    }
    workspace.settings("p", "compare = 'exact'").test("").gives(&["AC"; 10].join(" "));
    assert_eq!(std::fs::read(workspace.path("problems/p/3-a.in")).unwrap(), saved[3]);
    workspace.settings("p", "compare = 'exact'\nraw = true").test("").gives(&["WA"; 10].join(" "));
}

#[test]
fn bytes_that_are_not_utf8_are_compared_as_they_are() {
    echo()
        .case("p/1", b"caf\xe9\n", b"caf\xe9\n")
        .case("p/2", b"caf\xe9\n", b"caf\xe8\n")
        .test("")
        .gives("AC WA");
}

#[test]
fn an_input_alone_runs_and_is_unchecked() {
    let workspace = echo();
    workspace.test("").exits(1).gives("UNCHECKED").says("no cases in problems/p");
    workspace
        .write("problems/p/1.in", "hello\n")
        .judge("test")
        .exits(1)
        .says("UNCHECKED")
        .says("printed │ hello");
    workspace.settings("p", "allow_unchecked = true").test("").exits(0).gives("UNCHECKED");
}

#[test]
fn no_case_is_dropped_in_silence() {
    if wine_lacks("symbolic links") {
        return;
    }
    let workspace = echo();
    workspace
        .case("p/1", "", "")
        .case("p/2", "", "")
        .write("problems/p/2.in.txt", "")
        .write("problems/p/3.out", "")
        .write("problems/p/4.out", "");
    for (target, link) in [("nowhere", "4.in"), (".", "loop"), ("self", "self")] {
        symlink(target, workspace.path("problems/p").join(link)).unwrap();
    }
    assert!(workspace.command("mkfifo").arg("problems/p/5.in").status().unwrap().success());
    let output = workspace
        .write("problems/p/6.in.gz", "")
        .test("")
        .exits(2)
        .gives("AC JE JE JE")
        .says("6.in.gz: not run");
    for text in [
        "problems/p/2.in.txt",
        "3.out: an answer with no input",
        "4.in is a link to nothing",
        "p/loop: skipped",
        "p/self is a link",
        "5.in is not a plain file",
    ] {
        assert!(output.stdout.contains(text), "no {text} in {}", output.stdout);
    }
}

#[test]
fn what_is_past_the_stated_limits_is_refused() {
    let workspace = echo();
    workspace.case("p/1", "", "");
    std::fs::File::create(workspace.path("problems/p/1.in")).unwrap().set_len(1 << 40).unwrap();
    workspace.test("").gives("JE").says("1.in: larger than the limit of 4 GiB");
    workspace
        .case(&format!("p/{}1", "d/".repeat(33)), "", "")
        .test("")
        .gives("JE")
        .says("more than 32 deep");
}

#[test]
fn an_exact_output_may_end_as_its_answers_file_does() {
    let workspace = Workspace::new();
    workspace.write("solutions/p.rs", r#"fn main() { print!("1\n2"); }"#);
    workspace.case("p/1", "", "1\n2").case("p/2", "", "1\r\n2").case("p/3", "", "1\n2\n");
    workspace.case("p/4", "", "1\n23").settings("p", "compare = 'exact'");
    workspace.test("").gives("AC AC WA WA");
}

#[test]
fn an_encoding_that_is_not_converted_is_named() {
    let workspace = echo();
    let encodings: [(&[u8], &str); 4] = [
        (b"\xff\xfe\0\x001\0\0\0\n\0\0\0", "UTF-32"),
        (b"\0\0\x001\0\0\0\n", "UTF-32"),
        (b"1\0\n\0", "UTF-16 with no byte-order mark"),
        (b"\x001\0\n", "UTF-16 with no byte-order mark"),
    ];
    for (bytes, name) in encodings {
        let hint = |file: &str| format!("problems/p/{file} seems to be in {name}");
        workspace.case("p/1", bytes, "1\n").test("").exits(1).says(&hint("1.in"));
        workspace.case("p/1", "1\n", bytes).test("").exits(1).says(&hint("1.out"));
        workspace.write("problems/p/problem.toml", bytes).test("").exits(2).says(name);
        workspace.remove("problems/p/problem.toml");
    }
}
