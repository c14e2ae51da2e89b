"""The row that closes a table with its total, and is no name."""

import re
from dataclasses import replace
from math import isclose

from litrank.base.errors import notice
from litrank.terms.files.cells import BLANK, are_numbers, typed_values
from litrank.terms.files.name_tables import NameTable

_COUNT = r"(?:n ?= ?)?[0-9,.]+(?: \w+)?"  # Such as `25 genes` and `n = 25`.
_LABEL = re.compile(rf"(?i)(?:grand |sub-?)?totals?(?: ?:(?: ?{_COUNT})?| \({_COUNT}\))?")
_ONE_WORD = re.compile(r"[\w-]+")
_ROUNDING = 0.005


def without_total(table: NameTable) -> NameTable:
    """The word alone may be a name, so its row is left out only if more shows it to be a total."""
    number, cells = table.rows[-1]
    place = next((at for at, cell in enumerate(cells) if _LABEL.fullmatch(cell)), None)
    if place is None or len(table.rows) == 1:
        return table
    label, others = cells[place], cells[:place] + cells[place + 1 :]
    if not (BLANK.issuperset(others) or are_numbers(others)):
        return table
    if not _ONE_WORD.fullmatch(label) or _is_set_apart(table) or _adds_up(table, place):
        notice(f"{table.name}: the last row, {label!r}, is taken for a total and left out")
        return replace(table, rows=table.rows[:-1])
    if not table.is_plain and not any(cells[:place]):
        notice(f"{table.name}: {label!r} is read as a name; if it is a total, delete row {number}")
    return table


def _is_set_apart(table: NameTable) -> bool:
    """Whether the last row alone follows an empty row, or alone lacks some column's value."""
    *above, (number, cells) = table.rows
    first, last = above[0][0], above[-1][0]
    if number > last + 1 and 1 < len(above) == last - first + 1:
        return True
    empty = (at for at, cell in enumerate(cells) if not cell)
    return any(all(row[at] for _, row in above) for at in empty)


def _adds_up(table: NameTable, place: int) -> bool:
    """Whether a cell after the label is the sum of its column, or the number of names."""
    for at in range(place + 1, table.width):
        cells = [row[at].rstrip("% ") for _, row in table.rows]
        [total] = typed_values(cells[-1:], table.separator)
        *values, last = typed_values(cells, table.separator)
        numbers = [value for value in values if isinstance(value, int | float)]
        if not numbers and total == len(values):
            return True
        if isinstance(last, int | float) and len(numbers) > 1 and last != 0:
            rounding = _ROUNDING if isinstance(last, float) else 0
            if isclose(sum(numbers), last, rel_tol=rounding):
                return True
    return False
