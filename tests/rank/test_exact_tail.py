import math

import numpy as np
import pytest
from oracle import convolved_log_tail

from litrank.ranking.exact_tail import Margins, least_log_p, stratified_log_p


def log_p(cases, tail=stratified_log_p):
    """Each case is a joint count, and a (target, key phrase, total) for each stratum."""
    pair = np.repeat(np.arange(len(cases)), [len(strata) for _, strata in cases])
    margins = np.array([each for _, strata in cases for each in strata], float).T
    joint = np.array([joint for joint, _ in cases])
    return tail(joint, Margins(pair, *margins, len(cases)))


def random_case(rng, strata, largest, most_counted):
    total = (largest ** rng.random(strata)).astype(int) + 1
    target, key = (total ** rng.random((2, strata)) + rng.random((2, strata)) - 0.5).astype(int)
    target = np.minimum(target, most_counted)
    most, by_chance = np.minimum(target, key).sum(), rng.hypergeometric(key, total - key, target)
    joint = by_chance.sum() + int((most - by_chance.sum()) * rng.choice([0, rng.random() ** 3, 1]))
    return joint, list(zip(target, key, total, strict=True))


@pytest.mark.parametrize(
    ("strata", "largest", "most_counted"),
    [
        *[(1, 10**6, 40), (2, 5, 9), (3, 10**7, 3), (2, 10**5, 600)],
        *[(12, 3000, 60), (150, 4, 9), (100, 10**6, 4)],
    ],
)
def test_the_tail_is_that_of_a_plain_convolution(strata, largest, most_counted):
    rng = np.random.default_rng(strata)
    cases = [random_case(rng, strata, largest, most_counted) for _ in range(25)]
    found = log_p(cases)
    assert found == pytest.approx([convolved_log_tail(*case) for case in cases], abs=1e-5)
    assert list(found) == [log_p([case])[0] for case in cases]


def test_the_quick_bound_is_never_above_the_tail():
    rng = np.random.default_rng(3)
    cases = [random_case(rng, strata, 10**4, 300) for strata in [1, 2, 5, 40] * 150]
    least, exact = log_p(cases, least_log_p), log_p(cases)
    assert (least <= exact).all()
    assert np.count_nonzero(least > exact - 0.5) > 50


def test_a_p_too_small_for_a_float_equals_whole_number_arithmetic():
    (t, k, n), (u, m, o) = strata = [(400, 500, 10**6), (300, 900, 10**7)]
    first = [math.comb(k, x) * math.comb(n - k, t - x) for x in range(t + 1)]
    second = [math.comb(m, y) * math.comb(o - m, u - y) for y in range(u + 1)]
    ways = sum(first[x] * sum(second[600 - x :]) for x in range(300, t + 1))
    exact = math.log(ways) - math.log(math.comb(n, t) * math.comb(o, u))
    assert exact < -4000
    assert log_p([(600, strata)])[0] == pytest.approx(exact, abs=1e-5)
