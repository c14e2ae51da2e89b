"""The corpus files of formats 1 and 2, as records. No other code knows those formats."""

import re
import zipfile
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import Any

import msgspec
import numpy as np

from litrank.base.errors import DataError
from litrank.base.files import READ_ERRORS, open_input
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import ENDING, Kind, Manifest, Source, Stamp, corpus_names
from litrank.ingesting.corpus.columns import read_columns
from litrank.ingesting.corpus.document import Deletion, Document, ExportRecord, Skipped
from litrank.ingesting.corpus.keys import Numbers, hash64, pmcid_of
from litrank.ingesting.corpus.loose_files import (
    LooseFile,
    batch_source,
    file_paths,
    file_table,
    write_batch,
)
from litrank.ingesting.corpus.records import Record
from litrank.ingesting.corpus.writing import write_corpus_file
from litrank.ingesting.readers.corpus_columns import CorpusLayout

_NLM_ORIGIN = re.compile(r"pubmed[0-9]{2}n[0-9]{4}")
_EXPORTS = {".nbib": "PubMed's nbib", ".ris": "RIS", ".ciw": "Web of Science"}
"""Neither format noted which export a record came from."""


class _Source(msgspec.Struct):
    kind: Kind
    path: str
    size: int
    arrival: int
    layout: CorpusLayout | None = None
    origin: str = ""
    """Format 1: NLM's number, a path or a batch's number. A later source of it replaced this."""
    first_path: str = ""
    stamp: Stamp = ()


class _Copy(msgspec.Struct):
    path: str
    stamp: Stamp
    md5: str | None


class _Manifest(msgspec.Struct):
    name: str
    source: _Source
    md5: str | None
    documents: int
    skipped: list[Skipped]
    copies: list[_Copy] = []
    settled: bool = True
    outdated: bool = True


@dataclass(frozen=True)
class OldFile:
    workspace: Workspace
    manifest: _Manifest

    def __repr__(self) -> str:
        return repr(self.manifest)

    @property
    def corpus_file(self) -> Path:
        return self.workspace.corpus / f"{self.manifest.name}{ENDING}"

    @property
    def new_name(self) -> str:
        return f"{self.manifest.name.rpartition('.')[0]}.{hash64(self.manifest.name):016x}"

    def write_into(self, draft: Workspace) -> list[Manifest]:
        old, was = self.manifest, self.manifest.source
        state: dict[str, Any] = {
            "settled": old.settled,
            # Today's readers make more of an export, and of anything that format 1 holds.
            "outdated": old.outdated or was.kind == "own",
            "copies": {copy.path: copy.stamp for copy in old.copies},
            "earlier": [copy.md5 for copy in old.copies],
        }
        if was.kind == "articles":
            files = int(was.path.split()[0].replace(",", ""))
            source = batch_source(files, was.size, int(was.origin or was.arrival))
            return [write_batch(draft, self.new_name, source, self._loose_files(), **state)]
        origin = (
            f"{was.origin}.xml" if _NLM_ORIGIN.fullmatch(was.origin) else was.origin.rstrip("'")
        )
        source = Source(
            was.kind,
            was.first_path or origin,
            was.path,
            was.size,
            was.stamp,
            was.arrival,
            was.layout,
        )
        return [write_corpus_file(draft, self.new_name, source, old.md5, self._records(), **state)]

    def _records(self) -> Iterator[Record]:
        yield from self._documents()
        yield from self._deletions()
        yield from self.manifest.skipped

    def _documents(self) -> Iterator[Document]:
        source, count = self.manifest.source, 0
        export = _EXPORTS.get(Path(source.path.lower().removesuffix(".gz")).suffix, "")
        decode = msgspec.json.Decoder(ExportRecord if export else Document).decode
        try:
            with open_input(self.corpus_file) as lines:
                for line in lines:
                    count += 1
                    document = decode(line)
                    if isinstance(document, ExportRecord):
                        document.export = export
                    yield document
        except (*READ_ERRORS, ValueError, msgspec.DecodeError):
            raise _damaged(self.corpus_file, self.corpus_file) from None
        if count != self.manifest.documents:
            raise _damaged(self.corpus_file, self.corpus_file)

    def _deletions(self) -> Iterator[Deletion]:
        """Their rows come after those of the documents."""
        if self.manifest.source.origin:
            pmids, versions = self._array("key"), self._array("version")
            pmcids = np.zeros_like(pmids)
        else:
            pmids, pmcids, versions = read_columns(
                self.workspace, self.manifest.name, "pmid", "pmcid", "version"
            )
        rows = (column[self.manifest.documents :].tolist() for column in (pmids, pmcids, versions))
        for pmid, pmcid, version in zip(*rows, strict=True):
            yield Deletion(pmcid_of(pmcid) if pmcid else str(pmid), version)

    def _loose_files(self) -> Iterator[LooseFile]:
        skipped: dict[int, list[Skipped]] = {}
        for line in self.manifest.skipped:
            skipped.setdefault(hash64(line.name), []).append(line)
        if self.manifest.source.origin:
            # Format 1 kept only a hash of each path. With no fingerprint, a file is read again.
            table = [
                [key, 0, end, 0] for key, _, end in self._array("files").reshape(-1, 3).tolist()
            ]
            paths = [skipped[key][0].name if key in skipped else "" for key, *_ in table]
        else:
            table = file_table(self.workspace, self.manifest.name).tolist()
            paths = file_paths(self.workspace, self.manifest.name)
        documents, deletions, taken = self._documents(), self._deletions(), (0, 0)
        for path, (key, fingerprint, *ends) in zip(paths, table, strict=True):
            records: list[Record] = [
                *islice(documents, ends[0] - taken[0]),
                *islice(deletions, ends[1] - taken[1]),
            ]
            yield LooseFile(path, key, fingerprint, [*records, *skipped.get(key, [])])
            taken = (ends[0], ends[1])
        next(documents, None)  # Reaching the end checks that none is missing.

    def _array(self, name: str) -> Numbers:
        path = self.workspace.catalog / f"{self.manifest.name}.npz"
        try:
            with np.load(path) as table:
                return np.asarray(table[name])
        except (
            FileNotFoundError,
            zipfile.BadZipFile,
            RuntimeError,
            ValueError,
            EOFError,
            KeyError,
        ):
            raise _damaged(path, self.corpus_file) from None


def old_files(workspace: Workspace) -> list[OldFile]:
    manifests = []
    for name in sorted(corpus_names(workspace)):
        path = workspace.catalog / f"{name}.json"
        try:
            manifests.append(msgspec.json.decode(path.read_bytes(), type=_Manifest))
        except (FileNotFoundError, ValueError, msgspec.DecodeError):
            raise _damaged(path, workspace.corpus / f"{name}{ENDING}") from None
    manifests.sort(key=lambda old: old.source.arrival)
    latest = {old.source.origin or old.name: old for old in manifests}
    return [OldFile(workspace, old) for old in latest.values()]


def _damaged(path: Path, corpus_file: Path) -> DataError:
    return DataError(
        f"{path}: missing or damaged; move {corpus_file} out of the workspace and run "
        "`litrank index` on its input file"
    )
