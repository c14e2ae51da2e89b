"""The default method: a document is linked if it names the term, or supports it and scores high."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from functools import cached_property

import numpy as np

from litrank.base.workers import THREADS
from litrank.linking.blend import Blend, Constants
from litrank.linking.collection import Collection
from litrank.linking.decoys import Decoys, bins
from litrank.linking.selection import Links, best, blocks, ordered
from litrank.linking.support import Support
from litrank.linking.words import Numbers, Reals

LEAST_SCORE = 0.12
"""One rare word is enough for a small p-value, though the document is about something else."""


class DefaultMethod:
    def __init__(self, collection: Collection, constants: Constants, seed: int) -> None:
        self._collection = collection
        self._blend = Blend(collection, constants, seed)
        self.has_query = collection.coverage > 0
        self._decoys = Decoys(self._blend, self.has_query, seed)
        self.weights, self.words = self._blend.weights, self._blend.words

    def links(self, terms: Numbers, top: int | None, alpha: float) -> Iterator[Links]:
        """With `top`, that many of each term's best documents, whatever their words and p."""
        if top is None:
            terms = terms[self.support.in_any_document[terms]]
        group_of, size = self._decoys.groups, self._collection.size
        groups = np.unique(group_of[terms]).tolist()
        parts = [part for g in groups for part in blocks(terms[group_of[terms] == g], size)]
        with ThreadPoolExecutor(THREADS) as threads:
            tails = dict(zip(groups, threads.map(self._decoys.tail, groups), strict=True))
            yield from threads.map(
                lambda part: self._links(part, tails[group_of[part[0]]], top, alpha), parts
            )

    def directions(self, terms: Numbers) -> Reals:
        """For each term, the latent direction in which its best documents lie."""
        parts = blocks(terms, self._collection.size)
        return np.vstack([self._blend.scores(self._blend.queries[part])[1] for part in parts])

    @cached_property
    def support(self) -> Support:
        return Support(self._collection)

    def _links(self, terms: Numbers, tail: Reals, top: int | None, alpha: float) -> Links:
        collection, size = self._collection, len(self._collection.documents)
        scores, _ = self._blend.scores(self._blend.queries[terms])
        scores = scores[:, :size] * collection.coverage[terms, None]
        p_values = tail[bins(scores)]
        if top is None:
            named = collection.literal[terms].toarray() > 0
            is_high = (p_values <= alpha) & (scores >= LEAST_SCORE)
            rows, columns = ordered(scores, named | (self.support.of(terms) & is_high))
        else:
            rows, columns = best(scores, top)
        linked = p_values[rows, columns]
        q_values = _adjusted(p_values, rows, linked)
        return Links(terms[rows], columns, scores[rows, columns], linked, q_values)


def _adjusted(p_values: Reals, rows: Numbers, chosen: Reals) -> Reals:
    """Benjamini and Hochberg's adjustment of the chosen p-values, each among all of its row."""
    size = p_values.shape[1]
    factors = size / np.arange(1, size + 1, dtype=np.float32)
    q_values = np.empty_like(chosen)
    for row in np.unique(rows):
        rising = np.sort(p_values[row])
        part = slice(*np.searchsorted(rows, [row, row + 1]))
        adjusted = np.minimum.accumulate((rising * factors)[::-1])[::-1]
        q_values[part] = adjusted[np.searchsorted(rising, chosen[part])]
    return q_values
