"""What "significant" means: Fisher's p and the adjusted p both lie below the threshold."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from litrank.base.question import Question
from litrank.indexing.sets import Mask, Positions
from litrank.ranking.counting import Tables
from litrank.ranking.exact_tail import least_log_p, stratified_log_p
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
    is_exact = np.full(len(log_p), question.test == "fisher")
    log_threshold = np.inf if question.all else math.log(question.p_value)
    _adjust(tests, tables, is_exact, log_threshold)
    if discoveries:
        _adjust(tests, tables, is_exact, discoveries.bound(tests.log_larger_p))
        discoveries.add(tests.log_larger_p)
    return tests


def is_significant(rows: pd.DataFrame, p_value: float) -> Mask:
    """For the rows of a result. One with no p is not."""
    logs = rows.filter(list(LOG_COLUMNS.values())).to_numpy(float, na_value=np.nan)
    return _is_below(logs.max(axis=1), p_value)


def _is_below(log10_p: Floats, p_value: float) -> Mask:
    return log10_p < math.log(p_value) / math.log(10)


def _adjust(tests: Tests, tables: Tables, is_exact: Mask, log_bound: float) -> None:
    """Make every larger p exact that is below a bound. The others may be left too small."""
    places = np.flatnonzero(
        ~is_exact & (tests.log_larger_p < log_bound) & (tables.target_count > 0)
    )
    if not len(places):
        return
    for some, margins in tables.by_stratum().margins(tables.key[places], tables.item[places]):
        at, joint = places[some], tables.joint_count[places[some]]
        log_p = least_log_p(joint, margins)
        is_exact[at] = matters = log_p < log_bound
        log_p[matters] = stratified_log_p(joint[matters], margins.of(matters))
        tests.expected_count[at], tests.log_adjusted_p[at] = margins.expected, log_p
