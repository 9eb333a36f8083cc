//! Templates, and the programs that `judge new` starts.

use crate::support::{Workspace, lacks, programs};

fn stubs_work_in(language: &str) {
    let workspace = Workspace::new();
    workspace.write("problems/defaults.toml", format!("time_limit = 20\n{}", programs::shell()));
    workspace
        .write("solutions/cf/1a.dash", "cat")
        .case("cf/1a/1", "1  2\n", "1 2\n")
        .case("cf/1a/2", "1 3\n", "1 2\n")
        .case("cf/1a/3", "1 2 3\n", "1 2\n")
        .case("cf/1a/4", "", "1\n");
    workspace.judge(&format!("new a --checker --generator --lang {language}")).exits(0);
    workspace.test("").gives("AC WA WA WA").says("expected 2, got 3");
    workspace.write("problems/cf/1a/brute.dash", "cat").judge("stress a --runs 3").exits(0);
    workspace.judge(&format!("new a --checker --lang {language}")).exits(2).says("already exists");

    workspace
        .write(
            "solutions/guess.dash",
            "echo 3; read reply; [ $reply = higher ] && echo 7; read reply; true",
        )
        .write("problems/guess/1.in", "7\n")
        .write("problems/guess/2.in", "8\n");
    workspace.judge(&format!("new guess --interactor --lang {language}")).exits(0);
    workspace.test("guess").gives("AC WA");
}

#[test]
fn the_stubs_work_in_rust() {
    stubs_work_in("rust");
}

#[test]
fn the_stubs_work_in_the_other_languages() {
    if !lacks(&["gcc", "g++", "python3", "javac"]) {
        ["c", "cpp", "python", "java"].into_iter().for_each(stubs_work_in);
    }
}

#[test]
fn a_template_is_filled_in_for_a_solution_and_a_brute_force() {
    let workspace = Workspace::new();
    workspace.write(
        "problems/template.rs",
        "// {{judge.id}}: {{judge.name}} {{judge.url}} {{x}}\n// {{judge.date}}",
    );
    workspace
        .settings("p", "name = \"A\\nB */\"\nurl = 'https://judge.example/p'")
        .judge("new p")
        .exits(0);
    workspace.judge("new --brute").exits(0);
    for file in ["solutions/p.rs", "problems/p/brute.rs"] {
        let text = workspace.read(file);
        assert!(
            text.starts_with("// p: A B * / https://judge.example/p {{x}}\n// 2")
                && text.lines().last().unwrap().len() == 13,
            "{text}"
        );
    }
}

#[test]
fn a_title_stays_text_wherever_the_template_puts_it() {
    if crate::support::lacks(&["python3"]) {
        return;
    }
    let template =
        "# {{judge.name}}\nA = '{{judge.name}}'\nB = \"{{judge.name}}\"\nprint(len(A) > 9)\n";
    let in_utf16 =
        format!("\u{feff}{template}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    for template in [template.as_bytes().to_vec(), in_utf16] {
        let workspace = Workspace::new();
        workspace.write("problems/template.py", template).case("b/1", "", "True\n");
        workspace.settings("b", r#"name = "Bob's \"encoding: easy\" `$x` \\""#);
        workspace.judge("new b --lang python").exits(0);
        assert!(workspace.read("solutions/b.py").starts_with("# Bob's "));
        workspace.test("").gives("AC");
    }
}
