"""The documents of some terms in one segment, and the ways to count them."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from litrank.indexing.lucene.segments import Segment
from litrank.indexing.search.cells import Part
from litrank.indexing.search.prepared import Prepared
from litrank.indexing.sets import Counts, DocumentSets, Mask, Positions

Pairs = tuple[Positions, Positions]
"""Positions of terms or labels, and a document for each."""
Tally = tuple[Positions, Positions, Positions | int]
"""Positions of terms, a cell for each, and what is to be added to its count there."""

_COST_BY_DOCUMENT = 8
"""Visiting one document takes about as long as testing so many members of a set."""


@dataclass(frozen=True)
class Block:
    """Documents and cells are numbered from the segment's start."""

    segment: Segment
    positions: Positions
    """Of the terms in their list, or of labels among those of all its terms."""
    rows: Positions
    """The set in `pack` for each position."""
    pack: DocumentSets

    def pairs(self, mask: Mask) -> Pairs:
        pack, rows = self._trimmed()
        sets = pack.within(mask).take(rows)
        return self.positions.repeat(sets.sizes), sets.documents

    def add_counts(self, counts: Counts, part: Part) -> None:
        pack, rows = self._trimmed()
        counts[self.positions] += pack.sizes_within(part.mask)[rows]

    def tallies(self, part: Part) -> Iterator[Tally]:
        """They may hold cells that the part has no document in."""
        positions, documents = self.pairs(part.mask)
        yield positions, part.cells.of_document[documents], 1

    def _trimmed(self) -> tuple[DocumentSets, Positions]:
        """A pack is not read for a few of its sets."""
        if 2 * self._postings < len(self.pack.documents):
            return self.pack.take(self.rows), np.arange(len(self.rows))
        return self.pack, self.rows

    @cached_property
    def _postings(self) -> int:
        return int((self.pack.offsets[self.rows + 1] - self.pack.offsets[self.rows]).sum())


class Wanted(NamedTuple):
    """The terms of a list that are entries of one prepared vocabulary."""

    folder: str
    positions: Positions
    rows: Positions
    position_of_row: Positions
    """Below zero for an entry that is not wanted."""


@dataclass(frozen=True)
class PreparedBlock(Block):
    """Entries of a prepared vocabulary, which are counted without reading their whole sets."""

    prepared: Prepared
    position_of_row: Positions
    label_starts: Positions | None
    """With these, its pairs are those of the terms' labels."""

    def pairs(self, mask: Mask) -> Pairs:
        by_label = self.label_starts is not None
        if not by_label and self._postings < _COST_BY_DOCUMENT * np.count_nonzero(mask):
            return super().pairs(mask)
        rows, labels, documents = self.prepared.mentions_in(np.flatnonzero(mask))
        positions = self.position_of_row[rows]
        kept = positions >= 0
        if self.label_starts is not None:
            return self.label_starts[positions[kept]] + labels[kept], documents[kept]
        kept[1:] &= (rows[1:] != rows[:-1]) | (documents[1:] != documents[:-1])
        return positions[kept], documents[kept]

    def add_counts(self, counts: Counts, part: Part) -> None:
        if part.whole.start < part.whole.stop:
            counts[self.positions] += self.prepared.counts_in(part.whole)[self.rows]
        if part.rest is not None:
            np.add.at(counts, self.pairs(part.rest)[0], part.sign)

    def tallies(self, part: Part) -> Iterator[Tally]:
        if self.label_starts is not None:
            yield from super().tallies(part)
            return
        if part.whole.start < part.whole.stop:
            sizes, cells, counts = self.prepared.counts_by_cell(self.rows)
            yield self.positions.repeat(sizes), cells, counts
        if part.rest is not None:
            positions, documents = self.pairs(part.rest)
            yield positions, part.cells.of_document[documents], part.sign
