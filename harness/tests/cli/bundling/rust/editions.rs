//! Code that is written in another edition than the judge's.

use super::SOLUTION;
use crate::bundling::bundled;
use crate::support::Workspace;

/// Code that compiles in two editions, and means something else in each.
struct Difference {
    editions: [&'static str; 2],
    /// The body of a function, on one line. It may use [`HELPERS`].
    code: &'static str,
    /// What it prints in each edition.
    answers: [&'static str; 2],
    /// Whether a bundle in the newer edition keeps the older meaning, and is not refused.
    is_upgraded: bool,
}

const HELPERS: &str = r#"pub struct Loud(pub u8);
    impl Loud { pub fn none(&self) -> Option<u8> { None } }
    impl Drop for Loud { fn drop(&mut self) { println!("{}", self.0) } }
    pub fn size<T>(_: T) { println!("{}", (std::mem::size_of::<T>() == 1) as u8) }"#;
const TO_2021: [&str; 2] = ["2018", "2021"];
const TO_2024: [&str; 2] = ["2021", "2024"];

const EXPRESSION: Difference = Difference {
    editions: TO_2024,
    code: r#"macro_rules! pick { ($e:expr) => { 1 }; ($($t:tt)*) => { 2 } } macro_rules! pass { ($($t:tt)*) => { pick!($($t)*) } } println!("{}", pass!(const { 5 }));"#,
    answers: ["2", "1"],
    is_upgraded: true,
};
const PATTERN: Difference = Difference {
    editions: TO_2021,
    code: r#"macro_rules! pick { ($p:pat) => { 1 }; ($($t:tt)*) => { 2 } } println!("{}", pick!(3 | 4));"#,
    answers: ["2", "1"],
    is_upgraded: true,
};
const IF_LET: Difference = Difference {
    editions: TO_2024,
    code: r#"if let Some(_) = Loud(1).none() {} else if let Some(_) = Loud(2).none() {} else { println!("3") };"#,
    answers: ["3\n2\n1", "1\n2\n3"],
    is_upgraded: true,
};
const TAIL: Difference = Difference {
    editions: TO_2024,
    code: "fn f() -> Option<u8> { let _local = Loud(1); Loud(2).none() } f();",
    answers: ["1\n2", "2\n1"],
    is_upgraded: false,
};
const OPERAND: Difference = Difference {
    editions: TO_2024,
    code: r#"let _ = ({ Loud(1).none() }, println!("2"));"#,
    answers: ["2\n1", "1\n2"],
    is_upgraded: false,
};
const CLOSURE: Difference = Difference {
    editions: TO_2021,
    code: r#"let pair = (Loud(1), Loud(2)); (|| drop(pair.0))(); println!("3");"#,
    answers: ["1\n2\n3", "1\n3\n2"],
    is_upgraded: true,
};
const ARRAY: Difference = Difference {
    editions: TO_2021,
    code: "[1u8].into_iter().for_each(size);",
    answers: ["0", "1"],
    is_upgraded: true,
};
const BOXED_SLICE: Difference = Difference {
    editions: TO_2024,
    code: "vec![1u8].into_boxed_slice().into_iter().for_each(size);",
    answers: ["0", "1"],
    is_upgraded: true,
};
const PANIC: Difference = Difference {
    editions: TO_2021,
    code: r#"let error = std::panic::catch_unwind(|| { panic!("{{"); }).unwrap_err(); let text = error.downcast_ref::<String>().map(|text| &**text); println!("{}", text.or(error.downcast_ref().copied()).unwrap());"#,
    answers: ["{{", "{"],
    is_upgraded: true,
};

/// Where the code of a test stands.
#[derive(Clone, Copy)]
enum Home {
    Solution,
    Library,
    /// The code is in a library's macro, which only the solution calls.
    Macro,
}

/// Makes a workspace whose code is on line 2 of a file in the edition `own`.
fn workspace(code: &str, home: Home, own: &str, on_judge: &str) -> Workspace {
    let workspace = Workspace::new();
    let judge = format!("submit.judge = 'codeforces'\njudges.codeforces.edition = '{on_judge}'");
    let url = "url = 'https://codeforces.com/contest/1/problem/A'";
    workspace.settings("p", &format!("{url}\n{judge}"));
    let (library, call) = match home {
        Home::Solution => {
            workspace.write("solutions/Cargo.toml", format!("[package]\nedition = '{own}'"));
            workspace.write(SOLUTION, format!("fn main() {{\n{code}\n}}\n{HELPERS}"));
            return workspace;
        }
        Home::Library => (format!("pub fn run() {{\n{code}\n}}"), "run()"),
        Home::Macro => {
            (format!("#[macro_export] macro_rules! run {{ () => {{\n{code}\n}} }}"), "run!()")
        }
    };
    let manifest =
        format!("[package]\nedition = '{on_judge}'\n[dependencies]\nmine.path = '../lib/mine'");
    workspace
        .package("mine", &format!("edition = '{own}'"), &format!("{library}\n{HELPERS}"))
        .write("solutions/Cargo.toml", manifest)
        .write(SOLUTION, format!("use mine::*;\nfn main() {{ {call}; }}"));
    workspace
}

#[track_caller]
fn is_refused(workspace: &Workspace) {
    workspace.test("").gives("AC");
    workspace.judge("bundle p").exits(2).says(".rs:2: this would change its meaning").says("help:");
}

/// Checks that the solution passes, and that its bundle does in the judge's edition.
#[track_caller]
fn is_kept(workspace: &Workspace, on_judge: &str) {
    workspace.test("").gives("AC");
    let bundle = workspace.judge("bundle p").exits(0);
    workspace.write("solutions/Cargo.toml", format!("[package]\nedition = '{on_judge}'"));
    workspace.write(SOLUTION, &bundle.stdout).test("").gives("AC");
}

/// Takes the code to the other edition in both directions, as a solution and as a library.
fn is_kept_or_refused(difference: &Difference) {
    let [older, newer] = difference.editions;
    let [old_answer, new_answer] = difference.answers.map(|answer| format!("{answer}\n"));
    for home in [Home::Solution, Home::Library] {
        let upwards = workspace(difference.code, home, older, newer);
        upwards.case("p/1", "", &old_answer);
        if difference.is_upgraded {
            is_kept(&upwards, newer);
        } else {
            is_refused(&upwards);
        }
        is_refused(workspace(difference.code, home, newer, older).case("p/1", "", &new_answer));
    }
}

#[test]
fn a_macro_never_matches_another_rule() {
    is_kept_or_refused(&EXPRESSION);
    is_kept_or_refused(&PATTERN);
}

#[test]
fn temporaries_are_never_dropped_at_another_time() {
    is_kept_or_refused(&IF_LET);
    is_kept_or_refused(&TAIL);
    is_kept_or_refused(&OPERAND);
}

#[test]
fn a_closure_never_captures_something_else() {
    is_kept_or_refused(&CLOSURE);
}

#[test]
fn into_iter_never_gives_other_items() {
    is_kept_or_refused(&ARRAY);
    is_kept_or_refused(&BOXED_SLICE);
}

#[test]
fn a_panic_never_gets_another_message() {
    is_kept_or_refused(&PANIC);
}

#[test]
fn an_older_macro_is_checked_although_its_library_never_calls_it() {
    for difference in [ARRAY, IF_LET] {
        let [older, newer] = difference.editions;
        let workspace = workspace(difference.code, Home::Macro, older, newer);
        is_refused(workspace.case("p/1", "", format!("{}\n", difference.answers[0])));

        // Now the bundle does not compile in the older edition, so the compiler cannot help.
        let newer_code = match newer {
            "2021" => "fn f() { u8::try_from(1u32).unwrap(); }",
            _ => "fn f() { if let Some(_) = Some(1) && true {} }",
        };
        is_refused(workspace.write(SOLUTION, workspace.read(SOLUTION) + newer_code));
    }
}

#[test]
fn a_borrow_is_never_held_for_longer() {
    let code = r#"let cell = std::cell::RefCell::new(1); macro_rules! get { () => {{ *cell.borrow() }} } println!("{}", get!() + cell.replace(2));"#;
    is_refused(workspace(code, Home::Library, "2024", "2021").case("p/1", "", "2\n"));
}

#[test]
fn what_means_the_same_in_both_editions_goes_as_it_is() {
    let code = r#"use std::io::{BufRead, Write};
        #[deprecated] fn old() {}
        macro_rules! twice { ($e:expr) => { 2 * $e }; ($p:pat, $e:expr) => { $e } }
        fn lines() -> usize {
            let mut out = std::io::BufWriter::new(std::io::stdout());
            write!(out, "{}", twice!([1].map(|_| const { 1 })[0]) + twice!(_, 1)).unwrap();
            std::io::stdin().lock().lines().by_ref().count()
        }
        let unused = old();
        println!("{}", lines());"#;
    for (own, on_judge) in [("2021", "2024"), ("2024", "2021")] {
        let alone = workspace(code, Home::Solution, own, on_judge);
        let bundle = bundled(alone.case("p/1", "", "30\n"), SOLUTION);
        assert_eq!(bundle.stdout, alone.read(SOLUTION));
        is_kept(workspace(code, Home::Library, own, on_judge).case("p/1", "", "30\n"), on_judge);
    }
}

#[test]
fn a_change_in_code_that_is_left_out_does_not_matter() {
    let code = format!("}} pub fn unused() {{ {}", TAIL.code);
    is_kept(workspace(&code, Home::Library, "2021", "2024").case("p/1", "", ""), "2024");
}

#[test]
fn a_change_is_found_among_many_harmless_warnings() {
    let harmless = "{ fn f() -> usize { let _out = std::io::BufWriter::new(std::io::sink()); \
        std::io::BufRead::lines(std::io::stdin().lock()).by_ref().count() } }";
    let code = format!("{0} {1} {0}", harmless.repeat(10), TAIL.code);
    is_refused(workspace(&code, Home::Solution, "2021", "2024").case("p/1", "", "1\n2\n"));
}

#[test]
fn a_generic_value_counts_only_if_the_bundle_has_a_destructor() {
    let generic =
        "fn f<T>(make: impl Fn(u8) -> T) -> bool { let _local = make(1); Some(make(2)).is_some() }";
    let loud = workspace(&format!("{generic} f(Loud);"), Home::Library, "2021", "2024");
    is_refused(loud.case("p/1", "", "1\n2\n"));

    let quiet = workspace(&format!("{generic} f(|x| x);"), Home::Library, "2021", "2024");
    is_kept(quiet.case("p/1", "", ""), "2024");
}
