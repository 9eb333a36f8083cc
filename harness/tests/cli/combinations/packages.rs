//! Lays a scenario's problem out in each format. It always has two cases, of which the second shows
//! the flaw. With subtasks, they are worth 30 and 70 points.

use super::scenario::{Flaw, Format, Judging, Protocol, Scenario};

/// What a format decides about a problem's folder.
#[derive(Default)]
pub struct Layout {
    /// The input's and the answer's file, for each of the two cases.
    pub cases: [[&'static str; 2]; 2],
    /// The name by which the commands know the second case.
    pub second_case: &'static str,
    /// The files that describe the problem, with their contents.
    pub descriptions: Vec<(&'static str, String)>,
    /// What has to be said in `problem.toml`, besides what every scenario says there.
    pub settings: String,
    /// Where the checker or the interactor goes.
    pub helper: String,
    /// Where the solution goes as an example, from which the package expects its verdict.
    pub example: Option<String>,
}

const OWN_SUBTASKS: &str = "subtasks.easy = { points = 30, cases = ['*1'] }\n\
    subtasks.hard = { points = 70, cases = ['*2'] }\n";

impl Scenario {
    pub fn layout(&self) -> Layout {
        match self.format {
            Format::Own => self.own_layout(),
            Format::Kattis => self.kattis_layout(),
            Format::Polygon => self.polygon_layout(),
            Format::Cms => self.cms_layout(),
            Format::Dmoj => self.dmoj_layout(),
            Format::LibraryChecker => self.library_checker_layout(),
        }
    }

    fn helper_called(&self, stem: &str) -> String {
        format!("{stem}.{}", self.helper_language.extension())
    }

    fn with_subtasks<'a>(&self, text: &'a str) -> &'a str {
        if self.has_subtasks { text } else { "" }
    }

    /// An example is not built with the user's own grader, so it needs a whole program.
    fn example_in(&self, folder: &str) -> Option<String> {
        (!self.has_grader).then(|| format!("{folder}/Main.{}", self.language.extension()))
    }

    fn own_layout(&self) -> Layout {
        let protocol = match self.protocol {
            Protocol::Testlib => "",
            Protocol::Kattis => "protocol = 'kattis'\n",
            Protocol::Cms => "protocol = 'cms'\n",
        };
        let role = if self.judging == Judging::Interactor { "interactor" } else { "checker" };
        Layout {
            cases: [["1.in", "1.out"], ["2.in", "2.out"]],
            second_case: "2",
            settings: protocol.to_owned() + self.with_subtasks(OWN_SUBTASKS),
            helper: self.helper_called(role),
            ..Layout::default()
        }
    }

    fn kattis_layout(&self) -> Layout {
        let kind = if self.has_subtasks { "scoring" } else { "pass-fail" };
        let dialogue = if self.judging == Judging::Interactor { ", interactive" } else { "" };
        let problem = format!("problem_format_version: 2025-09\ntype: [{kind}{dialogue}]\n");
        let mut descriptions = vec![("problem.yaml", problem)];
        if self.has_subtasks {
            descriptions.push(("data/secret/easy/test_group.yaml", "max_score: 30\n".into()));
            descriptions.push(("data/secret/hard/test_group.yaml", "max_score: 70\n".into()));
        }
        let example = match self.flaw {
            Flaw::None => self.example_in("submissions/accepted"),
            Flaw::WrongAnswer => self.example_in("submissions/wrong_answer"),
            Flaw::Crash | Flaw::Greed => self.example_in("submissions/run_time_error"),
            Flaw::EndlessLoop => self.example_in("submissions/time_limit_exceeded"),
            Flaw::SyntaxError => None,
        };
        Layout {
            cases: [
                ["data/secret/easy/1.in", "data/secret/easy/1.ans"],
                ["data/secret/hard/2.in", "data/secret/hard/2.ans"],
            ],
            second_case: "secret/hard/2",
            descriptions,
            helper: self.helper_called("output_validator/validate"),
            example,
            ..Layout::default()
        }
    }

    fn polygon_layout(&self) -> Layout {
        let helper = self.helper_called("files/helper");
        let mut assets = match self.judging {
            Judging::Comparison => String::new(),
            Judging::Checker => format!("<checker><source path='{helper}'/></checker>"),
            Judging::Interactor => format!("<interactor><source path='{helper}'/></interactor>"),
        };
        let tag = match self.flaw {
            Flaw::None => Some("main"),
            Flaw::WrongAnswer => Some("wrong-answer"),
            Flaw::Crash => Some("rejected"),
            Flaw::EndlessLoop => Some("time-limit-exceeded"),
            Flaw::Greed => Some("memory-limit-exceeded"),
            Flaw::SyntaxError => None,
        };
        let example = tag.and(self.example_in("solutions"));
        if let (Some(tag), Some(path)) = (tag, &example) {
            assets += &format!(
                "<solutions><solution tag='{tag}'><source path='{path}'/></solution></solutions>"
            );
        }
        let easy = self.with_subtasks("group='easy' points='30'");
        let hard = self.with_subtasks("group='hard' points='70'");
        let problem = format!(
            "<problem><judging><testset name='tests'>\n\
             <time-limit>1000</time-limit><memory-limit>268435456</memory-limit>\n\
             <test-count>2</test-count><input-path-pattern>tests/%02d</input-path-pattern>\n\
             <answer-path-pattern>tests/%02d.a</answer-path-pattern>\n\
             <tests><test {easy}/><test {hard}/></tests>\n\
             </testset></judging><assets>{assets}</assets></problem>\n"
        );
        Layout {
            cases: [["tests/01", "tests/01.a"], ["tests/02", "tests/02.a"]],
            second_case: "*02",
            descriptions: vec![("problem.xml", problem)],
            helper,
            example,
            ..Layout::default()
        }
    }

    fn cms_layout(&self) -> Layout {
        let task =
            "name: p\ntime_limit: 1\nmemory_limit: 64\nn_input: 2\ninfile: ''\noutfile: ''\n";
        let mut descriptions = vec![("task.yaml", task.into())];
        if self.has_subtasks {
            descriptions.push(("gen/GEN", "#ST: 30\n3\n#ST: 70\n8\n".into()));
        }
        Layout {
            cases: [
                ["input/input0.txt", "output/output0.txt"],
                ["input/input1.txt", "output/output1.txt"],
            ],
            second_case: "1",
            descriptions,
            helper: self.helper_called("check/checker"),
            ..Layout::default()
        }
    }

    fn dmoj_layout(&self) -> Layout {
        let helper = self.helper_called("helper");
        let mut problem = match self.judging {
            Judging::Comparison => String::new(),
            Judging::Checker => {
                format!("checker: {{name: bridged, args: {{files: {helper}, type: testlib}}}}\n")
            }
            Judging::Interactor => format!("interactive: {{files: {helper}, type: testlib}}\n"),
        };
        problem += "test_cases:\n";
        for (name, points) in [("easy", 30), ("hard", 70)] {
            let case = format!("in: {name}.in, out: {name}.out");
            let content = if self.has_subtasks { format!("batched: [{{{case}}}]") } else { case };
            problem += &format!("- {{points: {points}, {content}}}\n");
        }
        Layout {
            cases: [["easy.in", "easy.out"], ["hard.in", "hard.out"]],
            second_case: "*hard",
            descriptions: vec![("init.yml", problem)],
            helper,
            ..Layout::default()
        }
    }

    fn library_checker_layout(&self) -> Layout {
        Layout {
            cases: [["in/case1.in", "out/case1.out"], ["in/case2.in", "out/case2.out"]],
            second_case: "*case2",
            descriptions: vec![("info.toml", "timelimit = 1.0\n".into())],
            settings: self.with_subtasks(OWN_SUBTASKS).into(),
            helper: "checker.cpp".into(),
            ..Layout::default()
        }
    }
}
