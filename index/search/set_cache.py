"""Terms' documents in the cache: for each segment, packs in which a term is found by its key.

A segment never changes and its sets include its deleted documents, so a pack cannot go stale.
"""

from collections.abc import Iterator

import numpy as np

from litrank.base.cache import SEGMENTS, Cache
from litrank.indexing.arrays import as_arrays, as_bytes
from litrank.indexing.search.key_tables import Keys, KeyTables
from litrank.indexing.search.weighing import Found, Mentions
from litrank.indexing.sets import DocumentSets, Positions

FEW_TERMS = 16
"""So few terms are quicker to search for than to find among the packs on disk."""


class KeptSets:
    def __init__(self, cache: Cache, segment: str) -> None:
        self._cache = cache
        self._packs = KeyTables(cache, f"{SEGMENTS}/{segment}")

    def find(
        self, keys: Keys, order: Positions, *, mentions: bool
    ) -> Iterator[tuple[Positions, Positions, DocumentSets | Mentions]]:
        """For each pack that has some of the keys: their positions, their rows, and the pack.

        `order` has the positions of those that are wanted, sorted by key.
        """
        if len(keys) > FEW_TERMS:
            self._packs.listed()
        elif alone := self._read(self._packs.name(keys[few := np.sort(order)]), mentions):
            yield few, np.arange(len(few)), alone
            return
        for name, table in sorted(self._packs.known.items(), key=lambda pack: -len(pack[1].keys)):
            is_held = (rows := table.rows_of(keys[order])) >= 0
            if is_held.any() and (pack := self._read(name, mentions)):
                yield order[is_held], rows[is_held], pack
                order = order[~is_held]
            if not len(order):
                return

    def keep(self, keys: Keys, found: Found, *, on_disk: bool) -> None:
        name, mentions = self._packs.name(keys), found.mentions
        write = self._cache.write if on_disk else self._cache.remember
        write(f"{name}.sets", as_bytes((found.sets.offsets, found.sets.documents)))
        sets, owners = mentions.sets, (mentions.terms, mentions.labels)
        write(f"{name}.mentions", as_bytes((sets.offsets, sets.documents, *owners)))
        if on_disk:
            self._packs.add(name, keys)

    def _read(self, name: str, mentions: bool) -> DocumentSets | Mentions | None:
        if (stored := self._cache.read(f"{name}.{'mentions' if mentions else 'sets'}")) is None:
            return None
        offsets, documents, *owners = as_arrays(stored)
        sets = DocumentSets(offsets, documents)
        return Mentions(owners[0], owners[1], sets) if mentions else sets
