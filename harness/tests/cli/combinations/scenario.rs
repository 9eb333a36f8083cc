//! The features that are combined, and the random choice among them.

use fastrand::Rng;

#[derive(Clone, Copy, Debug)]
pub struct Scenario {
    pub language: Language,
    pub flaw: Flaw,
    pub format: Format,
    pub judging: Judging,
    /// The protocol of a checker or an interactor, where the format leaves that open.
    pub protocol: Protocol,
    /// The language of the checker and of the brute force.
    pub helper_language: Language,
    /// How the cases and the settings are saved.
    pub encoding: Encoding,
    pub has_subtasks: bool,
    pub has_grader: bool,
    pub is_sandboxed: bool,
    /// The flaw of a version of the solution that was judged earlier, and has left its work in the
    /// caches.
    pub earlier_flaw: Option<Flaw>,
    /// Whether there are so many cases that the solution is linked statically.
    pub has_many_cases: bool,
    /// Whether the input is described by a statement, and not by a shape.
    pub has_statement: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Language {
    C,
    Cpp,
    Rust,
    Python,
    Java,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Flaw {
    None,
    WrongAnswer,
    Crash,
    EndlessLoop,
    Greed,
    SyntaxError,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Format {
    Own,
    Kattis,
    Polygon,
    Cms,
    Dmoj,
    LibraryChecker,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Judging {
    Comparison,
    Checker,
    Interactor,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Protocol {
    Testlib,
    Kattis,
    Cms,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Encoding {
    Plain,
    Crlf,
    ByteOrderMark,
    Utf16,
    NoFinalNewline,
}

impl Flaw {
    pub fn verdict(self) -> &'static str {
        match self {
            Self::None => "AC",
            Self::WrongAnswer => "WA",
            Self::Crash => "RE",
            Self::EndlessLoop => "TLE",
            Self::Greed => "MLE",
            Self::SyntaxError => "CE",
        }
    }
}

/// The values of one feature. Each is dealt once before any is dealt again, so that even a short
/// run has them all.
struct Deck<T: 'static> {
    all: &'static [T],
    left: Vec<T>,
}

impl<T: Copy> Deck<T> {
    fn of(all: &'static [T]) -> Self {
        Self { all, left: Vec::new() }
    }

    fn deal(&mut self, rng: &mut Rng) -> T {
        if self.left.is_empty() {
            self.left = self.all.to_vec();
        }
        self.left.swap_remove(rng.usize(..self.left.len()))
    }
}

impl Scenario {
    pub fn deal(rng: &mut Rng, count: u64) -> Vec<Self> {
        use {Encoding::*, Flaw::*, Format::*, Judging::*, Language::*};
        let mut languages = Deck::of(&[C, Cpp, Rust, Python, Java]);
        let mut flaws = Deck::of(&[None, WrongAnswer, Crash, EndlessLoop, Greed, SyntaxError]);
        let mut formats = Deck::of(&[Own, Kattis, Polygon, Cms, Dmoj, LibraryChecker]);
        let mut judgings = Deck::of(&[Comparison, Checker, Interactor]);
        let mut protocols = Deck::of(&[Protocol::Testlib, Protocol::Kattis, Protocol::Cms]);
        let mut helper_languages = Deck::of(&[C, Python]);
        let mut encodings = Deck::of(&[Plain, Crlf, ByteOrderMark, Utf16, NoFinalNewline]);
        let mut earlier_flaws = Deck::of(&[None, WrongAnswer, Crash, SyntaxError]);

        let mut scenarios = Vec::new();
        for _ in 0..count {
            let scenario = Self {
                language: languages.deal(rng),
                flaw: flaws.deal(rng),
                format: formats.deal(rng),
                judging: judgings.deal(rng),
                protocol: protocols.deal(rng),
                helper_language: helper_languages.deal(rng),
                encoding: encodings.deal(rng),
                has_subtasks: rng.bool(),
                has_grader: rng.bool(),
                is_sandboxed: rng.bool(),
                earlier_flaw: rng.bool().then(|| earlier_flaws.deal(rng)),
                has_many_cases: rng.u8(..3) == 0,
                has_statement: rng.bool(),
            };
            scenarios.push(scenario.made_possible());
        }
        scenarios
    }

    /// Changes the choices that others rule out.
    fn made_possible(mut self) -> Self {
        self.protocol = match self.format {
            Format::Own => self.protocol,
            Format::Kattis => Protocol::Kattis,
            Format::Cms => Protocol::Cms,
            Format::Polygon | Format::Dmoj | Format::LibraryChecker => Protocol::Testlib,
        };
        let lacks_interactors =
            self.protocol == Protocol::Cms || self.format == Format::LibraryChecker;
        if self.judging == Judging::Interactor && lacks_interactors {
            self.judging = Judging::Checker;
        }
        // Library Checker always has a checker, and that is always `checker.cpp`.
        if self.format == Format::LibraryChecker {
            self.judging = Judging::Checker;
            self.helper_language = Language::Cpp;
        }
        // Only C and Rust are linked statically, and the others would only make the test slow.
        self.has_many_cases &= matches!(self.language, Language::C | Language::Rust)
            && self.helper_language != Language::Python;
        self
    }
}
