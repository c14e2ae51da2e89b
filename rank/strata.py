"""Counts among documents of like length and decade, which the adjusted test compares."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Self

import numpy as np
from numpy.typing import NDArray

from litrank.indexing.search.scope import Scope
from litrank.indexing.sets import Counts, Positions, run_starts, spans
from litrank.ranking.exact_tail import Margins
from litrank.ranking.statistics import Floats
from litrank.terms.names.parsed import Terms

_STRATA_AT_ONCE = 1 << 14

ByStratum = NDArray[np.int32]
"""A row for each term, and a column for each stratum."""


@dataclass(frozen=True)
class Strata:
    """The strata that have documents in a scope."""

    scope: Scope
    totals: Counts
    _numbers: NDArray[np.uint16]
    _places: Positions

    @classmethod
    def of(cls, scope: Scope) -> Self:
        numbers = scope.searcher.columns.strata(scope.fields)
        totals = np.bincount(numbers[scope.mask])
        return cls(scope, totals[totals > 0], numbers, np.cumsum(totals > 0) - 1)

    def counts(self, terms: Terms) -> ByStratum:
        counts = np.zeros((len(terms), len(self.totals)), np.int32)
        for cells, _ in self.mentions(terms):
            np.add.at(counts.reshape(-1), cells, np.int32(1))
        return counts

    def mentions(self, terms: Terms) -> Iterator[tuple[Positions, Positions]]:
        """Each document of each term: its cell in the flattened `counts`, and its number."""
        for block in self.scope.blocks(terms):
            sets = block.sets.within(self.scope.mask[block.span])
            documents = sets.documents + np.int64(block.span.start)
            rows = np.repeat(block.positions * np.int64(len(self.totals)), sets.sizes)
            yield rows + self.of_documents(documents), documents

    def of_documents(self, documents: Positions) -> Positions:
        return self._places[self._numbers[documents]]


@dataclass(frozen=True)
class Stratified:
    """Where the counts by stratum of key phrases and of targets come from, by their positions."""

    keys: Callable[[Positions], ByStratum]
    targets: Callable[[Positions], ByStratum]
    totals: Positions

    @classmethod
    def on_demand(cls, scope: Scope, targets: Terms, keys: Terms) -> Self:
        """Few targets pass Fisher's test, so only those are counted again."""
        strata = Strata.of(scope)
        return cls(
            lambda chosen: strata.counts(keys.take(chosen.tolist())),
            lambda chosen: strata.counts(targets.take(chosen.tolist())),
            strata.totals,
        )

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
        strata, documents = Strata.of(scope), np.flatnonzero(scope.mask)
        self._items = items
        self._counts = [
            np.zeros((rows, len(strata.totals)), np.int32) for rows in (1, len(items), 1)
        ]
        mentions = (
            strata.mentions(key),
            strata.mentions(targets.take(items.tolist())),
            [(strata.of_documents(documents), documents)],
        )
        self._waiting: dict[int, list[tuple[ByStratum, Positions, Counts]]] = defaultdict(list)
        for counts, blocks in zip(self._counts, mentions, strict=True):
            for cells, numbers in blocks:
                years = scope.searcher.columns.dates[numbers] // 10_000
                cells, found = np.unique(years * np.int64(counts.size) + cells, return_counts=True)
                years, cells = np.divmod(cells, counts.size)
                for start, stop in pairwise([*run_starts(years), len(years)]):
                    self._waiting[years[start]].append(
                        (counts, cells[start:stop], found[start:stop])
                    )

    def until(self, year: int) -> Stratified:
        """Years must be asked for in order."""
        for passed in [each for each in self._waiting if each <= year]:
            for counts, cells, found in self._waiting.pop(passed):
                counts.reshape(-1)[cells] += found
        key, targets, totals = self._counts
        return Stratified(
            key.__getitem__, lambda chosen: targets[self._items.searchsorted(chosen)], totals[0]
        )
