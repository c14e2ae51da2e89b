"""Which columns of a corpus or an export hold which parts of a paper."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from litrank.base.errors import DataError, abridged
from litrank.base.tables import heading
from litrank.base.written_dates import DateOrder
from litrank.ingesting.readers.exports import TEXT_PARTS, Export, column_key, recognise

Header = tuple[str, ...]
RawRecord = tuple[int, Header, Sequence[Any]]
"""What the reader of each format yields: a line number, the headings and their values."""

DATE_PARTS = ("date", "year", "month", "day", "citation", "entered")


@dataclass(frozen=True)
class CorpusLayout:
    """What the user says of a corpus. Whatever is not said is found by its usual heading."""

    id_column: str | None = None
    date_column: str | None = None
    title_column: str | None = None
    text_columns: tuple[str, ...] = ()
    date_order: DateOrder | None = None
    pmids: bool = False


@dataclass(frozen=True)
class Columns:
    """The places of each part of a paper among a record's values."""

    export: Export
    places: Mapping[str, Sequence[int]]
    pmid_where: Sequence[tuple[int, str, int]]
    """If the value at the first place starts with the text, the other place holds the PMID."""
    nested: Sequence[tuple[int, Sequence[str]]]
    """A place and the keys that lead into its value. Each takes a new place after the header's."""
    ids_are_pmids: bool

    def of(self, *parts: str) -> list[int]:
        return [place for part in parts for place in self.places.get(part, ())]

    @property
    def used(self) -> set[int]:
        return set(self.of(*self.places))

    @property
    def has_text(self) -> bool:
        return bool(self.of(*TEXT_PARTS))


def find_columns(
    header: Sequence[str], layout: CorpusLayout, export: Export | None = None
) -> Columns:
    """The columns of `export`, or else of the source that the header points to."""
    headings: dict[str, list[int]] = {}
    for place, name in enumerate(header):
        headings.setdefault(column_key(name), []).append(place)
    export = export or recognise(set(map(heading, header)))
    nested: list[tuple[int, Sequence[str]]] = []

    def find(name: str) -> list[int]:
        if found := headings.get(column_key(name)):
            return found
        outer, *keys = name.split(".")
        if keys and outer in header:
            nested.append((header.index(outer), keys))
            return [len(header) + len(nested) - 1]
        return []

    def find_all(names: Sequence[str]) -> list[int]:
        return list(dict.fromkeys(place for name in names for place in find(name)))

    def find_named(name: str) -> list[int]:
        return [header.index(name)] if name in header else find(name)

    places = {part: find_all(names) for part, names in export.headings.items()}
    vague = [*places.get("month", ()), *places.get("entered", ())]
    places["date"] = [place for place in places["date"] if place not in vague]
    if find("date_precision"):  # A line of litrank's own corpus files.
        places["part"] = find("part")
    if layout.id_column:
        places["id"] = find_named(layout.id_column)
    if layout.date_column:
        places |= {part: [] for part in DATE_PARTS} | {"date": find_named(layout.date_column)}
    if layout.title_column:
        places["title"] = find_named(layout.title_column)
    if layout.text_columns:
        texts = [place for name in layout.text_columns for place in find_named(name)]
        places |= {"text": texts, "inverted_text": [], "body": []}
    places["text"] = [place for place in places["text"] if place not in places["title"][:1]]
    pmid_where = [
        (test, start.casefold(), place)
        for test_name, start, name in export.pmid_where
        for test in find(test_name)
        for place in find(name)
    ]
    says_pmids = export.is_known or bool(places.get("pmid"))
    ids_are_pmids = layout.pmids and (layout.id_column is not None or not says_pmids)
    return Columns(export, places, pmid_where, nested, ids_are_pmids)


def check_columns(header: Sequence[str], layout: CorpusLayout) -> None:
    """Refuse a file that has no text, or that lacks a column which the user named."""
    headings = set(map(column_key, header))
    for option, name in [
        ("`id_column=`", layout.id_column),
        ("`date_column=`", layout.date_column),
        ("`title_column=`", layout.title_column),
        *(("`text_columns=`", name) for name in layout.text_columns),
    ]:
        if name and column_key(name) not in headings and name.partition(".")[0] not in header:
            raise _no_column(name, option, header)
    columns = find_columns(header, layout)
    if columns.ids_are_pmids and not columns.of("id"):
        raise _no_column("pmid", "`id_column=`", header)
    if not columns.has_text:
        raise _no_column("text", "`text_columns=`", header)


def _no_column(name: str, option: str, header: Sequence[str]) -> DataError:
    return DataError(
        f"no column {name!r} among {abridged(header, 12, quoted=True)}; name one with {option}"
    )
