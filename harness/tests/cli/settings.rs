//! Settings files, good and bad.

use crate::support::{Sandbox, programs};

#[test]
fn the_nearest_file_wins() {
    let sandbox = Sandbox::new();
    sandbox.write("problems/defaults.toml", "time_limit = 3\nmemory_limit = 64\ncompare = 'exact'");
    sandbox
        .write("problems/cf/defaults.toml", "\u{feff}time_limit = 4\r\nmemory_limit = '512MB'\r\n")
        .settings("cf/a", "time_limit = '5s'");
    sandbox.judge("list").exits(0).says("5 s  512 MiB  exact");
}

#[test]
fn a_bad_setting_gets_its_place_its_cause_and_a_way_out() {
    let sandbox = Sandbox::new();
    let lines = [
        "timelimit = 1",
        "time_limit = 2000",
        "time_limit = 0",
        "time_limit = 'soon'",
        "memory_limit = -1",
        "memory_limit = 262144",
        "memory_limit = 2",
        "compare = 'token'",
        "tolerance = 6",
        "raw = 'yes'",
        "input_file = '../x'",
        "name = unquoted",
        "languages.go = { extension = ['go'] }",
        "languages.go = { extensions = ['go'] }",
    ];
    for (number, line) in lines.iter().enumerate() {
        sandbox.settings(&number.to_string(), &format!("# a comment\n{line}\n"));
    }
    sandbox.judge("list").exits(2).snapshot("bad-settings");
}

#[test]
fn one_broken_problem_stops_no_other() {
    let sandbox = Sandbox::with_sum();
    sandbox.write("solutions/broken.rs", programs::sum()).settings("broken", "?");
    sandbox.write("solutions/typo.rs", "fn main() { let x: u8 = \"\"; }").case("typo/1", "", "");
    sandbox.test("").exits(2).gives("JE AC CE").says("mismatched types");
    sandbox.test("typo").exits(1);
}
