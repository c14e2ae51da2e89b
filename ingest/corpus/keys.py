"""Keys, which are numbers that stand for ids, and operations on large arrays of them.

A PMID is its own key. The keys of PMCIDs lie above all PMIDs, and the hashes of other ids above
those. Zero stands for no id.
"""

from collections.abc import Callable, Iterable
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from litrank.base.checksums import digest
from litrank.ingesting.corpus.document import PMID_LIMIT

Numbers = NDArray[np.integer[Any]]
Flags = NDArray[np.bool_]

LEAST_HASH = 2 * PMID_LIMIT

_SIEVE_SIZE = 1 << 23
_FITS_CACHE = 1 << 16


def hash64(text: str) -> int:
    return max(digest(text.encode(errors="surrogateescape")) >> 1, LEAST_HASH)


def pmcid_key(pmcid: str | None) -> int:
    return PMID_LIMIT + int(pmcid.removeprefix("PMC")) if pmcid else 0


def pmcid_of(key: int) -> str:
    return f"PMC{key - PMID_LIMIT}"


def doi_key(doi: str | None) -> int:
    return hash64(f"doi:{doi.lower()}") if doi else 0


def joined(parts: Iterable[Numbers]) -> Numbers:
    """The parts end to end, in the widest type among them. There may be none."""
    return np.concatenate([np.empty(0, np.int16), *parts])


def distinct(*parts: Numbers) -> Numbers:
    """The keys in order, each once and without zero."""
    keys = np.concatenate([np.zeros(1, np.int64), *parts])
    keys.sort()
    return keys[1:].compress(keys[1:] != keys[:-1])


def first_given(*choices: Numbers) -> Numbers:
    """For each row, the first of the choices that is not zero."""
    chosen = choices[0].astype(np.int64)
    for choice in choices[1:]:
        np.copyto(chosen, choice, where=chosen == 0)
    return chosen


def contains(ordered: Numbers, keys: Numbers) -> Flags:
    """Whether each key is among the sorted ones."""
    if not len(ordered):
        return np.zeros(len(keys), bool)
    found: Flags = ordered.take(_places(ordered, keys), mode="clip") == keys
    return found


def _places(ordered: Numbers, keys: Numbers, side: Literal["left", "right"] = "left") -> Numbers:
    """Where the keys belong. In a large array, searches in order are several times quicker."""
    if min(len(ordered), len(keys)) < _FITS_CACHE or (keys[1:] >= keys[:-1]).all():
        return ordered.searchsorted(keys, side)
    order, places = keys.argsort(), np.empty(len(keys), np.int32)
    places[order] = ordered.searchsorted(keys[order], side)
    return places


def finder(ordered: Numbers) -> Callable[[Numbers], Numbers]:
    """A function that gives the positions of the keys that are among the sorted ones.

    It suits a search through a whole catalog, as a sieve on the low bits spares most searches.
    """
    sieve = np.zeros(_SIEVE_SIZE, bool)
    sieve[ordered & (_SIEVE_SIZE - 1)] = True

    def find(keys: Numbers) -> Numbers:
        likely = np.flatnonzero(sieve[keys & (_SIEVE_SIZE - 1)])
        return likely[contains(ordered, keys[likely])]

    return find


def last_of_each(keys: Numbers) -> Numbers:
    """The position of the last occurrence of each key, in order of key."""
    order = np.argsort(keys, kind="stable").astype(np.int32)
    return order[ends_of_runs(keys[order])]


def ends_of_runs(keys: Numbers) -> Flags:
    """Whether each key differs from the next."""
    ends = np.ones(len(keys), bool)
    ends[:-1] = keys[1:] != keys[:-1]
    return ends


def is_repeated(keys: Numbers) -> Flags:
    ordered = np.sort(keys)
    return contains(ordered[~ends_of_runs(ordered)], keys)


def looked_up(wanted: Numbers, *tables: tuple[Numbers, Numbers]) -> Numbers:
    """The value of each wanted key in tables of keys and values, or zero.

    An earlier table outranks a later one. Within a table the highest value counts, so that the
    order of its rows does not matter.
    """
    found = np.zeros(len(wanted), np.int64)
    for keys, values in tables:
        if len(keys):
            order = np.lexsort((values, keys))
            rows = np.flatnonzero((found == 0) & (wanted != 0))
            places = order[_places(keys[order], wanted[rows], "right") - 1]
            found[rows] = np.where(keys[places] == wanted[rows], values[places], 0)
    return found
