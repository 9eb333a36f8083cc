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

# These modules are slow to import, so the server imports them once. None has state that would make
# two copies alike: `random` seeds itself anew after a fork.
COMMON = """bisect collections copy dataclasses decimal fractions functools heapq itertools
math operator random re string threading typing"""


def names_in(code: CodeType) -> set[str]:
    """Returns every name that the code uses, and so every module that it imports."""
    inner = (names_in(value) for value in code.co_consts if isinstance(value, CodeType))
    return set(code.co_names).union(*inner)


def serve(source: str, names: set[str]) -> None:
    """Forks a copy for each request. Only a copy returns, ready to run the program."""
    folder = os.path.dirname(os.path.realpath(source))
    for name in names.intersection(COMMON.split()):
        __import__(name)
    own_modules = {name.partition(".")[0] for name in os.listdir(folder)} - {"__main__"}
    if own_modules.intersection(sys.modules):
        sys.exit("a module of the program's own would be hidden")
    sys.path[:1] = [folder] if sys.path[0] == "" else sys.path[:1]
    control = _socket.socket(fileno=os.dup(0))
    # Frozen objects are left out of `gc.get_objects`, and a copy need not touch their pages.
    getattr(gc, "freeze", gc.collect)()
    while True:
        request, attached, _, _ = control.recvmsg(1 << 16, _socket.CMSG_SPACE(12))
        if not request:
            os._exit(0)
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
            return
        status = os.waitpid(copy, 0)[1]
        try:
            os.killpg(copy, 9)
        except OSError:
            pass  # It left nothing running.
        control.send(status.to_bytes(4, "little"))


def run(program: CodeType, may_have_callbacks: bool) -> None:
    """Runs the program in this copy, and ends the copy as the interpreter would."""
    main = sys.modules["__main__"] = type(sys)("__main__")
    main.__file__ = sys.argv[0]
    modules_before = len(sys.modules)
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
    # The interpreter's own shutdown takes longer than most runs. It can be skipped only if it
    # would run none of the program's code, and write out none of its files. A module that the
    # server lacks may have work of its own to do then, as `ctypes` has.
    if len(sys.modules) != modules_before or may_have_callbacks or has_finalizers():
        sys.exit(code)
    flush()
    os._exit(code & 0xFF)


def has_finalizers() -> bool:
    """Says whether any object that the program has left behind acts when it is destroyed."""
    if not hasattr(gc, "freeze"):
        # The program's objects cannot be told from the server's.
        return True
    kinds = set(map(type, gc.get_objects()))
    return any(hasattr(kind, "__del__") for kind in kinds)


def flush() -> None:
    for stream in (sys.stdout, sys.stderr, sys.__stdout__, sys.__stderr__):
        if stream and not getattr(stream, "closed", False):
            stream.flush()


# This keeps the functions above alive once the program has taken the name `__main__`.
server = sys.modules["__main__"]
with open(sys.argv[1], "rb") as source_file:
    compiled = compile(source_file.read(), sys.argv[1], "exec", dont_inherit=True)
used_names = names_in(compiled)
serve(sys.argv[1], used_names)
run(compiled, may_have_callbacks="weakref" in used_names)
