//! Measures a running program and its descendants, by walking their folders in `/proc`.

use std::{fs, io};

use rustix::process::{Pid, getpgid};

use super::procfs::{self, Stat};
use crate::process::Snapshot;
use crate::units::Bytes;

/// Takes the samples of one program.
pub struct Sampler {
    /// The program's main process.
    root: Pid,
}

impl Sampler {
    pub fn new(root: Pid) -> Self {
        Self { root }
    }

    /// Measures the program, its descendants, and the orphans whose process group is one that
    /// `owns_group` accepts.
    pub(in crate::process) fn sample(&mut self, owns_group: impl Fn(Pid) -> bool) -> Snapshot {
        let mut walk = Walk::default();
        for child in procfs::children(procfs::OWN_THREAD) {
            if child != self.root && getpgid(Some(child)).is_ok_and(&owns_group) {
                walk.unvisited.push(FoundProcess { pid: child, parent_thread: None });
            }
        }
        walk.unvisited.push(FoundProcess { pid: self.root, parent_thread: None });
        while let Some(process) = walk.unvisited.pop() {
            walk.visit(process);
        }
        Snapshot { resident: total_memory(&walk.address_spaces), ..walk.snapshot }
    }

    /// Does nothing. On Linux, descendants that outlive the program become our orphans, which
    /// [`super::kill_orphans`] finds.
    pub fn kill_known_descendants(&self) {}
}

/// One walk over a program's tree of processes.
#[derive(Default)]
struct Walk {
    unvisited: Vec<FoundProcess>,
    /// The totals so far, except for memory, which is added up at the end.
    snapshot: Snapshot,
    address_spaces: Vec<AddressSpace>,
}

struct FoundProcess {
    pid: Pid,
    /// The thread that started the process, unless the process is our own child.
    parent_thread: Option<Pid>,
}

/// The memory of one process.
struct AddressSpace {
    /// The folder in `/proc` of a thread that lives in it.
    thread_folder: String,
    resident: Bytes,
}

impl Walk {
    /// Adds one process to the totals, and its children to those that are still to be visited.
    fn visit(&mut self, process: FoundProcess) {
        let process_folder = procfs::process_folder(process.pid);
        self.snapshot.cpu += Stat::read(&process_folder).cpu();

        let mut address_space = None;
        for thread in procfs::threads(&process_folder) {
            let thread_folder = procfs::thread_folder(&process_folder, thread);
            if !self.snapshot.is_runnable {
                self.snapshot.is_runnable = Stat::read(&thread_folder).is_runnable();
            }
            for child in procfs::children(&thread_folder) {
                self.unvisited.push(FoundProcess { pid: child, parent_thread: Some(thread) });
            }
            // A main thread that has ended reports no memory, though the others still use it.
            if address_space.is_none() {
                address_space = self.read_memory(thread_folder);
            }
        }

        if let Some(address_space) = address_space
            && !process.borrows_parents_memory()
        {
            self.address_spaces.push(address_space);
        }
    }

    /// Notes the stack size that a thread reports, and returns its address space if it has one.
    fn read_memory(&mut self, thread_folder: String) -> Option<AddressSpace> {
        let status = procfs::read(&format!("{thread_folder}/status"));
        if let Some(stack) = procfs::size_after(&status, "\nVmStk:") {
            self.snapshot.stack = self.snapshot.stack.max(stack);
        }
        let resident = procfs::size_after(&status, "\nVmRSS:")?;
        Some(AddressSpace { thread_folder, resident })
    }
}

impl FoundProcess {
    /// Returns true if the process lives in its parent's memory, as a child does from `vfork` until
    /// it executes a program.
    fn borrows_parents_memory(&self) -> bool {
        const KCMP_VM: libc::c_int = 1;
        let Some(parent) = self.parent_thread else {
            return false;
        };
        let child_id = self.pid.as_raw_pid();
        let parent_id = parent.as_raw_pid();
        // SAFETY: the call takes only integers.
        let order = unsafe { libc::syscall(libc::SYS_kcmp, child_id, parent_id, KCMP_VM, 0, 0) };
        if order < 0 {
            // The call was refused, but the parent's wait for such a child gives it away.
            return Stat::read(&procfs::process_folder(parent)).is_in_uninterruptible_wait();
        }
        order == 0
    }
}

/// Adds up the memory of several processes. A page that they share counts only once.
fn total_memory(spaces: &[AddressSpace]) -> Bytes {
    let largest = spaces.iter().map(|space| space.resident).max().unwrap_or_default();
    if spaces.len() < 2 {
        return largest;
    }
    // If a process ends in mid-count, its share passes to the others and is counted twice. So we
    // count two times, and take the smaller sum.
    let first_count = sum_of_shares(spaces);
    let second_count = sum_of_shares(spaces);
    largest.max(first_count.min(second_count))
}

fn sum_of_shares(spaces: &[AddressSpace]) -> Bytes {
    Bytes(spaces.iter().map(|space| space.proportional_size().0).sum())
}

impl AddressSpace {
    /// Returns the resident size, with each shared page divided among the processes that have it.
    fn proportional_size(&self) -> Bytes {
        match fs::read_to_string(format!("{}/smaps_rollup", self.thread_folder)) {
            Ok(rollup) => procfs::size_after(&rollup, "\nPss:").unwrap_or_default(),
            Err(error) if error.kind() == io::ErrorKind::PermissionDenied => self.resident,
            // The process has ended.
            Err(_) => Bytes(0),
        }
    }
}
