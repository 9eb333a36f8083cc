//! Reads the files in `/proc`.
//!
//! A process can end at any moment, and its files go with it. So nothing here fails: a file that
//! cannot be read counts as empty.

use std::fs::{self, DirEntry};
use std::time::Duration;

use rustix::process::Pid;

use crate::units::Bytes;

/// The folder of the calling thread.
pub const OWN_THREAD: &str = "/proc/thread-self";
/// The unit of CPU time in `/proc`, on every architecture that Rust supports.
const CLOCK_TICK: Duration = Duration::from_millis(10);

pub fn process_folder(pid: Pid) -> String {
    format!("/proc/{}", pid.as_raw_pid())
}

pub fn thread_folder(process_folder: &str, thread: Pid) -> String {
    format!("{process_folder}/task/{}", thread.as_raw_pid())
}

/// Reads a file as text. Some files have a program's name in them, which may be any bytes.
pub fn read(file: &str) -> String {
    let bytes = fs::read(file).unwrap_or_default();
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Lists the ids of a process's threads.
pub fn threads(process_folder: &str) -> impl Iterator<Item = Pid> + use<> {
    let id_of = |entry: DirEntry| parse_pid(entry.file_name().to_str()?);
    let entries = fs::read_dir(format!("{process_folder}/task")).into_iter().flatten();
    entries.filter_map(Result::ok).filter_map(id_of)
}

/// Lists the processes whose parent is the given thread.
pub fn children(thread_folder: &str) -> Vec<Pid> {
    let list = fs::read_to_string(format!("{thread_folder}/children")).unwrap_or_default();
    list.split_whitespace().filter_map(parse_pid).collect()
}

/// Finds a size in a file such as `status`. The key is the text before the number: `"\nVmRSS:"`.
pub fn size_after(text: &str, key: &str) -> Option<Bytes> {
    let (_, rest) = text.split_once(key)?;
    let kib = rest.split_whitespace().next()?.parse().ok()?;
    Some(Bytes::kib(kib))
}

fn parse_pid(text: &str) -> Option<Pid> {
    Pid::from_raw(text.parse().ok()?)
}

/// The `stat` file of a process or a thread.
pub struct Stat {
    /// The fields from the state on. The name that comes before them may hold anything.
    fields: String,
}

impl Stat {
    pub fn read(folder: &str) -> Self {
        let line = read(&format!("{folder}/stat"));
        let (_id_and_name, fields) = line.rsplit_once(") ").unwrap_or_default();
        Self { fields: fields.to_owned() }
    }

    /// Returns true if the thread is running, or is waiting for a core or for the disk. Load can
    /// lengthen a wait for the disk just as it does a wait for a core.
    pub fn is_runnable(&self) -> bool {
        self.is_running() || self.is_in_uninterruptible_wait()
    }

    /// Returns true if the thread is running, or is waiting for a core.
    pub fn is_running(&self) -> bool {
        self.fields.starts_with('R')
    }

    /// Returns true if the thread has ended, whether or not it has been reaped.
    pub fn has_ended(&self) -> bool {
        self.fields.is_empty() || self.fields.starts_with(['Z', 'X'])
    }

    /// Returns true if the thread is waiting for the disk, or for a child that it made by `vfork`.
    pub fn is_in_uninterruptible_wait(&self) -> bool {
        self.fields.starts_with('D')
    }

    /// Adds up the user and system time of the process, and of the children that it has reaped.
    pub fn cpu(&self) -> Duration {
        // The four fields are `utime`, `stime`, `cutime` and `cstime`.
        const UTIME_INDEX: usize = 11;
        let times = self.fields.split(' ').skip(UTIME_INDEX).take(4);
        let ticks: u32 = times.filter_map(|field| field.parse::<u32>().ok()).sum();
        CLOCK_TICK * ticks
    }
}
