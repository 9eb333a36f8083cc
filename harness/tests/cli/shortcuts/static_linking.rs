//! A C program that is linked statically, because it is started often.

use super::{builds, plain_verdict};
use crate::support::seeds::{pick, rng, rounds};
use crate::support::{Workspace, lacks};

/// With this many cases, a solution is linked statically.
const MANY_CASES: usize = 150;

const HEADERS: &str = "#include <locale.h>\n#include <math.h>\n#include <pthread.h>\n\
    #include <stdio.h>\n#include <stdlib.h>\n#include <sys/auxv.h>\n";

/// This is true only in a program that is linked statically.
const IS_STATIC: &str = "getauxval(AT_BASE) == 0";

/// Definitions, each with a statement that uses them. Each `@` stands for a small number.
const PARTS: &[(&str, &str)] = &[
    ("", r#"printf("%.9f\n", pow(@.5, getauxval(AT_PAGESZ) / 4096.5));"#),
    ("", r#"srand(@); printf("%d\n", rand());"#),
    ("", r#"printf("%d\n", setlocale(LC_ALL, "C.UTF-8") ? mblen("\xd0\xb0", 2) : -@);"#),
    (
        r#"void *work(void *p) { puts("thread @"); return p; }"#,
        "pthread_t t; pthread_create(&t, 0, work, 0); pthread_join(t, 0);",
    ),
    ("int strlen = @;", r#"printf("%d %s\n", strlen, getenv("NO_SUCH") ? "" : "text");"#),
    ("long write[@];", r#"printf("%ld\n", write[0]);"#),
    ("int memchr = @, strchrnul;", r#"printf("%d\n", memchr + strchrnul);"#),
    ("", "if (@ > 6) abort();"),
    ("int global;", r#"printf("%d\n", (int)(long)&global == (long)&global);"#),
];

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux links statically")]
fn a_solution_with_many_cases_gives_what_the_usual_linking_gives() {
    if lacks(&["gcc"]) {
        return;
    }
    let mut rng = rng();
    let workspace = Workspace::new();
    for (definitions, statement) in (0..rounds(1)).flat_map(|_| PARTS) {
        let (_, other) = pick(&mut rng, &PARTS[..3]);
        let source = format!("{HEADERS}{definitions}\nint main() {{ {statement} {other} }}\n");
        workspace.write("solutions/p.c", source.replace('@', &rng.u8(1..=9).to_string()));
        let verdict = plain_verdict(&workspace, "gcc -O2 solutions/p.c -lm", MANY_CASES);
        assert!(workspace.test("").rows().iter().all(|row| row.verdict == verdict), "{source}");
    }
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux links statically")]
fn stress_blames_no_program_for_what_only_its_static_build_does() {
    if lacks(&["gcc"]) {
        return;
    }
    for flaw in ["abort()", "puts(\"2\")"] {
        for flawed in ["solutions/p.c", "problems/p/brute.c", "problems/p/generator.c"] {
            let workspace = Workspace::new();
            for file in ["solutions/p.c", "problems/p/brute.c", "problems/p/generator.c"] {
                let when = if file == flawed { IS_STATIC } else { "0" };
                let main = format!("int main() {{ if ({when}) {flaw}; puts(\"1\"); }}");
                workspace.write(file, format!("{HEADERS}{main}"));
            }
            workspace.judge("stress p --runs 3").exits(0);
            // Another input is no failure, so it calls for no plain build.
            let is_harmless = flawed.ends_with("generator.c") && flaw != "abort()";
            assert_eq!(builds(&workspace) == 3, is_harmless, "{flawed}: {flaw}");
        }
    }
}
