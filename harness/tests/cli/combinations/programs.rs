//! The sources of a scenario's solution, grader, brute force, checker and interactor.

use super::scenario::{Flaw, Judging, Language, Protocol, Scenario};

impl Language {
    pub fn extension(self) -> &'static str {
        match self {
            Self::C => "c",
            Self::Cpp => "cpp",
            Self::Rust => "rs",
            Self::Python => "py",
            Self::Java => "java",
        }
    }
}

/// The statement that gives the function `twice` its flaw.
fn flawed_statement(language: Language, flaw: Flaw) -> &'static str {
    use {Flaw::*, Language::*};
    match (language, flaw) {
        (Python, None) => "pass",
        (_, None) => "",
        (_, WrongAnswer) => "return 1;",
        (_, SyntaxError) => "return return;",
        (C | Cpp, Crash) => "abort();",
        (Rust, Crash) => "panic!();",
        (Python, Crash) => "raise ValueError",
        (Java, Crash) => "throw new IllegalStateException();",
        (C | Cpp, EndlessLoop) => "for (volatile int on = 1; on;) {}",
        (Rust, EndlessLoop) => "loop { std::hint::black_box(n); }",
        (Python, EndlessLoop) => "\n        while True: pass",
        (Java, EndlessLoop) => "while (n > 0) {}",
        (C | Cpp, Greed) => {
            "volatile char *all = (char *) malloc(300 << 20); \
             for (int i = 0; i < 300 << 20; i += 1024) all[i] = 1;"
        }
        (Rust, Greed) => "std::hint::black_box(vec![1u8; 300 << 20]);",
        (Python, Greed) => "b'x' * (n * 45 << 20)",
        (Java, Greed) => "return new long[n << 23].length;",
    }
}

/// The function `twice`, with what it needs.
fn function(language: Language, flaw: Flaw) -> String {
    let flaw = flawed_statement(language, flaw);
    match language {
        Language::C => {
            format!(
                "#include <stdlib.h>\nint twice(int n) {{ if (n >= 7) {{ {flaw} }} return 2 * n; }}\n"
            )
        }
        Language::Cpp => {
            format!(
                "#include <bits/stdc++.h>\nint twice(int n) {{ if (n >= 7) {{ {flaw} }} return 2 * n; }}\n"
            )
        }
        Language::Rust => {
            format!("pub fn twice(n: i32) -> i32 {{ if n >= 7 {{ {flaw} }} 2 * n }}\n")
        }
        Language::Python => format!("def twice(n):\n    if n >= 7: {flaw}\n    return 2 * n\n"),
        Language::Java => {
            format!(
                "class task {{ static int twice(int n) {{ if (n >= 7) {{ {flaw} }} return 2 * n; }} }}\n"
            )
        }
    }
}

/// The code that reads a number, and prints `prefix` and then what `twice` makes of it.
fn main_code(language: Language, class: &str, prefix: &str) -> String {
    match language {
        Language::C | Language::Cpp => format!(
            "#include <stdio.h>\nint twice(int);\n\
             int main(void) {{ int n; if (scanf(\"%d\", &n) == 1) printf(\"{prefix}%d\\n\", twice(n)); }}\n"
        ),
        Language::Rust => format!(
            "fn main() {{ let line = std::io::stdin().lines().next().unwrap().unwrap(); \
             println!(\"{prefix}{{}}\", twice(line.parse().unwrap())); }}\n"
        ),
        Language::Python => format!("print('{prefix}%d' % twice(int(input())))\n"),
        Language::Java => format!(
            "public class {class} {{ public static void main(String[] arguments) {{ \
             System.out.println(\"{prefix}\" + task.twice(new java.util.Scanner(System.in).nextInt())); }} }}\n"
        ),
    }
}

impl Scenario {
    /// What is printed before the number. It makes a right output fail if the checker is ignored.
    pub fn prefix(&self) -> &'static str {
        if self.judging == Judging::Checker { "0" } else { "" }
    }

    pub fn solution(&self, flaw: Flaw) -> String {
        self.program(self.language, flaw)
    }

    pub fn brute_force(&self) -> String {
        self.program(self.helper_language, Flaw::None)
    }

    fn program(&self, language: Language, flaw: Flaw) -> String {
        if self.has_grader && language == self.language {
            return function(language, flaw);
        }
        function(language, flaw) + &main_code(language, "Main", self.prefix())
    }

    pub fn grader(&self) -> String {
        let import = match self.language {
            Language::Rust => "mod task;\nuse task::twice;\n",
            Language::Python => "from task import twice\n",
            Language::C | Language::Cpp | Language::Java => "",
        };
        import.to_owned() + &main_code(self.language, "grader", self.prefix())
    }

    /// The exit codes with which a helper accepts and rejects.
    fn exit_codes(&self) -> (i32, i32) {
        match self.protocol {
            Protocol::Testlib => (0, 1),
            Protocol::Kattis => (42, 43),
            Protocol::Cms => (0, 0),
        }
    }

    /// A checker that compares the output with the answer as numbers.
    pub fn checker(&self) -> String {
        let (accept, reject) = self.exit_codes();
        // These are the positions of the two files among the arguments, where 0 stands for stdin.
        let (output, answer) = match self.protocol {
            Protocol::Testlib => (2, 3),
            Protocol::Kattis => (0, 2),
            Protocol::Cms => (3, 2),
        };
        let prints_score = i32::from(self.protocol == Protocol::Cms);
        if self.helper_language == Language::Python {
            return format!(
                "import sys\n\
                 def read(at): return (open(sys.argv[at]) if at else sys.stdin).read().lstrip('0').split()\n\
                 same = read({output}) == read({answer})\n\
                 if {prints_score}: print(int(same))\n\
                 sys.exit({accept} if same else {reject})\n"
            );
        }
        format!(
            "#include <stdio.h>\n\
             int number(char **v, int at) {{ int n; return fscanf(at ? fopen(v[at], \"r\") : stdin, \"%d\", &n) == 1 ? n : -1; }}\n\
             int main(int c, char **v) {{ int same = number(v, {output}) == number(v, {answer}); \
             if ({prints_score}) printf(\"%d\\n\", same); return same ? {accept} : {reject}; }}\n"
        )
    }

    /// An interactor that sends the input's number, and expects twice that.
    pub fn interactor(&self) -> String {
        let (accept, reject) = self.exit_codes();
        if self.helper_language == Language::Python {
            return format!(
                "import sys\nn = int(open(sys.argv[1]).read())\nprint(n, flush=True)\n\
                 sys.exit({accept} if sys.stdin.readline().strip() == str(2 * n) else {reject})\n"
            );
        }
        format!(
            "#include <stdio.h>\n\
             int main(int c, char **v) {{ int n, reply; if (fscanf(fopen(v[1], \"r\"), \"%d\", &n) != 1) return 3; \
             printf(\"%d\\n\", n); fflush(stdout); \
             return scanf(\"%d\", &reply) == 1 && reply == 2 * n ? {accept} : {reject}; }}\n"
        )
    }
}
