//! Where Linux and macOS keep things, and the commands that reach their desktops.

use std::path::Path;

/// A file that reads as empty, and drops what is written to it.
pub const EMPTY_FILE: &str = "/dev/null";
/// The variables that tell a program where to put temporary files.
pub const TEMPORARY_VARIABLES: [&str; 1] = ["TMPDIR"];
/// The folder where the package manager puts headers.
pub const SYSTEM_HEADERS: &str = "/usr/include";
/// The folder for headers that users install by hand. Compilers look there first.
pub const LOCAL_HEADERS: &str = "/usr/local/include";
/// The folder for libraries that users install by hand.
pub const LOCAL_LIBRARIES: &str = "/usr/local/lib";
/// The folders whose programs come from a package manager.
pub const INSTALLED_FOLDERS: [&str; 5] = ["/usr", "/bin", "/opt", "/nix/store", "/snap"];
/// The folders whose files are made up by the kernel, and not stored anywhere.
pub const VIRTUAL_FOLDERS: [&str; 3] = ["/dev", "/proc", "/sys"];
/// The files and folders that change whenever a package is installed or upgraded.
pub const PACKAGE_DATABASES: [&str; 4] = [
    "/var/lib/dpkg/status",
    "/var/lib/rpm/rpmdb.sqlite",
    "/var/lib/pacman/local",
    "/lib/apk/db/installed",
];
/// Globs for what every program in the sandbox may read. Most of `/etc` is left out, because a
/// program that runs as root could read secrets there.
pub const SHARED_WITH_SANDBOX: &str = "\
    /usr /bin /sbin /lib /lib32 /lib64 /opt /nix/store /snap /proc \
    /sys/devices/system /sys/fs/cgroup /sys/kernel/mm /dev/zero /dev/random /dev/urandom \
    /etc/ld.so* /etc/alternatives /etc/localtime /etc/timezone /etc/passwd /etc/group \
    /etc/nsswitch.conf /etc/os-release /etc/ssl/openssl.cnf /etc/java* /etc/python* /etc/pypy* \
    /etc/mono /etc/fpc* /etc/ldc2.conf /var/lib/ghc /var/lib/gems";
/// The file where Kattis's own client looks for settings that all users share.
pub const SHARED_KATTISRC: &str = "/usr/local/etc/kattisrc";

/// The commands that copy their input to the clipboard, in the order in which to try them.
pub const CLIPBOARDS: [&[&str]; 5] = [
    &["wl-copy"],
    &["xclip", "-selection", "clipboard"],
    &["xsel", "--clipboard", "--input"],
    &["pbcopy"],
    crate::sys::POWERSHELL_COPIER,
];
/// The commands that print the clipboard, in the order in which to try them.
pub const PASTERS: [&[&str]; 5] = [
    &["wl-paste"],
    &["xclip", "-selection", "clipboard", "-out"],
    &["xsel", "--clipboard", "--output"],
    &["pbpaste"],
    crate::sys::POWERSHELL_PASTER,
];

/// Lists the commands that may open an address or a file in the browser, in the order in which to
/// try them.
pub fn openers(target: &str) -> Vec<&'static [&'static str]> {
    // On some Linux systems, `open` is an unrelated program.
    if cfg!(target_os = "macos") {
        return vec![&["open"]];
    }
    let mut commands: Vec<&[&str]> = vec![&["xdg-open"], &["wslview"]];
    // Linux under Windows may have neither of those. Windows' own command knows no Linux path.
    if !Path::new(target).is_absolute() {
        commands.push(crate::sys::WINDOWS_OPENER);
    }
    commands
}

/// Returns true for one of the system's own headers or libraries, which change together with the
/// compiler's version.
pub fn is_system_file(file: &Path) -> bool {
    const FOLDERS: [&str; 5] = [
        "/usr/include",
        "/usr/lib",
        "/Library/Developer",
        "/opt/homebrew/Cellar/gcc",
        "/usr/local/Cellar/gcc",
    ];
    // The names of these folders go on with a version, as in `gcc@14` and `Xcode_26.6.app`.
    const STARTS_OF_FOLDERS: [&str; 3] =
        ["/Applications/Xcode", "/opt/homebrew/Cellar/gcc@", "/usr/local/Cellar/gcc@"];
    let bytes = file.as_os_str().as_encoded_bytes();
    FOLDERS.iter().any(|folder| file.starts_with(folder))
        || STARTS_OF_FOLDERS.iter().any(|start| bytes.starts_with(start.as_bytes()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_compilers_folder_may_have_a_version_in_its_name() {
        for (file, expected) in [
            ("/opt/homebrew/Cellar/gcc@14/14.3.0/include/c++/14/vector", true),
            ("/Applications/Xcode_26.6.app/Contents/Developer/usr/include/stdio.h", true),
            ("/Applications/Xcode.app/Contents/Developer/usr/include/stdio.h", true),
            ("/opt/homebrew/Cellar/boost/1.88.0/include/boost/any.hpp", false),
            ("/usr/library/mine.h", false),
        ] {
            assert_eq!(is_system_file(file.as_ref()), expected, "{file}");
        }
    }
}
