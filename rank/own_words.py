"""A key phrase's own words, which would be the first and the least useful of its suggestions."""

import re
from collections import Counter
from collections.abc import Iterable
from os.path import commonprefix

from litrank.terms.names.queries import Name, Query, things
from litrank.terms.text.definitions import has_protein_word
from litrank.terms.text.function_words import content_words
from litrank.terms.text.spellings import standards

_IN_BRACKETS = re.compile(r"\(([A-Za-z0-9-]{2,10})[);,]")
_CHARACTERS_BEFORE = 60
_SHORTEST_STEM = 5


class OwnWords:
    """The words of a key phrase and its synonyms, and the abbreviations that texts give it."""

    def __init__(self, key: Query, texts: Iterable[str]) -> None:
        self._names = _words_of(name for thing in things(key) for name in thing.names)
        # An alias counts only as a whole: `heart attack` must not rule out `heart failure`.
        own = _words_of(name for thing in things(key) for name in thing.names[: thing.own])
        # A letter or a digit, as in `type 2 diabetes`, is part of too many other names.
        self._all = {word for name in own for word in name if len(word) > 1}
        defined = Counter(short for text in texts for short in self._abbreviations(text))
        self._short = [f" {short} " for short, count in defined.items() if count > 1]

    def are_in(self, phrase: str) -> bool:
        words = standard_words(phrase)
        spaced = f" {' '.join(words)} "
        has_own = any(map(self._is_own, words)) or any(short in spaced for short in self._short)
        return has_own or self.are_restated_by(phrase)

    def are_restated_by(self, heading: str) -> bool:
        """Whether a heading has a whole name, or no other words. `Lung Neoplasms` may share one."""
        words = standard_words(heading)
        return all(map(self._is_own, words)) or any(
            all(any(_are_related(word, each) for each in words) for word in name)
            for name in self._names
        )

    def _is_own(self, word: str) -> bool:
        return any(_are_related(word, own) for own in self._all)

    def _abbreviations(self, text: str) -> set[str]:
        """Such as `CD` in `Crohn's disease (CD)`, or `T2DM` in `diabetes mellitus (T2DM)`."""
        found = set()
        for bracket in _IN_BRACKETS.finditer(text):
            end, short = bracket.start(), " ".join(standard_words(bracket[1]))
            before = standard_words(text[max(0, end - _CHARACTERS_BEFORE) : end])[-2:]
            if short and any(word[0] in short and self._is_own(word) for word in before):
                found.add(short)
        return found


def _words_of(names: Iterable[Name]) -> list[list[str]]:
    return [words for name in names if name.forms and (words := standard_words(name.label))]


def standard_words(text: str) -> list[str]:
    """A text's content words, each in its standard spelling."""
    return standards(content_words(text))


def _are_related(one: str, other: str) -> bool:
    """Whether two words differ only in their endings, as `diabetes` and `diabetic` do."""
    if len(one) < _SHORTEST_STEM or not other.startswith(one[:_SHORTEST_STEM]):
        return one.removesuffix("s") == other.removesuffix("s")
    if has_protein_word(one.encode()) != has_protein_word(other.encode()):
        return False  # Huntingtin is not Huntington.
    shared = len(commonprefix([one, other]))  # noqa: RUF071
    shorter, longer = sorted((len(one) - shared, len(other) - shared))
    return shorter <= 3 and longer <= 5
