"""Pasted and uploaded lists as files, so that they are read as every other file is."""

import hashlib
import io
import re
import shutil
import threading
import zipfile
from contextlib import suppress
from pathlib import Path

from isal import igzip

from litrank.base.files import READ_ERRORS
from litrank.web.limits import MOST_BYTES, MOST_TERMS, Refusal

MOST_KEPT_BYTES = 200_000_000
MOST_KEPT_FILES = 1_000

_MOST_UNPACKED_BYTES = 5 * MOST_BYTES
_UNSAFE = re.compile(r"[^\w.+() -]")
_LONGEST_NAME = 60


class Uploads:
    """Files by the digest of their name and content. The least recently used go first."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._files: dict[str, tuple[Path, int]] = {}

    def keep(self, name: str, content: bytes) -> Path:
        """The file's folder is named by its digest."""
        name = _UNSAFE.sub("_", name)[-_LONGEST_NAME:].lstrip(". ") or "list"
        _refuse_too_large(name, content)
        digest = hashlib.sha256(name.encode() + b"/" + content).hexdigest()[:32]
        path = self._folder / digest / name
        with self._lock:
            if not self._files.pop(digest, None):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(content)
            self._files[digest] = path, len(content)
            while (
                len(self._files) > MOST_KEPT_FILES
                or sum(size for _, size in self._files.values()) > MOST_KEPT_BYTES
            ):
                oldest, _ = self._files.pop(next(iter(self._files)))
                shutil.rmtree(oldest.parent, ignore_errors=True)
        return path

    def find(self, digest: str) -> Path:
        with self._lock:
            if digest not in self._files:
                raise Refusal(404, "the server no longer has that list; upload it again")
            found = self._files[digest] = self._files.pop(digest)
        return found[0]

    def without_paths(self, message: str) -> str:
        """A message that calls an uploaded file by its own name."""
        return re.sub(re.escape(str(self._folder)) + r"/\w+/", "", message)


def _refuse_too_large(name: str, content: bytes) -> None:
    """A small file may unpack to a huge one. What is damaged is left for its reader to explain."""
    size, lines = len(content), 0
    with suppress(*READ_ERRORS, zipfile.BadZipFile, NotImplementedError, ValueError):
        if name.lower().endswith("gz"):
            content = igzip.GzipFile(fileobj=io.BytesIO(content)).read(_MOST_UNPACKED_BYTES + 1)
        size, lines = len(content), max(content.count(b"\n"), content.count(b"\r"))
        size = sum(member.file_size for member in zipfile.ZipFile(io.BytesIO(content)).infolist())
    if size > _MOST_UNPACKED_BYTES or lines > MOST_TERMS:
        raise Refusal(
            413,
            f"{name}: a list may have {MOST_TERMS:,} lines and unpack to "
            f"{_MOST_UNPACKED_BYTES // 1_000_000} MB at most; put it among the vocabularies",
        )
