use super::{ATCODER, CODEFORCES, SMALL, bundled};
use crate::support::{Workspace, lacks};

const SOLUTION: &str = "solutions/p.py";

fn with_library() -> Workspace {
    let workspace = Workspace::new();
    let solution = "#!/usr/bin/env python3\nfrom __future__ import annotations\nimport random\nfrom _lib.graph import paths\nimport text\n\
        print(paths.length(), text.QUOTED, hasattr(random, 'seed'))\n";
    workspace
        .write(SOLUTION, solution)
        .case("p/1", "", "2 '''\\n True\n")
        .settings("p", CODEFORCES);
    for (name, text) in [
        ("graph/__init__.py", ""),
        (
            "graph/paths.py",
            "from ..numbers import TWO\ndef length():\n    '''A remark.'''\n    return TWO\n",
        ),
        ("graph/unused.py", "unused = 1"),
        (
            "numbers.py",
            "TWO = 2\nif __name__ == '__main__':\n    print('a self-test of', __file__)",
        ),
        ("text.py", "QUOTED = r\"'''\\n\""),
        ("random.py", "unused = 'The standard module wins.'"),
    ] {
        workspace.write(format!("solutions/_lib/{name}"), text);
    }
    workspace
}

#[test]
fn shared_modules_are_imported_tracked_and_bundled() {
    if lacks(&["python3"]) {
        return;
    }
    let workspace = with_library();
    bundled(&workspace, SOLUTION).never_says("unused").says("A remark");
    bundled(workspace.settings("p", SMALL), SOLUTION).never_says("A remark");
    workspace.write("solutions/_lib/numbers.py", "TWO = 3").test("").gives("WA");
    workspace
        .write("solutions/_lib/numbers.py", "TWO = 1 / 0")
        .judge("test")
        .says("\"solutions/_lib/numbers.py\", line 1");
}

#[test]
fn a_module_on_the_path_is_inlined_unless_the_judge_has_it() {
    if lacks(&["python3"]) {
        return;
    }
    let mut workspace = Workspace::new();
    workspace.env = vec![("PYTHONPATH", workspace.path("site-packages").to_str().unwrap().into())];
    workspace
        .write(SOLUTION, "import numpy\nprint(numpy.ONE)")
        .case("p/1", "", "1\n")
        .settings("p", CODEFORCES);
    bundled(workspace.write("site-packages/numpy/__init__.py", "ONE = 1"), SOLUTION);

    workspace.write("site-packages/numpy/core.so", "");
    workspace
        .judge("bundle p")
        .exits(2)
        .says("p.py:1: cannot inline `numpy`, because it has compiled code");
    workspace.judge("submit p --dry-run").exits(1).says("cannot inline `numpy`");
    let offered = workspace.settings("p", ATCODER).judge("bundle p").exits(0);
    assert_eq!(offered.stdout, workspace.read(SOLUTION));
}

#[test]
fn a_module_that_reads_files_beside_it_is_refused() {
    if lacks(&["python3"]) {
        return;
    }
    let workspace = with_library();
    workspace.write("solutions/_lib/text.py", "\nQUOTED = open(__file__ + '.txt').read()");
    workspace.judge("bundle p").exits(2).says("solutions/_lib/text.py:2: cannot inline `text`");
}

/// A file of `solutions/_lib`: its name, and its content.
type Shared<'a> = (&'a str, &'a [u8]);

/// A workspace whose solution has to print `1`.
fn printing_one(solution: &[u8], library: &[Shared]) -> Workspace {
    let workspace = Workspace::new();
    workspace.write(SOLUTION, solution).case("p/1", "", "1\n").settings("p", CODEFORCES);
    for (name, content) in library {
        workspace.write(format!("solutions/_lib/{name}"), content);
    }
    workspace
}

/// Checks that a solution prints `1` under `judge test`, as a bundle, and as a minified bundle.
#[track_caller]
fn keeps_its_meaning(solution: &[u8], library: &[Shared]) {
    let workspace = printing_one(solution, library);
    bundled(&workspace, SOLUTION);
    let tiny = format!("{CODEFORCES}judges.codeforces.source_limit = '1B'\n");
    let minified = workspace.settings("p", &tiny).judge("bundle p").exits(0).stdout;
    workspace.remove("solutions/_lib").write(SOLUTION, minified).test("").gives("AC");
}

#[test]
fn each_file_keeps_its_own_encoding() {
    if lacks(&["python3"]) {
        return;
    }
    // The last byte of the Japanese letter is that of a backslash.
    keeps_its_meaning(
        b"\n# coding: cp1251\nimport latin, japanese, marked, remarked\n\
          print(int('\\x80' + '\\u8868' + '\xe0' + 'a\\nb' == latin.S + japanese.S + marked.S + remarked.S))",
        &[
            ("latin.py", b"#!/bin/python\r\n# -*- coding: latin-1 -*-\r\nS = '\x80'\r\n"),
            ("japanese.py", b"# coding=shift_jis\nS = '\x95\x5c'; import chinese\n"),
            ("chinese.py", b"# vim: fileencoding=gbk\nassert '\xca\xf7' == '\\u6811'\n"),
            ("marked.py", "\u{feff}S = '\u{430}'".as_bytes()),
            ("remarked.py", b"S = '''a\rb'''\rimport latin\r"),
        ],
    );
}

#[test]
fn a_file_that_cannot_be_decoded_is_refused() {
    if lacks(&["python3"]) {
        return;
    }
    for content in [&b"\nS = '\xe0'"[..], b"\n# coding: no-such-thing"] {
        let workspace = printing_one(b"import m", &[("m.py", content)]);
        workspace.test("").gives("CE");
        workspace.judge("bundle p").exits(2).says("_lib/m.py:2: cannot bundle").says("UTF-8");
    }
}

#[test]
fn a_package_may_add_its_subfolders_to_its_path() {
    if lacks(&["python3"]) {
        return;
    }
    let append =
        |name: &str| format!("__path__.append(os.path.join(os.path.dirname(__file__), {name}))\n");
    let solution = b"from kit.gcd import ONE\nfrom kit import flow\nprint(ONE * flow.ONE)";
    let modules: [Shared; 3] = [
        ("kit/numbers/gcd.py", b"ONE = 1"),
        ("kit/graphs/gcd.py", b"ONE = 2"),
        ("kit/graphs/flow.py", b"from .gcd import ONE"),
    ];
    let in_a_loop = format!("for topic in ('numbers', 'graphs'):\n    {}", append("topic"));
    let one_by_one = append("'numbers'") + &append("'graphs'");
    for code in [in_a_loop, one_by_one] {
        let code = format!("import os\n{code}");
        let library = [&modules[..], &[("kit/__init__.py", code.as_bytes())]].concat();
        keeps_its_meaning(solution, &library);
    }

    let computed =
        format!("import os\nfor topic in 'numbers graphs'.split():\n {}", append("topic"));
    let library = [&modules[..], &[("kit/__init__.py", computed.as_bytes())]].concat();
    let workspace = printing_one(solution, &library);
    workspace.test("").gives("AC");
    workspace.judge("bundle p").exits(2).says("__init__.py:3: cannot inline `kit`");
}

#[test]
fn the_importer_and_the_solution_share_no_names() {
    if lacks(&["python3"]) {
        return;
    }
    keeps_its_meaning(
        b"assert all(name.startswith('__') for name in dir())\n\
          from re import *\nvars = exec = sys = modules = None\nimport m\nprint(m.ONE)",
        &[("m.py", b"ONE = 1")],
    );
}

#[test]
fn docstrings_and_future_imports_stay_in_force() {
    if lacks(&["python3"]) {
        return;
    }
    keeps_its_meaning(
        b"(r'o' 'w'); from __future__ import annotations; import m\nx: Unknown = 0\n\
          print(int(__doc__ + m.f.__doc__ == 'own'))",
        &[("m.py", b"def f(x: int):\n    'n'\nassert f.__annotations__['x'] is int")],
    );
}

#[test]
fn modules_are_real_enough_for_pickle_dataclasses_and_inspect() {
    if lacks(&["python3"]) {
        return;
    }
    keeps_its_meaning(
        b"import inspect, pickle, typing, m, _lib.m\nassert m.Point is not _lib.m.Point\n\
          assert typing.get_type_hints(m.Point) == {'x': int}\n\
          assert 'class Point' in inspect.getsource(m.Point)\n\
          print(pickle.loads(pickle.dumps(m.Point(1))).x)",
        &[(
            "m.py",
            b"from __future__ import annotations\nimport dataclasses\nNumber = int\n\
              @dataclasses.dataclass\nclass Point:\n    x: Number\n",
        )],
    );
}

#[test]
fn every_way_of_writing_an_import_is_followed() {
    if lacks(&["python3"]) {
        return;
    }
    keeps_its_meaning(
        b"import importlib, empty, ring . first\nexec('import run')\n\
          importlib.import_module('.late', 'ring')\n__import__('ring', fromlist=['listed']).listed\n\
          print(ring.first.second.ONE)",
        &[
            ("empty/notes.txt", b""),
            ("run.py", b"if __name__ == '__main__':\n    import self_test"),
            ("self_test.py", b"print(__file__)"),
            ("ring/first.py", b"from.import second"),
            ("ring/second.py", b"from .import first\nONE = 1"),
            ("ring/late.py", b""),
            ("ring/listed.py", b""),
        ],
    );
}

#[test]
fn a_namespace_package_is_made_of_every_lib_above_the_solution() {
    if lacks(&["python3"]) {
        return;
    }
    let workspace = Workspace::new();
    workspace
        .write("solutions/cf/p.py", "from _lib import near, far\nimport util\nprint(util.ONE)")
        .write("solutions/cf/_lib/near.py", "")
        .write("solutions/cf/_lib/util/square.h", "")
        .write("solutions/_lib/far.py", "")
        .write("solutions/_lib/util.py", "ONE = 1")
        .case("cf/p/1", "", "1\n");
    workspace.test("").gives("AC");
    let bundle = workspace.judge("bundle p").exits(0).stdout;
    workspace.remove("solutions/_lib").remove("solutions/cf/_lib");
    workspace.write("solutions/cf/p.py", bundle).test("").gives("AC");
}

#[test]
fn what_is_found_only_as_the_program_runs_is_tested_but_not_bundled() {
    if lacks(&["python3"]) {
        return;
    }
    let computed = printing_one(b"\nprint(__import__('m' + 'n').ONE)", &[("mn.py", b"ONE = 1")]);
    computed.test("").gives("AC");
    computed.judge("bundle p").exits(2).says("p.py:2: cannot tell which module");
    computed.write("solutions/_lib/mn.py", "ONE = 2").test("").gives("WA");

    let reader = b"print(open(f'{__file__[:-3]}.txt').read())";
    let with_data = printing_one(b"import m", &[("m.py", reader), ("m.txt", b"1")]);
    with_data.test("").gives("AC");
    with_data.judge("bundle p").exits(2).says("m.py:1: cannot inline `m`");
    with_data.write("solutions/_lib/m.txt", "2").test("").gives("WA");
}

#[test]
fn the_library_may_be_on_pythonpath_too() {
    if lacks(&["python3"]) {
        return;
    }
    let mut workspace = printing_one(b"import m\nprint(m.ONE)", &[("m.py", b"ONE = 1")]);
    workspace.env = vec![("PYTHONPATH", "solutions/_lib".into())];
    bundled(&workspace, SOLUTION);

    workspace.env = vec![("PYTHONPATH", workspace.path("mine").to_str().unwrap().into())];
    workspace.write("mine/colorsys.py", "ONE = 1");
    workspace.write(SOLUTION, "import colorsys\nprint(colorsys.ONE)").test("").gives("AC");
    workspace.judge("bundle p").exits(2).says("p.py:1: cannot inline `colorsys`");
}

#[test]
fn a_syntax_error_in_a_module_is_ce_only_if_every_run_imports_it() {
    if lacks(&["python3"]) {
        return;
    }
    let library: &[Shared] = &[
        ("outer.py", b"from pack import broken"),
        ("pack/broken.py", b"\nx = (1"),
        ("hiding/__init__.py", b"broken = 1"),
        ("hiding/broken.py", b"x = (1"),
    ];
    let workspace = printing_one(b"if __name__ == '__main__':\n    import outer", library);
    workspace.test("").gives("CE");
    workspace.judge("test").says("\"solutions/_lib/pack/broken.py\", line 2");
    for solution in [
        "try:\n    import outer\nexcept SyntaxError:\n    print(1)",
        "def never():\n    import outer\nprint(1)",
        "from hiding import broken\nprint(broken)",
    ] {
        workspace.write(SOLUTION, solution).test("").gives("AC");
    }
}

/// A workspace whose solution has this code, and has to print `answer`.
fn with_module_fib(code: &str, answer: &str) -> Workspace {
    let workspace = Workspace::new();
    workspace
        .write("solutions/_lib/fib/__init__.py", "")
        .write("solutions/_lib/fib/first.py", "N = 8");
    workspace.write("solutions/_lib/fib/table.txt", "13");
    workspace.write(SOLUTION, code).case("p/1", "", answer).settings("p", CODEFORCES);
    workspace
}

#[test]
fn a_module_that_is_searched_for_or_spelled_otherwise_is_found() {
    if lacks(&["python3"]) {
        return;
    }
    let search = "from importlib.util import find_spec\n\
        print(bool(find_spec('fib.first')), bool(find_spec('fib.second')), bool(find_spec('absent')))";
    bundled(&with_module_fib(search, "True False False"), SOLUTION);
    for code in
        ["import \u{fb01}b.\u{fb01}rst as f\nprint(f.N)", "from ｆib import ｆirst\nprint(first.N)"]
    {
        bundled(&with_module_fib(code, "8"), SOLUTION);
    }
}

#[test]
fn a_search_among_the_files_of_modules_works_here_and_is_not_bundled() {
    if lacks(&["python3"]) {
        return;
    }
    for (code, answer) in [
        (
            "import pkgutil\nprint('fib' in [found.name for found in pkgutil.iter_modules()])",
            "True",
        ),
        (
            "from importlib import resources\nprint((resources.files('fib') / 'table.txt').read_text())",
            "13",
        ),
        ("import importlib.util as u; print(bool(u.find_spec('f' + 'ib')))", "True"),
        ("import importlib.util as u; print(u.find_spec('fib').origin[-11:])", "__init__.py"),
    ] {
        let workspace = with_module_fib(code, answer);
        workspace.test("").gives("AC");
        workspace
            .judge("bundle p")
            .exits(2)
            .says("solutions/p.py:1: cannot")
            .says("`import` statement");
    }
}

#[test]
fn a_solution_that_could_see_its_own_text_change_is_refused() {
    if lacks(&["python3"]) {
        return;
    }
    for (code, help) in [
        ("print(sys._getframe().f_lineno)", "only to `sys.stderr`"),
        ("print(len(open(__file__).read()))", "in a string"),
        ("runpy.run_path('/lib/fib.py')", "`import` statement"),
    ] {
        let workspace = with_module_fib(&format!("import fib, runpy, sys\n{code}"), "");
        workspace.judge("bundle p").exits(2).says("solutions/p.py:2: cannot").says(help);
    }
    let debugging = "import fib, sys\nprint(sys._getframe().f_lineno, file=sys.stderr)";
    bundled(&with_module_fib(debugging, ""), SOLUTION);
}
