"""Writing a corpus file, with its table of keys and its manifest."""

import hashlib
from array import array
from collections.abc import Callable, Iterable, Mapping
from typing import BinaryIO

import msgspec
import numpy as np
from isal.isal_zlib import compress, crc32

from litrank.base.files import GZIP, write_atomically
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import ENDING, Kind, Manifest, Source, write_manifest
from litrank.ingesting.corpus.columns import IDS, write_columns
from litrank.ingesting.corpus.document import Deletion, Document, Skipped, parse_doi
from litrank.ingesting.corpus.keys import (
    Numbers,
    doi_key,
    hash64,
    is_repeated,
    last_of_each,
    pmcid_key,
)
from litrank.ingesting.corpus.records import Record

_MEMBER_BYTES = 1 << 15
"""Reading one record decompresses this much."""
_HIGHEST_VERSION = 0x7FFF
_OPENING_CHARACTERS = 100
_COLUMNS = (*IDS, "version", "part", "size")
_OWN_COLUMNS = (*IDS, "size", "own_id", "title", "line")


def write_corpus_file(
    workspace: Workspace,
    name: str,
    source: Source,
    md5: str | None,
    records: Iterable[Record],
    *,
    more_columns: Callable[[], Mapping[str, Numbers]] = dict,
    settled: bool = False,
    outdated: bool = False,
) -> Manifest:
    """The corpus file is renamed into place last, so it never lacks its table or its manifest.

    `more_columns` is called once the records have been read.
    """
    with write_atomically(workspace.corpus / f"{name}{ENDING}") as stream:
        writer = _Writer(stream, source.kind)
        writer.write(records)
        columns = writer.columns()
        write_columns(workspace, name, {**columns, **more_columns()})
        manifest = Manifest(
            name,
            source,
            md5,
            documents=writer.documents,
            deletions=len(writer.deletions),
            skipped=writer.skipped,
            digest=writer.digest.hexdigest(),
            linked=bool(columns["pmcid"].any() or columns["doi"].any()),
            settled=settled,
            outdated=outdated,
        )
        write_manifest(workspace, manifest)
    return manifest


def title_hash(document: Document) -> int:
    """What a record is recognised by after an edit: its title, or else how its text starts."""
    opening = document.title or next(iter(document.abstract or document.body), "")
    return crc32(opening[:_OPENING_CHARACTERS].lower().encode())


def line_hash(document: Document) -> int:
    return crc32(msgspec.json.encode(document))


class _Writer:
    def __init__(self, stream: BinaryIO, kind: Kind) -> None:
        self.documents = 0
        self.deletions: list[Deletion] = []
        self.skipped: list[Skipped] = []
        self.digest = hashlib.blake2b(digest_size=16)
        self._stream = stream
        self._is_own = kind == "own"
        self._names = _OWN_COLUMNS if self._is_own else _COLUMNS
        self._rows = array("q")
        self._members = [(0, 0)]

    def write(self, records: Iterable[Record]) -> None:
        encode, add = msgspec.json.Encoder().encode, self._rows.extend
        row_of = _own_row if self._is_own else _row
        lines: list[bytes] = []
        size = 0
        for record in records:
            if isinstance(record, Document):
                lines.append(line := encode(record))
                add(row_of(record, line))
                size += len(line)
                if size >= _MEMBER_BYTES:
                    self._write_member(lines)
                    lines, size = [], 0
            elif isinstance(record, Deletion):
                self.deletions.append(record)
            else:
                name = record.name.encode(errors="backslashreplace").decode()
                self.skipped.append(Skipped(name, record.cause))
        self._write_member(lines)
        for deletion in self.deletions:  # Deletions apply last within a file.
            add(_deletion_row(deletion))
        self.digest.update(repr(self.deletions).encode())

    def columns(self) -> dict[str, Numbers]:
        table = np.frombuffer(self._rows, np.int64).reshape(-1, len(self._names))
        columns: dict[str, Numbers] = dict(zip(self._names, table.T, strict=True))
        if self._is_own:
            _blank_repeats(columns)
        columns["member_row"], columns["member_offset"] = np.array(self._members).T
        return columns

    def _write_member(self, lines: list[bytes]) -> None:
        member = compress(b"\n".join([*lines, b""]), 2, GZIP)
        self._stream.write(member)
        self.digest.update(member[-8:])  # A gzip member ends in its text's checksum and length.
        self.documents += len(lines)
        self._members.append((self.documents, self._stream.tell()))


def _row(document: Document, line: bytes) -> tuple[int, ...]:
    pmcid, doi = pmcid_key(document.pmcid), doi_key(document.doi)
    pmid = int(document.pmid or 0)
    private = hash64(document.id) if document.part or not (pmid or pmcid or doi) else 0
    version = min(document.version, _HIGHEST_VERSION)
    return pmid, pmcid, doi, private, version, document.part, len(line) + 1


def _own_row(document: Document, line: bytes) -> tuple[int, ...]:
    pmid, pmcid = int(document.pmid or 0), pmcid_key(document.pmcid)
    doi = doi_key(parse_doi(document.doi)) if document.doi else 0
    own_id, private = hash64(document.id), 0
    if not (pmid or pmcid or doi):
        # Two corpora may use one id for different records, so the year and the text count too.
        text = "".join(
            [(document.date or "")[:4], document.title, *document.abstract, *document.body]
        )
        private = own_id ^ crc32(text.encode())
    return pmid, pmcid, doi, private, len(line) + 1, own_id, title_hash(document), crc32(line)


def _deletion_row(deletion: Deletion) -> tuple[int, ...]:
    is_pmcid = deletion.id.startswith("PMC")
    pmid, pmcid = (0, pmcid_key(deletion.id)) if is_pmcid else (int(deletion.id), 0)
    return pmid, pmcid, 0, 0, min(deletion.version, _HIGHEST_VERSION), 0, 0


def _blank_repeats(columns: dict[str, Numbers]) -> None:
    """Of the rows that share an id, only the last keeps its keys. Another DOI is another paper."""
    ids = np.where(columns["pmid"] > 0, columns["pmid"], columns["own_id"] ^ columns["doi"])
    repeats = np.ones(len(ids), bool)
    repeats[last_of_each(ids)] = False
    for name in (*IDS, "title"):
        columns[name][repeats] = 0
    columns["title"][is_repeated(columns["title"])] = 0
