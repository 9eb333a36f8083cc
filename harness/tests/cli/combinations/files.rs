//! Writes a scenario's workspace.

use super::scenario::{Encoding, Flaw, Judging, Language, Scenario};
use crate::support::Workspace;

/// With the problem's own two, these are enough cases for a solution to be linked statically.
const FURTHER_CASES: usize = 150;

const STATEMENT: &str = "## Constraints\n- $1 ≤ n ≤ 9$\n\n## Input\n$n$\n";

impl Encoding {
    fn apply(self, text: &str) -> Vec<u8> {
        match self {
            Self::Plain => text.into(),
            Self::Crlf => text.replace('\n', "\r\n").into(),
            Self::ByteOrderMark => format!("\u{feff}{text}").into(),
            Self::Utf16 => {
                let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
                marked.encode_utf16().flat_map(u16::to_le_bytes).collect()
            }
            Self::NoFinalNewline => text.trim_end().into(),
        }
    }

    /// The nearest encoding that a language's own compiler reads.
    fn for_source(self, language: Language) -> Self {
        match (self, language) {
            (Self::Utf16, _) | (Self::ByteOrderMark, Language::Java) => Self::Crlf,
            _ => self,
        }
    }
}

impl Scenario {
    /// Writes all but the solution.
    pub fn write_problem(&self, workspace: &Workspace) {
        let layout = self.layout();
        let write = |name: &str, text: &str| {
            workspace.write(format!("problems/p/{name}"), self.encoding.apply(text));
        };
        let write_source = |name: &str, text: &str, language| {
            let encoding = self.encoding.for_source(language);
            workspace.write(format!("problems/p/{name}"), encoding.apply(text));
        };

        write("problem.toml", &(self.settings() + &layout.settings));
        if self.has_statement {
            write("statement.md", STATEMENT);
        }
        for (name, text) in &layout.descriptions {
            write(name, text);
        }
        for ([input, answer], number) in layout.cases.into_iter().zip([3, 8]) {
            write(input, &format!("{number}\n"));
            write(answer, &format!("{}\n", 2 * number));
        }
        if self.has_many_cases {
            for number in 0..FURTHER_CASES {
                write(&format!("more/{number}x.in"), "5\n");
                write(&format!("more/{number}x.out"), "10\n");
            }
        }

        let helpers = self.helper_language;
        write_source(&format!("brute.{}", helpers.extension()), &self.brute_force(), helpers);
        match self.judging {
            Judging::Comparison => {}
            Judging::Checker => write_source(&layout.helper, &self.checker(), helpers),
            Judging::Interactor => write_source(&layout.helper, &self.interactor(), helpers),
        }
        if self.has_grader {
            let name = format!("grader.{}", self.language.extension());
            write_source(&name, &self.grader(), self.language);
        }
        if let Some(example) = &layout.example {
            write_source(example, &self.solution(self.flaw), self.language);
        }
    }

    pub fn write_solution(&self, workspace: &Workspace, id: &str, flaw: Flaw) {
        let path = format!("solutions/{id}.{}", self.language.extension());
        workspace.write(path, self.encoding.for_source(self.language).apply(&self.solution(flaw)));
    }

    fn settings(&self) -> String {
        // Only a solution that never ends has a limit that it could come near.
        let time_limit = if self.flaw == Flaw::EndlessLoop { 1 } else { 10 };
        let shape = if self.has_statement { "" } else { "input = 'n: 1..=9'" };
        format!(
            "time_limit = {time_limit}\nmemory_limit = 128\n{shape}\n\
             url = 'https://codeforces.com/contest/1/problem/A'\n\
             grader = {}\nsandbox = {}\ndiagnose = false\n",
            self.has_grader, self.is_sandboxed
        )
    }
}
