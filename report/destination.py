"""Where a result's bytes go: to a stream, or to a file with its provenance beside it."""

import hashlib
import json
import os
import sys
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import Any

from litrank.base.files import write_atomically

Provenance = dict[str, Any]

# A name here may lead to a regular file (`-o /dev/stdout > file`) that is not ours to rename.
_DEVICE_FOLDERS = ("/dev", "/dev/fd", "/proc/self/fd")


def is_stream(path: Path | None) -> bool:
    if path is None or str(path) == "-" or str(path.absolute().parent) in _DEVICE_FOLDERS:
        return True
    return path.is_fifo() or path.is_char_device()


def provenance_path(path: Path) -> Path:
    return path.parent / f"{path.name}.provenance.json"


def provenance_text(provenance: Provenance) -> str:
    text = json.dumps(provenance, indent=2, ensure_ascii=False) + "\n"
    return text.encode(errors="backslashreplace").decode()  # A file's name need not be UTF-8.


def provenance_file(provenance: Provenance, format: str, sha256: str) -> str:
    """The provenance, and what it takes to make the result with this checksum again."""
    if (recipe := getattr(provenance, "recipe", None)) is None:
        return provenance_text(provenance)
    replay = {"format": format, "sha256": sha256, "question": recipe.as_json()}
    return provenance_text(provenance | {"replay": replay})


def deliver(
    chunks: Iterable[bytes], path: Path | None, provenance: Provenance, format: str
) -> None:
    if path is None or str(path) in ("-", "/dev/stdout"):
        _to_standard_output(chunks)
    elif is_stream(path):
        with suppress(BrokenPipeError), path.open("ab") as device:
            device.writelines(chunks)
    else:
        digest = hashlib.sha256()
        with write_atomically(path.resolve()) as stream:
            if path.exists():
                os.fchmod(stream.fileno(), path.stat().st_mode)
            for chunk in chunks:
                digest.update(chunk)
                stream.write(chunk)
            stream.flush()
            # No moment may show a result beside the provenance of another.
            provenance_path(path).unlink(missing_ok=True)
        if provenance:
            with write_atomically(provenance_path(path)) as stream:
                stream.write(provenance_file(provenance, format, digest.hexdigest()).encode())


def _to_standard_output(chunks: Iterable[bytes]) -> None:
    if not hasattr(sys.stdout, "buffer"):  # A notebook takes only text.
        sys.stdout.writelines(chunk.decode(errors="replace") for chunk in chunks)
        return
    try:
        sys.stdout.flush()
        sys.stdout.buffer.writelines(chunks)
        sys.stdout.flush()
    except BrokenPipeError:
        # The reader has had enough. Python's last flush at exit must not complain either.
        with Path(os.devnull).open("wb") as nowhere:
            os.dup2(nowhere.fileno(), sys.stdout.fileno())
