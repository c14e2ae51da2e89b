"""Contingency tables from document sets."""

from collections import defaultdict
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cache, partial
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from litrank.base.budget import charge, require
from litrank.base.errors import abridged, notice
from litrank.base.progress import in_steps
from litrank.indexing.lucene.segments import Segment
from litrank.indexing.search.blocks import Block
from litrank.indexing.search.scope import Scope
from litrank.indexing.sets import Counts, Mask, Positions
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
    for first in in_steps(firsts, "key phrases"):
        yield first, keys.take(range(first, min(first + step, len(keys))))


def joint_counts(
    scope: Scope, targets: Terms, keys: Terms
) -> tuple[NDArray[np.int32], Counts, Counts]:
    """The documents that each key phrase shares with each target; and their own counts."""
    overlap, target = _Overlap(scope, keys, len(targets)), np.zeros(len(targets), np.int64)
    for block in scope.blocks(targets):
        block.add_counts(target, scope.part(block.segment))
        overlap.add(block)
    return overlap.joint, target, overlap.key_counts


def joint_counts_by_label(scope: Scope, targets: Terms, keys: Terms) -> NDArray[np.int32]:
    """The documents that each key phrase shares with each label of the targets."""
    overlap = _Overlap(scope, keys, targets.label_starts[-1])
    for block in scope.blocks(targets, by_label=True):
        overlap.add(block)
    return overlap.joint


def counts_by_year(
    scope: Scope, terms: Terms, years: range, *, by_label: bool = False
) -> NDArray[np.int32]:
    """For each year (row) and term (column), the documents. All must be of those years."""
    groups = scope.cells.years - years.start
    return scope.counts_by(terms, groups, len(years), by_label=by_label).T


class _Overlap:
    """Joint counts, from the targets of just those documents that have a key phrase."""

    def __init__(self, scope: Scope, keys: Terms, width: int) -> None:
        self.joint = np.zeros((len(keys), width), np.int32)
        self.key_counts = np.zeros(len(keys), np.int64)
        self._with_key = np.zeros(len(scope.mask), bool)
        found: dict[Segment, list[tuple[Positions, Positions]]] = defaultdict(list)
        for block in scope.blocks(keys):
            span = block.segment.span
            positions, documents = block.pairs(scope.mask[span])
            self._with_key[span][documents] = True
            self.key_counts += np.bincount(positions, None, len(keys))
            if len(keys) > 1:
                charge("key phrases", len(documents) / max(len(scope.mask), 100_000))
                found[block.segment].append((documents, positions.astype(np.int32)))
        self._keys = {}
        for segment in list(found):
            documents, positions = np.hstack(found.pop(segment))
            self._keys[segment] = _matrix(documents, positions, (len(segment), len(keys)))

    def add(self, block: Block) -> None:
        positions, documents = block.pairs(self._with_key[block.segment.span])
        if len(self.joint) == 1:  # This spares loading scipy.
            np.add.at(self.joint[0], positions, np.int32(1))
            return
        targets = _matrix(positions, documents, (self.joint.shape[1], len(block.segment)))
        shared = (targets @ self._keys[block.segment]).tocoo()
        self.joint[shared.col, shared.row] += shared.data


def _matrix(rows: Positions, columns: Positions, shape: tuple[int, int]) -> "csr_array[np.int32]":
    from scipy.sparse import csr_array

    # Mixed index types would make scipy widen the documents to 64 bits.
    places = rows.astype(np.int32, copy=False), columns.astype(np.int32, copy=False)
    return csr_array((np.ones(len(rows), np.int32), places), shape)
