//! The rules of `docs/architecture.md`, checked against the code.

use std::fs;

use crate::support::{files_in, repository};

/// Each file of the harness, with its top-level module, its path and its code less comments.
fn sources() -> Vec<(String, String, String)> {
    let root = repository().join("harness/src");
    let read = |path: String| {
        let text = fs::read_to_string(root.join(&path)).unwrap();
        let code: Vec<_> =
            text.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        (path.split(['/', '\\', '.']).next().unwrap().to_owned(), path, code.join("\n"))
    };
    files_in(&root).into_iter().filter(|path| path != "main.rs").map(read).collect()
}

/// The modules in the page's table, from the top.
fn layers() -> Vec<String> {
    let page = fs::read_to_string(repository().join("docs/architecture.md")).unwrap();
    let table = page.split("| Module | Job |").nth(1).unwrap().split("\n\n").next().unwrap();
    let cells = table.lines().filter_map(|row| row.strip_prefix("| `")?.split(['/', '.']).next());
    cells.map(String::from).collect()
}

/// The top-level modules that the code names after `crate::`, alone or in braces.
fn imports(code: &str) -> Vec<&str> {
    let name =
        |path| str::split(str::trim(path), |c: char| !c.is_alphanumeric() && c != '_').next();
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.filter_map(name).collect()
}

#[test]
fn no_import_points_up_the_layers() {
    let layers = layers();
    let depth = |module: &str| layers.iter().position(|layer| layer == module);
    for (module, path, code) in sources() {
        let own = depth(&module).unwrap_or_else(|| panic!("`{module}` is not on the page"));
        for imported in imports(&code) {
            assert!(
                depth(imported).is_none_or(|other| other >= own),
                "{path} imports `{imported}`"
            );
        }
    }
}

#[test]
fn imports_are_found_in_every_form() {
    let code = "use crate::report::print; use crate::{cache, judge::Data}; crate::sys::f();";
    assert_eq!(imports(code), ["report", "cache", "judge", "sys"]);
}

#[test]
fn only_two_modules_name_an_operating_system() {
    let signs = [
        "std::os::",
        "libc::",
        "rustix::",
        "signal_hook::",
        "target_os",
        "cfg(unix",
        "cfg(windows",
        "\"/dev/",
        "\"/proc/",
        "\"/usr/",
    ];
    for (module, path, code) in sources() {
        let found = signs.iter().find(|sign| code.contains(**sign));
        assert!(found.is_none() || module == "process" || module == "sys", "{path} has {found:?}");
    }
}

/// The modules whose entry points a front end calls.
const FLOWS: [&str; 6] = ["watch", "submit", "add", "verify", "stress", "testing"];

#[test]
fn a_report_knows_no_flow() {
    for (_, path, code) in sources().into_iter().filter(|(module, ..)| module == "report") {
        let is_work = |name: &&str| FLOWS.contains(name) || ["judge", "compile"].contains(name);
        assert_eq!(imports(&code).into_iter().find(is_work), None, "{path}");
    }
}

#[test]
fn only_the_front_end_prints_or_knows_of_ctrl_c() {
    let signs =
        ["println!", "eprint!", "io::stdout()", "io::stderr()", "Interrupt::", "OnInterrupt"];
    for (module, path, code) in sources() {
        // The system's own modules implement these, and a test's program may print.
        if ["commands", "report", "process", "sys"].contains(&module.as_str()) {
            continue;
        }
        let code = code.split("#[cfg(test)]").next().unwrap();
        // The Rust bundler speaks of printing, in its comments and in the code that it writes.
        let lines = code.lines().filter(|line| !line.trim_start().starts_with("//"));
        let code: String = lines.flat_map(|line| line.split('"').step_by(2)).collect();
        let found = signs.iter().find(|sign| code.contains(**sign));
        assert!(found.is_none() || path.ends_with("tests.rs"), "{path} has {found:?}");
    }
}
