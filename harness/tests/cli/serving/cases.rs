//! Changing cases from the panel.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use super::{loose_files, page};
use crate::support::{Workspace, eventually, programs, seeds};

/// The content of each file in a folder.
fn contents(workspace: &Workspace, folder: &str) -> BTreeMap<String, Vec<u8>> {
    let content = |name: &String| std::fs::read(workspace.path(folder).join(name)).unwrap();
    workspace.files(folder).iter().map(|name| (name.clone(), content(name))).collect()
}

#[test]
fn undoing_any_changes_brings_back_every_byte() {
    let workspace = Workspace::new();
    workspace
        .write("problems/defaults.toml", programs::shell())
        .write("solutions/p.dash", "cat")
        .write("problems/p/1.in", "\u{feff}1\r\n2")
        .write("problems/p/1.ans", b"\xff\xfe1\0\r\0\n\0")
        .write("problems/p/big.in", "3\n")
        .write("problems/p/big.timing", "")
        .case("p/sub/2", "", "4\n");
    let (_server, page) = page::start(&workspace, "");
    let mut rng = seeds::rng();
    let mut history = Vec::new();
    for step in 0..seeds::rounds(30) {
        let before = contents(&workspace, "problems");
        let state = page.state();
        let names = state["current"]["cases"].as_array().unwrap();
        let text = seeds::pick(&mut rng, &["", "5", "6\n7\n"]);
        let changed = match (rng.choice(names), rng.u8(..5)) {
            (None, _) | (_, 0) => {
                page.try_acting(json!({"do": "add_case", "input": "8", "answer": text}))
            }
            (Some(row), kind) => {
                let request = match kind {
                    1 => json!({"do": "edit_case", "input": text}),
                    2 => json!({"do": "edit_case", "answer": text}),
                    3 => json!({"do": "rename_case", "new_name": format!("new-{step}")}),
                    _ => json!({"do": "delete_case"}),
                };
                page.change(row[0].as_str().unwrap(), request)
            }
        };
        changed.unwrap();
        history.push(before);
        // Only so many changes can be undone.
        if history.len() == 30 {
            while let Some(before) = history.pop() {
                page.undo().unwrap();
                assert_eq!(contents(&workspace, "problems"), before);
            }
        }
    }
    assert_eq!(page.undo().unwrap_err(), "there is nothing to undo");
}

#[test]
fn an_edit_keeps_the_files_encoding_and_line_ends() {
    let workspace = loose_files();
    workspace.write("a.1.in", "\u{feff}1\r\n2\r\n");
    let (_server, page) = page::start(&workspace, "");
    assert_eq!(page.case("a.1")["input"]["editable"], "1\n2\n");
    page.change("a.1", json!({"do": "edit_case", "input": "1\n3", "answer": "1\n3"})).unwrap();
    assert_eq!(workspace.read("a.1.in"), "\u{feff}1\r\n3\r\n");
    page.wait_for_cases("a.1=AC");

    workspace.write("a.1.out", "\u{feff}9\r\n");
    page.wait_for_cases("a.1=WA");
    page.change("a.1", json!({"do": "accept_output"})).unwrap();
    assert_eq!(workspace.read("a.1.out"), workspace.read("a.1.in"));
}

#[test]
fn nothing_that_was_saved_meanwhile_is_overwritten() {
    let workspace = loose_files();
    let (_server, page) = page::start(&workspace, "");
    let seen = page.case("a.1")["version"].clone();
    workspace.write("a.1.out", "2\n");
    for mut request in [
        json!({"do": "edit_case", "input": "3"}),
        json!({"do": "rename_case", "new_name": "b"}),
        json!({"do": "delete_case"}),
    ] {
        request["name"] = "a.1".into();
        request["version"] = seen.clone();
        assert!(page.try_acting(request).unwrap_err().contains("changed on disk meanwhile"));
    }

    page.change("a.1", json!({"do": "delete_case"})).unwrap();
    workspace.write("a.1.in", "mine\n");
    assert!(page.undo().unwrap_err().contains("changed on disk meanwhile"));
    // The panel's own scan may hold the journal's lock for a moment longer.
    let has_only_the_users_files = || workspace.files("") == ["a.1.in", "a.dash"];
    eventually("the journal to go", || has_only_the_users_files().then_some(()));
    assert_eq!(workspace.read("a.1.in"), "mine\n");
}

#[test]
fn a_name_that_is_taken_or_would_lose_the_case_is_refused() {
    let workspace = loose_files();
    workspace.write("a.2.in", "2\n").write("a.2.out", "2\n").write("a.slow.dash", "cat");
    let before = contents(&workspace, "");
    let (_server, page) = page::start(&workspace, "a.dash");
    for name in ["a.2", "2", "", "../x", ".hidden"] {
        let renamed = page.change("a.1", json!({"do": "rename_case", "new_name": name}));
        assert!(renamed.is_err(), "{name}");
    }
    assert_eq!(contents(&workspace, ""), before);
}

#[test]
fn only_the_output_that_was_seen_is_accepted() {
    let workspace = loose_files();
    workspace.write("a.2.in", "2\n");
    let (_server, page) = page::start(&workspace, "");
    page.wait_for_cases("a.1=AC a.2=UNCHECKED");
    let seen = page.case("a.2");

    workspace.write("a.dash", "echo 7");
    page.wait_for_cases("a.1=WA a.2=UNCHECKED");
    let late = json!({
        "do": "accept_output", "name": "a.2", "version": seen["version"], "round": seen["result"]["round"],
    });
    assert!(page.try_acting(late).unwrap_err().contains("run again meanwhile"));
    page.change("a.2", json!({"do": "accept_output"})).unwrap();
    assert_eq!(workspace.read("a.2.out"), "7\n");

    workspace.write("a.dash", "echo 8; exit 1");
    page.wait_for_cases("a.1=RE a.2=RE");
    assert!(page.change("a.2", json!({"do": "accept_output"})).is_err());
}

#[test]
fn cphs_cases_are_changed_in_its_own_file() {
    let workspace = loose_files();
    let test = |id, text| json!({"id": id, "input": text, "output": text});
    let mut task = json!({
        "name": "A", "srcPath": "/old/a.dash", "unknown": [1],
        "tests": [test(1, ""), test(2, "2\n"), test(3, "3\n")],
    });
    workspace.write(".cph/.a.dash_0.prob", task.to_string());
    let (_server, page) = page::start(&workspace, "");
    page.wait_for_cases("cph/1=AC cph/2=AC a.1=AC");

    page.change("cph/2", json!({"do": "edit_case", "answer": "4"})).unwrap();
    page.wait_for_cases("cph/1=AC cph/2=WA a.1=AC");
    page.change("cph/1", json!({"do": "delete_case"})).unwrap();
    page.wait_for_cases("cph/1=WA a.1=AC");
    task["tests"] = json!([test(1, ""), {"id": 3, "input": "3\n", "output": "4"}]);
    let saved: Value = serde_json::from_str(&workspace.read(".cph/.a.dash_0.prob")).unwrap();
    assert_eq!(saved, task);
}

#[test]
fn a_shape_replaces_only_the_one_that_was_seen() {
    let workspace = loose_files();
    workspace.write("a.toml", "# Mine.\r\ninput = '1..=5' # Small.\r\ntime_limit = 30\r\n");
    let (_server, page) = page::start(&workspace, "");
    let save = |old, text| page.try_acting(json!({"do": "save_shape", "old": old, "text": text}));
    assert!(save("1..=4", "1..=9").unwrap_err().contains("changed on disk meanwhile"));
    assert!(save("1..=5", "1..=").unwrap_err().starts_with("shape:1"));
    save("1..=5", "1..=9").unwrap();
    let expected = "# Mine.\r\ninput = '''\r\n1..=9\r\n''' # Small.\r\ntime_limit = 30\r\n";
    assert_eq!(workspace.read("a.toml"), expected);
}

#[test]
fn limits_are_changed_in_place_and_a_bad_one_is_refused() {
    let workspace = loose_files();
    let original = "time_limit = 3 # Mine.\n[submit]\njudge = 'cses'\n";
    workspace.write("a.toml", original);
    let (_server, page) = page::start(&workspace, "");
    for (key, text) in
        [("time_limit", "2000"), ("memory_limit", "1\nsandbox = false"), ("url", "a b")]
    {
        assert!(page.try_acting(json!({"do": "save_settings", key: text})).is_err(), "{key}");
        assert_eq!(workspace.read("a.toml"), original);
    }
    page.act(json!({"do": "save_settings", "time_limit": "1500ms", "memory_limit": " 64 "}));
    let expected = "memory_limit = 64\ntime_limit = \"1500ms\" # Mine.\n[submit]\njudge = 'cses'\n";
    assert_eq!(workspace.read("a.toml"), expected);
}
