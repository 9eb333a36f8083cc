//! Commands that keep running while a test acts on them.

use std::io::{BufRead, BufReader, Read};
use std::process::{Child, Command};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::{Output, Signal, system};

/// Only a broken test waits this long.
const PATIENCE: Duration = Duration::from_secs(120);

#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        if let Some(found) = attempt() {
            return found;
        }
        assert!(started.elapsed() < PATIENCE, "gave up waiting for {what}");
        thread::sleep(Duration::from_millis(10));
    }
}

pub struct Background {
    child: Child,
    texts: [Arc<Mutex<String>>; 2],
    readers: Vec<JoinHandle<()>>,
    /// How much of stdout has been waited for already.
    seen: usize,
}

impl Background {
    pub fn start(command: &mut Command) -> Self {
        system::allow_interrupts(command);
        let mut child = command.spawn().unwrap();
        let texts = [(); 2].map(|()| Arc::new(Mutex::new(String::new())));
        let pipes: [Box<dyn Read + Send>; 2] =
            [Box::new(child.stdout.take().unwrap()), Box::new(child.stderr.take().unwrap())];
        let collect = |(pipe, text): (_, Arc<Mutex<String>>)| {
            thread::spawn(move || {
                BufReader::new(pipe)
                    .lines()
                    .for_each(|line| *text.lock().unwrap() += &(line.unwrap() + "\n"))
            })
        };
        Self {
            child,
            readers: pipes.into_iter().zip(texts.clone()).map(collect).collect(),
            texts,
            seen: 0,
        }
    }

    /// Returns what is new on stdout, up to the end of the next line that has `text`.
    #[track_caller]
    pub fn wait_for(&mut self, text: &str) -> String {
        let new = eventually(text, || {
            let stdout = self.texts[0].lock().unwrap();
            let (new, at) = (&stdout[self.seen..], stdout[self.seen..].find(text)?);
            Some(new[..=at + new[at..].find('\n')?].to_owned())
        });
        self.seen += new.len();
        new
    }

    #[track_caller]
    pub fn wait_for_error(&self, text: &str) {
        eventually(text, || self.texts[1].lock().unwrap().contains(text).then_some(()));
    }

    pub fn signal(mut self, signal: Signal) -> Output {
        system::send(&mut self.child, signal).unwrap();
        self.finish()
    }

    pub fn finish(mut self) -> Output {
        let status = eventually("the command to end", || self.child.try_wait().unwrap());
        self.readers.drain(..).for_each(|reader| reader.join().unwrap());
        let [stdout, stderr] = self.texts.each_ref().map(|text| text.lock().unwrap().clone());
        Output { code: status.code(), stdout, stderr }
    }
}

impl Drop for Background {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}
