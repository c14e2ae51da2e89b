"""Arrays of whole numbers as bytes, in a form that is read back without copying."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from litrank.indexing.sets import Positions

_WORD = 8


def as_bytes(arrays: Iterable[Positions]) -> bytes:
    """Each array follows its type and length, and is padded so that the next one is aligned."""
    parts = []
    for array in arrays:
        heading = np.array([ord(array.dtype.char), array.size], np.int64)
        parts += [heading.tobytes(), array.tobytes(), bytes(-array.nbytes % _WORD)]
    return b"".join(parts)


def as_arrays(stored: bytes | memoryview) -> list[NDArray[Any]]:
    arrays, at = [], 0
    while at < len(stored):
        kind, size = np.frombuffer(stored, np.int64, 2, at).tolist()
        arrays.append(array := np.frombuffer(stored, chr(kind), size, at + 2 * _WORD))
        at += 2 * _WORD + array.nbytes + -array.nbytes % _WORD
    return arrays


def narrowed(numbers: Positions) -> Positions:
    """In the smallest type that holds them. None may be below zero, and sums may overflow."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)), copy=False)
