"""Links, and the choice of them from a block of scores."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litrank.linking.words import Flags, Numbers, Reals

_BLOCK_CELLS = 1 << 19


class Links(NamedTuple):
    """Parallel arrays. Each term's links stand together, the best first."""

    terms: Numbers
    documents: Numbers
    scores: Reals
    p_values: Reals
    q_values: Reals

    def take(self, chosen: NDArray[np.bool_ | np.intp]) -> "Links":
        return Links._make(column[chosen] for column in self)


def blocks(terms: Numbers, documents: int, least: int = 128) -> Iterator[Numbers]:
    """The terms in blocks whose scores fit the processor's cache, but at least `least` in each."""
    rows = max(least, _BLOCK_CELLS // documents)
    return (terms[start : start + rows] for start in range(0, len(terms), rows))


def ordered(scores: Reals, chosen: Flags) -> tuple[Numbers, Numbers]:
    """The rows and columns of the chosen scores, each row's highest first."""
    rows, columns = np.divmod(np.flatnonzero(chosen), scores.shape[1])
    columns = columns[np.lexsort((-scores[rows, columns], rows))]
    return rows.astype(np.int32), columns.astype(np.int32)


def best(scores: Reals, count: int) -> tuple[Numbers, Numbers]:
    """`ordered` for the `count` highest scores of each row."""
    place = max(scores.shape[1] - count, 0)
    rows, columns = ordered(scores, scores >= np.partition(scores, place)[:, place, None])
    kept = ranks_in_rows(rows) < count
    return rows[kept], columns[kept]


def ranks_in_rows(rows: NDArray[np.integer]) -> Numbers:
    """For sorted row numbers, each entry's place within its row, counted from 0."""
    sizes = np.bincount(rows)
    return np.asarray(np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows], np.int32)
