//! Finds a compiler or an interpreter by the name that it has on Linux.

use std::ops::RangeInclusive;
use std::path::PathBuf;

use super::placeholders::is_placeholder;
use super::{SYSTEM, System};

/// The versions of GCC to look for on macOS, where Homebrew installs it as `g++-15` or the like.
const HOMEBREW_GCC_VERSIONS: RangeInclusive<u32> = 11..=25;

/// Searches `PATH` for a tool, under each name that it may have on this system. A program that only
/// offers to install the tool does not count.
pub fn find_tool(name: &str) -> Option<PathBuf> {
    let path = candidates(name).find(|path| !is_placeholder(path, SYSTEM))?;
    std::path::absolute(path).ok()
}

/// Lists the programs on `PATH` that may be a tool, the best first.
fn candidates(name: &str) -> impl Iterator<Item = PathBuf> {
    let searches = names_of(name, SYSTEM).into_iter().map(which::which_all);
    searches.filter_map(Result::ok).flatten()
}

/// Lists the names that a tool may have on a system, the best first.
fn names_of(name: &str, system: System) -> Vec<String> {
    match (system, name) {
        (System::Windows, "python3") => vec!["python".into(), "py".into(), "python3".into()],
        (System::Windows, "pypy3") => vec!["pypy3".into(), "pypy".into()],
        (System::MacOs, "gcc" | "g++") => {
            let newest_first = HOMEBREW_GCC_VERSIONS.rev();
            let mut names: Vec<_> =
                newest_first.map(|version| format!("{name}-{version}")).collect();
            // The plain name is Apple's clang, so it comes last.
            names.push(name.into());
            names
        }
        _ => vec![name.into()],
    }
}

/// Returns true if the C++ compiler has sanitizers. MinGW has none, nor has Homebrew's GCC on
/// Apple's processors.
pub fn has_sanitizers() -> bool {
    match SYSTEM {
        System::Linux => true,
        System::MacOs => candidates("g++").next().is_none_or(|compiler| compiler.ends_with("g++")),
        System::Windows => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_newest_homebrew_gcc_goes_before_apples_clang() {
        let names = names_of("g++", System::MacOs);
        let rank = |name| names.iter().position(|other| other == name).unwrap();
        assert!(rank("g++-15") < rank("g++-14"));
        assert!(rank("g++-14") < rank("g++"));
        assert_eq!(names_of("g++", System::Linux), ["g++"]);
    }
}
