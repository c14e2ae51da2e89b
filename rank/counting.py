"""Contingency tables from document sets."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from litrank.base.budget import charge, require
from litrank.base.errors import abridged, notice
from litrank.base.progress import in_steps
from litrank.indexing.search.scope import Scope
from litrank.indexing.search.searcher import Block
from litrank.indexing.sets import Counts, DocumentSets, Mask, Positions
from litrank.ranking.strata import Stratified
from litrank.terms.names.parsed import Terms

if TYPE_CHECKING:
    from scipy.sparse import csr_array

PAIRS_AT_ONCE = 5_000_000


@dataclass(frozen=True)
class Tables:
    """The 2x2 table of each of some pairs of a key phrase and a target."""

    key: Positions
    item: Positions
    """The target's position in its list, as `key` is the key phrase's."""
    joint_count: Counts
    target_count: Counts
    key_phrase_count: Counts
    total_count: int
    by_stratum: Callable[[], Stratified]

    def __getitem__(self, chosen: Positions | Mask) -> "Tables":
        counts = self.joint_count, self.target_count, self.key_phrase_count
        joint, target, key = (column[chosen] for column in counts)
        pairs = self.key[chosen], self.item[chosen]
        return Tables(*pairs, joint, target, key, self.total_count, self.by_stratum)


@dataclass(frozen=True)
class Pairs:
    """Every target with every key phrase, but for a target that is the key phrase itself."""

    targets: Terms
    keys: Terms
    same: NDArray[np.int64]

    @classmethod
    def of(cls, targets: Terms, keys: Terms) -> "Pairs":
        require("pairs", len(targets) * len(keys))
        same = [
            (key, item)
            for key, identity in enumerate(keys.identities)
            for item in targets.same_as(identity)
        ]
        if same:
            names = (targets.names[item] for item in sorted({item for _, item in same}))
            notice(f"not ranked against itself as the key phrase: {abridged(names)}")
        return cls(targets, keys, np.array(same, np.int64).reshape(-1, 2))

    def __len__(self) -> int:
        return len(self.targets) * len(self.keys) - len(self.same)

    def tables(
        self,
        first_key: int,
        joint: Positions,
        target: Counts,
        key: Counts,
        total: int,
        by_stratum: Callable[[], Stratified],
        every: bool,
    ) -> Tables:
        """From the joint counts of consecutive key phrases (rows) with all targets (columns).

        Without `every`, pairs that share no document are left out: their p is 1.
        """
        wanted = np.ones(joint.shape, bool) if every else joint > 0
        rows, items = (self.same - (first_key, 0)).T
        here = (rows >= 0) & (rows < len(joint))
        wanted[rows[here], items[here]] = False
        rows, items = np.nonzero(wanted)
        both = joint[rows, items].astype(np.int64)
        return Tables(rows + first_key, items, both, target[items], key[rows], total, by_stratum)


def count_tables(scope: Scope, pairs: Pairs, *, every: bool) -> Iterator[Tables]:
    by_stratum = cache(partial(Stratified.on_demand, scope, pairs.targets, pairs.keys))
    for first, keys in batches(pairs.keys, len(pairs.targets)):
        joint, target, key = joint_counts(scope, pairs.targets, keys)
        yield pairs.tables(first, joint, target, key, scope.total, by_stratum, every)


def batches(keys: Terms, width: int) -> Iterator[tuple[int, Terms]]:
    """As many key phrases at a time as keep a table of this many columns small."""
    step = max(1, PAIRS_AT_ONCE // max(width, 1))
    firsts = range(0, len(keys), step)
    for first in in_steps(firsts, len(firsts), "key phrases"):
        yield first, keys.take(range(first, min(first + step, len(keys))))


def joint_counts(
    scope: Scope, targets: Terms, keys: Terms
) -> tuple[NDArray[np.int32], Counts, Counts]:
    """The documents that each key phrase shares with each target; and their own counts."""
    joint, target = np.zeros((len(keys), len(targets)), np.int32), np.zeros(len(targets), np.int64)
    overlap = _overlap(scope, keys)
    for block in scope.blocks(targets):
        target[block.positions] += block.pack.sizes_within(scope.mask[block.span])[block.rows]
        overlap.add(joint, block)
    return joint, target, overlap.counts


def joint_counts_by_label(scope: Scope, targets: Terms, keys: Terms) -> NDArray[np.int32]:
    """The documents that each key phrase shares with each label of the targets."""
    joint = np.zeros((len(keys), targets.label_starts[-1]), np.int32)
    overlap = _overlap(scope, keys)
    for block in scope.blocks(targets, by_label=True):
        overlap.add(joint, block)
    return joint


def counts_by_year(scope: Scope, terms: Terms, years: range, *, by_label: bool = False) -> Counts:
    """For each year (row) and term (column), the documents. All must be dated."""
    counts = np.zeros((terms.label_starts[-1] if by_label else len(terms), len(years)), np.int64)
    for block in scope.blocks(terms, by_label=by_label):
        sets = block.sets.within(scope.mask[block.span])
        year = scope.searcher.columns.dates[block.span][sets.documents] // 10_000 - years.start
        cells = np.repeat(np.arange(len(sets)) * len(years), sets.sizes) + year
        found = np.bincount(cells, minlength=len(sets) * len(years))
        counts[block.positions] += found.reshape(len(sets), len(years))
    return counts.T


def _overlap(scope: Scope, keys: Terms) -> "_OneKey | _ManyKeys":
    return _OneKey(scope, keys) if len(keys) == 1 else _ManyKeys(scope, keys)


class _OneKey:
    """A lookup in a mask, which spares loading scipy."""

    def __init__(self, scope: Scope, keys: Terms) -> None:
        self._with_key = scope.matching(keys.query(0))
        self.counts = np.array([self._with_key.total])

    def add(self, joint: NDArray[np.int32], block: Block) -> None:
        shared = block.pack.sizes_within(self._with_key.mask[block.span])
        joint[0, block.positions] += shared[block.rows]


class _ManyKeys:
    """A product of sparse matrices."""

    def __init__(self, scope: Scope, keys: Terms) -> None:
        self.counts = np.zeros(len(keys), np.int64)
        self._by_segment: dict[int, list[tuple[Positions, csr_array[np.int32]]]] = {}
        for block in scope.blocks(keys):
            sets = block.sets.within(scope.mask[block.span])
            self.counts[block.positions] += sets.sizes
            charge("key phrases", len(sets.documents) / max(len(scope.mask), 100_000))
            by_document = _matrix(sets, block.span).T.tocsr()
            self._by_segment.setdefault(block.span.start, []).append((block.positions, by_document))

    def add(self, joint: NDArray[np.int32], block: Block) -> None:
        targets = _matrix(block.sets, block.span)
        for keys, by_document in self._by_segment[block.span.start]:
            shared = (targets @ by_document).tocoo()
            joint[keys[shared.col], block.positions[shared.row]] += shared.data


def _matrix(sets: DocumentSets, span: slice) -> "csr_array[np.int32]":
    from scipy.sparse import csr_array

    ones = np.ones(len(sets.documents), np.int32)
    # Mixed index types would make scipy widen the documents to 64 bits.
    offsets: Any = sets.offsets.astype(np.int32) if len(ones) < 2**31 else sets.offsets
    return csr_array((ones, sets.documents, offsets), shape=(len(sets), span.stop - span.start))
