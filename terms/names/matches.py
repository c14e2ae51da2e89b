"""The mentions that make a document count for a query.

Symbols are found by the code that tags them for the index, and names are weighed as a search weighs
them. So a document has mentions here exactly if it counts.
"""

import re
from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import chain
from typing import NamedTuple

from litrank.base.fields import FIELDS
from litrank.ingesting.corpus.document import Document, blocks_of
from litrank.terms.names.queries import ENOUGH, AllOf, AnyOf, Form, Phrase, Query, Symbol, Thing
from litrank.terms.text.symbols import DEFINED, SymbolPlace, symbol_places, symbol_tags
from litrank.terms.text.tokens import fold, lowered, origins


class Match(NamedTuple):
    field: str
    start: int
    """In the field's text, which has a NUL between its blocks."""
    end: int

    def holds(self, other: "Match") -> bool:
        return self.field == other.field and self.start <= other.start and other.end <= self.end


class _Forms(NamedTuple):
    """A thing's forms, each with the position of its name."""

    by_word: dict[bytes, list[tuple[int, Form]]]
    """Phrases, by a word that they need. Most are absent, and so are never searched for."""
    others: list[tuple[int, Form]]


class Matcher:
    """Some fields of a document. What is slow to work out waits until a query needs it."""

    def __init__(self, document: Document, fields: Sequence[str]) -> None:
        texts = {field: "\0".join(blocks_of(document, field)) for field in FIELDS}
        self.texts = {field: texts[field] for field in fields if texts[field]}
        self._folded = {field: fold([text]) for field, text in texts.items()}
        self._tokens = {field: lowered(self._folded[field]) for field in self.texts}
        self._words = set(b" ".join(self._tokens.values()).replace(b"\0", b" ").split())
        self._origins: dict[str, Sequence[int]] = {}

    def matches(self, query: Query) -> list[Match]:
        """None at all for a document that does not count."""
        found, places = self._matches(query), self._origins
        for field in {each.field for each in found}.difference(places):
            places[field] = origins(self.texts[field])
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
        by_word, others = _forms_of(thing)
        matches: set[Match] = set()
        weights: dict[int, int] = {}
        for name, form in chain(others, *map(by_word.__getitem__, self._words & by_word.keys())):
            if places := self._of_form(form):
                weights[name] = max(weights.get(name, 0), form.weight)
                matches.update(places)
        return matches if sum(weights.values()) >= ENOUGH else set()

    def _of_form(self, form: Form) -> list[Match]:
        if isinstance(form, Phrase):
            spans = self._occurrences(form.text)
            longer = [each for text in form.outside if spans for each in self._occurrences(text)]
            matches = [span for span in spans if not any(each.holds(span) for each in longer)]
            return self._with_signs(matches, form.signs) if matches and form.signs else matches
        assert isinstance(form, Symbol)
        if f" {form.key}:".encode() not in self._tags:
            return []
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

    def _occurrences(self, phrase: str) -> list[Match]:
        """They may overlap, as `very very` does in `very very very`."""
        matches: list[Match] = []
        if _whole_words(phrase) <= self._words:
            search = _pattern(phrase).search
            for field, tokens in self._tokens.items():
                at = 0
                while found := search(tokens, at):
                    matches.append(Match(field, *found.span()))
                    at = found.start() + 1
        return matches

    @cached_property
    def _tags(self) -> bytes:
        """They tell whether a symbol is there, several times sooner than its places do."""
        return symbol_tags([[self._folded[field]] for field in FIELDS])[0]

    @cached_property
    def _symbols(self) -> dict[str, list[SymbolPlace]]:
        by_key: dict[str, list[SymbolPlace]] = {}
        for place in symbol_places(self._folded):
            if place.field in self.texts:
                by_key.setdefault(place.key, []).append(place)
        return by_key


@lru_cache(maxsize=1 << 10)
def _forms_of(thing: Thing) -> _Forms:
    forms = _Forms({}, [])
    for position, name in enumerate(thing.names):
        for form in name.forms:
            if isinstance(form, Phrase) and (words := _whole_words(form.text)):
                forms.by_word.setdefault(max(words, key=len), []).append((position, form))
            else:
                forms.others.append((position, form))
    return forms


@lru_cache(maxsize=1 << 14)
def _whole_words(phrase: str) -> frozenset[bytes]:
    return frozenset(word for word in phrase.encode().split() if not word.endswith(b"*"))


@lru_cache(maxsize=1 << 12)
def _pattern(phrase: str) -> re.Pattern[bytes]:
    first, *others = phrase.removesuffix("*").split()
    ending = r"[^ \0]*" if phrase.endswith("*") else r"(?![^ \0])"
    # The word comes before the test that it starts a token, since `re` then skips ahead to it.
    return re.compile((" +".join([rf"{first}(?<![^ \0]{first})", *others]) + ending).encode())
