//! Tries one thing, and says whether it could: `ACTION TARGET`, from stdin.

use std::ffi::CString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::net::{TcpStream, UdpSocket};
use std::os::fd::AsRawFd;
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::process::Command;

extern "C" {
    fn syscall(number: i64, ...) -> i64;
    fn open(path: *const std::ffi::c_char, flags: i32, ...) -> i32;
    fn truncate(path: *const std::ffi::c_char, length: i64) -> i32;
    fn inotify_init() -> i32;
    fn inotify_add_watch(watcher: i32, path: *const std::ffi::c_char, events: u32) -> i32;
    fn ioctl(file: i32, request: u64, ...) -> i32;
    fn fcntl(file: i32, command: i32, ...) -> i32;
    fn kill(process: i32, signal: i32) -> i32;
    fn tgkill(process: i32, thread: i32, signal: i32) -> i32;
    fn sigqueue(process: i32, signal: i32, value: usize) -> i32;
    fn raise(signal: i32) -> i32;
}

const SYS_TKILL: i64 = if cfg!(target_arch = "x86_64") { 200 } else { 130 };
const SYS_PIDFD_SEND_SIGNAL: i64 = 424;
const SYS_PIDFD_OPEN: i64 = 434;
const SYS_OPENAT2: i64 = 437;
const X32_IOCTL: i64 = 1 << 30 | 514;
const AT_FDCWD: i64 = -100;
const O_TRUNC: i32 = 0o1000;
const O_ASYNC: i32 = 0o20000;
const NEITHER_READ_NOR_WRITE: i32 = 3;
const IN_CREATE: u32 = 0x100;
const F_SETFL: i32 = 4;
const F_SETOWN: i32 = 8;
const TIOCSTI: u64 = 0x5412;
const TIOCLINUX: u64 = 0x541c;
const FS_IOC_GETFLAGS: u64 = 0x8008_6601;
const FS_IOC_SETFLAGS: u64 = 0x4008_6602;
const RNDGETENTCNT: u64 = 0x8004_5200;
const SIGCONT: i32 = 18;

fn main() {
    let line = io::stdin().lines().next().unwrap().unwrap();
    let (action, target) = line.split_once(' ').unwrap();
    let could = match action {
        "read" => fs::read(target).is_ok(),
        "list" => fs::read_dir(target).is_ok(),
        "write" => fs::write(target, "written").is_ok(),
        "chmod" => {
            let mode = || fs::metadata(target).unwrap().permissions().mode();
            let before = mode();
            fs::set_permissions(target, fs::Permissions::from_mode(before ^ 1)).is_ok()
                && mode() != before
        }
        "copy" => fs::write("original", "").and_then(|()| fs::copy("original", target)).is_ok(),
        "move" => {
            fs::create_dir(target).unwrap();
            fs::write("file", "").unwrap();
            fs::rename("file", format!("{target}/file")).is_ok()
        }
        "link" => {
            std::os::unix::fs::symlink(target, "link").and_then(|()| fs::read("link")).is_ok()
        }
        "variable" => std::env::var_os(target).is_some(),
        "tcp" => TcpStream::connect(target).is_ok(),
        "udp" => {
            UdpSocket::bind("127.0.0.1:0").and_then(|socket| socket.send_to(b"x", target)).is_ok()
        }
        "unix" => UnixStream::connect(target).is_ok(),
        "kill-child" => Command::new("sleep").arg(target).spawn().unwrap().kill().is_ok(),
        // SAFETY: every pointer is to a live value of the type that the call takes.
        _ => unsafe { try_raw_call(action, target) },
    };
    println!("{}", if could { "reached" } else { "denied" });
}

unsafe fn try_raw_call(action: &str, target: &str) -> bool {
    let path = CString::new(target).unwrap();
    let path = path.as_ptr();
    let process: i32 = target.parse().unwrap_or(0);
    match action {
        "truncate" => truncate(path, 0) == 0,
        "truncate-own" => fs::write(target, "x").is_ok() && truncate(path, 0) == 0,
        "open-truncating" => open(path, O_TRUNC) >= 0,
        "open-for-nothing" => open(path, NEITHER_READ_NOR_WRITE | O_TRUNC) >= 0,
        "openat2" => {
            let how = [O_TRUNC as u64, 0, 0];
            syscall(SYS_OPENAT2, AT_FDCWD, path, how.as_ptr(), std::mem::size_of_val(&how)) >= 0
        }
        "watch" => inotify_add_watch(inotify_init(), path, IN_CREATE) >= 0,
        "set-flags" => {
            let file = File::open(target).unwrap();
            let mut flags = 0i64;
            ioctl(file.as_raw_fd(), FS_IOC_GETFLAGS, &mut flags);
            passes_filter(ioctl(file.as_raw_fd(), FS_IOC_SETFLAGS, &flags).into())
        }
        "ask-device" => {
            let device = File::open(target).unwrap();
            ioctl(device.as_raw_fd(), RNDGETENTCNT, &mut 0i32) == 0
        }
        // These three go to no file at all, so the most that they can do is to reach the kernel.
        "type" => passes_filter(ioctl(-1, TIOCSTI, &0u8).into()),
        "paste" => passes_filter(ioctl(-1, TIOCLINUX, &0u8).into()),
        "type-x32" => passes_filter(syscall(X32_IOCTL, -1i64, TIOCSTI, &0u8)),
        // Signal 0 only asks whether one could be sent.
        "kill" => kill(process, 0) == 0,
        "tkill" => syscall(SYS_TKILL, process as i64, 0i64) == 0,
        "tgkill" => tgkill(process, process, 0) == 0,
        "sigqueue" => sigqueue(process, 0, 0) == 0,
        "pidfd" => {
            let handle = syscall(SYS_PIDFD_OPEN, process as i64, 0i64);
            syscall(SYS_PIDFD_SEND_SIGNAL, handle, 0i64, 0i64, 0i64) == 0
        }
        "signal-self" => {
            let own = std::process::id() as i32;
            raise(SIGCONT) == 0 && kill(own, 0) == 0 && kill(-own, 0) == 0
        }
        // Only the receiver can tell whether this sent it `SIGIO`.
        "signal-by-file" => {
            let (reader, mut writer) = UnixStream::pair().unwrap();
            fcntl(reader.as_raw_fd(), F_SETOWN, process);
            fcntl(reader.as_raw_fd(), F_SETFL, O_ASYNC);
            writer.write_all(b"x").is_ok()
        }
        _ => panic!("unknown action {action}"),
    }
}

/// Whether a call that has just returned this result was spared the filter's answers.
fn passes_filter(result: i64) -> bool {
    const EACCES: i32 = 13;
    const ENOTTY: i32 = 25;
    result >= 0 || !matches!(io::Error::last_os_error().raw_os_error(), Some(EACCES | ENOTTY))
}
