import math

import numpy as np
import pytest
from scipy import stats

from litrank.ranking.statistics import (
    false_discovery_rates,
    fisher_log_p,
    largest_that_matters,
    wilson_interval,
)


def test_the_authors_own_vector():
    p = np.exp(fisher_log_p(16, 369, 127_319, 30_404_417))
    assert p == pytest.approx(9.029263485784706e-12, rel=1e-7, abs=0)


@pytest.mark.parametrize("total", [1, 2, 9, 300, 50_000, 40_000_000])
def test_p_equals_scipys(total):
    rng = np.random.default_rng(total)
    target, key = (total ** rng.random((2, 150)) + rng.random((2, 150)) - 0.5).astype(int)
    joint = rng.hypergeometric(key, total - key, target) + rng.geometric(0.3, 150) - 1
    joint = np.minimum(joint, np.minimum(target, key))
    expected = [
        stats.fisher_exact([[j, t - j], [k - j, total - t - k + j]], "greater").pvalue
        for j, t, k in zip(joint, target, key, strict=True)
    ]
    assert np.exp(fisher_log_p(joint, target, key, total)) == pytest.approx(
        expected, rel=1e-6, abs=0
    )


@pytest.mark.parametrize(
    "table", [(781, 849, 60_000, 20_000_000), (900, 900, 900, 10**7), (3, 40, 900, 9000)]
)
def test_log_p_equals_whole_number_arithmetic(table):
    joint, target, key, total = table
    ways = sum(
        math.comb(key, k) * math.comb(total - key, target - k) for k in range(joint, target + 1)
    )
    exact = math.log(ways) - math.log(math.comb(total, target))
    assert fisher_log_p(*table) == pytest.approx(exact, rel=1e-11)


def test_interval_equals_scipys():
    for joint, target in [(3, 4), (547, 1107), (0, 9), (9, 9)]:
        expected = stats.binomtest(joint, target).proportion_ci(method="wilson")
        assert wilson_interval(joint, target) == pytest.approx(tuple(expected))


@pytest.mark.parametrize("threshold", [1e-5, 0.01, math.inf])
def test_rates_equal_scipys_though_only_the_ps_that_matter_are_exact(threshold):
    rng = np.random.default_rng(5)
    p = np.concatenate([rng.random(3000) ** 6, np.ones(500), np.full(2000, 1.1e-5)])
    passes = p < threshold
    floors = np.log(np.where(passes, p, np.maximum(p * rng.random(len(p)), min(threshold, 1))))
    is_exact = floors < largest_that_matters(np.sort(floors), passes.sum())
    assert is_exact.sum() < 0.9 * len(p) or threshold == math.inf
    ordered = np.sort(np.where(is_exact, np.log(p), floors))
    rates = false_discovery_rates(np.log(p[passes]), ordered, len(p))
    assert rates == pytest.approx(stats.false_discovery_control(p)[passes], rel=1e-9, abs=0)
