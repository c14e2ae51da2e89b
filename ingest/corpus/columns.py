"""The table beside each corpus file, with a row for each record and then for each deletion.

It is a zip archive of raw columns, so that each can be read alone and has its own checksum.
"""

import struct
import zipfile
from collections.abc import Iterator, Mapping
from typing import BinaryIO

import numpy as np
from isal.isal_zlib import crc32

from litrank.base.files import write_atomically
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import damaged
from litrank.ingesting.corpus.keys import Numbers

IDS = ("pmid", "pmcid", "doi", "private")
HINTS = ("title_and_year", "id_and_start", "id_and_end")
"""Keys that a user's record may share with another record of its paper."""

_ROW_COLUMNS = {
    "pmid": "<i8",
    "pmcid": "<i8",
    "doi": "<i8",
    # The key of a record that has none of those ids, of one abstract in a meeting's book, or of
    # a user's row with just this wording.
    "private": "<i8",
    "version": "<i2",
    "part": "<i4",
    "size": "<i4",  # Bytes of JSON. Zero marks a deletion.
    "title_and_year": "<i8",  # Zero unless the title is particular.
    # Only a user's corpus has the rest, which serve to recognise a row after an edit.
    "own_id": "<i8",
    "title": "<u4",
    "text": "<u4",
    "id_and_start": "<i8",
    "id_and_end": "<i8",
    "parts": "<i2",  # A bit for each part that the record has.
}
_OTHER_COLUMNS = {
    "rows": "<i8",  # Their number, which a column of zeros does not show.
    # Where each gzip member of the corpus file starts.
    "member_row": "<i8",
    "member_offset": "<i8",
    # Only a batch of loose files has these two.
    "files": "<i8",
    "paths": "u1",
}
TYPES = _ROW_COLUMNS | _OTHER_COLUMNS
_HEADER = struct.Struct("<4s10xI4xIHH")
_IN_EXTRA = 0xFFFFFFFF  # The size of a column of 2 GB or more ends its header.


def write_columns(workspace: Workspace, name: str, columns: Mapping[str, Numbers]) -> None:
    """A column that is not given, or holds only zeros, takes no room."""
    columns = {**columns, "rows": np.array([len(columns["size"])])}
    with (
        write_atomically(workspace.catalog / f"{name}.zip") as stream,
        zipfile.ZipFile(stream, "w") as archive,
    ):
        for column, dtype in TYPES.items():
            values = np.asarray(columns.get(column, ()), dtype)
            is_blank = column in _ROW_COLUMNS and not values.any()
            archive.writestr(zipfile.ZipInfo(column), b"" if is_blank else values.tobytes())


def read_columns(workspace: Workspace, name: str, *columns: str) -> list[Numbers]:
    path = workspace.catalog / f"{name}.zip"
    try:
        with path.open("rb", buffering=512) as stream:
            [rows], *table = _read(stream, ("rows", *columns))
    except (FileNotFoundError, KeyError, ValueError, struct.error):
        raise damaged(workspace, name, path) from None
    return [
        np.zeros(rows, values.dtype) if column in _ROW_COLUMNS and not len(values) else values
        for column, values in zip(columns, table, strict=True)
    ]


def _read(stream: BinaryIO, columns: tuple[str, ...]) -> Iterator[Numbers]:
    """An update reads every table, and zipfile would take five times as long over that."""
    members, start = {}, 0
    while not (header := stream.read(100)).startswith(b"PK\1\2"):
        signature, checksum, size, name, extra = _HEADER.unpack_from(header)
        if signature != b"PK\3\4":
            raise ValueError
        start += (end := _HEADER.size + name + extra)
        if size == _IN_EXTRA:
            size = int.from_bytes(header[end - 8 : end], "little")
        members[header[_HEADER.size :][:name].decode()] = start, size, checksum
        start = stream.seek(start + size)
    for column in columns:
        start, size, checksum = members[column]
        stream.seek(start)
        if crc32(data := stream.read(size)) != checksum:
            raise ValueError
        yield np.frombuffer(data, TYPES[column])
