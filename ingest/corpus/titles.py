"""Comparing titles and authors, which each database spells in its own way."""

import re
import string
import unicodedata
from difflib import get_close_matches

PARTICULAR_LETTERS = 30
"""Shorter titles, such as "Reply to the letter to the editor", are used again and again."""

_LOWER = bytes.maketrans(string.ascii_uppercase.encode(), string.ascii_lowercase.encode())
_SIGNS = bytes(code for code in range(128) if not chr(code).isalnum())
_NOT_ASCII = re.compile(r"[^\0-\x7f]")
_SHORT = 4  # Words such as III and 2019 have one spelling.
_LEAST_LIKENESS = 0.8  # Of two spellings of a word, such as tumour and tumor.


def letters(text: str) -> bytes:
    """Its letters and digits, without case and accents."""
    return (text if text.isascii() else _plain(text)).encode().translate(_LOWER, _SIGNS)


def titles_agree(one: str, other: str) -> bool:
    """Whether one title has all the words of the other, however they are spelt or divided."""
    shorter, longer = sorted((_words(one), _words(other)), key=len)
    return letters(one) == letters(other) or all(
        word in longer
        or (len(word) > _SHORT and get_close_matches(word, longer, 1, _LEAST_LIKENESS))
        for word in shorter
    )


def are_alike(one: str, other: str) -> bool:
    """Whether two texts are more the same than not, as after an edit."""
    ours, theirs = set(_words(one)), set(_words(other))
    return 2 * len(ours & theirs) >= max(len(ours), len(theirs))


def authors_agree(one: str, other: str) -> bool:
    """Whether two names, as `van der Berg JA`, share a word that is more than initials."""
    return any(
        len(word) > 1 and letters(word) in letters(name)
        for some, name in ((one, other), (other, one))
        for word in re.findall(r"\w+", some.rpartition(" ")[0] or some)
    ) or letters(one) == letters(other)


def _words(title: str) -> list[str]:
    return re.findall(r"[^\W\d_]+|\d+", _plain(title).lower())


def _plain(text: str) -> str:
    return _NOT_ASCII.sub(_plain_character, unicodedata.normalize("NFKD", text))


def _plain_character(found: re.Match[str]) -> str:
    character = found[0]
    if not character.isalnum():
        return "" if unicodedata.combining(character) else " "
    name = unicodedata.name(character, "")
    return name.rpartition(" ")[2] if name.startswith("GREEK") else character.casefold()
