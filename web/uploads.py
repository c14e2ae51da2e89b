"""Pasted and uploaded lists as files, so that they are read as every other file is."""

import hashlib
import io
import os
import re
import shutil
import threading
import time
import zipfile
from contextlib import suppress
from pathlib import Path

from isal import igzip

from litrank.api.limits import MOST
from litrank.base.budget import charge
from litrank.base.files import READ_ERRORS, write_atomically
from litrank.base.tables import SEPARATORS
from litrank.web.limits import Refusal, refuse_past_limit

MOST_KEPT_BYTES = 200_000_000
MOST_KEPT_FILES = 1_000

_UNSAFE = re.compile(r"[^\w.+() -]")
_LONGEST_NAME = 60
_NO_LISTS = {b"%PDF-": "a PDF", b"\xd0\xcf\x11\xe0": "in an old format of Excel or Word"}


class Uploads:
    """Files by the digest of their name and content. The least recently used go first.

    Uploads stay in the cache, so that a link to one outlives the server. Pasted text is in its
    link, and lies in the temporary folder, as uploads do where the cache cannot be written.
    """

    def __init__(self, cache: Path, temporary: Path) -> None:
        self._lasting, self._temporary = cache / f"uploads-{os.getuid()}", temporary
        self.folders = self._lasting, temporary
        self._lock = threading.Lock()

    def keep(self, name: str, content: bytes, *, is_pasted: bool = False) -> Path:
        """The file's folder is named by its digest."""
        name = _UNSAFE.sub("_", name)[-_LONGEST_NAME:].lstrip(". ") or "list"
        for start, what in _NO_LISTS.items():
            if content.startswith(start):
                raise Refusal(
                    422,
                    f"{name} is {what}; upload text with a name on each line, "
                    "or a table saved as .xlsx, .csv or .tsv",
                )
        charge("bytes", _unpacked_size(content))
        digest = hashlib.sha256(name.encode() + b"/" + content).hexdigest()[:32]
        with self._lock:
            if not is_pasted:
                with suppress(OSError):
                    return _stored(self._lasting / digest / name, content)
            return _stored(self._temporary / digest / name, content)

    def find(self, digest: str) -> Path:
        """A file that is about to be read."""
        for folder in self.folders if re.fullmatch("[0-9a-f]{32}", digest) else ():
            with suppress(OSError):
                for path in (folder / digest).glob("[!.]*"):
                    _mark_as_used(path)
                    charge("bytes", _unpacked_size(path.read_bytes()))
                    return path
        raise Refusal(404, "the server no longer has that list; upload it again")


def _stored(path: Path, content: bytes) -> Path:
    folder = path.parents[1]
    folder.mkdir(0o700, parents=True, exist_ok=True)
    folder.chmod(0o700)  # This fails if someone else has made it.
    if not path.exists():
        _make_room(folder, len(content))
        path.parent.mkdir(0o700, exist_ok=True)
        with write_atomically(path, durable=False) as stream:
            os.fchmod(stream.fileno(), 0o600)
            stream.write(content)
    _mark_as_used(path)
    return path


def _mark_as_used(path: Path) -> None:
    os.utime(path, ns=(time.time_ns(),) * 2)  # The file system's own clock has coarse steps.


def _make_room(folder: Path, size: int) -> None:
    files = [(path.stat(), path) for path in folder.glob("*/*")]
    files.sort(key=lambda file: -file[0].st_mtime_ns)
    for count, (status, path) in enumerate(files, 2):
        size += status.st_size
        if count > MOST_KEPT_FILES or size > MOST_KEPT_BYTES:
            shutil.rmtree(path.parent, ignore_errors=True)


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
