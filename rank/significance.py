"""What "significant" means: Fisher's p and the adjusted p both lie below the threshold."""

import math
from dataclasses import dataclass

import numpy as np
import pandas as pd

from litrank.base.question import Question
from litrank.indexing.sets import Mask, Positions
from litrank.ranking.counting import Tables
from litrank.ranking.exact_tail import least_log_p, stratified_log_p
from litrank.ranking.statistics import (
    Floats,
    false_discovery_rates,
    fisher_log_p,
    largest_that_matters,
    to_log10,
)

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


def tested(tables: Tables, question: Question) -> Tests:
    """The adjusted p is exact only where a row can depend on it. Elsewhere it may be too small."""
    log_p = fisher_log_p(
        tables.joint_count, tables.target_count, tables.key_phrase_count, tables.total_count
    )
    tests = Tests(log_p, log_p.copy(), np.zeros(len(log_p)))
    if question.test == "adjusted":
        _adjust(tests, tables, tests.log_p < _log_threshold(question), _log_threshold(question))
    return tests


class FalseDiscoveries:
    """The rates of the rows, over tests that arrive in blocks.

    A test that fails can lower the rate of one that passes. Few can, and only those are made exact.
    """

    def __init__(self, tests: int, question: Question) -> None:
        self._tests = tests
        self._is_adjusted, self._threshold = question.test == "adjusted", _log_threshold(question)
        self._passed = 0
        self._exact = [np.empty(0)]
        self._inexact: list[tuple[Tables, Tests]] = []

    def add(self, tables: Tables, tests: Tests) -> None:
        log_p = tests.log_larger_p
        self._exact.append(log_p[log_p < min(self._threshold, 0)])
        self._passed += len(self._exact[-1])
        highest_rate = self._threshold + math.log(max(self._tests, 1) / max(self._passed, 1))
        failed = (log_p >= self._threshold) & (log_p < min(highest_rate, 0))
        if self._is_adjusted:
            self._inexact.append((tables[failed], tests[failed]))
        else:
            self._exact.append(log_p[failed])

    def rates(self, log_p: Floats) -> Floats:
        if self._inexact:
            bound = largest_that_matters(self._ordered(), self._passed)
            for tables, tests in self._inexact:
                _adjust(tests, tables, tests.log_larger_p < bound, bound)
        return false_discovery_rates(log_p, self._ordered(), self._tests)

    def _ordered(self) -> Floats:
        inexact = [tests.log_larger_p for _, tests in self._inexact]
        return np.sort(np.concatenate(self._exact + inexact))


def is_significant(rows: pd.DataFrame, p_value: float) -> Mask:
    """For the rows of a result. One with no p is not."""
    logs = rows.filter(list(LOG_COLUMNS.values())).to_numpy(float, na_value=np.nan)
    return _is_below(logs.max(axis=1), p_value)


def _is_below(log10_p: Floats, p_value: float) -> Mask:
    return log10_p < math.log(p_value) / math.log(10)


def _log_threshold(question: Question) -> float:
    return math.inf if question.all else math.log(question.p_value)


def _adjust(tests: Tests, tables: Tables, chosen: Mask, log_bound: float) -> None:
    """Make these adjusted p's exact if they are below a bound, and else put them above it."""
    places = np.flatnonzero(chosen & (tables.target_count > 0))
    if not len(places):
        return
    for some, margins in tables.by_stratum().margins(tables.key[places], tables.item[places]):
        at, joint = places[some], tables.joint_count[places[some]]
        log_p = least_log_p(joint, margins)
        matters = log_p < log_bound
        log_p[matters] = stratified_log_p(joint[matters], margins.of(matters))
        tests.expected_count[at], tests.log_adjusted_p[at] = margins.expected, log_p
