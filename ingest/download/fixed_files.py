"""The Gene Ontology and the paper's lists, which are fetched once and then kept."""

import hashlib
from functools import partial
from pathlib import Path

from litrank.base.errors import DataError
from litrank.ingesting.download.addresses import LIST_SHA256, ONTOLOGY
from litrank.ingesting.download.fetching import PRESENT, Source, fetch_all


def download_go(source: Source) -> None:
    fetch_all(source, partial(_fetch_ontology, source), [ONTOLOGY])


def download_lists(source: Source) -> None:
    fetch_all(source, partial(_fetch_list, source), list(LIST_SHA256))


def _fetch_ontology(source: Source, name: str) -> str:
    path = source.folder / name
    return PRESENT if path.exists() else source.save(name, path, _is_ontology, checksummed=False)


def _is_ontology(path: Path) -> bool:
    return b"[Term]" in path.read_bytes()


def _fetch_list(source: Source, name: str) -> str:
    def is_right(path: Path) -> bool:
        return hashlib.sha256(path.read_bytes()).hexdigest() == LIST_SHA256[name]

    path = source.folder / name
    if not path.exists():
        return source.save(name, path, is_right, checksummed=True)
    if not is_right(path):  # Someone may have edited it, so it is not replaced.
        raise DataError(f"{path} is not the paper's list; move it away, or use `to=`")
    return PRESENT
