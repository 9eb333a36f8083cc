use serde_json::json;

use super::server::{Reply, Server, in_turn, reply};
use super::{SOURCE, ready};
use crate::support::Workspace;

fn judged(verdict: &str) -> Reply {
    let stale = json!({"submission_id": "412", "judgement_type_id": "AC", "valid": false});
    reply(
        200,
        json!([{"submission_id": "412", "judgement_type_id": verdict}, stale, {"submission_id": "9", "judgement_type_id": "AC"}]),
    )
}

fn domjudge(on_submit: Reply, polls: Vec<Reply>) -> (Workspace, Server) {
    let poll = in_turn(polls);
    let server = Server::start(move |request| {
        match (
            request.line.replace("/dj/api/v4/contests", "").as_str(),
            request.header("authorization"),
        ) {
            ("GET ", None) => reply(200, "[]"),
            (_, credentials) if credentials != Some("Basic dGVhbTpodW50ZXIy") => reply(401, ""),
            ("GET ", _) => reply(
                200,
                json!([{"id": "2", "shortname": "practice"}, {"id": "3", "shortname": "Final"}]),
            ),
            ("GET /3/problems", _) => reply(
                200,
                json!([{"id": "7", "label": "A", "max_score": 40}, {"id": "8", "label": "SUM"}]),
            ),
            ("GET /3/languages", _) => reply(
                200,
                json!([{"id": "sh", "extensions": ["dash"], "entry_point_required": true}]),
            ),
            ("GET /3/judgement-types", _) => reply(
                200,
                json!([{"id": "APE", "solved": true}, {"id": "RE", "name": "rejected", "solved": false}]),
            ),
            ("POST /3/submissions", _)
                if request.has_parts(&[
                    ("language", "sh"),
                    ("entry_point", "main.dash"),
                    ("code[]", SOURCE),
                ]) && ["7", "8"].iter().any(|id| request.has_parts(&[("problem", id)])) =>
            {
                on_submit.clone()
            }
            ("GET /3/judgements?submission_id=412", _) => poll(),
            _ => reply(404, json!({"code": 404, "message": request.line})),
        }
    });
    let mut workspace = ready("");
    workspace.write("../home/.netrc", "machine other.example login a password b\nmachine 127.0.0.1\n  login team password hunter2\n");
    workspace.env =
        vec![("SUBMITBASEURL", format!("{}/dj/", server.url)), ("SUBMITCONTEST", "final".into())];
    (workspace, server)
}

#[test]
fn names_are_resolved_and_only_our_valid_judgement_counts() {
    let (workspace, _server) =
        domjudge(reply(200, json!({"id": "412"})), vec![reply(200, "[]"), judged("RE")]);
    workspace
        .judge("submit sum --yes")
        .exits(1)
        .says("/dj/team/submission/412")
        .says("RE (rejected)");
    domjudge(reply(200, "412"), vec![judged("APE")]).0.judge("submit sum --yes").exits(0);
}

#[test]
fn a_partial_score_is_not_accepted_though_its_verdict_is_correct() {
    for (problem, score, code, text) in [
        ("SUM", json!("40.000000000"), 1, "Partial score: 40"),
        ("SUM", json!(40), 1, "judge stress sum"),
        ("SUM", json!(100), 0, "AC, score 100"),
        ("A", json!(40), 0, "AC, score 40"),
    ] {
        let poll = json!([{"submission_id": "412", "judgement_type_id": "AC", "score": score}]);
        let (workspace, _server) = domjudge(reply(200, "412"), vec![reply(200, poll)]);
        workspace.settings("sum", &format!("submit.problem = '{problem}'"));
        workspace.judge("submit sum --yes").exits(code).says(text);
    }
}

#[test]
fn comments_in_netrc_are_skipped() {
    let (workspace, _server) = domjudge(reply(200, "412"), vec![judged("APE")]);
    let netrc = "#my accounts\n\n# at home\nmachine other.example login a password #b\n\n\
        # the contest\nmachine 127.0.0.1 #on site\n\n  # our team\n  login team password hunter2 # new\n";
    workspace.write("../home/.netrc", netrc).judge("submit sum --yes").exits(0);
}

#[test]
fn refusals_say_why() {
    let (mut workspace, server) =
        domjudge(reply(400, json!({"code": 400, "message": "Submissions are off"})), Vec::new());
    workspace
        .settings("sum", "submit.problem = 'Z'")
        .judge("submit sum --yes")
        .exits(2)
        .says("one of: A, SUM");
    assert_eq!(server.count("POST"), 0);
    workspace.settings("sum", "").judge("submit sum --yes").exits(2).says("Submissions are off");
    workspace.env.pop();
    workspace.judge("submit sum --yes").exits(2).says("one of: practice, Final");
    workspace
        .write("../home/.netrc", "machine 127.0.0.1 login team password wrong")
        .judge("submit sum --yes")
        .exits(2)
        .says("~/.netrc");
    workspace
        .write("../home/.netrc", "machine x hunter2")
        .judge("submit sum --yes")
        .exits(2)
        .never_says("hunter2");
}

#[test]
fn a_repository_cannot_choose_who_gets_the_default_password() {
    let (mut workspace, server) = domjudge(reply(200, "412"), vec![judged("APE")]);
    workspace
        .write("../home/.netrc", "default login team password hunter2")
        .judge("submit sum --yes")
        .exits(0);
    workspace.env.clear();
    workspace
        .settings("sum", &format!("[submit]\ninstance = '{}/dj'\ncontest = 'final'", server.url));
    workspace.judge("submit sum --yes").exits(2).says("it lists none");
}
