"""Reading the sets that Lucene has packed, with array operations.

A set is a series of blocks, each for 65,536 documents. A block holds its number, its size less
one, and its members: as a list if they are few, as bits if many, and not at all if it is full.
"""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from litrank.indexing.sets import DocumentSets, Positions, spans

_BLOCK = 1 << 16
_LARGEST_LIST = 4095
_LAST_BLOCK = 0x7FFF


class PackedSets:
    """Sets that are unpacked only when taken, since all together they may fill the memory."""

    def __init__(self, parts: Sequence[tuple[int, bytes]]) -> None:
        """Each part is a number of sets, and the bytes that a packing loop wrote for them."""
        self._shorts = np.frombuffer(b"".join(packed for _, packed in parts), "<u2")
        starts, present = [np.empty(0, np.int64)], [np.empty(0, bool)]
        offset = 0
        for count, packed in parts:
            own = np.frombuffer(packed, "<i8", count) + 8 * count
            starts.append((offset + own) // 2)
            present.append(np.diff(own, append=len(packed)) > 0)  # No bytes stand for no match.
            offset += len(packed)
        owners, self._bases, self._starts, self._sizes = self._blocks(
            np.concatenate(starts), np.concatenate(present)
        )
        total = sum(count for count, _ in parts)
        self._first_blocks = np.append(0, np.cumsum(np.bincount(owners, minlength=total)))
        self.sizes = np.diff(np.append(0, np.cumsum(self._sizes))[self._first_blocks])

    def take(self, positions: Positions) -> DocumentSets:
        firsts = self._first_blocks[positions]
        blocks = spans(firsts, self._first_blocks[positions + 1] - firsts)
        starts, sizes = self._starts[blocks], self._sizes[blocks]
        documents = np.repeat(self._bases[blocks].astype(np.int32), sizes)
        members = self._shorts.take(spans(starts, sizes), mode="clip")
        ends = np.cumsum(sizes)
        for block in np.flatnonzero(sizes > _LARGEST_LIST):
            start, size, end = starts[block], sizes[block], ends[block]
            members[end - size : end] = _members(self._shorts[start:], size)
        documents += members
        return DocumentSets.of_sizes(self.sizes[positions], documents)

    def _blocks(self, starts: Positions, present: NDArray[np.bool_]) -> NDArray[np.int64]:
        """The set, first document, start and size of each block. All sets are walked in step."""
        shorts = self._shorts
        owners, at = np.flatnonzero(present), starts[present]
        found = [np.empty((4, 0), np.int64)]
        while (more := shorts[at] != _LAST_BLOCK).any():
            owners, at = owners[more], at[more]
            numbers, sizes = shorts[at].astype(np.int64), shorts[at + 1].astype(np.int64) + 1
            found.append(np.stack([owners, numbers * _BLOCK, at + 2, sizes]))
            bit_shorts = (sizes < _BLOCK) * (_BLOCK // 16)
            at = at + 2 + np.where(sizes <= _LARGEST_LIST, sizes, bit_shorts)
        blocks = np.concatenate(found, axis=1)
        return blocks.take(np.argsort(blocks[0], kind="stable"), axis=1)


def _members(shorts: NDArray[np.uint16], size: int) -> Positions:
    if size == _BLOCK:
        return np.arange(_BLOCK)
    bits = np.unpackbits(shorts[: _BLOCK // 16].view(np.uint8), bitorder="little")
    return np.flatnonzero(bits.view(bool))
