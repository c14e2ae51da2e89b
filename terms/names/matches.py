"""Where in a block of text a query's names are written."""

import re
from bisect import bisect_right
from collections.abc import Iterator
from functools import cached_property, lru_cache
from itertools import accumulate, starmap
from typing import NamedTuple

from litrank.terms.names.queries import Phrase, Query, Symbol, things
from litrank.terms.text.symbols import symbol_key, symbol_keys
from litrank.terms.text.tokens import fold, searchable, token_spans

_MOST_PARTS = 5
_TOKEN = re.compile("[^ ]+")
_BEYOND_ASCII = re.compile(r"[^\x01-\x7f][^ ]*")


class Match(NamedTuple):
    start: int
    end: int
    query: int


class Block:
    """A title or a paragraph. What is slow to work out waits until a query needs it."""

    def __init__(self, text: str) -> None:
        self.text = text
        self._folded = fold([text])
        self.tokens = searchable(self._folded).decode()
        """With one or more spaces between them."""

    @cached_property
    def symbols(self) -> set[bytes]:
        return symbol_keys(self._folded)

    def places_of_phrase(self, phrase: str) -> Iterator[tuple[int, int]]:
        if self.text.isascii() and len(self.tokens) == len(self.text):
            # Folding has moved nothing, so a place among the tokens is that place in the text.
            yield from _occurrences(phrase, self.tokens)
        elif _pattern(phrase).search(self.tokens):
            yield from starmap(self._traced.source, _occurrences(phrase, self._traced.tokens))

    def places_of_symbol(self, key: bytes) -> Iterator[tuple[int, int]]:
        """The shortest runs of tokens that write it, as IL-6, hTERT, c-kit and BRCA1/2 do."""
        text, (tokens, places) = key.decode(), self._each_token
        initial, opening, has_its_characters = text[0], text[:2], _in_order(text).match

        def may_write(first: int, size: int) -> bool:
            return bool(has_its_characters("".join(tokens[first : first + size])))

        near = [at for at, token in enumerate(tokens) if initial == token[0] or opening in token]
        firsts = sorted({max(0, at - back) for at in near for back in (0, 1)})
        firsts = [first for first in firsts if may_write(first, _MOST_PARTS)]
        taken: set[int] = set()
        for size in range(1, _MOST_PARTS + 1):
            for first in firsts:
                run = range(first, first + size)
                if run.stop <= len(tokens) and taken.isdisjoint(run) and may_write(first, size):
                    start, end = self._traced.source(places[first].start(), places[run[-1]].end())
                    if _writes(self.text[start:end], key):
                        taken.update(run)
                        yield start, end

    @cached_property
    def _each_token(self) -> tuple[list[str], list[re.Match[str]]]:
        tokens = self._traced.tokens
        return tokens.split(), list(_TOKEN.finditer(tokens))

    @cached_property
    def _traced(self) -> "_Traced":
        return _Traced(self.text)


class _Traced:
    """The tokens of a text, and where in the text each of their characters comes from.

    Runs of ASCII keep their length. Only the words between them are folded one by one.
    """

    def __init__(self, text: str) -> None:
        parts, self._sources = zip(*_parts(text), strict=True)
        self.tokens = "".join(parts)
        self._starts = [0, *accumulate(map(len, parts))]

    def source(self, start: int, end: int) -> tuple[int, int]:
        """Where in the text a stretch of the tokens starts and ends."""
        return self._source_of(start)[0], self._source_of(end - 1)[1]

    def _source_of(self, place: int) -> tuple[int, int]:
        """The start and end of the character or folded word that a place comes from."""
        part = bisect_right(self._starts, place) - 1
        start, end = self._sources[part]
        if end is None:
            start += place - self._starts[part]
        return start, end or start + 1


def _parts(text: str) -> Iterator[tuple[str, tuple[int, int | None]]]:
    """Tokens, with their start in the text. Those of a folded word also have its end."""
    at = 0
    for found in _BEYOND_ASCII.finditer(text):
        first = text.rfind(" ", 0, found.start()) + 1
        yield searchable(fold([text[at:first]])).decode(), (at, None)
        for token, start, end in token_spans(text[first : found.end()]):
            yield f"{token} ", (first + start, first + end)
        at = found.end()
    yield searchable(fold([text[at:]])).decode(), (at, None)


class Matcher:
    def __init__(self, query: Query, number: int) -> None:
        """`number` is what its matches give as their query."""
        forms = [form for thing in things(query) for name in thing.names for form in name.forms]
        phrases = {form.text for form in forms if isinstance(form, Phrase)}
        # A phrase is looked for only in a block that has its longest word.
        self._phrases = [(max(each.rstrip("*").split(), key=len), each) for each in phrases]
        self._symbols = {
            form.key.partition("=")[0].encode() for form in forms if isinstance(form, Symbol)
        }
        self._number = number

    def may_be_in(self, block: Block) -> bool:
        """A quick test, which is never false for a block with a match."""
        for word, _ in self._phrases:
            if word in block.tokens:
                return True
        return bool(self._symbols and self._symbols & block.symbols)

    def find(self, block: Block) -> Iterator[Match]:
        for word, phrase in self._phrases:
            if word in block.tokens:
                for start, end in block.places_of_phrase(phrase):
                    yield Match(start, end, self._number)
        for key in self._symbols and self._symbols & block.symbols:
            for start, end in block.places_of_symbol(key):
                yield Match(start, end, self._number)


def _occurrences(phrase: str, tokens: str) -> Iterator[tuple[int, int]]:
    """They may overlap, as `very very` does in `very very very`."""
    search, at = _pattern(phrase).search, 0
    while found := search(tokens, at):
        yield found.span()
        at = found.start() + 1


@lru_cache(maxsize=1 << 12)
def _pattern(phrase: str) -> re.Pattern[str]:
    first, *others = map(re.escape, phrase.removesuffix("*").split())
    ending = "[^ ]*" if phrase.endswith("*") else "(?![^ ])"
    # The word comes before the test that it starts a token, since `re` then skips ahead to it.
    return re.compile(" +".join([f"{first}(?<![^ ]{first})", *others]) + ending)


@lru_cache(maxsize=1 << 12)
def _in_order(characters: str) -> re.Pattern[str]:
    """Matches a text that has these characters in this order, with any others among them."""
    return re.compile("".join(f"[^{each}]*+{each}" for each in map(re.escape, characters)))


@lru_cache(maxsize=1 << 12)
def _writes(written: str, key: bytes) -> bool:
    if written.islower() and written.replace(" ", "").isalpha():
        return False
    folded = fold([written])
    return key in symbol_keys(folded) or (folded.istitle() and symbol_key(folded) == key)
