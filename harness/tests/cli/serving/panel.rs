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
    let again = page.try_acting(json!({"do": "start", "job": "stress"}));
    assert_eq!(again.unwrap_err(), "Stress test is still running on a.dash");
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

#[test]
fn a_deleted_source_does_not_take_over_its_neighbours_cases() {
    let workspace = loose_files();
    workspace.write("b.dash", "cat").write("b/1.in", "2\n").write("b/1.out", "2\n");
    let (_server, page) = page::start(&workspace, "");
    page.ask(json!({"do": "show", "solution": workspace.path("a.dash")}));
    page.wait_for_cases("a.1=AC");
    workspace.remove("a.dash").remove("a.1.in").remove("a.1.out");
    let state = page.wait_for("/current/error/text", "a.dash: it has been deleted or renamed");
    assert_eq!(state["current"]["cases"], json!([]));
    assert!(page.try_acting(json!({"do": "delete_case", "name": "b/1", "version": ""})).is_err());
    workspace.write("a.dash", "cat").write("a.3.in", "3\n").write("a.3.out", "3\n");
    page.wait_for_cases("a.3=AC");
}

#[test]
fn in_cphs_archive_a_contest_is_known_by_its_address_and_is_not_started_again() {
    let workspace = loose_files();
    let task = |number: usize| {
        let url = format!(
            "https://codeforces.com/contest/{}/problem/{}",
            number / 2,
            ["A", "B"][number % 2]
        );
        json!({"name": "P", "url": url, "srcPath": "", "tests": [{"input": "1", "output": "1"}]})
    };
    for (number, letter) in Vec::from_iter('a'..='q').iter().enumerate().rev() {
        workspace
            .write(format!(".cph/.Task_{letter}{letter}.dash_0.prob"), task(number).to_string());
        workspace.write(format!("Task_{letter}{letter}.dash"), "cat");
    }
    let before = workspace.files("");
    let mut server = workspace.start("ui --no-open --port 0 --listen-port 0");
    let page = page::Page::at(&server.wait_for("token="));
    let port = page.state()["companion_port"].as_u64().unwrap() as u16;
    let companion = page::Page { port, token: String::new() };
    assert_eq!(companion.send("POST /", "Host: localhost", &task(3).to_string()).0, 200);

    page.wait_for("/current/name", "Task_dd.dash");
    assert_eq!(workspace.files(""), before);
    let overview = page.ask(json!({"do": "problems"}));
    let contest = overview["contest"].as_array().unwrap();
    let ids: Vec<_> = contest.iter().map(|problem| &problem["id"]).collect();
    assert_eq!(ids, ["Task_cc.dash", "Task_dd.dash"]);
}
