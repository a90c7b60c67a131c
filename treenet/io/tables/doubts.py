"""Things in a table that can be read, but are probably not what its owner meant."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence

import numpy as np

from treenet.data.cells import meaning
from treenet.data.dataset import Array, Attribute
from treenet.data.quantities import WITH_UNIT, is_number
from treenet.data.text import gist, grouped, listing
from treenet.io.tables.layout import CLASS_NAMES
from treenet.io.tables.sheet import Column, Sheet
from treenet.io.tables.source import option

MAX_CLASSES = 1000
NAMING = "looks like an id or a name"
ID_NAME = re.compile(r"(?i:(^|[\W_])(id|index|key|nr|no\.?|#)$|^(id[\W_]|row$))|[a-z]I[Dd]$")
OTHER_DATE = re.compile(r"\d{1,4}([-/. ])(\d\d?|[A-Za-z]{3,9})\1\d{2,4}\b.*")


def check_classes(sheet: Sheet, column: Column, classes: Sequence[str]) -> None:
    """Refuse a class column that holds measurements, and warn of one that holds names."""
    k, n, name = len(classes), len(sheet.lines), column.name
    what = f"has more than {MAX_CLASSES:,} classes" if k > MAX_CLASSES else ""
    if 2 * sum(bool(is_number(label) or WITH_UNIT.fullmatch(label)) for label in classes) > k:
        fractions = any(re.search(r"[.,]0*[1-9]", label) for label in classes)
        if k > (min(10, max(2, n / 2)) if fractions else min(30, max(10, n / 2))):
            what = "looks continuous"
    if what and column.kind != "nominal":
        sheet.errors.append(
            f"{sheet.path}: the class column {name!r} {what}: {k:,} different values in "
            f"{n:,} rows, such as {listing(classes[:3])}. To predict a number, pass "
            f"{option('regression', True)}. Or choose another with {option('target', 'NAME')}, "
            f"or, if these are classes, pass {option('nominal', name)}"
        )
    if column.values is None:
        advice = f"if another column is the class, pass {option('target', 'NAME')}"
        if n >= 10 and k > n / 2:
            sheet.notes.append(f"the class column {name!r} has {k} values in {n} rows; {advice}")
        elif k == 1 and n > 1:
            same = f"every row has the same class, {classes[0]!r}"
            sheet.notes.append(f"{same}, in column {name!r}; {advice}")
        sheet.notes += lookalikes(name, classes)


def check_targets(sheet: Sheet, column: Column, y: Array) -> None:
    """Refuse a numeric target with gaps, and warn of a spreadsheet's row of totals."""
    if (gaps := np.isnan(y)).any():
        problem = f"the target is missing. Fill in or delete {lines_of(sheet, gaps)}"
        sheet.refuse(int(gaps.argmax()), column, problem)
    elif len(y) > 4 and y[-1] > y[:-1].max() > 0 and np.isclose(y[-1], y[:-1].sum(), rtol=1e-3):
        total = f"line {sheet.lines[-1]} looks like a total of column {column.name!r}"
        sheet.notes.append(f"{total}; if it is one, delete it")


def lines_of(sheet: Sheet, rows: Array) -> str:
    return f"{'line' if rows.sum() == 1 else 'lines'} {listing(sheet.lines[rows].tolist(), 5)}"


def about_default_target(columns: Sequence[Column], target: Column) -> Iterator[str]:
    """The last column is the class by default, even where another has the name for it."""
    for column in columns:
        if gist(column.name) in CLASS_NAMES and gist(target.name) not in CLASS_NAMES:
            yield (
                f"the class is taken from the last column, {target.name!r}; if it is "
                f"{column.name!r}, pass {option('target', column.name)}"
            )


def about_attribute(column: Column, attribute: Attribute, x: Array) -> Iterator[str]:
    name, values, x = attribute.name, attribute.values or (), x[~np.isnan(x)]
    if column.values is None:
        yield from lookalikes(name, values)
    with_units = (value for value in values if WITH_UNIT.fullmatch(value) and not is_number(value))
    counting = len(x) >= 10 and not attribute.unit and not x[0] % 1 and (np.diff(x) == 1).all()
    if values and column.kind is None and all(map(OTHER_DATE.fullmatch, values)):
        yield (
            f"column {name!r} holds dates such as {values[0]!r}, which are read as unordered "
            "text; written like 2024-01-31, they are read in order"
        )
    elif column.kind is None and 10 < len(values) < 2 * len([*with_units]):
        yield (
            f"column {name!r} is read as text, since its numbers do not all have one unit: "
            f"{listing([values[0], values[len(values) // 2], values[-1]])}"
        )
    elif (naming := names_rows(attribute, x)) or counting:
        yield (
            f"column {name!r} {NAMING if naming else 'looks like an id'}, from which little can "
            f"be learnt; {option('ignore', name)} leaves it out"
        )


def lookalikes(name: str, values: Sequence[str]) -> Iterator[str]:
    """The first group of values that are spellings of one word or number, as 1 and +1 are."""
    if group := next((g for g in grouped(values, meaning).values() if len(g) > 1), None):
        yield (
            f"column {name!r} has {listing(group)}, which differ only by case, spaces or "
            "spelling. They are kept apart: if they mean the same, spell them alike"
        )


def names_rows(attribute: Attribute, x: Array) -> bool:
    """Words that hardly repeat, such as names; or whole numbers that are called an id."""
    x = x[~np.isnan(x)]
    if ID_NAME.search(attribute.name) and len(x) >= 3 and len(np.unique(x)) >= 0.9 * len(x):
        return not (x % 1).any()
    k = len(np.unique(x)) if len(attribute.values or ()) >= 10 else 0
    return k >= 10 and k > len(x) / (4 if k > 100 else 2)
