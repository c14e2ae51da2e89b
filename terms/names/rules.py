"""How one name is matched, and why. docs/names.md gives the same rules in words."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import compress
from operator import not_
from typing import Literal

from msgspec.structs import replace

from litrank.terms.data import words_of
from litrank.terms.names import known_symbols as known
from litrank.terms.names.queries import ENOUGH, Form, Name, Phrase, Symbol
from litrank.terms.text.definitions import has_protein_word, signatures
from litrank.terms.text.spellings import spellings, standards, uninverted
from litrank.terms.text.symbols import (
    ANY_USE,
    DEFINED,
    NEAR_CUE,
    OTHER,
    PLAIN,
    PROTEIN,
    whole_symbol,
)
from litrank.terms.text.tokens import GREEK_NAMES, fold, tokenize
from litrank.terms.text.words import is_common_word, is_word, plurals_of

WEAK = ENOUGH // 2
"""The weight of a name that needs another name of its entry beside it."""
FAINT = 1
"""The weight of a name that only shows in `matched_as`, unless several such names agree."""

Role = Literal["own", "known", "alias", "shared", "family"]
"""An entry's own name, a gene's approved or well-known name, a plain alias, an alias that other
entries have too, or the stem of several entries' names."""

REASONS = {
    "literal": "as written",
    "phrase": "in any spelling",
    "alias": "in any spelling",
    "capitals": "only in capitals, since it is also an English word",
    "abbreviation": "only in capitals, and where the paper backs it",
    "symbol": "where it is written as a symbol, and not defined as something else",
    "weak symbol": "as a symbol, beside a word such as 'gene' or where the paper backs it",
    "weak alias": "a short alias: only where the paper backs it",
    "letter": "only before 'gene', 'protein' or 'locus'",
    "doubtful": "mostly means something else: only where the paper backs it",
    "vague": "often means something else: only where the paper backs it",
    "family": "many other entries' names hold it: only where the paper backs it",
    "shared": "other entries have this name: only where the paper backs it",
    "main": "dropped: it is the main name of another entry",
    "without": "dropped, as was asked",
    "unsearchable": "dropped: it has no letter or digit, or is too long",
}

_LONGEST_WEAK_SYMBOL, _LONGEST_WEAK_ALIAS, _LONGEST_ABBREVIATION = 3, 5, 5
_LIKE_A_LABEL = re.compile(r"[a-z][0-9]+[a-z]?|[0-9]+[a-z]{0,2}[0-9]*")
"""Such as T2D, C3 and 5A, which name all sorts of things."""
_SHORT_ALIAS = re.compile(r"(?!cd|il)[a-z]{2}[0-9]{1,2}")
_DISORDER_ENDINGS = tuple(words_of("disorder_endings"))


@dataclass(frozen=True)
class Rules:
    """How the names of one list are read."""

    literal: bool = False
    plurals: bool = False
    genes: bool = False
    vocabulary: bool = False

    def keys(self, names: list[str]) -> list[str]:
        """The same text for all names that these rules cannot tell apart."""
        if not self.genes:
            return self.plain_keys(names)
        are_whole = [" " not in name and _is_whole_symbol(name) for name in names]
        others = iter(self.plain_keys(list(compress(names, map(not_, are_whole)))))
        pairs = zip(names, are_whole, strict=True)
        texts = [fold([name]).decode() if is_whole else next(others) for name, is_whole in pairs]
        return known.symbol_keys_of(texts)

    def plain_keys(self, names: list[str]) -> list[str]:
        if self.literal:
            return [" ".join(tokenize(name)) for name in names]
        return standards([uninverted(name) or name for name in names])

    def judge(self, name: str, role: Role, key: str, long_names: list[str]) -> Name:
        """`long_names` are the entry's names of several words, which may define an abbreviation."""
        if self.genes and " " not in name and self._is_symbol(name, role):
            return _gene_symbol(name, role, key, long_names)
        if self.literal:
            return Name(name, self._phrases([" ".join(tokenize(name))], ENOUGH), "literal")
        if not self.genes and _is_abbreviation(name):
            if role != "own":
                return _abbreviation(name, role, key, long_names)
            if is_common_word(key):
                return Name(name, (Symbol(key, ANY_USE),), "capitals")
        upright = uninverted(name)
        texts = spellings(upright or name, prose=not self.genes)
        # Two words as they stand, such as `weight, body`, are mostly an accident of prose.
        if upright and (role == "own" or name.count(" ") > 1):
            texts += spellings(name, prose=False)
        if role in ("shared", "family"):
            return Name(name, self._phrases(texts, FAINT), role)
        if self.genes and (_is_vague(texts[0], role) or name.startswith("-")):
            return Name(name, self._phrases(texts, WEAK), "vague")
        forms = self._phrases(texts, ENOUGH)
        if not self.genes and _has_movable_hyphen(name):
            forms += (Symbol(key, ANY_USE),)
        return Name(name, forms, "alias" if role == "alias" else "phrase")

    def _is_symbol(self, name: str, role: Role) -> bool:
        """Whether a name in a list of genes is a symbol, and not a word such as Insulin."""
        if len(name) > _LONGEST_WEAK_ALIAS and name.isalpha():
            word = name.lower()
            if word not in known.WORDS and (is_word(word) or has_protein_word(word.encode())):
                return False
        return _is_whole_symbol(name.upper() if role == "own" else name)

    def _phrases(self, texts: list[str], weight: int) -> tuple[Form, ...]:
        phrases = {}
        for text in texts:
            phrases[text] = Phrase(text, weight)
        for text in texts if self.plurals else ():
            start, space, last = text.rpartition(" ")
            for ending in _protein_plurals(last) if self.genes else plurals_of(last):
                plural = f"{start}{space}{ending}"
                phrases[plural] = Phrase(plural, weight)
        return tuple(phrases.values())


def needing_backing(name: Name) -> Name:
    """The name, with no form but a definition that is enough alone."""
    forms = tuple(
        form
        if form.weight <= WEAK or (type(form) is Symbol and form.uses == DEFINED)
        else replace(form, weight=WEAK)
        for form in name.forms
    )
    return name if forms == name.forms else Name(name.label, forms, "vague")


@lru_cache(maxsize=1 << 17)
def _is_whole_symbol(name: str) -> bool:
    return whole_symbol(fold([name]))


@lru_cache(maxsize=1 << 16)
def _protein_plurals(word: str) -> list[str]:
    return plurals_of(word) if has_protein_word(word.encode()) else []


def _gene_symbol(name: str, role: Role, key: str, long_names: list[str]) -> Name:
    if role == "own" and len(key) == 1:  # A capital does not tell the gene T from a T cell.
        return Name(
            name, tuple(Phrase(f"{key} {kind}") for kind in ("gene", "protein", "locus")), "letter"
        )
    if role == "family":
        return Name(name, (Symbol(key, PLAIN + NEAR_CUE + PROTEIN, FAINT),), role)
    is_own, is_doubtful = role == "own", key in known.DOUBTFUL
    if is_own and not is_doubtful and _is_distinct(key):
        return Name(name, (Symbol(key, ANY_USE),), "symbol")
    defined = _defined(key, long_names, loosely=is_own and not is_doubtful)
    if role == "shared":
        return Name(name, (Symbol(key, PLAIN + NEAR_CUE + PROTEIN, FAINT), *defined), "shared")
    # Where the gene's long names are known, a definition as a protein must be one of them.
    cues = NEAR_CUE if long_names else NEAR_CUE + PROTEIN
    if is_doubtful:
        near_cue = Symbol(key, NEAR_CUE, ENOUGH if is_own and len(key) > 2 else FAINT)
        return Name(name, (Symbol(key, PLAIN + PROTEIN, FAINT), near_cue, *defined), "doubtful")
    longest = _LONGEST_WEAK_SYMBOL if is_own else _LONGEST_WEAK_ALIAS
    if key.isalpha():
        is_weak = len(key) <= longest or is_word(key)
    else:
        is_weak = bool(_LIKE_A_LABEL.fullmatch(key) or (not is_own and _SHORT_ALIAS.fullmatch(key)))
    if not is_weak or role == "known" or (is_own and _is_trusted(key)):
        return Name(name, (Symbol(key, PLAIN + NEAR_CUE + PROTEIN), *defined), "symbol")
    if is_own:
        return Name(
            name, (Symbol(key, PLAIN + PROTEIN, WEAK), Symbol(key, cues), *defined), "weak symbol"
        )
    # A cue does not tell which gene a short alias means: `ATP binds` says nothing of ATP8A2.
    return Name(name, (Symbol(key, PLAIN + NEAR_CUE + PROTEIN, WEAK), *defined), "weak alias")


def _is_distinct(key: str) -> bool:
    """A long symbol with a digit is the gene's, however loosely a paper defines it."""
    if len(key) <= _LONGEST_WEAK_SYMBOL or key.isalpha():
        return False
    return not _LIKE_A_LABEL.fullmatch(key) or _is_trusted(key)


def _is_trusted(key: str) -> bool:
    return key in known.TRUSTED or key in known.owners()


def _abbreviation(name: str, role: Role, key: str, long_names: list[str]) -> Name:
    """An alias in capitals, of something that is not a gene."""
    if role == "alias" and len(key) > _LONGEST_WEAK_SYMBOL:
        forms = (Symbol(key, PLAIN + NEAR_CUE), Symbol(key, PROTEIN + OTHER, FAINT))
        return Name(name, (*forms, *_defined(key, long_names)), "symbol")
    weak = Symbol(key, ANY_USE, FAINT if role == "shared" else WEAK)
    return Name(name, (weak, *_defined(key, long_names)), "abbreviation")


def _defined(key: str, long_names: Sequence[str], *, loosely: bool = False) -> list[Symbol]:
    """The symbol where a paper defines it as one of the entry's own long names.

    `loosely` also takes the start of such a name, as von Hippel-Lindau is of a gene's.
    """
    marks: list[str] = []
    for name in long_names:
        if name[0] == key[0]:
            marks += _signatures(name)[0 if loosely else -1 :]
    if not marks:
        return []
    return [Symbol(f"{key}={mark}", DEFINED) for mark in dict.fromkeys(marks) if mark]


@lru_cache(maxsize=1 << 8)
def _signatures(name: str) -> list[str]:
    return list(map(bytes.decode, signatures(name.encode())))


def _is_abbreviation(name: str) -> bool:
    return (
        1 < len(name) <= _LONGEST_ABBREVIATION
        and name.isascii()
        and name.isalpha()
        and name.isupper()
    )


def _has_movable_hyphen(name: str) -> bool:
    """Whether a name is a symbol with a digit, which a paper may hyphenate anywhere."""
    return (
        name.isascii()
        and name.isalnum()
        and not name.isalpha()
        and name[0].isalpha()
        and len(name) < 10
    )


def _names_a_disorder(text: str) -> bool:
    """Whether it ends as a disorder's name does, before any `type` and a number such as 2a."""
    start, _, last = text.rpartition(" ")
    is_numbered = len(last) <= 2 and last.isascii()
    return (start if is_numbered else text).removesuffix(" type").endswith(_DISORDER_ENDINGS)


def _is_vague(text: str, role: Role) -> bool:
    """Whether a gene's long name is also a way to speak of other things."""
    if role == "own":
        return False
    if _names_a_disorder(text) or len(text) <= _LONGEST_WEAK_ALIAS - 1:
        return True
    if text.count(" ") > 2:
        return False
    words = text.split()
    if role != "alias":
        return words[1:] == ["like"]
    if not all(word.isalpha() or word.isdigit() for word in words):
        return False
    plain = [word for word in words if not word.isdigit()]
    if len(words) == 2 and any(word in GREEK_NAMES or len(word) == 1 for word in words):
        return all(is_common_word(word) for word in words if word not in GREEK_NAMES)
    if len(plain) == len(words) and (
        not has_protein_word(text.encode()) or words[1:] == ["inhibitor"]
    ):
        return True
    return all(map(is_common_word, plain)) or (len(words) == 2 and all(map(is_word, plain)))
