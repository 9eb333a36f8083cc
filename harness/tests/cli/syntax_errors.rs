//! A syntax error in a file other than a solution's main one.

use crate::support::{Workspace, lacks};

/// Checks that a submission of several files is `CE`, with the place of the error in `broken`.
fn is_rejected_as_a_folder(main: (&str, &str), broken: (&str, &str)) {
    let workspace = Workspace::new();
    workspace
        .write("problems/p/problem.yaml", "name: p\n")
        .write("problems/p/.timelimit", "20\n")
        .write("problems/p/data/secret/1.in", "1\n")
        .write("problems/p/data/secret/1.ans", "1\n");
    for (name, text) in [main, broken] {
        workspace.write(format!("problems/p/submissions/accepted/two/{name}"), text);
    }
    workspace.judge("verify p").exits(1).says("CE").says(&format!("two/{}:2", broken.0));
}

#[test]
fn every_javascript_file_of_a_folder_is_checked() {
    if lacks(&["node"]) {
        return;
    }
    for (main, name, text) in [
        ("if (true) require('./part')", "part.js", "\nmodule.exports = = 1"),
        ("console.log(require('./part.cjs'))", "part.cjs", "\nmodule.exports = = 1"),
        ("import { n } from './part.mjs'", "part.mjs", "\nexport const n = = 1"),
        ("import { n } from './part.js'", "part.js", "export const n = 1\nlet m = = 1"),
    ] {
        is_rejected_as_a_folder(("main.js", main), (name, text));
    }
}

#[test]
fn every_ruby_file_of_a_folder_is_checked() {
    if !lacks(&["ruby"]) {
        is_rejected_as_a_folder(("main.rb", "require_relative 'part'"), ("part.rb", "\nX = = 1"));
    }
}

#[test]
fn a_javascript_module_is_checked_if_it_is_sure_to_be_loaded() {
    if lacks(&["node"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace
        .case("p/1", "", "1\n")
        .write("node_modules/mine/index.js", "module.exports = require('./part')")
        .write("node_modules/mine/part.js", "module.exports = 1")
        .write("solutions/p.js", "const n = require('mine')\nconsole.log(n)");
    workspace.test("").gives("AC");
    workspace.write("node_modules/mine/part.js", "\nmodule.exports = = 1");
    workspace.test("").gives("CE").says("part.js:2");

    let optional = "try { require('mine') } catch {}\n// require('mine')\nconsole.log(1)";
    workspace.write("solutions/p.js", optional).test("").gives("AC");
}

#[test]
fn a_ruby_library_is_checked_if_it_is_sure_to_be_loaded() {
    if lacks(&["ruby"]) {
        return;
    }
    let mut workspace = Workspace::new();
    workspace.env.push(("RUBYLIB", workspace.path("lib").display().to_string()));
    workspace
        .case("p/1", "", "1\n")
        .write("lib/mine.rb", "require_relative 'part'")
        .write("lib/part.rb", "\nX = = 1")
        .write("solutions/p.rb", "require 'set'\nrequire 'mine'\nputs X");
    workspace.test("").gives("CE").says("part.rb:2");
    workspace.write("solutions/p.rb", "require 'mine' if false\nputs 1").test("").gives("AC");
}

#[test]
fn an_error_in_a_java_library_names_its_file() {
    if lacks(&["javac"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace
        .case("p/1", "", "")
        .write("solutions/_lib/Part.java", "class Part {\nint n = = 1; }")
        .write("solutions/p.java", "class Main { Part part; }");
    workspace.test("").gives("CE").says("solutions/_lib/Part.java:2");
}
