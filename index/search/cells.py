"""A cell is a year and a class of length. Timelines and the adjusted test add up cells."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Self

import numpy as np

from litrank.indexing.arrays import narrowed
from litrank.indexing.lucene.schema import UNDATED
from litrank.indexing.sets import Counts, Mask, Positions

NO_YEAR = UNDATED // 10_000
ALL_YEARS = range(NO_YEAR + 1)

# Four classes to each doubling. With one, the lengths within a class differ enough to tie common
# words together in a million documents.
_LENGTH_BOUNDS = 4 * 2 ** (np.arange(53) / 4)
_CLASSES = len(_LENGTH_BOUNDS) + 1
"""A cell's code is its year times this, plus its class."""


@dataclass(frozen=True)
class Totals:
    """The cells that have documents, the earliest first, and how many each has."""

    codes: Positions
    sizes: Positions

    @property
    def years(self) -> Positions:
        return self.codes // _CLASSES

    @property
    def strata(self) -> Positions:
        """Numbers for the decades and classes. Undated documents have a decade of their own."""
        codes = self.years // 10 * _CLASSES + self.codes % _CLASSES
        return np.unique(codes, return_inverse=True)[1]


@dataclass(frozen=True)
class Cells(Totals):
    """Those of one segment."""

    of_document: Positions

    @classmethod
    def of(cls, dates: Positions, words: Positions) -> Self:
        codes = dates // 10_000 * _CLASSES + _LENGTH_BOUNDS.searchsorted(words, "right")
        sizes = np.bincount(codes)
        return cls(
            np.flatnonzero(sizes), sizes[sizes > 0], narrowed(np.cumsum(sizes > 0)[codes] - 1)
        )

    def of_years(self, years: range) -> slice:
        return slice(*self.years.searchsorted([years.start, years.stop]).tolist())

    def documents_in(self, cells: slice) -> Mask:
        inside: Mask = self.of_document < cells.stop
        if cells.start:
            inside &= self.of_document >= cells.start
        return inside


@dataclass(frozen=True)
class Part:
    """Some documents of a segment: those of its `whole` cells, less or plus the `rest`.

    Counts are kept for whole cells, so only the rest need counting one by one.
    """

    mask: Mask
    cells: Cells
    whole: slice
    rest: Mask | None
    sign: int

    @classmethod
    def of(cls, mask: Mask, cells: Cells, years: range) -> Self:
        """The documents of a mask, which all lie in these years."""
        whole, size = cells.of_years(years), np.count_nonzero(mask)
        left_out = cells.sizes[whole].sum() - size
        if left_out > size:
            return cls(mask, cells, slice(0, 0), mask, 1)
        return cls(mask, cells, whole, cells.documents_in(whole) ^ mask if left_out else None, -1)

    def sizes(self) -> Counts:
        """Of each cell."""
        sizes = np.zeros(len(self.cells.codes), np.int64)
        sizes[self.whole] = self.cells.sizes[self.whole]
        if self.rest is not None:
            sizes += self.sign * np.bincount(self.cells.of_document[self.rest], None, len(sizes))
        return sizes


def totals_of(parts: Sequence[Part]) -> Totals:
    codes = np.concatenate([np.empty(0, np.int64), *(part.cells.codes for part in parts)])
    sizes = np.concatenate([np.empty(0, np.int64), *(part.sizes() for part in parts)])
    codes, places = np.unique(codes[sizes > 0], return_inverse=True)
    return Totals(codes, np.bincount(places, sizes[sizes > 0]).astype(np.int64))
