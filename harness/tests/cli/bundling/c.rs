use super::{CODEFORCES, SMALL, bundled};
use crate::support::{Workspace, lacks};

const SOLUTION: &str = "solutions/p.cpp";
const MAIN: &str = "#include <cstdio>\nint main() { printf(\"%d\\n\", one()); }\n";
const HEADER: &str = "#pragma once\nint one() { return 1; }\n";

#[test]
fn cpp_headers_are_inlined_once_each() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = Workspace::new();
    let main = "#include <cstdio>\n#ifdef NEVER\n#include \"../lib/once.h\"\n#endif\n#include \"../lib/guarded.h\" /* a\ncomment */\n# include <guarded.h>\n\
        #include \"../lib/once.h\"\n/*\n#include \"../lib/once.h\"\n*/\nauto s = R\"x(\n#include \"../lib/guarded.h\"\n)x\";\nint main() { printf(\"%d\", one() + two() + 1'0); }\n";
    workspace
        .write(SOLUTION, main)
        .case("p/1", "", "13\n")
        .settings("p", "languages.cpp.local = '-I lib'");
    workspace.write("lib/once.h", "#pragma once\nint one() { return 1; }");
    workspace.write("lib/guarded.h", "#ifndef G\n#define G\n#include \"once.h\"\n#include \"guarded.h\"\nint two() { return 2; }\n#endif\n");
    bundled(&workspace, SOLUTION).snapshot("bundle-cpp");
}

#[test]
fn headers_are_found_where_the_compiler_finds_them() {
    if lacks(&["g++"]) {
        return;
    }
    let mut workspace = Workspace::new();
    workspace.env = vec![("CPLUS_INCLUDE_PATH", "last".into())];
    let includes = "#if __has_include(<kit/all>)\n#include <kit/all>\n#include <one.h>\n#endif\n";
    workspace.write(SOLUTION, format!("{includes}{MAIN}")).case("p/1", "", "1\n");
    workspace.write("last/kit/all", "#include <one.h>\n").write("last/one.h", "#error hidden");
    workspace.write("first/one.h", HEADER);
    workspace.settings("p", &format!("{CODEFORCES}languages.cpp.local = '-isystem first'"));
    assert_eq!(bundled(&workspace, SOLUTION).stdout.matches("int one").count(), 1);

    workspace.write(SOLUTION, format!("#define KIT <kit/one.h>\n#include KIT\n{MAIN}"));
    bundled(workspace.write("last/kit/one.h", HEADER), SOLUTION);
    workspace.judge("submit p --dry-run").exits(0);
}

#[test]
fn what_only_a_local_build_includes_is_left_out() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = Workspace::new();
    let includes = "#if defined(LOCAL) && __cplusplus\n#include \"_debug.h\"\n#endif\n\
        #ifndef ONLINE_JUDGE\n#include \"_debug.h\"\n#else\n#include \"_one.h\"\n#endif\n";
    workspace
        .write(SOLUTION, format!("{includes}{MAIN}"))
        .case("p/1", "", "1\n")
        .settings("p", CODEFORCES);
    workspace.write("solutions/_debug.h", "int debugging;").write("solutions/_one.h", HEADER);
    workspace.judge("bundle p").exits(0).says("int one").never_says("debugging");
}

#[test]
fn over_the_limit_headers_lose_their_comments_but_not_their_licence() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = Workspace::new();
    let comments = "    // A remark.\n".repeat(100);
    let header = format!(
        "/* Copyright 2020\n * The Authors */\n#define ONE \\\n  1\nint one() {{\n{comments}    return ONE;\n}}"
    );
    workspace
        .write(SOLUTION, format!("#include \"_one.h\"\n// Mine.\n{MAIN}"))
        .write("solutions/_one.h", header);
    workspace.case("p/1", "", "1\n").judge("bundle p").says("A remark");
    bundled(workspace.settings("p", SMALL), SOLUTION).says(
        "// Copyright 2020\n// The Authors\n#define ONE 1\nint one() {\nreturn ONE;\n}\n// Mine.",
    );
}
