"""Parts: small Lucene indexes that workers build side by side, and that a rerun does not repeat."""

import hashlib
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise, starmap
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from litrank.base.errors import DataError
from litrank.base.files import partial_path
from litrank.base.garbage import without_garbage_collection
from litrank.base.workspace import Workspace
from litrank.indexing.lucene import jvm as java
from litrank.indexing.lucene.jvm import lucene, open_directory, open_reader, using_lucene
from litrank.indexing.lucene.schema import DocumentWriter
from litrank.indexing.lucene.segments import segments_of
from litrank.indexing.word_filter import FilterWriter
from litrank.ingesting.corpus.document import Document
from litrank.ingesting.corpus.records import CorpusReader
from litrank.ingesting.corpus.resolve import merge
from litrank.terms.text.tokens import MAX_TOKEN_BYTES

RESUME = "finished work is kept, so mend that and run the same command again"
TICK_RECORDS = 500

_PART_BYTES = 1_500_000_000
_LEAST_PART_BYTES = 20_000_000
_BATCH_BYTES = 500_000  # This much stays in the processor's cache from one step to the next.
_KEY_BYTES = 250  # So much of a line of the corpus is JSON's keys and signs, which cost little.
_MOST_BUFFER = 1 << 30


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
        """`brief` says that the process ends too soon for Java's best compiler to pay off."""
        if self.path.exists():  # A cluster may run a task twice.
            return
        buffer = min(_MOST_BUFFER, self.memory // 3)
        heap = min(self.memory * 2 // 3, 4 << 30)
        compiler = ["-XX:TieredStopAtLevel=1"] if brief else []
        # Indexing reaches all over a large heap, where huge pages save a fifth of the time.
        java.start(f"-Xmx{heap >> 20}m", "-XX:+UseTransparentHugePages", *compiler)
        partial = partial_path(self.workspace.staging)
        try:
            with using_lucene(self.workspace.staging, RESUME):
                self._write(partial, buffer)
            if not self.path.exists():
                partial.rename(self.path)
        finally:
            shutil.rmtree(partial, ignore_errors=True)

    def _write(self, path: Path, buffer: int) -> None:
        config = lucene("index.IndexWriterConfig")(
            lucene("analysis.core.WhitespaceAnalyzer")(MAX_TOKEN_BYTES + 1)
        )
        # One large buffer gives one large segment, with no merging to pay for.
        config.setRAMBufferSizeMB(buffer / (1 << 20))
        config.setMergePolicy(lucene("index.NoMergePolicy").INSTANCE)
        config.setUseCompoundFile(False)
        writer = lucene("index.IndexWriter")(open_directory(path), config)
        try:
            words = FilterWriter(int(self.plan["size"].sum()))
            with without_garbage_collection():
                papers = self._add_papers(DocumentWriter(writer, words))
            writer.commit()
            reader = open_reader(open_directory(path))
            words.write(path, [segment.id for segment in segments_of(reader)])
            reader.close()
            if writer.getDocStats().numDocs != papers:
                raise DataError(f"{path}: Lucene did not keep all {papers:,} documents; {RESUME}")
        finally:
            writer.rollback()

    def _add_papers(self, writer: DocumentWriter) -> int:
        read, files = CorpusReader(self.workspace).read, self.files
        batches = max(1, int(self.plan["size"].sum()) // _BATCH_BYTES)
        added = 0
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
                added += len(documents)
                ticks.write(b"." * (added // TICK_RECORDS - ticks.tell()))
        return added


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
