"""MeSH: NLM's XML (desc2026.xml, supp2026.xml), or the diseases and drugs as downloaded."""

from collections.abc import Iterable
from itertools import chain

from litrank.ingesting.download.headings import Heading, from_json, is_saved
from litrank.terms.files.entries import Entry


def read_mesh(start: str, rest: Iterable[str]) -> list[Entry]:
    chunks = chain([start], rest)
    if is_saved(start):
        return list(map(_entry, from_json("".join(chunks))))
    from litrank.ingesting.download import mesh_records  # It needs lxml, which is slow to import.

    records = mesh_records.records_in(map(str.encode, chunks))
    return [_entry(mesh_records.heading_of(record)) for record in records]


def _entry(heading: Heading) -> Entry:
    return Entry(
        heading.name,
        heading.name,
        heading.id,
        heading.aliases,
        other_ids=heading.other_ids,
        narrower=heading.narrower,
        trade_names=heading.trade_names,
        kind_of=heading.kind_of,
    )
