"""Finding the file of a list, and reading it once."""

import hashlib
import os
import pickle
from collections.abc import Iterator, Sized
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any, Self

from litrank.base.errors import DataError, LitrankError, abridged, collecting_notices, notice
from litrank.base.files import MAX_RECORD_BYTES
from litrank.base.options import TermSource
from litrank.base.stored_list import StoredList
from litrank.base.tables import naming, open_bytes
from litrank.ingesting.download.addresses import VOCABULARIES

_BACKUPS = (".bak", ".old", ".orig", ".swp", ".tmp", "~")
_MOST_BYTES = 2_000_000_000
"""MeSH's supplement, unpacked, is the largest file that is read."""
_LARGE_FILE_BYTES, _LARGE_LIST = 50_000, 5_000


@dataclass(frozen=True)
class Content:
    """A list as it was at one moment, so that what is parsed is what has the checksum."""

    source: Any
    """A path, the terms themselves, or a `StoredList`."""
    data: bytes | None = None
    md5: str | None = None
    is_vocabulary: bool = False
    """Whether it lies among the workspace's vocabularies."""

    @classmethod
    def of(cls, path: Path, data: bytes, *, is_vocabulary: bool = False) -> Self:
        return cls(path, data, _md5(data), is_vocabulary)

    @property
    def file(self) -> str | None:
        """The name to show. Results are published, and their folders are private."""
        if isinstance(self.source, StoredList):
            return self.source.file
        return self.source.name if isinstance(self.source, Path) else None

    @property
    def is_large(self) -> bool:
        if self.data is None:
            return isinstance(self.source, Sized) and len(self.source) > _LARGE_LIST
        return len(self.data) > _LARGE_FILE_BYTES

    @property
    def identity(self) -> object:
        """All that reading it depends on. Its name is part of its notices."""
        md5 = self.md5
        if self.data is None:
            with suppress(pickle.PicklingError, TypeError, AttributeError):  # The reader says why.
                md5 = _md5(pickle.dumps(self.source))
        return md5, self.file, self.is_vocabulary

    @contextmanager
    def readable(self) -> Iterator[Any]:
        """What a reader takes. Its messages name the file, and not the copy."""
        if self.data is None:
            yield self.source
            return
        is_piped = str(self.source) == "-"
        with TemporaryDirectory(prefix="litrank-") as folder:
            copy = Path(folder, "list" if is_piped else self.source.name)
            copy.write_bytes(self.data)
            try:
                with collecting_notices(quiet=True) as notices:
                    yield copy
            except LitrankError as error:
                name = "standard input" if is_piped else str(self.source)
                raise type(error)(str(error).replace(str(copy), name)) from None
        for text in notices:
            notice(text.replace(str(copy), "standard input" if is_piped else copy.name))


class ListFiles:
    def __init__(self, vocabularies: Path) -> None:
        self._folder = vocabularies
        self._read: dict[Path, tuple[object, Content]] = {}

    def vocabularies(self) -> dict[str, list[Path]]:
        """The workspace's files, by their names up to the first dot."""
        found: dict[str, list[Path]] = {}
        for path in sorted(self._folder.glob("[!.]*")):
            if path.is_file() and not path.name.lower().endswith(_BACKUPS):
                found.setdefault(path.name.partition(".")[0], []).append(path)
        return found

    def vocabulary(self, name: str) -> Path | None:
        paths = self.vocabularies().get(name, [])
        if len(paths) > 1:
            files = abridged(path.name for path in paths)
            raise DataError(f"{self._folder}: {files} could each be {name}; keep one of them there")
        return paths[0] if paths else None

    def content(self, source: TermSource | StoredList) -> Content:
        """A file of that name here comes before a vocabulary of the workspace."""
        if isinstance(source, StoredList):
            return Content(source, md5=source.md5)
        if not isinstance(source, str | os.PathLike):
            return Content(source)
        path = Path(source).expanduser()
        if isinstance(source, str) and source != "-" and (path.is_dir() or not path.exists()):
            if source in VOCABULARIES and not self.vocabulary(source):
                raise DataError(
                    f"{source}: neither a file nor a vocabulary in {self._folder}; "
                    f"get it with `litrank download {source}`, or copy it there"
                )
            path = self.vocabulary(source) or path
        if path.parent != self._folder or not path.is_file():
            return _content(path, is_vocabulary=False)
        # Every question needs these. A small file may change twice within the clock's step.
        status = path.stat()
        stamp = status.st_ino, status.st_size, status.st_ctime_ns
        known, content = self._read.get(path, (None, None))
        if content is None or known != stamp or not content.is_large:
            self._read[path] = stamp, (content := _content(path, is_vocabulary=True))
        return content


def _content(path: Path, *, is_vocabulary: bool) -> Content:
    with (
        naming("standard input" if str(path) == "-" else path),
        open_bytes(path, unpack=False) as stream,
    ):
        most = min(path.stat().st_size, _MOST_BYTES) if path.is_file() else 0
        if most == _MOST_BYTES:
            raise DataError("larger than any list; check that this is the right file")
        data = stream.read() if most else stream.read(MAX_RECORD_BYTES + 1)
    return Content.of(path, data, is_vocabulary=is_vocabulary)


def _md5(data: bytes) -> str:
    return hashlib.md5(data, usedforsecurity=False).hexdigest()
