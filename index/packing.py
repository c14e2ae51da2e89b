"""Moving sets of documents out of Lucene in bulk.

Only byte arrays cross from Java quickly, so Lucene writes each set in its own `IndexedDISI`
format. And a call from Python costs more than most searches, so the loop over the queries is put
together from method handles. It runs inside the JVM, with the segments side by side:

    for weight in weights:
        scorer = weight.scorer(segment)
        documents = empty() if scorer is None else scorer.iterator()
        jump_counts.writeShort(IndexedDISI.writeBitSet(documents, sets, NO_RANK_TABLE))
"""

from collections.abc import Iterable, Sequence
from functools import cache, reduce

import numpy as np

from litrank.index.java import Java, java, java_list, lucene
from litrank.index.sets import DocumentSets

_BLOCK = 1 << 16
_LARGEST_SPARSE = 4095
_LAST_BLOCK = 0x7FFF
_NO_RANK_TABLE = -1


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
        kind = lucene("store.ByteBuffersIndexOutput")
        self._jump_counts, self._sets = (
            kind(lucene("store.ByteBuffersDataOutput")(), "", "") for _ in range(2)
        )
        write_set = _method(lucene("codecs.lucene90.IndexedDISI"), "writeBitSet", 3)
        self.write = _handles().filterReturnValue(
            _handles().insertArguments(
                write_set, 1, self._sets, java("java.lang.Byte")(str(_NO_RANK_TABLE))
            ),
            _method(kind, "writeShort", 1).bindTo(self._jump_counts),
        )

    def packed(self) -> bytes:
        return b"".join(part.toArrayCopy().tostring() for part in (self._jump_counts, self._sets))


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
    views = [(base, memoryview(packed).cast("H")) for base, packed in segments]
    cursors = [count] * len(views)
    pieces: list[memoryview] = []
    bases, sizes, ends = [], [], [0]
    for position in range(count):
        for segment, (base, shorts) in enumerate(views):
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
            cursors[segment] = at + 3 + 4 * shorts[position]  # Past closing block and jump table.
        ends.append(len(sizes))
    lengths = np.array(sizes, np.int64)
    documents = np.repeat(np.array(bases, np.int32), lengths)
    documents += np.frombuffer(b"".join(pieces), np.uint16)
    return DocumentSets(np.append(0, np.cumsum(lengths))[ends], documents)
