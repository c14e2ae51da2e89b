"""A prepared vocabulary: its entries by document, and their counts by cell, for each segment.

A joint count then costs only the key phrase's documents, and a target's own count costs none.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from litrank.base.cache import PREPARED, Cache
from litrank.base.checksums import digest
from litrank.indexing.arrays import as_arrays, as_bytes, narrowed
from litrank.indexing.lucene.segments import Segment
from litrank.indexing.search.cells import CLASSES, Cells
from litrank.indexing.search.set_cache import Keys
from litrank.indexing.search.weighing import NAME_BITS, Found
from litrank.indexing.sets import Counts, DocumentSets, Positions, run_starts, spans


@dataclass(frozen=True)
class Prepared:
    """One vocabulary in one segment. An entry's row is its place in the vocabulary."""

    set_starts: NDArray[np.int64]
    documents: NDArray[np.int32]
    """By entry, for a few entries in many documents."""
    mention_starts: Positions
    rows: Positions
    labels: Positions
    """By document: each entry that it has, once for each name that it uses."""
    cell_starts: NDArray[np.int64]
    cells: Positions
    cell_counts: Positions
    """By entry: the cells that it has documents in, and how many."""
    present: Positions
    year_starts: Positions
    running_counts: Positions
    """By year, given as its first cell: the earlier documents of each entry that has any."""

    @classmethod
    def of(cls, parts: Sequence[tuple[Positions, Found]], cells: Cells) -> Self:
        """From the documents of some rows at a time."""
        rows, found = (
            np.concatenate([each for each, _ in parts]),
            Found.joined([each for _, each in parts]),
        )
        sets = found.sets.take(np.argsort(rows))
        return cls(
            sets.offsets,
            sets.documents,
            *_by_document(rows, found, len(cells.of_document)),
            *_by_cell(sets, cells),
        )

    @property
    def sets(self) -> DocumentSets:
        return DocumentSets(self.set_starts, self.documents)

    def mentions_in(self, documents: Positions) -> tuple[Positions, Positions, Positions]:
        """The row, label and document of each. Those of one entry in a document come together."""
        starts = self.mention_starts[documents].astype(np.int64)
        sizes = self.mention_starts[documents + 1] - starts
        mentions = spans(starts, sizes)
        return self.rows[mentions], self.labels[mentions], documents.repeat(sizes)

    def counts_in(self, years: slice) -> Counts:
        """Each entry's documents in the cells of some whole years."""
        running = self.running_counts.reshape(len(self.year_starts), len(self.present))
        before, after = running[self.year_starts.searchsorted([years.start, years.stop])]
        counts = np.zeros(len(self.set_starts) - 1, np.int64)
        counts[self.present] = after - before
        return counts

    def counts_by_cell(self, rows: Positions) -> tuple[Counts, Positions, Positions]:
        """How many cells each entry is in; and those cells, with its count in each."""
        starts = self.cell_starts[rows]
        sizes = self.cell_starts[rows + 1] - starts
        chosen = spans(starts, sizes)
        return sizes, self.cells[chosen], self.cell_counts[chosen]


def _by_document(
    rows: Positions, found: Found, size: int
) -> tuple[Positions, Positions, Positions]:
    # An entry with one name has no mentions, since they would be its set again.
    alone = np.setdiff1d(np.arange(len(rows)), found.mentions.terms)
    sets = DocumentSets.end_to_end([found.mentions.sets, found.sets.take(alone)])
    names = np.append(
        rows[found.mentions.terms] << NAME_BITS | found.mentions.labels, rows[alone] << NAME_BITS
    )
    shift = NAME_BITS + len(rows).bit_length()
    mentions = np.sort(sets.documents.astype(np.int64) << shift | names.repeat(sets.sizes))
    starts = np.append(0, np.bincount(sets.documents, None, size).cumsum())
    names = mentions & (1 << shift) - 1
    return narrowed(starts), narrowed(names >> NAME_BITS), narrowed(names & (1 << NAME_BITS) - 1)


def _by_cell(
    sets: DocumentSets, cells: Cells
) -> tuple[NDArray[np.int64], Positions, Positions, Positions, Positions, Positions]:
    present, width = np.flatnonzero(sets.sizes), len(cells.codes)
    places, own = (
        np.arange(len(present)).repeat(sets.sizes[present]),
        cells.of_document[sets.documents],
    )
    pairs, counts = np.unique(present[places] * width + own, return_counts=True)
    starts = pairs.searchsorted(np.arange(len(sets) + 1) * width)

    year_starts = np.append(run_starts(cells.codes // CLASSES), width)
    years = year_starts.searchsorted(np.arange(width), "right")[own]
    by_year = np.bincount(years * len(present) + places, None, len(year_starts) * len(present))
    running = by_year.reshape(len(year_starts), len(present)).cumsum(axis=0)
    return (
        starts,
        narrowed(pairs % width),
        narrowed(counts),
        present,
        year_starts,
        narrowed(running),
    )


class Wanted(NamedTuple):
    """The terms of a list that are entries of one vocabulary."""

    vocabulary: str
    positions: Positions
    rows: Positions
    position_of_row: Positions
    """Below zero for an entry that is not wanted."""


class PreparedVocabularies:
    """Each has a folder in the cache, with its entries' keys and a file for each segment."""

    def __init__(self, cache: Cache) -> None:
        self._cache = cache
        self._keys: dict[str, list[Positions]] = {}
        """The sorted keys of each, and their rows."""

    @staticmethod
    def name_of(keys: Keys) -> str:
        return f"{PREPARED}/{digest(keys.tobytes()):016x}"

    def entries(self, keys: Keys, order: Positions) -> list[Wanted]:
        """`order` sorts the keys."""
        found = []
        for name, (held, rows) in self._listed().items():
            # A row stands for one position, so a term that a list has twice takes a second turn.
            while len(order) and len(held):
                at = held.searchsorted(keys[order]).clip(max=len(held) - 1)
                is_held = held[at] == keys[order]
                if not is_held.any():
                    break
                position_of_row = np.full(len(held), -1)
                position_of_row[rows[at[is_held]]] = order[is_held]
                own = np.flatnonzero(position_of_row >= 0)
                found.append(Wanted(name, position_of_row[own], own, position_of_row))
                order = order[position_of_row[rows[at]] != order]
        return found

    def lacking(self, name: str, segments: Sequence[Segment]) -> list[Segment]:
        is_listed = name in self._listed()
        return [each for each in segments if not (is_listed and self.read(name, each))]

    def add(self, name: str, keys: Keys) -> None:
        order = np.argsort(keys)
        self._cache.write(f"{name}/rows.keys", as_bytes(arrays := [keys[order], order]))
        self._keys = self._keys | {name: arrays}

    def read(self, name: str, segment: Segment) -> Prepared | None:
        stored = self._cache.read(f"{name}/{segment.id}.segment")
        return None if stored is None else Prepared(*as_arrays(stored))

    def write(self, name: str, segment: Segment, prepared: Prepared) -> None:
        self._cache.write(f"{name}/{segment.id}.segment", as_bytes(vars(prepared).values()))

    def _listed(self) -> dict[str, list[Positions]]:
        # A read-only workspace has its vocabularies in memory alone.
        listed = {}
        for name in self._cache.names(PREPARED) or self._keys:
            if name in self._keys:
                listed[name] = self._keys[name]
            elif stored := self._cache.read(f"{name}/rows.keys"):
                listed[name] = as_arrays(stored)
        self._keys = listed
        return listed
