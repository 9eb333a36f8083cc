//! The user's files come through whatever a program or a command does.

use crate::support::Workspace;

#[test]
fn no_program_can_change_a_case_through_what_it_is_given() {
    let scribble = r#"fn main() {
        for path in std::env::args().skip(1).chain(["/dev/stdin".into(), "in.txt".into()]) {
            let _ = std::fs::write(path, "scribbled");
        }
    }"#;
    for (role, settings) in [
        ("checker", ""),
        ("checker", "protocol = 'kattis'"),
        ("interactor", "protocol = 'kattis'"),
        ("interactor", ""),
        ("validator", "input_file = 'in.txt'"),
    ] {
        let workspace = Workspace::new();
        workspace
            .write("solutions/p.rs", scribble)
            .write(format!("problems/p/{role}.rs"), scribble);
        workspace.case("p/1", "input\n", "answer\n").settings("p", settings);
        assert_eq!(workspace.test("").rows().len(), 1);
        workspace.judge("verify p");
        assert_eq!(
            [workspace.read("problems/p/1.in"), workspace.read("problems/p/1.out")],
            ["input\n", "answer\n"]
        );
    }
}
