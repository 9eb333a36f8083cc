//! Making one file of a solution.

use crate::support::{Workspace, lacks};

/// Checks that the bundle passes with the local files gone, and returns it.
fn bundled(workspace: &Workspace, solution: &str) -> crate::support::Output {
    workspace.test("").gives("AC");
    let bundle = workspace.judge("bundle p").exits(0);
    workspace.remove("lib").write(solution, &bundle.stdout).test("").gives("AC");
    bundle
}

#[test]
fn a_standalone_solution_goes_byte_for_byte() {
    let workspace = Workspace::new();
    for (name, source) in [
        ("a.rs", "\u{feff}// mod x;\r\nfn  main( ) { let _ = \"include!(\\\"x\\\")\"; }  mod y {}"),
        ("b.cpp", "\u{feff}#pragma once\r\n#include \"bits/stdc++.h\"\r\nint main() {}"),
        ("c.py", "import os"),
        ("d.rs", "fn modulo( {"),
    ] {
        assert_eq!(
            workspace
                .write(format!("solutions/{name}"), source)
                .judge(&format!("bundle {name}"))
                .exits(0)
                .stdout,
            source
        );
    }
}

#[test]
fn rust_modules_and_includes_are_inlined_as_written() {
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
fn cpp_headers_are_inlined_once_each() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = Workspace::new();
    let main = "#include <cstdio>\n#ifdef NEVER\n#include \"../lib/once.h\"\n#endif\n#include \"../lib/guarded.h\" /* a\ncomment */\n# include <guarded.h>\n\
        #include \"../lib/once.h\"\n/*\n#include \"../lib/once.h\"\n*/\nauto s = R\"x(\n#include \"../lib/guarded.h\"\n)x\";\nint main() { printf(\"%d\", one() + two() + 1'0); }\n";
    workspace
        .write("solutions/p.cpp", main)
        .case("p/1", "", "13\n")
        .settings("p", "languages.cpp.local = '-I lib'");
    workspace.write("lib/once.h", "#pragma once\nint one() { return 1; }");
    workspace.write("lib/guarded.h", "#ifndef G\n#define G\n#include \"once.h\"\n#include \"guarded.h\"\nint two() { return 2; }\n#endif\n");
    bundled(&workspace, "solutions/p.cpp").snapshot("bundle-cpp");
}

#[test]
fn a_missing_file_or_a_cycle_is_an_error_with_a_place() {
    let workspace = Workspace::new();
    workspace
        .write("solutions/p.rs", "\nmod gone;")
        .judge("bundle p")
        .exits(2)
        .says("solutions/p.rs:2: cannot read solutions/gone.rs");
    workspace
        .write("solutions/p.rs", "include!(\"p.rs\");")
        .judge("bundle p")
        .exits(2)
        .says("includes itself");
    workspace
        .write("solutions/p.rs", "mod m;\nfn ()")
        .judge("bundle p")
        .exits(2)
        .says("solutions/p.rs:2");
    workspace
        .write("solutions/q.c", "#include \"q.c\"")
        .judge("bundle q")
        .exits(2)
        .says("includes itself");
}
