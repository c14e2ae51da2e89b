"""Publication dates, as the text `2004`, `2004-06` or `2004-06-15`, which keeps the precision."""

import calendar
import re
from collections.abc import Iterable
from functools import lru_cache

_MONTH_NAMES = (
    "january february march april may june july august september october november december"
)
MONTHS = {
    spelling: number
    for number, name in enumerate(_MONTH_NAMES.split(), 1)
    for spelling in (name, name[:3])
} | {"sept": 9}
_SEASONS = {"winter": 1, "spring": 4, "summer": 7, "fall": 10, "autumn": 10}
_PRECISIONS = {4: "year", 7: "month", 10: "day"}
_YEAR = re.compile(r"(?<![0-9])[12][0-9]{3}(?![0-9])")
_MONTH_AND_DAY = re.compile(r"\s*([a-z]+)\.?(?:\s+([0-9]{1,2})\b)?")
_FIRST_PART = re.compile(r"\s*([a-z]+|[0-9]{1,2}(?![0-9]))")


def precision(date: str | None) -> str | None:
    return _PRECISIONS[len(date)] if date else None


@lru_cache(maxsize=1 << 16)
def from_parts(year: str | None, month: str | None = None, day: str | None = None) -> str | None:
    """The date of a year, month (or season) and day. An impossible part lowers the precision."""
    found = _YEAR.search(year or "")
    if not found:
        return None
    month_name = _first_part(month)
    if month_name in _SEASONS:
        return f"{found[0]}-{_SEASONS[month_name]:02}"
    number = int(month_name) if month_name.isdigit() else MONTHS.get(month_name, 0)
    if not 1 <= number <= 12:
        return found[0]
    day = _first_part(day)
    if day.isdigit() and 1 <= int(day) <= calendar.monthrange(int(found[0]), number)[1]:
        return f"{found[0]}-{number:02}-{int(day):02}"
    return f"{found[0]}-{number:02}"


def from_text(text: str) -> str | None:
    """The start of a free-text date such as `1998 Dec-1999 Jan` or `Spring 2017`."""
    text = text.lower()
    year = _YEAR.search(text)
    if not year:
        return None
    rest = _MONTH_AND_DAY.match(text[: year.start()]) or _MONTH_AND_DAY.match(text, year.end())
    return from_parts(year[0], *rest.groups()) if rest else year[0]


def earliest(dates: Iterable[str | None]) -> str | None:
    """The first of a paper's dates. A precise date wins over a vague one that contains it."""
    first = None
    for date in dates:
        if date and (
            not first or date.startswith(first) or (date < first and not first.startswith(date))
        ):
            first = date
    return first


def without_made_up_parts(entry_date: str) -> str:
    """For old papers NLM made the entry date up from the issue's, with 1 for an unknown part."""
    return entry_date.removesuffix("-01").removesuffix("-01")


def _first_part(text: str | None) -> str:
    found = _FIRST_PART.match((text or "").lower())
    return found[1] if found else ""
