//! Headers that are read twice, or never, or that are hard to read.

use super::{CODEFORCES, bundled};
use crate::support::{Workspace, lacks};

pub const SOLUTION: &str = "solutions/p.cpp";

/// A solution that has `top` above its `main`, and prints `value`, which should be `answer`.
pub fn printing(top: &str, value: &str, answer: i32) -> Workspace {
    let workspace = Workspace::new();
    let main = format!("#include <cstdio>\nint main() {{ printf(\"%d\\n\", (int) ({value})); }}\n");
    workspace.write(SOLUTION, format!("{top}\n{main}")).case("p/1", "", format!("{answer}\n"));
    workspace
}

/// Checks that the bundle works, and that it is one for any compiler.
#[track_caller]
pub fn bundled_quietly(workspace: &Workspace) -> String {
    bundled(workspace, SOLUTION).never_says("warning").stdout
}

#[test]
fn each_spelling_of_a_guard_lets_headers_include_each_other() {
    if lacks(&["g++"]) {
        return;
    }
    let openings = [
        "#if !defined(@)\n#define @",
        "#if ! defined @ // Why not?\n#define @ 1",
        "#if (!defined (@))\n#include <cstddef>\n#define @",
        "#include <cstddef>\n#ifndef @\n#define @",
    ];
    let workspace = printing("#include \"_0.h\"", "f0() + f15()", 15);
    for number in 0..16 {
        let mut header = openings[number % 4].replace('@', &format!("H{number}"));
        for other in [number + 1, number + 2, 0].map(|other| other % 16) {
            header += &format!("\n#include \"_{other}.h\"");
        }
        header += &format!("\nint f{number}() {{ return {number}; }}\n#endif\n");
        workspace.write(format!("solutions/_{number}.h"), header);
    }
    assert_eq!(bundled_quietly(&workspace).matches("return").count(), 16);
}

#[test]
fn a_header_is_inlined_again_after_its_guard_is_undefined() {
    if lacks(&["g++"]) {
        return;
    }
    let top = "#define MOD 2\n#include \"_m.h\"\n#undef M_H\n#undef MOD\n#define MOD 7\n\
        namespace second {\n#include \"_m.h\"\n#include \"_m.h\"\nint f() { return mod(); }\n}";
    let workspace = printing(top, "mod() * second::f()", 14);
    let header = "#ifndef M_H\n#define M_H\nint mod() { return MOD; }\n#endif\n";
    workspace.write("solutions/_m.h", header);
    assert_eq!(bundled_quietly(&workspace).matches("int mod").count(), 2);
}

#[test]
fn a_header_behind_a_guard_that_the_solution_defines_is_inlined_where_it_is_read() {
    if lacks(&["g++"]) {
        return;
    }
    let top = "#define A_H\n#include \"_a.h\"\n#include \"_one.h\"";
    let workspace = printing(top, "one", 1);
    workspace.write("solutions/_a.h", "#ifndef A_H\n#define A_H\n#include \"_one.h\"\n#endif\n");
    workspace.write("solutions/_one.h", "#pragma once\nint one = 1;\n");
    bundled_quietly(&workspace);
}

#[test]
fn headers_that_may_have_been_read_already_get_only_one_more_copy() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace =
        printing("#ifdef MAYBE\n#include \"_0.h\"\n#endif\n#include \"_0.h\"", "v19", 1);
    for number in 0..20 {
        let mut header = String::new();
        for later in (number + 1..20).take(2) {
            header += &format!("#include \"_{later}.h\"\n");
        }
        header += &format!("int v{number} = 1;\n");
        let header = match number % 3 {
            0 => format!("#pragma once\n{header}"),
            _ => format!("#ifndef H{number}\n#define H{number}\n{header}#endif\n"),
        };
        workspace.write(format!("solutions/_{number}.h"), header);
    }
    assert_eq!(bundled_quietly(&workspace).matches("int v").count(), 40);
}

#[test]
fn two_headers_with_the_same_text_do_not_share_a_guard() {
    if lacks(&["g++"]) {
        return;
    }
    let top = "#ifdef MAYBE\n#include \"_a/all.h\"\n#include \"_b/all.h\"\n#endif";
    let workspace = printing(top, "1", 1);
    for folder in ["_a", "_b"] {
        workspace.write(format!("solutions/{folder}/all.h"), "#pragma once\n#include \"own.h\"\n");
        workspace.write(format!("solutions/{folder}/own.h"), format!("int in{folder};\n"));
    }
    workspace.write("alone.cpp", bundled_quietly(&workspace));
    let expanded = workspace.command("g++").args(["-E", "-DMAYBE", "alone.cpp"]).output().unwrap();
    assert!(String::from_utf8_lossy(&expanded.stdout).contains("int in_b;"));
}

#[test]
fn a_list_without_a_guard_is_inlined_each_time() {
    if lacks(&["g++"]) {
        return;
    }
    let sum = "#define X(n) + n\n#include \"_list.h\"\n#undef X\n".repeat(20);
    let workspace = printing(&format!("int sum = 0\n{sum};"), "sum", 60);
    bundled_quietly(workspace.write("solutions/_list.h", "X(1) X(2)"));
}

#[test]
fn a_header_keeps_its_include_level_and_loses_its_own_test() {
    if lacks(&["g++"]) {
        return;
    }
    let top = "#include \"_outer.h\"\n#if IS_MAIN\nint top = 100;\n#endif";
    let workspace = printing(top, "top + outer * 10 + inner + __INCLUDE_LEVEL__", 112);
    let outer =
        "#include \"_inner.h\"\nint outer = __INCLUDE_LEVEL__;\n#if IS_MAIN\n#error\n#endif\n";
    let inner = "#define IS_MAIN (__INCLUDE_LEVEL__ == 0)\nint inner = __INCLUDE_LEVEL__;\n\
        #if defined(__INCLUDE_LEVEL__) && __INCLUDE_LEVEL__ == 0\nint main() { own_test(); }\n#endif\n";
    workspace.write("solutions/_outer.h", outer).write("solutions/_inner.h", inner);
    assert!(!bundled_quietly(&workspace).contains("own_test"));
}

const INCLUDES_ITSELF: &str = "#if !__INCLUDE_LEVEL__\n#include __FILE__\nint main() { say(ONE); }\n\
    #else\n#include <cstdio>\n#define ONE 1\nvoid say(int x) { printf(\"%d\\n\", x); }\n#endif\n";

#[test]
fn a_solution_that_includes_itself_passes_every_command() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write(SOLUTION, INCLUDES_ITSELF).case("p/1", "", "1\n").settings("p", CODEFORCES);
    assert_eq!(bundled_quietly(&workspace), INCLUDES_ITSELF);
    workspace.test("--checks").gives("AC");
    workspace.judge("submit p --dry-run").exits(0).never_says("warning");
    workspace.write("problems/p/brute.cpp", INCLUDES_ITSELF);
    workspace
        .write("problems/p/generator.cpp", INCLUDES_ITSELF)
        .judge("stress p --runs 2")
        .exits(0);

    workspace.write(SOLUTION, INCLUDES_ITSELF.replace("int x", "int y"));
    workspace.test("").gives("CE").says("solutions/p.cpp:7:");
}

#[test]
fn a_solution_that_includes_itself_and_a_header_has_each_part_once() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace.write("solutions/_one.h", "#pragma once\n#define ONE 1\n").case("p/1", "", "1\n");
    workspace.write("solutions/_back.h", "#include __BASE_FILE__\n");
    let solution = INCLUDES_ITSELF.replace("#define ONE 1", "#include \"_one.h\"");
    let by_level = "#if !__INCLUDE_LEVEL__\n#include __FILE__";
    for opening in [
        by_level,
        "#if !__INCLUDE_LEVEL__\n#include \"p.cpp\"",
        "#if !__INCLUDE_LEVEL__\n#define ME __FILE__\n#include ME",
        "#if !__INCLUDE_LEVEL__\n#include \"_back.h\"",
        "#ifndef AGAIN\n#define AGAIN\n#include __FILE__",
    ] {
        workspace.write(SOLUTION, solution.replace(by_level, opening));
        let bundle = bundled_quietly(&workspace);
        for part in ["int main", "void say", "#define ONE"] {
            assert_eq!(bundle.matches(part).count(), 1, "{bundle}");
        }
    }
}

#[test]
fn a_header_that_a_macro_names_is_inlined_unless_the_judge_may_name_another() {
    if lacks(&["g++"]) {
        return;
    }
    let top =
        "#define TEXT(x) #x\n#define LIB(x) TEXT(_lib/x.h)\n#include LIB(one)\n#include LIB(one)";
    let workspace = printing(top, "one", 1);
    bundled_quietly(workspace.write("solutions/_lib/one.h", "#pragma once\nint one = 1;\n"));

    let top = "#ifdef ONLINE_JUDGE\n#define NAME \"_a.h\"\n#else\n#define NAME \"_b.h\"\n#endif\n\
        #include NAME";
    let workspace = printing(top, "one", 1);
    workspace.write("solutions/_a.h", "int one = 1, a;").write("solutions/_b.h", "int one = 1, b;");
    workspace.judge("bundle p").exits(2).says("solutions/p.cpp:6: the header depends on `NAME`");
    assert!(bundled_quietly(workspace.settings("p", CODEFORCES)).contains("one = 1, a"));
}

#[test]
fn no_literal_or_comment_hides_an_include() {
    if lacks(&["g++"]) {
        return;
    }
    let includes = [
        "#define COLOR \"c\"\nauto open_ = COLOR\"(\";\n#include \"_1.h\"",
        "double d = 1.e1'0; /* '\n#include \"_never.h\"\n*/\n#include \"_2.h\"",
        "/* *\\\n/\n#inc\\\nlude \"_3.h\"",
        "// \\ \n#include \"_never.h\"\n%:include \"_4.h\"",
        "// A lone carriage return.\r/**/ # /*\n*/ include \"_5.h\" // \u{e9}",
        "auto raw = R\"()\\\n\"\n#include \"_never.h\"\n)\";\n#include \"_6.h\"",
    ];
    let workspace = printing(&includes.join("\n"), "a + b + c + e + f + g", 6);
    workspace.write("solutions/_never.h", "#error");
    workspace.write("solutions/_1.h", "\u{feff}#pragma once\r\nint a = 1;\r\n");
    workspace.write("solutions/_2.h", "int b = 1; // No line break follows.");
    workspace.write("solutions/_3.h", "int c = 1; // A backslash follows. \\\n");
    workspace.write("solutions/_4.h", "int e = 1;\n#define LAST \\\r\n");
    workspace.write("solutions/_5.h", "#pragma once\rint f = 1;\r");
    workspace.write("solutions/_6.h", "_Pragma(\"once\")\nint g = 1;\n#include \"_6.h\"\n");
    bundled_quietly(&workspace);
}

#[test]
fn a_header_in_utf_16_is_refused() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = printing("\n#include \"_wide.h\"", "one", 1);
    let wide: Vec<_> = "\u{feff}int one = 1;".encode_utf16().flat_map(u16::to_le_bytes).collect();
    workspace.write("solutions/_wide.h", wide);
    workspace.judge("bundle p").exits(2).says("p.cpp:2: solutions/_wide.h is in UTF-16");
}

#[test]
#[cfg(unix)]
fn pragma_once_holds_through_a_link() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = printing("#include \"_link.h\"\n#include \"_lib/../_lib/one.h\"", "one", 1);
    workspace.write("solutions/_lib/one.h", "#pragma once\nint one = 1;\n");
    crate::support::symlink("_lib/one.h", workspace.path("solutions/_link.h")).unwrap();
    bundled_quietly(&workspace);
}

#[test]
fn include_next_goes_on_to_the_next_folder() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = printing("#include <n.h>", "two", 2);
    workspace.write("first/n.h", "#include_next <n.h>\nint two = one + 1;\n");
    workspace.write("last/n.h", "int one = 1;\n");
    bundled_quietly(workspace.settings("p", "languages.cpp.local = '-Ifirst -Ilast'"));
}

#[test]
fn headers_whose_copies_would_multiply_are_inlined_as_this_compiler_reads_them() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = printing("#include \"_0.h\"", "last", 1);
    for number in 0..30 {
        let next = format!("#include \"_{}.h\"", number + 1);
        let header = format!("#pragma once\n#if OPTION_{number}\n{next}\n#else\n{next}\n#endif\n");
        workspace.write(format!("solutions/_{number}.h"), header);
    }
    workspace.write("solutions/_30.h", "int last = 1;\n");
    let bundle = bundled(&workspace, SOLUTION).says("only the headers that your compiler reads");
    assert!(bundle.stdout.len() < 2000);
}

#[test]
fn a_header_that_includes_itself_a_counted_number_of_times_is_inlined() {
    if lacks(&["g++"]) {
        return;
    }
    let workspace = printing("int count = 0\n#include \"_again.h\"\n;", "count", 5);
    let header = "+ 1\n#if __COUNTER__ < 4\n#include \"_again.h\"\n#endif\n";
    bundled(workspace.write("solutions/_again.h", header), SOLUTION);
}
