"""The segments of a commit, and running loops on them inside the JVM."""

import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from itertools import islice
from os import cpu_count
from pathlib import Path

from litrank.base.progress import stop_if_unwanted
from litrank.indexing.lucene.jvm import Java, using_lucene
from litrank.indexing.lucene.packing import Job

_JOBS_AHEAD = 4 * (cpu_count() or 1)
_LONGEST_PAUSE = 0.005


@dataclass(frozen=True, eq=False)
class Segment:
    id: str
    span: slice
    """Where its documents lie among those of the whole index."""
    context: Java
    deletions: str | None
    """An id that changes whenever documents are deleted from it."""

    def __len__(self) -> int:
        return int(self.span.stop - self.span.start)


def segments_of(reader: Java) -> list[Segment]:
    infos = reader.getSegmentInfos()
    segments = []
    for number, leaf in enumerate(reader.leaves().toArray()):
        state = infos.info(number)
        span = slice(leaf.docBase, leaf.docBase + state.info.maxDoc())
        deletions = state.getId().tostring().hex() if state.hasDeletions() else None
        segments.append(Segment(state.info.getId().tostring().hex(), span, leaf, deletions))
    return segments


def run_jobs(index: Path, starters: Iterable[Callable[[], Job]]) -> Iterator[bytes]:
    """Each job's result, in order. A few run ahead, so Java works while Python reads.

    Waiting inside Java would keep other threads from their turn, and would ignore Ctrl-C.
    """
    waiting = iter(starters)
    running: deque[Job] = deque()
    while True:
        for start in islice(waiting, _JOBS_AHEAD - len(running)):
            with using_lucene(index):
                running.append(start())
        if not running:
            return
        job, began = running.popleft(), time.monotonic()
        while True:
            with using_lucene(index):
                if job.future.isDone():
                    result = job.result()
                    break
            time.sleep(min((time.monotonic() - began) / 8, _LONGEST_PAUSE))
        stop_if_unwanted()
        yield result
