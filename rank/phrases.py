"""The words and short phrases of some texts, and how each is used there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count
from typing import Self

import numpy as np

from litrank.indexing.sets import Counts, Mask, Positions
from litrank.terms.data import words_of
from litrank.terms.text.function_words import FUNCTION_WORDS
from litrank.terms.text.tokens import tokenize

MOST_WORDS = 4

_PIECE = re.compile(
    r"""[A-Za-z]++(?=[ ,])  # most words, which this spares the tests below
    | [A-Z]\.\ [a-z]{3,}\b  # a species, such as H. pylori
    | [^\W_]+ (?: [-‐‑'’][^\W_]+ | (?<=[0-9])[.,][0-9]+ )*  # a word, a compound or a number
    | \S""",
    re.VERBOSE,
)
_NOT_IN_TERMS = FUNCTION_WORDS | words_of("filler_words")
_LONGEST_WORD = 60
_FRAGMENT_SHARE = 0.6
_MARGIN = ["."] * 3
"""Follows each text, so that a look past the end of a phrase never reaches the next text."""


@dataclass(frozen=True)
class Words:
    """Texts end to end, as the numbers of their words and punctuation marks.

    A compound such as `IL-6` is one word. Words that differ only in case have one number.
    """

    written: list[str]
    """The word or mark at each place."""
    numbers: Positions
    owners: Positions
    """The text that each place belongs to."""
    tokens: list[str]
    """For each number, the tokens of its word. A mark has none."""

    @classmethod
    def of(cls, texts: Sequence[str]) -> Self:
        written, sizes = [], []
        for text in texts:
            pieces = _PIECE.findall(text) + _MARGIN
            written += pieces
            sizes.append(len(pieces))
        known: defaultdict[str, int] = defaultdict(count().__next__)
        number_of = {word: known[" ".join(tokenize(word))] for word in dict.fromkeys(written)}
        numbers = np.fromiter(map(number_of.__getitem__, written), np.int64, len(written))
        return cls(written, numbers, np.repeat(np.arange(len(texts)), sizes), list(known))

    @cached_property
    def can_be_in_a_term(self) -> Mask:
        """For each place: whether it holds a word that is no function word."""
        return np.array(
            [0 < len(word) <= _LONGEST_WORD and word not in _NOT_IN_TERMS for word in self.tokens]
        )[self.numbers]

    def spelling(self, places: Positions, size: int) -> str:
        """How the phrase at these places is most often written."""
        spellings = Counter(" ".join(self.written[at : at + size]) for at in places.tolist())
        return spellings.most_common(1)[0][0]

    def abbreviation(self, places: Positions, size: int) -> str | None:
        """The word that most often follows the phrase in brackets, if one does so twice."""
        after = (self.written[at + size : at + size + 3] for at in places.tolist())
        found = Counter(word for opens, word, closes in after if (opens, closes) == ("(", ")"))
        return next((word for word, uses in found.most_common(1) if uses > 1), None)

    def is_fragment(self, places: Positions, size: int) -> bool:
        """Whether one word mostly comes before or after, as `lipid` does before `peroxidation`."""
        for next_to, step in ((places - 1, -1), (places + size, 1)):
            # A function word may lie between, as in `quality of life`.
            is_passed = ~self.can_be_in_a_term[next_to] & self._is_word[next_to]
            beside = np.where(is_passed, next_to + step, next_to)
            neighbours = self.numbers[beside[self.can_be_in_a_term[beside]]]
            _, counts = np.unique(neighbours, return_counts=True)
            if counts.max(initial=0) >= _FRAGMENT_SHARE * len(places):
                return True
        return False

    @cached_property
    def _is_word(self) -> Mask:
        return np.array(list(map(bool, self.tokens)))[self.numbers]


@dataclass(frozen=True)
class Phrases:
    """Every phrase of one length. Those of one number are the same phrase."""

    size: int
    places: Positions
    """Where each use starts, ordered by phrase and then by place."""
    numbers: Positions
    """The phrase of each use."""

    def uses(self, number: int) -> Positions:
        first, last = self.numbers.searchsorted([number, number + 1])
        return self.places[first:last]

    def tally(self, is_counted: Mask) -> Counts:
        """For each phrase, how many of its uses are counted."""
        return np.bincount(self.numbers[is_counted], minlength=self.numbers[-1] + 1)

    def is_first_in_its_text(self, words: Words) -> Mask:
        owners = words.owners[self.places]
        is_first: Mask = (np.diff(owners, prepend=-1) | np.diff(self.numbers, prepend=-1)) != 0
        return is_first


def phrases_of(words: Words) -> Iterator[Phrases]:
    """The runs of words that no function word or mark interrupts, a length at a time."""
    is_inside = words.can_be_in_a_term
    places = np.flatnonzero(is_inside)
    numbers = np.zeros(len(places), np.int64)
    for size in range(1, MOST_WORDS + 1):
        goes_on = is_inside[places + size - 1]
        places, numbers = places[goes_on], numbers[goes_on]
        if not len(places):
            return
        keys = numbers * len(words.tokens) + words.numbers[places + size - 1]
        order = np.argsort(keys, kind="stable")
        places, numbers = places[order], np.cumsum(np.diff(keys[order], prepend=-1) != 0) - 1
        yield Phrases(size, places, numbers)
