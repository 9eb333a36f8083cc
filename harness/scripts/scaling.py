"""Rows that compare some work with the same work at a tenth of the size.

A cost that is linear gives a figure of at most about 10, and a quadratic one up to 100.
"""

import math
from collections.abc import Callable

from measure import Command, compare, shell
from workspace import JUDGE, Workspace

# Each of these fills a workspace for a size, and returns the command to measure.
Setup = Callable[[Workspace, int], Command]

CAT = "languages.cat = { extensions = ['cat'], run = 'cat' }\ntime_limit = 60\n"
SHELL = "languages.sh = { extensions = ['sh'], run = 'sh {source}', self_contained = true }\n"
# Each shape follows a line with `n`.
SHAPES = {
    "`count` in a bound": 's: string("ab"; n)\nrepeat n { 0..=count(s, "a") }',
    "`count` in a condition": "a: [1..=n where count(a, a[i]) <= 9; i in 0..n]",
    "`sum`, `min` and `max`": "a: [1..=9; n]\n[min(a[i], 5)..=max(sum(a), 9); i in 0..n]",
    "`sorted distinct` pairs": "sorted distinct repeat n { 1..=n, 1..=n }",
    "a tree, graphs and queries": "tree(n)\nconnected(n, n)\ndag(n, n)\n"
    'repeat n { choose { "set", 1..=n\n"ask", l: 1..=n, l..=n } }',
}
POLYGON = """<problem><judging><testset name="tests">
<time-limit>1000</time-limit><memory-limit>268435456</memory-limit><test-count>{size}</test-count>
<input-path-pattern>tests/%d</input-path-pattern>
<answer-path-pattern>tests/%d.a</answer-path-pattern>
<tests>{tests}</tests><groups>{groups}</groups></testset></judging></problem>
"""


def failing(command: Command) -> Command:
    """The command has to exit with 1, as it does if a solution fails."""
    return shell('"$@"; [ $? = 1 ]', *command)


def add_cases(workspace: Workspace, size: int, input_name: str, answer_name: str) -> None:
    for number in range(1, size + 1):
        for name in (input_name, answer_name):
            workspace.write(f"problems/p/{name.format(number)}", "1\n")


def generating(shape: str) -> Setup:
    def setup(workspace: Workspace, size: int) -> Command:
        workspace.write("problems/p/problem.toml", f"input = '''n: {size}..={size}\n{shape}'''")
        script = '"$1" -C "$2" gen p --seed 1 > "$2/problems/p/1.in" && "$1" -C "$2" verify p'
        return shell(script, JUDGE, workspace.root)

    return setup


def guessing(workspace: Workspace, size: int) -> Command:
    lines = "".join(f"{number % 9 + 1} {number % 7 + 1}\n" for number in range(size))
    workspace.write("problems/p/1.in", f"{size}\n{lines}")
    workspace.write("problems/p/problem.toml", "")
    return workspace.judge("shape", "p")


def subtasks(needs: Callable[[int], range]) -> Setup:
    """The solution does not compile, so all the time goes into subtasks and reports."""

    def setup(workspace: Workspace, size: int) -> Command:
        add_cases(workspace, size, "s{}/1.in", "s{}/1.out")
        tables = (
            f"[subtasks.s{number}]\npoints = 1\nneeds = {[f's{k}' for k in needs(number)]}\n"
            for number in range(1, size + 1)
        )
        workspace.write("problems/p/problem.toml", "".join(tables))
        workspace.write("solutions/p.c", "does not compile")
        return failing(workspace.judge("test"))

    return setup


def needing_all_earlier(workspace: Workspace, size: int) -> Command:
    """The size is the number of needs, since that is what the length of the settings follows."""
    return subtasks(all_earlier)(workspace, math.isqrt(2 * size))


def globbed_subtasks(glob: str) -> Setup:
    """Each subtask names its one case by this glob, with its own number in it."""

    def setup(workspace: Workspace, size: int) -> Command:
        add_cases(workspace, size, "secret/big_{}.in", "secret/big_{}.out")
        tables = (
            f"[subtasks.s{number}]\npoints = 1\ncases = ['{glob.format(number)}']\n"
            for number in range(1, size + 1)
        )
        workspace.write("problems/p/problem.toml", "".join(tables))
        return workspace.judge("list")

    return setup


def passed_subtasks(*flags: str) -> Setup:
    """Every result is cached after the first run."""

    def setup(workspace: Workspace, size: int) -> Command:
        add_cases(workspace, size, "subtask{}/1.in", "subtask{}/1.out")
        workspace.write("solutions/p.cat", "")
        return workspace.judge("test", *flags)

    return setup


def kattis(workspace: Workspace, size: int) -> Command:
    workspace.write("problems/p/problem.yaml", "type: scoring\nlimits: {time_limit: 1}")
    add_cases(workspace, size, "data/secret/g{}/1.in", "data/secret/g{}/1.ans")
    for number in range(size // 10):
        workspace.write(f"problems/p/submissions/accepted/{number}.c", "")
    return workspace.judge("list")


def polygon(workspace: Workspace, size: int) -> Command:
    add_cases(workspace, size, "tests/{}", "tests/{}.a")
    tests = "".join(f'<test group="{number}" points="1"/>' for number in range(size))
    groups = "".join(f'<group name="{number}"/>' for number in range(size))
    workspace.write("problems/p/problem.xml", POLYGON.format(size=size, tests=tests, groups=groups))
    return workspace.judge("list")


def cms(workspace: Workspace, size: int) -> Command:
    add_cases(workspace, size, "input/input{}.txt", "output/output{}.txt")
    workspace.write("problems/p/input/input0.txt", "")
    workspace.write("problems/p/output/output0.txt", "")
    workspace.write("problems/p/task.yaml", "time_limit: 1")
    workspace.write("problems/p/gen/GEN", "#ST: 1\n1\n" * (size + 1))
    return workspace.judge("list")


def dmoj(workspace: Workspace, size: int) -> Command:
    add_cases(workspace, size, "{}.in", "{}.out")
    cases = (f"- {{in: {k}.in, out: {k}.out, points: 1}}\n" for k in range(1, size + 1))
    workspace.write("problems/p/init.yml", "test_cases:\n" + "".join(cases))
    return workspace.judge("list")


def library_checker(workspace: Workspace, size: int) -> Command:
    add_cases(workspace, size, "in/{}.in", "out/{}.out")
    workspace.write("problems/p/info.toml", "timelimit = 1.0")
    workspace.write("problems/p/checker.cpp", "")
    return workspace.judge("list")


def solutions(workspace: Workspace, size: int) -> Command:
    add_cases(workspace, 1, "{}.in", "{}.out")
    for number in range(size):
        workspace.write(f"solutions/p.v{number}.cat", "")
    return workspace.judge("test", "*.cat")


def ranked_solutions(workspace: Workspace, size: int) -> Command:
    """Every score is cached after the first run, so the time goes into the ranking."""
    workspace.write("problems/p/problem.toml", "protocol = 'score'\n" + SHELL)
    workspace.write("problems/p/checker.sh", 'read n < "$2"; echo Score = $n')
    for case in range(1, 6):
        workspace.write(f"problems/p/{case}.in", f"{case}\n")
    for number in range(size):
        workspace.write(f"solutions/p.v{number}.cat", "")
    return workspace.judge("test", "*.cat")


def problems(workspace: Workspace, size: int) -> Command:
    for number in range(size):
        workspace.write(f"solutions/p{number}.cat", "")
        workspace.write(f"problems/p{number}/1.in", "1\n")
        workspace.write(f"problems/p{number}/1.out", "1\n")
    return workspace.judge("test")


def wrong_problems(workspace: Workspace, size: int) -> Command:
    problems(workspace, size)
    for number in range(size):
        workspace.write(f"problems/p{number}/1.out", "2\n")
    return failing(workspace.judge("test", "--no-diagnose"))


def misspelt_problems(workspace: Workspace, size: int) -> Command:
    """No solution has a case, so `judge` looks for a problem with a name like each."""
    for number in range(size):
        workspace.write(f"solutions/problem-{number}.cat", "")
        workspace.write(f"problems/problem{number}/1.in", "1\n")
    return workspace.judge("list")


def verifying(workspace: Workspace, size: int) -> Command:
    add_cases(workspace, size, "{}.in", "{}.out")
    workspace.write("problems/p/problem.toml", "input = '1..=9'")
    return workspace.judge("verify", "p")


def adding(workspace: Workspace, size: int) -> Command:
    add_cases(workspace, size, "{}.in", "{}.out")
    workspace.write("solutions/p.cat", "")
    case = str(workspace.write("case.txt", "1\n"))
    return workspace.judge("add", "p", "--input", case, "--output", case)


def importing(name: str) -> Setup:
    """Each run first removes what the one before it has imported."""

    def setup(workspace: Workspace, size: int) -> Command:
        for number in range(size):
            for extension in ("in", "out"):
                workspace.write(f"download/{name.format(number)}.{extension}", "1\n")
        command = workspace.judge("import", "download", "--as", "p")
        return shell('rm -rf "$1"; shift; "$@"', workspace.root / "problems/p", *command)

    return setup


def python_modules(workspace: Workspace, size: int) -> Command:
    for number in range(size):
        workspace.write(f"solutions/_lib/big/m{number}.py", f"VALUE = {number}\n")
    imports = "".join(f"from . import m{number}\n" for number in range(size))
    workspace.write("solutions/_lib/big/__init__.py", imports)
    workspace.write("solutions/p.py", "import big\n")
    return workspace.judge("bundle", "p")


def wrong_output(gap: str, mode: str) -> Setup:
    def setup(workspace: Workspace, size: int) -> Command:
        numbers = "".join(f"{number * 7919 % size}{gap}" for number in range(size))
        workspace.write("problems/p/1.in", f"{numbers}1\n")
        workspace.write("problems/p/1.out", f"{numbers}2\n")
        workspace.write("problems/p/problem.toml", f"compare = '{mode}'")
        workspace.write("solutions/p.cat", "")
        return failing(workspace.judge("test", "--no-diagnose"))

    return setup


def previous(number: int) -> range:
    return range(max(number - 1, 1), number)


def all_earlier(number: int) -> range:
    return range(1, number)


# Each row has the work, its larger size, and its set-up.
ROWS: list[tuple[str, int, Setup]] = [
    *(
        (f"generate and validate, n = {{}}: {work}", 500_000, generating(shape))
        for work, shape in SHAPES.items()
    ),
    ("guess a shape from {} lines", 2000, guessing),
    ("{} subtasks that each need the one before", 5000, subtasks(previous)),
    ("{} needs, of subtasks that each need all before", 100_000, needing_all_earlier),
    ("{} subtasks with globs such as `*_7`", 5000, globbed_subtasks("*_{}")),
    ("{} subtasks with globs such as `secret/*_7`", 5000, globbed_subtasks("secret/*_{}")),
    ("{} cached subtasks, for a terminal", 2000, passed_subtasks("--verbose")),
    ("{} cached subtasks, as JSON", 2000, passed_subtasks("--format", "json")),
    ("{} cached subtasks, as JUnit", 2000, passed_subtasks("--format", "junit")),
    ("read a Kattis package of {} groups", 5000, kattis),
    ("read a Polygon package of {} groups", 5000, polygon),
    ("read a CMS task of {} subtasks", 5000, cms),
    ("read a DMOJ problem of {} cases", 5000, dmoj),
    ("read a Library Checker problem of {} cases", 5000, library_checker),
    ("{} cached solutions of one problem", 1000, solutions),
    ("rank {} cached solutions of a heuristic problem", 2000, ranked_solutions),
    ("{} cached problems", 1000, problems),
    ("{} problems that fail", 1000, wrong_problems),
    ("list {} solutions that have no cases", 1000, misspelt_problems),
    ("verify {} cases", 5000, verifying),
    ("add a case to {}", 5000, adding),
    ("import {} cases", 2000, importing("{}")),
    ("import a contest of {} problems", 500, importing("problem{}/1")),
    ("bundle {} Python modules", 1000, python_modules),
    ("a wrong line of {} numbers", 1_000_000, wrong_output(" ", "lines")),
    ("a wrong output of {} lines", 1_000_000, wrong_output("\n", "lines")),
    ("a wrong `unordered` output of {} lines", 1_000_000, wrong_output("\n", "unordered")),
]


def scaling(workspace: Workspace) -> None:
    for number, (work, size, setup) in enumerate(ROWS):
        commands = []
        for own_size in (size, size // 10):
            own = Workspace(workspace.root / f"{number}-{own_size}")
            own.write("problems/defaults.toml", CAT)
            commands.append(setup(own, own_size))
        compare(f"{work.format(f'{size:,}')} / a tenth", commands[0], commands[1], pairs=3)
