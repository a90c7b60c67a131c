"""An exercise's check and a lesson's claim: plain assertions, whose failure stops nothing."""

from __future__ import annotations

import traceback
from contextlib import AbstractContextManager

from treenet.course.slips import slip

RIGHT, WRONG, UNSOLVED = "Correct.", "Not yet:", "Not solved yet:"


class check(AbstractContextManager):
    """Run a block of assertions, and print the verdict in place of raising it.

    >>> with check():
    ...     assert 1 + 1 == 3, "count again"
    Not yet: count again
    """

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        if isinstance(error, KeyboardInterrupt):
            return False
        print(verdict(error))
        return True


class claim(AbstractContextManager):
    """Test what a lesson's text says. It is silent if that holds, and prints a note if not.

    >>> with claim("the tree has three leaves"):
    ...     assert 2 + 2 == 3
    Note: the text says that the tree has three leaves. In this run that is not so.
    That can happen when you change a seed, a setting or the data. Can you see why?
    """

    def __init__(self, statement: str) -> None:
        self.statement = statement.rstrip(".")

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> bool:
        said = f"Note: the text says that {self.statement}."
        if isinstance(error, AssertionError):
            print(f"{said} In this run that is not so{f' ({error})' if str(error) else ''}.")
            print("That can happen when you change a seed, a setting or the data. Can you see why?")
        elif isinstance(error, Exception):
            print(f"{said} That could not be tested ({type(error).__name__}: {error}).")
            print("Have you run all the cells above?")
        return isinstance(error, Exception)


def verdict(error: BaseException | None) -> str:
    """What to tell a student whose code raised this error, or none."""
    if error is None:
        return RIGHT
    if isinstance(error, NotImplementedError):
        return f"{UNSOLVED} put your code in place of `raise NotImplementedError`."
    if blanks := _blanks(error):
        return f"{UNSOLVED} put your answer in place of `...` for {', '.join(blanks)}."
    if advice := slip(error):
        return f"{WRONG} {advice}"
    steps = traceback.extract_tb(error.__traceback__)
    if isinstance(error, AssertionError):
        return f"{WRONG} {str(error).strip() or f'this does not hold: {steps[-1].line}'}"
    own = [step for step in steps if step.name != "<module>" and not _is_library(step.filename)]
    place = f"\n  in {own[-1].name}: {own[-1].line}" if own and own[-1].line else ""
    return f"{WRONG} {type(error).__name__}: {error}{place}"


def _blanks(error: BaseException) -> list[str]:
    """The variables that the failed code uses, and that still hold `...`."""
    names = [
        name
        for frame, _ in traceback.walk_tb(error.__traceback__)
        if not _is_library(frame.f_code.co_filename)
        for name in frame.f_code.co_names
        if frame.f_globals.get(name) is ...
    ]
    return list(dict.fromkeys(names))


def _is_library(filename: str) -> bool:
    package = __file__.rpartition("course")[0]
    return filename.startswith(package) or "-packages" in filename
