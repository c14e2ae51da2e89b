"""Writing to Lucene: a part of the index, and the commit that publishes parts."""

from collections.abc import Iterator, Sequence
from contextlib import closing, contextmanager
from pathlib import Path

import msgspec
import numpy as np

from litrank.base.errors import DataError
from litrank.base.files import link_or_copy
from litrank.indexing.lucene.commits import INPUTS_KEY, Input
from litrank.indexing.lucene.jvm import (
    Java,
    java,
    lucene,
    open_directory,
    open_reader,
    start,
    using_lucene,
)
from litrank.indexing.lucene.schema import DocumentWriter
from litrank.indexing.lucene.segments import segments_of
from litrank.indexing.word_filter import ENDING as FILTER
from litrank.indexing.word_filter import FilterWriter, merge_filters
from litrank.ingesting.corpus.keys import Numbers
from litrank.terms.text.tokens import MAX_TOKEN_BYTES

RESUME = "finished work is kept, so mend that and run the same command again"

_MOST_BUFFER = 1 << 30
_REMOVALS_AT_ONCE = 100_000
_LARGEST_MERGE = 256 << 20
# Every worker compiles Lucene for itself. This takes a quarter less time, and the code is as quick.
_LESS_COMPILING = [
    *("-XX:FreqInlineSize=120", "-XX:InlineSmallCode=1000"),
    *("-XX:LoopOptsCount=5", "-XX:LoopUnrollLimit=0"),
]


@contextmanager
def writing_part(
    path: Path, text_bytes: int, index_bytes: int, memory: int, brief: bool
) -> Iterator[DocumentWriter]:
    """`brief` says that the process ends too soon for Java's best compiler to pay off."""
    heap = min(memory * 2 // 3, 4 << 30)
    compiler = ["-XX:TieredStopAtLevel=1"] if brief else _LESS_COMPILING
    # Indexing reaches all over a large heap, where huge pages save a fifth of the time.
    start(f"-Xmx{heap >> 20}m", "-XX:+UseTransparentHugePages", *compiler)
    with using_lucene(path.parent, RESUME):
        config = lucene("index.IndexWriterConfig")(
            lucene("analysis.core.WhitespaceAnalyzer")(MAX_TOKEN_BYTES + 1)
        )
        # One large buffer gives one large segment, with no merging to pay for.
        config.setRAMBufferSizeMB(min(_MOST_BUFFER, memory // 3) / (1 << 20))
        config.setMergePolicy(lucene("index.NoMergePolicy").INSTANCE)
        config.setUseCompoundFile(False)
        writer = lucene("index.IndexWriter")(open_directory(path), config)
        try:
            # A segment is merged only until it has half the largest size.
            words = FilterWriter(text_bytes, merged_bytes=min(index_bytes, _LARGEST_MERGE // 2))
            yield (documents := DocumentWriter(writer, words))
            writer.commit()
            words.write(path, _segment_ids(path))
            if writer.getDocStats().numDocs != documents.added:
                raise DataError(f"{path}: Lucene did not keep all documents; {RESUME}")
        finally:
            writer.rollback()


def prepare_to_publish(index: Path) -> None:
    with using_lucene(index, RESUME):
        lucene("index.IndexWriter")


def publish_whole(index: Path, parts: Sequence[Path], inputs: Sequence[Input]) -> None:
    """Make the parts the whole index, in one commit.

    Lucene would copy them, in one thread. Here their files only get new names, by hard links.
    """
    with using_lucene(index, RESUME):
        directory, listing = open_directory(index), lucene("index.SegmentInfos")
        for path in index.glob("pending_segments_*"):  # A run that was killed may have left it.
            path.unlink()
        if any(index.glob("segments_*")):
            (segments := listing.readLatestCommit(directory)).clear()
        else:
            segments = listing(lucene("util.Version").LATEST.major)
        for part in parts:
            for staged in listing.readLatestCommit(open_directory(part)).asList().toArray():
                old, name = staged.info, f"_{np.base_repr(segments.counter, 36).lower()}"
                segments.counter += 1
                for file in old.files().toArray():
                    _link(part / file, index / file.replace(old.name, name, 1))
                info = (old.getCodec().segmentInfoFormat()).read(
                    directory, name, old.getId(), lucene("store.IOContext").READONCE
                )
                info.setCodec(old.getCodec())
                directory.sync(info.files())
                segments.add(
                    lucene("index.SegmentCommitInfo")(info, 0, 0, -1, -1, -1, staged.getId())
                )
        _link_filters(index, parts)
        segments.setUserData(_commit_data(inputs), True)
        segments.commit(directory)
        # A writer deletes the files of earlier commits as it opens.
        lucene("index.IndexWriter")(directory, lucene("index.IndexWriterConfig")()).rollback()


def publish_changes(
    index: Path, parts: Sequence[Path], remove: Numbers, inputs: Sequence[Input], memory: int
) -> None:
    """Take some papers out and add the parts, in one commit."""
    with using_lucene(index, RESUME):
        before = _segment_ids(index).union(*map(_segment_ids, parts))
        writer = lucene("index.IndexWriter")(open_directory(index), _config(memory))
        try:
            for first in range(0, len(remove), _REMOVALS_AT_ONCE):
                writer.deleteDocuments(
                    lucene("document.LongPoint").newSetQuery(
                        "paper",
                        *remove[first : first + _REMOVALS_AT_ONCE].tolist(),
                        signature="(Ljava/lang/String;[J)Lorg/apache/lucene/search/Query;",
                    )
                )
            if parts:
                writer.addIndexes(*map(open_directory, parts))
            _link_filters(index, parts)
            writer.maybeMerge()
            writer.setLiveCommitData(_commit_data(inputs).entrySet())
            writer.commit()
        finally:
            writer.rollback()
        after = _segment_ids(index)
    merge_filters(index, before - after, after - before)


def _segment_ids(folder: Path) -> set[str]:
    with closing(open_reader(open_directory(folder))) as reader:
        return {segment.id for segment in segments_of(reader)}


def _link_filters(index: Path, parts: Sequence[Path]) -> None:
    for path in (path for part in parts for path in part.glob(f"*{FILTER}")):
        _link(path, index / path.name)


def _link(path: Path, twin: Path) -> None:
    twin.unlink(missing_ok=True)
    link_or_copy(path, twin)


def _commit_data(inputs: Sequence[Input]) -> Java:
    data = java("java.util.HashMap")()
    data.put(INPUTS_KEY, msgspec.json.encode(inputs).decode())
    return data


def _config(memory: int) -> Java:
    # Lucene leaves alone the segments that are over half this limit. A worker's full buffer gives
    # one of about a fifth of its memory, so those of a bulk build are never merged again.
    limit = min(_LARGEST_MERGE, memory * 3 // 10)
    policy = lucene("index.TieredMergePolicy")()
    policy.setMaxMergedSegmentMB(limit / (1 << 20))
    policy.setSegmentsPerTier(2.0)
    policy.setNoCFSRatio(0.0)
    config = lucene("index.IndexWriterConfig")()
    config.setMergePolicy(policy)
    config.setMergeScheduler(lucene("index.SerialMergeScheduler")())
    return config
