//! Goes wrong in the way that the first word of its input names. The right answer is `ok`.

use std::hint::black_box;
use std::io::{BufRead, Write};
use std::process::Command;
use std::time::Duration;

unsafe extern "C" {
    #[cfg(unix)]
    fn clock() -> i64;
    #[cfg(unix)]
    fn signal(number: i32, handler: usize) -> usize;
    #[cfg(unix)]
    fn setsid() -> i32;
}

fn main() {
    let mut line = String::new();
    match std::env::args().nth(1) {
        Some(argument) => line = argument,
        None => _ = std::io::stdin().lock().read_line(&mut line).unwrap(),
    }
    let (what, argument) = line.trim().split_once(' ').unwrap_or((line.trim(), ""));
    let amount = argument.parse::<usize>().unwrap_or(0);
    match what {
        "answer-then-spin" => {
            println!("ok so far");
            compute(usize::MAX);
        }
        "ignore-sigterm" => {
            #[cfg(unix)]
            unsafe { signal(15, 1) };
            compute(usize::MAX);
        }
        "compute-once" if std::fs::File::create_new(argument).is_ok() => compute(1100),
        "sleep" => std::thread::sleep(Duration::from_secs(600)),
        "compute" => compute(amount),
        "compute-in-thread" => std::thread::spawn(|| compute(usize::MAX)).join().unwrap(),
        "exit" => {
            println!("ok");
            std::process::exit(3);
        }
        "panic" => panic!("last words"),
        "abort" => std::process::abort(),
        "segfault" => unsafe { std::ptr::write_volatile(8 as *mut u8, 1) },
        "recurse" => _ = recurse(amount << 10),
        "touch" => {
            let _held = black_box(vec![1u8; amount << 20]);
            // Wine forgets a program's peak as it exits, so only a sample can see it.
            std::thread::sleep(Duration::from_millis(if cfg!(windows) { 300 } else { 0 }));
        }
        "reserve" => black_box(vec![0u8; amount << 20])[0] = 1,
        "allocate" => loop {
            std::mem::forget(black_box(vec![1u8; 1 << 20]));
        },
        "flood" => {
            // Ignoring SIGXFSZ and the errors, as a JVM does.
            #[cfg(unix)]
            unsafe { signal(25, amount) };
            loop {
                let _ = std::io::stdout().write_all(&[b'\n'; 1 << 16]);
            }
        }
        "chatter" => std::io::stderr().write_all("debug line\n".repeat(amount * 100_000).as_bytes()).unwrap(),
        "child" | "daemon" => {
            let mut command = Command::new(std::env::current_exe().unwrap());
            #[cfg(unix)]
            if what == "daemon" {
                unsafe { std::os::unix::process::CommandExt::pre_exec(&mut command, || Ok(_ = setsid())) };
            }
            std::fs::write(argument, command.arg("sleep").spawn().unwrap().id().to_string()).unwrap();
        }
        "litter" => {
            assert_eq!(std::fs::read_dir(".").unwrap().count(), 0);
            std::fs::write("1.out", "spoilt").unwrap();
        }
        "escapes" => std::io::stdout().write_all(b"\xff\x00\x1b[2J").unwrap(),
        _ => {}
    }
    println!("ok");
}

/// By CPU time, so that load makes no difference.
fn compute(millis: usize) {
    while cpu_millis() < millis {
        (0..100_000).for_each(|step| _ = black_box(step));
    }
}

#[cfg(unix)]
fn cpu_millis() -> usize {
    unsafe { clock() as usize / 1000 }
}

#[cfg(windows)]
fn cpu_millis() -> usize {
    unsafe extern "system" {
        fn GetCurrentThread() -> isize;
        fn GetThreadTimes(thread: isize, a: *mut u64, b: *mut u64, kernel: *mut u64, user: *mut u64) -> i32;
    }
    let [mut a, mut b, mut kernel, mut user] = [0; 4];
    unsafe { GetThreadTimes(GetCurrentThread(), &mut a, &mut b, &mut kernel, &mut user) };
    (kernel + user) as usize / 10_000
}

/// A KiB for each level.
fn recurse(depth: usize) -> u8 {
    let mut frame = [1u8; 1000];
    black_box(&mut frame);
    if depth == 0 { 0 } else { recurse(depth - 1) ^ black_box(&frame)[0] }
}
