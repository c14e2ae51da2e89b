"""Terms' documents in the cache: for each segment, packs in which a term is found by its key.

A segment never changes and its sets include its deleted documents, so a pack cannot go stale.
"""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from litrank.base.cache import SEGMENTS, Cache
from litrank.base.checksums import digest
from litrank.indexing.arrays import as_arrays, as_bytes
from litrank.indexing.search.weighing import Found, Mentions
from litrank.indexing.sets import DocumentSets, Positions
from litrank.terms.names.parsed import Terms

Keys = NDArray[np.uint64]

FEW_TERMS = 16
"""So few terms are quicker to search for than to find among the packs on disk."""


def keys_of(terms: Terms, fields: tuple[str, ...]) -> Keys:
    return terms.keys ^ np.uint64(digest(" ".join(fields).encode()))


class KeptSets:
    def __init__(self, cache: Cache, segment: str) -> None:
        self._cache = cache
        self._folder = f"{SEGMENTS}/{segment}"
        self._packs: dict[str, tuple[Keys, Positions]] = {}
        """The sorted keys of each known pack, and the row of each."""

    def find(
        self, keys: Keys, order: Positions, *, mentions: bool
    ) -> Iterator[tuple[Positions, Positions, DocumentSets | Mentions]]:
        """For each pack that has some of the keys: their positions, their rows, and the pack.

        `order` has the positions of those that are wanted, sorted by key.
        """
        if len(keys) > FEW_TERMS:
            self._list_packs()
        elif (alone := self._read(self._name(keys[few := np.sort(order)]), mentions)) is not None:
            yield few, np.arange(len(few)), alone
            return
        missing = order
        for name, (held, rows) in sorted(self._packs.copy().items(), key=_larger_first):
            at = held.searchsorted(keys[missing]).clip(max=len(held) - 1)
            is_held = held[at] == keys[missing]
            if is_held.any() and (pack := self._read(name, mentions)) is not None:
                yield missing[is_held], rows[at[is_held]], pack
                missing = missing[~is_held]
            if not len(missing):
                return

    def keep(self, keys: Keys, found: Found, *, on_disk: bool) -> None:
        name, mentions = self._name(keys), found.mentions
        write = self._cache.write if on_disk else self._cache.remember
        write(f"{name}.sets", as_bytes((found.sets.offsets, found.sets.documents)))
        sets, owners = mentions.sets, (mentions.terms, mentions.labels)
        write(f"{name}.mentions", as_bytes((sets.offsets, sets.documents, *owners)))
        if on_disk:
            order = np.argsort(keys)
            write(f"{name}.keys", keys[order].tobytes() + order.tobytes())
            self._packs[name] = keys[order], order

    def _name(self, keys: Keys) -> str:
        return f"{self._folder}/{digest(keys.tobytes()):016x}"

    def _list_packs(self) -> None:
        packs = {}
        for entry in self._cache.names(self._folder):
            name, _, ending = entry.rpartition(".")
            if ending == "keys" and name in self._packs:
                packs[name] = self._packs[name]
            elif ending == "keys" and (stored := self._cache.read(entry)):
                keys, rows = np.frombuffer(stored, np.uint64).reshape(2, -1)
                packs[name] = keys, rows.view(np.int64)
        # A read-only workspace has its packs in memory alone.
        self._packs = packs or self._packs

    def _read(self, name: str, mentions: bool) -> DocumentSets | Mentions | None:
        if (stored := self._cache.read(f"{name}.{'mentions' if mentions else 'sets'}")) is None:
            return None
        offsets, documents, *owners = as_arrays(stored)
        sets = DocumentSets(offsets, documents)
        return Mentions(owners[0], owners[1], sets) if mentions else sets


def _larger_first(pack: tuple[str, tuple[Keys, Positions]]) -> int:
    return -len(pack[1][0])
