"""Sets of documents, moved out of Lucene in bulk.

A Java call for each document would be far too slow, and only byte arrays cross quickly. So Lucene
writes each set in its own `IndexedDISI` format, and numpy takes it from there.
"""

from array import array
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from litrank.index.java import Java, lucene

Mask = NDArray[np.bool_]
Counts = NDArray[np.int64]

_BLOCK = 1 << 16
_LARGEST_SPARSE = 4095
_LAST_BLOCK = 0x7FFF
_NO_RANK_TABLE = -1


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
        kept = mask[self.documents]
        if kept.all():
            return self
        positions = np.flatnonzero(kept)
        return DocumentSets(positions.searchsorted(self.offsets), self.documents[positions])

    def mask(self, size: int) -> Mask:
        """The union of the sets."""
        mask = np.zeros(size, bool)
        mask[self.documents] = True
        return mask


def pack(iterators: Iterable[Java | None]) -> bytes:
    """Drain Lucene's iterators: their number, where each starts (zero if empty), and the sets."""
    buffer = lucene("store.ByteBuffersDataOutput")()
    output = lucene("store.ByteBuffersIndexOutput")(buffer, "sets", "sets")
    write = lucene("codecs.lucene90.IndexedDISI").writeBitSet
    jumps = array(
        "h", [-1 if found is None else write(found, output, _NO_RANK_TABLE) for found in iterators]
    )
    return jumps.tobytes() + bytes(buffer.toArrayCopy().tostring())


def unpack(count: int, segments: Sequence[tuple[int, bytes]]) -> DocumentSets:
    """Join the `count` packed sets of each segment, given with its first document's number."""
    views = [(base, memoryview(packed).cast("H")) for base, packed in segments]
    cursors = [count] * len(views)
    pieces: list[memoryview] = []
    bases, sizes, ends = [], [], [0]
    for position in range(count):
        for segment, (base, shorts) in enumerate(views):
            if (jumps := shorts[position]) == 0xFFFF:
                continue
            at = cursors[segment]
            # Each block of 65,536 documents: its number, its size less one, and its members.
            while (block := shorts[at]) != _LAST_BLOCK:
                size = shorts[at + 1] + 1
                at += 2
                if size <= _LARGEST_SPARSE:
                    pieces.append(shorts[at : at + size])
                    at += size
                elif size < _BLOCK:
                    bits = np.frombuffer(shorts[at : at + _BLOCK // 16], np.uint8)
                    members = np.flatnonzero(np.unpackbits(bits, bitorder="little").view(bool))
                    pieces.append(members.astype(np.uint16).data)
                    at += _BLOCK // 16
                else:
                    pieces.append(np.arange(_BLOCK, dtype=np.uint16).data)
                bases.append(base + (block << 16))
                sizes.append(size)
            cursors[segment] = at + 3 + 4 * jumps  # Past the closing block and the jump table.
        ends.append(len(sizes))
    lengths = np.array(sizes, np.int64)
    documents = np.repeat(np.array(bases, np.int32), lengths)
    documents += np.frombuffer(b"".join(pieces), np.uint16)
    return DocumentSets(np.append(0, np.cumsum(lengths))[ends], documents)
