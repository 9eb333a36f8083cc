//! The folders of CMS, Library Checker and DMOJ.

use std::io::Write;

use crate::packages::package;
use crate::support::lacks;

#[test]
fn a_cms_task_has_its_limits_files_checker_and_subtasks() {
    let workspace = package(&[
        ("task.yaml", "name: p\ntime_limit: 1.5\nmemory_limit: 64\nn_input: 2"),
        ("gen/GEN", "# ST: 30\n#COPY: first\n#ST: 70\n5 # a comment"),
        ("input/input0.txt", "1\n"),
        ("output/output0.txt", ""),
        ("input/input1.txt", "0.5\n"),
        ("output/output1.txt", ""),
        ("check/checker.dash", "cat \"$3\""),
    ]);
    workspace
        .write("solutions/p.dash", "cat input.txt > output.txt")
        .test("")
        .gives("AC PC")
        .scores("65/100 30/30 35/70");
    workspace.judge("import problems/p --as q").exits(0);
    workspace.judge("list q").says("2 cases  1.5 s  64 MiB  checker");
}

#[test]
fn a_library_checker_problem_takes_its_headers_from_the_repository() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = package(&[]);
    for (name, text) in [
        ("common/testlib.h", "#define REJECT 1"),
        ("sample/p/info.toml", "timelimit = 10.0\n[[solutions]]\nname = 'wa.dash'\nexpect = 'WA'"),
        (
            "sample/p/checker.cpp",
            "#include <cstdio>\n#include \"testlib.h\"\nint main(int, char **v) { return fgetc(fopen(v[2], \"r\")) == EOF ? REJECT : 0; }",
        ),
        ("sample/p/sol/wa.dash", ""),
        ("sample/p/gen/example_00.in", ""),
        ("sample/p/in/example_00.in", ""),
        ("sample/p/out/example_00.out", "1"),
    ] {
        workspace.write(format!("problems/all/{name}"), text);
    }
    workspace.judge("verify all/sample/p").exits(0).says("(WA): WA");
    workspace.judge("import problems/all/sample/p --as p").exits(0);
    workspace.test("solutions/p.dash").gives("WA");
    workspace.judge("list").says("1 case  10 s");
    workspace.remove("problems/p/in").test("solutions/p.dash").exits(2).says("generate.py");
}

#[test]
fn a_dmoj_problem_is_read_from_its_archive() {
    let cases = "archive: data.zip\nchecker: {name: floats, args: {precision: 1}}\ntest_cases:\n\
        - {points: 20, batched: [{in: a.in, out: a.out}]}\n\
        - {points: 30, batched: [{in: a.in, out: a.out}, {in: b.in, out: b.out}]}\n\
        - {points: 50, dependencies: [2], batched: [{in: a.in, out: a.out}]}\n";
    let workspace = package(&[("init.yml", cases)]);
    let mut zip =
        zip::ZipWriter::new(std::fs::File::create(workspace.path("problems/p/data.zip")).unwrap());
    for (name, text) in [("a.in", "1.01"), ("a.out", "1"), ("b.in", "2"), ("b.out", "3")] {
        zip.start_file(name, zip::write::SimpleFileOptions::default()).unwrap();
        zip.write_all(text.as_bytes()).unwrap();
    }
    zip.finish().unwrap();
    workspace
        .test("")
        .gives("AC WA")
        .scores("20/100 20/20 0/30 0/50")
        .says("keeps the limits on its site");
    workspace.write("problems/p/init.yml", "archive: data.zip").test("").gives("WA WA");
    workspace
        .write("problems/p/init.yml", format!("{cases}custom_judge: x.py"))
        .test("")
        .exits(2)
        .says("`custom_judge` is not supported");
}

fn dmoj(settings: &str, cases: &str) -> crate::support::Workspace {
    package(&[
        ("init.yml", &format!("{settings}\ntest_cases: [{cases}]")),
        ("a.txt", "1\n"),
        ("b.txt", "\nb  2\n\n a 1\n"),
        ("sorted.txt", "a 1\nb 2\n"),
        ("points.dash", "echo points $(cat \"$2\") >&2; exit 7"),
    ])
}

#[test]
fn dmojs_cases_score_as_they_do_there() {
    let [right, wrong] = ["in: a.txt, out: a.txt", "in: a.txt, out: sorted.txt"];
    dmoj("", &format!("{{{right}, points: 30}}, {{{wrong}, points: 70}}"))
        .test("")
        .gives("AC WA")
        .scores("30/100");
    let rest = format!("{{{right}, points: 30}}, {{points: 70, batched: [{{{right}}}]}}");
    dmoj("", &format!("{{{wrong}, points: 0}}, {rest}")).test("").scores("0/100 0/0 0/70");
    dmoj("", &format!("{rest}, {{{wrong}, points: 0}}")).test("").scores("100/100 70/70");
    dmoj(&format!("pretest_test_cases: [{{{right}, points: 5}}]"), &rest)
        .test("")
        .scores("100/100 0/0 70/70");
    let checker = "checker: {name: bridged, args: {files: points.dash, type: testlib}}";
    dmoj(checker, &format!("{{{right}, points: 20}}")).test("").gives("PC").scores("1/20");
}

#[test]
fn dmojs_sorted_checker_and_output_limit_apply() {
    let case = "{in: b.txt, out: sorted.txt, points: 1}";
    dmoj("checker: sorted", case).test("").gives("AC");
    dmoj("checker: sorted", case).write("problems/p/sorted.txt", "a 2\nb 1").test("").gives("WA");
    dmoj("checker: {name: sorted, args: {split_on: whitespace}}", case)
        .test("")
        .exits(2)
        .says("split_on: whitespace` is not supported");
    dmoj("output_limit_length: 2", case).test("").gives("OLE");
}
