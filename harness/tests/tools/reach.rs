//! Tries one thing, and says whether it could: `ACTION TARGET`, from stdin.

use std::fs;
use std::net::{TcpStream, UdpSocket};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;

extern "C" {
    fn kill(pid: i32, signal: i32) -> i32;
}

fn main() {
    let line = std::io::stdin().lines().next().unwrap().unwrap();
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
        "link" => {
            std::os::unix::fs::symlink(target, "link").and_then(|()| fs::read("link")).is_ok()
        }
        "variable" => std::env::var_os(target).is_some(),
        "tcp" => TcpStream::connect(target).is_ok(),
        "udp" => {
            UdpSocket::bind("127.0.0.1:0").and_then(|socket| socket.send_to(b"x", target)).is_ok()
        }
        "unix" => UnixStream::connect(target).is_ok(),
        // SAFETY: signal 0 only asks whether one could be sent.
        "signal" => unsafe { kill(target.parse().unwrap(), 0) == 0 },
        _ => panic!("unknown action {action}"),
    };
    println!("{}", if could { "reached" } else { "denied" });
}
