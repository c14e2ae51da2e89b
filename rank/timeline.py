"""The ranking as it stood at the end of each year, from one pass over the document sets."""

import numpy as np
import pandas as pd

from litrank.base.errors import notice
from litrank.base.question import Question
from litrank.indexing.search.scope import Scope
from litrank.indexing.sets import Counts, Mask
from litrank.ranking.counting import Pairs
from litrank.ranking.kinderminer import kinderminer
from litrank.ranking.matched import add_matched_as
from litrank.ranking.rankings import positions, refuse_too_many_rows
from litrank.ranking.statistics import fisher_log_p, is_significant, to_log10
from litrank.terms.names.parsed import Terms


def rank_by_year(
    scope: Scope, targets: Terms, key: Terms, question: Question, first_year: int | None
) -> pd.DataFrame:
    years = scope.years()
    refuse_too_many_rows(question, len(years), len(targets))
    if (undated := scope.undated()).total:
        notice(f"a timeline leaves out {undated.total:,} undated document(s)")
    scope = scope.where(~undated.mask)
    with_key = scope.matching(key.query(0))
    joint, target = (
        _running_counts(with_key, targets, years),
        _running_counts(scope, targets, years),
    )
    key_count, total = _running_total(with_key, years), _running_total(scope, years)

    pairs = Pairs.of(targets, key)
    shown = [
        at for at, year in enumerate(years) if (year >= first_year if first_year else key_count[at])
    ]
    tables = {
        years[at]: pairs.tables(
            0, joint[[at]], target[at], key_count[[at]], total[at], question.all
        )
        for at in shown
    } or {0: pairs.tables(0, joint[:0], joint.sum(axis=0), total[:0], 0, question.all)}
    timeline = pd.concat(
        kinderminer(pairs, [counted], question).assign(year=year)
        for year, counted in tables.items()
    )

    rows = timeline["year"].to_numpy() - years.start
    add_matched_as(
        timeline,
        targets,
        rows,
        lambda shown: [(0, _running_counts(with_key, shown, years, by_label=True))],
    )
    items, places = np.unique(positions(timeline, "item"), return_inverse=True)
    joint, target = joint[:, items], target[:, items]
    log_p = fisher_log_p(joint, target, key_count[:, None], total[:, None])
    significant = is_significant(to_log10(log_p), question.p_value)
    timeline = timeline.assign(
        first_joint_year=_first_year(joint > 0, years)[places],
        first_significant_year=_first_year(significant, years)[places],
    )
    if timeline.empty:
        notice("no year has a target to show; try `all=True`, or an earlier `first_year=`")
    return timeline


def _running_counts(scope: Scope, terms: Terms, years: range, *, by_label: bool = False) -> Counts:
    """For each year (row) and term (column), the documents up to the end of that year."""
    counts = np.zeros((terms.label_starts[-1] if by_label else len(terms), len(years)), np.int64)
    for block in scope.blocks(terms, by_label=by_label):
        sets = block.sets.within(scope.mask[block.span])
        year = scope.searcher.columns.dates[block.span][sets.documents] // 10_000 - years.start
        cells = np.repeat(np.arange(len(sets)) * len(years), sets.sizes) + year
        found = np.bincount(cells, minlength=len(sets) * len(years))
        counts[block.positions] += found.reshape(len(sets), len(years))
    return counts.cumsum(axis=1).T


def _running_total(scope: Scope, years: range) -> Counts:
    year = scope.searcher.columns.dates[scope.mask] // 10_000 - years.start
    return np.bincount(year, minlength=len(years)).cumsum()


def _first_year(holds: Mask, years: range) -> pd.arrays.IntegerArray:
    """For each target (column), the first year (row) in which something holds."""
    before = np.count_nonzero(holds.cumsum(axis=0) == 0, axis=0)
    return pd.arrays.IntegerArray(before + years.start, before == len(years))
