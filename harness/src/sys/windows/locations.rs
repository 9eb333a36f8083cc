//! Where Windows keeps things, and the commands that reach its desktop. `unix/locations.rs` has the
//! same items, and says what each is for.

use std::path::Path;

pub const EMPTY_FILE: &str = "NUL";
pub const TEMPORARY_VARIABLES: [&str; 3] = ["TMPDIR", "TMP", "TEMP"];

// These three folders are MSYS2's. Other compilers have no usual place.
pub const SYSTEM_HEADERS: &str = r"C:\msys64\ucrt64\include";
pub const LOCAL_HEADERS: &str = r"C:\msys64\ucrt64\local\include";
pub const LOCAL_LIBRARIES: &str = r"C:\msys64\ucrt64\local\lib";

pub const INSTALLED_FOLDERS: [&str; 2] = [r"C:\Program Files", r"C:\Program Files (x86)"];
pub const VIRTUAL_FOLDERS: [&str; 0] = [];
pub const PACKAGE_DATABASES: [&str; 1] = [r"C:\msys64\var\lib\pacman\local"];
/// This list is empty, because Windows has no sandbox.
pub const SHARED_WITH_SANDBOX: &str = "";
pub const SHARED_KATTISRC: &str = r"C:\ProgramData\kattisrc";

/// The command that copies its input to the clipboard.
pub const CLIPBOARDS: [&[&str]; 1] = [crate::sys::POWERSHELL_COPIER];
/// The command that prints the clipboard.
pub const PASTERS: [&[&str]; 1] = [crate::sys::POWERSHELL_PASTER];

/// Returns the command that opens an address or a file in the browser.
pub fn openers(_target: &str) -> Vec<&'static [&'static str]> {
    vec![crate::sys::WINDOWS_OPENER]
}

/// Returns true for one of MinGW's own headers or libraries, wherever MinGW is installed.
pub fn is_system_file(file: &Path) -> bool {
    file.is_absolute() && file.ancestors().any(is_mingw_folder)
}

fn is_mingw_folder(folder: &Path) -> bool {
    if folder.ends_with("lib/gcc") || folder.ends_with("include/c++") {
        return true;
    }
    folder.ends_with("include") && folder.join("_mingw.h").exists()
}
