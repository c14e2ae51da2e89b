"""What "significant" means: Fisher's p and the adjusted p both lie below the threshold."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from litrank.base.question import Question
from litrank.indexing.sets import Mask, Positions
from litrank.ranking.counting import Tables
from litrank.ranking.exact_tail import stratified_log_p
from litrank.ranking.statistics import FalseDiscoveries, Floats, fisher_log_p, to_log10

LOG_COLUMNS = {"p_value": "log10_p", "adjusted_p": "log10_adjusted_p"}


@dataclass(frozen=True)
class Tests:
    """The outcome for each of some tables. With Fisher's test alone, both p's are his."""

    log_p: Floats
    log_adjusted_p: Floats
    expected_count: Floats

    def __getitem__(self, chosen: Positions | Mask) -> "Tests":
        return Tests(self.log_p[chosen], self.log_adjusted_p[chosen], self.expected_count[chosen])

    @property
    def log_larger_p(self) -> Floats:
        return np.maximum(self.log_p, self.log_adjusted_p)

    def passes(self, p_value: float) -> Mask:
        return _is_below(to_log10(self.log_larger_p), p_value)


def tested(
    tables: Tables, question: Question, discoveries: FalseDiscoveries | None = None
) -> Tests:
    """The adjusted p is worked out only where a row or a false discovery rate can depend on it."""
    log_p = fisher_log_p(
        tables.joint_count, tables.target_count, tables.key_phrase_count, tables.total_count
    )
    tests = Tests(log_p, log_p.copy(), np.zeros(len(log_p)))
    may_be_shown = tests.passes(question.p_value) | question.all
    _adjust(tests, tables, may_be_shown, question)
    if discoveries:
        may_lower_a_rate = log_p < discoveries.bound(tests.log_larger_p)
        _adjust(tests, tables, may_lower_a_rate & ~may_be_shown, question)
        discoveries.add(tests.log_larger_p)
    return tests


def is_significant(rows: pd.DataFrame, p_value: float) -> Mask:
    """For the rows of a result. One with no p is not."""
    logs = rows.filter(list(LOG_COLUMNS.values())).to_numpy(float, na_value=np.nan)
    return _is_below(logs.max(axis=1), p_value)


def _is_below(log10_p: Floats, p_value: float) -> Mask:
    return log10_p < math.log(p_value) / math.log(10)


def _adjust(tests: Tests, tables: Tables, chosen: Mask, question: Question) -> None:
    places = np.flatnonzero(chosen & (tables.target_count > 0))
    if question.test == "adjusted" and len(places):
        for some, margins in tables.by_stratum().margins(tables.key[places], tables.item[places]):
            at = places[some]
            tests.expected_count[at] = margins.expected
            tests.log_adjusted_p[at] = stratified_log_p(tables.joint_count[at], margins)
