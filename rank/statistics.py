"""Fisher's exact test, an interval for the ratio, and false discovery rates, on whole arrays.

scipy's hypergeometric tail underflows for strong hits, and its logarithm loops in Python. Here
the first term comes from Loader's saddle-point expansion (Fast and Accurate Computation of
Binomial Probabilities, 2000), which stays exact for large counts, and the rest by recurrence.
"""

import math

import numpy as np
from numpy.typing import ArrayLike, NDArray

Floats = NDArray[np.float64]

_Z_95 = 1.959963984540054
_SERIES_FROM = 30
_SMALL_REMAINDERS = np.array(
    [math.lgamma(n + 1) - n * math.log(n or 1) + n for n in range(_SERIES_FROM)]
)


def fisher_log_p(joint: ArrayLike, target: ArrayLike, key: ArrayLike, total: ArrayLike) -> Floats:
    """The natural logarithm of the one-sided p: the chance of this joint count or a higher."""
    joint, target, key, total = np.broadcast_arrays(joint, target, key, total)
    log_p = np.zeros(joint.shape)
    tested = joint > np.maximum(0, target + key - total)  # Otherwise no table is less extreme.
    both, target, key, total = (part[tested].astype(float) for part in (joint, target, key, total))
    # Ordered margins give a table and its transpose the very same p.
    rows, columns = np.minimum(target, key), np.maximum(target, key)
    above = both * total > rows * columns
    # Terms only shrink away from the mean, so below it take one minus the other tail.
    tail = _log_tail(
        np.where(above, both, rows - both + 1),
        rows,
        np.where(above, columns, total - columns),
        total,
    )
    tail[~above] = np.log1p(-np.exp(tail[~above]))
    log_p[tested] = tail
    return log_p + 0.0  # Never a negative zero.


def to_log10(log_p: Floats) -> Floats:
    return log_p / math.log(10)


def wilson_interval(joint: ArrayLike, target: ArrayLike) -> tuple[Floats, Floats]:
    """The 95% score interval of joint / target. With no documents it runs from 0 to 1."""
    hits, trials = np.asarray(joint, float), np.asarray(target, float)
    centre = hits + _Z_95**2 / 2
    spread = _Z_95 * np.sqrt(hits * (trials - hits) / np.maximum(trials, 1) + _Z_95**2 / 4)
    scale = trials + _Z_95**2
    return (
        np.where(hits > 0, (centre - spread) / scale, 0.0),
        np.where(hits < trials, (centre + spread) / scale, 1.0),
    )


def false_discovery_rates(log_p: Floats, ordered: Floats, tests: int) -> Floats:
    """Benjamini and Hochberg's rates for some of so many tests, given the smallest of all p's."""
    adjusted = ordered + math.log(max(tests, 1)) - np.log(np.arange(1, len(ordered) + 1))
    adjusted = np.minimum.accumulate(np.minimum(np.append(adjusted, 0), 0)[::-1])[::-1]
    return np.exp(adjusted[ordered.searchsorted(log_p)])


def largest_that_matters(ordered: Floats, passed: int) -> float:
    """No p from this one on lowers a rate of the first `passed`. The rest may be lower bounds."""
    if not passed:
        return -math.inf
    by_rank = ordered - np.log(np.arange(1, len(ordered) + 1))
    last = np.flatnonzero(by_rank <= by_rank[passed - 1])[-1]
    return float(by_rank[passed - 1] + math.log(last + 1))


def log_chance(both: Floats, rows: Floats, columns: Floats, total: Floats) -> Floats:
    """The log of P(X = both), given a table's margins. No margin may be empty."""
    margins = [
        (row, column) for row in (rows, total - rows) for column in (columns, total - columns)
    ]
    chance = -_stirling_remainder(total)
    for margin in (rows, total - rows, columns, total - columns):
        chance += _stirling_remainder(margin)
    for cell, (row, column) in zip(cells_of(both, rows, columns, total), margins, strict=True):
        chance -= _stirling_remainder(cell) + _deviance(cell, row * column / total)
    return chance


def cells_of(both: Floats, rows: Floats, columns: Floats, total: Floats) -> tuple[Floats, ...]:
    return both, rows - both, columns - both, total - rows - columns + both


def _log_tail(both: Floats, rows: Floats, columns: Floats, total: Floats) -> Floats:
    """The log of P(X >= both), for `both` above the mean."""
    cells = cells_of(both, rows, columns, total)
    sums, last = np.ones(len(both)), np.ones(len(both))
    active = np.arange(len(both))
    done, width = 0, 4
    while len(active):
        steps = np.arange(done, done + width)[:, None]
        a, b, c, d = (cell[active] for cell in cells)
        ratios = np.maximum(b - steps, 0) * (c - steps) / ((a + steps + 1) * (d + steps + 1))
        terms = last[active] * np.cumprod(ratios, axis=0)
        sums[active] += np.cumsum(terms, axis=0)[-1]  # In one order, whatever the batch.
        last[active] = terms[-1]
        active = active[terms[-1] > 1e-18 * sums[active]]
        done, width = done + width, min(2 * width, 32)
    log_tail: Floats = log_chance(both, rows, columns, total) + np.log(sums)
    return log_tail


def _stirling_remainder(n: Floats) -> Floats:
    """log(n!) - n log(n) + n."""
    large = np.maximum(n, _SERIES_FROM)
    square = 1 / (large * large)
    series = (1 / 12 - (1 / 360 - (1 / 1260 - square / 1680) * square) * square) / large
    small = _SMALL_REMAINDERS[np.minimum(n, _SERIES_FROM - 1).astype(int)]
    remainder: Floats = series + np.log(2 * math.pi * large) / 2
    return np.where(n < _SERIES_FROM, small, remainder)


def _deviance(observed: Floats, expected: Floats) -> Floats:
    """x log(x / m) + m - x, without the cancellation of its plain form."""
    excess = observed - expected
    return observed * np.log1p(np.where(observed > 0, excess / expected, 0)) - excess
