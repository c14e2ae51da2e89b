"""The Gene Ontology and the paper's lists, which are fetched once and then kept."""

import hashlib
from pathlib import Path

from litrank.base.errors import DataError
from litrank.ingesting.download.addresses import LIST_SHA256, ONTOLOGY
from litrank.ingesting.download.fetching import PRESENT, Source, fetch_all


def download_fixed(source: Source, what: str) -> None:
    def fetch(name: str) -> str:
        path, digest = source.folder / name, LIST_SHA256.get(name)

        def is_right(file: Path) -> bool:
            content = file.read_bytes()
            return hashlib.sha256(content).hexdigest() == digest if digest else b"[Term]" in content

        if not path.exists():
            return source.save(name, path, is_right, checksummed=bool(digest))
        if digest and not is_right(path):  # Someone may have edited it, so it is not replaced.
            raise DataError(f"{path} is not the paper's list; move it away, or use `to=`")
        return PRESENT

    fetch_all(source, fetch, [ONTOLOGY] if what == "go" else list(LIST_SHA256))
