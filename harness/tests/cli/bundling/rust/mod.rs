mod editions;
mod meaning;
mod proconio;

use super::{ATCODER, CODEFORCES, SMALL, bundled};
use crate::support::{Workspace, wine_lacks};

const SOLUTION: &str = "solutions/p.rs";
const EDITION: &str = "edition = '2021'\n";

/// With the crate `mine`.
fn with_library(library: &str, solution: &str, answer: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace.package("mine", EDITION, library).depends_on(&["mine"]);
    workspace.write(SOLUTION, solution).case("p/1", "", answer).settings("p", CODEFORCES);
    workspace
}

#[test]
fn rust_modules_and_includes_are_inlined() {
    let workspace = Workspace::new();
    let main = "// 树: mod not_this;\n#[path = \"../lib/mod.rs\"]\nmod lib;\n#[cfg(any())]\nmod absent;\n#[cfg(any())]\ninclude!(\"../lib/items.rs\");\ninclude!(\"../lib/items.rs\");\n\n\
        fn main() {\n    let   six = 2 * include!(\"../lib/sum.rs\"); // odd spacing\n    println!(\"{six} {} {} {}\", lib::a::b::B + lib::c::d::D, X + Y, include_str!(\"../lib/text\"));\n}\n";
    workspace.write("solutions/p.rs", main).case("p/1", "", "6 3 7 \"é\"\n");
    for (name, text) in [
        ("mod.rs", "//! Docs.\npub mod a;\npub mod c { pub mod d; }"),
        ("a.rs", "pub mod b; // no newline"),
        ("a/b.rs", "\u{feff}pub const B: u8 = 1;"),
        ("c/d/mod.rs", "pub const D: u8 = 2;"),
        ("items.rs", "const X: u8 = 3;\nconst Y: u8 = 4;"),
        ("sum.rs", "1 + 2"),
        ("text", "\"é\""),
    ] {
        workspace.write(format!("lib/{name}"), text);
    }
    bundled(&workspace, "solutions/p.rs").snapshot("bundle-rust");
}

#[test]
fn only_what_is_used_of_a_library_follows_the_solution() {
    let library = r#"// Copyright 2020 The Authors
//! Documentation.
pub mod unused { pub struct Unused; impl Drop for Unused { fn drop(&mut self) {} } }
pub mod number {
    use crate::unused::Unused;
    use std::ops::Add;

    /// Documentation.
    #[derive(Clone, Copy)]
    pub struct Number(pub u8);

    impl Number {
        pub fn twice(self) -> Self { self + self } // A comment.
        pub fn unused(self) -> Unused { Unused }
    }
    impl Add for Number {
        type Output = Self;
        fn add(self, other: Self) -> Self { Self(self.0 + other.0) }
    }
    impl From<Unused> for Number {
        fn from(_: Unused) -> Self { Self(0) }
    }
    macro_rules! getter { ($name:ident) => { pub fn $name(self) -> u8 { self.0 } } }
    impl Number {
        getter!(value);
        getter!(unused_value);
    }
}
pub mod prelude {
    pub use crate::{number::Number as N, unused::*};
    pub trait Half { fn half(self) -> Self; fn unused_third(self); }
    impl Half for u8 { fn half(self) -> u8 { self / 2 } fn unused_third(self) {} }
    pub trait UnusedTrait { fn unused_method(&self) {} }
    impl<T> UnusedTrait for T {}
}
#[test]
fn unused_test() {}
"#;
    let solution = "// Mine.\nuse mine::prelude::*;\n\nfn main() {\n    println!(\"{}\", N(3).twice().value().half());\n}\n";
    let workspace = with_library(library, solution, "3\n");
    workspace.write("lib/mine/LICENSE", "Anyone may use this,\n\nwith this notice.\n");
    let bundle = bundled(&workspace, SOLUTION).never_says("nused");
    assert!(bundle.stdout.starts_with(solution));
    bundle.snapshot("bundle-crate");
    workspace.judge("submit p --dry-run").exits(0).never_says("warning");
}

#[test]
fn what_would_still_compile_if_it_were_dropped_is_kept() {
    let library = r#"
        pub struct Guard;
        impl Drop for Guard { fn drop(&mut self) { println!("dropped") } }
        pub type Alias = Counter;
        pub struct Counter;
        impl Iterator for Alias { type Item = u8; fn next(&mut self) -> Option<u8> { None } fn count(self) -> usize { 7 } }
        pub struct List(pub Vec<u8>);
        impl std::ops::Deref for List { type Target = Vec<u8>; fn deref(&self) -> &Vec<u8> { &self.0 } }
        impl List { pub fn len(&self) -> usize { 8 } pub fn capacity(&self) -> usize { 9 } pub(crate) fn is_empty(&self) -> bool { false } }
        const ZERO: u8 = 0;
        const NAME: &str = "name";
        pub fn kind(x: u8) -> String { match x { ZERO => "zero".into(), _ => format!("{NAME}") } }
        pub trait Size { fn size(&self) -> u8 { 1 } }
        impl Size for Guard { fn size(&self) -> u8 { 2 } }
        pub fn unused() {}
    "#;
    let solution = r#"use mine::*;
        macro_rules! call { ($on:expr, $name:ident) => { $on.$name() } }
        fn main() {
            let (guard, list) = (Guard, List(vec![]));
            println!("{} {} {} {}", Counter.count(), list.len(), call!(list, capacity), list.is_empty());
            println!("{} {}", kind(1), guard.size());
        }"#;
    bundled(&with_library(library, solution, "7 8 9 true\nname 2\ndropped\n"), SOLUTION)
        .never_says("unused");
}

#[test]
fn a_method_is_kept_if_only_its_impl_names_a_type_argument() {
    let library = "
        pub struct Edge(pub u8);
        pub struct Graph<E>(pub E);
        impl Graph<Edge> { pub fn single() -> Self { Graph(Edge(7)) } }
        pub fn unused() {}";
    let solution = r#"fn main() { println!("{}", mine::Graph::single().0.0); }"#;
    bundled(&with_library(library, solution, "7\n"), SOLUTION).never_says("unused");
}

#[test]
fn macros_keep_their_meaning_whatever_the_solution_calls_its_own() {
    let library = r#"
        mod hidden {
            #[macro_export] macro_rules! dbg { ($x:expr) => { $crate::list($x) } }
            #[macro_export] macro_rules! list { () => { 1 } }
            #[macro_export(local_inner_macros)] macro_rules! outer { () => { list!() + 1 } }
            pub fn list(x: u8) -> Vec<u8> { vec![x, list!()] }
        }
        pub use hidden::list;
        pub use crate::outer as renamed;
        pub fn unused() {}
    "#;
    let solution = r#"use mine::{self, dbg};
        macro_rules! vec { ($($x:tt)*) => { 0 } }
        mod inner { pub fn two() -> u8 { mine::renamed!() } }
        fn list() {}
        fn main() { list(); println!("{:?} {} {}", dbg!(5), inner::two(), vec![1]); }"#;
    let workspace = with_library(library, solution, "[5, 1] 2 0\n");
    bundled(&workspace, SOLUTION).never_says("unused");
    let solution = r#"#[macro_use] extern crate mine;
        mod inner { pub fn two() -> u8 { outer!() } }
        fn main() { println!("{:?} {} 0", mine::list(5), inner::two()); }"#;
    bundled(workspace.write(SOLUTION, solution), SOLUTION).never_says("unused");
}

#[test]
fn dependencies_come_with_their_names_features_and_files() {
    let workspace = with_library("", "", "2 on text true 5\n");
    let inner = r#"#![no_std]
        extern crate alloc;
        #[cfg_attr(feature = "on", path = "on.rs")] #[cfg_attr(not(feature = "on"), path = "absent.rs")] pub mod choice;
        #[cfg_attr(target_endian = "little", path = "little.rs")] #[cfg_attr(target_endian = "big", path = "big.rs")] pub mod order;
        pub mod text { pub fn get() -> alloc::string::String { include_str!(concat!(env!("CARGO_MANIFEST_DIR"), "/text")).into() } }
        pub fn is_on() -> bool { #[cfg(feature = "off")] return absent(); cfg!(all(feature = "on", by_script)) }
        #[macro_export] macro_rules! two { () => { $crate::order::TWO } }
    "#;
    workspace.package("inner-rs", &format!("{EDITION}[features]\non = []\noff = []"), inner);
    for (name, text) in [
        ("src/on.rs", "pub const NAME: &str = \"on\";"),
        ("src/little.rs", "pub const TWO: u8 = 2;"),
        ("src/big.rs", "pub const TWO: u8 = 2;"),
        ("text", "text"),
        ("build.rs", "fn main() { println!(\"cargo:rustc-cfg=by_script\"); }"),
    ] {
        workspace.write(format!("lib/inner-rs/{name}"), text);
    }
    let manifest = format!(
        "{EDITION}[dependencies]\nbase = {{ package = 'inner-rs', path = '../inner-rs', features = ['on'] }}"
    );
    let outer = r#"#[macro_use] extern crate base;
        pub mod all { pub fn get() -> String { format!("{} {} {} {}", two!(), base::choice::NAME, ::base::text::get(), crate::is_on()) } }
        pub use base::*;
        pub fn unused() {}"#;
    workspace.package("mine", &manifest, outer);
    workspace.write(
        "solutions/Cargo.toml",
        "[dependencies]\nkit = { package = 'mine', path = '../lib/mine' }",
    );
    workspace.write(SOLUTION, r#"mod inner_rs { pub const N: u8 = 5; } fn main() { println!("{} {}", kit::all::get(), inner_rs::N); }"#);
    bundled(&workspace, SOLUTION).never_says("unused").never_says("absent");
}

#[test]
fn a_library_on_an_older_edition_keeps_its_meaning() {
    let library = r#"
        mod a { pub trait Show { fn show(&self, u8) -> u8; } impl Show for u8 { fn show(&self, _: u8) -> u8 { *self } } }
        pub mod b {
            use a::Show;
            pub fn async(shown: &Show) -> Result<u8, ()> { let gen = try!(Ok(shown.show(0))); Ok(match gen { 0...9 => gen, _ => 0 }) }
            pub fn run() -> usize { ::b::async(&3u8).unwrap() as usize + ::std::mem::size_of_val(&[1u8].into_iter().next().unwrap()) }
        }"#;
    let answer = format!("{}\n", 3 + size_of::<usize>());
    let workspace = with_library("", r#"fn main() { println!("{}", mine::b::run()); }"#, &answer);
    bundled(workspace.package("mine", "edition = '2015'", library), SOLUTION);
    workspace.settings("p", ATCODER).judge("submit p --dry-run").exits(0);

    let newer =
        "pub mod b { pub fn run() -> u8 { if let Some(x) = Some(1) && x > 0 { x } else { 0 } } }";
    workspace.package("mine", "edition = '2024'", newer).settings("p", CODEFORCES);
    workspace
        .judge("bundle p")
        .exits(2)
        .says("`mine` is on edition 2024, and the file is compiled as 2021");
}

#[test]
fn a_library_on_a_newer_edition_is_refused_where_its_meaning_would_change() {
    let library = "pub fn get(cell: &std::cell::RefCell<Option<u8>>) -> u8 {\n\
        let value = if let Some(value) = *cell.borrow() { value } else { *cell.borrow_mut().insert(1) };\nvalue }";
    let workspace =
        with_library("", r#"fn main() { println!("{}", mine::get(&Default::default())); }"#, "1\n");
    workspace.package("mine", "edition = '2024'", library).test("").gives("AC");
    workspace
        .judge("bundle p")
        .exits(2)
        .says("lib.rs:2: this would change its meaning")
        .says("edition 2024");
    workspace.settings("p", ATCODER).judge("submit p --dry-run").exits(0);
}

#[test]
fn a_fuller_file_is_used_if_the_compiler_misses_something() {
    let library =
        "pub mod a { pub fn one() -> u8 { 1 } pub fn spare() {} } pub mod b { pub fn unused() {} }
        #[macro_export] macro_rules! from { ($module:ident) => { $module::one() } }";
    let solution = r#"use mine::a; fn main() { println!("{}", mine::from!(a)); }"#;
    bundled(&with_library(library, solution, "1\n"), SOLUTION).says("spare").never_says("unused");
}

#[test]
fn over_the_limit_only_the_library_is_squeezed() {
    let lines = "        sum += 1 - -0;\n".repeat(70);
    let library = format!("pub fn sum() -> i32 {{\n    let mut sum = 0;\n{lines}    sum\n}}");
    let solution = "fn main() {\n    println!(\"{}\",   mine::sum()); // Mine.\n}\n";
    let workspace = with_library(&library, solution, "70\n");
    let bundle = bundled(workspace.settings("p", SMALL), SOLUTION)
        .says("sum+=1- -0;sum")
        .never_says("warning:");
    assert!(bundle.stdout.starts_with(solution));
}

#[test]
fn a_module_in_another_file_is_pruned_like_a_crate() {
    let workspace = Workspace::new();
    let solution = "#[path = \"_lib/mod.rs\"]\nmod lib;\n#[cfg(LOCAL)]\n#[path = \"_lib/debug.rs\"]\nmod debug;\nfn main() { println!(\"{}\", lib::one()); }";
    workspace
        .write(SOLUTION, solution)
        .case("p/1", "", "1\n")
        .write("solutions/_lib/debug.rs", "fn unused() {}");
    workspace.write(
        "solutions/_lib/mod.rs",
        "pub fn one() -> u8 { 1 }\npub fn unused() {}\n#[cfg(test)]\nmod unused_tests;",
    );
    workspace.test("").gives("AC");
    let bundle = workspace.judge("bundle p").exits(0).never_says("unused");
    assert!(bundle.stdout.find("fn main") < bundle.stdout.find("fn one"));
}

#[test]
fn what_cannot_be_inlined_is_named_where_it_is_needed() {
    if wine_lacks("Microsoft's libraries, to link a macro's DLL with") {
        return;
    }
    let library = r#"pub use magic::*; pub fn one() -> u8 { vec![1][0] } pub mod made { include!(concat!(env!("OUT_DIR"), "/made.rs")); }
        pub mod derived { pub fn one() -> u8 { magic::one!() } }"#;
    let workspace = with_library("", "", "1\n");
    let magic = "use proc_macro::TokenStream as T; #[proc_macro] pub fn one(_: T) -> T { \"1\".parse().unwrap() }";
    workspace.package("magic", &format!("{EDITION}[lib]\nproc-macro = true"), magic);
    workspace.package(
        "mine",
        &format!("{EDITION}[dependencies]\nmagic = {{ path = '../magic' }}"),
        library,
    );
    let script = r#"fn main() { std::fs::write(std::env::var("OUT_DIR").unwrap() + "/made.rs", "pub fn one() -> u8 { 1 }").unwrap(); }"#;
    workspace.write("lib/mine/build.rs", script);
    let calling = |path: &str| {
        workspace.write(SOLUTION, format!("fn main() {{ println!(\"{{}}\", {path}()); }}"))
    };

    bundled(calling("mine::one"), SOLUTION);
    calling("mine::derived::one")
        .judge("bundle p")
        .exits(2)
        .says("the crate `magic`, because it is a procedural macro");
    calling("mine::made::one")
        .judge("bundle p")
        .exits(2)
        .says("what its build script writes")
        .says("help:");
    workspace.write("solutions/_x.rs", "pub fn one() {}");
    workspace.write(
        SOLUTION,
        "macro_rules! m { ($n:ident) => { mod $n; } }\nm!(_x);\nfn main() { _x::one() }",
    );
    workspace.judge("bundle p").exits(2).says("p.rs:2: cannot inline the module `_x`");
}

#[test]
fn a_crate_that_the_judge_has_is_left_out_under_its_own_name() {
    let workspace = with_library("", r#"fn main() { println!("{}", mine::one()); }"#, "1\n");
    workspace.package("proconio", EDITION, "pub const OFFERED: u8 = 1;");
    let manifest =
        format!("{EDITION}[dependencies]\nio = {{ package = 'proconio', path = '../proconio' }}");
    workspace.package("mine", &manifest, "pub fn one() -> u8 { io::OFFERED }");
    bundled(&workspace, SOLUTION).says("const OFFERED");
    workspace
        .settings("p", ATCODER)
        .judge("bundle p")
        .says("::proconio::OFFERED")
        .never_says("const");
    workspace.judge("submit p --dry-run").exits(0);
}
