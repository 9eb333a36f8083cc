"""Checks our comparison against Kattis's default validator, on random outputs.

The tokens leave out the forms on which that program departs from its own
specification: hexadecimal, a dangling exponent, and NUL.
"""

import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

from workspace import KATTIS_VALIDATOR, Workspace

CASES_EACH = 500
# Each group holds tokens that are easily mistaken for one another.
TOKENS = [
    ["yes", "YES", "yES", "yes."],
    ["é", "É"],
    ["1", "1.0", "+1.", "01", "1.0000005", "1.000002", "1,0", "10e-1", "1_0"],
    ["0", "-0", "1e-9", "1e-999", ".0", "1e-5", "-", "."],
    ["1000000000", "1000000900", "1000001100", "1e9", "1E+9"],
    ["nan", "NaN", "inf", "INF", "infinity", "1e999"],
    ["-0.5", "-.5", "-.5000001", "0.5"],
]
GAPS = [" ", "\n", "  ", "\t", "\r\n", "\v", "\f", " \n\n"]
# The validator's flags, and the settings that are meant to be the same.
MODES = {
    "": {},
    "case_sensitive": {"ignore_case": "false"},
    "space_change_sensitive": {"compare": "'exact'"},
    "float_tolerance 0": {"tolerance": "0"},
    "float_tolerance 1e-6": {"tolerance": "1e-6"},
    "float_absolute_tolerance 1e-6": {"tolerance": "{ absolute = 1e-6 }"},
    "float_relative_tolerance 1e-6": {"tolerance": "{ relative = 1e-6 }"},
}


def similar_texts(rng: random.Random) -> tuple[str, str]:
    groups = [g for _ in range(rng.randrange(5)) for g in (rng.choice(TOKENS), GAPS)]
    answer = [rng.choice(group) for group in groups]
    output = [
        rng.choice(group) if rng.random() < 0.3 else piece for group, piece in zip(groups, answer)
    ]
    if output and rng.random() < 0.2:
        del output[rng.randrange(len(output))]
    return "".join(answer), "".join(output)


def kattis_verdict(output: Path, answer: Path, flags: str, feedback: Path) -> str:
    command = [str(path) for path in (KATTIS_VALIDATOR, output, answer)]
    command += [f"{feedback}/", *flags.split()]
    with output.open("rb") as stdin:
        code = subprocess.run(command, stdin=stdin, check=False).returncode
    return {42: "AC", 43: "WA"}[code]


def main() -> int:
    rng = random.Random(int(sys.argv[1]) if len(sys.argv) > 1 else 1)
    with tempfile.TemporaryDirectory() as folder:
        workspace = Workspace(Path(folder))
        workspace.write(
            "problems/defaults.toml",
            "compare = 'tokens'\nignore_case = true\nraw = true\n"
            "languages.echo = { extensions = ['echo'], run = 'cat' }",
        )
        expected = {}
        for problem, (flags, settings) in enumerate(MODES.items()):
            workspace.write(f"solutions/{problem}.echo", "")
            lines = "".join(f"{key} = {value}\n" for key, value in settings.items())
            workspace.write(f"problems/{problem}/problem.toml", lines)
            for case in range(CASES_EACH):
                answer, output = similar_texts(rng)
                verdict = kattis_verdict(
                    workspace.write(f"problems/{problem}/{case}.in", output),
                    workspace.write(f"problems/{problem}/{case}.out", answer),
                    flags,
                    workspace.root,
                )
                expected[str(problem), str(case)] = (verdict, flags, answer, output)
        command = workspace.judge("test", "--format", "json")
        report = subprocess.run(command, stdout=subprocess.PIPE, check=False).stdout

    ours = {(r["problem"], r["case"]): r["verdict"] for r in json.loads(report)["results"]}
    disagreements = [row for key, row in expected.items() if ours.get(key) != row[0]]
    for verdict, flags, answer, output in disagreements[:20]:
        print(f"Kattis says {verdict} with [{flags}] to {output!r} for {answer!r}")
    accepted = sum(row[0] == "AC" for row in expected.values())
    print(f"{len(expected)} outputs, {accepted} accepted, {len(disagreements)} disagreements")
    return 1 if disagreements else 0


if __name__ == "__main__":
    sys.exit(main())
