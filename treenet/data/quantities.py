"""Text as a number: 1,234.5 or 1.234,5, perhaps with a unit; or a date, as a count of days."""

from __future__ import annotations

import re
from datetime import UTC, datetime, timedelta

DATE = "date"  # the unit of a column of dates, which are kept as days since 1970-01-01
GAPS = " \u00a0\u202f\u2009'\u2019"  # what may stand between thousands, besides "," and "."


def _number(mark: str) -> str:
    other = "," if mark == "." else "."
    plain = rf"(?:\d++(?:[{mark}]\d*+)?+|[{mark}]\d++)(?:[eE][-+]?\d++)?+"
    groups = rf"(?:[{other}{GAPS}]\d{{3}})++"
    groups += r"|(?:,\d\d){1,8},\d{3}" if mark == "." else ""  # 12,34,567, as written in India
    return rf"[-+\u2212]?(?:{plain}|[1-9]\d{{0,2}}(?:{groups})(?:[{mark}]\d*+)?+)"


# For each decimal mark: what a number looks like, and how to spell it as Python does.
NUMBER = {mark: re.compile(_number(mark)) for mark in ".,"}
PLAIN = {m: str.maketrans({**dict.fromkeys(f".,{GAPS}"), m: ".", "\u2212": "-"}) for m in ".,"}
WITH_UNIT = re.compile(
    r"(?P<sign>[-+]?)(?P<before>[$€£¥₹]\s?)?"
    rf"(?P<number>[-+\u2212]?\d(?:[\d.,{GAPS}]{{0,40}}\d)?)"
    r"(?P<after>\s?(?:[%$€£¥₹℃]|°[CF]?|[A-Za-zµμ][A-Za-z/²³]{0,5}))?"
)
NOT_UNITS = ("", "st", "nd", "rd", "th", DATE)
ISO_DATE = re.compile(r"\d{4}([-/])\d\d\1\d\d(?:[T ]\d\d:\d\d.*)?")


def is_number(text: str) -> bool:
    """Is it a bare number, with either decimal mark?"""
    return any(pattern.fullmatch(text) for pattern in NUMBER.values())


def quantity(text: str, mark: str = ".") -> tuple[float, str] | None:
    """The number that some text spells, and its unit; or None.

    >>> quantity("1,200.5"), quantity("-$5"), quantity("1970-01-03"), quantity("red")
    ((1200.5, ''), (-5.0, '$'), (2.0, 'date'), None)
    """
    if NUMBER[mark].fullmatch(text):
        return float(text.translate(PLAIN[mark])), ""
    if ISO_DATE.fullmatch(text):
        try:
            moment = datetime.fromisoformat(text.replace("/", "-"))
        except ValueError:
            return None
        return moment.replace(tzinfo=moment.tzinfo or UTC).timestamp() / 86400, DATE
    if match := WITH_UNIT.fullmatch(text):
        unit = ((match["before"] or "") + (match["after"] or "")).strip()
        if unit not in NOT_UNITS and NUMBER[mark].fullmatch(bare := match.expand(r"\1\3")):
            return float(bare.translate(PLAIN[mark])), unit
    return None


def date(days: float) -> str:
    """A count of days as the date that it stands for, to the second."""
    moment = datetime(1970, 1, 1) + timedelta(seconds=round(days * 86400))
    return moment.isoformat(" ").removesuffix(" 00:00:00")


def about_reading(name: str, unit: str) -> str:
    what = "days since 1970-01-01" if unit == DATE else f"numbers, without their {unit!r}"
    return f"column {name!r} is read as {what}"


def about_units(name: str, known: str, unit: str) -> str:
    """What to say when a column comes in another unit than the one that the model knows."""
    kinds = {"": "bare numbers", DATE: "dates"}
    then, now = (kinds.get(u, f"numbers with the unit {u!r}") for u in (known, unit))
    either = known or unit
    reading = "a number counts days since 1970" if either == DATE else f"5 stands for 5 {either}"
    # A model saved in format 1 knows no units, whatever its training table had.
    past = f"had {then} in training" if known else "the model knows no unit for it"
    return f"column {name!r} has {now}, but {past}; here {reading}"
