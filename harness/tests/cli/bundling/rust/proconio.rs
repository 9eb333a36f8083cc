//! proconio's attributes, for a judge that lacks the crate.

use super::{EDITION, SOLUTION};
use crate::bundling::{ATCODER, CODEFORCES, bundled};
use crate::support::{Workspace, wine_lacks};

/// Stands in for `proconio-derive`. Its attributes change nothing, so the answers below are the
/// ones that the real crate gives, and only the bundles are run.
const DERIVE: &str = "use proc_macro::TokenStream as T;
    #[proc_macro_attribute] pub fn fastout(_: T, item: T) -> T { item }
    #[proc_macro_attribute] pub fn derive_readable(_: T, item: T) -> T { item }
    #[proc_macro_attribute] pub fn unknown(_: T, item: T) -> T { item }";
/// Stands in for `proconio`. Its input is a list of numbers.
const PROCONIO: &str = "pub use proconio_derive::*;
    pub mod source {
        pub trait Source<R> { fn number(&mut self) -> usize; }
        impl Source<&'static [u8]> for Vec<usize> {
            fn number(&mut self) -> usize { self.remove(0) }
        }
        pub trait Readable {
            type Output;
            fn read<R: std::io::BufRead, S: Source<R>>(source: &mut S) -> Self::Output;
        }
    }
    use source::*;
    pub struct Less<const N: usize, T = ()>(T);
    impl<const N: usize, T> Readable for Less<N, T> {
        type Output = usize;
        fn read<R: std::io::BufRead, S: Source<R>>(source: &mut S) -> usize { source.number() - N }
    }
    pub fn read<T: Readable>(mut input: Vec<usize>) -> T::Output { T::read(&mut input) }";

fn with_proconio(version: &str) -> Workspace {
    let workspace = Workspace::new();
    let derive_manifest = format!("{EDITION}version = '{version}'\n[lib]\nproc-macro = true");
    let dependency = "[dependencies]\nproconio-derive = { path = '../proconio-derive' }";
    workspace
        .package("proconio-derive", &derive_manifest, DERIVE)
        .package("proconio", &format!("{EDITION}{dependency}"), PROCONIO)
        .depends_on(&["proconio"])
        .case("p/1", "", "")
        .settings("p", CODEFORCES);
    workspace
}

/// Checks what the solution's bundle prints, in a workspace with nothing else.
#[track_caller]
fn bundle_prints(workspace: &Workspace, solution: &str, answer: &str) {
    let bundle = workspace.write(SOLUTION, solution).judge("bundle p").exits(0);
    let alone = Workspace::new();
    alone.case("p/1", "", answer).write(SOLUTION, &bundle.stdout);
    alone.test("").gives("AC");
}

#[test]
fn fastout_buffers_only_what_its_own_function_prints() {
    if wine_lacks("Microsoft's libraries, to link a macro's DLL with") {
        return;
    }
    let solution = r#"use proconio::fastout;
        fn direct(text: &str) { println!("{text}"); }
        #[fastout]
        fn returns(early: bool) -> Result<u8, String> {
            #![allow(unused)]
            print!("late ");
            direct("first");
            if early { return Ok(1); }
            Err("no".into())
        }
        #[fastout]
        fn panics() { println!("unwound"); panic!() }
        #[inline] #[fastout] #[allow(unused)]
        fn exits() -> ! { println!("lost"); std::process::exit(0) }
        fn main() {
            println!("{:?}", returns(true));
            println!("{:?}", returns(false));
            let _ = std::panic::catch_unwind(panics);
            println!("{}", line!());
            exits()
        }"#;
    let answer = "first\nlate Ok(1)\nfirst\nlate Err(\"no\")\nunwound\n19\n";
    bundle_prints(&with_proconio("0.2.1"), solution, answer);
}

#[test]
fn fastout_is_found_by_any_name() {
    if wine_lacks("Microsoft's libraries, to link a macro's DLL with") {
        return;
    }
    let body = r#"{ println!("2"); std::println!("1"); }"#;
    let solution = format!(
        "#[macro_use] extern crate proconio;
        #[proconio::fastout] fn by_path() {body}
        #[fastout] fn by_macro_use() {body}
        mod glob {{ use proconio::*; #[fastout] pub fn f() {body} }}
        use proconio::fastout as quick;
        struct S;
        impl S {{ #[quick] fn renamed() {body} }}
        #[cfg_attr(not(debug_assertions), quick)] fn on() {body}
        #[cfg_attr(debug_assertions, quick)] fn off() {body}
        fn main() {{
            use proconio::fastout as local;
            #[local] fn nested() {body}
            by_path(); by_macro_use(); glob::f(); S::renamed(); on(); nested(); off();
        }}"
    );
    bundle_prints(&with_proconio("0.1.9"), &solution, &("1\n2\n".repeat(6) + "2\n1\n"));
}

#[test]
fn derive_readable_reads_the_fields_in_order() {
    if wine_lacks("Microsoft's libraries, to link a macro's DLL with") {
        return;
    }
    let solution = r#"use proconio::{Less, derive_readable};
        #[derive_readable]
        #[derive(Debug)]
        struct Pair(pub Less<0>, Less<1, u8>);
        #[derive(Debug)]
        #[derive_readable]
        struct Unit;
        #[derive_readable]
        #[derive(Debug)]
        struct Edge {
            pub to: Less<2>, // A comment.
            #[allow(unused)] pair: Pair,
            unit: Unit
        }
        fn main() { println!("{:?}", proconio::read::<Edge>(vec![10, 20, 30])); }"#;
    let answer = "Edge { to: 8, pair: Pair(20, 29), unit: Unit }\n";
    bundle_prints(&with_proconio("0.2.1"), solution, answer);
}

#[test]
fn another_procedural_macro_is_refused_only_where_it_is_used() {
    if wine_lacks("Microsoft's libraries, to link a macro's DLL with") {
        return;
    }
    let workspace = with_proconio("9.0.0");
    let imports = "use proconio::{fastout, unknown};\n";
    bundled(workspace.write(SOLUTION, format!("{imports}fn main() {{}}")), SOLUTION);
    for name in ["unknown", "fastout"] {
        workspace
            .write(SOLUTION, format!("{imports}#[{name}]\nfn main() {{}}"))
            .judge("bundle p")
            .exits(2)
            .says("p.rs:2: cannot inline the crate `proconio-derive`")
            .says(&format!("`{name}` is used"));
    }
    let bundle = workspace.settings("p", ATCODER).judge("bundle p").exits(0);
    assert_eq!(bundle.stdout, workspace.read(SOLUTION));
}
