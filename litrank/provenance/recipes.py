"""What it takes to ask a question again: its arguments, and the content of its lists."""

from dataclasses import replace
from typing import Any

import msgspec
from isal import isal_zlib

from litrank.base.errors import DataError, notice
from litrank.base.files import GZIP, INFLATE_ERROR, MAX_RECORD_BYTES
from litrank.base.stored_list import StoredList
from litrank.ranking.experiments import Config
from litrank.terms.files.entries import TermList

_MOST_BYTES = 2 * MAX_RECORD_BYTES
DAMAGED = "this provenance file is damaged; get it again from whoever made the result"


class Recipe(msgspec.Struct, frozen=True, omit_defaults=True):
    command: str
    arguments: dict[str, Any] = {}
    """All but those that can name a file."""
    lists: dict[str, StoredList | list[StoredList]] = {}
    """By option."""
    experiments: "list[ExperimentRecipe]" = []

    def as_json(self) -> Any:
        return msgspec.to_builtins(self)


class ExperimentRecipe(msgspec.Struct, frozen=True):
    name: str
    config: Config
    ranking: Recipe


def compressed(data: bytes) -> bytes:
    return isal_zlib.compress(data, 1, GZIP)


def packed(names: TermList, notices: list[str]) -> bytes:
    """A list's entries, and what reading them said. A table's other columns may be private."""
    blank: dict[str, list[object]] = {name: [] for name in names.columns}
    return compressed(msgspec.msgpack.encode((replace(names, columns=blank), notices)))


def unpacked(held: StoredList) -> TermList:
    try:
        names, notices = msgspec.msgpack.decode(inflated(held), type=tuple[TermList, list[str]])
    except (msgspec.DecodeError, RecursionError):
        raise DataError(DAMAGED) from None
    rows, width = range(len(names.entries)), len(names.columns)
    if not rows or any(len(cells) != width for cells in held.cells.values()):
        raise DataError(DAMAGED)
    columns = {
        name: values or [held.cells[row][at] if row in held.cells else None for row in rows]
        for at, (name, values) in enumerate(names.columns.items())
    }
    if any(len(values) != len(rows) for values in columns.values()):
        raise DataError(DAMAGED)
    for text in notices:
        notice(text)
    return replace(names, columns=columns)


def inflated(held: StoredList) -> bytes:
    inflater = isal_zlib.decompressobj(GZIP)
    try:
        content: bytes = inflater.decompress(held.data or b"", _MOST_BYTES)
    except INFLATE_ERROR:
        raise DataError(DAMAGED) from None
    if not inflater.eof:
        raise DataError(DAMAGED)
    return content
