"""The date of a record in a corpus or an export."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cached_property, lru_cache
from typing import Any

from litrank.base import dates
from litrank.base.errors import DataError
from litrank.base.written_dates import (
    AmbiguousDateError,
    DateOrder,
    implied_order,
    parse_publication_date,
)
from litrank.ingesting.readers.corpus_columns import Columns
from litrank.ingesting.readers.corpus_values import first_string

# As RIS writes it, or the properties in PubMed's old CSV.
_SLASHED_DATE = re.compile(
    r"(?:create date: ?)?([0-9]{4})/([0-9]{0,2})/([0-9]{0,2})(?:(?:/| \|).*)?"
)
_CITED_DATE = re.compile(r"(?:^|\. |Epub )([0-9]{4}(?: [A-Z][a-z]+(?: [0-9]{1,2})?)?)(?=[-;:./])")
_NUMBERED_MONTH = re.compile(r"([0-9]{1,2})(?:\.0)?(?:/([0-9]{1,2}))?/?")
_DAY_AND_MONTH = re.compile(r"([0-9]{1,2})[- ]([A-Za-z]+)")


class DateReader:
    """Reads the dates of one file, whose other dates may settle what 01/02/2004 means."""

    def __init__(self, order: DateOrder | None, all_dates: Callable[[], Iterable[str]]) -> None:
        self._order = order
        self._all_dates = all_dates
        self.strictly = lru_cache(maxsize=1 << 16)(self._strictly)
        self._loosely = lru_cache(maxsize=1 << 16)(self._loosely_uncached)

    def of_export(self, columns: Columns, values: Sequence[Any], odd: dict[str, str]) -> str | None:
        """The earliest of a record's dates. The first that cannot be read goes in `odd`."""

        def texts(part: str) -> list[str]:
            return [text for place in columns.of(part) if (text := first_string(values[place]))]

        def read(part: str) -> list[str]:
            found = []
            for text in texts(part):
                if date := self._loosely(text, columns.export.date_order):
                    found.append(date)
                elif part != "month" and re.search("[0-9]", text):
                    odd.setdefault("date", text)
            return found

        citation = " ".join(texts("citation"))
        known = [dates.from_text(cited) for cited in _CITED_DATE.findall(citation)]
        # An eCollection's year is a label, and may be earlier than any publication.
        if not (known and "eCollection" in citation):
            year = next(iter(read("year")), "")
            # A spreadsheet turns the month and day `SEP 22` into September 2022.
            whole = [date for date in read("month") if date.startswith(year[:4])]
            known += [*read("date"), year, *whole, in_year(year[:4], texts("month"), texts("day"))]
        entered = map(dates.without_made_up_parts, read("entered"))
        return dates.earliest([dates.earliest(known), *entered])

    def _strictly(self, text: str, usual_order: DateOrder | None = None) -> str | None:
        """The date, or None if there is none. Anything else is refused."""
        if not (text := first_string(text)):
            return None
        try:
            return parse_publication_date(text, self._order)
        except AmbiguousDateError as error:
            orders = {order for style, order in self._proven if order and style == _style(text)}
            order = next(iter(orders), usual_order)
            if order is None or len(orders) > 1:
                raise DataError(f"{error}; give `date_order=` day-first or month-first") from None
            return parse_publication_date(text, order)

    def _loosely_uncached(self, text: str, usual_order: DateOrder | None) -> str | None:
        """As much of a date as can be read. A database's oddities are not the user's to mend."""
        if found := _SLASHED_DATE.fullmatch(text):
            return dates.from_parts(*found.groups())
        try:
            return self._strictly(text, usual_order)
        except ValueError:
            return dates.from_text(text)

    @cached_property
    def _proven(self) -> set[tuple[str, DateOrder | None]]:
        """This takes a second pass over the file, so it is made only if a date is ambiguous."""
        proof = lru_cache(maxsize=1 << 16)(lambda text: (_style(text), implied_order(text)))
        return set(map(proof, self._all_dates()))


def in_year(year: str, months: list[str], days: list[str]) -> str | None:
    """The date of a year and a month such as `9`, `09/22`, `SEP 22`, `22-Sep` or `JUL-DEC`."""
    if not (year and months) or dates.from_text(months[0]):
        return None
    if found := _NUMBERED_MONTH.fullmatch(months[0]):
        return dates.from_parts(year, found[1], found[2] or "".join(days[:1]))
    if found := _DAY_AND_MONTH.fullmatch(months[0]):
        return dates.from_parts(year, found[2], found[1])
    return dates.from_text(" ".join([year, months[0], *days[:1]]))


def _style(date: str) -> str:
    """What divides a date's parts: 15.06.2004 says nothing of how 01/02/2004 was meant."""
    found = re.search(r"[0-9]([-/. ])", date)
    return found[1] if found else ""
