"""What Lucene is asked, for each form of a name."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import compress, groupby
from typing import Any, NamedTuple

import numpy as np

from litrank.base.fields import CONTENT_FIELDS
from litrank.indexing.lucene.packing import Lookup
from litrank.indexing.lucene.schema import SECTION_MARKS
from litrank.indexing.sets import Mask, Positions
from litrank.indexing.word_filter import Cells, Sought
from litrank.terms.names.queries import Form, Phrase, Symbol
from litrank.terms.text.symbols import PLAIN, tag_ending

_ANY_NUMBER = 1 << 30
_FEW_PHRASES, _FEW_TAGS = 50, 2_000
"""So few are quicker to search for than to filter."""


class Request(NamedTuple):
    lookup: Lookup
    texts: Sequence[str]
    forms: Positions
    """The number of the form that each text finds."""


class _Place(NamedTuple):
    """A Lucene field, and the marks between which a match must lie."""

    field: str
    after: str | None = None
    before: str | None = None


class Lookups:
    """Numbers the distinct forms of many names, and says what to ask a segment for each."""

    def __init__(self, forms: Sequence[Form], fields: tuple[str, ...]) -> None:
        self._places = _places(fields)
        groups: dict[str | None, dict[Any, int]] = defaultdict(dict)
        numbers, count = [], 0
        for form in forms:
            if type(form) is Phrase:
                number = groups[None].setdefault((form.text, form.outside, form.signs), count)
            elif type(form) is Symbol:
                number = groups[form.uses].setdefault(form.key, count)
            else:
                number = groups[""].setdefault(form.name, count)  # type: ignore[union-attr]
            numbers.append(number)
            count += number == count
        self.numbers = np.array(numbers, np.int64)
        self.count = count

        phrases: dict[tuple[str, tuple[str, ...], tuple[str, ...]], int] = groups.pop(None, {})
        texts = [text for text, _, _ in phrases]
        self._texts = np.array(texts, object)
        self._phrase_numbers = np.array(list(phrases.values()), np.int64)
        self._is_word = np.array([" " not in text for text in texts], bool)
        self._is_stem = np.array([text[-1] == "*" for text in texts], bool)
        self._outside = {at: outside for at, (_, outside, _) in enumerate(phrases) if outside}
        self._signs = {
            at: _having_signs(signs, fields) for at, (_, _, signs) in enumerate(phrases) if signs
        }
        self._longer = list({each: None for outside in self._outside.values() for each in outside})

        tags, tag_numbers = _tags(groups, fields)
        self._tags, self._tag_numbers = np.array(tags, object), np.array(tag_numbers, np.int64)

        self.wants_filter = (
            np.count_nonzero(~self._is_word) + len(self._longer) > _FEW_PHRASES
            or len(tags) > _FEW_TAGS
        )
        if self.wants_filter:
            whole_words = (text.rpartition(" ")[0] if text[-1] == "*" else text for text in texts)
            self._sought = Sought([*whole_words, *self._longer], tags)

    def requests(self, cells: Cells | None) -> Iterator[Request]:
        """For one segment, given its filter."""
        every_phrase = np.ones(len(self._texts) + len(self._longer), bool)
        phrases, tags = every_phrase, np.ones(len(self._tags), bool)
        if cells is not None:
            phrases, tags = self._sought.may_occur(cells)
        for place in self._places:
            yield from self._in_place(place, phrases if place.field == "contents" else every_phrase)
        yield Request(Lookup("term", "tags"), self._tags[tags].tolist(), self._tag_numbers[tags])

    def _in_place(self, place: _Place, may_occur: Mask) -> Iterator[Request]:
        possible, possible_longer = np.split(may_occur, [len(self._texts)])
        longer = set(compress(self._longer, possible_longer.tolist()))
        outside = {
            at: present
            for at, names in self._outside.items()
            if possible[at] and (present := [each for each in names if each in longer])
        }
        is_plain = ~self._is_stem & (place.after is None and place.before is None)
        is_plain[[*outside, *self._signs]] = False
        others = np.flatnonzero(possible & ~is_plain)
        texts = [
            self._signs.get(at, "") + _syntax(self._texts[at], outside.get(at, ()), place)
            for at in others.tolist()
        ]
        yield Request(Lookup("query", place.field), texts, self._phrase_numbers[others])
        for kind in ("phrase", "term"):
            chosen = possible & is_plain & (self._is_word == (kind == "term"))
            texts = self._texts[chosen].tolist()
            yield Request(Lookup(kind, place.field), texts, self._phrase_numbers[chosen])


def _tags(
    groups: dict[str | None, dict[str, int]], fields: tuple[str, ...]
) -> tuple[list[str], list[int]]:
    """Each symbol's tag for each of its uses in each field, and the number of its form."""
    tags: list[str] = []
    numbers: list[int] = []
    for uses, keys in groups.items():
        for ending in [tag_ending(field, use) for field in fields for use in uses or ""] or [""]:
            tags += [key + ending for key in keys]
            numbers += keys.values()
    return tags, numbers


def _places(fields: tuple[str, ...]) -> list[_Place]:
    marks = [None, *SECTION_MARKS, None]
    places = []
    for wanted, run in groupby(enumerate(CONTENT_FIELDS), lambda section: section[1] in fields):
        sections = [number for number, _ in run]
        if wanted:
            places.append(_Place("contents", marks[sections[0]], marks[sections[-1] + 1]))
    return places + [_Place(field) for field in fields if field not in CONTENT_FIELDS]


def _having_signs(keys: Sequence[str], fields: tuple[str, ...]) -> str:
    """The start of a query that also asks for each sign's tag, in any of the fields."""
    choices = ([f'tags:"{key}{tag_ending(field, PLAIN)}"' for field in fields] for key in keys)
    return "".join(f"({' OR '.join(tags)}) AND " for tags in choices)


def _syntax(text: str, outside: Sequence[str], place: _Place) -> str:
    """Lucene's interval functions. A token has only letters and digits, so it needs no escape."""
    if " " not in text and not (place.after or place.before or outside):
        return text
    source = _in_a_row(text)
    for longer in outside:  # Lucene would turn "outside (a or b)" into "outside a, or outside b".
        source = f"fn:notContainedBy({source} {_in_a_row(longer)})"
    for function, mark in (("after", place.after), ("before", place.before)):
        if mark:
            source = f'fn:{function}({source} "{mark}")'
    return source


def _in_a_row(text: str) -> str:
    sources = [
        f"fn:wildcard({token} {_ANY_NUMBER})" if token.endswith("*") else f'"{token}"'
        for token in text.split()
    ]
    return f"fn:phrase({' '.join(sources)})" if len(sources) > 1 else sources[0]
