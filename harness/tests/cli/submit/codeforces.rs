//! Following a verdict through Codeforces's API.

use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::cph_submit::{collect, extension_at, offer};
use super::server::{Reply, Server, in_turn, reply};
use super::{CODEFORCES, ready};
use crate::events::Stream;
use crate::support::{Signal, Workspace, eventually, lacks, wine_lacks};
use crate::watching::Terminal;

const LINK: &str = "https://codeforces.com/contest/2044/submission/20";

fn submission(id: u64, index: &str, verdict: &str, passed: u64) -> Value {
    json!({
        "id": id,
        "contestId": 2044,
        "problem": {"contestId": 2044, "index": index, "name": "Sum"},
        "verdict": verdict,
        "testset": "TESTS",
        "passedTestCount": passed,
        "timeConsumedMillis": 46,
        "memoryConsumedBytes": 102400,
    })
}

/// A list of these submissions, which follow an accepted one to the same problem.
fn listing(newest_first: &[Value]) -> Reply {
    let all = [newest_first, &[submission(10, "A", "OK", 30)]].concat();
    reply(200, json!({"status": "OK", "result": all}))
}

fn judged(verdict: &str) -> Reply {
    listing(&[submission(20, "A", verdict, 6)])
}

fn failed(status: u16, comment: &str) -> Reply {
    reply(status, json!({"status": "FAILED", "comment": comment}))
}

struct Api {
    server: Server,
    calls: Arc<Mutex<Vec<Instant>>>,
}

impl Api {
    fn start(replies: Vec<Reply>) -> Self {
        let next = in_turn(replies);
        let calls = Arc::new(Mutex::new(Vec::new()));
        let its_calls = calls.clone();
        let server = Server::start(move |request| {
            its_calls.lock().unwrap().push(Instant::now());
            if request.line.starts_with("GET /api/user.status?handle=me&") {
                next()
            } else {
                reply(404, "")
            }
        });
        Self { server, calls }
    }

    /// The keys of `[judges.codeforces]` that lead to this server.
    fn keys(&self) -> String {
        format!("handle = 'me'\napi = '{}/api'", self.server.url)
    }

    fn workspace(&self, general: &str) -> Workspace {
        ready(&format!("{CODEFORCES}\n{general}\n[judges.codeforces]\n{}", self.keys()))
    }

    /// The time between each call and the next. A slow machine can only make these longer.
    fn gaps(&self) -> Vec<Duration> {
        self.calls.lock().unwrap().windows(2).map(|pair| pair[1] - pair[0]).collect()
    }
}

#[test]
fn a_pasted_file_is_followed_past_earlier_and_other_submissions() {
    let other = submission(15, "B", "OK", 30);
    let api = Api::start(vec![
        listing(&[]),
        listing(std::slice::from_ref(&other)),
        listing(&[submission(20, "A", "TESTING", 2), other.clone()]),
        listing(&[submission(25, "A", "OK", 30), submission(20, "A", "WRONG_ANSWER", 6), other]),
    ]);
    let workspace = api.workspace("");
    workspace.judge("submit sum --dry-run").exits(0);
    assert_eq!(api.server.count(""), 0);
    let output = workspace
        .judge("submit sum --yes")
        .exits(1)
        .says("press the button")
        .says("running on test 3")
        .says("run `judge stress sum`");
    assert!(output.stdout.ends_with(&format!("Wrong answer on test 7, 46 ms, 100 KiB: {LINK}\n")));
    assert!(api.gaps().iter().all(|&gap| gap >= Duration::from_secs(2)));
}

#[test]
fn a_submission_that_the_api_lists_late_is_not_taken_for_this_one() {
    let made_at = |mut submission: Value, seconds: u64| {
        submission["creationTimeSeconds"] = json!(1_800_000_000 + seconds);
        submission
    };
    let Reply::Text { status, body, .. } = listing(&[]) else { unreachable!() };
    let minute_later = "Date: Fri, 15 Jan 2027 08:01:00 GMT\r\n".into();
    let api = Api::start(vec![
        Reply::Text { status, headers: minute_later, body },
        listing(&[
            made_at(submission(20, "A", "OK", 30), 62),
            made_at(submission(19, "A", "WRONG_ANSWER", 1), 40),
        ]),
    ]);
    api.workspace("")
        .judge("submit sum --yes")
        .exits(0)
        .says(&format!("Accepted, 46 ms, 100 KiB: {LINK}"));
}

#[test]
fn a_bad_api_is_waited_out_and_causes_no_second_submission() {
    let api = Api::start(vec![
        Reply::Dropped,
        listing(&[]),
        reply(503, "<html>Please wait</html>"),
        judged("TESTING"),
        failed(503, "Call limit exceeded"),
        judged("TIME_LIMIT_EXCEEDED"),
    ]);
    let workspace = ready(&format!("{CODEFORCES}\n{}{}", extension_at(0), api.keys()));
    let (submit, port) = offer(&workspace, "sum");
    assert_eq!(collect(port)["empty"], false);
    let output = submit.finish().exits(1).says("cannot reach").says("not JSON").says("Call limit");
    let events = Stream::of(&output);
    events.only("submission_offered");
    assert!(events.all("handed_over").is_empty());
    assert_eq!(events.only("submitted")["link"], LINK);
    // A shell script cannot be profiled.
    assert_eq!(events.only("next_steps")["steps"], json!(["stress_max"]));
    assert!(api.gaps()[4] >= Duration::from_secs(4));
}

#[test]
fn passing_the_pretests_is_not_being_accepted() {
    let mut passed = submission(20, "A", "OK", 6);
    passed["testset"] = json!("PRETESTS");
    let api = Api::start(vec![listing(&[]), listing(&[passed])]);
    let output = api.workspace("").judge("submit sum --yes --format jsonl").exits(0);
    let events = Stream::of(&output.says("Pretests passed").never_says("ccepted"));
    assert_eq!(events.only("online_verdict")["state"], "provisional");
    assert!(events.all("next_steps").is_empty());
}

#[test]
fn an_unknown_verdict_is_quoted_and_two_commands_share_the_rate_limit() {
    let api = Api::start(vec![
        listing(&[]),
        judged("SURPRISE"),
        failed(400, "handle: User with handle me not found"),
    ]);
    let workspace = api.workspace("");
    workspace
        .judge("submit sum --yes")
        .exits(2)
        .says(&format!("Unknown verdict `SURPRISE`: {LINK}"));
    workspace.judge("submit sum --yes").exits(2);
    assert!(api.gaps()[1] >= Duration::from_secs(2));
}

#[test]
fn a_wrong_handle_comes_out_before_anything_is_sent() {
    let api = Api::start(vec![failed(400, "handle: User with handle me not found")]);
    let workspace = api.workspace("");
    workspace
        .judge("submit sum --yes")
        .exits(2)
        .says("nothing was sent")
        .says("does not know the handle `me`")
        .never_says("press the button");
    workspace
        .settings("sum", &workspace.read("problems/sum/problem.toml").replace("'me'", "'a&b'"));
    workspace.judge("submit sum --dry-run").exits(2).says("`a&b` cannot be a handle");
    assert_eq!(api.server.count(""), 1);
}

#[test]
fn an_api_that_is_down_does_not_keep_the_file_back() {
    let api = Api::start(vec![Reply::Silent, judged("OK")]);
    api.workspace("submit.wait = 0.2")
        .judge("submit sum --yes")
        .exits(2)
        .says("press the button")
        .says("the verdict is not followed")
        .says("https://codeforces.com/submissions/me");
}

#[test]
fn a_server_that_says_to_stay_away_is_not_called_again() {
    let headers = "Retry-After: 9000\r\n".into();
    let api =
        Api::start(vec![listing(&[]), Reply::Text { status: 429, headers, body: String::new() }]);
    api.workspace("").judge("submit sum --yes").exits(2).says("the API takes no call for");
    assert_eq!(api.server.count(""), 2);
}

#[test]
fn a_file_that_is_never_pasted_has_no_verdict() {
    let api = Api::start(vec![listing(&[])]);
    api.workspace("submit.wait = 5")
        .judge("submit sum --yes")
        .exits(2)
        .says("look at https://codeforces.com/submissions/me")
        .never_says("Accepted");
}

#[test]
fn ctrl_c_stops_the_waiting_even_during_a_call() {
    if wine_lacks("Ctrl-C") {
        return;
    }
    let api = Api::start(vec![listing(&[]), judged("TESTING"), Reply::Silent]);
    let submit = api.workspace("");
    let running = submit.start("submit sum --yes");
    eventually("the third call", || (api.server.count("") >= 3).then_some(()));
    running.signal(Signal::Interrupt).exits(130).says(&format!("do not send it again; see {LINK}"));
}

#[test]
fn a_handle_on_a_judge_with_no_api_gets_a_warning() {
    ready("url = 'https://atcoder.jp/contests/a/tasks/a_a'\njudges.atcoder.handle = 'me'")
        .judge("submit sum --yes")
        .exits(0)
        .says("`handle` is ignored");
}

#[test]
fn in_watch_one_key_leads_on_from_a_rejection() {
    if lacks(&["tmux", "python3"]) {
        return;
    }
    let api = Api::start(vec![listing(&[]), judged("TIME_LIMIT_EXCEEDED")]);
    let workspace = api.workspace("input = 'n: 1..=9'\ntime_limit = 100");
    workspace
        .remove("solutions/sum.dash")
        .write("solutions/sum.py", "print(5)")
        .case("sum/1", "1\n", "5\n");
    let terminal = Terminal::running(&workspace, "watch");
    terminal.shows("1 of 1 solution passed");
    terminal.press(&["u"]);
    terminal.asks("[y/N]");
    terminal.press(&["y", "Enter"]);
    let screen = terminal.shows("press p to see which lines take the time");
    assert!(screen.contains("press m to look for a large input"), "{screen}");
    terminal.press(&["p"]);
    terminal.shows("\nprofile\n");
    terminal.press(&["m"]);
    terminal.shows("\nstress --max\n");
    terminal.press(&["r"]);
    terminal.shows("2044A: Time limit exceeded on test 7");
}
