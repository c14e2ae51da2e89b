"""Values that are slow to compute, kept in memory and in the workspace.

An entry is named by all the data that its value depends on, and is sealed with a checksum of the
code that made it. That is the only rule for what is stale. The cache is only ever a short cut: a
value that is stale, damaged, evicted or could not be written is computed again.
"""

import hashlib
import os
import shutil
import threading
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from pathlib import Path

from litrank.base.checksums import crc_of
from litrank.base.files import write_atomically
from litrank.base.workspace import Workspace

MEMORY_BYTES = 500_000_000
LEAST_DISK_BYTES = 2_000_000_000
LISTS, ONTOLOGIES, SEGMENTS = _FOLDERS = "lists", "ontologies", "segments"
"""Nothing outside these folders is evicted, as it may be the user's."""

_ENTRY_BYTES = 1000
"""What an entry is taken to cost beyond its value, so that tiny ones are evicted too."""


class Cache:
    """Entries by name, such as `lists/0af3`. The least recently used are the first to go."""

    def __init__(self, workspace: Workspace, code: tuple[Path, ...]) -> None:
        """`code` has the folders of the source that computes the values."""
        self._workspace = workspace
        self._seal = _checksum_of(code)
        self._lock = threading.Lock()
        self._memory: dict[str, memoryview] = {}
        self._memory_bytes = 0
        self._has_grown = False

    def kept(self, folder: str, inputs: object, make: Callable[[], bytes]) -> bytes | memoryview:
        """The value for these inputs, which are told apart by their `repr`."""
        name = f"{folder}/{hashlib.sha256(repr(inputs).encode()).hexdigest()[:32]}.value"
        if (stored := self.read(name)) is not None:
            return stored
        self.write(name, value := make())
        return value

    def read(self, name: str) -> memoryview | None:
        path = self._workspace.cache / name
        if (value := self._memory.get(name)) is None:
            try:
                stored = memoryview(path.read_bytes())
            except OSError:
                return None
            if stored[-4:] != crc_of(self._seal + name, value := stored[:-4]):
                return None
        with suppress(OSError):
            os.utime(path)
        self.remember(name, value)
        return value

    def remember(self, name: str, value: bytes | memoryview) -> None:
        """Keep a value in memory alone."""
        with self._lock:
            self._forget(name)
            self._memory[name] = memoryview(value)
            self._memory_bytes += len(value) + _ENTRY_BYTES
            while self._memory_bytes > MEMORY_BYTES:
                self._forget(next(iter(self._memory)))

    def write(self, name: str, value: bytes) -> None:
        """Keep a value on disk. It takes up memory only once it is read, or if that fails."""
        path = self._workspace.cache / name
        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with write_atomically(path, durable=False) as stream:
                stream.writelines([value, crc_of(self._seal + name, value)])
            self._has_grown = True
        except OSError:
            self.remember(name, value)

    def clear_memory(self) -> None:
        self._memory, self._memory_bytes = {}, 0

    def names(self, folder: str) -> list[str]:
        """The entries of a folder on disk."""
        try:
            return [f"{folder}/{path.name}" for path in (self._workspace.cache / folder).iterdir()]
        except OSError:
            return []

    def trim(self) -> None:
        """Bring the folder back to its size: 2 GB, or a quarter of the index if that is more."""
        if not self._has_grown:
            return
        self._has_grown = False
        with suppress(OSError):  # A build, or another process that trims, may get there first.
            index = sum(path.stat().st_size for path in self._workspace.index.iterdir())
            room = max(LEAST_DISK_BYTES, index // 4)
            folders = (self._workspace.cache / name for name in _FOLDERS)
            files = [(path.stat(), path) for folder in folders for path in folder.rglob("*.*")]
            for status, path in sorted(files, key=lambda file: -file[0].st_mtime_ns):
                room -= status.st_size + _ENTRY_BYTES
                if room < 0:
                    path.unlink()

    def _forget(self, name: str) -> None:
        if (value := self._memory.pop(name, None)) is not None:
            self._memory_bytes -= len(value) + _ENTRY_BYTES


@cache
def _checksum_of(folders: tuple[Path, ...]) -> str:
    files = (path for folder in folders for path in sorted(folder.rglob("*.[pt][yx]*")))
    sources = (path.read_bytes() for path in files if path.suffix != ".pyc")
    return crc_of("", b"".join(sources)).hex()


def drop_other_segments(workspace: Workspace, segments: Iterable[str]) -> None:
    folder = workspace.cache / SEGMENTS
    for path in set(folder.glob("*")) - {folder / name for name in segments}:
        shutil.rmtree(path, ignore_errors=True)
