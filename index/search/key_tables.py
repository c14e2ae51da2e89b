"""Finding terms, by their keys, among the entries of one folder of the cache."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litrank.base.cache import Cache
from litrank.base.checksums import digest
from litrank.indexing.arrays import as_arrays, as_bytes
from litrank.indexing.sets import Positions
from litrank.terms.names.parsed import Terms

Keys = NDArray[np.uint64]

_ENDING = ".keys"


def keys_of(terms: Terms, fields: tuple[str, ...]) -> Keys:
    return terms.keys ^ np.uint64(digest(" ".join(fields).encode()))


class KeyTable(NamedTuple):
    """The terms of one entry: their keys in order, and the row of each."""

    keys: Keys
    rows: Positions

    def rows_of(self, keys: Keys) -> Positions:
        """Below zero for a key that is not here. Sorted keys are found quickest."""
        at = self.keys.searchsorted(keys).clip(max=len(self.keys) - 1)
        return np.where(self.keys[at] == keys, self.rows[at], -1)


class KeyTables:
    def __init__(self, cache: Cache, folder: str) -> None:
        self._cache = cache
        self._folder = folder
        self.known: dict[str, KeyTable] = {}
        """By entry, as last listed. It is replaced and never changed, since threads share it."""

    def name(self, keys: Keys) -> str:
        return f"{self._folder}/{digest(keys.tobytes()):016x}"

    def add(self, name: str, keys: Keys) -> None:
        rows = np.argsort(keys)
        self._cache.write(name + _ENDING, as_bytes(table := KeyTable(keys[rows], rows)))
        self.known = self.known | {name: table}

    def listed(self) -> dict[str, KeyTable]:
        """With what other processes have written, and without what was evicted."""
        tables, known = {}, self.known
        for entry in self._cache.names(self._folder):
            if (name := entry.removesuffix(_ENDING)) == entry:
                continue
            if name in known:
                tables[name] = known[name]
            elif stored := self._cache.read(entry):
                tables[name] = KeyTable(*as_arrays(stored))
        self.known = tables
        return tables
