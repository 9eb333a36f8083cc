//! Tells an installed tool from a program of the same name that only offers to install it.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::Mutex;

use super::System;

/// The programs in macOS's `/usr/bin` that work only once Apple's developer tools are installed.
const DEVELOPER_TOOLS: [&str; 8] =
    ["gcc", "g++", "cc", "c++", "clang", "clang++", "python3", "lldb"];
/// The programs in macOS's `/usr/bin` that work only once a JDK is installed.
const JAVA_TOOLS: [&str; 2] = ["java", "javac"];

/// Returns true if a program on `PATH` stands for a tool that is not installed.
pub fn is_placeholder(program: &Path, system: System) -> bool {
    proof_of_installation(program, system).is_some_and(|command| !succeeds(command))
}

/// Returns a command that succeeds only if the tool behind a program is installed, or `None` for a
/// program that is never a placeholder.
fn proof_of_installation(program: &Path, system: System) -> Option<Vec<OsString>> {
    let name = program.file_stem()?.to_str()?;
    let folder = program.parent()?;
    match system {
        // To run one of Apple's placeholders would open a dialog.
        System::MacOs if folder == "/usr/bin" && DEVELOPER_TOOLS.contains(&name) => {
            Some(vec!["/usr/bin/xcode-select".into(), "--print-path".into()])
        }
        System::MacOs if folder == "/usr/bin" && JAVA_TOOLS.contains(&name) => {
            Some(vec!["/usr/libexec/java_home".into()])
        }
        // This folder has both python.org's Python and the one that leads to Microsoft's store. With
        // an argument, the latter only fails.
        System::Windows if folder.ends_with("WindowsApps") && name.starts_with("py") => {
            Some(vec![program.into(), "--version".into()])
        }
        _ => None,
    }
}

/// Runs a command, unless it has succeeded before. A failure is not remembered, since the user may
/// install the tool while `judge watch` is running.
fn succeeds(command: Vec<OsString>) -> bool {
    static RESULTS: Mutex<BTreeMap<Vec<OsString>, bool>> = Mutex::new(BTreeMap::new());
    let mut results = RESULTS.lock().expect("no thread panics");
    let has_succeeded = results.entry(command.clone()).or_default();
    if !*has_succeeded {
        let mut process = Command::new(&command[0]);
        process
            .args(&command[1..])
            .stdin(Stdio::null())
            .stdout(Stdio::null())
            .stderr(Stdio::null());
        *has_succeeded = process.status().is_ok_and(|status| status.success());
    }
    *has_succeeded
}

#[cfg(all(test, unix))]
mod tests {
    use super::*;

    #[test]
    fn a_python_among_the_windows_apps_is_passed_over_only_if_it_fails() {
        let top = tempfile::tempdir().unwrap();
        let folder = top.path().join("WindowsApps");
        std::fs::create_dir(&folder).unwrap();
        for (name, behaviour) in [("python", "true"), ("python3", "false")] {
            std::os::unix::fs::symlink(which::which(behaviour).unwrap(), folder.join(name))
                .unwrap();
        }
        assert!(!is_placeholder(&folder.join("python"), System::Windows));
        assert!(is_placeholder(&folder.join("python3"), System::Windows));
        assert!(!is_placeholder(&folder.join("python3"), System::Linux));
    }

    /// Linux has neither of Apple's commands, so it looks like a Mac with nothing installed.
    #[test]
    #[cfg(target_os = "linux")]
    fn only_apples_own_programs_are_placeholders_on_a_bare_mac() {
        for program in ["/usr/bin/g++", "/usr/bin/python3", "/usr/bin/javac"] {
            assert!(is_placeholder(program.as_ref(), System::MacOs), "{program}");
        }
        for program in ["/opt/homebrew/bin/python3", "/usr/bin/ruby"] {
            assert!(!is_placeholder(program.as_ref(), System::MacOs), "{program}");
        }
    }
}
