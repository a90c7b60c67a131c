"""The one way from raw values to numbers, for files, data frames and lists alike.

Each column is first spelt out as text (`Cells`). At training, `find_unit` says whether it holds
measurements or categories. At training and at prediction, `convert` then gives its numbers.
"""

from __future__ import annotations

import re
from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property
from itertools import count
from typing import Any

import numpy as np

from treenet.data.dataset import Array, Attribute
from treenet.data.quantities import DATE, about_units, is_number, quantity
from treenet.data.text import composed, gist, grouped, listing
from treenet.errors import TreenetError

MISSING_WORDS = ("?", "NA", "N/A", "n/a", "#N/A", "<NA>", "NaN", "nan", "NAN", "NULL", "null")
TRUTH = {"false": 0, "true": 1}


@dataclass(eq=False)
class Cells:
    """A column: its distinct `words`, and each row's position among them, or -1 if missing."""

    name: str
    words: list[str]
    codes: Array
    notes: list[str]  # warnings are added to this list
    mark: str = "."  # the decimal mark

    @staticmethod
    def of(name: str, spelt: Iterable[Any], blanks: Iterable[Any], notes: list[str]) -> Cells:
        """The words are numbered as they first appear. The `blanks` stand for a missing value."""
        places = defaultdict(count().__next__, dict.fromkeys(blanks, -1))
        codes = np.fromiter(map(places.__getitem__, spelt), np.int32)
        return Cells(name, [word for word in places if places[word] >= 0], codes, notes)

    def row_of(self, word: str) -> int:
        """The first row that has this word."""
        return int(np.argmax(self.codes == self.words.index(word)))

    @cached_property
    def quantities(self) -> list[tuple[float, str] | None]:
        return [quantity(word.strip(), self.mark) for word in self.words]

    @cached_property
    def sizes(self) -> Array:
        """How many rows have each word."""
        return np.bincount(self.codes + 1, minlength=len(self.words) + 1)[1:]

    @cached_property
    def usual_unit(self) -> str:
        units = Counter(found[1] for found in self.quantities if found)
        return units.most_common(1)[0][0] if units else ""

    def having(self, unit: str) -> Array:
        """Which of the words are numbers of this unit."""
        return np.array([found is not None and found[1] == unit for found in self.quantities], bool)


class CellError(TreenetError):
    """A cell is not the number that it should be. The `args` are its row, its word and what was
    wanted, from which whoever catches this makes a message that names the place."""


def find_unit(cells: Cells) -> str | None:
    """The unit of a column of measurements ("" for bare numbers); None for one of categories."""
    unit = cells.usual_unit
    if unit not in ("", DATE) and cells.having(unit).sum() <= 2:  # "4G" and "5G" are names
        unit = ""
    numeric = cells.having(unit)
    fills_half = 2 * cells.sizes[numeric].sum() >= cells.sizes.sum()
    if not (fills_half or 3 * numeric.sum() >= 2 * len(numeric)):
        return None
    if unit == "" and not numeric.all() and _categories(cells, numeric):
        word = cells.words[int(numeric.argmin())]
        cells.notes.append(
            f"column {cells.name!r} mixes numbers with words such as {word!r:.60}, so it is read "
            "as nominal: its values are categories, in no order"
        )
        return None
    return unit


def _categories(cells: Cells, numeric: Array) -> bool:
    """Are these numbers and words plainly all names? If not, the words are slips or gaps."""
    numbers = [word for word, flag in zip(cells.words, numeric) if flag]
    words = [word for word, flag in zip(cells.words, numeric) if not flag]
    sizes, whole = cells.sizes, all(map(str.isdigit, numbers))
    if any(is_number(w) or re.fullmatch(r"(?i)\W*(inf|infinity)?|#.*[!?]", w) for w in words):
        return False
    repeated = sizes[numeric].sum() >= 2 * len(numbers)
    levels = len(numbers) <= 12 and 2 * sizes[~numeric].max() >= max(sizes[numeric].mean(), 4)
    few = len(numbers) <= 6 and whole and 100 * sizes[~numeric].sum() >= sizes.sum()
    codes = [w for w in words if re.search(r"\d", w)]
    one_unit = len({(quantity(code) or (0, code))[1] for code in codes}) == 1
    tickets = whole and len(codes) >= max(2, len(numbers) / 20) and not one_unit
    return bool(tickets or (repeated and (levels or few)))  # as in 17463, PC 1759; or 2, 4, more


def sort_values(words: Collection[str]) -> tuple[str, ...]:
    """Nominal values in order: by size if all are numbers."""
    plain = all(re.fullmatch(r"-?\d+(\.\d+)?", word) for word in words)
    return tuple(sorted(words, key=lambda word: (float(word) if plain else 0, word)))


def convert(cells: Cells, attribute: Attribute, *, training: bool = False) -> Array:
    """Each row's value of a numeric attribute, or its code for a nominal one. NaN is missing."""
    found = _codes(cells, attribute) if attribute.nominal else _sizes(cells, attribute, training)
    return np.array([*found, None], dtype=float)[cells.codes]


def _sizes(cells: Cells, attribute: Attribute, training: bool) -> list[float]:
    """A new row may leave a unit out, or have one that the model lacks, but not have another."""
    unit = attribute.unit if training else attribute.unit or cells.usual_unit
    sizes, units = [], set()
    for word, found in zip(cells.words, cells.quantities):
        if not training and word.lower() in TRUTH:
            found = TRUTH[word.lower()], ""
        if not found or not np.isfinite(found[0]) or found[1] not in (unit, unit * training):
            wanted = {"": "a number", DATE: "a date like 2024-01-31"}.get(unit)
            raise CellError(cells.row_of(word), word, wanted or f"a number of {unit!r}")
        sizes.append(found[0])
        units.add(found[1])
    for other in units - {attribute.unit}:
        cells.notes.append(about_units(cells.name, attribute.unit, other))
    return sizes


def _codes(cells: Cells, attribute: Attribute) -> list[int | None]:
    """A word that is no value of the attribute may be another spelling of one: 1 will do for 01."""
    codes = [attribute.codes.get(word) for word in cells.words]
    if None not in codes:
        return codes
    alike, place = grouped(attribute.codes, meaning), f"column {cells.name!r}"
    unseen, respelt = [], []
    for i, word in ((i, word) for i, word in enumerate(cells.words) if codes[i] is None):
        if len(values := alike.get(key := meaning(word), [])) != 1:
            unseen.append(word)
            continue
        codes[i] = attribute.codes[value := values[0]]
        if isinstance(key, str) and composed(word) != composed(value):
            respelt.append(f"{word!r} is spelt otherwise in {place}, and is taken as {value!r}")
    cells.notes += respelt[:1]
    if unseen:
        cells.notes.append(
            f"{place} has {listing(unseen, 5)}, which the model has not seen and takes as missing"
        )
    return codes


def meaning(word: str) -> Hashable:
    """What the spellings of one value share: 1, 01, 1.0 and True; or Red and red."""
    if re.fullmatch(r"[-+]?\d+(\.\d*)?([eE][-+]?\d{1,3})?", word.strip()):
        return Decimal(word)
    found = quantity(word)
    return found if found and found[1] == DATE else TRUTH.get(gist(word), gist(word))
