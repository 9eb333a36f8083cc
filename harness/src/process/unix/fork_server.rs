//! Runs an interpreted program many times for the price of one start.
//!
//! A *server* is an interpreter that has loaded the program, and forks a copy of itself for each
//! request. It is an ordinary job, so it ends as any other does, and its stdin is a socket.
//!
//! The copies are not measured, and a run is reported only if its copy exits in time. In any other
//! case the caller has to start the program afresh.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::net::Shutdown;
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::sync::{Mutex, MutexGuard};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::{anonymous_file, client, wire};
use crate::process::capture::{LogFile, StderrCapture};
use crate::process::{Cancel, Exit, Job, Limits, Role, Run, Streams, Usage};
use crate::units::Bytes;

/// A server's own limit on time, which is about half a year.
const NO_TIME_LIMIT: Duration = Duration::from_secs(1 << 24);

/// The servers of one program. Each serves one run at a time, so more are started as needed.
pub struct ForkServer {
    /// The words that turn the program's command into a server's.
    server_words: Vec<OsString>,
    /// The index of the source file in the program's command.
    source_index: usize,
    idle_servers: Mutex<Vec<Server>>,
    servers_started: AtomicUsize,
    is_broken: AtomicBool,
}

/// One running interpreter. Dropping it ends the interpreter.
struct Server {
    /// How many more runs it serves before it is replaced.
    runs_left: usize,
    socket: UnixStream,
    cancel: Cancel,
    /// The thread that runs the server's job.
    thread: Option<JoinHandle<()>>,
}

impl ForkServer {
    /// Prepares to serve a program whose command has its source file at `source_index`, followed by
    /// its arguments. A server's command has `server_words` just before the source file.
    ///
    /// This returns `None` only on a system that has no `fork`.
    pub fn new(server_words: Vec<OsString>, source_index: usize) -> Option<Self> {
        Some(Self {
            server_words,
            source_index,
            idle_servers: Mutex::default(),
            servers_started: AtomicUsize::new(0),
            is_broken: AtomicBool::new(false),
        })
    }

    /// Returns false once a server has failed, after which no other should be tried.
    pub fn is_usable(&self) -> bool {
        !self.is_broken.load(Relaxed)
    }

    /// Runs the job in a copy of a server. Returns `None` if the job has to be started afresh: it
    /// needs the sandbox, the server failed, or the copy crashed or took too long.
    pub fn run(&self, job: &Job, streams: Streams, cancel: &Cancel) -> Option<Run> {
        if job.access.is_some() {
            return None;
        }
        let idle_server = self.idle_servers().pop();
        let mut server = match idle_server {
            Some(server) => server,
            None => self.start_server(job).ok()?,
        };
        let run = match server.run(&self.request_for(job), streams, job.limits.wall, cancel) {
            Ok(run) => run,
            Err(error) => {
                if error.kind() != io::ErrorKind::TimedOut {
                    self.is_broken.store(true, Relaxed);
                }
                return None;
            }
        };
        server.runs_left -= 1;
        if server.runs_left > 0 {
            self.idle_servers().push(server);
        }
        match run.exit {
            Exit::Code(_) => Some(run),
            Exit::Crash(_) => None,
        }
    }

    fn idle_servers(&self) -> MutexGuard<'_, Vec<Server>> {
        self.idle_servers.lock().expect("no thread panics")
    }

    /// Encodes a request: the job's folder and then its arguments, with a zero byte between them.
    fn request_for(&self, job: &Job) -> Vec<u8> {
        let mut words = Vec::with_capacity(job.argv.len());
        words.push(job.folder.as_encoded_bytes());
        for argument in &job.argv[self.source_index + 1..] {
            words.push(argument.as_encoded_bytes());
        }
        words.join(&0)
    }

    fn start_server(&self, job: &Job) -> io::Result<Server> {
        let (socket, server_end) = UnixStream::pair()?;
        let stdin = File::from(OwnedFd::from(server_end));
        let server_job = self.server_job(job);
        let cancel = Cancel::default();
        let server_cancel = cancel.clone();
        let serve = move || {
            let streams = Streams { stdin: Some(&stdin), stdout: None };
            // If the server fails, its socket closes, and the next request reports that.
            let _ = client::run(server_job, streams, &server_cancel);
        };
        // Copies share their interpreter's seed for hashing, and so the order of a set. Each server
        // lasts longer than the one before, so a search sees many seeds and pays for few.
        let earlier_servers = self.servers_started.fetch_add(1, Relaxed);
        let runs_left = 5 * earlier_servers + 1;
        let thread = std::thread::Builder::new().spawn(serve)?;
        Ok(Server { runs_left, socket, cancel, thread: Some(thread) })
    }

    /// Makes the job that runs a server for the given job's program.
    fn server_job(&self, job: &Job) -> Job {
        let mut argv = job.argv[..self.source_index].to_vec();
        argv.extend_from_slice(&self.server_words);
        argv.push(job.argv[self.source_index].clone());
        let limits =
            Limits { role: Role::Server, cpu: NO_TIME_LIMIT, wall: NO_TIME_LIMIT, ..job.limits };
        Job { argv, limits, stderr_file: None, ..job.clone() }
    }
}

impl Server {
    /// Has the server fork a copy, and waits for that to end. If the time limit passes or `cancel`
    /// is set first, the error is `TimedOut`.
    fn run(
        &self,
        request: &[u8],
        streams: Streams,
        time_limit: Duration,
        cancel: &Cancel,
    ) -> io::Result<Run> {
        let started = Instant::now();
        let mut stderr = anonymous_file()?;
        let stdin = match streams.stdin {
            Some(file) => file,
            None => &anonymous_file()?,
        };
        let stdout = streams.stdout.unwrap_or(&stderr);
        wire::send_bytes(&self.socket, request, &[stdin.as_fd(), stdout.as_fd(), stderr.as_fd()])?;

        let should_give_up = || cancel.is_set() || started.elapsed() > time_limit;
        if !client::wait_for_reply(&self.socket, should_give_up) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let mut reply = [0; 4];
        (&self.socket).read_exact(&mut reply)?;
        let status = ExitStatus::from_raw(i32::from_le_bytes(reply));

        stderr.rewind()?;
        let mut capture = StderrCapture::new(LogFile::at(None));
        while capture.read_some(&stderr) {}
        Ok(Run {
            exit: Exit::from(status),
            stopped: None,
            was_reading: false,
            usage: Usage::default(),
            stack: Bytes(0),
            stderr: capture.text(),
            is_stderr_cut: false,
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.cancel.set();
        let _ = self.socket.shutdown(Shutdown::Both);
        if let Some(thread) = self.thread.take() {
            let _ = thread.join();
        }
    }
}
