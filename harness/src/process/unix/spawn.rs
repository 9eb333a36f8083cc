//! Starts and reaps a launcher's programs, with raw POSIX calls.
//!
//! `std::process::Command` can neither report what a child used, nor start it without copying the
//! whole environment each time.

use std::convert::Infallible;
use std::ffi::{CStr, CString, OsStr, c_char};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::sandbox::{FileRules, SignalFilter, SyscallFilter};
use super::{Confinement, machine, os, rules_cache};
use crate::process::{Exit, Job, Reaped};
use crate::units::Bytes;

/// The exit code of a child that could not execute its program.
const NOT_EXECUTED: i32 = 127;
/// How far past a job's limit on CPU time the kernel's own limit is set. That one counts only whole
/// seconds, so it is a backstop to the sampling.
const CPU_BACKSTOP_SECONDS: u64 = 2;

/// The launcher's own environment, as `NAME=value` entries that are ready for `execve`.
static INHERITED_ENV: LazyLock<Vec<CString>> = LazyLock::new(|| {
    std::env::vars_os().filter_map(|(name, value)| env_entry(&name, &value).ok()).collect()
});

/// Sets up the calling process as a launcher of the given kind.
pub fn prepare_launcher(confinement: Confinement) -> io::Result<()> {
    if confinement != Confinement::None {
        SyscallFilter::new(confinement)?.enforce()?;
    }
    set_soft_limit(Resource::Core, 0)?;
    // SAFETY: this installs no handler. If SIGCHLD were left ignored, no child could be waited for.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    os::adopt_orphans();
    // The first call only takes note of the kills that came before this launcher.
    machine::has_killed_for_memory();
    Ok(())
}

/// Starts the job's program with the given stdin, stdout and stderr. If the program cannot be
/// executed, it is [`reap`] that returns the error.
pub fn start(job: &Job, streams: [BorrowedFd; 3]) -> io::Result<Pid> {
    let mut argv = Vec::with_capacity(job.argv.len());
    for word in &job.argv {
        argv.push(CString::new(word.as_bytes())?);
    }
    let mut job_env = Vec::with_capacity(job.env.len());
    for (name, value) in &job.env {
        job_env.push(env_entry(name, value)?);
    }
    let inherited_env = INHERITED_ENV.iter().filter(|entry| !is_overridden(entry, job));
    let mut file_rules = None;
    let mut signal_filter = None;
    if let Some(access) = &job.access {
        file_rules = Some(rules_cache::rules_for(access, job.limits.role)?);
        signal_filter = SignalFilter::if_needed()?;
    }
    let mut launch = Launch {
        argv: &null_terminated(argv.iter()),
        env: &null_terminated(inherited_env.chain(&job_env)),
        folder: &CString::new(job.folder.as_bytes())?,
        streams: streams.map(|stream| stream.as_raw_fd()),
        limits: [
            (Resource::Stack, job.limits.stack.0),
            (Resource::Fsize, job.limits.file_size.0),
            (Resource::Cpu, job.limits.cpu.as_secs() + CPU_BACKSTOP_SECONDS),
        ],
        file_rules: file_rules.as_deref(),
        signal_filter,
    };
    launch.fork()
}

/// Everything that a new process needs. It is laid out beforehand, because the child must not
/// allocate between `fork` and `execve`.
struct Launch<'a> {
    argv: &'a [*const c_char],
    env: &'a [*const c_char],
    folder: &'a CStr,
    /// The files that become stdin, stdout and stderr.
    streams: [RawFd; 3],
    limits: [(Resource, u64); 3],
    file_rules: Option<&'a FileRules>,
    signal_filter: Option<SignalFilter>,
}

impl Launch<'_> {
    /// Starts a child that becomes the program.
    ///
    /// `vfork` would be faster, but its child borrows our memory, and is then charged for the 5 MiB
    /// of this binary that we have used. A forked child starts without them.
    fn fork(&mut self) -> io::Result<Pid> {
        let error_pipe = ErrorPipe::shared()?;
        // SAFETY: the launcher has one thread, and the child only executes the program or exits.
        let pid = unsafe { os::fork() };
        if pid == 0 {
            // SAFETY: this is the new child, and it exits below.
            let Err(error) = unsafe { self.execute() };
            error_pipe.send(&error);
            // SAFETY: `_exit` runs none of the launcher's cleanup.
            unsafe { libc::_exit(NOT_EXECUTED) };
        }
        // A fork that fails returns -1, and there is no `Pid` for 0.
        Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)
    }

    /// Turns the calling process into the program, and so returns only if that fails. Nothing that
    /// this calls may allocate.
    ///
    /// # Safety
    /// The caller must be a newly forked child, and must exit if this returns.
    unsafe fn execute(&mut self) -> io::Result<Infallible> {
        os::die_with_parent();
        for (resource, amount) in self.limits {
            set_soft_limit(resource, amount)?;
        }
        if let Some(rules) = self.file_rules {
            rules.enforce()?;
        }
        // The filter forbids a change of group, so the group is made first.
        rustix::process::setpgid(None, None)?;
        if let Some(filter) = &mut self.signal_filter {
            filter.enforce()?;
        }
        // SAFETY: all of these are async-signal-safe, and the pointers are to live, terminated
        // data.
        unsafe {
            // We ignore these two signals, and the program would inherit that.
            libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            check(libc::chdir(self.folder.as_ptr()))?;
            let [stdin, stdout, stderr] = self.streams;
            check(libc::dup2(stdin, libc::STDIN_FILENO))?;
            check(libc::dup2(stdout, libc::STDOUT_FILENO))?;
            check(libc::dup2(stderr, libc::STDERR_FILENO))?;
            libc::execve(self.argv[0], self.argv.as_ptr(), self.env.as_ptr());
        }
        Err(io::Error::last_os_error())
    }
}

/// Carries an error to the launcher from a child that could not execute its program.
struct ErrorPipe {
    reader: PipeReader,
    writer: PipeWriter,
}

impl ErrorPipe {
    /// Returns the one pipe that all of this launcher's children use.
    fn shared() -> io::Result<&'static Self> {
        static PIPE: OnceLock<ErrorPipe> = OnceLock::new();
        if let Some(pipe) = PIPE.get() {
            return Ok(pipe);
        }
        let (reader, writer) = io::pipe()?;
        rustix::io::ioctl_fionbio(&reader, true)?;
        Ok(PIPE.get_or_init(|| Self { reader, writer }))
    }

    /// Writes the error's number. This allocates nothing.
    fn send(&self, error: &io::Error) {
        let number = error.raw_os_error().unwrap_or(libc::EINVAL);
        let _ = (&self.writer).write(&number.to_ne_bytes());
    }

    /// Returns the error that a child has sent, if there is one. This does not wait.
    fn receive(&self) -> Option<io::Error> {
        let mut number = [0; 4];
        (&self.reader).read_exact(&mut number).ok()?;
        Some(io::Error::from_raw_os_error(i32::from_ne_bytes(number)))
    }
}

/// Waits for a child to end, and returns what it used. Fails if it could not execute its program.
pub(in crate::process) fn reap(pid: Pid) -> io::Result<Reaped> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    check(unsafe { libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) })?;

    let exit = Exit::from(ExitStatus::from_raw(status));
    if exit == Exit::Code(NOT_EXECUTED)
        && let Some(error) = ErrorPipe::shared()?.receive()
    {
        return Err(io::Error::other(format!("cannot start the program: {error}")));
    }
    Ok(Reaped {
        exit,
        cpu: duration_of(usage.ru_utime) + duration_of(usage.ru_stime),
        peak_memory: Bytes(usage.ru_maxrss as u64 * os::MAX_RSS_UNIT),
    })
}

/// Sets a soft limit of the calling process, as far as the hard limit allows. This allocates
/// nothing.
pub fn set_soft_limit(resource: Resource, amount: u64) -> io::Result<()> {
    let maximum = getrlimit(resource).maximum;
    if resource == Resource::Stack && os::LINKER_SETS_STACK {
        // On macOS the hard limit is small, so all of it is taken. The call fails in some programs.
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
        return Ok(());
    }
    let amount = amount.min(maximum.unwrap_or(u64::MAX));
    setrlimit(resource, Rlimit { current: Some(amount), maximum })?;
    Ok(())
}

/// Turns the result of a call that returns -1 on failure into an error. This allocates nothing.
fn check(result: libc::c_int) -> io::Result<()> {
    if result < 0 { Err(io::Error::last_os_error()) } else { Ok(()) }
}

fn duration_of(time: libc::timeval) -> Duration {
    Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000)
}

/// Makes the entry `NAME=value`.
fn env_entry(name: &OsStr, value: &OsStr) -> io::Result<CString> {
    let entry = [name.as_bytes(), b"=", value.as_bytes()].concat();
    Ok(CString::new(entry)?)
}

/// Returns true if the job has its own value for the variable in this entry.
fn is_overridden(entry: &CStr, job: &Job) -> bool {
    job.env.iter().any(|(name, _)| {
        let after_name = entry.to_bytes().strip_prefix(name.as_bytes());
        after_name.is_some_and(|rest| rest.starts_with(b"="))
    })
}

/// Makes a list as `execve` takes it: a pointer to each string, and then a null pointer.
fn null_terminated<'a>(strings: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
    let pointers = strings.map(|string| string.as_ptr());
    pointers.chain([std::ptr::null()]).collect()
}
