"""A user's own corpus, or an export from a database, as documents."""

import re
from collections.abc import Callable, Iterator
from functools import lru_cache, partial
from pathlib import Path

from litrank.base.errors import DataError, abridged, notice
from litrank.base.tables import WORKBOOKS, ending, heading, open_bytes
from litrank.ingesting.corpus.document import Document
from litrank.ingesting.readers.corpus_columns import (
    DATE_PARTS,
    CorpusLayout,
    Header,
    RawRecord,
    check_columns,
    find_columns,
)
from litrank.ingesting.readers.corpus_dates import DateReader
from litrank.ingesting.readers.corpus_documents import Maker, document_maker
from litrank.ingesting.readers.corpus_values import first_string
from litrank.ingesting.readers.endnote_xml import read_endnote_xml
from litrank.ingesting.readers.exports import Export, recognise
from litrank.ingesting.readers.json_corpus import read_json_lines, read_json_page
from litrank.ingesting.readers.table_corpus import header_among, is_workbook_of_papers, read_table
from litrank.ingesting.readers.tagged_corpus import format_of, read_tagged
from litrank.ingesting.readers.unread_formats import refuse_unread_format

_JSON_LINES = (".jsonl", ".ndjson")
_TABLES = (".csv", ".tsv", *WORKBOOKS)
_TAGGED = (".ris", ".nbib", ".ciw")
SUFFIXES = (*_JSON_LINES, *_TABLES, *_TAGGED)
# OpenAlex's snapshot has files such as part_000.gz, with no other ending.
_VAGUE_ENDINGS = (".txt", ".json", ".tab", "")
_START_BYTES = 1 << 16
# A JSONL file with its text under another key should not be read to its end to say so.
_LINES_TO_SHOW_TEXT = 10_000
_ODD_VALUES = {
    "PMID": "is not a PMID, so such records are not matched by it",
    "date": "is not a date with a four-digit year, so such dates are passed over",
}


def is_corpus(path: Path) -> bool:
    """Whether to read a file that is met in a folder. Most workbooks hold other things."""
    if ending(path) in WORKBOOKS:
        return is_workbook_of_papers(path)
    return ending(path) in SUFFIXES or is_export(path)


def vague_start(path: Path) -> str:
    """How a file starts, if its ending says nothing of its format, as that of `savedrecs.txt`."""
    # PMC keeps a .txt and a .json file beside each of its millions of articles.
    if ending(path) not in _VAGUE_ENDINGS or re.match(r"PMC[0-9]", path.name):
        return ""
    try:
        return start_of(path)
    except DataError:
        return ""


def is_export(path: Path) -> bool:
    """Whether a file whose ending says nothing is a known export."""
    if not (start := vague_start(path)):
        return False
    if _is_json(start):
        return recognise({heading(key) for key in re.findall(r'"(\w+)" ?:', start)}).is_known
    if format_of(start):
        return True
    return recognise(set(map(heading, header_among(start.splitlines(keepends=True))))).is_known


def read_corpus(path: Path, layout: CorpusLayout) -> Iterator[Document]:
    """The file's documents, streamed. A `DataError` names the line and cause, not the file."""
    records, export = _reader(path, layout)
    if export:  # A tagged file has no columns to name.
        layout = CorpusLayout(date_order=layout.date_order)
    names: dict[str, None] = {}
    odd: dict[str, str] = {}

    @lru_cache(maxsize=1024)
    def date_places(header: Header) -> list[int]:
        places = find_columns(header, layout, export).of("date", "year", "month", "entered")
        return [place for place in places if place < len(header)]

    def all_dates() -> Iterator[str]:
        for _, header, values in records():
            yield from (first_string(values[place]) for place in date_places(header))

    # Each record of a JSONL file may have its own keys.
    @lru_cache(maxsize=1024)
    def maker(header: Header) -> Maker:
        names.update(dict.fromkeys(header))
        source = export or recognise(set(map(heading, names)))
        return document_maker(find_columns(header, layout, source), len(header), dates, odd)

    dates = DateReader(layout.date_order, all_dates)
    number = 0
    for number, header, values in records():
        try:
            document = maker(header)(values)
        except (DataError, ValueError) as error:
            # The second pass over the dates may have met a fault in another line.
            where = "" if str(error).startswith("line ") else f"line {number}: "
            raise DataError(f"{where}{error}") from None
        if (
            number == _LINES_TO_SHOW_TEXT
            and not find_columns(tuple(names), layout, export).has_text
        ):
            check_columns(tuple(names), layout)
        if document is not None:
            yield document
    if not number:
        raise DataError("there are no records; check that the export finished")
    if not export:
        check_columns(tuple(names), layout)
        _notice_unread(path, tuple(names), layout)
    for kind, text in odd.items():
        notice(f"{path}: {text[:40]!r} {_ODD_VALUES[kind]}")


def _reader(
    path: Path, layout: CorpusLayout
) -> tuple[Callable[[], Iterator[RawRecord]], Export | None]:
    """A function that reads the file's records, and its source if the format implies one."""
    if ending(path) in _JSON_LINES:
        return partial(read_json_lines, path), None
    if ending(path) in _TABLES:
        return partial(read_table, path, layout), None
    if ending(path) == ".xml":
        return partial(read_endnote_xml, path), None
    start = start_of(path)
    if _is_json(start):
        is_lines = re.search(r"\}\s*\n\{", start) or not ending(path)
        return partial(read_json_lines if is_lines else read_json_page, path), None
    if form := format_of(start):
        return partial(read_tagged, path, form), form.export
    if ending(path) in _TAGGED and start.strip():
        refuse_unread_format(path, start)
        raise DataError("no record in RIS, PubMed or Web of Science format; export it again")
    return partial(read_table, path, layout), None


def start_of(path: Path) -> str:
    """The ASCII characters that a file starts with, which are enough to tell its format."""
    if path.is_fifo():  # Opening it could wait for ever.
        return ""
    with open_bytes(path) as stream:
        start = stream.read(_START_BYTES)
    return start.decode("ascii", "ignore").replace("\0", "").replace("\r", "\n")


def _is_json(start: str) -> bool:
    return re.match(r'\s*(?:\[\s*)?\{\s*"', start) is not None


def _notice_unread(path: Path, header: Header, layout: CorpusLayout) -> None:
    columns = find_columns(header, layout)
    used = columns.used | {place for place, _ in columns.nested}
    unread = abridged((name for at, name in enumerate(header) if at not in used), 12, quoted=True)
    if unread and not columns.of(*DATE_PARTS):
        notice(f"{path}: read as undated; if one of {unread} is the date, give `date_column=`")
    if columns.of("text", "inverted_text", "body") or layout.text_columns:
        return
    if columns.export.is_known:
        notice(f"{path}: this export has no abstracts, so only its titles are searched")
    elif unread:
        notice(f"{path}: only titles are read; if one of {unread} is text, give `text_columns=`")
