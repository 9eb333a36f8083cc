"""Runs a solution, and writes its stack to a file every few milliseconds.

The arguments are the way of sampling, the period in seconds, the file, the source, and then the
solution's own. Each stack is written at once, because the solution may be killed at any moment.
"""

import atexit
import faulthandler
import os
import signal
import sys
import threading
import time
from typing import Any

way, period_text, stacks_path, source, *own_arguments = sys.argv[1:]
period = float(period_text)
stacks = os.open(stacks_path, os.O_WRONLY | os.O_CREAT | os.O_TRUNC)
# A solution's innermost line is never further from the top of the stack than this.
DEPTH = 100


def start_timer() -> None:
    """Has the kernel send a signal whenever the process has used another period of CPU time."""
    signal.setitimer(signal.ITIMER_PROF, period, period)
    # The handler is removed as the interpreter ends, and a later signal would kill it.
    atexit.register(signal.setitimer, signal.ITIMER_PROF, 0)


def sample_by_faulthandler() -> None:
    """Has `faulthandler` print the stack as the signal arrives, which gives the exact line.

    A handler in Python would run only at the next call, or at the end of the loop's body.
    """
    faulthandler.register(signal.SIGPROF, stacks, all_threads=False)
    start_timer()


def record(frame: Any, repeats: int = 1) -> None:
    """Writes a stack in the words of `faulthandler`, unless it only waits for another thread."""
    if frame is None or frame.f_code.co_filename == threading.__file__:
        return
    lines = ["Stack (most recent call first):\n"]
    while frame and len(lines) <= DEPTH:
        lines.append(f'  File "{frame.f_code.co_filename}", line {frame.f_lineno} in ?\n')
        frame = frame.f_back
    os.write(stacks, "".join(lines).encode("ascii", "backslashreplace") * repeats)


def sample_by_handler() -> None:
    """Samples the main thread in a signal's handler, since PyPy can starve a sampling thread."""
    signal.signal(signal.SIGPROF, lambda _, frame: record(frame))
    start_timer()


def sample_by_thread(left_out: "list[int]") -> None:
    """Starts a thread that looks at the others whenever the interpreter lets it run."""

    def sample() -> None:
        sampled_at = time.monotonic()
        while True:
            time.sleep(period)
            now = time.monotonic()
            # One long call can keep this thread waiting, and then counts as several samples.
            repeats = max(1, round((now - sampled_at) / period))
            sampled_at = now
            for thread, frame in sys._current_frames().items():
                if thread != threading.get_ident() and thread not in left_out:
                    record(frame, repeats)

    threading.Thread(target=sample, daemon=True).start()


with open(source, "rb") as file:
    code = compile(file.read(), source, "exec")
if way == "thread" or os.name != "posix":
    sample_by_thread(left_out=[])
elif sys.implementation.name == "cpython":
    sample_by_faulthandler()
else:
    sample_by_handler()
    sample_by_thread(left_out=[threading.get_ident()])

sys.argv = [source, *own_arguments]
sys.path[0] = os.path.dirname(source)
# This script's own calls must not count against the solution's depth.
sys.setrecursionlimit(sys.getrecursionlimit() + 2)
# This name keeps the sampler's own module alive, once the solution has taken its place.
sampler = sys.modules["__main__"]
solution = sys.modules["__main__"] = type(sys)("__main__")
vars(solution).update(__file__=source, __builtins__=sys.modules["builtins"])
exec(code, vars(solution))  # noqa: S102
