//! Starting and reaping a process with raw POSIX calls.
//!
//! `std::process::Command` can neither report what a child used, nor start it without copying the
//! whole environment each time.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::ffi::{CString, OsStr, OsString, c_char};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::fd::{AsRawFd, BorrowedFd, RawFd};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::Path;
use std::process::{Child, Command, ExitStatus, Stdio};
use std::rc::Rc;
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use anyhow::Result;
use rustix::process::{Pid, Resource, Rlimit, getrlimit, setrlimit};

use super::sandbox::{self, Filter, Rules};
use super::{Confinement, machine, os, own_executable};
use crate::process::{Access, Exit, Job, Role, environment};
use crate::units::Bytes;

static INHERITED_ENV: LazyLock<Vec<CString>> = LazyLock::new(|| {
    std::env::vars_os().filter_map(|(name, value)| assignment(&name, &value).ok()).collect()
});

const NOT_EXECUTED: i32 = 127;

/// Everything that a new process needs, laid out beforehand because it may not allocate.
struct Launch<'a> {
    argv: &'a [*const c_char],
    env: &'a [*const c_char],
    folder: &'a CString,
    streams: [RawFd; 3],
    limits: [(Resource, u64); 3],
    rules: Option<&'a Rules>,
}

impl Launch<'_> {
    /// `vfork` would be a little faster, but its child borrows our memory, and is then charged for
    /// all the pages of this binary that we have used. A forked child starts without them.
    fn fork(&self) -> io::Result<Pid> {
        let mut reporter = &failures()?.1;
        // SAFETY: the launcher has one thread, and the child only executes the launch or exits.
        let pid = unsafe {
            let pid = libc::fork();
            if pid == 0 {
                let _ = reporter.write(&self.execute().to_ne_bytes());
                libc::_exit(NOT_EXECUTED);
            }
            pid
        };
        Pid::from_raw(pid.max(0)).ok_or_else(io::Error::last_os_error)
    }

    /// Turns the calling process into the program, or returns the number of the error.
    ///
    /// # Safety
    /// Only for a new child, which must exit afterwards.
    unsafe fn execute(&self) -> i32 {
        os::die_with_parent();
        for (resource, amount) in self.limits {
            if let Err(error) = limit(resource, amount) {
                return error.raw_os_error().unwrap_or(libc::EINVAL);
            }
        }
        if let Some(Err(error)) = self.rules.map(Rules::enforce) {
            return error.raw_os_error().unwrap_or(libc::EINVAL);
        }
        // SAFETY: all of these are async-signal-safe, and the pointers are to live, terminated data.
        unsafe {
            // We ignore these two, and the program would inherit that.
            libc::signal(libc::SIGXFSZ, libc::SIG_DFL);
            libc::signal(libc::SIGPIPE, libc::SIG_DFL);
            let ready = libc::setpgid(0, 0) == 0
                && libc::chdir(self.folder.as_ptr()) == 0
                && (0..).zip(self.streams).all(|(target, stream)| libc::dup2(stream, target) >= 0);
            if ready {
                libc::execve(self.argv[0], self.argv.as_ptr(), self.env.as_ptr());
            }
        }
        io::Error::last_os_error().raw_os_error().unwrap_or(libc::EINVAL)
    }
}

pub fn prepare_launcher(confinement: Confinement) -> io::Result<()> {
    if confinement != Confinement::None {
        Filter::new(confinement)?.enforce()?;
    }
    limit(Resource::Core, 0)?;
    // SAFETY: this installs no handler. If SIGCHLD were left ignored, no child could be waited for.
    unsafe { libc::signal(libc::SIGCHLD, libc::SIG_DFL) };
    os::adopt_orphans();
    machine::has_killed_for_memory();
    Ok(())
}

pub fn start(job: &Job, streams: [BorrowedFd; 3]) -> io::Result<Pid> {
    let argv: Vec<_> =
        job.argv.iter().map(|word| CString::new(word.as_bytes())).collect::<Result<_, _>>()?;
    let own_env: Vec<_> =
        job.env.iter().map(|(name, value)| assignment(name, value)).collect::<io::Result<_>>()?;
    let inherited = INHERITED_ENV.iter().filter(|entry| {
        let value = |name: &OsString| entry.as_bytes().strip_prefix(name.as_bytes());
        !job.env.iter().any(|(name, _)| value(name).is_some_and(|rest| rest.starts_with(b"=")))
    });
    let rules = job.access.as_ref().map(|access| rules_for(access, job.limits.role)).transpose()?;
    let launch = Launch {
        rules: rules.as_deref(),
        argv: &pointers(argv.iter()),
        env: &pointers(inherited.chain(&own_env)),
        folder: &CString::new(job.folder.as_bytes())?,
        streams: streams.map(|stream| stream.as_raw_fd()),
        limits: [
            (Resource::Stack, job.limits.stack.0),
            (Resource::Fsize, job.limits.file_size.0),
            // Whole seconds only, so this is a backstop to the sampling.
            (Resource::Cpu, job.limits.cpu.as_secs() + 2),
        ],
    };
    launch.fork()
}

/// Making rules costs a tenth as much as a tiny case, so the last few are kept.
fn rules_for(access: &Access, role: Role) -> io::Result<Rc<Rules>> {
    const KEPT: usize = 8;
    type Known = (Access, Vec<Option<(u64, u64)>>, Rc<Rules>);
    thread_local!(static KNOWN: RefCell<VecDeque<Known>> = RefCell::default());
    // A rule holds on to a file, not to its path: it misses a folder that is made anew, or a source that is saved.
    let identity = |path| std::fs::metadata(path).ok().map(|file| (file.dev(), file.ino()));
    let folders: Vec<_> = access.writable.iter().map(identity).collect();
    KNOWN.with_borrow_mut(|known| {
        if role != Role::Compiler
            && let Some((.., rules)) =
                known.iter().find(|(its, its_folders, _)| *its_folders == folders && its == access)
        {
            return Ok(rules.clone());
        }
        let rules = Rc::new(Rules::new(access)?);
        known.truncate(KEPT - 1);
        known.push_front((access.clone(), folders, rules.clone()));
        Ok(rules)
    })
}

/// Carries the number of the error from a child that could not execute its program.
fn failures() -> io::Result<&'static (PipeReader, PipeWriter)> {
    static PIPE: OnceLock<(PipeReader, PipeWriter)> = OnceLock::new();
    if let Some(pipe) = PIPE.get() {
        return Ok(pipe);
    }
    let pipe = io::pipe()?;
    rustix::io::ioctl_fionbio(&pipe.0, true)?;
    Ok(PIPE.get_or_init(|| pipe))
}

/// Waits for a child, and returns its end, CPU time and peak memory. Fails if it never ran.
pub fn reap(pid: Pid) -> io::Result<(Exit, Duration, Bytes)> {
    let mut status = 0;
    // SAFETY: `rusage` is plain integers, for which zero is valid.
    let mut usage: libc::rusage = unsafe { std::mem::zeroed() };
    // SAFETY: both pointers are to live locals.
    if unsafe { libc::wait4(pid.as_raw_pid(), &mut status, 0, &mut usage) } < 0 {
        return Err(io::Error::last_os_error());
    }
    let (exit, mut error) = (Exit::from(ExitStatus::from_raw(status)), [0; 4]);
    if exit == Exit::Code(NOT_EXECUTED) && (&failures()?.0).read_exact(&mut error).is_ok() {
        let error = io::Error::from_raw_os_error(i32::from_ne_bytes(error));
        return Err(io::Error::other(format!("cannot start the program: {error}")));
    }
    let duration =
        |time: libc::timeval| Duration::new(time.tv_sec as u64, time.tv_usec as u32 * 1000);
    let cpu = duration(usage.ru_utime) + duration(usage.ru_stime);
    let memory = Bytes(usage.ru_maxrss as u64 * os::MAX_RSS_UNIT);
    Ok((exit, cpu, memory))
}

/// `command` gets a judge's stack, and the sandbox if the job has one. It dies with the harness.
pub fn start_on_terminal(job: &Job, mut command: Command) -> Result<(Child, ())> {
    let stack = job.limits.stack.0;
    let mut sandbox = None;
    if let Some(access) = &job.access {
        sandbox::check_available()?;
        // The user has handed it these streams, and it may open them again by name.
        let mut access = access.clone();
        let files = |names: &[&str]| {
            names
                .iter()
                .filter(|name| Path::new(name).is_file())
                .map(OsString::from)
                .collect::<Vec<_>>()
        };
        access.readable.extend(files(&["/dev/stdin"]));
        access.writable.extend(files(&["/dev/stdout", "/dev/stderr"]));
        sandbox = Some((Filter::new(job.confinement())?, Rules::new(&access)?));
        command.env_clear().envs(environment::confined());
    }
    command.envs(job.env.iter().cloned());
    // SAFETY: the hook only makes system calls.
    unsafe {
        command.pre_exec(move || {
            limit(Resource::Stack, stack)?;
            limit(Resource::Core, 0)?;
            os::die_with_parent();
            sandbox
                .iter()
                .try_for_each(|(filter, rules)| filter.enforce().and_then(|()| rules.enforce()))
        })
    };
    Ok((command.spawn()?, ()))
}

/// Starts this binary again at the lowest priority, and does not wait for it.
pub fn detach(arguments: &[OsString]) -> io::Result<()> {
    let mut command = Command::new(own_executable()?);
    command.args(arguments).stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    // SAFETY: the hook only makes a system call.
    unsafe { command.process_group(0).pre_exec(|| Ok(_ = libc::nice(19))) };
    let mut child = command.spawn()?;
    // A long `judge watch` would otherwise collect zombies.
    std::thread::spawn(move || child.wait());
    Ok(())
}

/// Sets a soft limit, as far as the hard one allows.
fn limit(resource: Resource, amount: u64) -> io::Result<()> {
    // There the hard limit is small, and the call fails in some programs.
    if resource == Resource::Stack && os::LINKER_SETS_STACK {
        let maximum = getrlimit(resource).maximum;
        let _ = setrlimit(resource, Rlimit { current: maximum, maximum });
        return Ok(());
    }
    let maximum = getrlimit(resource).maximum;
    let current = Some(maximum.map_or(amount, |maximum| maximum.min(amount)));
    Ok(setrlimit(resource, Rlimit { current, maximum })?)
}

fn assignment(name: &OsStr, value: &OsStr) -> io::Result<CString> {
    Ok(CString::new([name.as_bytes(), b"=", value.as_bytes()].concat())?)
}

fn pointers<'a>(strings: impl Iterator<Item = &'a CString>) -> Vec<*const c_char> {
    strings.map(|string| string.as_ptr()).chain([std::ptr::null()]).collect()
}
