"""Sets of documents, as arrays."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Counts = NDArray[np.int64]
Positions = NDArray[np.integer[Any]]

_AT_ONCE = 1 << 16


@dataclass(frozen=True)
class DocumentSets:
    """Set `i` is `documents[offsets[i]:offsets[i + 1]]`, in ascending order."""

    offsets: NDArray[np.int64]
    documents: NDArray[np.int32]

    @classmethod
    def of_sizes(cls, sizes: Positions, documents: Positions) -> Self:
        offsets = np.append(0, np.cumsum(sizes, dtype=np.int64))
        return cls(offsets, documents.astype(np.int32, copy=False))

    @classmethod
    def joined(cls, sets: Sequence[Positions]) -> Self:
        sizes = np.array(list(map(len, sets)), np.int64)
        return cls.of_sizes(sizes, np.concatenate([np.empty(0, np.int32), *sets]))

    @classmethod
    def end_to_end(cls, parts: Sequence["DocumentSets"]) -> Self:
        sizes = np.concatenate([part.sizes for part in parts])
        return cls.of_sizes(sizes, np.concatenate([part.documents for part in parts]))

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, position: int) -> NDArray[np.int32]:
        return self.documents[self.offsets[position] : self.offsets[position + 1]]

    @property
    def sizes(self) -> Counts:
        return np.diff(self.offsets)

    def take(self, positions: Positions) -> "DocumentSets":
        sizes = self.offsets[positions + 1] - self.offsets[positions]
        return self.of_sizes(sizes, self.documents[spans(self.offsets[positions], sizes)])

    def sizes_within(self, mask: Mask) -> Counts:
        inside, sizes = self._inside(mask), self.sizes
        filled = np.flatnonzero(sizes)  # `reduceat` cannot add up an empty run.
        sizes[filled] = np.add.reduceat(inside.view(np.uint8), self.offsets[filled], dtype=np.int32)
        return sizes

    def within(self, mask: Mask) -> "DocumentSets":
        positions = np.flatnonzero(self._inside(mask))
        return DocumentSets(positions.searchsorted(self.offsets), self.documents[positions])

    def _inside(self, mask: Mask) -> Mask:
        """numpy widens the documents to 64 bits, so it is given only a few at a time."""
        inside = np.empty(len(self.documents), bool)
        for start in range(0, len(inside), _AT_ONCE):
            piece = slice(start, start + _AT_ONCE)
            mask.take(self.documents[piece], mode="clip", out=inside[piece])  # No bounds to check.
        return inside


def spans(starts: Positions, sizes: Positions) -> NDArray[np.int64]:
    """The numbers of many ranges, end to end."""
    ends = np.cumsum(sizes, dtype=np.int64)
    numbers = np.repeat(starts - (ends - sizes), sizes)
    numbers += np.arange(len(numbers))
    return numbers


def run_starts(values: Positions) -> NDArray[np.int64]:
    """Where each run of equal values starts."""
    changes = np.ones(len(values), bool)
    np.not_equal(values[1:], values[:-1], out=changes[1:])
    return np.flatnonzero(changes)
