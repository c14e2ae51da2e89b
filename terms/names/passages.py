"""The sentences of a document in which queries match, with the matches marked."""

from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from litrank.ingesting.corpus.document import Document
from litrank.terms.names.matches import Matcher
from litrank.terms.names.queries import Query
from litrank.terms.text.sentences import sentence_spans

_MOST_SENTENCES = 3
_CONTEXT_CHARACTERS = 300


class Piece(NamedTuple):
    text: str
    query: int | None = None
    """The position of the query that this text matches, if any."""


BETWEEN_SENTENCES = Piece(" … ")


class Mark(NamedTuple):
    start: int
    end: int
    query: int


class Sentence(NamedTuple):
    field: str
    text: str
    marks: list[Mark]
    """In order, and the longest first."""

    @property
    def queries(self) -> set[int]:
        return {mark.query for mark in self.marks}

    def pieces(self) -> list[Piece]:
        text, at = self.text, max(0, self.marks[0].start - _CONTEXT_CHARACTERS)
        pieces = []
        for mark in self.marks:  # Of overlapping marks, the later has only what is left.
            first, last = max(at, mark.start), max(at, mark.end)
            pieces += [Piece(text[at:first]), Piece(text[first:last], mark.query)]
            at = last
        return [*pieces, Piece(text[at : at + _CONTEXT_CHARACTERS])]


def marked_sentences(
    document: Document, queries: Sequence[Query], fields: Sequence[str]
) -> list[Sentence]:
    """Those that hold a match, in order."""
    return list(_marked(document, queries, fields, 1))


def shared_sentences(
    document: Document, queries: Sequence[Query], fields: Sequence[str]
) -> list[Sentence]:
    """Those in which all the queries match."""
    marked = _marked(document, queries, fields, len(queries))
    return [sentence for sentence in marked if len(sentence.queries) == len(queries)]


def _marked(
    document: Document, queries: Sequence[Query], fields: Sequence[str], least: int
) -> Iterator[Sentence]:
    """The marked sentences of each field in which at least so many queries match."""
    matcher = Matcher(document, fields)
    marks: dict[str, list[Mark]] = {field: [] for field in matcher.texts}
    for number, query in enumerate(queries):
        for field, start, end in matcher.matches(query):
            marks[field].append(Mark(start, end, number))
    for field, own in marks.items():
        if len({mark.query for mark in own}) >= least:
            yield from split_marked(field, matcher.texts[field], own)


def as_line(pieces: Iterable[Piece]) -> str:
    """A passage on one line, with each match between double asterisks."""
    texts = (text if query is None or not text else f"**{text}**" for text, query in pieces)
    return " ".join("".join(texts).split())


def passage(sentences: Sequence[Sentence], queries: int) -> list[Piece]:
    """The sentences in which all the queries match or, failing that, the first for each."""
    chosen = [sentence for sentence in sentences if len(sentence.queries) == queries]
    if not chosen:
        for sentence in sentences:
            if sentence.queries.difference(*(each.queries for each in chosen)):
                chosen.append(sentence)
    shown = chosen[:_MOST_SENTENCES]
    return [piece for each in shown for piece in (BETWEEN_SENTENCES, *each.pieces())][1:]


def split_marked(field: str, text: str, marks: list[Mark]) -> Iterator[Sentence]:
    """A match such as `St. John` is never cut."""
    waiting = sorted(marks, key=lambda mark: (mark.start, -mark.end, mark.query), reverse=True)
    own: list[Mark] = []
    for start, end in sentence_spans(text):
        if not own:
            if not waiting:
                return
            first = start
        while waiting and waiting[-1].start < end:
            mark = waiting.pop()
            own.append(Mark(mark.start - first, mark.end - first, mark.query))
        if own and max(mark.end for mark in own) <= end - first:
            yield Sentence(field, text[first:end], own)
            own = []
