//! Importing folders, archives and CPH files.

use std::io::{Cursor, Write};

use zip::write::{SimpleFileOptions, ZipWriter};

use crate::support::{Workspace, programs};

/// A content of `-> TARGET` makes a link.
fn zip(entries: &[(&str, &str)]) -> Vec<u8> {
    let options = SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
    for (name, content) in entries {
        match content.strip_prefix("-> ") {
            Some(target) => zip.add_symlink(*name, target, options).unwrap(),
            None => zip
                .start_file(*name, options)
                .map(|()| zip.write_all(content.as_bytes()).unwrap())
                .unwrap(),
        }
    }
    zip.finish().unwrap().into_inner()
}

fn imported(name: &str, entries: &[(&str, &str)], flags: &str) -> String {
    let workspace = Workspace::new();
    workspace.write(name, zip(entries)).judge(&format!("import {name} {flags}")).exits(0);
    workspace.files("problems").join(" ")
}

#[test]
fn a_zip_gives_just_its_cases() {
    let entries = [
        ("Ferry/in/1.txt", "1"),
        ("Ferry/out/1.txt", "2"),
        ("Ferry/notes.pdf", ""),
        ("__MACOSX/Ferry/._1.in", ""),
    ];
    assert_eq!(imported("tests.zip", &entries, ""), "ferry/1.in ferry/1.out ferry/problem.toml");
    assert_eq!(imported("1068.zip", &entries[..2], ""), "1068/1.in 1068/1.out 1068/problem.toml");
    let groups = [("sample/1.in", ""), ("subtask2/1.in", "")];
    assert_eq!(
        imported("x.zip", &groups, "--as cf/a"),
        "cf/a/problem.toml cf/a/sample/1.in cf/a/subtask2/1.in"
    );
}

#[test]
fn a_contests_samples_give_a_problem_for_each_folder() {
    let entries = [("A/1.in", ""), ("A/statement.pdf", ""), ("I/1.in", ""), ("S/1.in", "")];
    assert_eq!(
        imported("samples.zip", &entries, ""),
        "a/1.in a/problem.toml i/1.in i/problem.toml s/1.in s/problem.toml"
    );
    assert!(imported("samples.zip", &entries, "--as nwerc").starts_with("nwerc/a/1.in "));
}

#[test]
fn a_package_comes_whole_with_its_links_as_copies() {
    let entries = [
        ("problem.yaml", ""),
        (".timelimit", "1"),
        ("data/sample/1.in", "x"),
        ("data/secret/1.in", "-> ../sample/1.in"),
    ];
    assert_eq!(
        imported("ferry.kpp", &entries, ""),
        "ferry/.timelimit ferry/data/sample/1.in ferry/data/secret/1.in ferry/problem.yaml"
    );
}

#[test]
fn an_import_adds_to_a_problem_but_overwrites_only_by_force() {
    let workspace = Workspace::with_sum();
    workspace.write("more/2.in", "1 1\n").write("more/2.ans", "2\n");
    for _ in 0..2 {
        workspace.judge("import more --as sum").exits(0).says("sum: 2 cases");
    }
    workspace.write("more/1.in", "9\n").write("more/1.ans", "9\n").write("more/0.in", "");
    workspace.judge("import more --as sum").exits(2).says("problems/sum/1.in already exists");
    assert!(
        workspace.read("problems/sum/1.in") == "2 3\n"
            && !workspace.path("problems/sum/0.in").exists()
    );
    workspace.judge("import more --as sum --force").exits(0);
    assert_eq!(workspace.read("problems/sum/1.in"), "9\n");
}

#[test]
fn a_bad_archive_is_refused_with_nothing_written() {
    let good = [("1.in", "content"), ("1.out", "")];
    let with = |entry| zip(&[good[0], good[1], entry]);
    let patched = |find: &[u8], offset: usize, patch: &[u8]| {
        let mut bytes = with(("2.in", "damage"));
        for at in memchr::memmem::find_iter(&bytes.clone(), find) {
            bytes[at + offset..][..patch.len()].copy_from_slice(patch);
        }
        bytes
    };
    for (archive, reason) in [
        (with(("../../escaped.in", "")), "points outside"),
        (with(("/escaped.in", "")), "points outside"),
        (with(("a\\..\\..\\escaped.in", "")), "points outside"),
        (with(("2.in", "-> ../../home/secret")), "points outside"),
        (with(("1.in.txt", "")), "cannot tell which"),
        (patched(b"PK\x01\x02", 24, &[0xfe; 4]), "more than 4 GiB"),
        (patched(b"damage", 0, b"D"), "cannot unpack `2.in`"),
        (zip(&[("notes.md", "")]), "no cases"),
        (b"not a zip".to_vec(), "not a readable zip"),
    ] {
        let workspace = Workspace::new();
        workspace.write("x.zip", archive).judge("import x.zip").exits(2).says(reason);
        assert_eq!(std::fs::read_dir(workspace.path("problems")).unwrap().count(), 0);
        assert!(!workspace.files("..").iter().any(|file| file.contains("escaped")));
    }
    Workspace::new().write("x.zip", zip(&good)).judge("import x.zip --as ../x").exits(2);
}

#[test]
fn a_cph_file_brings_its_cases_and_its_source() {
    let workspace = Workspace::new();
    let prob = r#"{"name":"Local: ferry","url":"/old/ferry.rs","group":"local","local":true,"memoryLimit":1024,"timeLimit":3000,
        "srcPath":"/old/ferry.rs","tests":[{"id":1930000000123,"input":"8 13","output":"21"},{"id":2,"input":"","output":""},{"input":"1","output":""}]}"#;
    workspace
        .write("../old/.cph/.ferry.rs_0f.prob", prob)
        .write("../old/ferry.rs", programs::sum());
    workspace
        .judge("import ../old/.cph/.ferry.rs_0f.prob")
        .exits(0)
        .says("ferry: 2 samples, solutions/ferry.rs");
    assert_eq!(workspace.read("problems/ferry/problem.toml"), "name = \"ferry\"\n");
    workspace.test("").gives("AC UNCHECKED");
}

#[test]
fn an_import_says_where_it_took_problems_to_part() {
    for (folders, guess, problem) in [
        (["batch", "mul"], "took batch/, mul/ for separate problems", "c/mul/1.in"),
        (["small", "large"], "took large/, small/ for groups", "c/small/1.in"),
        (["sample", "tricky"], "took sample/, tricky/ for groups", "c/tricky/1.in"),
    ] {
        let workspace = Workspace::new();
        folders.iter().for_each(|folder| _ = workspace.write(format!("in/{folder}/1.in"), ""));
        workspace.judge("import in --as c").exits(0).says(guess);
        assert!(workspace.path("problems").join(problem).exists());
        assert_eq!(workspace.path("problems/c/problem.toml").exists(), guess.ends_with("groups"));
    }
}
