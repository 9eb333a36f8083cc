//! Tests the streaming comparison against a naive one that holds both texts whole.
//!
//! Buffers are only 64 bytes long in tests, so that tokens and gaps often cross their ends.

use proptest::prelude::*;

use super::*;

/// Splits a text into its tokens and the gaps between them.
fn tokens_and_gaps(text: &[u8]) -> Vec<&[u8]> {
    text.chunk_by(|&a, &b| is_space(a) == is_space(b)).collect()
}

fn tokens(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| is_space(byte)).filter(|token| !token.is_empty()).collect()
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| byte == b'\n').collect()
}

fn trim_end(text: &[u8]) -> &[u8] {
    let space_count = text.iter().rev().take_while(|&&byte| is_space(byte)).count();
    &text[..text.len() - space_count]
}

/// Rewrites a text without the whitespace that `mode` ignores.
fn normal_form(text: &[u8], mode: Mode) -> Vec<u8> {
    match mode {
        Mode::Exact => text.to_vec(),
        Mode::Tokens => tokens(text).join(&b' '),
        Mode::TokenLines | Mode::TokenRows => {
            let join_tokens = |line: &[u8]| tokens(line).join(&b' ');
            let mut rows: Vec<_> = lines(trim_end(text)).into_iter().map(join_tokens).collect();
            rows.retain(|row| mode == Mode::TokenLines || !row.is_empty());
            rows.join(&b'\n')
        }
        Mode::Lines | Mode::Unordered | Mode::UnorderedRows | Mode::None => {
            let trimmed: Vec<_> = lines(trim_end(text)).into_iter().map(trim_end).collect();
            trimmed.join(&b'\n')
        }
    }
}

fn naively_equal(expected: &[u8], got: &[u8], rules: &Rules) -> bool {
    let expected = normal_form(expected, rules.mode);
    let got = normal_form(got, rules.mode);
    let expected_parts = tokens_and_gaps(&expected);
    let got_parts = tokens_and_gaps(&got);
    expected_parts.len() == got_parts.len()
        && expected_parts.iter().zip(got_parts).all(|(a, b)| parts_are_equal(a, b, rules))
}

fn parts_are_equal(a: &[u8], b: &[u8], rules: &Rules) -> bool {
    let may_be_numbers = a.len().max(b.len()) < PIECE_LENGTH;
    a == b
        || (rules.ignore_case && a.eq_ignore_ascii_case(b))
        || (may_be_numbers && rules.tolerance.is_some_and(|tolerance| tolerance.accepts(a, b)))
}

/// A reader that returns at most `step` bytes at a time, as a pipe may.
struct ShortReads<'a> {
    text: &'a [u8],
    step: usize,
}

impl Read for ShortReads<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = buffer.len().min(self.step);
        self.text.read(&mut buffer[..length])
    }
}

/// Generates one string from a regular expression, for both texts.
fn same(pattern: &'static str) -> BoxedStrategy<(String, String)> {
    pattern.prop_map(|text| (text.clone(), text)).boxed()
}

/// Generates a string from a regular expression for each text separately.
fn separate(pattern: &'static str) -> BoxedStrategy<(String, String)> {
    (pattern, pattern).boxed()
}

/// Generates two texts that are mostly the same, so that late and small differences are common.
fn texts() -> impl Strategy<Value = (String, String)> {
    let token = prop_oneof![
        30 => same("[a-c0-9.\\x00é]{1,20}"),
        2 => same("[ab]{60,150}"),
        2 => separate("x{15,17}[yY]?"),
        2 => separate("1\\.(0|00|01|2)"),
        1 => separate("[aA]?"),
    ];
    let gap = prop_oneof![
        30 => same("[ \n]"),
        2 => same("[ \n\t]{1,90}"),
        3 => separate("[ \t\r]{0,2}\n"),
        1 => separate("[ \n\x0b]{0,3}"),
    ];
    let body = prop::collection::vec((token, gap), 0..25);
    let end = separate("[ \n]{0,2}");
    (body, end).prop_map(|(body, end)| {
        let mut parts = Vec::new();
        for (token, gap) in body {
            parts.push(token);
            parts.push(gap);
        }
        parts.push(end);
        parts.into_iter().unzip()
    })
}

fn rules() -> impl Strategy<Value = Rules> {
    let mode = prop::sample::select(
        &[Mode::Lines, Mode::Tokens, Mode::TokenLines, Mode::TokenRows, Mode::Exact][..],
    );
    let tolerance = prop::option::of(Just(Tolerance::either(0.05)));
    (mode, any::<bool>(), tolerance).prop_map(|(mode, ignore_case, tolerance)| Rules {
        mode,
        ignore_case,
        tolerance,
    })
}

proptest! {
    #![proptest_config(crate::seeded(3000))]

    #[test]
    fn streaming_agrees_with_the_naive_model(
        (expected, got) in texts(),
        rules in rules(),
        step in 1..100usize,
    ) {
        let expected = expected.as_bytes();
        let got = got.as_bytes();
        let comparison = compare(ShortReads { text: expected, step }, got, &rules, 0)?;
        prop_assert_eq!(comparison.is_equal(), naively_equal(expected, got, &rules));

        if let Comparison::Different { expected_at, got_at } = comparison {
            // The reported difference is a real one, and it is the first.
            let (expected_before, expected_after) = expected.split_at(expected_at as usize);
            let (got_before, got_after) = got.split_at(got_at as usize);
            prop_assert!(naively_equal(expected_before, got_before, &rules));
            prop_assert_ne!(expected_after, got_after);

            // An excerpt gives it the right line and token.
            let excerpt = Excerpt::around(ShortReads { text: got, step }, got_at)?;
            let lines_before = lines(got_before);
            let tokens_before = tokens(lines_before[lines_before.len() - 1]);
            prop_assert_eq!(excerpt.line as usize, lines_before.len());
            prop_assert_eq!(excerpt.token as usize, tokens_before.len() + 1);
        }
    }
}
