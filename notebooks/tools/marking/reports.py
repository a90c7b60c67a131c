"""What marking gives the teacher: a table of marks, feedback, and the written answers."""

from __future__ import annotations

import csv
import io
import re
import textwrap
from collections import Counter
from pathlib import Path
from typing import Any, NamedTuple

from treenet.data.text import spreadsheet_text
from treenet.io.atomic import make_folder, write_atomically

from marking.layout import Part
from marking.marker import Result
from marking.worker import OVERRAN


class Marked(NamedTuple):
    file: str
    student: str
    result: Result
    answers: dict[str, str]

    def marks(self, parts: list[Part]) -> list[int]:
        return [0 if self.result.faults[part.name] else part.marks for part in parts]


def table(parts: list[Part], marked: list[Marked]) -> str:
    """CSV with a row for each file."""
    columns = [f"{part.name} ({part.marks})" for part in parts]
    total, files = sum(part.marks for part in parts), Counter(work.student for work in marked)
    rows: list[list[Any]] = [["file", f"total ({total})", *columns, "student", "notes"]]
    for work in marked:
        marks, notes = work.marks(parts), work.result.notes + _losses(work.result.faults)
        if files[work.student] > 1:
            notes.append(f"{files[work.student]} files have this student's id")
        rows.append([work.file, sum(marks), *marks, work.student, " | ".join(notes)])
    return as_csv(rows)


def _losses(faults: dict[str, str]) -> list[str]:
    """Each reason for lost marks once, with the parts that it cost."""
    notes = []
    for why in dict.fromkeys(why for why in faults.values() if why not in ("", "not marked")):
        names = [name for name in faults if faults[name] == why]
        where = f"part{'s' * (len(names) > 1)} {', '.join(names)}"
        notes.append(f"{'every part' if len(names) == len(faults) > 1 else where}: {why}")
    return notes


def write_feedback(
    folder: Path, name: str, parts: list[Part], marked: list[Marked], models: dict[str, str]
) -> None:
    """A file for each student, and one for the teacher that gathers the written answers."""
    make_folder(folder / "students")
    letters: dict[str, list[str]] = {}
    for work in marked:
        letters.setdefault(work.student, []).append(feedback(name, parts, work))
    seen: Counter[str] = Counter()
    for student, texts in letters.items():
        stem = re.sub(r"[^\w@.-]", "_", student).lstrip(".")[:60] or "_"
        seen[stem.casefold()] += 1
        stem += f"~{seen[stem.casefold()]}" * (seen[stem.casefold()] > 1)
        _write(folder / "students" / f"{stem}.txt", "\n\n".join(texts))
    _write(folder / "written-answers.txt", written(marked, models))


def feedback(name: str, parts: list[Part], work: Marked) -> str:
    marks, total = work.marks(parts), sum(part.marks for part in parts)
    lines = [f"{name}: {work.student} ({work.file})", f"{sum(marks)} of {total} marks for code", ""]
    for part, mark in zip(parts, marks):
        why = work.result.faults[part.name] or "correct"
        why += "; look for a loop that never ends" * why.startswith(OVERRAN)
        lines.append(f"{mark:2} of {part.marks}  Exercise {part.name}: {' '.join(why.split())}")
    if work.result.notes:
        lines += ["", "Trouble in running your file, which may explain lost marks:"]
        lines += [f"  {note}" for note in work.result.notes]
    return "\n".join(lines)


def written(marked: list[Marked], models: dict[str, str]) -> str:
    """Question by question: the model answer, and then every student's."""
    pieces = []
    for exercise in dict.fromkeys([*models, *(key for work in marked for key in work.answers)]):
        pieces.append(f"===== {exercise} =====")
        answers = [("Model answer", models.get(exercise))] + [
            (f"{work.student} ({work.file})", work.answers.get(exercise)) for work in marked
        ]
        for who, text in answers:
            if text or exercise in models:
                pieces.append(f"--- {who}\n{textwrap.indent(text or '(no answer)', '    ')}")
    return "\n\n".join(pieces)


def _write(path: Path, text: str) -> None:
    text = "".join(c if c.isprintable() or c == "\n" else " " for c in text)
    write_atomically(path, f"{text}\n".encode())


def as_csv(rows: list[list[Any]]) -> str:
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_NONNUMERIC)
    writer.writerows([[_as_text(x) if isinstance(x, str) else x for x in row] for row in rows])
    return text.getvalue()


def _as_text(cell: str) -> str:
    """One line that a spreadsheet will not take for a formula, even if it splits at `;`."""
    cell = " ".join("".join(c if c.isprintable() else " " for c in cell).split())
    return ";".join(map(spreadsheet_text, cell.replace('"', "'").split(";")))
