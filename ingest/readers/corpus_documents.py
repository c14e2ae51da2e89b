"""How the values of one record of a corpus or an export become a document."""

import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import msgspec

from litrank.base.checksums import digest
from litrank.base.errors import DataError
from litrank.base.fields import KINDS
from litrank.ingesting.corpus.document import Document, ExportRecord, parse_pmid
from litrank.ingesting.readers import corpus_values as read
from litrank.ingesting.readers.corpus_columns import Columns
from litrank.ingesting.readers.corpus_dates import DateReader, in_year
from litrank.ingesting.readers.pubmed import MARK_OF_TYPE

Maker = Callable[[Sequence[Any]], Document | None]

# PubMed's publication types, and the words of other sources for the same things.
_MARKS_BY_TYPE = {str(name).casefold(): mark for name, mark in MARK_OF_TYPE.items()} | {
    **dict.fromkeys(("review-article", "systematic-review"), "review"),
    **dict.fromkeys(("retracted", "retraction", "retraction notice", "tombstone"), "retracted"),
    **dict.fromkeys(("erratum", "correction", "corrigendum"), "erratum"),
    "ppr": "preprint",
}
_PREPRINT_SERVERS = {"arxiv", "biorxiv", "medrxiv"}
_MARKED_TITLE = re.compile(
    r"(?P<retracted>retracted(?: article)?|retraction(?: note| notice)?(?: to)?)\s*:"
    r"|(?P<erratum>(?:(?:author |publisher )?correction(?: to)?\s*:|erratum\b|corrigendum\b))",
    re.IGNORECASE,
)


def document_maker(columns: Columns, width: int, dates: DateReader, odd: dict[str, str]) -> Maker:
    """A function from a record's values to its document, or to None if it says nothing of a paper.

    `width` is the number of headings. The first PMID and date that cannot be read go in `odd`.
    """
    is_export = columns.export.is_known
    new_document = partial(ExportRecord, export=columns.export.name) if is_export else Document
    ids, titles, texts, types = map(columns.of, ("id", "title", "text", "types"))
    date_places = [] if is_export else columns.of("date", "year")
    months, days = columns.of("month"), columns.of("day")
    readers = [
        (place, name, convert)
        for part, name, convert in _readers(columns, odd)
        for place in columns.of(part)
    ]
    lists = [(place, name) for name in ("keywords", "mesh") for place in columns.of(name)]

    def make(values: Sequence[Any]) -> Document | None:
        if columns.nested:
            values = [*values[:width], *(read.dig(values[at], keys) for at, keys in columns.nested)]
        own_id = next(filter(None, (read.identifier(values[at]) for at in ids)), "")
        date = next(filter(None, (dates.strictly(str(values[at])) for at in date_places)), None)
        title = next(filter(None, (" ".join(read.blocks(values[at])) for at in titles)), "")
        abstract = [block for at in texts for block in read.blocks(values[at])]
        if is_export:
            date = dates.of_export(columns, values, odd)
        elif months and date and len(date) == len("2004"):
            parts = ([read.first_string(values[at]) for at in each] for each in (months, days))
            date = in_year(date, *parts) or date
        document = new_document(own_id, date, None, title, abstract)
        if columns.ids_are_pmids:
            document.pmid = parse_pmid(own_id) or read.pmid(own_id) or _refuse_pmid(own_id)
        for place, name, convert in readers:
            if values[place] and not getattr(document, name):
                setattr(document, name, convert(values[place]))
        for place, name in lists:
            labels = read.labels(values[place] or "", at_commas=columns.export.comma_lists)
            setattr(document, name, list(dict.fromkeys([*getattr(document, name), *labels])) or ())
        for place in types:
            _mark_types(document, values[place])
        if is_export:
            _finish_export(document, columns, values)
        if document.pmid:
            document.id = document.pmid
        elif own_id in read.MISSING:
            if not (title or document.abstract or document.body or document.doi or document.pmcid):
                return None
            document.id = _made_up_id(document)
        return document

    return make


def _readers(columns: Columns, odd: dict[str, str]) -> list[tuple[str, str, Callable[[Any], Any]]]:
    """Each part of a paper, the attribute that it fills, and how. Earlier values win."""

    def pmid(value: Any) -> str | None:
        if not (found := read.pmid(value)) and (text := read.first_string(value)):
            odd.setdefault("PMID", text)
        return found

    author = partial(read.first_author, given_name_first=columns.export.given_name_first)
    return [
        ("pmid", "pmid", pmid),
        ("pmcid", "pmcid", read.pmcid),
        ("doi", "doi", read.doi),
        ("links", "pmid", read.noted_pmid),
        ("links", "pmcid", read.noted_pmcid),
        ("links", "doi", read.linked_doi),
        ("inverted_text", "abstract", read.uninverted),
        ("body", "body", read.blocks),
        ("author", "author", author),
        ("journal", "journal", read.label),
        ("part", "part", lambda value: value if type(value) is int else 0),
        *((mark, mark, read.flag) for mark in KINDS.values()),
    ]


def _mark_types(document: Document, value: Any) -> None:
    written = read.standard(";".join(read.strings(value))).casefold()
    types = {name.rstrip(".") for name in read.labels(written, at_commas=True)}
    for name in types & _MARKS_BY_TYPE.keys():
        setattr(document, _MARKS_BY_TYPE[name], True)
    # All the abstracts of a meeting often share one DOI, which would merge them into one paper.
    if not types.isdisjoint(("conference abstract", "meeting abstract")):
        document.doi = None
    # CORD-19 lists where it found a paper. WHO's list holds papers of every kind.
    if types & _PREPRINT_SERVERS and types <= _PREPRINT_SERVERS | {"who"}:
        document.preprint = True


def _finish_export(document: Document, columns: Columns, values: Sequence[Any]) -> None:
    for test, start, place in columns.pmid_where:
        if any(text.casefold().startswith(start) for text in read.strings(values[test])):
            document.pmid = document.pmid or read.pmid(values[place])
    abstract = map(read.without_copyright, dict.fromkeys(document.abstract))
    document.abstract = list(filter(None, abstract))
    # Many exports have no publication types, but publishers also say these things in the title.
    if (found := _MARKED_TITLE.match(document.title)) and found.lastgroup:
        setattr(document, found.lastgroup, True)
    if (document.journal or "").casefold().partition(" ")[0] in _PREPRINT_SERVERS:
        document.preprint = True


def _refuse_pmid(text: str) -> str:
    raise DataError(f"{text[:40]!r} is not a PMID; correct it, or leave out `pmids=True`")


def _made_up_id(document: Document) -> str:
    """An id for a record that has none. It stays the same however the file is saved."""
    text = " ".join(" ".join([document.title, *document.abstract, *document.body]).split())
    parts = (text, document.date, document.author, document.journal, document.doi, document.pmcid)
    return f"{digest(msgspec.json.encode(parts)):016x}"
