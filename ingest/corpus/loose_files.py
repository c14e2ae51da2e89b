"""Loose PMC files, in batches, so that millions of them need no corpus file or task each.

A batch keeps the paths of its files, and four numbers for each: a hash of its path, a hash of its
size and time, and where its documents and its deletions end. A file that has changed goes into a
new batch, whose articles replace earlier copies of themselves and nothing else.
"""

import os
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any, NamedTuple

import msgspec
import numpy as np
from isal import isal_zlib

from litrank.base.checksums import md5_of
from litrank.base.errors import DataError
from litrank.base.files import partial_path
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import Manifest, Source, new_name
from litrank.ingesting.corpus.columns import IDS, read_columns
from litrank.ingesting.corpus.document import Deletion, Document, Skipped
from litrank.ingesting.corpus.keys import (
    Numbers,
    contains,
    distinct,
    hash64,
    joined,
    last_of_each,
    pmcid_of,
)
from litrank.ingesting.corpus.records import CorpusReader, Record
from litrank.ingesting.corpus.writing import write_corpus_file
from litrank.ingesting.readers.reading import BAD_INPUT, cause_of, kind_of, read_records

_BATCH_FILES = 5000
_FIRST_BATCH_BYTES, _BATCH_BYTES = 10_000_000, 100_000_000


class LooseFile(NamedTuple):
    path: str
    key: int
    fingerprint: int
    records: Sequence[Record]


class _Listed(msgspec.Struct, array_like=True):
    path: str
    fingerprint: int
    named: bool
    """The user named this very file, so it is not skipped if it is malformed."""


@dataclass
class Batch:
    listing: Path
    """Its files to read, listed on disk so that they cost no memory."""
    files: int = 0
    size: int = 0

    def add(self, path: Path, status: os.stat_result, named: bool) -> None:
        with self.listing.open("ab") as stream:
            stream.write(
                msgspec.json.encode(_Listed(str(path), _fingerprint(status), named)) + b"\n"
            )
        self.files += 1
        self.size += status.st_size

    def ingest(self, workspace: Workspace, arrival: int) -> list[Manifest | str]:
        """The manifest of its corpus file, and a line for each file that fails the run."""
        listed = msgspec.json.Decoder(_Listed).decode_lines(self.listing.read_bytes())
        by_path = {file.path: file for file in listed}
        source = batch_source(len(by_path), self.size, arrival)
        failures: list[str] = []

        def files() -> Iterator[LooseFile]:
            for path, file in sorted(by_path.items()):
                try:
                    records = [_named(record, path) for record in read_records(Path(path), source)]
                except BAD_INPUT as error:
                    if file.named or isinstance(error, PermissionError):
                        failures.append(f"{path}: {cause_of(error)}")
                        continue
                    records = [Skipped(path, cause_of(error))]
                yield LooseFile(path, hash64(path), file.fingerprint, records)

        name = new_name(workspace, source, md5_of(self.listing))
        return [write_batch(workspace, name, source, files()), *failures]


class Batcher:
    """Knows the loose files that the workspace holds, and deals others out to new batches."""

    def __init__(self, workspace: Workspace, held: Sequence[Manifest]) -> None:
        self.batches: list[Batch] = []
        self._workspace = workspace
        tables = [file_table(workspace, batch.name)[:, :2].copy() for batch in _batches(held)]
        keys, fingerprints = (joined(table[:, at] for table in tables) for at in (0, 1))
        latest = last_of_each(keys)
        self._keys, self._fingerprints = keys[latest], fingerprints[latest]

    def take_if_known(self, path: Path, status: os.stat_result, named: bool) -> bool:
        """Whether a batch has a file of this path. It is read again if it has changed."""
        if not len(self._keys):
            return False
        key = hash64(str(path))
        at = self._keys.searchsorted(key)
        if at == len(self._keys) or self._keys[at] != key:
            return False
        if self._fingerprints[at] != _fingerprint(status):
            with suppress(DataError):  # The batch will say what is wrong with it.
                if kind_of(path) == "pubmed":  # The name has been used again, for other XML.
                    return False
            self.take(path, status, named)
        return True

    def take(self, path: Path, status: os.stat_result, named: bool) -> None:
        last = self.batches[-1] if self.batches else None
        # The first batches are small, so that few files keep many workers busy to the end.
        most = min(_FIRST_BATCH_BYTES * (1 + len(self.batches) // 8), _BATCH_BYTES)
        if not last or last.files >= _BATCH_FILES or last.size >= most:
            self.batches.append(last := Batch(partial_path(self._workspace.staging)))
        last.add(path, status, named)


def batch_source(files: int, size: int, arrival: int) -> Source:
    return Source(
        "articles", f"articles.{arrival:06}", f"{files:,} loose PMC files", size, (), arrival
    )


def write_batch(
    workspace: Workspace,
    name: str,
    source: Source,
    files: Iterable[LooseFile],
    **state: Any,
) -> Manifest:
    paths: list[str] = []
    table: list[int] = []

    def records() -> Iterator[Record]:
        documents = deletions = 0
        for file in files:
            yield from file.records
            documents += sum(isinstance(record, Document) for record in file.records)
            deletions += sum(isinstance(record, Deletion) for record in file.records)
            paths.append(file.path)
            table.extend((file.key, file.fingerprint, documents, deletions))

    def columns() -> dict[str, Numbers]:
        packed = isal_zlib.compress(msgspec.json.encode(paths))
        return {"files": np.array(table, np.int64), "paths": np.frombuffer(packed, np.uint8)}

    return write_corpus_file(
        workspace, name, source, None, records(), more_columns=columns, **state
    )


def file_table(workspace: Workspace, name: str) -> Numbers:
    return read_columns(workspace, name, "files")[0].reshape(-1, 4)


def file_paths(workspace: Workspace, name: str) -> list[str]:
    [packed] = read_columns(workspace, name, "paths")
    return msgspec.json.decode(isal_zlib.decompress(packed.tobytes()), type=list[str])


def without_files(workspace: Workspace, batch: Manifest, leaving: set[int]) -> None:
    """Write a batch again without the files that have these keys, if any others are left."""
    table, paths = file_table(workspace, batch.name), file_paths(workspace, batch.name)
    staying = [at for at, key in enumerate(table[:, 0].tolist()) if key not in leaving]
    if not staying:
        return
    reader = CorpusReader(workspace)
    pmcids, versions = (
        column[batch.documents :].tolist()
        for column in read_columns(workspace, batch.name, "pmcid", "version")
    )

    def files() -> Iterator[LooseFile]:
        for at in staying:
            first_row, first_deletion = table[at - 1, 2:].tolist() if at else (0, 0)
            key, fingerprint, rows_end, deletions_end = table[at].tolist()
            records: list[Record] = [reader.read(batch.name, n) for n in range(first_row, rows_end)]
            for n in range(first_deletion, deletions_end):
                records.append(Deletion(pmcid_of(pmcids[n]), versions[n]))
            records += [line for line in batch.skipped if line.name == paths[at]]
            yield LooseFile(paths[at], key, fingerprint, records)

    source = batch_source(len(staying), batch.source.size, batch.source.arrival)
    name = new_name(workspace, source, batch.name, staying)
    write_batch(workspace, name, source, files(), settled=True, outdated=batch.outdated)


def reread_batches(
    workspace: Workspace, held: Sequence[Manifest], new: Sequence[Manifest]
) -> list[Manifest]:
    """The batches whose files have all been read again, with none of their articles missing."""
    if not new:
        return []
    paths = distinct(*(file_table(workspace, batch.name)[:, 0] for batch in new))
    reread = [
        batch
        for batch in _batches(held)
        if contains(paths, file_table(workspace, batch.name)[:, 0]).all()
    ]
    ids = distinct(*(_ids(workspace, batch) for batch in new if reread))
    return [batch for batch in reread if contains(ids, _ids(workspace, batch)).all()]


def still_skipped(workspace: Workspace, held: Sequence[Manifest]) -> list[Skipped]:
    """The malformed articles of all inputs, but for loose files that were read again later."""
    skipped: dict[int, list[Skipped]] = {}
    for batch in _batches(held):
        if skipped:
            keys = file_table(workspace, batch.name)[:, 0]
            for key in skipped.keys() & keys.tolist():
                del skipped[key]
        for line in batch.skipped:
            skipped.setdefault(hash64(line.name), []).append(line)
    others = [line for file in held if file.source.kind != "articles" for line in file.skipped]
    return others + [line for lines in skipped.values() for line in lines]


def _named(record: Record, path: str) -> Record:
    """A skipped article is listed under its file's path alone, by which it is found again."""
    if isinstance(record, Skipped):
        return Skipped(path, f"{record.name.removeprefix(path)}: {record.cause}".lstrip(":, "))
    return record


def _batches(held: Sequence[Manifest]) -> list[Manifest]:
    batches = (manifest for manifest in held if manifest.source.kind == "articles")
    return sorted(batches, key=Manifest.precedence)


def _ids(workspace: Workspace, batch: Manifest) -> Numbers:
    return distinct(*read_columns(workspace, batch.name, *IDS))


def _fingerprint(status: os.stat_result) -> int:
    return hash64(f"{status.st_size} {status.st_mtime_ns}")
