"""Sets of documents, as arrays."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

Mask = NDArray[np.bool_]
Counts = NDArray[np.int64]


@dataclass(frozen=True)
class DocumentSets:
    """Set `i` is `documents[offsets[i]:offsets[i + 1]]`, in ascending order."""

    offsets: NDArray[np.int64]
    documents: NDArray[np.int32]

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, position: int) -> NDArray[np.int32]:
        return self.documents[self.offsets[position] : self.offsets[position + 1]]

    @property
    def sizes(self) -> Counts:
        return np.diff(self.offsets)

    def within(self, mask: Mask) -> "DocumentSets":
        kept = mask.take(self.documents)
        if np.count_nonzero(kept) > len(kept) // 2:  # Finding the fewer is quicker.
            dropped = np.flatnonzero(~kept).searchsorted(self.offsets)
            return DocumentSets(self.offsets - dropped, self.documents[kept])
        positions = np.flatnonzero(kept)
        return DocumentSets(positions.searchsorted(self.offsets), self.documents[positions])

    def mask(self, size: int) -> Mask:
        """The union of the sets."""
        mask = np.zeros(size, bool)
        mask[self.documents] = True
        return mask
