"""TSV, CSV and JSON at full precision, a block of rows at a time.

pandas formats each float in Python. msgspec writes the same shortest digits for a whole column
in one call, which is several times faster.
"""

import re
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
import pandas as pd

_BLOCK_ROWS = 20_000
# A sign before nothing but a number starts no formula.
_FORMULA = re.compile(r"(?![-+][0-9]+(?:[.,][0-9]+)*(?:[eE][-+]?[0-9]+)?%?\Z)\s*[=+\-@]")


def values_of(column: "pd.Series[Any]") -> list[Any]:
    """A column as plain Python values, with None for what is missing."""
    nothing: Any = None  # The stubs of pandas do not allow it here.
    return list(column.to_numpy(object, na_value=nothing))


def delimited(table: pd.DataFrame, separator: str) -> Iterator[bytes]:
    """CSV is for spreadsheets, so there an apostrophe keeps text from being run as a formula."""
    special = re.compile(f'["\r\n{separator}]')

    def cell(value: object) -> str:
        text = str(value)
        if separator == "," and isinstance(value, str) and _FORMULA.match(text):
            text = "'" + text
        return '"' + text.replace('"', '""') + '"' if special.search(text) else text

    def cells(column: "pd.Series[Any]") -> list[str]:
        if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iuf":
            return _numbers(column.to_numpy())
        codes, distinct = pd.factorize(column)
        texts: list[str] = np.array([*map(cell, distinct.tolist()), ""], object)[codes].tolist()
        return texts

    yield (separator.join(map(cell, table.columns)) + "\n").encode()
    for block in _blocks(table):
        rows = zip(*(cells(column) for _, column in block.items()), strict=True)
        yield ("\n".join(map(separator.join, rows)) + "\n").encode(errors="backslashreplace")


def json_rows(table: pd.DataFrame) -> Iterator[bytes]:
    """An array of objects, one a line. What is missing or not finite is null."""
    names = {f"column_{place}": str(name) for place, name in enumerate(table.columns)}
    row = msgspec.defstruct("Row", list(names), rename=names, gc=False)
    encoder = msgspec.json.Encoder(enc_hook=str)
    yield b"["
    for number, block in enumerate(_blocks(table)):
        lines = encoder.encode_lines(map(row, *(values_of(column) for _, column in block.items())))
        yield (b",\n" if number else b"\n") + lines[:-1].replace(b"\n", b",\n")
    yield b"\n]\n"


def _numbers(values: np.ndarray) -> list[str]:
    texts = msgspec.json.encode(values.tolist())[1:-1].decode().split(",")
    for place in np.flatnonzero(~np.isfinite(values)).tolist():
        texts[place] = str(values[place]).replace("nan", "")
    return texts


def _blocks(table: pd.DataFrame) -> Iterator[pd.DataFrame]:
    return (table.iloc[start : start + _BLOCK_ROWS] for start in range(0, len(table), _BLOCK_ROWS))
