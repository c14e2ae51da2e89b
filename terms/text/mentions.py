"""Where a text may write a symbol, and the cues round it, such as `gene` or `expression of`.

A change to what is found changes the workspace's format.
"""

import re
import string
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import repeat
from typing import cast

import numpy as np

from litrank.terms.text.tokens import BETWEEN_TEXTS, GREEK_NAMES

Mention = tuple[bytes, bytes, bytes, bytes]
"""Whether it starts a sentence, whether a cue is before it, what is written, and what follows.

The first two are empty for no. In what is written, a line end stands for a space.
"""

GREEK = "|".join(GREEK_NAMES).encode()

_FEWEST_BYTES_FOR_NUMPY = 4000
_CUES_AFTER = rb"""
    genes?|mutations?|mutants?|mutated|mRNAs?|proteins?|expression|expressing|overexpress[a-z]+
    |knock-?(?:out|down|in)s?|promoter|polymorphisms?|alleles?|genotypes?|locus|transcripts?|cDNA
    |s[ih]RNAs?|phosphorylation|kinase|signall?ing|null|deficient|amplification|deletions?|fusions?
    |rearrangements?|oncogenes?|proto-oncogene|methylation|silencing|exons?|isoforms?|rs[0-9]+
    |binds|represses|regulates|activates|phosphorylates|interacts|encodes
"""
_CUES_BEFORE_OF = "expression mutations? deletions? knockdown knockout phosphorylation silencing"
_CUES_BEFORE_IN = "mutations? variants? polymorphisms?"
_CUES_BEFORE = "genes? encoding lacking mutant oncogenic phosphorylated"


def _after(words: str, ending: str = "") -> bytes:
    """A test for any of the words just before this place. Each must have a fixed length."""
    forms = [form for word in words.split() for form in {word.removesuffix("s?"), word.strip("?")}]
    return "|".join(rf"(?<={form[1:]}{ending}\n)" for form in sorted(forms)).encode()


_MENTION = re.compile(
    rb"""
    # A word with a capital or a digit. The second test spares the work on numbers and most prose.
    \n(?=[a-z-]*+[A-Z0-9])
    (?! (?:[0-9][0-9-]*+ | [A-Z][a-z]{7}[a-z]*+ | The|These|This|We|In|An?|Our) [\s.,;:%%] )
    # The first group is set at the start of a sentence, and the second after a cue.
    (?: (?<=([.?!:])\n)
      | (?: (?<=of\n)(?:%b) | (?<=in\n)(?:%b) | (?<=[estgcd]\n)(?:%b) ) (?=(.)) )?
    # The compound, with any sign after it, or numbers after a space or a slash.
    ( [A-Za-z0-9]++ (?: -[A-Za-z0-9]++ | \s(?:%b)[0-9]?\b | \.(?<=[0-9]\.)[0-9]\b )*+
      (?: \+ | (?:\s(?:/\s)?[0-9]{1,3}\b(?!\.[0-9]|[%%+]|-[0-9]))++ )? )
    # A cue after it, the sign of a knockout, or what follows the name of a cell line.
    (?=\s*+(%b|cells|cell\sline|-\s/\s-)(?![A-Za-z]))?"""
    % (
        _after(_CUES_BEFORE_OF, r"\sof"),
        _after(_CUES_BEFORE_IN, r"\sin"),
        _after(_CUES_BEFORE),
        GREEK,
        _CUES_AFTER,
    ),
    re.VERBOSE,
)
_KEPT = (string.ascii_letters + string.digits + "-+.?!:%,;/").encode() + BETWEEN_TEXTS
_SPACED = bytes(byte if byte in _KEPT else 32 for byte in range(256))
_WIDENED = re.compile(rb"[\0/]")
_SMALL_ONCOGENE = re.compile(rb"-(?<=\ [chkn]-)[a-z]{3}\b")

is_cue = re.compile(_CUES_AFTER, re.VERBOSE).fullmatch


def find_mentions(texts: Sequence[bytes]) -> Iterator[list[Mention]]:
    """The mentions in each folded text."""
    for text, marked in zip(texts, _prepared(texts), strict=True):
        mentions = _MENTION.findall(marked)
        yield list(filter(_has_digit, mentions)) if _is_in_capitals(text) else mentions


def placed_mentions(text: bytes) -> Iterator[tuple[int, int, Mention]]:
    """The mentions in one folded text, each with the start and end of what is written."""
    # Preparing adds two bytes at the start, one at each NUL, and two at each slash.
    added = [-1, -1, *(at.start() for at in _WIDENED.finditer(text) for _ in at[0].split(b"/"))]
    places = [at + number for number, at in enumerate(added)]
    for found in _MENTION.finditer(_prepared([text])[0]):
        mention = cast(Mention, found.groups(b""))
        if _has_digit(mention) or not _is_in_capitals(text):
            start, end = (at - bisect_left(places, at) for at in found.span(3))
            yield start, end, mention


def _is_in_capitals(text: bytes) -> bool:
    """In a title that is set so, only digits tell a symbol."""
    return text.isupper() and text.count(b" ") > 3


def _has_digit(mention: Mention) -> bool:
    return not mention[2].replace(b"-", b"").isalpha()


def _prepared(texts: Sequence[bytes]) -> list[bytes]:
    joined = (BETWEEN_TEXTS + b". ").join([b"", *texts])
    spaced = joined.replace(b"\0", b". ").replace(b"/", b" / ").translate(_SPACED)
    spaced = _SMALL_ONCOGENE.sub(lambda found: found[0].upper(), spaced)
    return _marked(spaced).split(BETWEEN_TEXTS)[1:]


def _marked(spaced: bytes) -> bytes:
    """The text with a line end for each space after which a mention may start.

    Marking too many only costs time. In a long text, the words with no capital or digit, which are
    nine in ten, are left unmarked, so that the regular expression never stops at them.
    """
    if len(spaced) < _FEWEST_BYTES_FOR_NUMPY:
        return spaced.replace(b" ", b"\n")
    text = np.frombuffer(spaced, np.uint8).copy()
    # Bytes wrap round below zero, so one comparison tests a range.
    is_telling = (text - ord("A") < 26) | (text - ord("0") < 10)
    is_small = (text >= ord("a")) | (text == ord("-"))
    before = np.flatnonzero((is_small | (text == ord(" ")))[:-1] & is_telling[1:])
    # In mRNA and anti-IL6 the space is further back. No search passes the place before its own.
    inside = is_small[before]
    starts = np.append(0, before)[:-1][inside].tolist()
    before[inside] = list(map(spaced.rfind, repeat(b" "), starts, before[inside].tolist()))
    text[before[before >= 0]] = ord("\n")
    return text.tobytes()
