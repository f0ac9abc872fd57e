"""Runs a Python program many times, each in a forked copy of an interpreter that has never run it.

The arguments are the program, and "alone" if it has no modules of its own. exec/resident.rs gives the protocol.
"""

import atexit
import gc
import os
import sys
from types import CodeType

# Importing these reads nothing and prints nothing. `random` seeds itself again after a fork.
PRELOADED = {
    "array", "bisect", "cmath", "collections", "copy", "dataclasses", "datetime", "decimal", "enum", "fractions",
    "functools", "heapq", "io", "itertools", "json", "math", "operator", "pprint", "queue", "random", "re",
    "statistics", "string", "threading", "time", "typing",
}  # fmt: skip


def preload(code: CodeType) -> None:
    for name in PRELOADED.intersection(code.co_names):
        __import__(name)
    for constant in code.co_consts:
        if isinstance(constant, CodeType):
            preload(constant)


def receive(control: int, size: int) -> bytes:
    data = b""
    while len(data) < size:
        data += os.read(control, size - len(data)) or sys.exit()
    return data


def serve() -> "list[str]":
    """Returns only in a child, with the arguments of its run."""
    control = os.dup(2)
    os.dup2(os.open(os.devnull, os.O_WRONLY), 2)
    # The collector then leaves these objects alone, so a child copies few pages.
    getattr(gc, "freeze", gc.collect)()
    status, peak = 0, 0
    while True:
        os.write(control, (b"fail" if status else b"done") + peak.to_bytes(4, "big"))
        request = receive(control, int.from_bytes(receive(control, 8)[4:], "big"))
        if os.fork() == 0:
            os.close(control)
            return [os.fsdecode(word) for word in request.split(b"\0")[:-1]]
        _, status, usage = os.wait3(0)
        peak = usage.ru_maxrss // (1024 if sys.platform == "darwin" else 1)


def finish(names: "dict[str, object]") -> None:
    """What a program can see of the interpreter's end. The rest of it would copy most of the server's pages."""
    if "threading" in sys.modules:
        sys.modules["threading"]._shutdown()
    atexit._run_exitfuncs()
    if not sys.stdout.closed:
        sys.stdout.flush()
    # A file that was left open is flushed when its last name goes.
    names.clear()
    sys.stdout = sys.__stdout__
    gc.collect()
    if sys.stdout and not sys.stdout.closed:
        sys.stdout.flush()
    os._exit(0)


path = sys.argv[1]
with open(path, "rb") as file:
    program = compile(file.read(), path, "exec", dont_inherit=True)
if sys.argv[2:] == ["alone"]:
    preload(program)
sys.path[0] = os.path.dirname(os.path.realpath(path))
sys.argv = [path, *serve()]
main = sys.modules["__main__"] = type(sys)("__main__")
main.__file__ = path
vars(main)["__builtins__"] = sys.modules["builtins"]
try:
    exec(program, vars(main))  # noqa: S102
except SystemExit as end:
    if end.code not in (None, 0):
        os._exit(1)
finish(vars(main))
