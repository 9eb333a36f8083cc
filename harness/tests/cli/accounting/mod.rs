//! Packages are judged as their own tools would judge them, and nothing in one is passed over.

mod cms;
#[cfg(unix)]
mod communication;
mod dmoj;
mod kattis;
mod tps;
mod unknown;
mod verifying;

use crate::packages::package;
use crate::support::Workspace;

/// A Kattis package with one secret case. `more` is added to its `problem.yaml`.
fn kattis(more: &str) -> Workspace {
    package(&[
        ("problem.yaml", &format!("problem_format_version: 2025-09\n{more}")),
        (".timelimit", "5"),
        ("data/secret/1.in", "1\n"),
        ("data/secret/1.ans", "1\n"),
    ])
}

/// A CMS task whose four cases have their numbers as inputs. Its solution is wrong only on case 2.
fn cms(task: &str) -> Workspace {
    let workspace = package(&[("task.yaml", &format!("infile: ''\noutfile: ''\n{task}"))]);
    for index in 0..4 {
        workspace.write(format!("problems/p/input/input{index}.txt"), format!("{index}\n"));
        workspace.write(format!("problems/p/output/output{index}.txt"), format!("{index}\n"));
    }
    workspace.write("solutions/p.dash", WRONG_ON_2);
    workspace
}

const WRONG_ON_2: &str = "read n; [ $n = 2 ] || echo $n";
