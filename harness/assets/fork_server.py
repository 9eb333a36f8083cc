"""Runs one Python program again and again, each time in a copy of this idle process.

Stdin is a socket. A request holds a folder and arguments, with three open files
for the standard streams. The reply is the status that `wait` gave.
"""

import _socket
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


program = serve(sys.argv[1])
server, main = sys.modules["__main__"], type(sys)("__main__")
main.__file__ = sys.argv[0]
sys.modules["__main__"] = main
exec(program, vars(main))  # noqa: S102
