//! What the tests need that differs between systems.

use std::io;
use std::path::Path;
use std::process::{Child, Command};

#[derive(Clone, Copy)]
pub enum Signal {
    Interrupt,
    Kill,
}

#[cfg(unix)]
pub use unix::*;
#[cfg(windows)]
pub use windows::*;

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::PermissionsExt;

    use rustix::process::{self, Pid};

    use super::*;

    pub fn is_under_wine() -> bool {
        false
    }

    pub fn allow_interrupts(_: &mut Command) {}

    pub fn send(child: &mut Child, signal: Signal) -> io::Result<()> {
        match signal {
            Signal::Interrupt => {
                Ok(process::kill_process(Pid::from_child(child), process::Signal::INT)?)
            }
            Signal::Kill => child.kill(),
        }
    }

    pub fn is_alive(pid: &str) -> bool {
        if cfg!(target_os = "linux") {
            let stat = std::fs::read_to_string(format!("/proc/{}/stat", pid.trim()));
            return stat.is_ok_and(|stat| !stat.contains(") Z "));
        }
        let listed =
            std::process::Command::new("ps").args(["-o", "stat=", "-p", pid.trim()]).output();
        listed.unwrap().stdout.first().is_some_and(|&state| state != b'Z')
    }

    pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
        std::os::unix::fs::symlink(target, link)
    }

    pub fn make_executable(file: &Path) {
        std::fs::set_permissions(file, PermissionsExt::from_mode(0o755)).unwrap();
    }

    pub fn is_private(file: &Path) -> bool {
        file.metadata().unwrap().permissions().mode() & 0o777 == 0o600
    }
}

#[cfg(windows)]
#[allow(unsafe_code)]
mod windows {
    use std::os::windows::process::CommandExt;

    use windows_sys::Win32::Foundation::{CloseHandle, WAIT_TIMEOUT};
    use windows_sys::Win32::System::Console::{CTRL_BREAK_EVENT, GenerateConsoleCtrlEvent};
    use windows_sys::Win32::System::LibraryLoader::{GetModuleHandleA, GetProcAddress};
    use windows_sys::Win32::System::Threading::{
        CREATE_NEW_PROCESS_GROUP, OpenProcess, PROCESS_SYNCHRONIZE, WaitForSingleObject,
    };

    use super::*;

    pub fn is_under_wine() -> bool {
        // SAFETY: both names are terminated.
        unsafe {
            let ntdll = GetModuleHandleA(c"ntdll.dll".as_ptr().cast());
            GetProcAddress(ntdll, c"wine_get_version".as_ptr().cast()).is_some()
        }
    }

    /// Windows interrupts a whole group of processes, so the command needs one of its own.
    pub fn allow_interrupts(command: &mut Command) {
        command.creation_flags(CREATE_NEW_PROCESS_GROUP);
    }

    pub fn send(child: &mut Child, signal: Signal) -> io::Result<()> {
        match signal {
            // Only Ctrl-Break can be sent to one group. The harness takes it as it does Ctrl-C.
            Signal::Interrupt => {
                // SAFETY: the call takes only integers.
                let is_sent =
                    unsafe { GenerateConsoleCtrlEvent(CTRL_BREAK_EVENT, child.id()) } != 0;
                if is_sent { Ok(()) } else { Err(io::Error::last_os_error()) }
            }
            Signal::Kill => child.kill(),
        }
    }

    pub fn is_alive(pid: &str) -> bool {
        // SAFETY: the handle is new, and is closed once.
        unsafe {
            let process = OpenProcess(PROCESS_SYNCHRONIZE, 0, pid.trim().parse().unwrap());
            let is_alive = WaitForSingleObject(process, 0) == WAIT_TIMEOUT;
            CloseHandle(process);
            is_alive
        }
    }

    pub fn symlink(target: impl AsRef<Path>, link: impl AsRef<Path>) -> io::Result<()> {
        std::os::windows::fs::symlink_file(target, link)
    }

    pub fn make_executable(_: &Path) {}

    /// It has the rights of the home folder.
    pub fn is_private(file: &Path) -> bool {
        file.exists()
    }
}
