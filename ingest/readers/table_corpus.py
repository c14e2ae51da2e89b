"""Records in a table: CSV, TSV or a workbook."""

from collections.abc import Iterator
from functools import partial
from itertools import islice
from pathlib import Path

from litrank.base.errors import DataError
from litrank.base.tables import (
    HEADER_LINES,
    SEPARATORS,
    Table,
    open_bytes,
    open_table,
    separators_of,
    text_table,
)
from litrank.base.workbooks import read_sheets
from litrank.ingesting.readers.corpus_columns import (
    CorpusLayout,
    RawRecord,
    check_columns,
    find_columns,
)
from litrank.ingesting.readers.exports import TEXT_PARTS, column_key, text_headings

_NO_HEADER, _POSSIBLE_HEADER, _SURE_HEADER = range(3)
_LONGEST_HEADING = 200
_TOTALS = ("Total", "TOTAL", "Grand Total")


def read_table(path: Path, layout: CorpusLayout) -> Iterator[RawRecord]:
    start: list[list[str]] = []
    # The ending has the first say, but some .tsv files use commas.
    for separators in (None, SEPARATORS) if len(separators_of(path)) == 1 else (None,):
        with open_table(path, partial(_fit, layout), separators) as table:
            if table.header:
                yield from _records(table, table.header[1], layout)
                return
            start = start or [cells for _, cells in islice(table.rows, HEADER_LINES)]
    if start:
        check_columns(max(start, key=len), layout)  # This names the columns that it does have.


def header_among(lines: list[str]) -> list[str]:
    """The headings in the first lines of a table of papers, if it is one."""
    header = text_table(lines, partial(_fit, CorpusLayout()), SEPARATORS).header
    return header[1] if header else []


def is_workbook_of_papers(path: Path) -> bool:
    try:
        with open_bytes(path) as stream:
            sheets = read_sheets(stream, HEADER_LINES).values()
    except DataError:
        return False
    return any(_fit(CorpusLayout(), cells) == _SURE_HEADER for rows in sheets for _, cells in rows)


def _fit(layout: CorpusLayout, cells: list[str]) -> int:
    """A title row such as `Title, My search` could be a header, but a later row fits better."""
    named = {column_key(name) for name in (layout.title_column, *layout.text_columns) if name}
    headings = {column_key(cell) for cell in cells if len(cell) <= _LONGEST_HEADING}
    if headings.isdisjoint(text_headings()) and headings.isdisjoint(named):
        return _NO_HEADER
    columns = find_columns(cells, layout)
    return _SURE_HEADER if columns.has_text and len(columns.used) > 1 else _POSSIBLE_HEADER


def _records(table: Table, headings: list[str], layout: CorpusLayout) -> Iterator[RawRecord]:
    check_columns(headings, layout)
    header = tuple(headings)
    columns = find_columns(header, layout)
    essential = columns.of("id", "pmid", "date", "year", *TEXT_PARTS)
    texts = [place for place in columns.of(*TEXT_PARTS) if 0 < place < len(header)]
    # Some programs leave out the empty cells that end a row, but a cut file also looks like that.
    needed = max(place for place in [0, *essential] if place < len(header)) + 1
    width = max(place for place, name in enumerate(header, 1) if name)
    for number, cells in table.rows:
        if table.separator and (len(cells) < needed or any(cells[max(width, needed) :])):
            raise DataError(
                f"line {number}: {len(cells)} cells under {width} headings; put text that "
                f"holds {table.separator!r} or a line break in double quotes, "
                "or copy the file again if it was cut short"
            )
        if len(cells) < len(header):
            cells += [""] * (len(header) - len(cells))
        if (
            cells[0].lstrip("\ufeff").strip('"') == header[0]
            and cells[1:width] == headings[1:width]
        ):
            continue  # Files that were joined repeat their header.
        if cells[0] in _TOTALS and not any(cells[place] for place in texts):
            continue
        yield number, header, cells
