"""The tail of a joint count given the margins of each stratum, for many pairs at once.

Each stratum's share of the count is hypergeometric, so the count's distribution is their
convolution. Done plainly that is slow, and the tail underflows. So each distribution is tilted,
which multiplies the chance of x by exp(tilt * x), until the observed count is a typical one. Few
values then matter in each stratum, and few frequencies in their convolution. Undoing the tilt
gives the logarithm of the tail, with p right to about six digits.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

from litrank.indexing.sets import Mask, Positions, run_starts
from litrank.ranking.statistics import Floats, cells_of, fisher_log_p, log_chance

_FREQUENCIES = np.arange(1, 25)[:, None]
_LONGEST_STEP = 4


@dataclass(frozen=True)
class Margins:
    """The margins of a 2x2 table for each stratum of each of some pairs, in the pairs' order."""

    pair: Positions
    rows: Floats
    columns: Floats
    total: Floats
    pairs: int

    def sum(self, values: Floats | Mask) -> Floats:
        return np.bincount(self.pair, values, self.pairs).astype(float, copy=False)

    def of(self, chosen: Mask) -> "Margins":
        """Those of some pairs, which are numbered anew."""
        kept = self.where(chosen[self.pair])
        return replace(kept, pair=chosen.cumsum()[kept.pair] - 1, pairs=int(chosen.sum()))

    def where(self, kept: Mask) -> "Margins":
        parts = self.rows[kept], self.columns[kept], self.total[kept]
        return Margins(self.pair[kept], *parts, self.pairs)

    @property
    def expected(self) -> Floats:
        return self.sum(self.rows * self.columns / self.total)

    @property
    def fewest(self) -> Floats:
        return np.maximum(self.rows + self.columns - self.total, 0)

    @property
    def most(self) -> Floats:
        return np.minimum(self.rows, self.columns)


def stratified_log_p(joint: Positions, margins: Margins) -> Floats:
    """The natural logarithm of the chance of this joint count or a higher."""
    # Where the margins allow only one count, the stratum is taken out of the joint count.
    varies = margins.fewest < margins.most
    count = joint - margins.sum(margins.most * ~varies)
    margins = margins.where(varies)
    tested = count > margins.sum(margins.fewest)
    strata = np.bincount(margins.pair, None, len(count))
    log_p = np.zeros(len(count))
    if (chosen := tested & (strata == 1)).any():
        one = margins.of(chosen)
        log_p[chosen] = fisher_log_p(count[chosen], one.rows, one.columns, one.total)
    if (chosen := tested & (strata > 1)).any():
        log_p[chosen] = _either_tail(count[chosen], margins.of(chosen))
    return log_p


def least_log_p(joint: Positions, margins: Margins) -> Floats:
    """A quick lower bound on `stratified_log_p`, which shows most pairs to be far from passing.

    A hypergeometric count is a sum of independent trials, so by the Berry-Esseen theorem its tail
    differs from the normal one by at most 0.56 divided by its deviation.
    """
    rows, columns, total = margins.rows, margins.columns, margins.total
    spread = rows * columns * (total - rows) * (total - columns) / np.maximum(total - 1, 1)
    deviation = np.sqrt(np.maximum(margins.sum(spread / total**2), 1e-12))
    distances = (joint - 1 - margins.expected) / deviation / math.sqrt(2)
    normal = np.array(list(map(math.erfc, distances.tolist()))) / 2
    with np.errstate(divide="ignore"):
        least: Floats = np.log(np.maximum(normal - 0.56 / deviation, 0))
    return least


def _either_tail(count: Floats, margins: Margins) -> Floats:
    """Below the mean, take one minus the upper tail of the table's other column."""
    above = count - 0.5 > margins.expected
    # Ordered margins give a table and its transpose the very same p.
    rows, columns = margins.most, np.maximum(margins.rows, margins.columns)
    columns = np.where(above[margins.pair], columns, margins.total - columns)
    count = np.where(above, count, margins.sum(rows) - count + 1)
    tail = _upper_tail(count, replace(margins, rows=rows, columns=columns))
    tail[~above] = np.log1p(-np.exp(tail[~above]))
    return tail + 0.0  # Never a negative zero.


def _upper_tail(count: Floats, margins: Margins) -> Floats:
    tilt, variance = _tilt(count - 0.5, margins)
    # The convolution is circular, with a period too long for any likely count to wrap around.
    half = np.maximum(np.ceil(8 * np.sqrt(variance)) + 6, len(_FREQUENCIES))
    period = 2 * half + 1
    turn = 2 * np.pi * _FREQUENCIES / period
    waves = np.exp(1j * turn)
    first, scale = np.empty((2, len(margins.pair)))
    transforms = np.empty((len(turn), len(first)), complex)
    for places, start, weights in _tilted(margins, tilt):
        first[places], scale[places] = start, _sum(weights)
        wave = waves.take(margins.pair[places], axis=1)
        transform = np.zeros_like(wave)
        for chance in (weights / scale[places])[::-1]:
            transform *= wave
            transform.real += chance
        transforms[:, places] = transform
    beyond = count - margins.sum(first)
    whole = np.multiply.reduceat(transforms, run_starts(margins.pair), axis=1)
    # The tail adds up the half period from the count on, each value with its tilt undone.
    steps = np.vstack([np.zeros(len(tilt)), turn]) * 1j + np.maximum(tilt, 1e-300)
    series = np.expm1(-steps * half) / np.expm1(-steps)
    waves = whole * np.exp(-1j * turn * beyond) * series[1:]
    tilted_tail = (series[0].real + 2 * _sum(waves.real)) / period
    log_scale = log_chance(first, margins.rows, margins.columns, margins.total) + np.log(scale)
    log_tail: Floats = margins.sum(log_scale) - tilt * beyond + np.log(tilted_tail)
    return log_tail


def _tilt(goal: Floats, margins: Margins) -> tuple[Floats, Floats]:
    """A tilt that brings each mean within a deviation of its goal, and the variance there.

    This is Newton's method on the log odds of the mean's place in its range, within a bracket.
    """
    fewest, most = margins.sum(margins.fewest), margins.sum(margins.most)

    def odds(mean: Floats) -> Floats:
        return np.maximum(mean - fewest, 1e-12) / np.maximum(most - mean, 1e-12)

    tilt = np.maximum(np.log(odds(goal) / odds(margins.expected)), 0)
    low, high = np.zeros(len(goal)), np.full(len(goal), np.inf)
    mean, variance, is_far = np.empty(len(goal)), np.empty(len(goal)), np.ones(len(goal), bool)
    while is_far.any():
        mean[is_far], variance[is_far] = _moments(margins.of(is_far), tilt[is_far])
        is_far = np.abs(mean - goal) > 0.25 + np.sqrt(variance)
        low, high = np.where(mean < goal, tilt, low), np.where(mean < goal, high, tilt)
        slope = variance * (2 + odds(mean) + 1 / odds(mean)) / (most - fewest)
        step = np.minimum(np.log(odds(goal) / odds(mean)) / (slope + 1e-12), _LONGEST_STEP)
        is_inside = (low < tilt + step) & (tilt + step < high)
        tilt = np.where(is_far, np.where(is_inside, tilt + step, (low + high) / 2), tilt)
    return tilt, variance


def _moments(margins: Margins, tilt: Floats) -> tuple[Floats, Floats]:
    mean, variance = np.empty((2, len(margins.pair)))
    for places, start, weights in _tilted(margins, tilt):
        steps, scale = np.arange(len(weights))[:, None], _sum(weights)
        above = _sum(weights * steps) / scale
        mean[places], variance[places] = start + above, _sum(weights * (steps - above) ** 2) / scale
    return margins.sum(mean), margins.sum(variance)


def _tilted(margins: Margins, tilt: Floats) -> Iterator[tuple[Positions, Floats, Floats]]:
    """For strata of like width: their places, their first likely count, and each count's weight."""
    rows, columns, total = margins.rows, margins.columns, margins.total
    odds = np.exp(tilt)[margins.pair]
    # At the mode, one count is as likely as the one before. That is a quadratic equation.
    product, middle = (rows + 1) * (columns + 1), rows + columns + 2
    middle += (total - rows - columns) / odds
    mode = 2 * product / (middle + np.sqrt(np.abs(middle**2 - 4 * (1 - 1 / odds) * product)))
    cells = cells_of(mode, rows, columns, total)
    reach = 5.5 / np.sqrt(sum(1 / (np.abs(cell) + 1) for cell in cells)) + 3
    start = np.maximum(np.floor(mode - reach), margins.fewest)
    sizes = np.frexp(np.minimum(mode + reach, margins.most) - start)[1]
    for size in np.flatnonzero(np.bincount(sizes)):
        places = np.flatnonzero(sizes == size)
        counts = start[places] + np.arange(2**size - 1)[:, None]
        a, b, c, d = cells_of(counts, rows[places], columns[places], total[places])
        weights = np.ones((2**size, len(places)))
        np.cumprod(np.maximum(b, 0) * c * odds[places] / ((a + 1) * (d + 1)), 0, out=weights[1:])
        yield places, start[places], weights


def _sum(values: Floats) -> Floats:
    """Of each column, in one order whatever the number of columns."""
    # numpy adds row by row, but a single column in pairs.
    sums: Floats = values.sum(axis=0) if values.shape[1] > 1 else values.cumsum(axis=0)[-1]
    return sums
