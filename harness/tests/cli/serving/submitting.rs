//! Submitting from the panel and from an editor. Nothing goes without a yes to the very question.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::SeqCst;

use serde_json::{Value, json};

use super::editor::Editor;
use super::{loose_files, page};
use crate::submit::CODEFORCES;
use crate::submit::cph_submit::{self, extension_at};
use crate::submit::server::{Server, reply};
use crate::support::{Workspace, lacks};

/// A folder whose problem is on a Codeforces that rejects what cph-submit gives it.
fn on_codeforces() -> (Workspace, Server) {
    let has_been_asked = AtomicBool::new(false);
    let api = Server::start(move |_| {
        let rejected = json!([{
            "id": 20, "contestId": 2044, "problem": {"contestId": 2044, "index": "A"},
            "verdict": "WRONG_ANSWER", "testset": "TESTS", "passedTestCount": 6,
            "timeConsumedMillis": 46, "memoryConsumedBytes": 102400,
        }]);
        let is_later = has_been_asked.swap(true, SeqCst);
        reply(200, json!({"status": "OK", "result": if is_later { rejected } else { json!([]) }}))
    });
    let workspace = loose_files();
    (workspace, api)
}

fn settings(api: &Server, port: u16) -> String {
    let extension = extension_at(port);
    format!("{}\n{extension}handle = 'me'\napi = '{}'", CODEFORCES, api.url)
}

#[test]
fn the_panel_gives_cph_submit_the_file_and_leads_on_from_its_rejection() {
    let (workspace, api) = on_codeforces();
    let mut server = workspace.start("ui --no-open --port 0 --listen-port 0");
    let page = page::Page::at(&server.wait_for("token="));
    let port = page.state()["companion_port"].as_u64().unwrap() as u16;
    workspace.write("a.toml", settings(&api, port));
    let collect = || cph_submit::collect(port);
    let question = || {
        page.act(json!({"do": "start", "job": "submit"}));
        page.wait_for("/question/consent", "Submit")["question"]["number"].clone()
    };
    let agree =
        |number: &Value| page.ask(json!({"do": "answer", "question": number, "agrees": true}));

    // A save withdraws the question, since the file that was checked is no longer the one meant.
    let outdated = question();
    workspace.write("a.dash", "echo 1\n");
    page.wait_for("/current/tasks/submit/headline", "nothing was sent: a file was saved meanwhile");
    let fresh = question();
    agree(&outdated);
    assert_eq!(collect()["empty"], true);

    agree(&fresh);
    page.wait_for("/current/tasks/submit/headline", "waiting for cph-submit to collect it");
    assert_eq!(collect()["sourceCode"], "echo 1\n");
    let state = page.wait_for("/current/tasks/submit/outcome", "failed");
    let task = &state["current"]["tasks"]["submit"];
    assert!(task["headline"].as_str().unwrap().starts_with("Wrong answer on test 7"));
    assert_eq!(task["next_jobs"], json!(["stress"]));
    assert_eq!(collect()["empty"], true);
}

#[test]
fn only_the_choice_that_agrees_is_taken_for_consent() {
    let (workspace, api) = on_codeforces();
    workspace.write("a.toml", settings(&api, 0));
    let mut editor = Editor::start(&workspace, json!(null));
    let mut answer = |mut response: Value| {
        editor.execute("judge.submit", "a.dash");
        response["id"] = editor.expect("window/showMessageRequest", "Submit a.dash")["id"].clone();
        editor.send(response.clone());
        if response["result"]["title"] == "Submit" {
            editor.expect("$/progress", "waiting for cph-submit");
        } else {
            editor.expect("window/showMessage", "nothing was sent");
        }
    };
    answer(json!({"result": null}));
    answer(json!({"result": {"title": "Cancel"}}));
    answer(json!({"result": true}));
    answer(json!({"error": {"code": -32601, "message": "Method not found"}}));
    assert_eq!(api.count(""), 0);
    answer(json!({"result": {"title": "Submit"}}));
    assert_eq!(api.count(""), 1);
}

#[test]
fn a_change_of_a_header_a_case_or_the_address_withdraws_the_question() {
    if lacks(&["gcc"]) {
        return;
    }
    let workspace = loose_files();
    workspace
        .remove("a.dash")
        .write("a.c", "#include <stdio.h>\n#include \"one.h\"\nint main(void) { puts(ONE); }\n")
        .write("one.h", "#define ONE \"1\"\n")
        .write("a.toml", format!("{CODEFORCES}\ndiagnose = false"));
    let (_server, page) = page::start(&workspace, "");
    for (file, text) in [
        ("one.h", "#define ONE \"1 \"\n".to_owned()),
        ("a.2.in", String::new()),
        ("a.toml", CODEFORCES.replace("/A", "/C")),
    ] {
        page.act(json!({"do": "start", "job": "submit", "force": true}));
        let state = page.wait_for("/question/consent", "Copy and open");
        workspace.write(file, text);
        // The yes may well come before the change has been noticed.
        page.ask(json!({"do": "answer", "question": state["question"]["number"], "agrees": true}));
        let state = page.wait_for("/current/tasks/submit/is_running", false);
        let headline = &state["current"]["tasks"]["submit"]["headline"];
        assert_eq!(headline, "nothing was sent: a file was saved meanwhile", "{file}");
    }
}
