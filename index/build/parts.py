"""Parts: small Lucene indexes that workers build side by side, and that a rerun does not repeat."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from pathlib import Path

import numpy as np

from litrank.base.files import partial_path
from litrank.base.garbage import without_garbage_collection
from litrank.base.progress import advance
from litrank.base.workers import Workers
from litrank.base.workspace import Workspace
from litrank.indexing.lucene.schema import DocumentWriter
from litrank.indexing.lucene.writing import writing_part
from litrank.ingesting.corpus.document import Document
from litrank.ingesting.corpus.keys import Numbers
from litrank.ingesting.corpus.merging import merge
from litrank.ingesting.corpus.plans import PLAN, Plan
from litrank.ingesting.corpus.records import CorpusReader

_PART_BYTES = 1_500_000_000
_LEAST_PART_BYTES = 20_000_000
_BATCH_BYTES = 500_000  # This much stays in the processor's cache from one step to the next.
_KEY_BYTES = 250  # So much of a line of the corpus is JSON's keys and signs, which cost little.
_SHARE_BEFORE_WRITING = 0.87  # In the rest of the time, Lucene writes its buffer out.


@dataclass(frozen=True)
class Part:
    workspace: Workspace
    path: Path
    plan: Path
    """It waits on disk, since the plan of all PubMed takes a gigabyte."""
    size: int
    cost: int
    files: Sequence[str]
    memory: int
    index_bytes: int
    """The size of the index that it will join, which is zero in a whole build."""

    def build(self, *, brief: bool) -> None:
        if self.path.exists():  # A cluster may run a task twice.
            return
        partial = partial_path(self.workspace.staging)
        try:
            with writing_part(partial, self.size, self.index_bytes, self.memory, brief) as writer:
                self._add_papers(writer)
            if not self.path.exists():
                partial.rename(self.path)
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    @without_garbage_collection()
    def _add_papers(self, writer: DocumentWriter) -> None:
        read, files = CorpusReader(self.workspace).read, self.files
        for batch in _divided(np.fromfile(self.plan, PLAN), max(1, self.size // _BATCH_BYTES)):
            records: dict[int, list[Document]] = {}
            places: list[str] = []
            for paper, file, row, _ in batch.tolist():
                if paper in records:
                    records[paper].append(read(files[file], row))
                    places[-1] += f" {files[file]} {row}"
                else:
                    records[paper] = [read(files[file], row)]
                    places.append(f"{paper} {files[file]} {row}")
            writer.add(list(starmap(merge, records.items())), list(records), places)
            advance(int(_costs(batch).sum() * _SHARE_BEFORE_WRITING))


def split_into_parts(
    workspace: Workspace, plan: Plan, files: Sequence[str], workers: Workers, index_bytes: int
) -> list[Part]:
    """Parts of equal size, as many for each worker, so that all finish together."""
    total = int(plan["size"].sum())
    rounds = -(-total // (workers.count * _PART_BYTES))
    count = min(workers.count * rounds, max(1, total // _LEAST_PART_BYTES))
    parts = []
    for piece in _divided(plan, count) if total else ():
        digest = hashlib.sha256(" ".join(files).encode())
        digest.update(piece.data)
        path = workspace.staging / digest.hexdigest()[:32]
        (stored := partial_path(workspace.staging)).write_bytes(piece.data)
        size, cost = int(piece["size"].sum()), int(_costs(piece).sum())
        parts.append(Part(workspace, path, stored, size, cost, files, workers.memory, index_bytes))
    return parts


def _costs(plan: Plan) -> Numbers:
    costs: Numbers = np.maximum(plan["size"] - _KEY_BYTES, _KEY_BYTES // 2)
    return costs


def _divided(plan: Plan, count: int) -> list[Plan]:
    """Up to so many pieces, of about equal text. The records of a paper stay together."""
    ends = np.cumsum(_costs(plan), dtype=np.int64)
    cuts = {0, len(plan)}
    for cut in ends.searchsorted(np.arange(1, count) * (int(ends[-1]) // count)):
        while 0 < cut < len(plan) and plan["paper"][cut] == plan["paper"][cut - 1]:
            cut += 1
        cuts.add(int(cut))
    return [plan[start:end] for start, end in pairwise(sorted(cuts))]
