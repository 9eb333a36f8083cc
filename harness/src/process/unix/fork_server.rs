//! Runs an interpreted program many times for the price of one start.
//!
//! A server is an ordinary job, so it ends as any other does. It gets a socket as its stdin, and forks
//! for each request. Its runs are not measured, and only one that exits in time is reported; for any
//! other, the caller starts the program afresh.

use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::sync::Mutex;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicUsize};
use std::thread::JoinHandle;
use std::time::{Duration, Instant};

use super::{anonymous_file, client, wire};
use crate::process::capture::{Capture, Log};
use crate::process::{Cancel, Exit, Job, Limits, Role, Run, Streams, Usage};
use crate::units::Bytes;

const FOR_EVER: Duration = Duration::from_secs(1 << 24);

pub struct ForkServer {
    /// The words of the command that make it a server, and where they go.
    words: Vec<OsString>,
    source_at: usize,
    idle: Mutex<Vec<Server>>,
    started: AtomicUsize,
    is_broken: AtomicBool,
}

struct Server {
    runs_left: usize,
    socket: UnixStream,
    cancel: Cancel,
    thread: Option<JoinHandle<()>>,
}

impl ForkServer {
    /// `words` go before the word of a job's command at `source_at`. Those after it are arguments.
    pub fn new(words: Vec<OsString>, source_at: usize) -> Option<Self> {
        Some(Self {
            words,
            source_at,
            idle: Mutex::default(),
            started: 0.into(),
            is_broken: false.into(),
        })
    }

    /// False once a server has failed, after which none is started again.
    pub fn is_usable(&self) -> bool {
        !self.is_broken.load(Relaxed)
    }

    pub fn run(&self, job: &Job, streams: Streams, cancel: &Cancel) -> Option<Run> {
        if job.access.is_some() {
            return None;
        }
        let idle = self.idle.lock().expect("no thread panics").pop();
        let mut server = idle.or_else(|| self.start(job).ok())?;
        let arguments = job.argv[self.source_at + 1..].iter();
        let request: Vec<_> = [&job.folder]
            .into_iter()
            .chain(arguments)
            .map(|word| word.as_encoded_bytes())
            .collect();
        let run = server.ask(&request.join(&0), streams, job.limits.wall, cancel);
        server.runs_left -= 1;
        match &run {
            Ok(_) if server.runs_left == 0 => {}
            Ok(_) => self.idle.lock().expect("no thread panics").push(server),
            Err(error) => {
                _ = self.is_broken.fetch_or(error.kind() != io::ErrorKind::TimedOut, Relaxed)
            }
        }
        run.ok().filter(|run| matches!(run.exit, Exit::Code(_)))
    }

    fn start(&self, job: &Job) -> io::Result<Server> {
        let (socket, theirs) = UnixStream::pair()?;
        let (before, source) = job.argv[..=self.source_at].split_at(self.source_at);
        let job = Job {
            argv: [before, &self.words, source].concat(),
            limits: Limits { role: Role::Server, cpu: FOR_EVER, wall: FOR_EVER, ..job.limits },
            stderr_file: None,
            ..job.clone()
        };
        let (stdin, cancel) = (File::from(OwnedFd::from(theirs)), Cancel::default());
        let its_cancel = cancel.clone();
        let serve =
            move || _ = super::run(job, Streams { stdin: Some(&stdin), stdout: None }, &its_cancel);
        // Copies share their interpreter's seed for hashing, and so the order of a set. Each server
        // lasts longer than the one before, so a search sees many seeds and pays for few.
        let runs_left = 3 * self.started.fetch_add(1, Relaxed) + 1;
        Ok(Server {
            runs_left,
            socket,
            cancel,
            thread: Some(std::thread::Builder::new().spawn(serve)?),
        })
    }
}

impl Server {
    fn ask(
        &self,
        request: &[u8],
        streams: Streams,
        limit: Duration,
        cancel: &Cancel,
    ) -> io::Result<Run> {
        let (started, mut stderr) = (Instant::now(), anonymous_file()?);
        let empty = streams.stdin.is_none().then(anonymous_file).transpose()?;
        let files = [streams.stdin.or(empty.as_ref()), streams.stdout, None];
        wire::send_bytes(
            &self.socket,
            request,
            &files.map(|file| file.unwrap_or(&stderr).as_fd()),
        )?;
        if !client::wait_for_reply(&self.socket, || cancel.is_set() || started.elapsed() > limit) {
            return Err(io::ErrorKind::TimedOut.into());
        }
        let mut status = [0; 4];
        (&self.socket).read_exact(&mut status)?;
        stderr.rewind()?;
        let mut said = Capture::new(Log::at(None));
        while said.drain(&stderr) {}
        Ok(Run {
            exit: ExitStatus::from_raw(i32::from_le_bytes(status)).into(),
            stopped: None,
            was_reading: false,
            usage: Usage::default(),
            stack: Bytes(0),
            stderr: said.ends(),
            is_stderr_cut: false,
        })
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.cancel.set();
        let _ = self.socket.shutdown(std::net::Shutdown::Both);
        let _ = self.thread.take().map(JoinHandle::join);
    }
}
