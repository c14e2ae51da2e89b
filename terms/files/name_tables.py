"""The shape of a file of names: a plain list, or a table with or without a header."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import partial
from itertools import zip_longest
from pathlib import Path

from litrank.base.budget import require
from litrank.base.errors import DataError, abridged, notice
from litrank.base.tables import (
    HEADER_LINES,
    QUOTED_CELL,
    SEPARATORS,
    HeaderFit,
    Row,
    Table,
    ending,
    heading,
    open_table,
    separators_of,
    split_rows,
    text_table,
)
from litrank.terms.files.cells import (
    BLANK,
    are_ids,
    are_numbers,
    is_id,
    is_id_heading,
    is_known_heading,
)

_TABLE_ENDINGS = (".csv", ".tsv", ".tab")
_SAMPLE_ROWS = 1000
_MOST_NOTES = 5
_CHEMICAL = re.compile(r"[0-9],[0-9]+'?-")  # Such as 2,4-D.
_LONG_ID = r"[A-Za-z]+[:_]?[0-9]{6,}"
_SPACED_COLUMNS = re.compile(rf"^{_LONG_ID} | -?[0-9]+\.[0-9]+(?:e-[0-9]+)?$")
_R_HEADER = re.compile(r'"[^"]*"(?: "[^"]*")+')
_R_CELL = re.compile(r'"[^"]*"|\S+')
_EMPTY = "the list is empty; write one name a line"


@dataclass(frozen=True)
class NameTable:
    """Rows of equal width, without titles, empty rows and empty columns."""

    name: str
    header: list[str] | None
    rows: list[Row]
    separator: str = ""
    is_plain: bool = False
    """Whether this is a plain list, in which every line is a name, even `NA`."""

    @property
    def width(self) -> int:
        return len(self.rows[0][1])

    def sample(self, place: int) -> list[str]:
        """The first cells of a column, which are enough to tell what it holds."""
        return [cells[place] for _, cells in self.rows[:_SAMPLE_ROWS]]

    def holds_ids(self, place: int) -> bool:
        if self.header and is_id_heading(self.header[place]):
            return True
        return are_ids(self.sample(place))

    def first_row(self) -> str:
        """The header or else the first row, for a message."""
        return abridged((cell or " " for cell in self.header or self.rows[0][1]), 12, quoted=True)


def read_workbook(path: Path, column: str | None) -> NameTable:
    with open_table(path, partial(_header_fit, column)) as table:
        return _name_table(str(path), table, column)


def parse_names(name: str, text: str, path: Path, column: str | None) -> NameTable:
    """The text of a file as a table, or as a plain list."""
    lines = [line + "\n" for line in text.split("\n")]
    first = next(filter(None, map(str.strip, lines)), "")
    if _R_HEADER.fullmatch(first):  # R's write.table divides cells with spaces.
        lines = ["\t".join(_R_CELL.findall(line)) + "\n" for line in lines]
    fit = partial(_header_fit, column)
    tabbed = [number for number, line in enumerate(lines, 1) if "\t" in line.strip()]
    filled = [line.strip() for line in lines if not line.isspace()]
    if 2 * len(tabbed) > len(filled):
        return _name_table(name, _tabbed_table(lines, fit), column)
    is_table = ending(path) in _TABLE_ENDINGS or column is not None
    table = text_table(lines, fit, SEPARATORS)
    if _has_columns(table, filled, is_table and separators_of(path) != "\t"):
        return _name_table(name, table, column)
    if tabbed:
        raise DataError(
            f"line {tabbed[0]}: has a tab, but most lines have none; "
            "write ID<TAB>name on every line, or only names"
        )
    if _most(_SPACED_COLUMNS.search(line) for line in filled):
        notice(f"{name}: each whole line is read as a name; if this is a table, save it as .csv")
    if is_table:
        # Where Excel's separator is a semicolon, it leaves the comma in `1,25-D` unquoted.
        return _name_table(name, text_table(map(_unpadded, lines), fit, "\0"), column)
    return _plain_list(name, lines)


def _tabbed_table(lines: list[str], fit: HeaderFit) -> Table:
    table = text_table(lines, fit, "\t")
    if table.header and not table.separator:  # R writes one heading over two columns.
        number = table.header[0]
        return table._replace(rows=split_rows(lines[number:], "\t", number + 1), separator="\t")
    return table


def _has_columns(table: Table, lines: list[str], is_csv: bool) -> bool:
    """Whether the separator divides columns. Otherwise it belongs to the names."""
    if not (separator := table.separator):
        return False
    has_header = table.header and any(table.header[1][1:])
    if is_csv or separator == "\t":
        is_divided = _most(separator in line.rstrip(separator) for line in lines)
        return bool(has_header) or (is_divided and not all(map(_CHEMICAL.match, lines)))
    if has_header:
        # In a plain list, a comma is followed by a space and a word, as in `Drugs, Generic`.
        divider = re.compile(rf"{separator}(?! [^\W\d])")
        return _most(map(divider.search, lines[len(table.titles) + 1 :]))
    # No name has an id before a separator, or a decimal number after one.
    marks = "." if separator == "," else ".,"
    sign_of_table = re.compile(rf"^{_LONG_ID}{separator}|{separator}-?[0-9]+[{marks}][0-9]")
    return _most(map(sign_of_table.search, lines))


def _most(tests: Iterable[object]) -> bool:
    results = list(map(bool, tests))
    return 2 * sum(results) > len(results)


def _unpadded(line: str) -> str:
    return line.strip().strip(",;") + "\n"


def _plain_list(name: str, lines: list[str]) -> NameTable:
    rows = [(number, [text]) for number, line in enumerate(lines, 1) if (text := _unquoted(line))]
    if not rows:
        raise DataError(_EMPTY)
    if is_known_heading(first := rows[0][1][0]):
        notice(f"{name}: {first!r} is read as a name; if it is a heading, delete that line")
    return NameTable(name, None, rows, is_plain=True)


def _unquoted(line: str) -> str:
    """Quotes are an expression's own, unless they are doubled, as only a spreadsheet does."""
    line = line.strip()
    found = re.fullmatch(QUOTED_CELL, line) if '""' in line else None
    return found[1].replace('""', '"').strip() if found else line


def _header_fit(column: str | None, cells: list[str]) -> int:
    """A header has a known heading. A row of three cells beats a title or a note that has one."""
    filled = [cell for cell in cells if cell]
    if column and not column.isdigit() and heading(column) in map(heading, filled):
        return 3 + min(len(filled), 3)
    # A lexicon may have the line `C0013227<TAB>drug`, and a note may be `Gene:<TAB>all`.
    if is_id(cells[0]) or filled[0].endswith(":") or not any(map(is_known_heading, filled)):
        return 0
    return min(len(filled), 3)


def _name_table(name: str, table: Table, column: str | None) -> NameTable:
    titles, header, rows = _divide(table, column)
    if titles and (header is None or any(_filled(row) >= _filled(header) for row in titles)):
        notice(f"{name}: what stands above line {(header or rows[0])[0]} is taken for a title")
    headings = header[1] if header else []
    rows = [row for row in rows if row[1] != headings]  # Joined files repeat their header.
    if not rows:
        raise DataError(_EMPTY)
    if headings and table.separator:
        if table.separator == "\t" and all(len(c) == len(headings) + 1 and c[-1] for _, c in rows):
            headings = ["", *headings]  # R's write.table puts no heading over its row names.
        for number, cells in rows:
            if any(cells[len(headings) :]):
                raise DataError(
                    f"line {number}: more cells than the header has; "
                    f"put a name that holds {table.separator!r} in double quotes"
                )
    rows, headings = _without_empty_columns(rows, headings)
    return NameTable(name, headings or None, rows, table.separator)


def _divide(table: Table, column: str | None) -> tuple[list[Row], Row | None, list[Row]]:
    """The titles, the header and the rows below it."""
    rows = list(table.rows)
    if table.header:
        if _is_header(table.titles, table.header, rows, column):
            return table.titles, table.header, rows
        rows = [*table.titles, table.header, *rows]
    # With no known heading, the table starts at its first row that has several cells.
    is_wide = [_filled(row) > 1 and not row[1][0].startswith("# ") for row in rows]
    start = is_wide.index(True) if _most(is_wide) else 0
    if start and len(above := rows[start - 1][1]) == len(rows[start][1]) == 2 and not above[0]:
        start -= 1  # R's header over row names and one column has a single word.
    if rows and _is_unknown_header(rows[start][1], rows[start + 1 : start + HEADER_LINES]):
        return rows[:start], rows[start], rows[start + 1 :]
    return rows[:start], None, rows[start:]


def _is_header(titles: list[Row], header: Row, rows: list[Row], column: str | None) -> bool:
    """Whether a row with a known heading is the header, rather than data with such a word."""
    number, headings = header
    if column and not column.isdigit() and heading(column) in map(heading, headings):
        return True
    known = [place for place, cell in enumerate(headings) if is_known_heading(cell)]
    below = [cells for _, cells in rows[:_SAMPLE_ROWS] if cells != headings]
    if all(any(cells[at : at + 1] == [headings[at]] for cells in below) for at in known):
        return False  # As in `NANOG<TAB>gene` above `SOX2<TAB>gene`.
    is_set_off = bool(titles) and titles[-1][0] < number - 1
    notes = [title for title in titles if not _is_title(title, header)]
    return len(notes) <= (_MOST_NOTES if is_set_off else 0)


def _is_title(row: Row, header: Row) -> bool:
    first = next(filter(None, row[1]))
    is_sentence = _filled(row) == 1 and len(first.split()) > 2
    return (
        first.startswith("#")
        or first.endswith(":")
        or is_sentence
        or _filled(row) < _filled(header)
    )


def _is_unknown_header(cells: list[str], below: list[Row]) -> bool:
    """Whether a row has a word above a column of numbers or ids, and no number of its own."""
    if len(cells) < 2 or not below or any(are_numbers([cell]) for cell in cells):
        return False
    # The rows are lined up from the right, as R's header may lack its first cell.
    shift = 1 if all(len(row) == len(cells) + 1 for _, row in below) else 0
    for place, cell in enumerate(cells, shift):
        column = [row[place] for _, row in below if place < len(row)]
        has_digit = any(map(str.isdigit, cell))
        if cell not in BLANK and (are_numbers(column) or (are_ids(column) and not has_digit)):
            return True
    return False


def _without_empty_columns(rows: list[Row], headings: list[str]) -> tuple[list[Row], list[str]]:
    require("cells", len(rows) * max(len(headings), *(len(cells) for _, cells in rows)))
    columns = zip_longest(headings, *(cells for _, cells in rows), fillvalue="")
    kept, *cells = map(list, zip(*filter(any, columns), strict=True))
    return list(zip((number for number, _ in rows), cells, strict=True)), kept if headings else []


def _filled(row: Row) -> int:
    return len(row[1]) - row[1].count("")
