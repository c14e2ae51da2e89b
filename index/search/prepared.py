"""A prepared vocabulary: its entries by document, and their counts by cell, for each segment.

A joint count then costs only the key phrase's documents, and a target's own count costs none.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np
from numpy.typing import NDArray

from litrank.indexing.arrays import narrowed
from litrank.indexing.search.cells import Cells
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
    cell_starts: Positions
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
        rows = np.concatenate([rows for rows, _ in parts])
        found = Found.joined([found for _, found in parts])
        sets = found.sets.take(np.argsort(rows))
        by_document = _by_document(rows, found, len(cells.of_document))
        counts = *_by_cell(sets, cells), *_by_year(sets, cells)
        return cls(sets.offsets, sets.documents, *by_document, *counts)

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

    def counts_by_cell(self, rows: Positions) -> tuple[Positions, Positions, Positions]:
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


def _by_cell(sets: DocumentSets, cells: Cells) -> tuple[Positions, Positions, Positions]:
    width = len(cells.codes)
    firsts = np.arange(len(sets) + 1) * width
    pairs = firsts[:-1].repeat(sets.sizes) + cells.of_document[sets.documents]
    pairs, counts = np.unique(pairs, return_counts=True)
    return pairs.searchsorted(firsts), narrowed(pairs % width), narrowed(counts)


def _by_year(sets: DocumentSets, cells: Cells) -> tuple[Positions, Positions, Positions]:
    present = np.flatnonzero(sets.sizes)
    starts = np.append(run_starts(cells.years), len(cells.codes))
    next_year = starts.searchsorted(np.arange(len(cells.codes)), "right")
    places = next_year[cells.of_document[sets.documents]] * len(present)
    places += np.arange(len(present)).repeat(sets.sizes[present])
    counts = np.bincount(places, None, len(starts) * len(present))
    return present, starts, narrowed(counts.reshape(len(starts), len(present)).cumsum(axis=0))
