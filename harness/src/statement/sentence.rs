//! One sentence of a statement, as text and as tokens.

use super::tokens::{self, Token};

/// The words whose full stop ends no sentence.
const ABBREVIATIONS: [&str; 5] = ["i.e", "e.g", "i. e", "e. g", "resp"];

pub struct Sentence {
    pub text: String,
    pub tokens: Vec<Token>,
    /// The words with a space on each side, and `$` in place of each formula.
    prose: String,
}

impl Sentence {
    /// Splits a line at the full stops that are outside its formulas and quotes.
    pub fn all_in(line: &str) -> Vec<Self> {
        let mut sentences = Vec::new();
        let mut start = 0;
        let mut open_mark = None;
        for (at, character) in line.char_indices() {
            match (character, open_mark) {
                ('$' | '`', None) => open_mark = Some(character),
                (_, Some(mark)) if mark == character => open_mark = None,
                ('.', None) if ends_sentence(&line[start..at], &line[at + 1..]) => {
                    sentences.push(Self::new(&line[start..=at]));
                    start = at + 1;
                }
                _ => {}
            }
        }
        sentences.push(Self::new(&line[start..]));
        sentences.retain(|sentence| !sentence.tokens.is_empty());
        sentences
    }

    fn new(text: &str) -> Self {
        let mut tokens = tokens::split(text);
        // A dot on a line of its own is one of a column of dots.
        if tokens == [Token::Sign('.')] {
            tokens = vec![Token::Sign('…')];
        }
        tokens.pop_if(|last| last.is('.'));
        Self::of_tokens(text, tokens)
    }

    pub fn of_tokens(text: &str, tokens: Vec<Token>) -> Self {
        let mut prose = String::from(" ");
        for token in &tokens {
            match token {
                Token::Word(word) => prose += &format!("{word} "),
                Token::Sign(_) => {}
                _ if prose.ends_with("$ ") => {}
                _ => prose += "$ ",
            }
        }
        Self { text: text.trim().to_owned(), tokens, prose }
    }

    /// Parts the description of a line from what it goes on to say of the values' meaning.
    pub fn split_at_explanation(&self) -> Option<(Self, Self)> {
        const OPENINGS: [&str; 6] =
            ["meaning", "denoting", "indicating", "representing", "describing", "where"];
        let opens = |token: &Token| {
            token.is('—') || token.word().is_some_and(|word| OPENINGS.contains(&word))
        };
        let (main, explanation) = self.tokens.split_at(self.tokens.iter().position(opens)?);
        let main = Self::of_tokens(&self.text, main.to_vec());
        let describes_line = main.has_any(&["line", "lines", "contains", "format"]);
        describes_line.then(|| (main, Self::of_tokens(&self.text, explanation.to_vec())))
    }

    /// Returns what comes before a request such as the one in "If t = 2, print whether they are
    /// connected". Returns `None` if there is no request, or if it may also say something of the input.
    pub fn before_request_to_print(&self) -> Option<Self> {
        const PROMISES: [&str; 6] =
            ["guaranteed", "guarantee", "assume", "always", "never", "where"];
        let is_request = |pair: &[Token]| {
            let starts_clause = pair[0].is(',') || pair[0].word() == Some("then");
            starts_clause && matches!(pair[1].word(), Some("print" | "output"))
        };
        let (before, request) = self.tokens.split_at(self.tokens.windows(2).position(is_request)?);
        let is_about_input = |token: &Token| {
            token.is_comparison() || token.word().is_some_and(|word| PROMISES.contains(&word))
        };
        if before.is_empty() || request.iter().any(is_about_input) {
            return None;
        }
        Some(Self::of_tokens(&self.text, before.to_vec()))
    }

    /// Limits every name in the sentence to these kinds of query.
    pub fn limit_to_kinds(&mut self, kinds: &[i128]) {
        for token in &mut self.tokens {
            if let Token::Name(name) = token {
                name.kinds = kinds.to_vec();
            }
        }
    }

    pub fn has_sign(&self, sign: char) -> bool {
        self.tokens.iter().any(|token| token.is(sign))
    }

    pub fn words(&self) -> impl Iterator<Item = &str> {
        self.tokens.iter().filter_map(Token::word)
    }

    /// Whether the sentence has these whole words, one after the other.
    pub fn has(&self, phrase: &str) -> bool {
        self.prose.contains(&format!(" {phrase} "))
    }

    pub fn has_any(&self, phrases: &[&str]) -> bool {
        phrases.iter().any(|phrase| self.has(phrase))
    }

    pub fn has_words(&self) -> bool {
        self.tokens.iter().any(|token| token.word().is_some())
    }

    /// The sentence without the marks that only a computer needs.
    pub fn for_people(&self) -> String {
        const SIGNS: [(&str, &str); 10] = [
            ("\\leq", "≤"),
            ("\\geq", "≥"),
            ("\\neq", "≠"),
            ("\\le ", "≤ "),
            ("\\ge ", "≥ "),
            ("\\times", "×"),
            ("\\ldots", "…"),
            ("\\dots", "…"),
            ("\\cdots", "…"),
            ("$", ""),
        ];
        SIGNS.iter().fold(self.text.clone(), |text, (command, sign)| text.replace(command, sign))
    }
}

fn ends_sentence(before: &str, after: &str) -> bool {
    let is_abbreviation = ABBREVIATIONS.iter().any(|short| before.ends_with(short));
    let next = after.trim_start().chars().next();
    let starts_sentence = next.is_some_and(|next| next.is_uppercase() || "$`".contains(next));
    after.starts_with(' ') && starts_sentence && !is_abbreviation && !before.ends_with('.')
}

/// The position after the earliest of these phrases in the tokens. Of two there, the longer counts.
pub fn position_after(tokens: &[Token], phrases: &[&str]) -> Option<usize> {
    (0..tokens.len()).find_map(|start| {
        let starts_here = |phrase: &&&str| {
            let mut words = phrase.split(' ').zip(start..);
            words.all(|(word, at)| tokens.get(at).and_then(Token::word) == Some(word))
        };
        phrases.iter().filter(starts_here).map(|phrase| start + phrase.split(' ').count()).max()
    })
}
