//! Windows.

#![allow(unsafe_code)]

mod keyboard;
mod stdin;

use std::fs::{File, Metadata};
use std::io::{self, Seek};
use std::os::windows::ffi::OsStrExt;
use std::os::windows::fs::OpenOptionsExt;
use std::os::windows::io::AsRawHandle;
use std::path::{Path, PathBuf};
use std::ptr::null_mut;

use windows_sys::Win32::Storage::FileSystem::{
    BY_HANDLE_FILE_INFORMATION, FILE_BASIC_INFO, FILE_FLAG_BACKUP_SEMANTICS,
    FILE_FLAG_OPEN_REPARSE_POINT, FILE_READ_ATTRIBUTES, FileBasicInfo, GetDiskFreeSpaceExW,
    GetFileInformationByHandle, GetFileInformationByHandleEx,
};

use super::{Links, Readers, Stamp};
use crate::units::Bytes;
pub use keyboard::Keyboard;
pub use stdin::wait_for_stdin;

pub const EMPTY_FILE: &str = "NUL";
pub const TEMPORARY_VARIABLES: [&str; 3] = ["TMPDIR", "TMP", "TEMP"];
/// These are where MSYS2 has them. Other compilers have no usual place.
pub const SYSTEM_HEADERS: &str = r"C:\msys64\ucrt64\include";
pub const LOCAL_HEADERS: &str = r"C:\msys64\ucrt64\local\include";
pub const LOCAL_LIBRARIES: &str = r"C:\msys64\ucrt64\local\lib";
pub const INSTALLED_FOLDERS: [&str; 2] = [r"C:\Program Files", r"C:\Program Files (x86)"];
pub const VIRTUAL_FOLDERS: [&str; 0] = [];
pub const PACKAGE_DATABASES: [&str; 1] = [r"C:\msys64\var\lib\pacman\local"];
pub const SHARED_WITH_SANDBOX: &str = "";
pub const SHARED_KATTISRC: &str = r"C:\ProgramData\kattisrc";

/// Unlike `start`, this takes an address with `&` in it.
pub const OPENER: &[&str] = &["rundll32", "url.dll,FileProtocolHandler"];
/// `clip` would read UTF-8 in the console's code page.
pub const CLIPBOARDS: [&[&str]; 1] = [&[
    "powershell",
    "-NoProfile",
    "-Command",
    "Set-Clipboard ([IO.StreamReader]::new([Console]::OpenStandardInput()).ReadToEnd())",
]];

/// Also opens a folder, and a file that is in use.
fn open_for_facts(path: &Path) -> io::Result<File> {
    File::options()
        .access_mode(FILE_READ_ATTRIBUTES)
        .custom_flags(FILE_FLAG_BACKUP_SEMANTICS)
        .open(path)
}

fn facts_of(file: &File) -> io::Result<BY_HANDLE_FILE_INFORMATION> {
    let mut facts = BY_HANDLE_FILE_INFORMATION::default();
    // SAFETY: the handle is open, and the pointer is to a live local.
    let is_known = unsafe { GetFileInformationByHandle(file.as_raw_handle(), &mut facts) } != 0;
    is_known.then_some(facts).ok_or_else(io::Error::last_os_error)
}

fn index_of(facts: &BY_HANDLE_FILE_INFORMATION) -> u64 {
    u64::from(facts.nFileIndexHigh) << 32 | u64::from(facts.nFileIndexLow)
}

pub(super) fn stamp_of(path: &Path) -> io::Result<Stamp> {
    const TICKS_PER_SECOND: i64 = 10_000_000;
    const SECONDS_BEFORE_1970: i64 = 11_644_473_600;
    let (file, mut times) = (open_for_facts(path)?, FILE_BASIC_INFO::default());
    let (facts, size) = (facts_of(&file)?, size_of_val(&times) as u32);
    // SAFETY: the handle is open, and the size is that of the structure that is asked for.
    if unsafe {
        GetFileInformationByHandleEx(
            file.as_raw_handle(),
            FileBasicInfo,
            (&raw mut times).cast(),
            size,
        )
    } == 0
    {
        return Err(io::Error::last_os_error());
    }
    let time = |ticks: i64| {
        (ticks / TICKS_PER_SECOND - SECONDS_BEFORE_1970, ticks % TICKS_PER_SECOND * 100)
    };
    Ok(Stamp {
        inode: index_of(&facts),
        size: u64::from(facts.nFileSizeHigh) << 32 | u64::from(facts.nFileSizeLow),
        modified: time(times.LastWriteTime),
        // FAT has no change time.
        changed: time(if times.ChangeTime == 0 { times.LastWriteTime } else { times.ChangeTime }),
    })
}

/// MinGW's own headers, wherever it is installed.
pub fn is_system_file(file: &Path) -> bool {
    let is_mingws = |folder: &Path| {
        folder.ends_with("lib/gcc")
            || folder.ends_with("include") && folder.join("_mingw.h").exists()
    };
    file.is_absolute()
        && (file.ancestors().any(is_mingws)
            || file.ancestors().any(|folder| folder.ends_with("include/c++")))
}

/// The inverse of `OsStr::as_encoded_bytes`, for a path that is Unicode.
pub fn path_from_bytes(bytes: Vec<u8>) -> PathBuf {
    String::from_utf8_lossy(&bytes).into_owned().into()
}

/// Here that goes by the file's name.
pub fn is_executable(_: &Metadata) -> bool {
    false
}

pub fn make_executable(_: &File) -> io::Result<()> {
    Ok(())
}

/// A new file gets its folder's rights, and a user's home folder is private.
pub fn temporary_file_in(folder: &Path, _: Readers) -> io::Result<tempfile::NamedTempFile> {
    tempfile::NamedTempFile::new_in(folder)
}

/// Equal for two paths if a file can be renamed from one to the other.
pub fn file_system_of(path: &Path) -> io::Result<u64> {
    Ok(facts_of(&open_for_facts(path)?)?.dwVolumeSerialNumber.into())
}

pub fn free_space(path: &Path) -> Option<Bytes> {
    let (path, mut free) = (path.as_os_str().encode_wide().chain([0]).collect::<Vec<_>>(), 0);
    // SAFETY: the path is terminated, and the pointer is to a live local.
    (unsafe { GetDiskFreeSpaceExW(path.as_ptr(), &mut free, null_mut(), null_mut()) } != 0)
        .then_some(Bytes(free))
}

/// A folder opens too, so that the caller can say what is wrong with it.
pub fn open_without_waiting(path: &Path, links: Links) -> io::Result<File> {
    let refusal = if links == Links::Refused { FILE_FLAG_OPEN_REPARSE_POINT } else { 0 };
    File::options().read(true).custom_flags(FILE_FLAG_BACKUP_SEMANTICS | refusal).open(path)
}

pub fn is_same_file(file: &File, path: &Path) -> bool {
    let identity = |file: &File| {
        facts_of(file).ok().map(|facts| (facts.dwVolumeSerialNumber, index_of(&facts)))
    };
    open_for_facts(path)
        .ok()
        .and_then(|other| identity(&other))
        .is_some_and(|other| Some(other) == identity(file))
}

/// Its content, held so that its name is free for another file. An open file may keep its name.
pub fn detached(mut file: File) -> io::Result<File> {
    let mut copy = tempfile::tempfile()?;
    io::copy(&mut file, &mut copy)?;
    copy.rewind().map(|()| copy)
}
