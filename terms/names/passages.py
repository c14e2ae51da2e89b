"""The sentences of a document in which queries match, with the matches marked."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain
from typing import NamedTuple

from litrank.ingesting.corpus.document import Document, blocks_of
from litrank.terms.names.matches import Block, Match, Matcher
from litrank.terms.names.queries import Query

_SENTENCE_END = re.compile(r"[.?!](\s+)(?=[A-Z(\[])")
_MOST_SENTENCES = 3
_CONTEXT_CHARACTERS = 300


class Piece(NamedTuple):
    text: str
    query: int | None = None
    """The position of the query that this text matches, if any."""


BETWEEN_SENTENCES = Piece(" … ")


class _Sentence(NamedTuple):
    block: str
    start: int
    end: int
    matches: list[Match]

    @property
    def queries(self) -> set[int]:
        return {match.query for match in self.matches}

    def pieces(self) -> list[Piece]:
        block, at = self.block, max(self.start, self.matches[0].start - _CONTEXT_CHARACTERS)
        pieces = []
        for match in self.matches:  # Of overlapping matches, the later marks only what is left.
            first, last = max(at, match.start), max(at, match.end)
            pieces += [Piece(block[at:first]), Piece(block[first:last], match.query)]
            at = last
        return [*pieces, Piece(block[at : min(self.end, at + _CONTEXT_CHARACTERS)])]


class Passages:
    """Finds some queries in the fields of one document after another."""

    def __init__(self, queries: Sequence[Query], fields: Sequence[str]) -> None:
        self._matchers = [Matcher(query, number) for number, query in enumerate(queries)]
        self._fields = fields

    def of(self, document: Document) -> list[Piece]:
        """The sentences in which all queries match or, failing that, the first for each."""
        together: list[_Sentence] = []
        firsts: list[_Sentence] = []
        seen: set[int] = set()
        for sentence in self._sentences(document, needs_all=False):
            queries = sentence.queries
            if len(queries) == len(self._matchers):
                together.append(sentence)
                if len(together) == _MOST_SENTENCES:
                    break
            elif not queries <= seen:
                firsts.append(sentence)
                seen |= queries
        chosen = together or firsts[:_MOST_SENTENCES]
        return [piece for each in chosen for piece in (BETWEEN_SENTENCES, *each.pieces())][1:]

    def has_all_in_a_sentence(self, document: Document) -> bool:
        sentences = self._sentences(document, needs_all=True)
        return any(len(sentence.queries) == len(self._matchers) for sentence in sentences)

    def _sentences(self, document: Document, *, needs_all: bool) -> Iterator[_Sentence]:
        """Those with a match. With `needs_all`, blocks that lack a query are passed over."""
        for field in self._fields:
            for text in blocks_of(document, field):
                block = Block(text)
                present = [matcher for matcher in self._matchers if matcher.may_be_in(block)]
                if present and not (needs_all and len(present) < len(self._matchers)):
                    matches = {match for matcher in present for match in matcher.find(block)}
                    yield from _split(text, sorted(matches, key=_longest_first))


def _longest_first(match: Match) -> tuple[int, int, int]:
    return match.start, -match.end, match.query


def _split(block: str, matches: list[Match]) -> Iterator[_Sentence]:
    """The sentences that hold the matches. A match such as `St. John` is never cut."""
    gaps = (found.span(1) for found in _SENTENCE_END.finditer(block))
    start = taken = passed = reach = 0
    for end, next_start in chain(gaps, [(len(block), len(block))]):
        while passed < len(matches) and matches[passed].start < end:
            reach = max(reach, matches[passed].end)
            passed += 1
        if reach <= end:
            if taken < passed:
                yield _Sentence(block, start, end, matches[taken:passed])
            if passed == len(matches):
                return
            start, taken = next_start, passed
