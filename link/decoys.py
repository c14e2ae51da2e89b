"""The default method's p-values, from decoy terms, and its control of false discoveries.

A decoy is a term of the ontology with each word and phrase swapped for a random one that is about
as frequent. Terms of like shape share their decoys, which keeps their cost small.
"""

import os
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np
from scipy.sparse import csr_array

from litrank.link.blend import Blend, Constants, Queries
from litrank.link.collection import Collection
from litrank.link.selection import Links, best, blocks
from litrank.link.words import Matrix, Numbers, Reals, by_row

DECOYS = 256
"""For each shape. They give a null distribution of this many scores for each document."""

_MOST_THREADS = 4  # Each holds a block of scores.
_STEPS_PER_UNIT, _STEPS, _LOWEST = 4096, 1 << 16, -2


class DefaultMethod:
    def __init__(self, collection: Collection, constants: Constants, seed: int) -> None:
        self._blend = Blend(collection, constants, seed)
        self._coverage = collection.coverage
        self._size = len(collection.documents)
        self._seed = seed
        self._shapes = _shapes(self._blend.queries.wide, collection.frequencies)
        self.has_query = self._coverage > 0
        self._shapes[~self.has_query] = -1
        self._swaps = _Swaps(self._blend.frequencies, collection.width, seed)
        self.weights, self.words = self._blend.weights, self._blend.words

    def links(self, terms: Numbers, top: int | None, alpha: float) -> Iterator[Links]:
        """The `top` of each term, else the documents that Benjamini and Hochberg's rule keeps."""
        shapes = np.unique(self._shapes[terms]).tolist()
        parts = [b for s in shapes for b in blocks(terms[self._shapes[terms] == s], self._size)]
        with ThreadPoolExecutor(min(os.cpu_count() or 1, _MOST_THREADS)) as threads:
            tails = dict(zip(shapes, threads.map(self._tail, shapes), strict=True))
            yield from threads.map(
                lambda block: self._links(block, tails[self._shapes[block[0]]], top, alpha), parts
            )

    def directions(self, terms: Numbers) -> Reals:
        queries = self._blend.queries
        return np.vstack([self._blend.scores(queries[b])[1] for b in blocks(terms, self._size)])

    def _links(self, block: Numbers, tail: Reals, top: int | None, alpha: float) -> Links:
        scores, _ = self._blend.scores(self._blend.queries[block])
        scores *= self._coverage[block, None]
        falling = np.sort(scores)[:, ::-1]
        # Only a p-value within alpha can bear on a q-value within alpha.
        depth = self._size if top else _reach(falling, tail, alpha)
        p_values = tail[_steps(falling[:, :depth])]
        adjusted = p_values * (self._size / np.arange(1, depth + 1, dtype=np.float32))
        q_values = np.minimum.accumulate(adjusted[:, ::-1], 1)[:, ::-1]
        counts = np.full(len(block), min(top, depth)) if top else (q_values <= alpha).sum(axis=1)
        rows, documents, ranks = best(scores, falling, counts)
        figures = (values[rows, ranks] for values in (falling, p_values, q_values))
        return Links(block[rows], documents, *figures)

    def _tail(self, shape: int) -> Reals:
        """For each step of the score, the share of the decoys' scores that reach it."""
        random = np.random.default_rng([self._seed, shape])
        models = random.choice(np.flatnonzero(self._shapes == shape), DECOYS)
        counts = np.zeros(_STEPS, np.int64)
        for block in blocks(models, self._size):
            queries, shifts = self._blend.queries[block], random.integers(1 << 30, size=len(block))
            swapped = (self._swaps.apply(part, shifts) for part in (queries.wide, queries.lexical))
            scores, _ = self._blend.scores(Queries(*swapped))
            counts += np.bincount(_steps(scores).ravel(), minlength=_STEPS)
        return np.asarray((1 + np.cumsum(counts[::-1])[::-1]) / (1 + counts.sum()), np.float32)


class _Swaps:
    """Stems and phrases stand shuffled in rings by frequency. A decoy turns all rings a way."""

    def __init__(self, frequencies: Numbers, stems: int, seed: int) -> None:
        is_phrase = np.arange(len(frequencies)) >= stems
        rings = 2 * np.floor(2 * np.log2(2 * frequencies + 1)).astype(np.int64) + is_phrase
        self._order = np.lexsort((np.random.default_rng(seed).random(len(rings)), rings))
        sizes = np.bincount(rings)
        self._sizes = sizes[rings]
        self._starts = (np.cumsum(sizes) - sizes)[rings]
        self._places = np.argsort(self._order)

    def apply(self, queries: Matrix, shifts: np.ndarray) -> Matrix:
        old = queries.indices
        places = (self._places[old] + by_row(queries, shifts)) % self._sizes[old]
        new = self._order[self._starts[old] + places].astype(old.dtype)
        return csr_array((queries.data, new, queries.indptr), shape=queries.shape)


def _shapes(queries: Matrix, frequencies: Numbers) -> Numbers:
    """Terms are alike when they rest on about as many words, and these are about as common."""
    breadth = 1 / np.maximum(queries.power(4).sum(axis=1), 1e-3)
    commonness = queries.power(2) @ np.log2(np.maximum(frequencies, 1))
    shapes: Numbers = np.digitize(breadth, [2, 6]) + 3 * commonness.astype(np.int32)
    return shapes


def _steps(scores: Reals) -> Numbers:
    return np.clip((scores - _LOWEST) * _STEPS_PER_UNIT, 0, _STEPS - 1).astype(np.int32)


def _reach(falling: Reals, tail: Reals, alpha: float) -> int:
    return int(np.count_nonzero(tail[_steps(falling.max(axis=0))] <= alpha))
