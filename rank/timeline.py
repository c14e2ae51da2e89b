"""The ranking as it stood at the end of each year, from the counts by year."""

from dataclasses import replace
from functools import cache, partial

import numpy as np
import pandas as pd

from litrank.base.errors import notice
from litrank.base.question import Question
from litrank.indexing.search.scope import Scope
from litrank.indexing.sets import Counts, Mask
from litrank.ranking.counting import Pairs, counts_by_year
from litrank.ranking.kinderminer import kinderminer
from litrank.ranking.matched import add_matched_as
from litrank.ranking.rankings import positions, refuse_too_many_rows
from litrank.ranking.significance import is_significant
from litrank.ranking.strata import Growing, Stratified
from litrank.terms.names.parsed import Terms


def rank_by_year(
    scope: Scope, targets: Terms, key: Terms, question: Question, first_year: int | None
) -> pd.DataFrame:
    years = scope.years()
    refuse_too_many_rows(question, len(years), len(targets))
    if (undated := scope.undated()).total:
        notice(f"a timeline leaves out {undated.total:,} undated document(s)")
    scope = scope.dated()
    with_key = scope.matching(key.query(0))
    joint = _running_counts(with_key, targets, years)
    target = _running_counts(scope, targets, years)
    key_count, total = _running_total(with_key, years), _running_total(scope, years)

    pairs = Pairs.of(targets, key)
    may_be_shown = np.flatnonzero((target if question.all else joint).any(axis=0))
    strata = cache(partial(Growing, scope, targets, may_be_shown, key))

    def by_stratum(year: int) -> Stratified:
        return strata().until(year)

    nothing = pairs.tables(
        0, joint[:0], joint.sum(axis=0), total[:0], 0, partial(by_stratum, 0), question.all
    )
    rankings = []
    significant = np.zeros(joint.shape, bool)
    for at, year in enumerate(years):
        is_shown = year >= first_year if first_year else bool(key_count[at])
        if not (is_shown or joint[at].any()):
            continue
        whole = replace(question, top=None, all=question.all and is_shown)
        counts = joint[[at]], target[at], key_count[[at]], total[at]
        tables = pairs.tables(0, *counts, partial(by_stratum, year), whole.all)
        ranking = kinderminer(pairs, [tables], whole)
        significant[at, positions(ranking, "item")] = is_significant(ranking, question.p_value)
        if is_shown and len(ranking):
            rankings.append(ranking[: question.top].assign(year=year))
    timeline = pd.concat(rankings or [kinderminer(pairs, [nothing], question).assign(year=0)])

    rows = timeline["year"].to_numpy() - years.start
    add_matched_as(
        timeline,
        targets,
        rows,
        lambda shown: [(0, _running_counts(with_key, shown, years, by_label=True))],
    )
    items = positions(timeline, "item")
    timeline = timeline.assign(
        first_joint_year=_first_year(joint > 0, years)[items],
        first_significant_year=_first_year(significant, years)[items],
    )
    if timeline.empty:
        notice("no year has a target to show; try `all=True`, or an earlier `first_year=`")
    return timeline


def _running_counts(scope: Scope, terms: Terms, years: range, *, by_label: bool = False) -> Counts:
    return counts_by_year(scope, terms, years, by_label=by_label).cumsum(axis=0)


def _running_total(scope: Scope, years: range) -> Counts:
    by_year = np.bincount(scope.cells.years - years.start, scope.cells.sizes, len(years))
    return by_year.astype(np.int64).cumsum()


def _first_year(holds: Mask, years: range) -> pd.arrays.IntegerArray:
    """For each target (column), the first year (row) in which something holds."""
    before = np.count_nonzero(~np.logical_or.accumulate(holds), axis=0)
    return pd.arrays.IntegerArray(before + years.start, before == len(years))
