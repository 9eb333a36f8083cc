//! A short cut gives the result that the plain way gives.
//!
//! Each module makes varied programs from a seed, and runs them both through the harness and by hand.
//! The caches are compared with a clean run in `staleness.rs` and in `combinations/`.

mod forking;
mod incremental;
mod large_data;
mod precompiling;
mod static_linking;

use crate::support::Workspace;

/// Builds and runs a solution without the harness. Its output becomes the answer of the problem's
/// cases, and the verdict that those should then get is returned.
fn plain_verdict(workspace: &Workspace, compile: &str, cases: usize) -> &'static str {
    let mut words = compile.split(' ');
    let mut compiler = workspace.command(words.next().unwrap());
    let program = workspace.path(format!("plain{}", std::env::consts::EXE_SUFFIX));
    let has_compiled =
        compiler.args(words).arg("-o").arg(&program).output().unwrap().status.success();
    let run = has_compiled.then(|| workspace.command(&program).output().unwrap());
    let answer = run.as_ref().map_or(&[][..], |run| &run.stdout);
    for number in 1..=cases {
        workspace.case(&format!("p/{number}"), "", answer);
    }
    match run {
        None => "CE",
        Some(run) if run.status.success() => "AC",
        Some(_) => "RE",
    }
}

/// How many builds of the workspace's solutions are on record.
fn builds(workspace: &Workspace) -> usize {
    workspace.files(".judge/cache").iter().filter(|file| file.contains("/record-")).count()
}
