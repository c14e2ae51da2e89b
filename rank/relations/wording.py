"""A sentence about a drug and a disease as plain words, with the two names masked."""

import re
from collections.abc import Iterator
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from litrank.terms.names.passages import Sentence

_MASKS = {"DRUG": "X", "DISEASE": "Y"}
"""X and Y are the two mentions that a wording is about."""

_WORD = re.compile(r"[^\W_]+|[,;:()]|-(?:induced|related|associated|evoked|provoked|kindled)")
# An abbreviation, a dose, a statistic or a citation, which would only part the words that matter.
_ASIDE = re.compile(r"\((?:[^\s()]*+|[^()\d]*+\d[^()]*+)\)|\[[^\[\]]*+\]")
_NUMBER = re.compile(r"\b\d[\d.]*")
_MOST_WORDINGS = 4
_REACH = 30


class Wording(NamedTuple):
    """The words round one place where the drug and the disease follow each other."""

    words: list[str]
    classes: list[str]
    """For each word its class, such as CAUSED for `induced`, or else the word itself."""
    first: int
    second: int
    """The places of the two names."""


def wordings(sentence: Sentence, drug: int = 0) -> Iterator[Wording]:
    words, places = _masked(sentence, drug)
    meetings = [(a, b) for a, b in pairwise(places) if words[a] != words[b]]
    for first, second in meetings[:_MOST_WORDINGS]:
        start = max(0, first - _REACH)
        near, first, second = words[start : second + _REACH], first - start, second - start
        near[first], near[second] = _MASKS[near[first]], _MASKS[near[second]]
        yield Wording(near, list(map(_class_of, near)), first, second)


def _masked(sentence: Sentence, drug: int) -> tuple[list[str], list[int]]:
    """The words, and the places of the names among them."""
    words: list[str] = []
    places, at = [], 0
    for start, end, query in sentence.marks:
        if start >= at:  # Of overlapping names, the first and longest stands.
            words += _words(sentence.text[at:start])
            name = "DRUG" if query == drug else "DISEASE"
            is_control = _class_of(sentence.text[start:end].lower()) == "CONTROL"
            if is_control:  # A list of drugs may hold placebo, which treats nothing.
                words.append("placebo")
            elif words[-1:] != [name] and words[-2:] != [name, "("]:
                places.append(len(words))
                words.append(name)
        at = max(at, end)
    return words + _words(sentence.text[at:]), places


def _words(text: str) -> list[str]:
    plain = _ASIDE.sub(" ", text).lower().replace("n't", " not").replace("‐", "-")
    return _WORD.findall(_NUMBER.sub("0 ", plain))


@lru_cache(maxsize=1 << 16)
def _class_of(word: str) -> str:
    classes = _classes()
    stems = (f"{word[:end]}*" for end in range(min(len(word), 16), 3, -1))
    return classes.get(word) or next(filter(None, map(classes.get, stems)), word)


@cache
def _classes() -> dict[str, str]:
    return {word: name for name, words in rows_of("word_classes") for word in words.split()}


def rows_of(name: str) -> list[list[str]]:
    """The first word and the rest of each line of a text file in this folder."""
    lines = Path(__file__).with_name(f"{name}.txt").read_text("utf-8").splitlines()
    return [line.split(maxsplit=1) for line in lines if line and line[0] != "#"]
