"""Counts among documents of like length and decade, which the adjusted test compares."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Self

import numpy as np
from numpy.typing import NDArray

from litrank.indexing.search.scope import Scope
from litrank.indexing.sets import Positions, spans
from litrank.ranking.exact_tail import Margins
from litrank.ranking.statistics import Floats
from litrank.terms.names.parsed import Terms

_STRATA_AT_ONCE = 1 << 14
_CELLS_AT_ONCE = 10_000_000

ByStratum = NDArray[np.int32]
"""A row for each term, and a column for each stratum."""


@dataclass(frozen=True)
class Stratified:
    """Where the counts by stratum of key phrases and of targets come from, by their positions."""

    keys: Callable[[Positions], ByStratum]
    targets: Callable[[Positions], ByStratum]
    totals: Positions

    @classmethod
    def on_demand(cls, scope: Scope, targets: Terms, keys: Terms) -> Self:
        """Few targets pass Fisher's test, so only those are counted again."""
        strata = scope.cells.strata
        totals = np.bincount(strata, scope.cells.sizes).astype(np.int64)

        def counts(terms: Terms, chosen: Positions) -> ByStratum:
            return scope.counts_by(terms.take(chosen.tolist()), strata, len(totals))

        return cls(partial(counts, keys), partial(counts, targets), totals)

    def expected(self, key: Positions, item: Positions) -> Floats:
        """What `margins` gives too, but quick for millions of pairs."""
        from scipy.sparse import csr_array

        keys, key = np.unique(key, return_inverse=True)
        items, item = np.unique(item, return_inverse=True)
        # A sparse product adds in one order on every machine.
        expected: Floats = csr_array(self.targets(items)) @ (self.keys(keys) / self.totals).T
        return expected[item, key]

    def margins(self, key: Positions, item: Positions) -> Iterator[tuple[slice, Margins]]:
        """For some pairs at a time, the strata that hold both the key phrase and the target."""
        keys, key = np.unique(key, return_inverse=True)
        items, item = np.unique(item, return_inverse=True)
        of_keys, of_targets = self.keys(keys), self.targets(items)
        owners, strata = np.nonzero((of_targets > 0) & of_keys.any(axis=0))
        counts, starts = of_targets[owners, strata], owners.searchsorted(np.arange(len(items) + 1))
        sizes = np.diff(starts)[item]
        cuts = np.flatnonzero(np.diff(sizes.cumsum() // _STRATA_AT_ONCE)).tolist()
        for some in map(slice, [0, *cuts], [*cuts, len(item)]):
            cells = spans(starts[item[some]], sizes[some])
            pair = np.repeat(np.arange(some.stop - some.start), sizes[some])
            parts = (
                counts[cells],
                of_keys[key[some][pair], strata[cells]],
                self.totals[strata[cells]],
            )
            rows, columns, total = (part.astype(float) for part in parts)
            yield some, Margins(pair, rows, columns, total, some.stop - some.start)


class Growing:
    """The counts by stratum of a key phrase and some targets, as the years go by."""

    def __init__(self, scope: Scope, targets: Terms, items: Positions, key: Terms) -> None:
        self._cells, self._strata, self._items = scope.cells, scope.cells.strata, items
        terms, width = Terms.joined([key, targets.take(items.tolist())]), len(self._strata)
        self._counts = np.zeros((len(terms), self._strata.max(initial=-1) + 1), np.int32)
        self._added = 0
        self._waiting = []
        """For some terms at a time, each cell with a term and its count there, by cell."""
        for first in range(0, len(terms), step := _CELLS_AT_ONCE // max(width, 1)):
            some = terms.take(range(first, min(first + step, len(terms))))
            by_cell = scope.counts_by(some, np.arange(width), width).T
            cells, rows = np.nonzero(by_cell)
            self._waiting.append(np.array([cells, first + rows, by_cell[cells, rows]], np.int32))

    def until(self, year: int) -> Stratified:
        """Years must be asked for in order."""
        counts, end = self._counts, int(self._cells.years.searchsorted(year, "right"))
        new = np.array([self._added, end], np.int32)
        for waiting in self._waiting:
            cells, rows, found = waiting[:, slice(*waiting[0].searchsorted(new))]
            np.add.at(counts.reshape(-1), rows * counts.shape[1] + self._strata[cells], found)
        self._added = end
        totals = np.bincount(self._strata[:end], self._cells.sizes[:end], counts.shape[1])
        return Stratified(
            counts.__getitem__,
            lambda chosen: counts[1 + self._items.searchsorted(chosen)],
            totals.astype(np.int64),
        )
