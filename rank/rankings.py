"""A ranking as a table: its order, its columns and its limit."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from litrank.base.budget import require
from litrank.base.errors import UsageError
from litrank.base.question import Question
from litrank.indexing.sets import Positions
from litrank.ranking.counting import Tables
from litrank.ranking.significance import FalseDiscoveries, Tests
from litrank.ranking.statistics import Floats, to_log10, wilson_interval
from litrank.terms.names.parsed import Terms

MAX_ROWS = 10_000_000
STATUSES = np.array(
    ["significant", "co-mentioned", "never together", "never mentioned", "unknown name"], object
)


def best_first(
    hits: Tables, ratio: Floats, tests: Tests, targets: Terms, question: Question
) -> pd.DataFrame:
    """Each key phrase's hits in order, the significant ones first.

    Ties go to the smaller p, and then to the name.
    """
    log_p = tests.log_p
    low, high = wilson_interval(hits.joint_count, hits.target_count)
    skim = np.log10(ratio, where=ratio > 0, out=np.full(len(ratio), np.nan)) - to_log10(log_p)
    merit = {"ratio": ratio, "lower-bound": low, "p-value": -log_p, "skim": skim}[
        question.sort or "ratio"
    ]
    is_hit = tests.passes(question.p_value)
    status = np.select([is_hit, hits.joint_count > 0, hits.target_count > 0], [0, 1, 2], 3)
    order = np.lexsort((targets.name_order[hits.item], log_p, -merit, status, hits.key))
    rank = np.arange(len(order)) - hits.key.searchsorted(hits.key) + 1
    in_top = rank <= (question.top or len(rank))
    order = order[in_top]
    hits, tests = hits[order], tests[order]
    columns = {
        "rank": rank[in_top],
        "joint_count": hits.joint_count,
        "target_count": hits.target_count,
        "key_phrase_count": hits.key_phrase_count,
        "total_count": hits.total_count,
        "ratio": ratio[order],
        "p_value": np.exp(tests.log_p),
        "log10_p": to_log10(tests.log_p),
        "ratio_low": low[order],
        "ratio_high": high[order],
        "log_p": tests.log_larger_p,
    }
    if question.test == "adjusted":
        columns["expected_count"] = tests.expected_count
        columns["adjusted_p"] = np.exp(tests.log_adjusted_p)
        columns["log10_adjusted_p"] = to_log10(tests.log_adjusted_p)
    if question.sort == "skim":
        columns["skim_score"] = skim[order]
    if question.all:
        is_unknown = (status[order] == 3) & picked(targets.are_unknown, hits.item, bool)
        columns["status"] = STATUSES[status[order] + is_unknown]
    index = pd.MultiIndex.from_arrays([hits.key, hits.item], names=["key", "item"])
    return pd.DataFrame(columns, index=index, copy=False)


def finished(
    rankings: Sequence[pd.DataFrame], discoveries: FalseDiscoveries, targets: Terms
) -> pd.DataFrame:
    """The rankings as one table, with what needs all of them: the false discovery rates."""
    ranking = pd.concat(rankings)
    fdr = discoveries.rates(ranking.pop("log_p").to_numpy())
    ranking.insert(list(ranking).index("ratio_high") + 1, "fdr", fdr)
    items = positions(ranking, "item")
    ranking.insert(1, "target", picked(targets.names, items))
    if any(targets.ids):
        ranking["target_id"] = picked(targets.ids, items)
    if targets.written != targets.names:
        ranking["term"] = picked(targets.written, items)
    if any(targets.read_as):
        ranking["read_as"] = picked(targets.read_as, items)
    return ranking


def picked(values: Sequence[object], items: Positions, kind: type = object) -> NDArray[Any]:
    """Few of a vocabulary's entries get a row, and only theirs are worth converting."""
    if len(items) < len(values):
        return np.array([values[at] for at in items.tolist()], kind)
    return np.array(values, kind)[items]


def positions(ranking: pd.DataFrame, level: str) -> Positions:
    """Each row's `key` or `item`."""
    return ranking.index.get_level_values(level).to_numpy(np.int64)


def refuse_too_many_rows(question: Question, rankings: int, targets: int) -> None:
    """Refuse, before any counting, what is sure to give too many rows."""
    require("pairs", rankings * targets)
    if question.all:
        limit_rows(rankings * min(targets, question.top or targets))


def limit_rows(rows: int) -> None:
    require("rows", rows)
    if rows > MAX_ROWS:
        raise UsageError(
            f"that is {rows:,} rows or more, and the limit is {MAX_ROWS:,}; "
            "narrow it with `top=`, or with `p_value=` in place of `all=True`"
        )
