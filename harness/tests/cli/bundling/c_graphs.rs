//! Bundles random graphs of headers, and runs each bundle against its sources.
//!
//! The headers hold statements and are included within `main`, so a header that is read once too
//! often, or not at all, still compiles and changes what is printed.

use fastrand::Rng;

use crate::support::{Workspace, lacks, seeds};

const HEADERS: usize = 6;
/// The sets of macros that a judge might define, of which the bundler is told nothing.
const JUDGES: [&[&str]; 2] = [&[], &["-DMAYBE_0", "-DMAYBE_1=2"]];
/// The ways to keep a header from being read twice, as the text before it and the text after it.
/// `@` stands for the header's own macro.
const GUARDS: [(&str, &str); 7] = [
    ("#pragma once\n", ""),
    ("#ifndef @\n#define @\n", "#endif\n"),
    ("#if !defined(@)\n#define @ 1\n", "#endif // @\n"),
    ("/* Above. */\n#if ! defined @\n#define @\n", "#endif"),
    ("#pragma once\n#ifndef @\n#define @\n", "#endif\n"),
    ("say(-1);\n#ifndef @\n#define @\n", "#endif\nsay(-2);\n"),
    ("#ifdef @\nsay(-3);\n#else\n#define @\n", "#endif\n"),
];
const CONDITIONS: [&str; 9] = [
    "#if 0",
    "#ifdef LOCAL",
    "#ifndef LOCAL",
    "#ifdef MAYBE_0",
    "#if MAYBE_1 < 2",
    "#ifdef SWITCH",
    "#if __INCLUDE_LEVEL__ == 0",
    "#if __INCLUDE_LEVEL__ > 1",
    "#if __has_include(\"h0.h\")",
];
/// Statements, and text that looks as if it included a header or hid the next line.
const STATEMENTS: [&str; 10] = [
    "say(__COUNTER__);",
    "say(__INCLUDE_LEVEL__);",
    "say(sizeof \"/*\"); // \\\n#include \"h0.h\"",
    "/*\n#include \"h0.h\"\n*/",
    "say(sizeof R\"x(\n#include \"h0.h\"\n)x\");",
    "say(sizeof COLOR\"(\");",
    "say('\"'); \\\n",
    "assert(\n    sizeof(int) > 1);",
    "#undef SWITCH\n#define SWITCH",
    "#undef SWITCH",
];

/// Writes the files of one random solution.
struct Generator {
    rng: Rng,
    /// Whether each header has a guard, and so may be included by itself or by a later one.
    is_guarded: Vec<bool>,
    /// Whether the code prints line numbers, which changes how it is bundled.
    prints_lines: bool,
}

impl Generator {
    fn new(mut rng: Rng) -> Self {
        let is_guarded = (0..HEADERS).map(|_| rng.u32(..5) > 0).collect();
        let prints_lines = rng.u32(..3) == 0;
        Self { rng, is_guarded, prints_lines }
    }

    fn write(&mut self, workspace: &Workspace) {
        for number in 0..HEADERS {
            workspace.write(format!("lib/h{number}.h"), self.header(number));
        }
        let mut body = String::new();
        for _ in 0..3 {
            // Undefining a guard is left to the solution, since in a cycle it would never end.
            body += &format!("#undef H{}\n", self.rng.usize(..HEADERS));
            body += &self.block(0, 2);
            body += &self.include(0);
        }
        let top = "#include <assert.h>\n#include <stdio.h>\n#define COLOR \"c\"\n\
            void say(int x) { printf(\"%d\\n\", x); }\n";
        workspace.write("solutions/p.c", format!("{top}int main(void) {{\n{body}}}\n"));
    }

    fn header(&mut self, number: usize) -> String {
        let mut text = format!("say({});\n{}", 100 + number, self.block(number + 1, 1));
        if self.is_guarded[number] {
            let (before, after) = GUARDS[self.rng.usize(..GUARDS.len())];
            text = [before, &text, after].concat().replace('@', &format!("H{number}"));
        }
        match self.rng.u32(..6) {
            0 => text.replace('\n', "\r\n"),
            1 => format!("\u{feff}{text}"),
            2 => format!("{text}\n// No line break follows."),
            _ => text,
        }
    }

    /// Makes some lines, with conditions up to `depth` deep. See [`Self::include`] for `first_later`.
    fn block(&mut self, first_later: usize, depth: usize) -> String {
        let mut text = String::new();
        for _ in 0..self.rng.usize(1..=3) {
            match self.rng.u32(..7) {
                0..=2 => text += &self.include(first_later),
                3 | 4 if depth > 0 => {
                    text += CONDITIONS[self.rng.usize(..CONDITIONS.len())];
                    text += &format!("\n{}", self.block(first_later, depth - 1));
                    if self.rng.bool() {
                        text += &format!("#else\n{}", self.block(first_later, depth - 1));
                    }
                    text += "#endif\n";
                }
                _ => text += &format!("{}\n", STATEMENTS[self.rng.usize(..STATEMENTS.len())]),
            }
            if self.prints_lines {
                text += "say(__LINE__);\n";
            }
        }
        text
    }

    /// Includes a header that has a guard or whose number is at least `first_later`, so that no
    /// cycle is endless.
    fn include(&mut self, first_later: usize) -> String {
        let number = self.rng.usize(..HEADERS);
        if number < first_later && !self.is_guarded[number] {
            return String::new();
        }
        match self.rng.u32(..3) {
            0 => format!("#include <h{number}.h>\n"),
            1 => format!("  # include \"../lib/h{number}.h\" // Why not?\n"),
            _ => format!("#include \"h{number}.h\"\n"),
        }
    }
}

/// Builds a program with plain GCC, and returns what it prints.
fn output_of(workspace: &Workspace, arguments: &[&str]) -> String {
    let program = workspace.path("program.exe");
    let mut gcc = workspace.command("gcc");
    let build = gcc.args(arguments).args(["-o", "program.exe"]).output().unwrap();
    assert!(build.status.success(), "{}", String::from_utf8_lossy(&build.stderr));
    String::from_utf8(workspace.command(program).output().unwrap().stdout).unwrap()
}

#[test]
fn a_bundle_of_random_headers_prints_what_its_sources_print() {
    if lacks(&["gcc"]) {
        return;
    }
    let mut rng = seeds::rng();
    for round in 0..seeds::rounds(16) {
        let workspace = Workspace::new();
        Generator::new(rng.fork()).write(&workspace);
        // No bundle fits the small limit, so its headers are minified.
        let limit = if round % 2 == 0 { "64KiB" } else { "100B" };
        let settings = format!(
            "url = 'https://codeforces.com/contest/1/problem/A'\n\
             judges.codeforces.source_limit = '{limit}'\nlanguages.c.local = '-Ilib'"
        );
        let bundle = workspace.settings("p", &settings).judge("bundle p");
        assert_eq!(bundle.code, Some(0), "round {round}: {}", bundle.stderr);
        workspace.write("alone/bundle.c", &bundle.stdout);

        let is_for_this_compiler = bundle.stderr.contains("only the headers that your compiler");
        let judges = if is_for_this_compiler { &JUDGES[..1] } else { &JUDGES };
        for macros in judges {
            let expected = output_of(&workspace, &[*macros, &["-Ilib", "solutions/p.c"]].concat());
            let actual = output_of(&workspace, &[*macros, &["alone/bundle.c"]].concat());
            assert_eq!(actual, expected, "round {round} with {macros:?}:\n{}", bundle.stdout);
        }
    }
}
