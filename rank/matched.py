"""The column `matched_as`: which of a target's names its joint documents use, and how often."""

from collections.abc import Callable, Iterable
from functools import cache

import numpy as np
import pandas as pd

from litrank.indexing.search.scope import Scope
from litrank.indexing.sets import Positions
from litrank.ranking.counting import batches, joint_counts_by_label
from litrank.ranking.rankings import positions
from litrank.terms.names.parsed import Terms
from litrank.terms.names.queries import labels

LabelCounts = Callable[[Terms], Iterable[tuple[int, Positions]]]
"""For some targets, tables of counts with a column a label, each with its first row's number."""


def with_key_phrases(scope: Scope, keys: Terms) -> LabelCounts:
    def counts(targets: Terms) -> Iterable[tuple[int, Positions]]:
        for first, some in batches(keys, int(targets.label_starts[-1])):
            yield first, joint_counts_by_label(scope, targets, some)

    return counts


def _texts(
    targets: Terms, items: Positions, rows: Positions, joint: Positions, counts: LabelCounts
) -> np.ndarray:
    """Such as `HER2 (85), ERBB2 (7)`, for each item with its row of the `counts`."""
    texts = np.full(len(items), "", object)
    has_several = np.diff(targets.label_starts)[items] > 1
    alone = np.flatnonzero((joint > 0) & ~has_several)
    label_of = cache(lambda item: labels(targets.query(item))[0])
    names = map(label_of, items[alone].tolist())
    texts[alone] = [f"{name} ({n})" for name, n in zip(names, joint[alone].tolist(), strict=True)]

    wanted = np.flatnonzero((joint > 0) & has_several)
    if len(wanted):
        distinct, places = np.unique(items[wanted], return_inverse=True)
        shown = targets.take(distinct.tolist())
        named = [labels(shown.query(at)) for at in range(len(shown))]
        starts = shown.label_starts.tolist()
        for first, table in counts(shown):
            here = (rows[wanted] >= first) & (rows[wanted] < first + len(table))
            for at, place in zip(wanted[here].tolist(), places[here].tolist(), strict=True):
                found = table[rows[at] - first, starts[place] : starts[place + 1]].tolist()
                used = sorted(
                    (pair for pair in zip(named[place], found, strict=True) if pair[1]),
                    key=lambda pair: -pair[1],
                )
                texts[at] = ", ".join([f"{name} ({n})" for name, n in used])
    return texts


def add_matched_as(
    table: pd.DataFrame, targets: Terms, rows: Positions, counts: LabelCounts
) -> None:
    """Put the column into a ranking, after its statistics."""
    joint = table["joint_count"].to_numpy()
    texts = _texts(targets, positions(table, "item"), rows, joint, counts)
    table.insert(list(table).index("fdr") + 1, "matched_as", texts)
