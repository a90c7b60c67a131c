"""Mark a folder of homework, and give the marks as CSV, with feedback for each student.

This runs the students' code with your own rights. It is no sandbox.
"""

from __future__ import annotations

import argparse
import contextlib
import math
import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from treenet.errors import TreenetError, require
from treenet.io.atomic import write_atomically

from cells import SOLUTION
from marking import reports
from marking.layout import HEADING, parts
from marking.marker import Marker
from marking.reports import Marked
from marking.submission import Unreadable, stated_id, title, written_answers
from sources import Source, assignments

CLUTTER = {"__MACOSX", "__pycache__", "Thumbs.db", "desktop.ini", "venv"}


def main(words: list[str] | None = None) -> int:
    known = {name: s for s in assignments() for name in (s.short_name, s.name)}
    parser = argparse.ArgumentParser(prog="python run.py grade", description=__doc__)
    add = parser.add_argument
    add("assignment", choices=known, metavar="ASSIGNMENT", help="such as hw1")
    add("folder", type=Path, help="notebooks and .py files, at any depth; or one")
    add("-o", "--out", type=Path, metavar="MARKS.csv", help="default: print them")
    add("--feedback", type=Path, metavar="DIR", help="default: MARKS-feedback, if there is an -o")
    add("--id-pattern", metavar="REGEX", help="finds the student's id in a file's path")
    add("--timeout", type=float, metavar="SECONDS", help="for each part, in place of our own limit")
    add(
        "--jobs", type=int, default=_cores(), metavar="N", help="files at once (default: the cores)"
    )
    options = parser.parse_args(words)
    try:
        grade(known[options.assignment], options)
    except TreenetError as error:
        print(f"grade: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


def grade(source: Source, options: argparse.Namespace) -> None:
    out, feedback, timeout = options.out, options.feedback, options.timeout
    require(timeout is None or 0 < timeout < math.inf, "--timeout must be a positive number")
    require(options.jobs > 0, "--jobs must be a positive number")
    try:
        pattern = re.compile(options.id_pattern) if options.id_pattern else None
    except re.error as error:
        raise TreenetError(f"--id-pattern is not a regular expression: {error}") from None
    if out:
        require(out.suffix.lower() == ".csv", f"the name {out} should end in .csv")
        feedback = feedback or out.with_name(f"{out.stem}-feedback")
    for path in filter(None, [out, feedback]):
        require(path.parent.is_dir(), f"there is no folder {path.parent}")
        require(not path.exists(), f"{path} exists, and may hold your edits: choose a new name")
    marker = Marker(parts(source.cells()), timeout)
    scored = [part for part in marker.parts if part.marks]
    require(scored, f"{source.path} has no hidden tests that give marks")
    marked = mark_all(source, marker, options.folder, pattern, options.jobs)
    table = reports.table(scored, marked)
    if out:
        write_atomically(out, table.encode("utf-8-sig", "replace"))  # Excel needs the mark
    else:
        sys.stdout.buffer.write(table.encode("utf-8", "replace"))
    if feedback:
        reports.write_feedback(feedback, source.name, scored, marked, model_answers(source))
        print(f"The feedback and the written answers are in {feedback}", file=sys.stderr)
    else:
        print("For feedback and the written answers, add -o or --feedback.", file=sys.stderr)


def mark_all(
    source: Source, marker: Marker, folder: Path, pattern: re.Pattern[str] | None, jobs: int
) -> list[Marked]:
    require(folder.exists(), f"there is no folder {folder}")
    files = submissions(folder) if folder.is_dir() else [folder]
    require(files, f"{folder} holds no files")
    folder = folder if folder.is_dir() else folder.parent
    code = [cell.solved for cell in source.cells() if cell.kind == "code" and not cell.hidden]
    marker.try_solution("\n".join(code))
    given = {cell.source.strip() for cell in source.notebook(solved=False).cells}
    others = {s.title: s.name for s in assignments() if s.title not in ("", source.title)}

    def mark(path: Path) -> Marked:
        place, stated, answers = path.relative_to(folder), "", {}
        result = marker.mark(path, own_folder=path.parent != folder)
        with contextlib.suppress(Unreadable):
            stated, answers = stated_id(path), written_answers(path, given)
            if other := others.get(title(path)):
                result.notes.insert(0, f"this notebook has the title of {other}")
        return Marked(place.as_posix(), student(place, stated, source, pattern), result, answers)

    marked = []
    with ThreadPoolExecutor(jobs) as pool:
        try:
            for work in pool.map(mark, files):
                marked.append(work)
                print(f"{len(marked):3} of {len(files)}  {work.file}", file=sys.stderr, flush=True)
        finally:
            marker.stopped.set()  # after Ctrl-C, this ends the workers that still run
    return marked


def student(place: Path, stated: str, source: Source, pattern: re.Pattern[str] | None) -> str:
    """The id: by the teacher's pattern, else as the student states it, else from the path."""
    if pattern and (found := pattern.search(place.as_posix())):
        return found[found.lastindex or 0]
    if stated or len(place.parts) > 1:
        return stated or place.parts[0]
    ours = rf"(?<![^\W_])({re.escape(source.name)}|{re.escape(source.short_name)})(?![^\W_])"
    return re.sub(ours, "", place.stem, flags=re.I).strip(" _-") or place.stem


def model_answers(source: Source) -> dict[str, str]:
    found: dict[str, str] = {}
    exercise = ""
    for cell in [cell for cell in source.cells() if cell.kind == "markdown"]:
        if headings := HEADING.findall(cell.text):
            exercise = f"Exercise {headings[-1][0]}"
        if answer := SOLUTION.search(cell.text):
            found[exercise] = f"{found.get(exercise, '')}\n\n{answer[2]}".strip()
    return found


def _cores() -> int:
    return len(os.sched_getaffinity(0)) if sys.platform == "linux" else os.cpu_count() or 1


def submissions(folder: Path) -> list[Path]:
    """Every file but the clutter. One that we cannot read still gets a row, to be noticed."""
    return [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not any(p.startswith(".") or p in CLUTTER for p in path.relative_to(folder).parts)
    ]


if __name__ == "__main__":
    sys.exit(main())
