//! Linux and other Unix systems.

mod keyboard;
mod stdin;

use std::ffi::OsString;
use std::fs::{File, Metadata, Permissions};
use std::io;
use std::os::unix::ffi::OsStringExt;
use std::os::unix::fs::{MetadataExt, OpenOptionsExt, PermissionsExt};
use std::path::{Path, PathBuf};

use super::{Links, Readers, Stamp};
use crate::units::Bytes;
pub use keyboard::Keyboard;
pub use stdin::wait_for_stdin;

/// A file with nothing in it.
pub const EMPTY_FILE: &str = "/dev/null";
pub const TEMPORARY_VARIABLES: [&str; 1] = ["TMPDIR"];
/// Where the package manager puts headers.
pub const SYSTEM_HEADERS: &str = "/usr/include";
/// Where compilers look first, and users install by hand.
pub const LOCAL_HEADERS: &str = "/usr/local/include";
pub const LOCAL_LIBRARIES: &str = "/usr/local/lib";
/// Programs here come from a package manager.
pub const INSTALLED_FOLDERS: [&str; 5] = ["/usr", "/bin", "/opt", "/nix/store", "/snap"];
/// What is in these is not stored anywhere.
pub const VIRTUAL_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];
pub const PACKAGE_DATABASES: [&str; 4] = [
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/pacman/local",
    "/lib/apk/db/installed",
];
/// Globs for what every program in the sandbox may read. Most of `/etc` is left out, for root's sake.
pub const SHARED_WITH_SANDBOX: &str = "/usr /bin /sbin /lib /lib32 /lib64 /opt /nix/store /snap /proc \
    /sys/devices/system /sys/fs/cgroup /sys/kernel/mm /dev/zero /dev/random /dev/urandom \
    /etc/ld.so* /etc/alternatives /etc/localtime /etc/timezone /etc/passwd /etc/group /etc/nsswitch.conf \
    /etc/os-release /etc/ssl/openssl.cnf /etc/java* /etc/python* /etc/pypy* /etc/mono /etc/fpc* /etc/ldc2.conf \
    /var/lib/ghc /var/lib/gems";
/// Where Kattis's own client looks for settings that all users share.
pub const SHARED_KATTISRC: &str = "/usr/local/etc/kattisrc";

/// Opens an address in the browser. On some Linux systems, `open` is an unrelated program.
pub const OPENER: &[&str] = if cfg!(target_os = "macos") { &["open"] } else { &["xdg-open"] };
/// Commands that copy their input to the clipboard, in the order in which to try them.
pub const CLIPBOARDS: [&[&str]; 5] = [
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["pbcopy"],
    &["clip.exe"],
];

pub(super) fn stamp_of(path: &Path) -> io::Result<Stamp> {
    let file = path.metadata()?;
    let (modified, changed) =
        ((file.mtime(), file.mtime_nsec()), (file.ctime(), file.ctime_nsec()));
    Ok(Stamp { inode: file.ino(), size: file.size(), modified, changed })
}

/// The system's headers, which go with the compiler's version.
pub fn is_system_file(file: &Path) -> bool {
    const FOLDERS: [&str; 6] = [
        "/usr/include",
        "/usr/lib",
        "/Library/Developer",
        "/Applications/Xcode.app",
        "/opt/homebrew/Cellar/gcc",
        "/usr/local/Cellar/gcc",
    ];
    FOLDERS.iter().any(|folder| file.starts_with(folder))
}

/// The inverse of `OsStr::as_encoded_bytes`.
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    OsString::from_vec(bytes).into()
}

pub fn is_executable(file: &Metadata) -> bool {
    file.mode() & 0o111 != 0
}

/// Lets whoever can read the file execute it.
pub fn make_executable(file: &File) -> io::Result<()> {
    let mode = file.metadata()?.mode();
    file.set_permissions(Permissions::from_mode(mode | (mode & 0o444) >> 2))
}

pub fn temporary_file_in(folder: &Path, readers: Readers) -> io::Result<tempfile::NamedTempFile> {
    let mode = match readers {
        Readers::Usual => 0o666,
        Readers::OwnerOnly => 0o600,
    };
    tempfile::Builder::new().permissions(Permissions::from_mode(mode)).tempfile_in(folder)
}

/// Equal for two paths if a file can be renamed from one to the other.
pub fn file_system_of(path: &Path) -> io::Result<u64> {
    Ok(path.metadata()?.dev())
}

/// `None` where the file system does not say.
pub fn free_space(path: &Path) -> Option<Bytes> {
    let disk = rustix::fs::statvfs(path).ok().filter(|disk| disk.f_blocks > 0)?;
    Some(Bytes(disk.f_bavail * disk.f_frsize))
}

/// Opening a named pipe would otherwise wait for a writer.
pub fn open_without_waiting(path: &Path, links: Links) -> io::Result<File> {
    let refusal = if links == Links::Refused { libc::O_NOFOLLOW } else { 0 };
    File::options().read(true).custom_flags(libc::O_NONBLOCK | refusal).open(path)
}

pub fn is_same_file(file: &File, path: &Path) -> bool {
    let identity = |file: io::Result<Metadata>| file.ok().map(|file| (file.dev(), file.ino()));
    identity(path.metadata()).is_some_and(|other| Some(other) == identity(file.metadata()))
}

/// Its content, held so that its name is free for another file.
pub fn detached(file: File) -> io::Result<File> {
    Ok(file)
}
