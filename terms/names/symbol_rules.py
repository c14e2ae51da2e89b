"""How much a symbol or an abbreviation weighs, by its kind and by how a document uses it."""

import re
from collections.abc import Sequence
from functools import lru_cache

from litrank.terms.names import known_symbols as known
from litrank.terms.names.queries import ENOUGH, FAINT, WEAK, Form, Name, Phrase, Role, Symbol
from litrank.terms.text.definitions import signatures
from litrank.terms.text.symbols import ANY_USE, DEFINED, hyphenated_key
from litrank.terms.text.words import is_word

_KINDS = {
    # The rule that `check` shows, and the weight where the symbol stands plain, beside a cue, is
    # defined as some protein, and is defined as anything else.
    "distinct":            ("symbol",       ENOUGH, ENOUGH, ENOUGH, ENOUGH),  # TP53
    "long":                ("symbol",       ENOUGH, ENOUGH, ENOUGH, 0),       # PTEN
    "short":               ("weak symbol",  WEAK,   ENOUGH, WEAK,   0),       # MET, REST
    "short, no long name": ("weak symbol",  WEAK,   ENOUGH, ENOUGH, 0),
    "doubtful":            ("doubtful",     FAINT,  ENOUGH, FAINT,  0),       # CAD
    "doubtful alias":      ("doubtful",     FAINT,  FAINT,  FAINT,  0),       # COPD
    "short alias":         ("weak alias",   WEAK,   WEAK,   WEAK,   0),       # NEU, T2D
    "shared":              ("shared",       FAINT,  FAINT,  FAINT,  0),
    "family":              ("family",       FAINT,  FAINT,  FAINT,  0),       # HDAC
    "minor":               ("minor",        FAINT,  FAINT,  FAINT,  0),       # Huh7
    # The aliases of diseases and drugs.
    "abbreviation":        ("symbol",       ENOUGH, ENOUGH, FAINT,  FAINT),   # NSCLC
    "short abbreviation":  ("abbreviation", WEAK,   WEAK,   WEAK,   WEAK),    # MS
    "shared abbreviation": ("abbreviation", FAINT,  FAINT,  FAINT,  FAINT),
}  # fmt: skip

_LONGEST_SHORT_SYMBOL, _LONGEST_SHORT_ALIAS = 3, 5
_LIKE_A_LABEL = re.compile(r"[a-z][0-9]+[a-z]?|[0-9]+[a-z]{0,2}[0-9]*")
"""Such as T2D, C3 and 5A, which name all sorts of things."""
_SHORT_ALIAS = re.compile(r"(?!cd|il)[a-z]{2}[0-9]{1,2}")


def gene_symbol(name: str, role: Role, key: str, long_names: list[str]) -> Name:
    kind = _own_kind(key, long_names) if role == "own" else _alias_kind(key, role)
    forms = _uses(key, kind)
    if kind not in ("distinct", "family"):
        forms += _defined(key, long_names, loosely=role == "own" and key not in known.DOUBTFUL)
    if role == "own" and kind in ("distinct", "long"):
        forms += _in_small_letters(name, key)
    return Name(name, tuple(forms), _KINDS[kind][0])


def abbreviation(name: str, role: Role, key: str, long_names: list[str]) -> Name:
    """An alias in capitals, of something that is not a gene."""
    if role in ("shared", "minor"):
        kind = "shared abbreviation"
    else:
        kind = "abbreviation" if len(key) > _LONGEST_SHORT_SYMBOL else "short abbreviation"
    return Name(name, (*_uses(key, kind), *_defined(key, long_names)), _KINDS[kind][0])


def _own_kind(key: str, long_names: list[str]) -> str:
    if key in known.DOUBTFUL:
        return "doubtful" if len(key) > 2 else "doubtful alias"
    if _is_short(key, _LONGEST_SHORT_SYMBOL) and not known.is_trusted(key):
        # Where the gene's long names are known, a definition as a protein must be one of them.
        return "short" if long_names else "short, no long name"
    return "long" if key.isalpha() or len(key) <= _LONGEST_SHORT_SYMBOL else "distinct"


def _alias_kind(key: str, role: Role) -> str:
    if role in ("shared", "family", "minor"):
        return role
    if key in known.DOUBTFUL:
        return "doubtful alias"
    # A cue does not tell which gene a short alias means: `ATP binds` says nothing of ATP8A2.
    is_short = _is_short(key, _LONGEST_SHORT_ALIAS) or _SHORT_ALIAS.fullmatch(key)
    return "short alias" if is_short and role == "alias" else "long"


def _is_short(key: str, longest: int) -> bool:
    """Whether a symbol is too short to tell much, or is a word."""
    if key.isalpha():
        return len(key) <= longest or is_word(key)
    return _LIKE_A_LABEL.fullmatch(key) is not None


def _in_small_letters(name: str, key: str) -> list[Form]:
    """The symbols of worms and fish, such as age-1 and shha, which look like words in a text."""
    if hyphenated := hyphenated_key(name.encode()):
        return [Symbol(hyphenated.decode(), ANY_USE)]
    is_small = name.islower() and name.isalpha() and len(name) > _LONGEST_SHORT_SYMBOL
    return [Phrase(key)] if is_small and not (is_word(key) or key in known.LOOK_ALIKE_KEYS) else []


def _uses(key: str, kind: str) -> list[Form]:
    return [Symbol(key, uses, weight) for uses, weight in _weights(kind)]


@lru_cache
def _weights(kind: str) -> list[tuple[str, int]]:
    """The uses that have each weight."""
    uses: dict[int, str] = {}
    for use, weight in zip(ANY_USE, _KINDS[kind][1:], strict=True):
        uses[weight] = uses.get(weight, "") + use
    return [(letters, weight) for weight, letters in uses.items() if weight]


def _defined(key: str, long_names: Sequence[str], *, loosely: bool = False) -> list[Symbol]:
    """The symbol where a paper defines it as one of the entry's own long names.

    `loosely` also takes the start of such a name, as von Hippel-Lindau is of a gene's.
    """
    marks: list[str] = []
    for name in long_names:
        if name[0] == key[0]:
            marks += _signatures(name)[0 if loosely else -1 :]
    return [Symbol(f"{key}={mark}", DEFINED) for mark in dict.fromkeys(marks) if mark]


@lru_cache(maxsize=1 << 8)
def _signatures(name: str) -> list[str]:
    return list(map(bytes.decode, signatures(name.encode())))
