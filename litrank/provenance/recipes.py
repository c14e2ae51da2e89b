"""What it takes to ask a question again: its arguments, and the content of its lists."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any

import msgspec
from isal import isal_zlib

from litrank.base.errors import DataError, collecting_notices, notice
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
    lists: dict[str, StoredList] = {}
    """By option."""
    experiments: "list[ExperimentRecipe]" = []

    def as_json(self) -> Any:
        return msgspec.to_builtins(self)


class ExperimentRecipe(msgspec.Struct, frozen=True):
    name: str
    config: Config
    ranking: Recipe


def recipe_of(
    command: str, arguments: Mapping[str, Any], lists: Mapping[str, StoredList]
) -> Recipe:
    plain = {name: value for name, value in arguments.items() if name not in lists}
    return Recipe(
        command, {name: plain[name] for name in sorted(plain)}, dict(sorted(lists.items()))
    )


def compressed(data: bytes) -> bytes:
    return isal_zlib.compress(data, 1, GZIP)


def read_and_pack(
    source: Any, read: Callable[[Any], TermList], *, is_vocabulary: bool
) -> tuple[TermList, bytes | None]:
    """A list, and its data for a `StoredList`: its entries, and what reading them said."""
    if isinstance(source, StoredList):
        return _unpacked(source), source.data
    with collecting_notices(quiet=True) as notices:
        names = read(source)
    if isinstance(source, Path):  # Results are published, and their folders are private.
        notices = [text.replace(str(source), source.name) for text in notices]
        names = replace(names, name=source.name)
    for text in notices:
        notice(text)
    return names, None if is_vocabulary else compressed(msgspec.msgpack.encode((names, notices)))


def _unpacked(held: StoredList) -> TermList:
    try:
        names, notices = msgspec.msgpack.decode(_content(held), type=tuple[TermList, list[str]])
    except (msgspec.DecodeError, RecursionError):
        raise DataError(DAMAGED) from None
    sizes = {len(names.entries), *map(len, names.columns.values())}
    if len(sizes) > 1 or not names.entries:
        raise DataError(DAMAGED)
    for text in notices:
        notice(text)
    return names


@contextmanager
def as_file(source: Path | StoredList) -> Iterator[Path]:
    """For a reader that needs a file. What is held gets a temporary one."""
    if isinstance(source, Path):
        yield source
        return
    with NamedTemporaryFile(prefix="litrank-") as file:
        file.write(_content(source))
        file.flush()
        yield Path(file.name)


def _content(held: StoredList) -> bytes:
    inflater = isal_zlib.decompressobj(GZIP)
    try:
        content: bytes = inflater.decompress(held.data or b"", _MOST_BYTES)
    except INFLATE_ERROR:
        raise DataError(DAMAGED) from None
    if not inflater.eof:
        raise DataError(DAMAGED)
    return content
