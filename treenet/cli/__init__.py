"""The `treenet` command. Results go to standard output; progress and warnings to standard error."""

from __future__ import annotations

import io
import os
import sys
import warnings
from collections.abc import Sequence

from treenet.cli.arguments import parser
from treenet.errors import TreenetError, TreenetWarning, require


def main(words: Sequence[str] | None = None) -> int:
    """Run a command and give its exit status: 2 for a mistake in the input, 130 after Ctrl-C."""
    closed = sys.stdout is None  # as after `>&-`
    sys.stdout, sys.stderr = (stream or io.StringIO() for stream in (sys.stdout, sys.stderr))
    if isinstance(sys.stdout, io.TextIOWrapper):  # a file or a pipe gets UTF-8 in any locale
        encoding = None if sys.stdout.isatty() else "utf-8"
        sys.stdout.reconfigure(encoding=encoding, errors="backslashreplace")
    try:
        with warnings.catch_warnings():
            warnings.simplefilter("always", TreenetWarning)
            warnings.showwarning = _show_warning
            try:
                options = parser().parse_args(words)
                require(not closed or vars(options).get("out"), "standard output is closed")
                options.command(options)
            finally:
                sys.stdout.flush()
    except TreenetError as error:
        for problem in str(error).splitlines():  # a file may have several
            _say(f"error: {problem}")
        return 2
    except MemoryError:
        return _say("error: out of memory; try fewer rows, or a smaller tree (--min-cases)", 2)
    except KeyboardInterrupt:
        return _say("interrupted", 130)
    except OSError as error:
        if error.filename is None and sys.stdout is sys.__stdout__:
            # What is left in the buffer would fail again as Python exits.
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
        return 141 if isinstance(error, BrokenPipeError) else _say(f"error: {error}", 2)
    return 0


def _show_warning(message: Warning | str, *_: object, **__: object) -> None:
    _say(f"warning: {message}")


def _say(message: str, status: int = 0) -> int:
    print("treenet:", *message.splitlines(), file=sys.stderr)
    return status
