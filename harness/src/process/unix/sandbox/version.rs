//! Chooses the version of Landlock to use, which decides how much is left to the filters.

use std::io;
use std::sync::LazyLock;

use landlock::ABI;

/// The variable that makes the harness use an older version than the kernel has. With it, one
/// machine can test the sandbox as each older kernel has it.
const LIMIT_VARIABLE: &str = "JUDGE_LANDLOCK_VERSION";
/// The flag that makes `landlock_create_ruleset` return the kernel's version.
const ASK_FOR_VERSION: libc::c_uint = 1;

/// Version 1 lets no file be moved to another folder, which compilers do with their output.
const OLDEST_USABLE: ABI = ABI::V2;
/// The first version that keeps a program from truncating a file that it may not write to.
pub const STOPS_TRUNCATION: ABI = ABI::V3;
/// The first version that keeps a program from using TCP.
pub const STOPS_TCP: ABI = ABI::V4;
/// The first version that keeps a program from signalling processes outside.
pub const STOPS_SIGNALS: ABI = ABI::V6;
/// The newest version that the sandbox has been tried with.
const NEWEST_USED: ABI = ABI::V10;

/// Returns the version to use. The error says why there is none, in words that can follow "but".
pub fn in_use() -> io::Result<ABI> {
    static VERSION: LazyLock<Result<ABI, String>> = LazyLock::new(choose);
    VERSION.clone().map_err(io::Error::other)
}

fn choose() -> Result<ABI, String> {
    let of_kernel = kernel_version();
    if of_kernel == ABI::Unsupported {
        return Err("this kernel has no Landlock, or has it turned off".into());
    }
    if of_kernel < OLDEST_USABLE {
        return Err("this kernel has only the first version of Landlock".into());
    }
    Ok(of_kernel.min(limit()?))
}

fn kernel_version() -> ABI {
    let no_rules = std::ptr::null::<libc::c_void>();
    // SAFETY: with this flag and a size of 0, the call reads no memory and makes nothing.
    let version = unsafe {
        libc::syscall(libc::SYS_landlock_create_ruleset, no_rules, 0usize, ASK_FOR_VERSION)
    };
    ABI::from(version as i32)
}

/// Returns the newest version that may be used.
fn limit() -> Result<ABI, String> {
    let Some(text) = std::env::var_os(LIMIT_VARIABLE) else {
        return Ok(NEWEST_USED);
    };
    let text = text.to_string_lossy();
    match text.parse::<i32>().map(ABI::from) {
        Ok(limit) if limit >= OLDEST_USABLE => Ok(limit.min(NEWEST_USED)),
        _ => Err(format!("{LIMIT_VARIABLE} is `{text}`, and not a version from 2 on")),
    }
}
