"""Checksums: NLM's `.md5` sidecar files, and those that guard litrank's own derived files."""

import hashlib
import re
from pathlib import Path

from isal.isal_zlib import crc32

from litrank.base.errors import DataError


def parse_md5(text: str) -> str | None:
    """The digest in `MD5(name)= hex`, or in the line that `md5sum` prints."""
    found = re.search(r"\b[0-9a-f]{32}\b", text.lower())
    return found[0] if found else None


def md5_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, lambda: hashlib.md5(usedforsecurity=False)).hexdigest()


def checked_md5(path: Path) -> str:
    digest = md5_of(path)
    if not agrees_with_sidecar(path, digest):
        raise DataError("its checksum is not the one in its .md5 file; download both again")
    return digest


def agrees_with_sidecar(path: Path, digest: str | None) -> bool:
    sidecar = path.with_name(f"{path.name}.md5")
    return not sidecar.exists() or parse_md5(sidecar.read_text("latin-1")) == digest


def crc_of(name: str, data: bytes | memoryview) -> bytes:
    """Four bytes that change with the data, and with the name that it is kept under."""
    return crc32(data, crc32(name.encode())).to_bytes(4)


def digest(data: bytes) -> int:
    """A hash of 64 bits. Workspaces store it, so it must never change."""
    return int.from_bytes(hashlib.blake2b(data, digest_size=8).digest())
