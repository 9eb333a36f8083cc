"""Times commands against each other, and prints the results as the rows of a table."""

import statistics
import subprocess
import time
from collections.abc import Callable, Sequence
from pathlib import Path

Command = Sequence[str | Path]
NOTHING = subprocess.DEVNULL


def seconds(command: Command) -> float:
    started = time.perf_counter()
    subprocess.run(command, check=True, stdin=NOTHING, stdout=NOTHING, stderr=NOTHING)
    return time.perf_counter() - started


def compare(
    work: str,
    first: Command,
    second: Command,
    pairs: int = 11,
    before: Callable[[], object] = lambda: None,
) -> None:
    """Prints the time of `first` over that of `second`. One pair warms up."""
    times = []
    for _ in range(pairs + 1):
        before()
        times.append((seconds(first), seconds(second)))
    ratio = statistics.median(a / b for a, b in times[1:])
    a, b = (1000 * statistics.median(side) for side in zip(*times[1:]))
    row(work, f"{ratio:.2f} ({a:.0f} ms / {b:.0f} ms)")


def row(*cells: str) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def shell(script: str, *arguments: str | Path) -> Command:
    return ["sh", "-c", script, "sh", *arguments]
