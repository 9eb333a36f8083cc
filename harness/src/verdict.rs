//! The verdicts, and the rules that turn a measured run into one. Nothing here has side effects.

use std::fmt;
use std::time::Duration;

use serde::Serialize;

use crate::message::Diagnostic;
use crate::process::{Crash, Exit, Limits, Run, Stop, Usage};
use crate::units::{Bytes, time};

/// Only lines of stderr that are shorter than this are searched for [`Signs`], since matching a
/// glob can take time quadratic in the line's length.
const SIGN_LINE_LIMIT: usize = 2000;

/// What is said of a program that lost a thread, in words that can follow the program's name.
pub const DEAD_THREAD: &str = "crashed in a thread, although it exited with code 0";

/// How a solution did on a case, or on a whole problem.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Verdict {
    Accepted,
    /// The output earned only a part of the full score.
    PartlyCorrect,
    WrongAnswer,
    TimeLimit,
    MemoryLimit,
    OutputLimit,
    RuntimeError,
    CompileError,
    /// The problem's own files or the harness failed.
    JudgeError,
    /// The run was in order, but nothing could say whether its output is right.
    Unchecked,
}

impl Verdict {
    /// Every verdict, in the order in which a summary lists them.
    pub const ALL: [Self; 10] = [
        Self::Accepted,
        Self::WrongAnswer,
        Self::TimeLimit,
        Self::MemoryLimit,
        Self::OutputLimit,
        Self::RuntimeError,
        Self::CompileError,
        Self::JudgeError,
        Self::Unchecked,
        Self::PartlyCorrect,
    ];

    /// Whether the output was found valid, whatever it then scored.
    pub fn is_valid(self) -> bool {
        matches!(self, Self::Accepted | Self::PartlyCorrect)
    }

    /// Whether the verdict is short of a real failure. Any other failure is reported before it.
    pub fn is_mild(self) -> bool {
        matches!(self, Self::PartlyCorrect | Self::Unchecked)
    }

    /// Whether a build with run-time checks might explain the verdict.
    pub fn may_have_cause(self) -> bool {
        matches!(self, Self::WrongAnswer | Self::RuntimeError)
    }

    /// The exit status that the verdict calls for. `UNCHECKED` fails unless it is allowed.
    pub fn status(self, allow_unchecked: bool) -> Status {
        match self {
            Self::Accepted => Status::Passed,
            Self::Unchecked if allow_unchecked => Status::Passed,
            Self::JudgeError => Status::Broken,
            _ => Status::Failed,
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let abbreviation = match self {
            Self::Accepted => "AC",
            Self::PartlyCorrect => "PC",
            Self::WrongAnswer => "WA",
            Self::TimeLimit => "TLE",
            Self::MemoryLimit => "MLE",
            Self::OutputLimit => "OLE",
            Self::RuntimeError => "RE",
            Self::CompileError => "CE",
            Self::JudgeError => "JE",
            Self::Unchecked => "UNCHECKED",
        };
        f.pad(abbreviation)
    }
}

impl Serialize for Verdict {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// How a command ended, as its exit code. The greatest of several stands for them all.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Passed = 0,
    Failed = 1,
    /// Something failed that is not the solution's fault.
    Broken = 2,
    Interrupted = 130,
}

/// A verdict and its reason.
#[derive(Clone, Debug, PartialEq)]
pub struct Ruling {
    pub verdict: Verdict,
    pub message: Diagnostic,
    /// The checker's score, if it gave one. This is a share from 0 to 1 or, where there is no full
    /// score, the number itself.
    pub score: Option<f64>,
}

impl Ruling {
    /// A ruling that has no score.
    pub fn new(verdict: Verdict, message: impl Into<Diagnostic>) -> Self {
        Self { verdict, message: message.into(), score: None }
    }

    pub fn is_accepted(&self) -> bool {
        self.verdict == Verdict::Accepted
    }
}

/// What a language's runtime prints on stderr when a program dies. Each is a glob for a whole line,
/// so that a traceback which only quotes such words from the source does not match.
#[derive(Clone, Debug, Default, Serialize)]
pub struct Signs {
    /// Lines that report an uncaught exception, whose exit code may be that of an ordinary
    /// rejection.
    pub crash_signs: Vec<String>,
    /// Lines that report a failed allocation.
    pub memory_signs: Vec<String>,
    /// Lines that report a stack overflow.
    pub stack_signs: Vec<String>,
    /// Lines that report the death of a thread, after which the program may still exit with 0.
    pub thread_signs: Vec<String>,
}

impl Signs {
    /// Adds the signs of `other` to these.
    pub fn extend(&mut self, other: &Self) {
        self.crash_signs.extend_from_slice(&other.crash_signs);
        self.memory_signs.extend_from_slice(&other.memory_signs);
        self.stack_signs.extend_from_slice(&other.stack_signs);
        self.thread_signs.extend_from_slice(&other.thread_signs);
    }

    /// Whether the run's stderr reports an uncaught exception.
    pub fn reports_crash(&self, run: &Run) -> bool {
        last_line_with(run, &self.crash_signs).is_some()
    }

    /// Whether the run exited with 0 although one of its threads had died.
    pub fn reports_dead_thread(&self, run: &Run) -> bool {
        run.succeeded() && last_line_with(run, &self.thread_signs).is_some()
    }

    /// Whether one of `signs` names the error that ended the run. An error that the program
    /// survived, and which so came before the report of the crash, does not count.
    fn end_with(&self, run: &Run, signs: &[String]) -> bool {
        let Some(error_line) = last_line_with(run, signs) else { return false };
        last_line_with(run, &self.crash_signs).is_none_or(|crash_line| error_line >= crash_line)
    }
}

/// What a solution may use on one case.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Allowance {
    pub time: Duration,
    pub memory: Bytes,
    pub output: Bytes,
}

impl Allowance {
    /// The limits at which a run is killed. They are looser, so that a near miss can be measured.
    pub fn limits(&self) -> Limits {
        Limits::for_solution(self.time, self.memory, self.output)
    }
}

/// Says why a run fails whatever it printed, or returns `None` if it kept to its limits and ended
/// well. `output` is how much it wrote.
///
/// The first row that applies decides. A limit outranks the crash that it causes: a program that is
/// killed for its memory also dies of a signal.
pub fn failure(run: &Run, output: Bytes, allowed: &Allowance, signs: &Signs) -> Option<Ruling> {
    let Usage { cpu, wall, memory } = run.usage;
    let verb = if run.stopped.is_some() { "stopped at" } else { "used" };
    let ruling = match run.stopped {
        _ if overflowed_stack(run, allowed, signs) => stack_overflow(),
        _ if memory > allowed.memory => {
            let cause = format!("{verb} {memory} of memory; the limit is {}", allowed.memory);
            Ruling::new(Verdict::MemoryLimit, cause)
        }
        _ if output > allowed.output || run.exit == Exit::Crash(Crash::FileTooLarge) => {
            let cause = format!("wrote more than the output_limit of {}", allowed.output);
            Ruling::new(Verdict::OutputLimit, cause)
        }
        _ if cpu > allowed.time => {
            let limit = time(allowed.time);
            let cause = format!("{verb} {} of CPU time; the limit is {limit}", time(cpu));
            Ruling::new(Verdict::TimeLimit, cause)
        }
        Some(Stop::Starved) => {
            let cpu = time(cpu);
            let wall = time(wall);
            let cause = format!("got only {cpu} of CPU time in {wall}: the machine is too busy");
            Ruling::new(Verdict::JudgeError, cause)
        }
        Some(Stop::EndlessDialogue) => {
            let cause = format!("the dialogue was still going on after {}", time(wall));
            let help = "if the interactor needs that long, raise `helper_time_limit`";
            Ruling::new(Verdict::TimeLimit, Diagnostic::new(cause).help(help))
        }
        Some(_) => {
            let cpu = time(cpu);
            let wall = time(wall);
            let cause = format!("idle: stopped after {wall}, having used {cpu} of CPU time");
            Ruling::new(Verdict::TimeLimit, cause)
        }
        None if run.succeeded() => return None,
        None if signs.end_with(run, &signs.memory_signs) => failed_allocation(allowed),
        None => Ruling::new(Verdict::RuntimeError, run.exit.to_string()),
    };
    Some(ruling)
}

/// The ruling that replaces the verdict `on_output`, if one of the run's threads died.
///
/// A judge sees only the exit code 0 and the output, so a valid output stands whatever is on stderr.
/// Any other output is the result of the thread's death, which is reported as the main thread's is.
pub fn thread_failure(
    run: &Run,
    on_output: Verdict,
    allowed: &Allowance,
    signs: &Signs,
) -> Option<Ruling> {
    let may_be_replaced = matches!(on_output, Verdict::WrongAnswer | Verdict::Unchecked);
    if !may_be_replaced || !signs.reports_dead_thread(run) {
        return None;
    }
    let ruling = if signs.end_with(run, &signs.stack_signs) {
        stack_overflow()
    } else if signs.end_with(run, &signs.memory_signs) {
        failed_allocation(allowed)
    } else {
        Ruling::new(Verdict::RuntimeError, DEAD_THREAD)
    };
    Some(ruling)
}

fn stack_overflow() -> Ruling {
    Ruling::new(Verdict::RuntimeError, "stack overflow: the recursion is endless or too deep")
}

fn failed_allocation(allowed: &Allowance) -> Ruling {
    let limit = allowed.memory;
    let cause = format!("asked for more memory than it could get; the limit is {limit}");
    Ruling::new(Verdict::MemoryLimit, cause)
}

/// Whether other programs running beside it may be all that made this run too slow.
pub fn may_be_due_to_load(run: &Run, allowed: &Allowance) -> bool {
    match run.stopped {
        None => run.usage.cpu > allowed.time,
        Some(stop) => stop == Stop::Starved,
    }
}

/// Whether another build of the same program might have fared otherwise: the run exceeded
/// or came near its limit on time or memory, or ran out of stack.
pub fn depends_on_efficiency(run: &Run, allowed: &Allowance, signs: &Signs) -> bool {
    /// A figure above this share of its limit is one that the user will act on, and one that
    /// another build could take past the limit.
    const NEAR: f64 = 0.5;
    let has_failed_to_allocate = !run.succeeded() && signs.end_with(run, &signs.memory_signs);
    run.usage.cpu > allowed.time.mul_f64(NEAR)
        || run.usage.memory.0 as f64 > allowed.memory.0 as f64 * NEAR
        || has_failed_to_allocate
        || overflowed_stack(run, allowed, signs)
}

/// Whether a run with this verdict failed for lack of time, memory or stack.
pub fn ran_out_of_resources(
    verdict: Verdict,
    run: &Run,
    allowed: &Allowance,
    signs: &Signs,
) -> bool {
    // The address sanitizer catches the overflow, and exits as it does after any other error.
    let has_sanitizer_overflowed =
        memchr::memmem::find(&run.stderr, b"AddressSanitizer: stack-overflow").is_some();
    matches!(verdict, Verdict::TimeLimit | Verdict::MemoryLimit)
        || run.ran_out_of_time()
        || has_sanitizer_overflowed
        || overflowed_stack(run, allowed, signs)
}

/// Whether the run died of a stack overflow, as the system, the stack's size or the runtime shows.
fn overflowed_stack(run: &Run, allowed: &Allowance, signs: &Signs) -> bool {
    if run.exit == Exit::Crash(Crash::StackOverflow) {
        return true;
    }
    let may_have_run_out_of_memory =
        run.exit == Exit::Crash(Crash::InvalidMemoryAccess) || run.stopped == Some(Stop::Memory);
    let was_mostly_stack = run.stack.0 > allowed.memory.0 / 2;
    if may_have_run_out_of_memory && was_mostly_stack {
        return true;
    }
    let failed_by_itself = run.stopped.is_none() && !run.succeeded();
    failed_by_itself && signs.end_with(run, &signs.stack_signs)
}

/// The index of the last line of the run's stderr that matches one of `signs`. A sign that starts
/// with `!` takes the lines that it matches away from the others.
fn last_line_with(run: &Run, signs: &[String]) -> Option<usize> {
    let mut wanted = Vec::new();
    let mut excluded = Vec::new();
    for sign in signs {
        match sign.strip_prefix('!') {
            Some(exception) => excluded.extend(glob::Pattern::new(exception)),
            None => wanted.extend(glob::Pattern::new(sign)),
        }
    }
    let stderr = String::from_utf8_lossy(&run.stderr);
    let mut last = None;
    for (index, line) in stderr.lines().enumerate() {
        let is_among = |globs: &[glob::Pattern]| globs.iter().any(|glob| glob.matches(line));
        if line.len() < SIGN_LINE_LIMIT && is_among(&wanted) && !is_among(&excluded) {
            last = Some(index);
        }
    }
    last
}

#[cfg(test)]
mod tests {
    use super::{Verdict::*, *};

    const ALLOWED: Allowance =
        Allowance { time: Duration::from_secs(1), memory: Bytes::mib(100), output: Bytes::mib(1) };
    const KILLED: Exit = Exit::Crash(Crash::Other(9));
    const FAULT: Exit = Exit::Crash(Crash::InvalidMemoryAccess);

    #[test]
    fn a_limit_outranks_the_crash_that_it_causes() {
        let signs = Signs {
            memory_signs: vec!["no memory".into()],
            stack_signs: vec!["too deep".into()],
            ..Signs::default()
        };
        #[rustfmt::skip]
        let table = [
            // exit, stopped, CPU ms, memory MiB, stack MiB, output MiB, stderr
            (Exit::Code(0), None,                1000, 100, 99, 1, "",          None),
            (Exit::Code(0), None,                0,    0,   0,  0, "no memory", None),
            (Exit::Code(0), None,                1001, 0,   0,  0, "",          Some(TimeLimit)),
            (Exit::Code(0), None,                1001, 0,   0,  2, "",          Some(OutputLimit)),
            (Exit::Code(0), None,                1001, 101, 0,  2, "",          Some(MemoryLimit)),
            (Exit::Code(3), None,                0,    0,   0,  0, "",          Some(RuntimeError)),
            (Exit::Code(3), None,                1001, 0,   0,  0, "",          Some(TimeLimit)),
            (Exit::Code(1), None,                0,    0,   0,  0, "no memory", Some(MemoryLimit)),
            (Exit::Code(1), None,                1001, 101, 0,  0, "too deep",  Some(RuntimeError)),
            (FAULT,         None,                0,    101, 10, 0, "",          Some(MemoryLimit)),
            (FAULT,         None,                0,    101, 99, 0, "",          Some(RuntimeError)),
            (KILLED,        Some(Stop::Memory),  0,    120, 99, 0, "",          Some(RuntimeError)),
            (KILLED,        Some(Stop::Memory),  0,    120, 1,  0, "",          Some(MemoryLimit)),
            (KILLED,        Some(Stop::Cpu),     1500, 0,   0,  0, "too deep",  Some(TimeLimit)),
            (KILLED,        Some(Stop::Wall),    0,    0,   0,  0, "",          Some(TimeLimit)),
            (KILLED,        Some(Stop::Starved), 10,   0,   0,  0, "",          Some(JudgeError)),
            (Exit::Crash(Crash::FileTooLarge), None, 0, 0,  0,  0, "",          Some(OutputLimit)),
        ];
        for row @ (exit, stopped, cpu, memory, stack, output, stderr, expected) in table {
            let usage = Usage {
                cpu: Duration::from_millis(cpu),
                memory: Bytes::mib(memory),
                ..Usage::default()
            };
            let run = Run {
                usage,
                stack: Bytes::mib(stack),
                stderr: stderr.into(),
                ..Run::ended(exit, stopped)
            };
            let ruling = failure(&run, Bytes::mib(output), &ALLOWED, &signs);
            assert_eq!(ruling.map(|ruling| ruling.verdict), expected, "{row:?}");
        }
    }

    #[test]
    fn a_dead_thread_explains_only_an_output_that_is_not_valid() {
        let signs = Signs {
            crash_signs: vec!["* died".into()],
            memory_signs: vec!["no memory".into()],
            stack_signs: vec!["too deep".into()],
            thread_signs: vec!["* died".into(), "!main died".into()],
        };
        #[rustfmt::skip]
        let table = [
            // The verdict on the output, stderr, and the verdict that replaces the first.
            (WrongAnswer,   "a died",                    Some(RuntimeError)),
            (WrongAnswer,   "a died\nno memory",         Some(MemoryLimit)),
            (WrongAnswer,   "no memory\na died",         Some(RuntimeError)),
            (WrongAnswer,   "a died\ntoo deep",          Some(RuntimeError)),
            (Unchecked,     "a died",                    Some(RuntimeError)),
            (WrongAnswer,   "no memory",                 None),
            (WrongAnswer,   "main died",                 None),
            (Accepted,      "a died\nno memory",         None),
            (PartlyCorrect, "a died",                    None),
            (JudgeError,    "a died",                    None),
        ];
        for row @ (on_output, stderr, expected) in table {
            let run = Run { stderr: stderr.into(), ..Run::ended(Exit::Code(0), None) };
            let ruling = thread_failure(&run, on_output, &ALLOWED, &signs);
            assert_eq!(ruling.map(|ruling| ruling.verdict), expected, "{row:?}");
        }
    }
}
