//! A library for `LD_PRELOAD` that kills a process just before its n-th change to a file.
//!
//! `KILL_AT` is n. Only a child of the process `KILL_CHILD_OF` is killed, so the programs that it
//! starts in turn run as usual. Changes to the cache are not counted.

#![crate_type = "cdylib"]

use std::ffi::{c_char, c_int, c_void, CStr};
use std::sync::atomic::{AtomicUsize, Ordering};

const RTLD_NEXT: *mut c_void = -1isize as *mut c_void;
const SIGKILL: c_int = 9;
/// The flags of `open` that ask for writing.
const WRITE_FLAGS: c_int = 0o3;

static CHANGES: AtomicUsize = AtomicUsize::new(0);

extern "C" {
    fn dlsym(library: *mut c_void, name: *const c_char) -> *mut c_void;
    fn raise(signal: c_int) -> c_int;
}

fn number_in(variable: &str) -> Option<usize> {
    std::env::var(variable).ok()?.parse().ok()
}

fn before_change(path: &str) {
    let parent = std::os::unix::process::parent_id() as usize;
    let is_cache = path.split('/').any(|part| part == ".judge");
    if is_cache || path.starts_with("/dev/") || number_in("KILL_CHILD_OF") != Some(parent) {
        return;
    }
    if Some(CHANGES.fetch_add(1, Ordering::SeqCst) + 1) == number_in("KILL_AT") {
        unsafe { raise(SIGKILL) };
    }
}

unsafe fn before_change_at(path: *const c_char) {
    before_change(&CStr::from_ptr(path).to_string_lossy());
}

fn before_change_through(descriptor: c_int) {
    let link = format!("/proc/self/fd/{descriptor}");
    let Ok(path) = std::fs::read_link(link) else { return };
    // Pipes, sockets and files without a name are not the user's.
    if path.is_absolute() && path.exists() {
        before_change(&path.to_string_lossy());
    }
}

/// Defines a function of the C library that first runs `$before`, and then the real function.
macro_rules! intercept {
    ($name:ident($($argument:ident: $type:ty),*) -> $result:ty, $before:expr) => {
        #[no_mangle]
        unsafe extern "C" fn $name($($argument: $type),*) -> $result {
            $before;
            let real = dlsym(RTLD_NEXT, concat!(stringify!($name), "\0").as_ptr().cast());
            let real: extern "C" fn($($type),*) -> $result = std::mem::transmute(real);
            real($($argument),*)
        }
    };
}

type Text = *const c_char;

intercept!(rename(from: Text, to: Text) -> c_int, before_change_at(to));
intercept!(linkat(a: c_int, from: Text, b: c_int, to: Text, flags: c_int) -> c_int, before_change_at(to));
intercept!(mkdir(path: Text, mode: u32) -> c_int, before_change_at(path));
intercept!(rmdir(path: Text) -> c_int, before_change_at(path));
intercept!(unlink(path: Text) -> c_int, before_change_at(path));
intercept!(unlinkat(folder: c_int, name: Text, flags: c_int) -> c_int, before_change_through(folder));
intercept!(write(file: c_int, bytes: Text, count: usize) -> isize, before_change_through(file));
intercept!(
    open64(path: Text, flags: c_int, mode: u32) -> c_int,
    if flags & WRITE_FLAGS != 0 {
        before_change_at(path)
    }
);
