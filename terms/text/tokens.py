"""Text to tokens, for documents and queries alike.

A token is a run of letters and digits, with case and accents folded and Greek letters spelled
out. Chinese and Japanese have no spaces, so each of their characters is a token. The work is done
on bytes, where one table lookup a character replaces a regular expression.
"""

import codecs
import re
import string
import unicodedata
from collections.abc import Iterable, Sequence
from functools import lru_cache

BLOCK_BREAK = b" | "
"""Takes a position between blocks, so that no phrase spans two. No query can contain it."""

BETWEEN_TEXTS = b"\xff"
"""No UTF-8 has this byte, so many texts can be joined with it, worked on as one, and split."""

GREEK_NAMES = ("alpha", "beta", "gamma", "delta", "epsilon", "zeta", "theta", "kappa", "lambda")
"""The Greek letters that are used in names, as tokens."""

MAX_TOKEN_BYTES = 8000

_KEPT = (string.ascii_letters + string.digits).encode() + bytes(range(128, 256)) + b"\0"
_LOWERED = bytes(byte if byte in _KEPT else 32 for byte in range(256)).lower()
_OVERLONG = re.compile(rb"(?<![^ ])([^ ]{%d})[^ ]+" % MAX_TOKEN_BYTES)
_LETTER_NAME = re.compile(
    r"GREEK (?:SMALL|CAPITAL) LETTER (?:FINAL )?([A-Z]+)"
    r"|LATIN (?:SMALL|CAPITAL) LETTER (?:DOTLESS )?([A-Z]|ALPHA|BETA|GAMMA)(?: WITH .*)?"
)
_WRITTEN_WITHOUT_SPACES = ("CJK", "IDEOGRAPHIC", "HIRAGANA", "KATAKANA")
_BEYOND_ASCII = re.compile(r"[^\0-\x7f]+")
# Signs that the rules for symbols look at, and letters that publishers use in place of Greek ones.
_STAND_INS = {
    **dict.fromkeys("‐‑‒–−⁻", "-"),
    **dict.fromkeys("’ʼ", "'"),
    **dict.fromkeys("\xad\u200b\u200c\u200d\u2060\ufeff", ""),  # These are invisible.
    # These marks make another kana, not an accented one.
    **{mark: f" {mark} " for mark in "\u3099\u309a"},
    "⁺": "+",
    "∆": "delta",
    "ɛ": "epsilon",
}
# Cyrillic letters stand for these where they stray alone into a word of Latin letters.
_STRAYS = dict(zip("аеосрхАВЕКМНОРСТХк", "aeocpxABEKMHOPCTXκ", strict=True))


def fold(blocks: Iterable[str]) -> bytes:
    """Blocks as UTF-8 with all but ASCII's case folded, and a NUL between them."""
    return "\0".join(blocks).encode("ascii", "litrank.fold")


def all_folded(texts: Iterable[Sequence[str]]) -> list[bytes]:
    return [fold(blocks) if blocks else b"" for blocks in texts]


def origins(text: str) -> Sequence[int]:
    """For each byte of the folded text, the place of the character that it comes from."""
    if text.isascii():
        return range(len(text))
    places: list[int] = []
    at = 0
    for run in _BEYOND_ASCII.finditer(text):
        places += range(at, run.start())
        for at, character in enumerate(_as_meant(text, *run.span()), run.start()):
            places += [at] * len(_fold_run(character))
        at = run.end()
    return [*places, *range(at, len(text))]


def lowered(folded: bytes) -> bytes:
    """Each token in its place. Spaces are between tokens, and a NUL is between blocks."""
    return folded.translate(_LOWERED)


def searchable(folded: bytes) -> bytes:
    """The tokens of folded text, separated by spaces."""
    text = lowered(folded).replace(b"\0", BLOCK_BREAK)
    step = MAX_TOKEN_BYTES // 2
    if len(text) > MAX_TOKEN_BYTES and any(
        text.find(b" ", at, at + step) < 0 for at in range(0, len(text) - step, step)
    ):
        # Lucene would split a longer token, and its tail might spell a word.
        return _OVERLONG.sub(lambda token: token[1].decode(errors="ignore").encode(), text)
    return text


def all_searchable(texts: Iterable[bytes]) -> list[bytes]:
    """`searchable` for each of one or more texts, at the cost of one call."""
    return searchable((b" %b " % BETWEEN_TEXTS).join(texts)).split(BETWEEN_TEXTS)


def tokenize(text: str) -> list[str]:
    return searchable(fold([text])).replace(BLOCK_BREAK, b" ").decode().split()


def _fold_character(character: str) -> str:
    if character in _STAND_INS:
        return _STAND_INS[character]
    kind = unicodedata.category(character)[0]
    if character.isascii() or kind not in "LN":
        # Only letters and digits are decomposed: the sign ™ must not become the letters TM.
        return character if character.isascii() else "" if kind == "M" else " "
    for simpler in (unicodedata.normalize("NFKD", character), character.casefold()):
        if simpler != character:
            return "".join(map(_fold_character, simpler))
    name = unicodedata.name(character, "")
    if name.startswith(_WRITTEN_WITHOUT_SPACES):
        return f" {character} "
    named = _LETTER_NAME.fullmatch(name)
    return (named[1] or named[2]).lower().replace("lamda", "lambda") if named else character


@lru_cache(maxsize=1 << 14)
def _fold_run(run: str) -> bytes:
    return "".join(map(_fold_character, run)).encode()


def _fold_error(error: UnicodeError) -> tuple[bytes, int]:
    assert isinstance(error, UnicodeEncodeError)
    return _fold_run(_as_meant(error.object, error.start, error.end)), error.end


def _as_meant(text: str, start: int, end: int) -> str:
    """A run of characters beyond ASCII, with each look-alike replaced by the letter it is for."""
    run = text[start:end]
    if run in _STRAYS and (text[start - 1 : start].isalnum() or text[end : end + 1].isalnum()):
        run = _STRAYS[run]
    elif "ß" in run:
        # German has ß only after a small letter. Anywhere else it is a beta, as in TGF-ß1.
        before = text[start - 1 : start]
        run = "".join(
            "β" if letter == "ß" and not previous.islower() else letter
            for previous, letter in zip(f"{before or ' '}{run}", run, strict=False)
        )
    return run


# As an error handler, folding costs nothing for the ASCII that makes up nearly all of the text.
codecs.register_error("litrank.fold", _fold_error)
