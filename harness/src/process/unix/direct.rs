//! Starts the processes that are not measured, and so need no launcher.

use std::ffi::OsString;
use std::io;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Child, Command, Stdio};

use anyhow::Result;
use rustix::process::Resource;

use super::sandbox::{self, FileRules, SignalFilter, SyscallFilter};
use super::spawn::set_soft_limit;
use super::{os, own_executable};
use crate::process::{Access, Job, environment};

/// The niceness of a process that should run only when nothing else wants to.
const LOWEST_PRIORITY: libc::c_int = 19;

/// Starts `command` with the job's environment and stack size, and in the sandbox if the job asks
/// for that. The program dies with the harness.
///
/// The second result is what has to be kept while the program runs. Only Windows needs anything.
pub fn start_on_terminal(job: &Job, mut command: Command) -> Result<(Child, ())> {
    let mut sandbox = None;
    if let Some(access) = &job.access {
        sandbox::check_available()?;
        let access = with_standard_streams(access);
        let filter = SyscallFilter::new(job.confinement())?;
        let rules = FileRules::new(&access)?;
        let signal_filter = SignalFilter::if_needed()?;
        sandbox = Some((filter, rules, signal_filter));
        command.env_clear();
        command.envs(environment::confined());
    }
    command.envs(job.env.iter().cloned());

    let stack = job.limits.stack;
    let prepare_child = move || {
        set_soft_limit(Resource::Stack, stack.0)?;
        set_soft_limit(Resource::Core, 0)?;
        os::die_with_parent();
        if let Some((filter, rules, signal_filter)) = &mut sandbox {
            filter.enforce()?;
            rules.enforce()?;
            if let Some(signal_filter) = signal_filter {
                signal_filter.enforce()?;
            }
        }
        Ok(())
    };
    // SAFETY: the hook only makes system calls, and allocates nothing.
    unsafe { command.pre_exec(prepare_child) };
    Ok((command.spawn()?, ()))
}

/// Adds each of our own standard streams that is a file. The user has handed these to the program,
/// which may open them again by name.
fn with_standard_streams(access: &Access) -> Access {
    let mut access = access.clone();
    if Path::new("/dev/stdin").is_file() {
        access.readable.push("/dev/stdin".into());
    }
    for output in ["/dev/stdout", "/dev/stderr"] {
        if Path::new(output).is_file() {
            access.writable.push(output.into());
        }
    }
    access
}

/// Starts this binary again at the lowest priority, and does not wait for it.
pub fn detach(arguments: &[OsString]) -> io::Result<()> {
    let mut command = Command::new(own_executable()?);
    command.args(arguments);
    command.stdin(Stdio::null()).stdout(Stdio::null()).stderr(Stdio::null());
    command.process_group(0);
    // SAFETY: the hook only makes a system call.
    unsafe {
        command.pre_exec(|| {
            libc::nice(LOWEST_PRIORITY);
            Ok(())
        })
    };
    let mut child = command.spawn()?;
    // A long `judge watch` would otherwise collect zombies.
    std::thread::spawn(move || child.wait());
    Ok(())
}
