"""Opening the published index: one Lucene commit, checked against damage."""

import errno
import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from pathlib import Path

import msgspec

from litrank.base.errors import DataError
from litrank.base.files import write_atomically
from litrank.base.workspace import Workspace
from litrank.indexing.lucene.jvm import Java, lucene, open_directory, open_reader, using_lucene
from litrank.indexing.lucene.packing import Lookup, MatchPacker, pack_column, pack_deleted
from litrank.indexing.lucene.segments import Segment, run_jobs, segments_of
from litrank.ingesting.corpus.leases import leasing
from litrank.ingesting.readers.corpus_columns import CorpusLayout

INPUTS_KEY = "litrank.inputs"


class Input(msgspec.Struct, frozen=True):
    """One corpus file of a commit."""

    file: str
    md5: str | None
    records: int
    corpus_file: str
    layout: CorpusLayout | None


class Commit:
    """What can be read from one commit. Threads may share it."""

    def __init__(self, index: Path, reader: Java) -> None:
        self.index = index
        self.reader = reader
        with using_lucene(index):
            inputs = reader.getSegmentInfos().getUserData().get(INPUTS_KEY)
            self.inputs = msgspec.json.decode(inputs, type=list[Input])
            self.segments = segments_of(reader)
            self.documents = int(reader.numDocs())
            self._packer = MatchPacker(reader)

    def matches(
        self, searches: Iterable[tuple[Segment, Lookup, Sequence[str]]], *, brief: bool
    ) -> Iterator[bytes]:
        """For each search, the packed sets of its texts."""
        pack = partial(self._packer.pack, brief=brief)
        jobs = (partial(pack, segment.context, *rest) for segment, *rest in searches)
        return run_jobs(self.index, jobs)

    def deleted(self, segments: Iterable[Segment]) -> Iterator[bytes]:
        """For each segment, the packed set of its deleted documents."""
        return run_jobs(self.index, (partial(pack_deleted, each.context) for each in segments))

    def column(self, field: str, segments: Iterable[Segment]) -> Iterator[bytes]:
        """For each segment, its documents' numbers from the field `order` or `lengths`."""
        jobs = (partial(pack_column, each.context, field) for each in segments)
        return run_jobs(self.index, jobs)

    def places(self, numbers: Iterable[int]) -> list[str]:
        with using_lucene(self.index):
            stored = self.reader.storedFields()
            return [stored.document(number).get("places") for number in numbers]


def is_published(workspace: Workspace) -> bool:
    return workspace.exists() and any(workspace.index.glob("segments_*"))


def documents_in(index: Path) -> int | None:
    """The size of an index of any format, if it can be read."""
    if index.is_dir():
        with (
            suppress(DataError),
            using_lucene(index),
            closing(open_reader(open_directory(index))) as reader,
        ):
            return int(reader.numDocs())
    return None


@contextmanager
def open_commit(workspace: Workspace) -> Iterator[Commit]:
    """The newest commit, which stays as it is whatever a builder publishes meanwhile."""
    require_index(workspace)
    while True:
        with ExitStack() as stack:
            commit = stack.enter_context(_newest(workspace))
            names = [source.corpus_file for source in commit.inputs]
            # A lease is missing when a builder has moved on, and is deleting this commit's files.
            if stack.enter_context(leasing(workspace, names)) or _is_newest(workspace, commit):
                yield commit
                return


def require_index(workspace: Workspace) -> None:
    if workspace.is_outdated():
        raise DataError(
            f"{workspace.root}: written by an earlier release; run `litrank index` once to "
            "bring it up to date, unless it is a snapshot that you keep for that release"
        )
    if not is_published(workspace):
        _require_rights(workspace)
        raise DataError(
            f"{workspace.root}: no index here; build one with `litrank index PATH`, "
            "or name another workspace with `workspace=`"
        )


def _require_rights(workspace: Workspace) -> None:
    """A file that may not be read is not damaged, and a rebuild is the wrong remedy for it."""
    for path in (workspace.index, *workspace.index.glob("[_s]*")):
        if path.exists() and not os.access(path, os.R_OK):
            raise DataError(f"{path}: you have no right to read it; ask its owner, or use chmod")


@contextmanager
def _newest(workspace: Workspace) -> Iterator[Commit]:
    with ExitStack() as stack:
        try:
            with using_lucene(workspace.index):
                directory = open_directory(workspace.index)
                reader = open_reader(directory)
                stack.callback(_close, workspace, reader)
                _verify(workspace, directory, reader.getSegmentInfos().files(True).toArray())
        except DataError as error:
            _require_rights(workspace)
            if os.strerror(errno.EMFILE) in str(error):
                raise DataError(
                    f"{workspace.index}: too many open files; raise the limit with `ulimit -n`"
                ) from None
            raise
        yield Commit(workspace.index, reader)


def _is_newest(workspace: Workspace, commit: Commit) -> bool:
    with using_lucene(workspace.index):
        return bool(commit.reader.isCurrent())


def _close(workspace: Workspace, reader: Java) -> None:
    with using_lucene(workspace.index):
        reader.close()


def _verify(workspace: Workspace, directory: Java, names: list[str]) -> None:
    """Check each file's checksum, once for as long as its size and time stay the same.

    Lucene alone would read a flipped bit in the postings as another document.
    """
    record = workspace.catalog / "verified.txt"
    known = set()
    with suppress(OSError):
        known = set(record.read_text("latin-1").splitlines())
    stamps = set()
    for name in names:
        with suppress(FileNotFoundError):  # Already open here, but a builder has moved on.
            status = (workspace.index / name).stat()
            stamp = f"{name} {status.st_size} {status.st_mtime_ns}"
            if stamp not in known:
                stream = directory.openInput(name, lucene("store.IOContext").READONCE)
                try:
                    lucene("codecs.CodecUtil").checksumEntireFile(stream)
                finally:
                    stream.close()
            stamps.add(stamp)
    if not stamps <= known:
        with suppress(OSError), write_atomically(record, durable=False) as output:
            output.write("\n".join(sorted(stamps)).encode())
