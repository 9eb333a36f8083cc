//! What the panel shows, and when.

use serde_json::json;

use super::{loose_files, page};
use crate::support::{Workspace, programs};

#[test]
fn the_panel_follows_saves_of_any_solution_and_of_its_cases() {
    let workspace = loose_files();
    let (_server, page) = page::start(&workspace, "");
    page.wait_for_cases("a.1=AC");
    workspace.write("a.1.out", "2\n");
    page.wait_for_cases("a.1=WA");

    workspace.write("b.1.in", "3\n").write("b.1.out", "3\n").write("b.dash", "cat");
    let state = page.wait_for_cases("b.1=AC");
    let earlier = workspace.path("a.dash").to_string_lossy().replace('\\', "/");
    assert_eq!(state["standings"][&earlier]["verdict"], "WA");

    // A verdict that is no longer true goes from the list too.
    workspace.write("a.1.out", "1\n");
    let pointer = format!("/standings/{}/verdict", earlier.replace('/', "~1"));
    page.wait_for(&pointer, json!(null));
}

#[test]
fn a_mistake_in_the_settings_is_shown_until_it_is_mended() {
    let workspace = loose_files();
    workspace.write("a.toml", "timelimit = 1");
    let (_server, page) = page::start(&workspace, "");
    let state = page.wait_for("/current/round/summary", "cannot be tested");
    let error = &state["current"]["error"];
    assert!(error["text"].as_str().unwrap().starts_with("a.toml:1"), "{error}");
    workspace.write("a.toml", "time_limit = 30");
    assert!(page.wait_for_cases("a.1=AC")["current"]["error"].is_null());
    workspace.write("a.toml", "time_limit = ");
    page.wait_for("/current/round/summary", "cannot be tested");
    workspace.write("a.toml", "");
    page.wait_for_cases("a.1=AC");
}

#[test]
fn a_stopped_round_has_no_verdict() {
    let workspace = loose_files();
    workspace.write("a.dash", "sleep 600").write("a.toml", "time_limit = '90s'");
    let (_server, page) = page::start(&workspace, "");
    page.wait_for("/current/cases/0/1", "running");
    page.act(json!({"do": "stop_testing"}));
    let state = page.wait_for("/current/round/phase", "done");
    assert_eq!(state["current"]["round"]["summary"], "stopped after 0 cases");
    assert!(state["current"]["round"]["verdict"].is_null());
    workspace.write("a.dash", "cat");
    page.wait_for_cases("a.1=AC");
}

#[test]
fn a_save_stops_the_search_on_the_older_source() {
    let workspace = loose_files();
    workspace.write("a.toml", "input = '1..=1e9'").write("a.brute.dash", "cat");
    let (_server, page) = page::start(&workspace, "");
    page.wait_for_cases("a.1=AC");
    page.act(json!({"do": "start", "job": "stress", "seconds": 600}));
    workspace.write("a.dash", "echo 0");
    page.wait_for("/current/round/verdict", "WA");
    // What was found about the older source is not shown as if it were about this one.
    page.wait_for("/current/tasks", json!({}));
}

#[test]
fn the_diff_pairs_lines_and_marks_words() {
    let workspace = loose_files();
    workspace.write("a.1.in", "same\n1 9 3\nlast\n").write("a.1.out", "same\n1 2 3\nlost\nlast\n");
    let (_server, page) = page::start(&workspace, "");
    page.wait_for_cases("a.1=WA");
    let diff = &page.case("a.1")["result"]["diff"];
    let cell = |cell: &serde_json::Value| {
        let pieces = cell["pieces"].as_array().into_iter().flatten();
        let marked = |piece: &serde_json::Value| match piece["text"].as_str().unwrap() {
            text if piece["is_wrong"] == true => format!("[{text}]"),
            text => text.to_owned(),
        };
        pieces.map(marked).collect::<String>()
    };
    let rows = diff["rows"].as_array().unwrap().iter();
    let rows: Vec<_> = rows.map(|row| cell(&row["expected"]) + "|" + &cell(&row["got"])).collect();
    assert_eq!(rows, ["same|same", "1 [2] 3|1 [9] 3", "[lost]|", "last|last"]);
    assert_eq!(diff["has_more"], false);
}

#[test]
fn the_contest_is_that_of_the_current_problem() {
    let workspace = Workspace::new();
    workspace.write("problems/defaults.toml", programs::shell());
    for id in ["cf/2044a", "cf/2044b", "cf/2050a"] {
        workspace.write(format!("solutions/{id}.dash"), "cat").case(&format!("{id}/1"), "1", "1");
    }
    workspace.settings("cf/2044c", "name = 'Unsolved'");
    let (_server, page) = page::start(&workspace, "2044a");
    let overview = page.ask(json!({"do": "problems"}));
    let contest = overview["contest"].as_array().unwrap();
    let labels: Vec<_> = contest.iter().map(|problem| &problem["label"]).collect();
    assert_eq!(labels, ["a", "b", "c"]);
    assert_eq!(overview["all"].as_array().unwrap().len(), 4);

    let second = contest[1]["path"].as_str().unwrap();
    page.ask(json!({"do": "test_each", "solutions": [second]}));
    let state = page.wait_for(&format!("/standings/{}/verdict", second.replace('/', "~1")), "AC");
    assert_eq!(state["current"]["name"], "2044a.dash");

    page.ask(json!({"do": "new_problem", "name": "cf/2044c"}));
    let state = page.wait_for("/current/name", "2044c.dash");
    assert_eq!(state["current"]["problem"]["is_untouched"], true);
}
