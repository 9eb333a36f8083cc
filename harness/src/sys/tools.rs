//! Finds a tool by the name that it has on Linux.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::{SYSTEM, System};

const HOMEBREW_VERSIONS: RangeInclusive<u32> = 11..=25;

pub fn find_tool(name: &str) -> Option<PathBuf> {
    let found = names_of(name, SYSTEM)
        .into_iter()
        .flat_map(|name| which::which_all(name).into_iter().flatten());
    // The `python` that comes with Windows may only open the store.
    let (mut stand_in, is_stand_in) =
        (None, |path: &PathBuf| path.iter().any(|part| part == "WindowsApps"));
    for path in found {
        if !is_stand_in(&path) {
            return std::path::absolute(path).ok();
        }
        stand_in.get_or_insert(path);
    }
    stand_in
}

/// The best first. On macOS, plain `g++` is Apple's clang.
fn names_of(name: &str, system: System) -> Vec<String> {
    match (system, name) {
        (System::Windows, "python3") => ["python", "py", "python3"].map(String::from).into(),
        (System::Windows, "pypy3") => ["pypy3", "pypy"].map(String::from).into(),
        (System::MacOs, "gcc" | "g++") => {
            let numbered = HOMEBREW_VERSIONS.rev().map(|version| format!("{name}-{version}"));
            numbered.chain([name.into()]).collect()
        }
        _ => vec![name.into()],
    }
}

/// MinGW has none, nor has Homebrew's GCC on Apple's processors.
pub fn has_sanitizers() -> bool {
    match SYSTEM {
        System::Linux => true,
        System::MacOs => find_tool("g++").is_none_or(|compiler| compiler.ends_with("g++")),
        System::Windows => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_homebrew_gcc_goes_before_apples_clang() {
        let names = names_of("g++", System::MacOs);
        let place = |name| names.iter().position(|other| other == name).unwrap();
        assert!(place("g++-15") < place("g++-14") && place("g++-14") < place("g++"));
        assert_eq!(names_of("g++", System::Linux), ["g++"]);
    }
}
