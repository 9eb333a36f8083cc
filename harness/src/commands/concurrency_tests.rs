//! Tests that one process can serve two requests at once, each on a workspace of its own.
//!
//! The solutions are real programs. They meet in a folder that both workspaces know of, where each
//! leaves a file for as long as it runs.

use std::fs;
use std::num::{NonZeroU16, NonZeroU64};
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use serde_json::Value;
use tempfile::TempDir;

use crate::compile::Profile;
use crate::event::{Events, StressGoal};
use crate::files::SandboxPolicy;
use crate::judge::FlagsOf;
use crate::process::{Cancel, Engine};
use crate::testing::{Options, Request, test};
use crate::verdict::Status;
use crate::workspace::Location;

/// Prints its input after a short while. On the input `wait`, it first waits for the file `go`. If it
/// is the solution `lonely`, it fails when it meets another program.
const SOLUTION: &str = r#"
use std::time::Duration;
fn main() {
    let meeting = std::path::Path::new(MEETING);
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let own = meeting.join("running").join(format!("NAME-{}-{}", input.trim(), std::process::id()));
    std::fs::write(&own, "").unwrap();
    while input == "wait\n" && !meeting.join("go").exists() {
        std::thread::sleep(Duration::from_millis(5));
    }
    for _ in 0..if input == "wait\n" { 40 } else { 4 } {
        std::thread::sleep(Duration::from_millis(5));
        assert!("NAME" != "lonely" || meeting.join("running").read_dir().unwrap().count() == 1);
    }
    std::fs::remove_file(own).unwrap();
    print!("{input}");
}"#;

/// The folder that holds the workspaces, and in which their programs meet.
struct Meeting(TempDir);

/// One request's workspace, token and events.
struct Client {
    location: Location,
    cancel: Cancel,
    received: Arc<Mutex<Vec<Value>>>,
}

impl Meeting {
    fn new() -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("running")).unwrap();
        Self(folder)
    }

    /// A workspace with the problem `p`, whose cases have these inputs.
    fn client(&self, name: &str, inputs: &[&str]) -> Client {
        let root = self.0.path().join(name);
        let write = |path: String, text: &str| {
            let path = root.join(path);
            fs::create_dir_all(path.parent().unwrap()).unwrap();
            fs::write(path, text).unwrap();
        };
        let meeting = format!("{:?}", self.0.path());
        let source = SOLUTION.replace("MEETING", &meeting);
        write("solutions/p.rs".into(), &source.replace("NAME", name));
        write("problems/p/problem.toml".into(), "time_limit = 90\ninput = 'n: 1..=2'");
        for (number, input) in inputs.iter().enumerate() {
            write(format!("problems/p/{number}.in"), input);
            write(format!("problems/p/{number}.out"), input);
        }
        let location = Location::find(root, SandboxPolicy::default()).unwrap();
        Client { location, cancel: Cancel::default(), received: Arc::default() }
    }

    /// Returns once a solution of this workspace is waiting for [`Self::go`].
    fn wait_for_program(&self, name: &str) {
        let is_waiting = |file: &PathBuf| file.to_string_lossy().contains(&format!("{name}-wait"));
        wait_until(|| crate::files::entries(self.0.path().join("running")).iter().any(is_waiting));
    }

    fn go(&self) {
        fs::write(self.0.path().join("go"), "").unwrap();
    }
}

impl Client {
    fn events(&self) -> Events {
        let received = self.received.clone();
        Events::new(move |event| {
            received.lock().unwrap().push(serde_json::to_value(event).unwrap())
        })
    }

    fn test(&self, engine: &Engine) -> Status {
        let request = Request {
            location: self.location.clone(),
            filters: Vec::new(),
            shard: None,
            options: Options::default(),
            command_to_start: str::to_owned,
        };
        test(engine, &request, &self.events(), &self.cancel).unwrap()
    }

    /// Runs the solution on the largest inputs, which is a run that needs the machine alone.
    fn measure(&self, engine: &Engine) -> Status {
        let request = crate::stress::Request {
            location: self.location.clone(),
            problem: None,
            against: None,
            goal: StressGoal::CheckLimits,
            profile: Profile::Optimised,
            flags_of: FlagsOf::User,
            seed: Some(1),
            runs: NonZeroU64::new(5),
            time: None,
            jobs: None,
            diagnose: true,
        };
        crate::stress::stress(engine, &request, &self.events(), &self.cancel).unwrap()
    }

    fn received(&self, kind: &str) -> Vec<Value> {
        let received = self.received.lock().unwrap();
        received.iter().filter(|event| event["event"] == kind).cloned().collect()
    }
}

#[track_caller]
fn wait_until(condition: impl Fn() -> bool) {
    let started = Instant::now();
    while !condition() {
        assert!(started.elapsed() < Duration::from_secs(120), "gave up waiting");
        std::thread::sleep(Duration::from_millis(5));
    }
}

#[test]
fn cancelling_one_request_leaves_the_other_whole() {
    let engine = Engine::new(NonZeroU16::new(2));
    let meeting = Meeting::new();
    let cancelled = meeting.client("cancelled", &["wait\n"]);
    let other = meeting.client("other", &["wait\n", "1\n", "2\n", "3\n"]);
    std::thread::scope(|scope| {
        let first = scope.spawn(|| cancelled.test(&engine));
        let second = scope.spawn(|| other.test(&engine));
        meeting.wait_for_program("cancelled");
        meeting.wait_for_program("other");
        cancelled.cancel.set();
        assert_eq!(first.join().unwrap(), Status::Interrupted);
        meeting.go();
        assert_eq!(second.join().unwrap(), Status::Passed);
    });

    assert!(cancelled.received("case_finished").is_empty());
    assert_eq!(cancelled.received("solution_finished")[0]["not_run"], 1);
    let results = other.received("case_finished");
    assert_eq!(results.len(), 4);
    for result in results {
        assert_eq!(result["verdict"], "AC");
        assert!(result["solution"].as_str().unwrap().ends_with("/other/solutions/p.rs"));
    }
    assert!(other.location.root.cache().is_dir() && cancelled.location.root.cache().is_dir());
}

#[test]
fn a_run_that_needs_the_machine_alone_gets_it() {
    let engine = Engine::new(NonZeroU16::new(3));
    let meeting = Meeting::new();
    let busy = meeting.client("busy", &[["wait\n"].as_slice(), &["1\n"; 100]].concat());
    let lonely = meeting.client("lonely", &[]);
    std::thread::scope(|scope| {
        let first = scope.spawn(|| busy.test(&engine));
        meeting.wait_for_program("busy");
        // There are free slots now, so only being alone keeps the two from meeting.
        let second = scope.spawn(|| lonely.measure(&engine));
        wait_until(|| !lonely.received("search_started").is_empty());
        meeting.go();
        assert_eq!(second.join().unwrap(), Status::Passed);
        assert_eq!(first.join().unwrap(), Status::Passed);
    });
    assert_eq!(lonely.received("search_finished")[0]["runs"], 5);
    assert_eq!(busy.received("case_finished").len(), 101);
}
