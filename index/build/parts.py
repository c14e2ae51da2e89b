"""Parts: small Lucene indexes that workers build side by side, and that a rerun does not repeat."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from litrank.base.files import partial_path
from litrank.base.garbage import without_garbage_collection
from litrank.base.workspace import Workspace
from litrank.indexing.lucene.schema import DocumentWriter
from litrank.indexing.lucene.writing import writing_part
from litrank.ingesting.corpus.document import Document
from litrank.ingesting.corpus.merging import merge
from litrank.ingesting.corpus.records import CorpusReader

TICK_RECORDS = 500

_PART_BYTES = 1_500_000_000
_LEAST_PART_BYTES = 20_000_000
_BATCH_BYTES = 500_000  # This much stays in the processor's cache from one step to the next.
_KEY_BYTES = 250  # So much of a line of the corpus is JSON's keys and signs, which cost little.


@dataclass(frozen=True)
class Part:
    workspace: Workspace
    name: str
    plan: NDArray[np.void]
    files: Sequence[str]
    memory: int

    @property
    def path(self) -> Path:
        return self.workspace.staging / self.name

    @property
    def ticks(self) -> Path:
        """Grows by a byte every `TICK_RECORDS`: progress that any host can report."""
        return self.path.with_suffix(".ticks")

    def build(self, *, brief: bool) -> None:
        if self.path.exists():  # A cluster may run a task twice.
            return
        partial = partial_path(self.workspace.staging)
        try:
            size = int(self.plan["size"].sum())
            with writing_part(partial, size, self.memory, brief=brief) as writer:
                self._add_papers(writer)
            if not self.path.exists():
                partial.rename(self.path)
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    @without_garbage_collection()
    def _add_papers(self, writer: DocumentWriter) -> None:
        read, files = CorpusReader(self.workspace).read, self.files
        batches = max(1, int(self.plan["size"].sum()) // _BATCH_BYTES)
        with self.ticks.open("wb", buffering=0) as ticks:
            for batch in _divided(self.plan, batches):
                records: dict[int, list[Document]] = {}
                places: list[str] = []
                for paper, file, row, _ in batch.tolist():
                    if paper in records:
                        records[paper].append(read(files[file], row))
                        places[-1] += f" {files[file]} {row}"
                    else:
                        records[paper] = [read(files[file], row)]
                        places.append(f"{paper} {files[file]} {row}")
                documents = list(starmap(merge, records.items()))
                writer.add(documents, list(records), places)
                ticks.write(b"." * (writer.added // TICK_RECORDS - ticks.tell()))


def split_into_parts(
    workspace: Workspace, plan: NDArray[np.void], files: Sequence[str], workers: int, memory: int
) -> list[Part]:
    """Parts of equal size, as many for each worker, so that all finish together."""
    if not len(plan):
        return []
    total = int(plan["size"].sum())
    count = min(workers * -(-total // (workers * _PART_BYTES)), max(1, total // _LEAST_PART_BYTES))
    parts = []
    for piece in _divided(plan, count):
        digest = hashlib.sha256(" ".join(files).encode())
        digest.update(piece.data)
        parts.append(Part(workspace, digest.hexdigest()[:32], piece, files, memory))
    return parts


def _divided(plan: NDArray[np.void], count: int) -> list[NDArray[np.void]]:
    """Up to so many pieces, of about equal text. The records of a paper stay together."""
    ends = np.cumsum(np.maximum(plan["size"] - _KEY_BYTES, _KEY_BYTES // 2), dtype=np.int64)
    cuts = {0, len(plan)}
    for cut in ends.searchsorted(np.arange(1, count) * (int(ends[-1]) // count)):
        while 0 < cut < len(plan) and plan["paper"][cut] == plan["paper"][cut - 1]:
            cut += 1
        cuts.add(int(cut))
    return [plan[start:end] for start, end in pairwise(sorted(cuts))]
