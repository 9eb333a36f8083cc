//! What each command has to say about a scenario's solution.

use serde_json::Value;

use super::scenario::{Flaw, Format, Judging, Language, Scenario};
use crate::serving::page;
use crate::support::{Output, Signal, Workspace, eventually};

struct Trial<'a> {
    scenario: &'a Scenario,
    workspace: Workspace,
}

pub fn check_all(scenario: &Scenario) {
    let trial = Trial { scenario, workspace: Workspace::new() };
    scenario.write_problem(&trial.workspace);
    if let Some(flaw) = scenario.earlier_flaw {
        scenario.write_solution(&trial.workspace, "p", flaw);
        assert_gives(&trial.events("test p"), flaw);
    }
    scenario.write_solution(&trial.workspace, "p", scenario.flaw);

    trial.test();
    trial.watch();
    trial.panel();
    trial.run();
    trial.profile();
    trial.verify();
    trial.submit();
    trial.import();
    trial.loose();
    trial.stress();
    trial.add();
}

fn exit_code(flaw: Flaw) -> i32 {
    i32::from(flaw != Flaw::None)
}

fn events_of_kind(lines: &str, kind: &str) -> Vec<Value> {
    let events = lines.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    events.filter(|event| event["event"] == kind).collect()
}

#[track_caller]
fn assert_verdict(lines: &str, flaw: Flaw) {
    let finished = events_of_kind(lines, "solution_finished");
    let verdicts: Vec<_> = finished.iter().map(|event| &event["verdict"]).collect();
    assert_eq!(verdicts, [flaw.verdict()], "{lines}");
}

#[track_caller]
fn assert_gives(output: &Output, flaw: Flaw) {
    assert_verdict(&output.stdout, flaw);
    assert_eq!(output.code, Some(exit_code(flaw)), "{}", output.stdout);
}

impl Trial<'_> {
    fn events(&self, command: &str) -> Output {
        self.workspace.judge(&format!("{command} --format jsonl"))
    }

    /// The first run fills the cache, and the second has to say the same from it.
    fn test(&self) {
        let flaw = self.scenario.flaw;
        let [cold, warm] = [(); 2].map(|()| self.workspace.test("p").exits(exit_code(flaw)));
        let verdicts = |output: &Output| -> Vec<_> {
            output.rows().into_iter().map(|row| (row.case, row.verdict)).collect()
        };
        assert_eq!(verdicts(&cold), verdicts(&warm));

        let failures: Vec<_> = cold.rows().into_iter().filter(|row| row.verdict != "AC").collect();
        let failed: Vec<_> = failures.iter().map(|row| row.verdict.as_str()).collect();
        let expected = if flaw == Flaw::None { vec![] } else { vec![flaw.verdict()] };
        assert_eq!(failed, expected, "{failures:#?}");

        if self.scenario.has_subtasks && flaw != Flaw::SyntaxError {
            let score = if flaw == Flaw::None { 100 } else { 30 };
            for output in [cold, warm] {
                assert_eq!(output.json()["scores"][0]["score"], score, "{}", output.stdout);
            }
        }
    }

    fn watch(&self) {
        let mut watch = self.workspace.start("watch p --format jsonl");
        assert_verdict(&watch.wait_for("solution_finished"), self.scenario.flaw);
        watch.signal(Signal::Interrupt);
    }

    /// The panel gives the same verdict, and can show every case.
    fn panel(&self) {
        let (server, page) = page::start(&self.workspace, "p");
        let state = eventually("a verdict", || {
            Some(page.state()).filter(|state| state["current"]["round"]["verdict"].is_string())
        });
        assert_eq!(state["current"]["round"]["verdict"], self.scenario.flaw.verdict(), "{state}");
        for row in state["current"]["cases"].as_array().unwrap() {
            assert_eq!(page.case(row[0].as_str().unwrap())["result"]["verdict"], row[1]);
        }
        server.signal(Signal::Interrupt);
    }

    /// `judge run` shows an output and does not check it. It has no limits, except in a dialogue.
    fn run(&self) {
        let Scenario { flaw, judging, .. } = *self.scenario;
        if matches!(flaw, Flaw::EndlessLoop | Flaw::Greed) && judging != Judging::Interactor {
            return;
        }
        let case = self.scenario.layout().second_case;
        let run = self.workspace.judge(&format!("run p --case {case}"));
        let prefix = self.scenario.prefix();
        match (flaw, judging) {
            (_, Judging::Interactor) => _ = run.exits(exit_code(flaw)),
            (Flaw::None, _) => assert_eq!(run.exits(0).stdout, format!("{prefix}16\n")),
            (Flaw::WrongAnswer, _) => assert_eq!(run.exits(0).stdout, format!("{prefix}1\n")),
            _ => assert!(run.code != Some(0) && run.stdout.is_empty(), "{run:?}"),
        }
    }

    /// A profile gives no verdict. Any program that builds gets one, however it ends.
    fn profile(&self) {
        let code = match (self.scenario.language, self.scenario.flaw) {
            _ if !cfg!(target_os = "linux") => return,
            (Language::Java, _) => 2,
            (_, Flaw::SyntaxError) => 1,
            _ => 0,
        };
        let case = self.scenario.layout().second_case;
        self.workspace.judge(&format!("profile p --case {case} --time 0.3")).exits(code);
    }

    /// A reading of the statement may be wrong, so it judges no input until the user has saved it.
    fn verify(&self) {
        if self.scenario.has_statement {
            self.workspace.judge("verify p").never_says("inputs valid");
            return;
        }
        let output = self.workspace.judge("verify p").exits(0).says("inputs valid");
        if self.scenario.layout().example.is_some() {
            output.says(&format!("): {}", self.scenario.flaw.verdict()));
        }
    }

    fn submit(&self) {
        assert_gives(&self.events("submit p --dry-run"), self.scenario.flaw);
    }

    /// A copy of the problem is judged as the original is, and has nothing in the cache. So it
    /// costs no more to build it as the judge does.
    fn import(&self) {
        self.workspace.judge("import problems/p --as copy").exits(0);
        self.scenario.write_solution(&self.workspace, "copy", self.scenario.flaw);
        assert_gives(&self.events("test copy --as-judge"), self.scenario.flaw);
    }

    /// Outside any workspace, a solution beside the problem's files is judged as it is inside one.
    fn loose(&self) {
        if self.scenario.format != Format::Own {
            return;
        }
        let read = |path: String| std::fs::read(self.workspace.path(path)).unwrap();
        for name in self.workspace.files("problems/p") {
            self.workspace.write(format!("../loose/{name}"), read(format!("problems/p/{name}")));
        }
        let name = format!("p.{}", self.scenario.language.extension());
        self.workspace.write(format!("../loose/{name}"), read(format!("solutions/{name}")));
        for command in ["test", "submit --dry-run", "stress --runs 40 --seed 1"] {
            assert_gives(
                &self.events(&format!("-C ../loose {command} {name}")),
                self.scenario.flaw,
            );
        }
    }

    /// The case that a search saves has to fail under `judge test`, and to pass once that is mended.
    fn stress(&self) {
        let flaw = self.scenario.flaw;
        assert_gives(&self.events("stress p --runs 40 --seed 1"), flaw);
        if matches!(flaw, Flaw::None | Flaw::SyntaxError) {
            assert_gives(&self.events("stress p --max --runs 3 --seed 1"), flaw);
            return;
        }
        assert_gives(&self.events("test p --case stress-1"), flaw);
        self.scenario.write_solution(&self.workspace, "p", Flaw::None);
        assert_gives(&self.events("test p --case stress-1"), Flaw::None);
        self.scenario.write_solution(&self.workspace, "p", flaw);
    }

    /// Only a run that ends well gives an answer, and the solution then passes that case.
    fn add(&self) {
        let Scenario { flaw, judging, .. } = *self.scenario;
        if judging == Judging::Interactor {
            return;
        }
        let added = self.workspace.judge_reading("add p mine --from-solution", "9\n");
        if matches!(flaw, Flaw::None | Flaw::WrongAnswer) {
            added.exits(0);
            assert_gives(&self.events("test p --case mine"), Flaw::None);
        } else {
            added.exits(1);
            assert!(!self.workspace.path("problems/p/mine.in").exists());
        }
    }
}
