use std::fs::File;
use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::{build_or_report, choose};
use crate::cache::Cache;
use crate::compile::BuildSpec;
use crate::judge::schedule::{KeptOutputs, load_one};
use crate::judge::{Data, Preview, answer};
use crate::message::{fault, path_text};
use crate::report::failure::Failure;
use crate::report::{self, escape, shown};
use crate::sys;
use crate::verdict::{Status, Verdict};
use crate::workspace::HelperRole;
use crate::workspace::write::Overwrite;
use crate::workspace::write::pasted::{self, Pasted};
use crate::workspace::write::{CaseFolder, CaseName, Content, NewCase, add_case};
use crate::workspace::{Entry, Problem, Workspace};

/// Add a case, from files or pasted
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge add ferry                                  paste the input, then the answer
  judge add ferry big --input big.txt --brute
  python3 gen.py | judge add ferry --output expected.txt

If no answer is given, it comes from the problem's brute.* where there is one.")]
pub struct Args {
    /// The problem [default: the one you are in, or saved last]
    id: Option<String>,
    /// The case's name [default: the next free number]
    name: Option<String>,
    /// The input [default: stdin]
    #[arg(long, value_name = "FILE")]
    input: Option<PathBuf>,
    /// The answer; `-` is stdin
    #[arg(long, value_name = "FILE", group = "answer")]
    output: Option<PathBuf>,
    /// Take the answer from the problem's brute.*
    #[arg(long, group = "answer")]
    brute: bool,
    /// Take the solution's own output as the answer
    #[arg(long, group = "answer")]
    from_solution: bool,
    /// Add the input alone
    #[arg(long, group = "answer")]
    no_answer: bool,
    /// Take the test that failed within that case, as the last report named it
    #[arg(long, value_name = "CASE", conflicts_with = "input", allow_hyphen_values = true)]
    failing_test: Option<String>,
    /// Replace a case of that name
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(mut self, context: &super::Context) -> Result<Status> {
        let (workspace, mut pasted) = (context.workspace()?, Pasted::default());
        let problem = workspace.load(&choose(&workspace, self.id.as_deref())?)?;
        self.find_failing_test(&workspace, &problem)?;
        let status = self.add(context, &workspace, &problem, &mut pasted);
        if !matches!(status, Ok(Status::Passed)) {
            for (what, rescued) in pasted.rescue(workspace.root()) {
                report::note(report::rescued(what, &rescued));
            }
        }
        status
    }

    /// Turns `--failing-test` into the files that hold it.
    fn find_failing_test(&mut self, workspace: &Workspace, problem: &Problem) -> Result<()> {
        let Some(case) = &self.failing_test else { return Ok(()) };
        let found = problem
            .solutions
            .iter()
            .find_map(|solution| KeptOutputs::subtest(workspace.root(), &solution.path, case));
        let (input, answer) = found.ok_or_else(|| {
            fault(
                format!("no failing test is known within the case `{case}`"),
                "use this after a report that says \"test K of T\", or paste the test",
            )
        })?;
        self.input = Some(workspace.root().absolute().join(input));
        if self.output.is_none() && !self.brute && !self.from_solution && !self.no_answer {
            self.output = answer.map(|answer| workspace.root().absolute().join(answer));
            if self.output.is_some() {
                report::note(
                    "the answer is cut from the case's, so it holds only if the tests are independent",
                );
            }
        }
        Ok(())
    }

    fn add(
        &self,
        context: &super::Context,
        workspace: &Workspace,
        problem: &Problem,
        pasted: &mut Pasted,
    ) -> Result<Status> {
        let cache = Cache::open(workspace.root())?;
        let name = self.name.as_deref().map_or(CaseName::Numbered(""), |name| CaseName::Given {
            name,
            overwrite: Overwrite::if_forced(self.force),
        });
        // A mistake should come out before the user has pasted anything.
        CaseFolder::of(problem)?.choose(name)?;
        let brute = problem.helper(HelperRole::Brute)?;
        if self.brute && brute.is_none() {
            return Err(fault(
                format!("there is no brute.* in {}", path_text(&problem.folder)),
                "write one, or give the answer with --output",
            ));
        }
        let mut read =
            |file: Option<&Path>, what, remark: &str| match file.filter(|file| *file != "-") {
                Some(file) => pasted::read_given(&cache, &workspace.location.start.join(file)),
                None => {
                    if io::stdin().is_terminal() {
                        report::note(format!(
                            "paste the {what}{remark}, then press Ctrl-D on an empty line"
                        ));
                    }
                    pasted.read(&cache, what)
                }
            };
        let is_empty = |file: &File| file.metadata().is_ok_and(|file| file.len() == 0);
        let input = read(self.input.as_deref(), "input", "")?;
        if is_empty(&input) && self.input.is_none() {
            return Err(fault(
                "the input is empty, so nothing was added",
                format!("if that is the case you want, use --input {}", sys::EMPTY_FILE),
            ));
        }

        let answer = if self.from_solution {
            let Some(output) = solution_output(context, workspace, &problem.entry, &input)? else {
                return Ok(Status::Failed);
            };
            Some(output)
        } else if self.no_answer {
            None
        } else {
            let is_asked = !self.brute && (self.output.is_some() || io::stdin().is_terminal());
            let remark =
                if brute.is_some() { " (or nothing, to use the brute force's)" } else { "" };
            let given =
                is_asked.then(|| read(self.output.as_deref(), "answer", remark)).transpose()?;
            match (given.filter(|given| self.output.is_some() || !is_empty(given)), &brute) {
                (None, Some(brute)) => {
                    let session = context.session(workspace, None)?;
                    Some(
                        answer::from_brute(&session, problem, brute, &input)
                            .context("nothing was added")?,
                    )
                }
                (given, _) => given,
            }
        };
        let new = NewCase {
            input: Content::Open(input),
            answer: answer.map(Content::Open),
            is_for_timing: false,
        };
        let case = add_case(&cache, problem, name, new)?;
        let answer = case.answer.map_or("no answer".into(), shown);
        report::print(format!(
            "added case {}: {}, {answer}",
            escape(&case.name),
            shown(&case.input)
        ))?;
        Ok(Status::Passed)
    }
}

/// `None` if the run failed, which has then been reported.
fn solution_output(
    context: &super::Context,
    workspace: &Workspace,
    entry: &Entry,
    input: &File,
) -> Result<Option<File>> {
    let session = context.session(workspace, None)?;
    let problem = &load_one(&session, workspace, entry)?;
    let solution = problem.only_solution()?;
    let Some(program) = build_or_report(&session, solution, &BuildSpec::default())? else {
        return Ok(None);
    };
    let outcome = answer::from_solution(&session, problem, &program, input)?;
    let (Verdict::Unchecked, Some(output)) = (outcome.verdict, &outcome.output) else {
        report::print(Failure::of_outcome(&problem.id, &outcome))?;
        report::note("the solution gave no output that could be an answer, so nothing was added");
        return Ok(None);
    };
    report::print(report::unchecked_output(&Preview::of(Data::Open(output))?))?;
    Ok(outcome.output)
}
