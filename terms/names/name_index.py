"""Which entries of a vocabulary a name may stand for, and by what right."""

import re
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from enum import IntEnum
from typing import NamedTuple, Self

import msgspec
import numpy as np

from litrank.base.checksums import digest
from litrank.terms.names.queries import ENOUGH, Name, Phrase, Symbol
from litrank.terms.text.spellings import standards, uninverted
from litrank.terms.text.symbols import PLAIN, symbol_key

_LONGEST_SYMBOL = 5
_INNER_S = re.compile(r"(?i)s(?<=[a-z]{5})(?=['’]?[ -])")
"""As in `alzheimers disease`."""
_ENDING = re.compile(r"(?:ies|es|[sey])$(?<=[a-z]{5})")
_LAST_WORD = re.compile(r"(?:'s)? (?:disease|syndrome|disorder)$")

_Names = tuple[list[str], list[str]]


class Claim(IntEnum):
    """The strongest comes first."""

    EXACT = 0
    """The entry's own name, letter for letter."""
    ID = 1
    OWN = 2
    UNSAFE_OWN = 3
    ALIAS = 4
    UNSAFE_ALIAS = 5


class Hit(NamedTuple):
    claim: int
    position: int
    is_symbol: bool


class NameIndex(msgspec.Struct, frozen=True):
    """Sorted hashes, so that one name is looked up without decoding half a million."""

    hashes: bytes
    hits: bytes
    safe_names: bytes
    """One a line, to complete a name from."""
    by_length: dict[int, msgspec.Raw]
    """The same, for misspelt names. Each is compared only with those of about its length."""

    @classmethod
    def of(cls, hits: Sequence[tuple[str, Hit]], safe_names: Sequence[str]) -> Self:
        hashes = np.array([_hash(key) for key, _ in hits], np.uint64)
        order = np.argsort(hashes, kind="stable")
        packed = np.array([at << 4 | claim << 1 | flag for _, (claim, at, flag) in hits], np.int32)
        lists: dict[int, _Names] = defaultdict(lambda: ([], []))
        for name in safe_names:
            compared = as_compared(name)
            lists[len(compared)][0].append(compared)
            lists[len(compared)][1].append(name)
        by_length = {size: msgspec.Raw(msgspec.msgpack.encode(lists[size])) for size in lists}
        lines = "\n".join(safe_names).encode()
        return cls(hashes[order].tobytes(), packed[order].tobytes(), lines, by_length)

    def names_of_length(self, length: int) -> _Names:
        """As they are compared, and as they are written."""
        stored = self.by_length.get(length)
        return msgspec.msgpack.decode(stored, type=_Names) if stored else ([], [])

    def find(self, keys: Iterable[str]) -> Iterator[Hit]:
        hashes, hits = memoryview(self.hashes).cast("Q"), memoryview(self.hits).cast("i")
        for wanted in map(_hash, keys):
            for at in range(bisect_left(hashes, wanted), bisect_right(hashes, wanted)):
                yield Hit(hits[at] >> 1 & 7, hits[at] >> 4, bool(hits[at] & 1))


def as_compared(name: str) -> str:
    """People leave out a last word such as `disease`."""
    return _LAST_WORD.sub("", name.lower())


def name_keys(names: Sequence[str]) -> list[str]:
    """One text for a name's spellings, word orders and plurals. HER2+ is not HER2."""
    texts = standards([_INNER_S.sub("", uninverted(name) or name) for name in names])
    return list(map(_key, texts))


def _key(key: str) -> str:
    """A symbol keeps its ending, since KRAS is no plural. Its Greek letters are one letter."""
    if len(key) > _LONGEST_SYMBOL:
        key = _ENDING.sub("", key)
    symbol = symbol_key(key.encode()).decode()
    return symbol if len(symbol) <= _LONGEST_SYMBOL + 2 else key


def exact_key(name: str) -> str:
    return f"={name}"


def id_key(text: str) -> str:
    """Ensembl's ids may end in a version."""
    return "#" + re.sub(r"^(?:mesh|ncbi(?:gene)?):|(?<=[0-9]{11})\.[0-9]+$", "", text.casefold())


def is_safe(name: Name) -> bool:
    """Whether it counts with no cue and no backing."""
    return any(
        form.weight >= ENOUGH and not (isinstance(form, Symbol) and PLAIN not in form.uses)
        for form in name.forms
    )


def is_symbol(name: Name) -> bool:
    return not any(isinstance(form, Phrase) for form in name.forms)


def _hash(key: str) -> int:
    return digest(key.encode(errors="replace"))
