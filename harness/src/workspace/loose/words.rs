//! The words that say what a file is, and not which problem it belongs to.

/// The words in the name of a case, or of a folder of cases, that any problem could have.
const CASE_WORDS: &[&str] = &[
    "actual", "ans", "answer", "big", "case", "corner", "custom", "data", "dummy", "edge", "ex",
    "example", "exp", "expected", "extra", "file", "group", "hack", "hand", "hidden", "huge", "in",
    "inp", "input", "io", "large", "manual", "max", "medium", "min", "mine", "my", "out", "output",
    "own", "pretest", "rand", "random", "res", "result", "sample", "secret", "small", "stress",
    "subtask", "tc", "test", "testcase", "testdata", "tiny", "txt",
];

/// The words in the name of a source that say which attempt it is.
const VERSION_WORDS: &[&str] = &[
    "ac", "alt", "answer", "backup", "bf", "code", "copy", "correct", "fast", "final", "main",
    "mle", "naive", "new", "old", "opt", "prog", "program", "slow", "sol", "solution", "solve",
    "source", "tle", "upsolve", "v", "wa", "wrong",
];

/// The last words of the names of programs that contestants keep beside their solutions.
const TOOL_WORDS: &[&str] = &[
    "brute",
    "bruteforce",
    "check",
    "checker",
    "compare",
    "debug",
    "gen",
    "generate",
    "generator",
    "grader",
    "interactor",
    "judge",
    "run",
    "runner",
    "stress",
    "temp",
    "template",
    "test",
    "tester",
    "tool",
    "validator",
];

/// The characters that stand between the parts of a name.
pub const SEPARATORS: [char; 4] = ['.', '_', '-', ' '];

/// The runs of letters in a name.
fn words(name: &str) -> impl DoubleEndedIterator<Item = &str> {
    name.split(|c: char| !c.is_alphabetic()).filter(|word| !word.is_empty())
}

/// Whether a word in lower case is in the list, with or without a plural `s`.
fn is_among(list: &[&str], word: &str) -> bool {
    list.contains(&word) || word.strip_suffix('s').is_some_and(|singular| list.contains(&singular))
}

/// Whether a name in lower case, such as `sample-2` or `7`, could be that of any problem's case.
pub fn is_any_case(name: &str) -> bool {
    words(name).all(|word| is_among(CASE_WORDS, word))
}

/// Whether a name in lower case, such as `tests`, could be that of any problem's folder of cases.
pub fn is_any_folder_of_cases(name: &str) -> bool {
    words(name).next().is_some() && is_any_case(name)
}

/// Whether a name in lower case, such as `main` or `slow2`, could be that of any problem's solution.
pub fn is_any_solution(name: &str) -> bool {
    words(name).next().is_some() && words(name).all(|word| is_among(VERSION_WORDS, word))
}

/// Whether a name in lower case, such as `gen` or `a_brute`, is that of a program that is no solution.
pub fn is_tool(name: &str) -> bool {
    let is_tool_word = |word: &str| is_among(TOOL_WORDS, word);
    // A title may end in such a word, as `1520C_Home_Run` does, but it then has more of them.
    let is_short = words(name).count() <= 2;
    is_short && words(name).next_back().is_some_and(is_tool_word)
}
