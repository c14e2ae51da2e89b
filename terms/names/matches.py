"""The mentions that make a document count for a query.

Symbols are found by the code that tags them for the index, and names are weighed as a search weighs
them. So a document has mentions here exactly if it counts.
"""

import re
from collections.abc import Iterator, Sequence
from functools import cached_property, lru_cache
from typing import NamedTuple

from litrank.base.fields import FIELDS
from litrank.ingesting.corpus.document import Document, blocks_of
from litrank.terms.names.queries import ENOUGH, AllOf, AnyOf, Form, Phrase, Query, Symbol, Thing
from litrank.terms.text.symbols import DEFINED, SymbolPlace, symbol_places
from litrank.terms.text.tokens import fold, lowered, origins

Span = tuple[int, int]


class Match(NamedTuple):
    field: str
    start: int
    """In the field's text, which has a NUL between its blocks."""
    end: int


class Reading:
    """Some fields of a document. What is slow to work out waits until a query needs it."""

    def __init__(self, document: Document, fields: Sequence[str]) -> None:
        texts = {field: "\0".join(blocks_of(document, field)) for field in FIELDS}
        self.texts = {field: texts[field] for field in fields if texts[field]}
        self._folded = {field: fold([text]) for field, text in texts.items()}
        self._tokens = {field: lowered(self._folded[field]) for field in self.texts}

    def matches(self, query: Query) -> list[Match]:
        """None at all for a document that does not count."""
        found = self._matches(query)
        places = {field: origins(self.texts[field]) for field in {each.field for each in found}}
        return [
            Match(field, places[field][start], places[field][end - 1] + 1)
            for field, start, end in found
        ]

    def _matches(self, query: Query) -> set[Match]:
        """Their places are those in the folded text."""
        match query:
            case Thing():
                return self._of_thing(query)
            case AnyOf():
                return set().union(*map(self._matches, query.choices))
            case AllOf():
                parts = list(map(self._matches, query.required))
                is_met = all(parts) and not any(map(self._matches, query.excluded))
                return set().union(*parts) if is_met else set()

    def _of_thing(self, thing: Thing) -> set[Match]:
        matches: set[Match] = set()
        total = 0
        for name in thing.names:
            found = {form: places for form in name.forms if (places := self._of_form(form))}
            total += max((form.weight for form in found), default=0)
            matches.update(*found.values())
        return matches if total >= ENOUGH else set()

    def _of_form(self, form: Form) -> list[Match]:
        if isinstance(form, Phrase):
            matches = [
                Match(field, *span)
                for field, tokens in self._tokens.items()
                for span in _outside(form, tokens)
            ]
            return self._with_signs(matches, form.signs) if matches and form.signs else matches
        assert isinstance(form, Symbol)
        places = self._symbols.get(form.key, [])
        found = [place for place in places if place.use in form.uses]
        if found and form.uses == DEFINED:  # A definition holds for the whole document.
            found += self._symbols.get(form.key.partition("=")[0], [])
        return [Match(place.field, place.start, place.end) for place in found]

    def _with_signs(self, matches: list[Match], keys: tuple[str, ...]) -> list[Match]:
        """The index asks only that the document has the signs. Those that hold one are marked."""
        if not all(key in self._symbols for key in keys):
            return []
        signed = [
            Match(field, start, max(end, sign.end))
            for field, start, end in matches
            for sign in self._symbols[keys[-1]]
            if sign.field == field and start < sign.start <= end + 1
        ]
        return signed or matches

    @cached_property
    def _symbols(self) -> dict[str, list[SymbolPlace]]:
        by_key: dict[str, list[SymbolPlace]] = {}
        for place in symbol_places(self._folded):
            if place.field in self.texts:
                by_key.setdefault(place.key, []).append(place)
        return by_key


def _outside(phrase: Phrase, tokens: bytes) -> list[Span]:
    spans = list(_occurrences(phrase.text, tokens))
    longer = [span for text in phrase.outside if spans for span in _occurrences(text, tokens)]
    return [(a, z) for a, z in spans if not any(start <= a and z <= end for start, end in longer)]


def _occurrences(phrase: str, tokens: bytes) -> Iterator[Span]:
    """They may overlap, as `very very` does in `very very very`."""
    if _longest_word(phrase) in tokens:  # Most phrases are absent, and need no pattern.
        search, at = _pattern(phrase).search, 0
        while found := search(tokens, at):
            yield found.span()
            at = found.start() + 1


@lru_cache(maxsize=1 << 14)
def _longest_word(phrase: str) -> bytes:
    return max(phrase.removesuffix("*").split(), key=len).encode()


@lru_cache(maxsize=1 << 12)
def _pattern(phrase: str) -> re.Pattern[bytes]:
    first, *others = phrase.removesuffix("*").split()
    ending = r"[^ \0]*" if phrase.endswith("*") else r"(?![^ \0])"
    # The word comes before the test that it starts a token, since `re` then skips ahead to it.
    return re.compile((" +".join([rf"{first}(?<![^ \0]{first})", *others]) + ending).encode())
