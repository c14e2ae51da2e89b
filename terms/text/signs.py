"""The + or - after a marker, as in CD4+ T cells and HER2(-).

A sign is no token, so that exact phrases do not depend on it. The index keeps it as a tag, and a
change to what is found changes the workspace's format.
"""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

SIGN_WORDS = {"+": "positive", "-": "negative"}

_SIGN = re.compile(
    rb"""(?: \+ (?![0-9+]|-/)
      | - (?![A-Za-z0-9(\[>-]) (?!,?\ (?:and|or)\ [\w-]{1,20}-[a-z]{3})  # Not IL-2- and IL-4-driven
      | (?<=[0-9]) - (?=CD[0-9]\w*[+-])                                # CD4-CD8-
    ) (?!/[+-])                                                        # Not the genotype -/-
    """,
    re.VERBOSE,
)
_MAY_FOLLOW = np.array([not bytes([byte]).isalnum() or byte == ord("C") for byte in range(256)])
_LONGEST_MARKER = 24
_MARKER_BACKWARDS = re.compile(
    rb"(?: [0-9][(\ ](?=[a-z]?[A-Z]\b) | \ ?\(? (?:[0-9]+[A-Za-z]?-)? ) [A-Za-z0-9]*[A-Za-z]\b",
    re.VERBOSE,
)
"""CD4, PD-L1 or Ca(2, and any space or bracket between it and its sign."""
_NEXT_LETTER = re.compile(rb"[^A-Za-z0-9\0]*([A-Za-z0-9]?)")


class Sign(NamedTuple):
    marker: str
    """In small letters, and with no hyphen."""
    sign: str
    following: str
    """The first letter of the next word, which tells CD4+ T cells from CD4+ monocytes."""
    at: int

    @property
    def key(self) -> str:
        return f"{self.marker}{self.sign}{self.following}"


def signs(text: bytes) -> Iterator[Sign]:
    """The signs in a folded text, in order."""
    for at in _candidates(text):
        if not (found := _SIGN.match(text, at)):
            continue
        before = _MARKER_BACKWARDS.match(text[max(0, at - _LONGEST_MARKER) : at][::-1])
        if before and (found[0] == b"+" or _may_be_negative(before[0])):
            marker = before[0][::-1].translate(None, b"-( ").lower()
            following = _NEXT_LETTER.match(text, at)
            assert following
            yield Sign(marker.decode(), found[0].decode(), following[1].lower().decode(), at)


def _candidates(text: bytes) -> list[int]:
    """Each plus, and each hyphen that may be a minus. The pattern would be slow to find them."""
    codes = np.frombuffer(text + b" ", np.uint8)
    places = np.flatnonzero((codes == ord("+")) | (codes == ord("-")))
    return list(places[(codes[places] == ord("+")) | _MAY_FOLLOW[codes[places + 1]]].tolist())


def _may_be_negative(backwards: bytes) -> bool:
    """After a space it is a dash, and after a plain word a hyphen, as in short- or long."""
    return not (backwards.startswith(b" ") or (backwards.islower() and backwards.isalpha()))


def with_signs_as_words(text: bytes) -> bytes:
    """CD4 positive T cells, for CD4+ T cells."""
    pieces: list[bytes] = []
    start = 0
    for sign in signs(text):
        pieces += text[start : sign.at], SIGN_WORDS[sign.sign].encode()
        start = sign.at + 1
    return b" ".join([*pieces, text[start:]])
