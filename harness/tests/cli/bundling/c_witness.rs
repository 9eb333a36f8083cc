//! Comparing a bundle's tokens with those of its sources.

use super::c_inlining::{SOLUTION, bundled_quietly, printing};
use super::{CODEFORCES, SMALL};
use crate::support::{Workspace, lacks};

const CLANG: &str = "[languages.cpp]\nversion = 'clang++ --version'\n\
    compile = 'clang++ -Werror -std=gnu++20 {sources} -o {program}'";

/// A solution whose header and own code both use `assert`, the clock, a counter and pragmas.
fn ordinary() -> Workspace {
    let top = "#pragma GCC diagnostic ignored \"-Wunused\"\n#include <cassert>\n#include \"_lib/h.h\"\n\
        const char *me = __FILE__;\nint own() { assert(checked(1) ==\n 1); return __COUNTER__; }";
    let header = "#pragma once\n// A remark.\n#pragma GCC diagnostic push\nint first = __COUNTER__;\n\
        const char *when = __DATE__ __TIME__ __TIMESTAMP__;\n\
        #ifdef LOCAL\n#define debug(x) (void) __LINE__\n#else\n#define debug(x)\n#endif\n\
        int checked(int x) { debug(x); assert(x  > 0 && \"positive\"); return x; }\n";
    let workspace = printing(top, "own()", 1);
    workspace.write("solutions/_lib/h.h", header);
    workspace
}

#[test]
fn asserts_and_the_clock_need_no_line_directives() {
    if lacks(&["g++"]) {
        return;
    }
    assert!(!bundled_quietly(&ordinary()).contains("#line"));
}

#[test]
fn clang_is_a_witness_too() {
    if lacks(&["g++", "clang++"]) {
        return;
    }
    assert!(!bundled_quietly(ordinary().settings("p", CLANG)).contains("#line"));
    let workspace = changed_by_bundling("_\u{6811}.h");
    workspace.settings("p", CLANG).judge("bundle p").exits(2).says("solutions/_\u{6811}.h:3:");
}

#[test]
fn line_numbers_keep_their_values_even_in_a_minified_bundle() {
    if lacks(&["g++"]) {
        return;
    }
    let top = "#ifdef NEVER\n#include \"_h.h\"\n#endif\nint before = __LINE__;\n#include \"_h.h\"";
    let workspace = printing(top, "before * 10000 + in_header * 10 + __LINE__", 41037);
    let remarks = "// A remark.\n".repeat(100);
    let header = format!("#pragma once\n{remarks}int in_header = /*\n*/ __LINE__;\n");
    let bundle = bundled_quietly(workspace.write("solutions/_h.h", header));
    assert!(!bundle.contains("_h.h"), "{bundle}");
    assert!(!bundled_quietly(workspace.settings("p", SMALL)).contains("remark"));
}

#[test]
fn a_headers_file_name_keeps_its_value() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = printing("#include \"_h.h\"", "sizeof name", 15);
    bundled_quietly(workspace.write("solutions/_h.h", "const char name[] = __FILE__;\n"));
}

#[test]
fn a_line_number_that_only_the_compiler_fills_in_keeps_its_value() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = printing("#include \"_h.h\"", "line()", 3);
    let header = "\n\n\nint line(int number = __builtin_LINE()) { return number; }\n";
    bundled_quietly(workspace.write("solutions/_h.h", header));

    let workspace = printing("#include <h.h>", "line()", 3);
    workspace.write("lib/h.h", header).settings("p", "languages.cpp.local = '-isystem lib'");
    bundled_quietly(&workspace);
}

/// A solution that asks for a header in a way that the inliner does not see.
fn changed_by_bundling(header: &str) -> Workspace {
    let workspace = printing(&format!("#include \"{header}\""), "value", 1);
    let text = "#define OTHER \"_other.h\"\n#if __has_include(OTHER)\nint value = 1;\n\
        #else\nint value = 2;\n#endif\n";
    workspace.write(format!("solutions/{header}"), text).write("solutions/_other.h", "");
    workspace
}

#[test]
fn a_bundle_with_other_tokens_is_refused_at_the_users_line() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = changed_by_bundling("_h.h");
    workspace.settings("p", CODEFORCES).test("").gives("AC");
    for command in ["bundle p", "submit p --dry-run"] {
        let refusal = workspace.judge(command).exits(2);
        let refusal = refusal.says("solutions/_h.h:3: as one file, the code here would change");
        refusal
            .says("your files: int value = 1 ;")
            .says("the bundle: int value = 2 ;")
            .says("help:");
    }
}

#[test]
fn code_that_only_the_bundle_has_is_refused_at_its_own_line() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = printing("#include \"_h.h\"", "1", 1);
    let header = "#define ME \"_h.h\"\n#if !__has_include(ME)\nint extra;\n#endif\n";
    workspace.write("solutions/_h.h", header).judge("bundle p").exits(2).says("solutions/_h.h:3:");
}

#[test]
fn a_solution_without_headers_is_compared_too() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = changed_by_bundling("_h.h");
    workspace.write(SOLUTION, workspace.read("solutions/_h.h") + "int main() {}\n");
    workspace.judge("bundle p").exits(2).says("solutions/p.cpp:3:");
}

#[test]
fn a_header_that_compiles_only_once_it_is_inlined_is_refused() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = printing("#include \"_open.h\"\n#endif", "1", 1);
    workspace.write("solutions/_open.h", "#if 1\n");
    workspace.judge("bundle p").exits(2).says("solutions/_open.h:1");
}

#[test]
#[cfg(unix)]
fn a_command_that_cannot_preprocess_gets_a_warning() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = printing("#include \"_one.h\"", "one", 1);
    workspace.write("solutions/_one.h", "int one = 1;\n").tool("build", "g++ \"$1\" -o \"$2\"");
    workspace.settings("p", "languages.cpp.compile = 'build {source} {program}'");
    workspace.judge("bundle p").exits(0).says("int one").says("was not compared with its bundle");
}

#[test]
fn a_difference_under_macros_that_are_only_a_guess_is_refused_too() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = changed_by_bundling("_h.h");
    let on_judge = workspace.read("solutions/_h.h");
    let header = format!("#ifdef ONLINE_JUDGE\n{on_judge}#else\nint value = 1;\n#endif\n");
    workspace.write("solutions/_h.h", header);
    workspace.settings("p", &format!("{CODEFORCES}judges.codeforces.uncertain = true"));
    workspace.judge("bundle p").exits(2).says("solutions/_h.h:4: as one file");
}

#[test]
fn a_missing_header_is_named_with_the_users_line() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = printing("\n#include \"_h.h\"", "1", 1);
    workspace.judge("bundle p").exits(0).says("warning").says("solutions/p.cpp:2:");
    workspace.write("solutions/_h.h", "\n\n#include \"_gone.h\"\n");
    workspace.judge("bundle p").exits(2).says("solutions/_h.h:3:");
}

#[test]
fn assembly_that_reads_a_file_is_refused() {
    if lacks(&["g++"]) {
        return;
    }
    for top in [
        "\nasm(\".incbin \\\"table.bin\\\"\");",
        "#define READ(how, file) __asm__(\".\" #how \" \" #file)\nREAD(include, \"code.s\");",
    ] {
        printing(top, "1", 1).judge("bundle p").exits(2).says(".cpp:2: `.inc").says("xxd -i");
    }
    let harmless = "asm(\"nop\");\nconst char *word = \".incbin\";\n#include \"_lib/h.h\"";
    let workspace = printing(harmless, "1", 1);
    bundled_quietly(workspace.write("solutions/_lib/h.h", "int unused;\n"));
}
