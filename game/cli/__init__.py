"""The command line. Each command is a module with `configure(parser)` and `execute(args) -> status`."""

import argparse
import contextlib
import errno
import gc
import glob
import io
import os
import sys
from importlib import import_module

from ..errors import InputError
from .options import remark

COMMANDS = {
    "run": "let a learner play a level, without a window",
    "solve": "print the optimal values and policy of a maze, a grid or a task",
    "classic": "print the text output of the classic maze exercise",
    "check": "read and describe levels",
    "generate": "print a new maze",
    "sweep": "do a parameter sweep: run every combination of settings and seeds",
    "record": "write the game's picture to PNG, GIF or MP4",
    "grade": "check a learner that you wrote, or grade a whole class",
    "solutions": "check the solutions that a class has handed in",
    "arena": "rank trained critters in a tournament",
    "settings": "list every setting",
}
FAILED, BAD_INPUT, INTERRUPTED = 1, 2, 130


def main(argv: list[str] | None = None) -> int:
    words = sys.argv[1:] if argv is None else argv
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")  # the default on Windows has no η or →
    gc.set_threshold(100_000)  # start-up makes many objects that last, and collecting among them wastes a third of it
    try:
        status = _execute(words)
        gc.freeze()  # the same goes for the collection at exit
        sys.stdout.flush()
        return status
    except KeyboardInterrupt:
        return INTERRUPTED
    except (InputError, OSError) as error:
        if isinstance(error, OSError):
            with contextlib.suppress(OSError):  # otherwise Python would complain again when it flushes at exit
                os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())
            if error.errno == errno.EPIPE or (error.errno == errno.EINVAL and sys.platform == "win32"):
                return 0  # the reader, such as `head`, has had enough
        remark(f"critterlab: {error}")
        return BAD_INPUT


def _execute(words: list[str]) -> int:
    """Import only the command that was asked for, which keeps start-up short."""
    if words and words[0] in COMMANDS:
        name, words = words[0], words[1:]
        prog, epilog = f"critterlab {name}", None
    else:
        name, prog = "play", "critterlab"
        listing = "\n".join(f"  {command:<11}{summary}" for command, summary in COMMANDS.items())
        epilog = f"other commands, each with its own --help:\n{listing}"
    command = import_module(f"{__name__}.{name}")
    parser = argparse.ArgumentParser(
        prog, description=command.__doc__, epilog=epilog, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    command.configure(parser)
    args = parser.parse_args(words)
    if "paths" in args:
        args.paths = [type(path)(match) for path in args.paths for match in _expand_wildcards(str(path))]
    return command.execute(args)


def _expand_wildcards(path: str) -> list[str]:
    """Return the files that match a pattern such as `*.py`, since the shells of Windows leave that to the program."""
    return [path] if os.path.exists(path) else sorted(glob.glob(path.replace("[", "[[]"))) or [path]
