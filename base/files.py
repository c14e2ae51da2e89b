"""Opening inputs, and writing files that appear whole or not at all."""

import fcntl
import io
import os
import shutil
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO, cast

from isal import igzip, isal_zlib

from litrank.base.errors import DataError
from litrank.base.progress import advance

MAX_RECORD_BYTES = 200_000_000
PARTIAL = ".partial"
GZIP = 31  # zlib's number for gzip framing.
INFLATE_ERROR = cast(type[Exception], isal_zlib.error)  # Its stub calls the class an instance.
READ_ERRORS = (igzip.BadGzipFile, EOFError, INFLATE_ERROR)


class _CountedFile(io.FileIO):
    def readinto(self, buffer: Any) -> int | None:
        advance((size := super().readinto(buffer)) or 0)
        return size


def open_counted(path: Path) -> io.BufferedReader:
    """A file whose reading counts as progress."""
    return io.BufferedReader(_CountedFile(str(path)))


@contextmanager
def open_input(path: Path) -> Iterator[BinaryIO]:
    """The bytes of a file, decompressed if its name ends in `.gz`. Damage raises `READ_ERRORS`."""
    with open_counted(path) as stream:
        compressed = path.suffix.lower() in (".gz", ".tgz")
        yield cast(BinaryIO, igzip.open(stream, "rb") if compressed else stream)


def link_or_copy(path: Path, twin: Path) -> int:
    """Returns the bytes that had to be copied for want of a hard link."""
    try:
        os.link(path.resolve(), twin)
    except OSError:  # It lies on another disk, or on one that has no hard links.
        shutil.copy2(path, twin)
        return twin.stat().st_size
    return 0


def partial_path(folder: Path) -> Path:
    """A new name for unfinished work, which a later build may remove."""
    return folder / f".{uuid.uuid4().hex}{PARTIAL}"


def delete(path: Path) -> None:
    """Delete a file or a folder, if it is there."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


@contextmanager
def write_atomically(path: Path, *, durable: bool = True) -> Iterator[BinaryIO]:
    """Write under a temporary name, then rename. A durable file also survives a power cut."""
    partial = partial_path(path.parent)
    try:
        with partial.open("wb") as stream:
            yield stream
            if durable:
                stream.flush()
                os.fsync(stream.fileno())
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


@contextmanager
def locked(path: Path, refusal: str, *, shared: bool = False) -> Iterator[None]:
    """Hold the lock on a file, which NFS shares as it does not one on a folder.

    The kernel frees it when its holder dies. Many may hold a `shared` lock at once. That needs a
    file that exists, but no right to write.
    """
    mode = os.O_RDONLY if shared else os.O_WRONLY | os.O_CREAT
    descriptor = os.open(path, mode, 0o666)
    try:
        try:
            fcntl.flock(descriptor, (fcntl.LOCK_SH if shared else fcntl.LOCK_EX) | fcntl.LOCK_NB)
        except BlockingIOError:
            raise DataError(refusal) from None
        yield
    finally:
        os.close(descriptor)
