"""Corpus files: JSONL in small gzip members, so that zcat reads all and a query only one."""

import os
from bisect import bisect_right
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import partial
from io import BytesIO
from itertools import groupby
from operator import itemgetter
from typing import BinaryIO, NamedTuple

import msgspec
from isal import isal_zlib

from litrank.base.errors import DataError
from litrank.base.files import GZIP, INFLATE_ERROR
from litrank.base.workers import THREADS
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import ENDING, damaged, read_manifest
from litrank.ingesting.corpus.columns import read_columns
from litrank.ingesting.corpus.document import Deletion, Document, OwnRecord, Skipped
from litrank.ingesting.corpus.keys import Numbers

Record = Document | Deletion | Skipped
Place = tuple[str, int]
"""The name of a corpus file, and a row in it."""

_OPEN_MEMBERS = 64
_LEAST_ROWS_A_THREAD = 8
_ROOM = 40_000
"""Enough bytes for a usual member, so that its buffer need not grow while it is decompressed."""


class _File(NamedTuple):
    member_rows: Numbers
    member_offsets: Numbers
    decode: Callable[[bytes], Document]


class _Member(NamedTuple):
    first_row: int
    lines: list[bytes]


_DECODE = msgspec.json.Decoder(Document).decode
_DECODE_OWN = msgspec.json.Decoder(OwnRecord).decode
_NO_MEMBER = _Member(0, [])


def _decode_own(name: str, line: bytes) -> Document:
    record = _DECODE_OWN(line)
    record.file = name
    return record


class CorpusReader:
    """Documents by corpus file and row."""

    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._files: dict[str, _File] = {}
        self._recent: dict[str, _Member] = {}

    def read(self, name: str, row: int) -> Document:
        """Reading rows in order decompresses each member once."""
        first, lines = self._recent.get(name, _NO_MEMBER)
        if not 0 <= row - first < len(lines):
            if len(self._recent) > _OPEN_MEMBERS:
                self._recent.clear()
            with self._open(name) as stream:
                first, lines = self._recent[name] = self._read_member(name, stream, row)
        return self._files[name].decode(lines[row - first])

    def read_scattered(self, places: Iterable[Place]) -> dict[Place, Document]:
        """Rows from anywhere in the corpus. Threads may share this method.

        Nearly all of its time goes to decompressing, which runs on several cores.
        """
        ordered = sorted(set(places))
        count = min(THREADS, len(ordered) // _LEAST_ROWS_A_THREAD)
        if count < 2:
            return self._read_in_order(ordered)
        size = -(-len(ordered) // count)
        shares = [ordered[start : start + size] for start in range(0, len(ordered), size)]
        with ThreadPoolExecutor(count) as threads:
            parts = threads.map(self._read_in_order, shares)
            return {place: document for part in parts for place, document in part.items()}

    def _read_in_order(self, places: Iterable[Place]) -> dict[Place, Document]:
        documents = {}
        for name, in_file in groupby(places, itemgetter(0)):
            first, lines = _NO_MEMBER
            with self._open(name) as stream:
                for _, row in in_file:
                    if row - first >= len(lines):
                        first, lines = self._read_member(name, stream, row)
                    documents[name, row] = self._files[name].decode(lines[row - first])
        return documents

    def _read_member(self, name: str, stream: BinaryIO, row: int) -> _Member:
        if name not in self._files:
            rows, offsets = read_columns(self._workspace, name, "member_row", "member_offset")
            is_own = read_manifest(self._workspace, name).source.kind == "own"
            self._files[name] = _File(
                rows, offsets, partial(_decode_own, name) if is_own else _DECODE
            )
        rows, offsets, _ = self._files[name]
        member = bisect_right(rows.data, row) - 1
        start, end = offsets[member : member + 2].tolist()
        try:
            text = isal_zlib.decompress(os.pread(stream.fileno(), end - start, start), GZIP, _ROOM)
        except INFLATE_ERROR:
            raise damaged(self._workspace, name, self._workspace.corpus / (name + ENDING)) from None
        return _Member(int(rows[member]), BytesIO(text).readlines())  # Quicker than `split`.

    def _open(self, name: str) -> BinaryIO:
        # A build may move the file from the first folder to the second at any moment.
        for folder in (self._workspace.corpus, self._workspace.retired):
            with suppress(FileNotFoundError):
                return (folder / f"{name}{ENDING}").open("rb", buffering=0)
        raise DataError(
            f"{self._workspace.corpus / (name + ENDING)}: missing; put it back, "
            "or run `litrank index` to take its records out of the index"
        )
