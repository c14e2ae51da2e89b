"""Links, and the choice of them from a block of scores."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from litrank.link.words import Numbers, Reals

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
    """As many terms at a time as keep their scores in the processor's cache, or `least`."""
    rows = max(least, _BLOCK_CELLS // documents)
    return (terms[start : start + rows] for start in range(0, len(terms), rows))


def ordered(scores: Reals, chosen: NDArray[np.bool_]) -> tuple[Numbers, Numbers, Numbers]:
    """Rows, columns and ranks from 0 of the chosen scores, each row's highest first."""
    rows, columns = np.divmod(np.flatnonzero(chosen), scores.shape[1])
    columns = columns[np.lexsort((-scores[rows, columns], rows))]
    return rows.astype(np.int32), columns.astype(np.int32), ranks_in_rows(rows)


def ranks_in_rows(rows: NDArray[np.integer]) -> Numbers:
    """The place of each of these sorted numbers among its equals."""
    sizes = np.bincount(rows)
    return np.asarray(np.arange(len(rows)) - (np.cumsum(sizes) - sizes)[rows], np.int32)


def best(scores: Reals, falling: Reals, counts: Numbers) -> tuple[Numbers, Numbers, Numbers]:
    """`ordered` for the `counts` highest of each row. `falling` has the rows sorted."""
    least = np.where(counts > 0, falling[np.arange(len(scores)), counts - 1], np.inf)
    rows, columns, ranks = ordered(scores, scores >= least[:, None])
    kept = ranks < counts[rows]
    return rows[kept], columns[kept], ranks[kept]
