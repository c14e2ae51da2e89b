"""The abbreviations that a text defines, as in `coronary artery disease (CAD)`.

The method is that of Schwartz and Hearst (2003), A Simple Algorithm for Identifying Abbreviation
Definitions in Biomedical Text.
"""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from litrank.terms.text.tokens import GREEK_NAMES

_BRACKET = ord("(")
_IN_BRACKETS = re.compile(rb"\((?=[a-z0-9-]*[A-Z])([A-Za-z0-9][A-Za-z0-9-]{1,9})[);,]")
_LETTERS_A_CHARACTER = 14
_LONG_WORD = re.compile(rb"[a-z]{4,}")
_PROTEIN_WORD = re.compile(
    rb"""(?: (?<!dise)(?<!rele)(?<!cre)(?<!\bph)(?<!\bc)(?<!b)ase
    | [a-z]{2}(?:[^aeu]|le)in | glycan
    | protein | receptor | factor | gene | hormone | peptide | zyme | molecule | transporter
    | channel | homolog(?:ue)? | ligand | subunit | chemokine | suppressor | regulator | activator
    | interferon | [ai]nogen | glucagon | collagen | cytochrome | exchanger | [a-z]porter
    )s?\b""",
    re.VERBOSE,
)
_GREEK_NAMES = frozenset(map(str.encode, GREEK_NAMES))


def definitions(texts: Sequence[bytes]) -> Iterator[tuple[int, int, bytes, bytes]]:
    """Each abbreviation in some folded texts: the text's number, its place, it, and its meaning."""
    for number, text in enumerate(texts):
        # A search for one byte is several times quicker than the regular expression's own.
        end = text.find(_BRACKET)
        while end >= 0:
            if found := _IN_BRACKETS.match(text, end):
                short = found[1]
                if meaning := _meaning(short, text, end):
                    yield number, end + 1, short, meaning
            end = text.find(_BRACKET, end + 1)


def _meaning(short: bytes, text: bytes, end: int) -> bytes | None:
    """The words before `end` that hold the abbreviation's letters in order, in small letters."""
    letters = short.translate(None, b"-0123456789").removesuffix(b"s").lower()
    before = text[max(0, end - _LETTERS_A_CHARACTER * (len(letters) + 1)) : end].lower()
    at = len(before)
    for letter in letters[:0:-1]:
        if (at := before.rfind(letter, 0, at)) < 0:
            return None
    # The first letter must start a word.
    while (at := before.rfind(letters[0], 0, at)) > 0 and before[at - 1 : at].isalpha():
        pass
    meaning = before[at:]
    is_short = at >= 0 and meaning.count(b" ") <= min(len(short) + 5, 2 * len(short))
    return meaning if is_short and meaning.find(b". ") < 0 and 0 not in meaning else None


def names_a_protein(meaning: bytes) -> bool:
    """Whether a name ends in a word such as `receptor`, apart from any number or Greek letter."""
    words = _long_words(meaning)
    return bool(words) and has_protein_word(words[-1])


@lru_cache(maxsize=1 << 16)
def has_protein_word(text: bytes) -> bool:
    return _PROTEIN_WORD.search(text) is not None


def signature(meaning: bytes) -> bytes:
    """The starts of a name's first and last long words, which survive most rewordings."""
    return signatures(meaning)[-1]


def signatures(name: bytes) -> list[bytes]:
    """The signature of the name's first two long words, of its first three, and so on."""
    first, *others = _long_words(name) or [b""]
    return [b"%b.%b" % (first[:4], word[:5]) for word in others] or [first[:7]]


def _long_words(text: bytes) -> list[bytes]:
    return [word for word in _LONG_WORD.findall(text) if word not in _GREEK_NAMES]
