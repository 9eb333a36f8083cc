"""Runs one Python program again and again, each time in a copy of this idle process.

Stdin is a socket. A request holds a folder and arguments, with three open files
for the standard streams. The reply is the status that `wait` gave.
"""

import _socket
import atexit
import gc
import os
import sys
from types import CodeType

# Slow to import, and with no state that a copy could not start from: `random` reseeds itself.
COMMON = """bisect collections copy dataclasses decimal fractions functools heapq itertools
math operator random re string threading typing"""


def names_in(code: CodeType) -> set[str]:
    inner = (names_in(value) for value in code.co_consts if isinstance(value, CodeType))
    return set(code.co_names).union(*inner)


def serve(source: str) -> CodeType:
    """Returns only in a copy, which then has its streams, folder and arguments."""
    with open(source, "rb") as file:
        code = compile(file.read(), source, "exec", dont_inherit=True)
    folder = os.path.dirname(os.path.realpath(source))
    for name in names_in(code).intersection(COMMON.split()):
        __import__(name)
    own_modules = {name.partition(".")[0] for name in os.listdir(folder)} - {"__main__"}
    if own_modules.intersection(sys.modules):
        sys.exit("a module of the program's own would be hidden")
    sys.path[:1] = [folder] if sys.path[0] == "" else sys.path[:1]
    control = _socket.socket(fileno=os.dup(0))
    getattr(gc, "freeze", gc.collect)()
    while True:
        request, attached, _, _ = control.recvmsg(1 << 16, _socket.CMSG_SPACE(12))
        if not request:
            sys.exit()
        streams = memoryview(attached[0][2]).cast("i").tolist()
        copy = os.fork()
        if copy == 0:
            os.setpgid(0, 0)
            control.close()
            for target, stream in enumerate(streams):
                os.dup2(stream, target)
        for stream in streams:
            os.close(stream)
        if copy == 0:
            working_folder, *arguments = map(os.fsdecode, request.split(b"\0"))
            os.chdir(working_folder)
            sys.argv = [source, *arguments]
            return code
        status = os.waitpid(copy, 0)[1]
        try:
            os.killpg(copy, 9)
        except OSError:
            pass  # It left nothing running.
        control.send(status.to_bytes(4, "little"))


def run(program: CodeType) -> None:
    """Ends as the interpreter would, but leaves the server's modules alone: that takes longest."""
    servers_modules = set(sys.modules) - {"__main__"}
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = sys.argv[0]
    code = 0
    try:
        exec(program, vars(main))  # noqa: S102
    except SystemExit as ending:
        if not isinstance(ending.code, (int, type(None))):
            raise
        code = ending.code or 0
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    flush()
    # The files that the program has left open are written out as they are collected.
    for name in set(sys.modules) - servers_modules:
        del sys.modules[name]
    vars(main).clear()
    gc.collect()
    flush()
    os._exit(code & 0xFF)


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        if stream and not getattr(stream, "closed", False):
            stream.flush()


server = sys.modules["__main__"]
run(serve(sys.argv[1]))
