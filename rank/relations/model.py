"""A linear model of how strongly a wording says "treats", and how strongly "causes"."""

from functools import cache
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from litrank.ranking.relations.features import features
from litrank.ranking.relations.wording import Wording

WEIGHTS = Path(__file__).with_name("weights.txt")
SCALE = 100
"""Weights are whole hundredths of the log odds, so that every machine adds them up alike."""


def scores(wording: Wording, field: str) -> tuple[int, int]:
    rows, weights = _weights()
    known = [*filter(None, map(rows.get, features(wording, field)))]
    treats, causes = weights.take(known, axis=0).sum(axis=0).tolist()
    return treats, causes


@cache
def _weights() -> tuple[dict[str, int], NDArray[np.int64]]:
    """The row of each feature, counted from 1, and its two weights."""
    *_, table = WEIGHTS.read_text("utf-8").partition("\n\n")
    cells = ["", "0", "0", *table.rstrip("\n").replace("\n", "\t").split("\t")]
    rows = {feature: row for row, feature in enumerate(cells[::3])}
    return rows, np.array([cells[1::3], cells[2::3]], np.int64).T.copy()
