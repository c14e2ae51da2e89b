"""Values that are slow to compute, kept in memory and in the workspace.

An entry is named by all the data that its value depends on, and is sealed with a checksum of the
code that made it. That is the only rule for what is stale. The cache is only ever a short cut: a
value that is stale, damaged, evicted or could not be written is computed again.
"""

import hashlib
import mmap
import os
import threading
import time
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import ExitStack, contextmanager, nullcontext, suppress
from functools import cache, partial
from pathlib import Path

from litrank.base.checksums import crc_of
from litrank.base.errors import DataError
from litrank.base.files import delete, locked, write_atomically
from litrank.base.version import VERSION
from litrank.base.workers import machine_memory
from litrank.base.workspace import Workspace

MEMORY_BYTES = min(500_000_000, machine_memory() // 16)
LEAST_DISK_BYTES = 2_000_000_000
LISTS, ONTOLOGIES, SEGMENTS, _CHECKS = _FOLDERS = "lists", "ontologies", "segments", "checks"
"""Nothing outside these folders is evicted, as it may be the user's."""
PREPARED = "prepared"
"""The vocabularies are the owner's choice, so no question may push them out."""

_ENTRY_BYTES = 1000
"""What an entry is taken to cost beyond its value, so that tiny ones are evicted too."""
_SHARE_KEPT = 0.9
"""Evicting a little more than is needed spares most writes a walk through the folders."""
_WORTH_MAPPING = 1_000_000
"""A mapped file takes no memory but stays open, so it is counted as this much."""
_LEDGER = "size"
"""The lock of all writers, and no less than the bytes that the entries take."""
_SECONDS_TO_WAIT = 2


class Cache:
    """Entries by name, such as `lists/0af3`. The least recently used are the first to go.

    On disk they take 2 GB at most, or a quarter of the index if that is more, besides the
    prepared vocabularies.
    """

    def __init__(self, workspace: Workspace, code: tuple[Path, ...]) -> None:
        """`code` has the folders of the source that computes the values."""
        self._workspace = workspace
        self._seal = _checksum_of(code)
        self._lock = threading.Lock()
        self._memory: dict[str, memoryview] = {}
        self._memory_bytes = 0
        self._unwritten: set[str] = set()
        self._private: set[Path] | None = None

    def kept(self, folder: str, inputs: object, make: Callable[[], bytes]) -> bytes | memoryview:
        """The value for these inputs, which are told apart by their `repr`."""
        name = f"{folder}/{hashlib.sha256(repr(inputs).encode()).hexdigest()[:32]}.value"
        if (stored := self.read(name)) is not None:
            return stored
        self.write(name, value := make())
        return value

    def read(self, name: str) -> memoryview | None:
        path, is_prepared = self._workspace.cache / name, name.startswith(PREPARED)
        if (value := self._memory.get(name)) is None:
            try:
                stored, stamp = _contents(path, is_prepared or name.startswith(LISTS))
            except OSError:
                return None
            value = stored[:-4]
            check = partial(crc_of, self._seal + name, value)
            # Like the index's files, a large prepared one is checked once for its size and time.
            is_large = is_prepared and len(stored) >= _WORTH_MAPPING
            if stored[-4:] != (self.kept(_CHECKS, (name, stamp), check) if is_large else check()):
                return None
        if not is_prepared:
            with suppress(OSError):
                os.utime(path)
        self.remember(name, value)
        return value

    def remember(self, name: str, value: bytes | memoryview) -> None:
        """Keep a value in memory alone."""
        with self._lock:
            self._forget(name)
            self._memory[name] = memoryview(value)
            self._memory_bytes += _cost(self._memory[name])
            while self._memory_bytes > MEMORY_BYTES:
                self._forget(oldest := next(iter(self._memory)))
                self._unwritten.discard(oldest)

    def write(self, name: str, value: bytes) -> None:
        """Keep a value on disk. It takes up memory only once it is read, or if that fails."""
        path = self._workspace.cache / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            is_prepared = name.startswith(PREPARED)
            room = nullcontext() if is_prepared else self._room_for(len(value))
            with room, write_atomically(path, durable=is_prepared) as stream:
                if self._private is not None:
                    os.fchmod(stream.fileno(), 0o600)
                    if name.startswith(LISTS):
                        self._private.add(path)
                stream.writelines([value, crc_of(self._seal + name, value)])
        except (OSError, DataError):
            self.remember(name, value)
            self._unwritten.add(name)

    @contextmanager
    def private(self) -> Iterator[None]:
        """Only the owner can read what is written meanwhile. Its lists are deleted at the end."""
        self._private = lists = set[Path]()
        try:
            yield
        finally:
            self._private = None
            for path in lists:
                path.unlink(missing_ok=True)

    def keep_only(self, folder: str, names: Iterable[str]) -> None:
        """Delete the folder's other entries. An entry's ending is no part of its name here."""
        _delete_others((self._workspace.cache / folder).glob("*"), map(os.path.basename, names))

    def clear_memory(self) -> None:
        self._memory, self._memory_bytes, self._unwritten = {}, 0, set()

    def names(self, folder: str) -> list[str]:
        """The entries of a folder. A read-only workspace has some in memory alone."""
        names = {name for name in self._unwritten.copy() if name.startswith(f"{folder}/")}
        with suppress(OSError):
            paths = (self._workspace.cache / folder).iterdir()
            names |= {f"{folder}/{path.name}" for path in paths}
        return sorted(names)

    @contextmanager
    def _room_for(self, size: int) -> Iterator[None]:
        """Evict before a write, so that the folder never passes its size, whoever else writes."""
        ledger, needed = self._workspace.cache / _LEDGER, size + _ENTRY_BYTES
        with _turn(ledger), ledger.open("r+b") as stream:
            room, stated = LEAST_DISK_BYTES, stream.read().strip()
            used = int(stated) if stated.isdigit() else None
            if used is None or used + needed > room:
                room = max(room, sum(size for _, size, _ in _files([self._workspace.index])) // 4)
            if needed > room:
                raise DataError("larger than the whole cache")
            if used is None or used + needed > room:
                used = self._evict_to(room * _SHARE_KEPT - needed)
            os.pwrite(stream.fileno(), b"%20d" % (used + needed), 0)
            yield

    def _evict_to(self, room: float) -> int:
        """The bytes that are left."""
        files = sorted(_files(self._workspace.cache / name for name in _FOLDERS))
        used = sum(size + _ENTRY_BYTES for _, size, _ in files)
        for _, size, path in files:
            if used <= room:
                break
            path.unlink(missing_ok=True)
            used -= size + _ENTRY_BYTES
        return used

    def _forget(self, name: str) -> None:
        if (value := self._memory.pop(name, None)) is not None:
            self._memory_bytes -= _cost(value)


@contextmanager
def _turn(lock: Path) -> Iterator[None]:
    """Wait for other writers, but not for one that has been suspended."""
    deadline = time.monotonic() + _SECONDS_TO_WAIT
    with ExitStack() as stack:
        while True:
            try:
                stack.enter_context(locked(lock, "the cache is busy"))
                break
            except DataError:
                if time.monotonic() > deadline:
                    raise
                time.sleep(0.002)
        yield


def _cost(value: memoryview) -> int:
    return _WORTH_MAPPING if isinstance(value.obj, mmap.mmap) else len(value) + _ENTRY_BYTES


def _contents(path: Path, may_map: bool) -> tuple[memoryview, tuple[int, ...]]:
    """Every question opens the vocabularies, and reads only a little of them."""
    with path.open("rb") as stream:
        status = os.fstat(stream.fileno())
        stamp = status.st_ino, status.st_size, status.st_mtime_ns
        if status.st_size < _WORTH_MAPPING or not may_map:
            return memoryview(stream.read()), stamp
        return memoryview(mmap.mmap(stream.fileno(), 0, access=mmap.ACCESS_READ)), stamp


def _files(folders: Iterable[Path]) -> Iterator[tuple[int, int, Path]]:
    """The time and size of each file."""
    for path in (path for folder in folders for path in folder.rglob("*.*")):
        with suppress(FileNotFoundError):  # A build may be running.
            status = path.stat()
            yield status.st_mtime_ns, status.st_size, path


@cache
def _checksum_of(folders: tuple[Path, ...]) -> str:
    files = (path for folder in folders for path in sorted(folder.rglob("*.[pt][yx]*")))
    sources = (path.read_bytes() for path in files if path.suffix != ".pyc")
    return crc_of(VERSION, b"".join(sources)).hex()


def drop_other_segments(workspace: Workspace, segments: Collection[str]) -> None:
    for pattern in (f"{SEGMENTS}/*", f"{PREPARED}/*/*"):
        _delete_others(workspace.cache.glob(pattern), segments)


def _delete_others(paths: Iterable[Path], stems: Iterable[str]) -> None:
    kept = set(stems)
    for path in paths:
        if path.stem not in kept:
            with suppress(OSError):
                delete(path)
