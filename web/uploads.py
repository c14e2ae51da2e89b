"""Pasted and uploaded lists as files, so that they are read as every other file is."""

import hashlib
import io
import re
import shutil
import threading
import zipfile
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from isal import igzip

from litrank.api.limits import MOST
from litrank.base.budget import charge
from litrank.base.files import READ_ERRORS
from litrank.base.tables import SEPARATORS
from litrank.web.limits import Refusal, refuse_past_limit

MOST_KEPT_BYTES = 200_000_000
MOST_KEPT_FILES = 1_000

_UNSAFE = re.compile(r"[^\w.+() -]")
_LONGEST_NAME = 60


class _File(NamedTuple):
    path: Path
    size: int
    unpacked_size: int


class Uploads:
    """Files by the digest of their name and content. The least recently used go first."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._lock = threading.Lock()
        self._files: dict[str, _File] = {}

    def keep(self, name: str, content: bytes) -> Path:
        """The file's folder is named by its digest."""
        name = _UNSAFE.sub("_", name)[-_LONGEST_NAME:].lstrip(". ") or "list"
        unpacked = _unpacked_size(content)
        digest = hashlib.sha256(name.encode() + b"/" + content).hexdigest()[:32]
        path = self.folder / digest / name
        with self._lock:
            if not self._files.pop(digest, None):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            self._files[digest] = _File(path, len(content), unpacked)
            while (
                len(self._files) > MOST_KEPT_FILES
                or sum(file.size for file in self._files.values()) > MOST_KEPT_BYTES
            ):
                oldest = self._files.pop(next(iter(self._files))).path
                shutil.rmtree(oldest.parent, ignore_errors=True)
        return path

    def find(self, digest: str) -> Path:
        """A file that is about to be read."""
        with self._lock:
            if digest not in self._files:
                raise Refusal(404, "the server no longer has that list; upload it again")
            found = self._files[digest] = self._files.pop(digest)
        charge("bytes", found.unpacked_size)
        return found.path


def _unpacked_size(content: bytes) -> int:
    """Refuses what is too large. As for the readers, a file's name does not say if it is packed.

    What is damaged is left for its reader to explain.
    """
    with suppress(*READ_ERRORS):
        content = igzip.GzipFile(fileobj=io.BytesIO(content)).read(int(MOST["bytes"]) + 1)
    try:
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
    except (zipfile.BadZipFile, NotImplementedError, ValueError):
        size = 0
        refuse_past_limit("terms", max(map(content.count, b"\n\r")) - 1)  # One may be a header.
        refuse_past_limit("cells", max(map(content.count, SEPARATORS.encode())))
    refuse_past_limit("bytes", size := max(size, len(content)))
    return size
