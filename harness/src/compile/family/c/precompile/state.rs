//! Works out the text that restores what GCC forgets, or gets wrong, when it loads a precompiled top.
//!
//! GCC does not save all that `#pragma GCC optimize`, `target`, `diagnostic` and `pack` have set, so
//! those are repeated. Older versions also show the rest macros such as `__AVX2__`, which the
//! first two pragmas define too late for a source that is compiled whole.

use std::collections::{BTreeMap, BTreeSet};

/// The pragmas whose effect is lost, and that are not known to be safe to repeat.
const UNREPEATABLE: [&str; 8] = [
    "weak",
    "redefine_extname",
    "scalar_storage_order",
    "interface",
    "implementation",
    "STDC FLOAT_CONST_DECIMAL64",
    "omp declare",
    "omp requires",
];

/// The pragmas that are still in force at the end of a top.
#[derive(Default)]
pub struct Pragmas {
    options: Stack,
    diagnostics: Stack,
    visibilities: Stack,
    packings: Vec<String>,
}

/// The lines of one kind of pragma, without those that a `pop` has undone.
#[derive(Default)]
struct Stack {
    lines: Vec<String>,
    /// The index of each `push` that has not been undone.
    pushes: Vec<usize>,
    has_popped: bool,
}

impl Stack {
    fn push(&mut self, line: &str) {
        self.pushes.push(self.lines.len());
        self.lines.push(line.into());
    }

    fn pop(&mut self) {
        self.has_popped = true;
        if let Some(length) = self.pushes.pop() {
            self.lines.truncate(length);
        }
    }
}

impl Pragmas {
    /// Reads the preprocessor's output for a top. Returns `None` if it has a pragma that cannot be
    /// repeated.
    pub fn in_expansion(expansion: &str) -> Option<Self> {
        let mut pragmas = Self::default();
        for line in expansion.lines() {
            match line.strip_prefix("#pragma ") {
                Some(pragma) => pragmas.follow(line, pragma)?,
                None if line.contains('{') => pragmas.follow_definition(),
                None => {}
            }
        }
        pragmas.visibilities.lines.is_empty().then_some(pragmas)
    }

    fn follow(&mut self, line: &str, pragma: &str) -> Option<()> {
        let words = pragma.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let words: Vec<_> = words.filter(|word| !word.is_empty()).collect();
        match words[..] {
            ["GCC", "push_options"] => self.options.push(line),
            ["GCC", "pop_options"] => self.options.pop(),
            ["GCC", "optimize" | "target" | "reset_options", ..] => {
                self.options.lines.push(line.into())
            }
            ["GCC", "diagnostic", "push"] => self.diagnostics.push(line),
            ["GCC", "diagnostic", "pop"] => self.diagnostics.pop(),
            ["GCC", "diagnostic", ..] => self.diagnostics.lines.push(line.into()),
            ["GCC", "visibility", "push", ..] => self.visibilities.push(line),
            ["GCC", "visibility", "pop"] => self.visibilities.pop(),
            ["pack", ..] => self.packings.push(line.into()),
            _ if UNREPEATABLE.iter().any(|name| words.join(" ").starts_with(name)) => return None,
            // Any other pragma is about one statement, or is unknown to GCC.
            _ => {}
        }
        Some(())
    }

    /// At the end of a function, GCC goes back to the command line's options for the code that is in
    /// no function. So an empty function stands for those that followed a pragma.
    fn follow_definition(&mut self) {
        let lines = &mut self.options.lines;
        if lines.last().is_some_and(|line| line.starts_with('#')) {
            lines.push(format!("inline void __judge_step_{}() {{}}", lines.len()));
        }
    }

    /// Whether any of the pragmas bears on the code that is generated. Options that have been undone
    /// count too, since their macros stay defined.
    pub fn changes_code(&self) -> bool {
        !self.options.lines.is_empty() || self.options.has_popped || !self.packings.is_empty()
    }

    /// The text that repeats the pragmas.
    pub fn repeated(&self) -> String {
        // The compiler has given its warnings about them once already.
        let mut text = "#pragma GCC system_header\n".to_owned();
        if !self.options.lines.is_empty() {
            text += "#pragma GCC reset_options\n";
        }
        for line in self.options.lines.iter().chain(&self.diagnostics.lines).chain(&self.packings) {
            text += line;
            text += "\n";
        }
        text
    }
}

/// The macros that differ between two sets, with the directives that turn the first into the second.
pub struct MacroChanges {
    pub names: Vec<String>,
    pub directives: String,
}

impl MacroChanges {
    /// Each set is as `-dM` prints it.
    pub fn between(old: &str, new: &str) -> Self {
        let old = macros_by_name(old);
        let new = macros_by_name(new);
        let names: BTreeSet<_> = old.keys().chain(new.keys()).collect();
        let mut changes = Self { names: Vec::new(), directives: String::new() };
        for &name in names.into_iter().filter(|&name| old.get(name) != new.get(name)) {
            changes.names.push(name.into());
            changes.directives += &format!("#undef {name}\n{}\n", new.get(name).unwrap_or(&""));
        }
        changes
    }
}

fn macros_by_name(definitions: &str) -> BTreeMap<&str, &str> {
    let name_of = |line| str::strip_prefix(line, "#define ")?.split([' ', '(']).next();
    definitions.lines().filter_map(|line| Some((name_of(line)?, line))).collect()
}
