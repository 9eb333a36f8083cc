//! No input makes the harness abort, hang or take quadratic time.

use crate::support::{Workspace, programs};

#[test]
fn a_pipe_or_a_device_is_never_read_as_a_file() {
    for make in ["mkfifo", "ln -s /dev/zero"] {
        let workspace = Workspace::with_sum();
        workspace
            .write("problems/k/problem.yaml", "")
            .write("problems/k/.timelimit", "1")
            .write("problems/k/data/1.in", "")
            .write("solutions/k.rs", programs::ECHO);
        workspace.write("solutions/text.rs", r#"const _: &str = include_str!("../odd");"#);
        for path in ["odd", "solutions/odd.rs", "problems/template.rs", "problems/k/data/1.ans"] {
            workspace.shell(&format!("{make} {path}")).exits(0);
        }
        for command in
            ["test odd", "bundle odd", "bundle text", "new fresh", "import odd", "test k"]
        {
            workspace.judge(command).exits(2).says("not a plain file");
        }
    }
}
