"""Runs a solution in pdb. The debugger keeps the terminal, while the solution's stdin is the case.

The arguments are the source, the case's input, the folder of the solution's modules, and then
the solution's own.
"""

import os
import pdb  # noqa: T100
import sys
import traceback
from pathlib import Path
from typing import Any

source, case, sys.path[0], *own_arguments = sys.argv[1:]
sys.argv = [source, *own_arguments]
terminal = {"stdin": os.fdopen(os.dup(0)), "stdout": sys.stdout}
os.dup2(os.open(case, os.O_RDONLY), 0)
sys.stdin = os.fdopen(0, closefd=False)


class Pdb(pdb.Pdb):
    """Any debugger that the solution makes, as `pdb.post_mortem` does, gets the terminal too."""

    def __init__(self, *arguments: Any, **options: Any) -> None:
        super().__init__(*arguments[:1], **dict(options, **terminal))


def set_trace(**options: Any) -> None:
    """`breakpoint()` calls this. It stops in the debugger that has the user's other breakpoints."""
    debugger.set_trace(sys._getframe(1))


debugger = Pdb()
pdb.Pdb = Pdb  # type: ignore[misc]
pdb.set_trace = set_trace
try:
    debugger.run(compile(Path(source).read_bytes(), source, "exec"), {"__name__": "__main__"})
except Exception as error:  # noqa: BLE001
    traceback.print_exc()
    debugger.reset()
    debugger.interaction(None, error.__traceback__)
