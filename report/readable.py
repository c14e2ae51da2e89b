"""Values as people read them, and the aligned table of a terminal."""

import math
import re

import pandas as pd

from litrank.ranking.significance import LOG_COLUMNS
from litrank.report.exact import values_of

# Control characters would steer a terminal, and are not allowed in SVG.
_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]+")
_PROBABILITIES = ("p_value", "adjusted_p", "q_value", "fdr")
_SMALLEST = 1e-300
_TEXT_WIDTH = 50
_PASSAGE_WIDTH = 120
_PASSAGE_LEAD = 30


def clipped(text: str, width: int) -> str:
    line = _UNPRINTABLE.sub(" ", text)
    return line if len(line) <= width else line[: width - 1] + "…"


def is_number(table: pd.DataFrame, name: str) -> bool:
    return table[name].dtype.kind in "iuf"


def log_column(table: pd.DataFrame, name: str) -> str | None:
    """The column that still tells apart the p-values of this one where they underflow."""
    names = (str(name).replace(*pair) for pair in LOG_COLUMNS.items())
    return next((each for each in names if each != str(name) and each in table), None)


def readable(table: pd.DataFrame, name: str) -> list[str]:
    """A column with short numbers, and nothing for what is missing."""
    values, kind = values_of(table[name]), table[name].dtype.kind
    if kind == "b":
        return [{True: "yes", False: "no", None: ""}[value] for value in values]
    if kind != "f":
        return ["" if value is None else str(value) for value in values]
    if str(name).endswith(tuple(LOG_COLUMNS.values())):
        return [_decimal(value, 1) for value in values]
    if str(name).endswith(_PROBABILITIES):
        log_name = log_column(table, name)
        logs = values_of(table[log_name]) if log_name else [None] * len(values)
        return [_probability(*pair) for pair in zip(values, logs, strict=True)]
    if str(name).endswith("expected_count"):
        return ["" if value is None else expected_text(value) for value in values]
    return [_decimal(value, 3) for value in values]


def expected_text(count: float) -> str:
    """One decimal, or as many as it takes to show a digit."""
    return f"{count:.{-math.floor(math.log10(count)) if 0 < count < 1 else 1}f}"


def aligned(table: pd.DataFrame, missing: str = "") -> str:
    columns = []
    for name in table.columns:
        texts = [str(name), *(text or missing for text in readable(table, name))]
        if name in ("passage", "best_sentence"):
            texts = [clipped(_from_first_match(text), _PASSAGE_WIDTH) for text in texts]
        elif not is_number(table, name):
            texts = [clipped(text, _TEXT_WIDTH) for text in texts]
        width = max(map(len, texts))
        pad = str.rjust if is_number(table, name) else str.ljust
        columns.append([pad(text, width) for text in texts])
    return "".join("  ".join(row).rstrip() + "\n" for row in zip(*columns, strict=True))


def _from_first_match(passage: str) -> str:
    start = min(passage.find("**") - _PASSAGE_LEAD, len(passage) - _PASSAGE_WIDTH + 1)
    return "…" + passage[start:] if start > 1 else passage


def _decimal(value: float | None, decimals: int) -> str:
    if value is None:
        return ""
    return f"{value:.1e}" if decimals > 1 and 0 < abs(value) < 1e-3 else f"{value:z.{decimals}f}"


def _probability(p: float | None, log10_p: float | None) -> str:
    if p is None or p >= _SMALLEST:
        return _decimal(p, 3)
    if log10_p is None:
        return f"<{_SMALLEST:g}"
    exponent = math.floor(log10_p)
    digits, carry = f"{10 ** (log10_p - exponent):.1e}".split("e")
    return f"{digits}e{exponent + int(carry)}"
