"""Measures the harness side by side with its floors and its peers.

Each figure is the median of the ratios of back-to-back pairs of runs, which
cancels most of a noisy machine's drift. Arguments choose groups by name.
"""

import json
import os
import random
import re
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from pathlib import Path

from measure import NOTHING, Command, compare, row, seconds, shell
from scaling import scaling
from workspace import KATTIS_VALIDATOR, OJ, REPOSITORY, Workspace

SUM_RUST = """fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers: Vec<i64> = input.split_whitespace().map(|t| t.parse().unwrap()).collect();
    numbers.sort();
    println!("{}", numbers.iter().sum::<i64>());
}
"""
COLLECTIONS_RUST = """use std::cmp::Reverse;
use std::collections::{BTreeMap, BinaryHeap, HashMap, VecDeque};
fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let mut numbers: Vec<i64> = input.split_whitespace().map(|t| t.parse().unwrap()).collect();
    numbers.sort();
    let (mut counts, mut ordered) = (HashMap::new(), BTreeMap::new());
    for &x in &numbers {
        *counts.entry(x).or_insert(0) += 1;
        ordered.insert(x, counts[&x]);
    }
    let mut heap: BinaryHeap<_> = ordered.iter().map(|(&x, &n)| Reverse(x * n)).collect();
    let queue: VecDeque<_> = std::iter::from_fn(|| heap.pop()).collect();
    assert!(counts.len() < EDIT);
    println!("{}", queue.iter().map(|x| x.0).sum::<i64>());
}
"""
# Each is the body of a `main` that has `r`, a source of random numbers.
WORKLOADS = {
    "a hash map": """let mut m = HashMap::new();
        for _ in 0..6_000_000 { *m.entry(r() % 20_000).or_insert(0) += 1 } m.len()""",
    "a B-tree": """let mut s = BTreeSet::new();
        for _ in 0..2_000_000 { s.insert(r() % 9999); s.remove(&(r() % 9999)); } s.len()""",
    "a heap": """let mut h: BinaryHeap<_> = (0..9999).map(|i| (r(), i)).collect();
        for i in 0..3_000_000 { h.push((r() / (i + 1), i)); h.pop(); } h.len()""",
    "sorting": """let mut v: Vec<_> = (0..3_000_000).map(|i| (r(), i)).collect();
        v.sort(); v[9].1""",
    "a table": """let mut d = vec![vec![1_usize; 2000]; 2000];
        for _ in 0..20 { for i in 1..2000 { for j in 1..2000 {
            d[i][j] = (d[i - 1][j] + d[i][j - 1]) % 998_244_353 } } } d[1999][1999]""",
    "a type of its own": """struct Tree(Vec<usize>);
        impl Tree { fn add(&mut self, mut i: usize) {
            while i < self.0.len() { self.0[i] += 1; i |= i + 1 } } }
        let mut t = Tree(vec![0; 1 << 14]);
        for _ in 0..15_000_000 { t.add(r() % (1 << 14)) } t.0[7]""",
}
WORKLOAD_RUST = """#![allow(unused)] use std::collections::*;
fn main() {
    let mut x = std::hint::black_box(1_usize);
    let mut r = || { x ^= x << 13; x ^= x >> 7; x ^= x << 17; x };
    println!("{}", { BODY });
}
"""
LIBRARY_MODULE = """pub mod part_NUMBER {
    use std::collections::HashMap;
    /// Counts how often each value occurs, in the order in which the values first appear.
    pub fn counts<T: Copy + Eq + std::hash::Hash>(values: &[T]) -> Vec<(T, i64)> {
        let (mut places, mut counts) = (HashMap::new(), Vec::<(T, i64)>::new());
        for &value in values {
            let place = *places.entry(value).or_insert(counts.len());
            if place == counts.len() { counts.push((value, 0)) }
            counts[place].1 += 1;
        }
        counts
    }
    pub fn scramble(x: i64) -> i64 { (0..NUMBER).fold(x, |x, i| x.wrapping_mul(31) ^ i) }
}
"""
ECHO_C = """#include <stdio.h>
int main(void) { int x; while (scanf("%d", &x) == 1 && x) printf("%d\\n", x), fflush(stdout); }
"""
ASKER_C = """#include <stdio.h>
int main(void) {
    for (int i = 50000, x; i >= 0; i--) {
        printf("%d\\n", i), fflush(stdout);
        if (i && (scanf("%d", &x) != 1 || x != i)) return 1;
    }
}
"""
SUM_PYTHON = "print(sum(map(int, input().split())))\n"
GENERATOR_PYTHON = """import random, sys
random.seed(sys.argv[1])
print(random.randint(1, 999), 1)
"""
CHECKER_PYTHON = """import sys
given, output = (open(path).read().split() for path in sys.argv[1:3])
sys.exit(sum(map(int, given)) != int(output[0]))
"""
SUM_CPP = """#include <bits/stdc++.h>
int main() {
    std::vector<long long> v(std::istream_iterator<long long>(std::cin), {});
    std::sort(v.begin(), v.end());
    std::cout << std::accumulate(v.begin(), v.end(), 0LL) << '\\n';
}
"""
TEMPLATE_CPP = """// A template as contestants write them.
#pragma GCC optimize("O3,unroll-loops")
#include <bits/stdc++.h>
#include <ext/pb_ds/assoc_container.hpp>
#include <ext/pb_ds/tree_policy.hpp>
using namespace std;
#define all(v) begin(v), end(v)
"""
BUSY_RUST = """fn main() {
    let input = std::io::read_to_string(std::io::stdin()).unwrap();
    let n: u64 = input.lines().next().unwrap().parse().unwrap();
    println!("{}", (0..n * (STEPS)).fold(n, |x, i| x.wrapping_mul(x) ^ i));
}
"""
STATIC = ["-C", "target-feature=+crt-static", "-C", "relocation-model=static"]
# The same `cat` runs on both sides of the comparisons of large outputs.
CAT = "languages.cat = { extensions = ['cat'], run = 'cat' }\noutput_limit = 1024\n"


def add_sum(workspace: Workspace, name: str, cases: int) -> list[Path]:
    workspace.write(f"solutions/{name}.rs", SUM_RUST)
    for case in range(cases):
        workspace.write(f"problems/{name}/{case}.out", f"{case + 1}\n")
    return [workspace.write(f"problems/{name}/{n}.in", f"{n} 1\n") for n in range(cases)]


def tiny_cases(workspace: Workspace) -> None:
    inputs = add_sum(workspace, "sum", 1000)
    add_sum(workspace, "more", 10_000)
    program, static, loop = (workspace.root / name for name in ("sum", "static", "loop"))
    seconds(["rustc", "-O", workspace.root / "solutions/sum.rs", "-o", program])
    seconds(["cc", "-O2", "-pthread", Path(__file__).with_name("spawn_loop.c"), "-o", loop])
    bare = [loop, program, *inputs]
    rerun = workspace.judge("test", "sum", "--rerun", "-j2")
    oj: Command = [OJ, "test", "-j2", "-c", program, "-d", inputs[0].parent]

    compare("1,000 tiny cases / the bare loop", rerun, bare)
    seconds(["rustc", "-O", *STATIC, workspace.root / "solutions/sum.rs", "-o", static])
    compare(
        "the same, if the loop's program is linked statically too",
        rerun,
        [loop, static, *inputs],
    )
    compare("`oj test` / 1,000 tiny cases", oj, rerun, pairs=3)
    confined = workspace.judge("test", "sum", "--rerun", "-j2", "--sandbox")
    compare("1,000 tiny cases with `--sandbox` / without", confined, rerun, pairs=41)
    compare("nothing changed / the bare loop", workspace.judge("test", "sum"), bare)
    just: Command = ["just", "--justfile", REPOSITORY / "Justfile", "test"]
    compare("`just test` here, nothing changed / the bare loop", just, bare)
    more = workspace.judge("test", "more", "--rerun", "-j2")
    compare("10,000 cases / 1,000", more, rerun, pairs=3)
    for name in ("sum", "more"):
        workspace.write(f"solutions/{name}.wrong.rs", SUM_RUST.replace("<i64>())", "<i64>() + 1)"))
    failing = [
        shell('! "$@"', *workspace.judge("test", f"{name}.wrong.rs")) for name in ("more", "sum")
    ]
    compare("10,000 failing cases / 1,000", failing[0], failing[1], pairs=3)
    (workspace.root / "solutions/sum.wrong.rs").unlink()
    workspace.write("problems/sum/brute.rs", SUM_RUST)
    workspace.write("problems/sum/problem.toml", "input = '1..=1000, 1..=1000'")
    stress = workspace.judge("stress", "sum", "--runs", "1000", "-j2")
    compare("stress runs per second / cases per second", rerun, stress)


def python_helpers(workspace: Workspace) -> None:
    inputs = add_sum(workspace, "sum", 300)
    loop = workspace.root / "loop"
    seconds(["cc", "-O2", "-pthread", Path(__file__).with_name("spawn_loop.c"), "-o", loop])
    # The system's own Python starts much sooner than one with many packages, so it is the harder floor.
    script = workspace.write("start.py", f"#!/usr/bin/python3\n{SUM_PYTHON}")
    script.chmod(0o755)
    stress = ["env", f"PATH=/usr/bin:{os.environ['PATH']}"]
    stress += map(str, workspace.judge("stress", "sum", "--runs", "300", "-j2"))
    workspace.write("problems/sum/problem.toml", "input = '1..=1000, 1..=1000'")
    for work, files in [
        ("brute force", {"brute.py": SUM_PYTHON}),
        ("generator", {"generator.py": GENERATOR_PYTHON, "brute.rs": SUM_RUST}),
        ("checker", {"checker.py": CHECKER_PYTHON}),
    ]:
        paths = [workspace.write(f"problems/sum/{name}", text) for name, text in files.items()]
        work = f"stress with a Python {work} / starting Python for each input"
        compare(work, stress, [loop, script, *inputs], pairs=5)
        for path in paths:
            path.unlink()


def dialogue(workspace: Workspace) -> None:
    workspace.write("problems/echo/1.in", "")
    workspace.write("problems/echo/problem.toml", "time_limit = 10")
    sources = [
        workspace.write("solutions/echo.c", ECHO_C),
        workspace.write("problems/echo/interactor.c", ASKER_C),
    ]
    echo, asker, pipe = (workspace.root / name for name in ("echo", "asker", "pipe"))
    for source, program in zip(sources, (echo, asker)):
        seconds(["cc", "-O2", source, "-o", program])
    seconds(["mkfifo", pipe])
    direct = shell('"$1" < "$3" | "$2" > "$3"', echo, asker, pipe)
    ours = workspace.judge("test", "--rerun")
    compare("a dialogue of 50,000 rounds / direct pipes", ours, direct, pairs=5)


def large_output(workspace: Workspace) -> None:
    rng = random.Random(1)
    reals = [rng.uniform(1, 1000) for _ in range(100_000)]

    def text(digits: int, gap: str) -> str:
        return "".join(f"{x:.{digits}f}{gap}" for x in reals) * 46

    workspace.write("problems/defaults.toml", CAT + "time_limit = 60")
    workspace.write("solutions/big.cat", "")
    answer = workspace.write("problems/big/1.out", text(6, "\n"))
    output = workspace.write("problems/big/1.in", text(6, "\n"))
    ours = workspace.judge("test", "--rerun")
    copy = workspace.root / "copy"

    def against(work: str, settings: str, commands: Sequence[Command]) -> None:
        workspace.write("problems/big/problem.toml", settings)
        compare(work, commands[0], commands[1], before=lambda: copy.unlink(True))

    floor = shell('cat < "$1" > "$3" && cmp "$3" "$2"', output, answer, copy)
    against("50 MB of input and of output / `cat` and `cmp`", "", [ours, floor])
    printers = Workspace(workspace.root.with_name("printers"))
    for name, times in (("large", 1), ("huge", 10)):
        printed = printers.write(f"problems/{name}/1.out", text(6, "\n") * times)
        printers.write(f"problems/{name}/1.in", "\n")
        printers.write(f"solutions/{name}.cat", "")
        settings = CAT.replace("'cat' }", f"['cat', '{printed}'] }}")
        printers.write(f"problems/{name}/problem.toml", settings + "time_limit = 60")
    large, huge = (printers.judge("test", name, "--rerun") for name in ("large", "huge"))
    against("50 MB of output / `cat` and `cmp`", "", [large, floor])
    compare("500 MB of output / 50 MB", huge, large, pairs=3)
    row("the harness's memory at 50 MB", peak_memory(ours))

    for work, digits, gap, flags, settings in [
        ("other spacing", 6, " ", "", ""),
        ("a tolerance", 7, "\n", "float_tolerance 1e-6", "tolerance = 1e-6"),
    ]:
        output.write_text(text(digits, gap))
        script = f'"$1" "$2" "$3" "$4/" {flags} < "$2"; [ $? = 42 ]'
        kattis = shell(script, KATTIS_VALIDATOR, output, answer, workspace.root)
        settings += "\ncompare = 'tokens'\nignore_case = true"
        against(f"Kattis's validator / 50 MB, {work}", settings, [kattis, ours])
    row("the harness's memory at 500 MB", peak_memory(huge))


def peak_memory(command: Command) -> str:
    """Sampled, since `wait4` would count this script's own memory in."""
    process = subprocess.Popen(command, stdout=NOTHING)
    peak = 0
    while process.poll() is None:
        status = Path(f"/proc/{process.pid}/status").read_text()
        if "VmHWM:" in status:
            peak = int(status.split("VmHWM:")[1].split()[0])
        time.sleep(0.002)
    assert process.returncode == 0
    return f"{peak / 1024:.0f} MiB"


def edits(workspace: Workspace) -> None:
    add_sum(workspace, "sum", 10)
    with_template = SUM_CPP.replace("#include <bits/stdc++.h>\n", TEMPLATE_CPP)
    for count, (name, source) in enumerate([("cpp", SUM_CPP), ("own.cpp", with_template)], 1):
        workspace.write(f"solutions/sum.{name}", source)
        seconds(workspace.judge("test", f"sum.{name}"))
        while len(list(workspace.root.glob(".judge/headers/*/record"))) < count:
            time.sleep(0.2)

    def edited(work: str, name: str, source: str, alone: Command) -> None:
        def edit() -> None:
            workspace.write(name, source.replace("EDIT", str(random.randrange(99, 10**9))))

        compare(work, workspace.judge("test", Path(name).name), alone, before=edit)

    for language, extension, source, compiler in [
        ("Rust", "rs", COLLECTIONS_RUST, ["rustc", "-O"]),
        ("C++", "cpp", SUM_CPP + "int edit = EDIT;\n", ["g++", "-O2"]),
        ("C++ under a template", "own.cpp", with_template + "int edit = EDIT;\n", ["g++", "-O2"]),
    ]:
        name = f"solutions/sum.{extension}"
        work = f"edit {language}, to the verdict on 10 cases / `{' '.join(compiler)}`"
        alone: Command = [*compiler, workspace.root / name, "-o", workspace.root / "alone"]
        edited(work, name, source, alone)

    modules = (LIBRARY_MODULE.replace("NUMBER", str(number)) for number in range(600))
    workspace.write("library/src/lib.rs", "".join(modules))
    workspace.write("library/Cargo.toml", "[package]\nname = 'library'\nedition = '2021'\n")
    manifest = workspace.write(
        "solutions/Cargo.toml",
        "[package]\nname = 'solutions'\nedition = '2021'\n[[bin]]\nname = 'sum'\npath = 'sum.rs'\n"
        "[dependencies]\nlibrary = { path = '../library' }\n",
    )
    source = COLLECTIONS_RUST.replace("counts.len()", "library::part_7::counts(&numbers).len()")
    cargo: Command = ["cargo", "build", "--release", "--manifest-path", manifest]
    work = "the same for Rust with a 380 KB library / `cargo build --release`"
    edited(work, "solutions/sum.rs", source, cargo)


def run_times(workspace: Workspace) -> None:
    """Shows whether an incremental build runs as fast as a plain one."""
    for number, (work, body) in enumerate(WORKLOADS.items()):
        source = workspace.write(f"solutions/p{number}.rs", WORKLOAD_RUST.replace("BODY", body))
        seconds(workspace.judge("run", source.name))
        ours = next(workspace.root.glob(f".judge/cache/{source.name}-*/build-*/program"))
        seconds(["rustc", "-O", source, "-o", workspace.root / "plain"])
        compare(f"{work}: our build's run / `rustc -O`'s", [ours], [workspace.root / "plain"])


def many_problems(workspace: Workspace) -> None:
    few = Workspace(workspace.root.with_name("few"))
    for place, problems in ((workspace, 500), (few, 5)):
        for number in range(problems):
            add_sum(place, f"p{number}", 20)
            place.write(f"problems/p{number}/problem.toml", "time_limit = 1\n")
        seconds(place.judge("test"))
    folders = [workspace.root / "problems", workspace.root / "solutions"]
    find: Command = ["find", *folders, "-size", "+1G"]
    work = "500 solutions, 10,000 cases, nothing changed / `find`"
    compare(work, workspace.judge("test"), find)
    one = [place.judge("test", "p3") for place in (workspace, few)]
    compare("one problem among 500 / among 5", one[0], one[1], pairs=41)


def growth(workspace: Workspace) -> None:
    """Compares what `stress --max` projects with one whole run at the maximum."""
    for work, steps, expected, largest in [
        ("n", "1000", 1.0, 2_000_000),
        ("n log n", "50 * n.ilog2() as u64", 1.08, 2_000_000),
        ("n √n", "2 * n.isqrt()", 1.5, 1_000_000),
        ("n²", "n", 2.0, 60_000),
    ]:
        workspace.write("solutions/p.rs", BUSY_RUST.replace("STEPS", steps))
        shape = f"input = '''n: 1..={largest}\n[1..=9; n]'''\n"
        workspace.write("problems/p/problem.toml", f"{shape}time_limit = 1")
        stress = workspace.judge("stress", "p", "--max", "--runs", "1")
        report = subprocess.run(stress, capture_output=True, text=True, check=False).stdout
        found = re.search(r"time grows as n\^(\S+): about (\S+) s", report)
        assert found, report
        workspace.write("problems/p/problem.toml", f"{shape}time_limit = 60")
        test = workspace.judge("test", "p", "--case", "stress-1", "--format", "json")
        actual = json.loads(subprocess.check_output(test))["results"][0]["cpu_ms"] / 1000
        shutil.rmtree(workspace.root / "problems/p")
        measured = f"{found[1]}; {float(found[2]) / actual:.2f} ({found[2]} s / {actual:.2f} s)"
        row(f"{work}: exponent, for a true {expected}; projected / real", measured)


def panel(_: Workspace) -> None:
    """Measures the panel in a browser, from a script of its own."""
    sys.stdout.flush()
    subprocess.run([REPOSITORY / "harness/scripts/bench-panel.sh"], check=True)


def main() -> None:
    row("Work", "Measured")
    row("---", "---")
    for group in (
        tiny_cases,
        python_helpers,
        dialogue,
        large_output,
        edits,
        run_times,
        many_problems,
        growth,
        scaling,
        panel,
    ):
        if len(sys.argv) == 1 or group.__name__ in sys.argv:
            with tempfile.TemporaryDirectory() as folder:
                group(Workspace(Path(folder) / "workspace"))


if __name__ == "__main__":
    main()
