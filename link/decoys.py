"""p-values for the default method's scores, from decoy terms.

A decoy is a real term in which each word and phrase is replaced by a random one that is about as
frequent. It means nothing, so its scores show what chance alone gives.
"""

import numpy as np
from scipy.sparse import csr_array

from litrank.linking.blend import Blend, Queries
from litrank.linking.selection import blocks
from litrank.linking.words import Flags, Matrix, Numbers, Reals, by_row

DECOYS = 256
"""For each group of terms. Each is scored against all documents, the background included."""

# The decoys' scores are counted in a histogram with these bins.
_LOWEST_SCORE = -2
_BINS_PER_UNIT = 4096
_BINS = 1 << 16


class Decoys:
    """Terms with about as many words, that are about as common, form a group and share decoys."""

    def __init__(self, blend: Blend, usable: Flags, seed: int) -> None:
        self._blend = blend
        self._seed = seed
        self._replacements = _Replacements(blend.frequencies, blend.feature_kinds, seed)
        self.groups = np.where(usable, _groups(blend.queries.wide, blend.frequencies), -1)

    def tail(self, group: int) -> Reals:
        """For each bin, the share of the group's decoy scores that are in it or above it."""
        random = np.random.default_rng([self._seed, group])
        originals = random.choice(np.flatnonzero(self.groups == group), DECOYS)
        counts = np.zeros(_BINS, np.int64)
        for block in blocks(originals, self._blend.weights.shape[0]):
            queries, shifts = self._blend.queries[block], random.integers(1 << 30, size=len(block))
            parts = (self._replacements.apply(p, shifts) for p in (queries.wide, queries.lexical))
            scores, _ = self._blend.scores(Queries(*parts))
            counts += np.bincount(bins(scores).ravel(), minlength=_BINS)
        return np.asarray((1 + np.cumsum(counts[::-1])[::-1]) / (1 + counts.sum()), np.float32)


class _Replacements:
    """Replaces each word or phrase of a query by another of the same kind and similar frequency.

    Those that can replace each other form a pool, which is shuffled once. A decoy draws one number,
    and takes for each of its words the one that many places further on in the pool. So a word is
    replaced in the same way wherever it occurs in the decoy.
    """

    def __init__(self, frequencies: Numbers, kinds: Numbers, seed: int) -> None:
        # Within a band, frequencies differ by at most a factor of the square root of 2.
        bands = np.floor(2 * np.log2(2 * frequencies + 1)).astype(np.int64)
        pools = bands * (kinds.max() + 1) + kinds
        self._order = np.lexsort((np.random.default_rng(seed).random(len(pools)), pools))
        sizes = np.bincount(pools)
        self._sizes = sizes[pools]
        self._starts = (np.cumsum(sizes) - sizes)[pools]
        self._places = np.argsort(self._order)

    def apply(self, queries: Matrix, shifts: np.ndarray) -> Matrix:
        old = queries.indices
        places = (self._places[old] + by_row(queries, shifts)) % self._sizes[old]
        new = self._order[self._starts[old] + places].astype(old.dtype)
        return csr_array((queries.data, new, queries.indptr), shape=queries.shape)


def _groups(queries: Matrix, frequencies: Numbers) -> Numbers:
    # A query that weighs n words equally has a breadth of n.
    breadth = 1 / np.maximum(queries.power(4).sum(axis=1), 1e-3)
    commonness = queries.power(2) @ np.log2(np.maximum(frequencies[: queries.shape[1]], 1))
    bounds = [2, 6]
    groups: Numbers = np.digitize(breadth, bounds) + (len(bounds) + 1) * commonness.astype(np.int32)
    return groups


def bins(scores: Reals) -> Numbers:
    return np.clip((scores - _LOWEST_SCORE) * _BINS_PER_UNIT, 0, _BINS - 1).astype(np.int32)
