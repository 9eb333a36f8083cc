//! What a command printed, and assertions about it.

use serde::Deserialize;

#[derive(Debug)]
pub struct Output {
    pub code: Option<i32>,
    pub stdout: String,
    pub stderr: String,
}

#[derive(Debug, Deserialize)]
pub struct Row {
    pub solution: Option<String>,
    pub case: Option<String>,
    pub verdict: String,
    pub cpu_ms: f64,
    pub memory_kib: u64,
    pub cached: bool,
    pub message: String,
}

impl From<std::process::Output> for Output {
    fn from(output: std::process::Output) -> Self {
        let text = |bytes| String::from_utf8(bytes).expect("the harness prints only UTF-8");
        Self {
            code: output.status.code(),
            stdout: text(output.stdout),
            stderr: text(output.stderr),
        }
    }
}

impl Output {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(self.code, Some(code), "\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.has(text), "no {text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    #[track_caller]
    pub fn never_says(self, text: &str) -> Self {
        assert!(!self.has(text), "{text:?} in:\n{}{}", self.stdout, self.stderr);
        self
    }

    fn has(&self, text: &str) -> bool {
        self.stdout.contains(text) || self.stderr.contains(text)
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|error| panic!("{error}: {self:?}"))
    }

    #[track_caller]
    pub fn rows(&self) -> Vec<Row> {
        serde_json::from_value(self.json()["results"].take()).unwrap()
    }

    #[track_caller]
    pub fn row(&self, case: &str) -> Row {
        self.rows().into_iter().find(|row| row.case.as_deref() == Some(case)).unwrap()
    }

    /// `expected` has a verdict for each result, in order.
    #[track_caller]
    pub fn gives(self, expected: &str) -> Self {
        let rows = self.rows();
        let verdicts: Vec<_> = rows.iter().map(|row| row.verdict.as_str()).collect();
        assert_eq!(verdicts.join(" "), expected, "{rows:#?}\n{}", self.json()["warnings"]);
        self
    }

    /// `expected` is the first solution's total and then each subtask's points, as in `30/100 30/30 0/70`.
    #[track_caller]
    pub fn scores(self, expected: &str) -> Self {
        let total = self.json()["scores"][0].take();
        let all = [&total].into_iter().chain(total["groups"].as_array().into_iter().flatten());
        let points: Vec<_> = all.map(|part| format!("{}/{}", part["score"], part["max"])).collect();
        assert_eq!(points.join(" "), expected, "{}", self.stdout);
        self
    }

    /// Without what changes from run to run.
    pub fn snapshot(&self, name: &str) {
        let filters = vec![
            (r" +[\d.]+ m?s +[\d.]+ (MiB|B)", "  [time]  [memory]"),
            (r"(?m), [\d.]+ m?s$", ", [time]"),
            (r"takes \d+%", "takes [share]"),
            (r"(cases?|run), [\d.]+ m?s", "$1, [time]"),
            (r#"(_ms"|_kib"): ?[\d.]+"#, "$1: 0"),
            (r#"time="[\d.]+""#, r#"time="0""#),
            (r"\S+/\.cache/judge/\w+/", "[cache]/"),
            (r"thread 'main' \(\d+\)", "thread 'main'"),
        ];
        insta::with_settings!({filters => filters, snapshot_path => "../snapshots", prepend_module_to_snapshot => false, omit_expression => true}, {
            insta::assert_snapshot!(name, format!("{}{}", self.stderr, self.stdout));
        });
    }
}
