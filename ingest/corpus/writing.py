"""Writing a corpus file, with its table of keys and its manifest."""

import hashlib
from array import array
from collections.abc import Callable, Iterable, Mapping
from functools import cache
from typing import Any, BinaryIO

import msgspec
import numpy as np
from isal.isal_zlib import compress, crc32

from litrank.base.files import GZIP, write_atomically
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import ENDING, Kind, Manifest, Source, write_manifest
from litrank.ingesting.corpus.columns import HINTS, IDS, write_columns
from litrank.ingesting.corpus.document import Deletion, Document, Skipped, parse_doi
from litrank.ingesting.corpus.keys import (
    Numbers,
    doi_key,
    first_given,
    hash64,
    is_repeated,
    last_of_each,
    pmcid_key,
)
from litrank.ingesting.corpus.records import Record
from litrank.ingesting.corpus.titles import PARTICULAR_LETTERS, letters

_MEMBER_BYTES = 1 << 15
"""Reading one record decompresses this much."""
_END = 30
_HIGHEST_VERSION = 0x7FFF
_COLUMNS = (*IDS, "version", "part", "title_and_year", "size")
OWN_KEYS = (*IDS, "title_and_year", "own_id", "title", "text", *HINTS[1:], "parts")


def write_corpus_file(
    workspace: Workspace,
    name: str,
    source: Source,
    md5: str | None,
    records: Iterable[Record],
    *,
    more_columns: Callable[[], Mapping[str, Numbers]] = dict,
    **state: Any,
) -> Manifest:
    """The corpus file is renamed into place last, so it never lacks its table or its manifest.

    `more_columns` is called once the records have been read. `state` goes into the manifest.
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
            **state,
        )
        write_manifest(workspace, manifest)
    return manifest


class _Writer:
    def __init__(self, stream: BinaryIO, kind: Kind) -> None:
        self.documents = 0
        self.deletions: list[Deletion] = []
        self.skipped: list[Skipped] = []
        self.digest = hashlib.blake2b(digest_size=16)
        self._stream = stream
        self._is_own = kind == "own"
        self._names = (*OWN_KEYS, "size") if self._is_own else _COLUMNS
        self._rows = array("q")
        self._members = [(0, 0)]

    def write(self, records: Iterable[Record]) -> None:
        encode, add = msgspec.json.Encoder().encode, self._rows.extend
        row_of = own_keys if self._is_own else _keys
        lines: list[bytes] = []
        size = 0
        for record in records:
            if isinstance(record, Document):
                lines.append(line := encode(record))
                add((*row_of(record), len(line) + 1))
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


def _keys(document: Document) -> tuple[int, ...]:
    pmcid, doi = pmcid_key(document.pmcid), doi_key(document.doi)
    pmid = int(document.pmid or 0)
    private = hash64(document.id) if document.part or not (pmid or pmcid or doi) else 0
    version = min(document.version, _HIGHEST_VERSION)
    title_and_year = _title_and_year(letters(document.title), document.date)
    return pmid, pmcid, doi, private, version, document.part, title_and_year


def own_keys(document: Document) -> tuple[int, ...]:
    pmid, pmcid = int(document.pmid or 0), pmcid_key(document.pmcid)
    doi = doi_key(parse_doi(document.doi)) if document.doi else 0
    own_id, text = hash64(document.id), "".join([*document.abstract, *document.body])
    title = letters(document.title)
    title_hash, text_hash = crc32(title), crc32(text.encode())
    # Two corpora may use one id for different records, so the year and the wording count too.
    private = own_id ^ crc32(title + (document.date or "")[:4].encode(), text_hash)
    # A typo is seldom mended at both ends of a row.
    start, end = (document.title or text)[:_END], (text or document.title)[-_END:]
    ends = own_id ^ crc32(start.encode()), own_id ^ crc32(end.encode())
    has = (pmid, pmcid, doi, title, text, document.date, document.keywords, document.mesh)
    return (
        *(pmid, pmcid, doi, private, _title_and_year(title, document.date)),
        *(own_id, title_hash, text_hash, *ends, _bits(tuple(map(bool, has)))),
    )


def _title_and_year(title: bytes, date: str | None) -> int:
    return int(date[:4]) << 48 | crc32(title) if date and len(title) >= PARTICULAR_LETTERS else 0


@cache
def _bits(flags: tuple[bool, ...]) -> int:
    return sum(flag << place for place, flag in enumerate(flags))


def _deletion_row(deletion: Deletion) -> tuple[int, ...]:
    is_pmcid = deletion.id.startswith("PMC")
    pmid, pmcid = (0, pmcid_key(deletion.id)) if is_pmcid else (int(deletion.id), 0)
    return pmid, pmcid, 0, 0, min(deletion.version, _HIGHEST_VERSION), 0, 0, 0


def _blank_repeats(columns: dict[str, Numbers]) -> None:
    """Of the rows that share an id only the last counts, unless they are texts of a known paper."""
    is_public = first_given(*(columns[name] for name in ("pmid", "pmcid", "doi"))) != 0
    ids = np.where(
        is_public, columns["private"] ^ columns["doi"] ^ columns["pmcid"], columns["own_id"]
    )
    repeats = np.ones(len(ids), bool)
    repeats[last_of_each(ids)] = False
    for name in OWN_KEYS:
        columns[name][repeats] = 0
    for name in ("id_and_start", "id_and_end"):  # A form's stock phrase tells no row from another.
        columns[name][is_repeated(columns[name] ^ columns["own_id"])] = 0
