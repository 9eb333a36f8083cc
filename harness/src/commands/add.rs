use std::io::{self, IsTerminal, Read};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::build_or_report;
use crate::build::BuildSpec;
use crate::judge::{Data, Session, answer};
use crate::message::{At, fault};
use crate::process::Cancel;
use crate::report::failure::Failure;
use crate::report::{self, escape, shown};
use crate::sys;
use crate::verdict::{Status, Verdict};
use crate::workspace::write::NewCase;
use crate::workspace::{Problem, Workspace};

/// A terminal drops, without a word, what is pasted beyond this on one line.
const LONGEST_PASTED_LINE: usize = 4095;

/// Add a case, from files or pasted
#[derive(clap::Args)]
#[command(after_help = "\
Examples:
  judge add ferry                                  paste the input, then the answer
  judge add ferry big --input big.txt --brute
  python3 gen.py | judge add ferry --output expected.txt

If no answer is given, it comes from the problem's brute.* where there is one.")]
pub struct Args {
    /// The problem
    id: String,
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
    /// Replace a case of that name
    #[arg(long)]
    force: bool,
}

impl Args {
    pub fn run(self) -> Result<Status> {
        let workspace = Workspace::open()?;
        let problem = workspace.problem(&self.id)?;
        let case = match &self.name {
            Some(name) => NewCase::named(&problem, name, self.force)?,
            None => NewCase::numbered(&problem, ""),
        };
        let brute = problem.helper("brute")?;
        if self.brute && brute.is_none() {
            return Err(fault(
                format!("there is no brute.* in {}", shown(&problem.folder)),
                "write one, or give the answer with --output",
            ));
        }
        let read = |file: Option<&Path>, what: &str| match file.filter(|file| *file != "-") {
            Some(file) => std::fs::read(workspace.location.start.join(file)).at(file),
            None => read_stdin(what),
        };
        let input = read(self.input.as_deref(), "input")?;
        if input.is_empty() && self.input.is_none() {
            return Err(fault(
                "the input is empty, so nothing was added",
                format!("if that is the case you want, use --input {}", sys::EMPTY_FILE),
            ));
        }

        let answer = if self.from_solution {
            let Some(output) = solution_output(&problem, &input)? else {
                return Ok(Status::Failed);
            };
            Some(output)
        } else if self.no_answer {
            None
        } else {
            let is_asked = !self.brute && (self.output.is_some() || io::stdin().is_terminal());
            let what = if brute.is_some() {
                "answer (or nothing, to use the brute force's)"
            } else {
                "answer"
            };
            let given = is_asked.then(|| read(self.output.as_deref(), what)).transpose()?;
            match (given.filter(|given| self.output.is_some() || !given.is_empty()), &brute) {
                (None, Some(brute)) => Some({
                    let session = Session::new(None, Cancel::default())?;
                    let answer = answer::from_brute(&session, &problem, brute, &input);
                    Data::Open(&answer.context("nothing was added")?).to_vec()?
                }),
                (given, _) => given,
            }
        };
        case.write(&input, answer.as_deref())?;
        let answer = answer.map_or("no answer".into(), |_| shown(&case.answer));
        report::print(format!(
            "added case {}: {}, {answer}",
            escape(&case.name),
            shown(&case.input)
        ))?;
        Ok(Status::Passed)
    }
}

fn read_stdin(what: &str) -> Result<Vec<u8>> {
    let is_pasted = io::stdin().is_terminal();
    if is_pasted {
        report::note(format!("paste the {what}, then press Ctrl-D on an empty line"));
    }
    let mut bytes = Vec::new();
    io::stdin().read_to_end(&mut bytes).context("cannot read stdin")?;
    if is_pasted && bytes.split(|&byte| byte == b'\n').any(|line| line.len() >= LONGEST_PASTED_LINE)
    {
        return Err(fault(
            "the terminal has cut a long line short",
            "save the text in a file, and use --input or --output",
        ));
    }
    Ok(bytes)
}

/// `None` if the run failed, which has then been reported.
fn solution_output(problem: &Problem, input: &[u8]) -> Result<Option<Vec<u8>>> {
    let (session, solution) = (Session::new(None, Cancel::default())?, problem.only_solution()?);
    let Some(program) = build_or_report(&session, solution, &BuildSpec::default())? else {
        return Ok(None);
    };
    let outcome = answer::from_solution(&session, problem, &program, input)?;
    let (Verdict::Unchecked, Some(output)) = (outcome.verdict, &outcome.output) else {
        report::print(Failure::of_outcome(&problem.id, &outcome))?;
        report::note("the solution gave no output that could be an answer, so nothing was added");
        return Ok(None);
    };
    let output = Data::Open(output).to_vec()?;
    report::print(report::unchecked_output(&output))?;
    Ok(Some(output))
}
