"""SEGOPubmed as published (Vanteru, Shaik and Yeasin 2008): LSA, thresholded by the R-test."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from litrank.linking.collection import Collection
from litrank.linking.latent import decompose, lengths, unit
from litrank.linking.selection import Links, best, blocks, ordered
from litrank.linking.words import Numbers, Reals, by_row, with_values

DIMENSIONS = 300
DRAWS = 25
KEPT_WORDS = 0.5


class PaperMethod:
    def __init__(self, collection: Collection, dimensions: int, seed: int) -> None:
        counts, names = collection.counts, collection.names
        self._size = counts.shape[0]
        self._dimensions = dimensions
        self._random = np.random.default_rng(seed)
        found = collection.frequencies
        idf = np.log(self._size / np.maximum(found, 1)) * (found > 0)
        scaled = counts.data / by_row(counts, counts.max(axis=1).toarray())
        self.weights = with_values(counts, scaled * idf[counts.indices])
        self._by_word = self.weights.T.tocsr()
        self._queries = with_values(names, names.data * idf[names.indices])
        self.has_query = np.diff(self._queries.indptr) > 0
        self._vectors, self._values = decompose(self.weights, dimensions, self._random)
        self.words: Reals = self._by_word @ (self._vectors / self._values**2)
        """U S^-1, which takes a query into the latent space."""

    def links(self, terms: Numbers, top: int | None, alpha: float) -> Iterator[Links]:
        """Each term's documents with p below alpha or, with `top`, that many of its best."""
        documents = unit(self._vectors)
        for block in blocks(terms, self._size, least=16):
            scores = self.directions(block) @ documents.T
            p_values = r_test(self._ranks(block))
            rows, columns = ordered(scores, p_values < alpha) if top is None else best(scores, top)
            none = np.full(len(rows), np.nan, np.float32)
            yield Links(block[rows], columns, scores[rows, columns], p_values[rows, columns], none)

    def directions(self, terms: Numbers) -> Reals:
        return unit(self._queries[terms] @ self.words)

    @cached_property
    def _draws(self) -> list[tuple[Reals, Reals]]:
        """For each draw of the R-test, V and S of the matrix cut to a random part of the words."""
        draws = []
        for _ in range(DRAWS):
            kept = self._random.random(self.weights.shape[1]) < KEPT_WORDS
            part = with_values(self.weights, self.weights.data * kept[self.weights.indices])
            draws.append(decompose(part, self._dimensions, self._random))
        return draws

    def _ranks(self, terms: Numbers) -> Numbers:
        """Terms by documents by draws. The query keeps all its words, whichever were drawn."""
        overlap = (self._queries[terms] @ self._by_word).toarray()
        ranks = np.empty((DRAWS, *overlap.shape), np.int32)
        places = np.arange(self._size, dtype=np.int32)
        for draw, (vectors, values) in zip(ranks, self._draws, strict=True):
            scores = (overlap @ vectors / values**2) @ vectors.T / lengths(vectors).T
            np.put_along_axis(draw, np.argsort(-scores), places, 1)
        return np.moveaxis(ranks, 0, 2)


def r_test(ranks: NDArray[np.integer]) -> Reals:
    """The share of the worse half's ranks that are at or better than each document's median."""
    terms, size, draws = ranks.shape
    ranks = np.sort(ranks)
    medians = ranks[:, :, draws // 2]
    worse = np.argsort(medians, kind="stable")[:, size // 2 :]
    p_values = np.empty((terms, size), np.float32)
    for term in range(terms):
        pool = ranks[term, worse[term]].ravel()
        p_values[term] = np.cumsum(np.bincount(pool, minlength=size))[medians[term]] / len(pool)
    return p_values
