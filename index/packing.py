"""Moving sets of documents out of Lucene in bulk.

Only byte arrays cross from Java quickly, so Lucene writes each set in its own `IndexedDISI`
format. And a call from Python costs more than most searches, so the loop over the queries is put
together from method handles. It runs inside the JVM, with the segments side by side:

    for weight in weights:
        scorer = weight.scorer(segment)
        documents = empty() if scorer is None else scorer.iterator()
        starts.writeLong(sets.getFilePointer())
        IndexedDISI.writeBitSet(documents, sets, NO_RANK_TABLE)
"""

from collections.abc import Iterable, Sequence
from functools import cache, reduce

import numpy as np
from numpy.typing import NDArray

from litrank.index.java import Java, java, java_list, lucene
from litrank.index.sets import DocumentSets

_BLOCK = 1 << 16
_LARGEST_SPARSE = 4095
_LAST_BLOCK = 0x7FFF
_NO_RANK_TABLE = -1
_BLOCKS_AT_ONCE = 512


def pack_matches(weights: Iterable[Java], segments: Sequence[Java]) -> list[bytes]:
    """For each segment, the documents of each weight."""
    for_each = _method(java("java.lang.Iterable"), "forEach", 1).bindTo(java_list(weights))
    outputs = [_Output() for _ in segments]
    loops = []
    for segment, output in zip(segments, outputs, strict=True):
        scorer = _handles().insertArguments(
            _method(lucene("search.Weight"), "scorer", 1), 1, segment
        )
        body = reduce(_handles().filterReturnValue, [scorer, _documents(), output.write])
        loop = for_each.bindTo(_as("java.util.function.Consumer", body))
        loops.append(_as("java.util.concurrent.Callable", loop))
    for outcome in _threads().invokeAll(java_list(loops)).toArray():
        outcome.get()  # Throws what its loop threw.
    return [output.packed() for output in outputs]


def pack_one(documents: Java) -> bytes:
    output = _Output()
    output.write.invokeWithArguments(java_list([documents]))
    return output.packed()


class _Output:
    def __init__(self) -> None:
        kind, handles = lucene("store.ByteBuffersIndexOutput"), _handles()
        buffer = lucene("store.ByteBuffersDataOutput")
        self._starts, self._sets = kind(buffer(), "", ""), kind(buffer(), "", "")
        write_start = handles.filterReturnValue(
            _method(kind, "getFilePointer", 0).bindTo(self._sets),
            _method(kind, "writeLong", 1).bindTo(self._starts),
        )
        write_set = handles.insertArguments(
            _method(lucene("codecs.lucene90.IndexedDISI"), "writeBitSet", 3),
            1,
            self._sets,
            java("java.lang.Byte")(str(_NO_RANK_TABLE)),
        )
        self.write = handles.collectArguments(write_set, 0, write_start)

    def packed(self) -> bytes:
        return b"".join(part.toArrayCopy().tostring() for part in (self._starts, self._sets))


@cache
def _documents() -> Java:
    """From a scorer, or null, to its iterator."""
    scorer = lucene("search.Scorer")
    is_null = _method(java("java.util.Objects"), "isNull", 1)
    return _handles().guardWithTest(
        is_null.asType(is_null.type().changeParameterType(0, scorer._class)),
        _handles().dropArguments(
            _method(lucene("search.DocIdSetIterator"), "empty", 0), 0, scorer._class
        ),
        _method(scorer, "iterator", 0),
    )


@cache
def _method(owner: Java, name: str, parameters: int) -> Java:
    [method] = (
        method
        for method in owner._class.getDeclaredMethods()
        if method.getName() == name and len(method.getParameterTypes()) == parameters
    )
    return _handles().publicLookup().unreflect(method)


def _as(interface: str, handle: Java) -> Java:
    return java("java.lang.invoke.MethodHandleProxies").asInterfaceInstance(
        java(interface)._class, handle
    )


def _handles() -> Java:
    return java("java.lang.invoke.MethodHandles")


@cache
def _threads() -> Java:
    return java("java.util.concurrent.Executors").newWorkStealingPool()


def unpack(count: int, segments: Sequence[tuple[int, bytes]]) -> DocumentSets:
    """Join the `count` packed sets of each segment, given with its first document's number."""
    shorts = np.frombuffer(b"".join(packed for _, packed in segments), "<u2")
    owner, base, start, size = _blocks(count, segments, shorts)
    # Blocks that are not lists are spelled out as lists, behind the others.
    dense = np.flatnonzero(size > _LARGEST_SPARSE)
    lists = [_members(shorts[start[block] :], size[block]) for block in dense]
    start[dense] = len(shorts) + np.cumsum(size[dense]) - size[dense]
    shorts = np.concatenate([shorts, *lists])

    ends = np.append(0, np.cumsum(size))
    documents = np.repeat(base.astype(np.int32), size)
    for first in range(0, len(size), _BLOCKS_AT_ONCE):
        last = min(first + _BLOCKS_AT_ONCE, len(size))
        places = np.repeat(start[first:last] - ends[first:last], size[first:last])
        places += np.arange(ends[first], ends[last])
        documents[ends[first] : ends[last]] += shorts.take(places)
    return DocumentSets(ends[owner.searchsorted(np.arange(count + 1))], documents)


def _blocks(
    count: int, segments: Sequence[tuple[int, bytes]], shorts: NDArray[np.uint16]
) -> NDArray[np.int64]:
    """The set, first document, start and size of each block of 65,536 documents, in order.

    A block is its number, its size less one, and its members. All sets are walked in step.
    """
    cursors = [np.empty((3, 0), np.int64)]
    offset = 0
    for base, packed in segments:
        starts = (offset + 8 * count + np.frombuffer(packed, "<i8", count)) // 2
        cursors.append(np.stack([np.arange(count), np.full(count, base), starts]))
        offset += len(packed)
    owner, bases, at = np.concatenate(cursors, axis=1)
    found = [np.empty((4, 0), np.int64)]
    while (more := shorts[at] != _LAST_BLOCK).any():
        owner, bases, at = owner[more], bases[more], at[more]
        number, size = shorts[at].astype(np.int64), shorts[at + 1].astype(np.int64) + 1
        found.append(np.stack([owner, bases + number * _BLOCK, at + 2, size]))
        at = at + 2 + np.where(size <= _LARGEST_SPARSE, size, (size < _BLOCK) * (_BLOCK // 16))
    blocks = np.concatenate(found, axis=1)
    return blocks.take(np.argsort(blocks[0] << 31 | blocks[1], kind="stable"), axis=1)


def _members(shorts: NDArray[np.uint16], size: int) -> NDArray[np.uint16]:
    if size == _BLOCK:
        return np.arange(_BLOCK, dtype=np.uint16)
    bits = np.unpackbits(shorts[: _BLOCK // 16].view(np.uint8), bitorder="little")
    return np.flatnonzero(bits.view(bool)).astype(np.uint16)
