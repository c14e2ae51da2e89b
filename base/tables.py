"""A user's file as text, lines or a table. Errors do not name the file until `naming` adds it."""

import csv
import io
import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, NamedTuple, TextIO

from isal import igzip

from litrank.base.errors import DataError, notice
from litrank.base.files import MAX_RECORD_BYTES, READ_ERRORS, open_counted
from litrank.base.workbooks import read_sheets

Row = tuple[int, list[str]]
"""A line number and the cells that start on that line."""

HeaderFit = Callable[[list[str]], int]
"""How well a row's cells fit as the header: 0 or False if they cannot be it."""

SEPARATORS = "\t;,"
WORKBOOKS = (".xlsx", ".xlsm")
HEADER_LINES = 50
QUOTED_CELL = r'"((?:[^"]++|"")*+)"'
_SEPARATORS_BY_ENDING = {".csv": ",;\t", ".tsv": "\t", ".tab": "\t"}
_LONGEST_HEADER = 100_000
_ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "cp1252")
_BUFFER_BYTES = 8_000_000
_LIMIT = f"the limit of {MAX_RECORD_BYTES // 1_000_000} MB"
_RESAVE = "save it as UTF-8 text"


class Table(NamedTuple):
    """The rows that are not empty. Without a header, `rows` holds them all."""

    titles: list[Row]
    header: Row | None
    rows: Iterator[Row]
    separator: str
    """Empty for a workbook, and for text with one column."""


@contextmanager
def naming(name: object) -> Iterator[None]:
    """Put a file's name before the errors about it."""
    try:
        yield
    except DataError as error:
        raise DataError(f"{name}: {error}") from None


@contextmanager
def open_bytes(path: Path, *, unpack: bool = True) -> Iterator[BinaryIO]:
    """A file, or standard input for `-`, unpacked if it is gzip data. Failures are `DataError`."""
    try:
        # Standard input is copied, so that closing the stream leaves it open.
        with (
            io.BufferedReader(io.BytesIO(sys.stdin.buffer.read(MAX_RECORD_BYTES + 1)))
            if str(path) == "-"
            else open_counted(path)
        ) as stream:
            is_gzip = unpack and stream.peek().startswith(b"\x1f\x8b")
            yield igzip.open(stream, "rb") if is_gzip else stream
    except READ_ERRORS as error:
        raise DataError(f"cut short or not gzip data ({error}); copy the file again") from None
    except FileNotFoundError:
        raise DataError("no such file; check the path") from None
    except IsADirectoryError:
        raise DataError("this is a folder; name a file in it") from None
    except OSError as error:
        raise DataError(f"cannot be read ({error.strerror}); check the path and rights") from None


@contextmanager
def open_text(path: Path) -> Iterator[TextIO]:
    """A file of any size, gzipped or not, as text with `\\n` for line ends."""
    import chardet  # It takes 18 ms to import, and most questions read no file.

    with open_bytes(path) as stream:
        data = io.BufferedReader(stream, _BUFFER_BYTES)  # type: ignore[type-var]
        found = chardet.detect(
            data.peek(), max_bytes=_BUFFER_BYTES, include_encodings=_ENCODINGS, compat_names=False
        )["encoding"]
        if found is None:
            raise DataError(f"not text in UTF-8, UTF-16 or Windows-1252; {_RESAVE}")
        if found == "cp1252":
            notice(f"{path}: not UTF-8, so read as Windows-1252; if accents look wrong, {_RESAVE}")
        try:
            yield io.TextIOWrapper(data, "utf-8" if found == "ascii" else found)
        except UnicodeDecodeError as error:
            before = error.object[max(error.start - 30, 0) : error.start].decode(errors="ignore")
            raise DataError(
                f"the text after {before!r} is not {error.encoding}; {_RESAVE}"
            ) from None


def read_text(path: Path) -> str:
    """All of a small file. Errors name the file."""
    with naming(path):
        return whole_text(path)


def whole_text(path: Path) -> str:
    """`read_text` for a caller that names the file itself."""
    with open_text(path) as stream:
        text = stream.read(MAX_RECORD_BYTES + 1)
    if len(text) > MAX_RECORD_BYTES:
        raise DataError(f"larger than {_LIMIT}; check that this is the right file")
    return text


@contextmanager
def open_lines(path: Path) -> Iterator[Iterator[str]]:
    """The lines of a file of any size, with their line ends."""

    def lines(stream: TextIO) -> Iterator[str]:
        for number, line in enumerate(iter(partial(stream.readline, MAX_RECORD_BYTES + 1), ""), 1):
            if len(line) > MAX_RECORD_BYTES:
                raise DataError(f"line {number}: longer than {_LIMIT}; split the record")
            yield line

    with open_text(path) as stream:
        yield lines(stream)


def ending(path: Path) -> str:
    """`.csv` for `a.csv` and for `a.CSV.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def separators_of(path: Path) -> str:
    """The separators that a file's ending allows, the likeliest first."""
    return _SEPARATORS_BY_ENDING.get(ending(path), SEPARATORS)


@contextmanager
def open_table(path: Path, fit: HeaderFit, separators: str | None = None) -> Iterator[Table]:
    """A workbook or a text file as a table. Its header is the first row that fits best."""
    if ending(path) in WORKBOOKS:
        yield _workbook_table(path, fit)
    else:
        with open_lines(path) as lines:
            yield text_table(lines, fit, separators or separators_of(path))


def text_table(lines: Iterable[str], fit: HeaderFit, separators: str) -> Table:
    """Lines, with their line ends, as a table. The header settles which separator is used."""
    lines = iter(lines)
    start = list(islice(lines, HEADER_LINES))
    if start and re.fullmatch(r'"?sep=.?"?\s*', start[0]):  # This line is a hint for Excel.
        start[0] = "\n"
    readings = {
        separator: [split_line(line[:_LONGEST_HEADER], separator) for line in start]
        for separator in separators
    }
    headers = {separator: _best_header(rows, fit) for separator, rows in readings.items()}

    def merit(separator: str) -> tuple[int, ...]:
        rows, (place, fitness) = readings[separator], headers[separator]
        if fitness:
            return fitness, -place, len(rows[place])
        return 0, sum(len(cells) > 1 for cells in rows)

    separator = max(separators, key=merit)
    rows, (place, fitness) = readings[separator], headers[separator]
    if all(len(cells) == 1 for cells in ([rows[place]] if fitness else rows)):
        separator = ""
    if not fitness:
        return Table([], None, split_rows(chain(start, lines), separator), separator)
    titles = [(number, cells) for number, cells in enumerate(rows[:place], 1) if any(cells)]
    body = split_rows(chain(start[place + 1 :], lines), separator, place + 2)
    return Table(titles, (place + 1, rows[place]), body, separator)


def _workbook_table(path: Path, fit: HeaderFit) -> Table:
    with open_bytes(path) as stream:
        sheets = read_sheets(stream) or {"": []}
    headers = {name: _best_header([row for _, row in sheets[name]], fit) for name in sheets}
    name = max(sheets, key=lambda name: headers[name][1])
    if len(sheets) > 1:
        notice(f"{path}: only the sheet {name!r} is read; for another, save it as its own file")
    rows, (place, fitness) = sheets[name], headers[name]
    if not fitness:
        return Table([], None, iter(rows), "")
    return Table(rows[:place], rows[place], iter(rows[place + 1 :]), "")


def _best_header(rows: Sequence[list[str]], fit: HeaderFit) -> tuple[int, int]:
    """The place of the first row that fits best, and its fit, which is 0 if none can be it."""
    fits = [fit(cells) if any(cells) else 0 for cells in rows[:HEADER_LINES]] or [0]
    return fits.index(max(fits)), max(fits)


def split_rows(lines: Iterable[str], separator: str, start: int = 1) -> Iterator[Row]:
    """The rows that are not empty, with cells stripped. `start` numbers the first line.

    With an empty `separator`, each row has one cell.
    """
    last_line = ""

    def remembered() -> Iterator[str]:
        nonlocal last_line
        for line in lines:
            last_line = line
            yield line
        last_line = ""

    separator = separator or "\0"
    csv.field_size_limit(MAX_RECORD_BYTES)
    reader = csv.reader(remembered(), delimiter=separator, strict=True, skipinitialspace=True)
    while True:
        number = start + reader.line_num
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            if "field limit" in str(error):
                raise DataError(
                    f"line {number}: a cell is longer than {_LIMIT}; split the record"
                ) from None
            if not last_line or start + reader.line_num > number + 1:
                raise DataError(
                    f"line {number}: a quote is never closed; close it, "
                    "or copy the file again if it was cut short"
                ) from None
            cells = split_line(last_line, separator)
        if separator == "\t" and start + reader.line_num > number + 1:
            # TSV is often written without quoting, where two stray quotes would join whole rows.
            tabs = len(cells) - 1
            if any("\n" in cell and cell.count("\t") >= tabs > 0 for cell in cells):
                raise DataError(f"line {number}: a quote is not closed in its row; close it")
        cells = [cell.strip() for cell in cells]
        if any(cells):
            yield number, cells


def split_line(line: str, separator: str) -> list[str]:
    """One line's cells. Quotes around part of a cell, as in `"a" AND "b"`, belong to its text."""
    mark = re.escape(separator)
    cells = re.findall(
        rf"(?: *+{QUOTED_CELL} *+|([^{mark}]*+)){mark}", line.strip("\n") + separator
    )
    return [(quoted.replace('""', '"') or bare).strip() for quoted, bare in cells]


def heading(cell: str) -> str:
    """A column's name without regard to case, spacing and punctuation."""
    return " ".join(re.findall(r"[^\W_]+", cell.casefold())) or cell.strip()
