"""How the values of one record of a corpus or an export become a document."""

import hashlib
import re
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any

import msgspec

from litrank.base.errors import DataError
from litrank.ingesting.corpus.document import Document, parse_pmid
from litrank.ingesting.readers import corpus_values as read
from litrank.ingesting.readers.corpus_columns import Columns
from litrank.ingesting.readers.corpus_dates import DateReader
from litrank.ingesting.readers.markup import plain_text
from litrank.ingesting.readers.pubmed import MARK_OF_TYPE

Maker = Callable[[Sequence[Any]], Document | None]
_Filler = Callable[[Document, Any], None]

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
    make = _maker(columns, dates, odd)
    if not columns.nested:
        return make
    return lambda values: make(
        [*values[:width], *(read.dig(values[place], keys) for place, keys in columns.nested)]
    )


def _maker(columns: Columns, dates: DateReader, odd: dict[str, str]) -> Maker:
    is_export, ids_are_pmids = columns.export.is_known, columns.ids_are_pmids
    ids, titles, texts = columns.of("id"), columns.of("title"), columns.of("text")
    date_places = [] if is_export else columns.of("date", "year")
    fillers = [(place, fill) for part, fill in _fillers(columns, odd) for place in columns.of(part)]
    read_date, longest_missing = dates.strictly, read.LONGEST_MISSING

    # This runs for each of millions of records, so the commonest values take short cuts.
    def make(values: Sequence[Any]) -> Document | None:
        own_id, date, title, abstract = "", None, "", []
        for place in ids:
            own_id = values[place]
            if type(own_id) is not str or len(own_id) > 20 or not own_id.isalnum():
                own_id = read.identifier(own_id)
            if own_id:
                break
        for place in date_places:
            if date := read_date(str(values[place])):
                break
        for place in titles:
            title = values[place]
            if type(title) is not str or len(title) <= longest_missing:
                title = " ".join(read.blocks(title))
            elif "<" in title or "&" in title:
                title = plain_text(title)
            if title:
                break
        for place in texts:
            text = values[place]
            if type(text) is str and len(text) > longest_missing:
                abstract.append(plain_text(text) if "<" in text or "&" in text else text)
            elif text != "":
                abstract += read.blocks(text)
        if is_export:
            date = dates.of_export(columns, values, odd)
        document = Document(own_id, date, None, title, abstract)
        if ids_are_pmids:
            document.pmid = parse_pmid(own_id) or read.pmid(own_id) or _refuse_pmid(own_id)
        for place, fill in fillers:
            if value := values[place]:
                fill(document, value)
        if is_export:
            _finish_export(document, columns, values)
        if document.pmid:
            document.id = document.pmid
        elif own_id in read.MISSING:
            if not (title or document.abstract or document.body or document.doi or document.pmcid):
                return None
            document.id = _digest(document)
        return document

    return make


def _fillers(columns: Columns, odd: dict[str, str]) -> list[tuple[str, _Filler]]:
    """For each part of a paper, what to do with a value. Earlier values win over later ones."""
    export = columns.export
    labels = partial(read.labels, at_commas=export.comma_lists)

    def pmid(value: Any) -> str | None:
        if not (found := read.pmid(value)) and (text := read.first_string(value)):
            odd.setdefault("PMID", text)
        return found

    return [
        ("pmid", _filling("pmid", pmid)),
        ("pmcid", _filling("pmcid", read.pmcid)),
        ("doi", _filling("doi", read.doi)),
        ("links", _filling("pmid", read.noted_pmid)),
        ("links", _filling("pmcid", read.noted_pmcid)),
        ("links", _filling("doi", read.linked_doi)),
        ("inverted_text", _filling("abstract", read.uninverted)),
        ("body", _filling("body", read.blocks)),
        (
            "author",
            _filling(
                "author", partial(read.first_author, given_name_first=export.given_name_first)
            ),
        ),
        ("journal", _filling("journal", read.label)),
        ("keywords", _adding("keywords", labels)),
        ("mesh", _adding("mesh", labels)),
        ("types", _mark_types),
        ("part", _filling("part", lambda value: value if type(value) is int else 0)),
        *(
            (mark, _filling(mark, read.flag))
            for mark in ("review", "preprint", "retracted", "erratum")
        ),
    ]


def _filling(name: str, convert: Callable[[Any], object]) -> _Filler:
    def fill(document: Document, value: Any) -> None:
        if not getattr(document, name):
            setattr(document, name, convert(value))

    return fill


def _adding(name: str, convert: Callable[[Any], list[str]]) -> _Filler:
    def add(document: Document, value: Any) -> None:
        setattr(document, name, list(dict.fromkeys([*getattr(document, name), *convert(value)])))

    return add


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


def _digest(document: Document) -> str:
    """An id for a record that has none. It stays the same however the file is saved."""
    text = " ".join(" ".join([document.title, *document.abstract, *document.body]).split())
    parts = (text, document.date, document.author, document.journal, document.doi, document.pmcid)
    return hashlib.blake2b(msgspec.json.encode(parts), digest_size=8).hexdigest()
