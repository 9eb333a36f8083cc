//! Cases that are large enough to be copied and compared on two cores.

use crate::support::seeds::{pick, rng, rounds};
use crate::support::{Workspace, lacks_sandbox, programs};

/// Each changes a text at an offset, or in some other way.
const CHANGES: &[fn(&mut Vec<u8>, usize)] = &[
    |_, _| {},
    |text, at| text[at] = b'x',
    |text, at| text[at] = b'\r',
    |text, at| _ = text.splice(at..at, *b"\r\n"),
    |text, _| _ = text.splice(..0, *b"\xef\xbb\xbf"),
    |text, _| _ = text.pop(),
];

fn clean_form(text: &[u8]) -> String {
    let text = String::from_utf8(text.into()).unwrap();
    let text = text.trim_start_matches('\u{feff}').replace("\r\n", "\n");
    let text = text.strip_suffix(['\r', '\n']).unwrap_or(&text);
    format!("{text}\n")
}

fn large_text() -> Vec<u8> {
    (100_000..440_000).flat_map(|number| format!("{number}\n").into_bytes()).collect()
}

#[test]
#[cfg_attr(windows, ignore = "a program's own CRLF counts as LF there")]
fn a_large_case_gets_the_verdict_of_its_clean_form() {
    let mut rng = rng();
    let workspace = Workspace::new();
    workspace.write("solutions/p.rs", programs::ECHO).settings("p", "compare = 'exact'");
    let text = large_text();
    let places = [0, (128 << 10) - 1, text.len() / 2 - 1, text.len() / 2, text.len() - 2];
    let mut expected = Vec::new();
    for number in 0..rounds(16) {
        let at = pick(&mut rng, &places);
        let [mut input, mut answer] = [text.clone(), text.clone()];
        pick(&mut rng, CHANGES)(&mut input, at);
        pick(&mut rng, CHANGES)(&mut answer, at);
        expected.push(if clean_form(&input) == clean_form(&answer) { "AC" } else { "WA" });
        workspace.case(&format!("p/{number}"), input, answer);
    }
    workspace.test("").gives(&expected.join(" "));
}

#[test]
#[cfg_attr(not(target_os = "linux"), ignore = "only Linux can open its stdin anew")]
fn a_program_can_open_a_large_stdin_anew_and_cannot_harm_the_case() {
    let workspace = Workspace::new();
    let body = r#"print!("{}", std::fs::read_to_string("/dev/stdin").unwrap());
        let _ = std::fs::write("/dev/stdin", "");"#;
    workspace.write("solutions/p.rs", programs::rust(body)).case("p/1", large_text(), large_text());
    workspace.test("").gives("AC");
    if !lacks_sandbox() {
        workspace.test("--sandbox").gives("AC");
    }
    assert!(workspace.read("problems/p/1.in").into_bytes() == large_text());
}
