"""Document sets kept on disk, under their segment and their queries.

A segment never changes and the sets include its deleted documents, so an entry cannot go stale.
The cache is only ever a short cut: what is damaged or cannot be written is computed again.
"""

import hashlib
import shutil
from collections.abc import Callable, Iterable
from contextlib import suppress

from isal.isal_zlib import crc32

from litrank.ingest.files import write_atomically
from litrank.ingest.workspace import Workspace

_SEGMENT_LIMIT_BYTES = 200_000_000


def cached(workspace: Workspace, segment: str, key: bytes, compute: Callable[[], bytes]) -> bytes:
    path = workspace.cache / segment / hashlib.sha256(key).hexdigest()[:32]
    salt = crc32(f"{segment}/{path.name}".encode())
    with suppress(OSError):
        stored = path.read_bytes()
        if stored[-4:] == crc32(stored[:-4], salt).to_bytes(4):
            return stored[:-4]
    value = compute()
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
        if (
            sum(entry.stat().st_size + 100_000 for entry in path.parent.iterdir())
            > _SEGMENT_LIMIT_BYTES
        ):
            for entry in path.parent.iterdir():
                entry.unlink()
        with write_atomically(path, durable=False) as stream:
            stream.write(value + crc32(value, salt).to_bytes(4))
    return value


def drop_other_segments(workspace: Workspace, segments: Iterable[str]) -> None:
    for folder in set(workspace.cache.glob("*")) - {workspace.cache / name for name in segments}:
        shutil.rmtree(folder, ignore_errors=True)
