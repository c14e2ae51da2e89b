"""The ways to spell one name: hyphens, the possessive, numerals, British and American forms."""

import re
from collections.abc import Sequence
from functools import lru_cache
from itertools import islice, pairwise, product
from re import Pattern

from litrank.terms.data import lines_of, words_of
from litrank.terms.text.signs import with_signs_as_words
from litrank.terms.text.tokens import GREEK_NAMES, fold, searchable
from litrank.terms.text.words import is_common_word, is_word

_MOST_SPELLINGS, _MOST_JOININGS = 32, 16

_LINES = [line.split() for line in lines_of("british_spellings")]
_TO_AMERICAN = [(uk, re.compile(f"{a}{uk}(?={z})"), rf"\1{us}") for a, uk, us, z in _LINES]
_TO_BRITISH = [(us, re.compile(f"{a}{us}(?={z})"), rf"\1{uk}") for a, uk, us, z in _LINES]
_MAY_DIFFER = re.compile("|".join(f"(?:{uk}|{us})(?={z})" for _, uk, us, z in _LINES))
_AFTER_PEOPLE = words_of("after_people")
_PREFIX = re.compile(
    "anti|auto|co|gastro|inter|intra|micro|multi|neuro|non|over|peri|post|pre|semi|sub"
)
_POSSESSIVE = re.compile(rb"(?<=[A-Za-z])'[sS]\b")
_GREEK = "|".join(GREEK_NAMES)
_PIECE = re.compile(rf"[0-9]+|{_GREEK}|(?:(?!{_GREEK})[^0-9])+")
_HAS_GREEK = re.compile(_GREEK)
_HAS_JOINT = re.compile(f"[0-9]|{_GREEK}")
_GREEK_NUMBER = re.compile(rf"\b({_GREEK}) ?([0-9])")
_ROMAN = ["i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x", "xi", "xii", "xiii"]
_ARABIC = [str(number) for number, _ in enumerate(_ROMAN, 1)]
_OTHER_NUMERAL = dict(zip(_ROMAN + _ARABIC, _ARABIC + _ROMAN, strict=True))
# I, V and X are letters too, as in troponin I and chromosome X, unless one of these is before them.
_NUMBERED = "|".join(f"(?<={word} .)" for word in sorted(words_of("numbered_words")))
_ROMAN_NUMBER = re.compile(rf"[ivx](?<=[a-z]{{4}} .)(?:i{{1,3}}|(?<=i)[vx]|{_NUMBERED})(?<!iiii)\b")
_ARABIC_NUMBER = re.compile(
    rf"[1-9](?<=[a-z]{{4}} .)(?:(?<=[2-46-9])|(?<=1)[1-3]|(?:{_NUMBERED})(?:(?<=1)0)?)\b"
)
_LONGEST_STEM = 5
_MOST_JOINED_WORDS = 3


def standards(names: Sequence[str]) -> list[str]:
    """For each name, one text for all its spellings, to tell whether two names are the same."""
    # They are tokenised as one text, with a `|` between them.
    blocks = [_without_possessive(name).replace("\0", " ") for name in names]
    words = searchable(with_signs_as_words(fold(blocks))).decode().split()
    text = " ".join([each[-1] for each in map(_variants, words)])
    text = _ROMAN_NUMBER.sub(lambda roman: _OTHER_NUMERAL[roman[0]], text)
    return text.replace(" ", "").split("|") if names else []


def numeral_spellings(text: str) -> list[str]:
    """`type ii diabetes` for `type 2 diabetes`, and the reverse."""
    for number in (_ROMAN_NUMBER, _ARABIC_NUMBER):
        if number.search(text):
            return [number.sub(lambda found: _OTHER_NUMERAL[found[0]], text)]
    return []


def spellings(name: str, *, prose: bool = True) -> list[str]:
    """The phrases that spell a name. With `prose`, possessives and prefixes vary too."""
    words = _tokens(name)
    found = [" ".join(words)]
    if (bare := _without_possessive(name)) != name:
        words = _tokens(bare)
    elif not prose and len(words) > _MOST_JOINED_WORDS and all(map(_is_fixed, words)):
        return found  # As with most of a gene's long names, nothing below would vary it.
    choices = list(map(_variants, words))
    if prose:
        choices = _with_prefixes_varied(words, choices)
    if prose and " " in name and len(choices) == len(words):
        for at, (word, following) in enumerate(pairwise(words)):
            is_rare_first = not at and following.isalpha() and not is_common_word(word)
            if word.isalpha() and len(word) > 2 and (is_rare_first or following in _AFTER_PEOPLE):
                choices[at] += (f"{word} s",)
    # In a long name, only a Greek letter and its number are joined or parted.
    is_short = len(words) <= _MOST_JOINED_WORDS
    has_joints = (_HAS_JOINT if is_short else _HAS_GREEK).search(found[0]) or not name.isascii()
    for text in map(" ".join, islice(product(*choices), _MOST_SPELLINGS)):
        found.append(text)
        if has_joints and is_short:
            found += _joinings(text.split(), name)
        elif has_joints:
            found += _GREEK_NUMBER.sub(r"\1\2", text), _GREEK_NUMBER.sub(r"\1 \2", text)
    return list(dict.fromkeys(found))[:_MOST_SPELLINGS]


def _without_possessive(name: str) -> str:
    if "'" not in name and name.isascii():
        return name
    return _POSSESSIVE.sub(b"", fold([name])).decode()


def _with_prefixes_varied(
    words: list[str], choices: list[tuple[str, ...]]
) -> list[tuple[str, ...]]:
    """Both pre-eclampsia and preeclampsia."""
    varied: list[tuple[str, ...]] = []
    for word, own in zip(words, choices, strict=True):
        if varied and _PREFIX.fullmatch(prefix := varied[-1][0]) and word.isalpha():
            varied[-1] = tuple(f"{prefix}{gap}{each}" for gap in (" ", "") for each in own)
        elif (
            (found := _PREFIX.match(word))
            and len(rest := word[found.end() :]) > 4
            and is_word(rest)
        ):
            varied.append((*own, *(f"{found[0]} {each}" for each in _variants(rest))))
        else:
            varied.append(own)
    return varied


def _tokens(name: str) -> list[str]:
    return searchable(fold([name.replace("\0", " ")])).decode().split()


def uninverted(name: str) -> str | None:
    """`acute myeloid leukemia` for `leukemia, myeloid, acute`."""
    if ", " not in name:
        return None
    parts = name.split(", ")
    is_inverted = len(parts) <= 4 and not any(mark in name for mark in "()[]")
    return " ".join(reversed(parts)) if is_inverted else None


@lru_cache(maxsize=1 << 16)
def _variants(word: str) -> tuple[str, ...]:
    """The word's British and American spellings, the American one last."""
    if not _MAY_DIFFER.search(word):
        return (word,)
    american, british = _respelled(word, _TO_AMERICAN), _respelled(word, _TO_BRITISH)
    return (*dict.fromkeys(each for each in (word, british) if each != american), american)


@lru_cache(maxsize=1 << 16)
def _is_fixed(word: str) -> bool:
    return _variants(word) == (word,) and not _HAS_GREEK.search(word)


def _respelled(word: str, changes: list[tuple[str, Pattern[str], str]]) -> str:
    for letters, pattern, replacement in changes:
        if letters in word and pattern.search(word):
            word = pattern.sub(replacement, word)
    return word


def _joinings(words: Sequence[str], name: str) -> list[str]:
    """The words with each joint of a symbol open and closed: IL6 and IL 6, PD L1 and PDL1."""
    texts, last, pieces = [""], "", 0
    for word in words:
        for at, piece in enumerate(_pieces(word)):
            ways: tuple[str, ...]
            if not last:
                ways = ("",)
            elif at:
                ways = ("", " ") if pieces > 1 or _may_part_after(last, name) else ("",)
            else:
                ways = (" ", "") if _may_join(last, piece, len(words), name) else (" ",)
            texts = [f"{text}{way}{piece}" for text in texts for way in ways]
            if len(texts) > _MOST_JOININGS:  # A chemical's name, with many numbers.
                return []
            last, pieces = piece, pieces + 1
    return texts


def _may_part_after(start: str, name: str) -> bool:
    """PER1 is not "per 1", and T2 is not "t 2"."""
    if " " in name.strip() or name.rstrip().endswith(("+", "-", "+)")):
        return True
    return len(start) > 1 and not is_common_word(start)


@lru_cache(maxsize=1 << 16)
def _pieces(word: str) -> list[str]:
    """TGFbeta1 has three. A word that merely holds a Greek name, as betaine does, has one."""
    pieces = _PIECE.findall(word)
    is_symbol = all(len(each) <= _LONGEST_STEM or each in GREEK_NAMES for each in pieces)
    return (
        pieces
        if (is_symbol and not (word.isalpha() and is_word(word))) or not word.isalpha()
        else [word]
    )


def _may_join(first: str, second: str, words: int, name: str) -> bool:
    if first[-1].isdigit() and second[0].isdigit():
        return False
    if first.isdigit() or second.isdigit() or first in GREEK_NAMES or second in GREEK_NAMES:
        return words == 2 or all(
            len(each) <= _LONGEST_STEM - 1 or each in GREEK_NAMES for each in (first, second)
        )
    # Between letters, only the hyphen of a symbol such as PD-L1 may go.
    is_symbol = " " not in name.strip() and any(map(str.isdigit, name)) and not name.islower()
    return is_symbol and max(len(first), len(second)) <= _LONGEST_STEM
