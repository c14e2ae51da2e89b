"""From the paths that a user gives to the sources that are new or changed."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

import msgspec
import numpy as np
from lxml import etree

from litrank.ingest import own_corpus, pmc, pubmed
from litrank.ingest.catalog import Kind, Manifest, Source, nlm_number
from litrank.ingest.checksums import md5_of
from litrank.ingest.corpus import hash64, read_columns
from litrank.ingest.errors import DataError, notice
from litrank.ingest.files import READ_ERRORS, open_input, partial_path
from litrank.ingest.own_corpus import CorpusLayout
from litrank.ingest.workspace import Workspace

_XML = (".xml", ".nxml")
_PACKAGES = (".tar", ".tgz")
_LOOSE_BYTES = 5_000_000
_BATCH_FILES = 5000
_BATCH_BYTES = 100_000_000


class LooseArticle(msgspec.Struct, array_like=True):
    """One entry in a batch's list, which lies on disk so that millions cost no memory."""

    path: bytes
    fingerprint: int
    named: bool
    """The user named this very file, so it is not skipped if it is malformed."""


@dataclass
class Survey:
    """Collects the sources to ingest, and one line for each file that is refused."""

    workspace: Workspace
    held: list[Manifest]
    layout: CorpusLayout
    sources: list[Source] = field(default_factory=list)
    failures: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        self._by_path = {manifest.source.path: manifest for manifest in self.held}
        self._by_origin = {manifest.source.origin: manifest for manifest in self.held}
        numbers = filter(None, (nlm_number(manifest.source.file_name) for manifest in self.held))
        self._years = {number: year for year, number in numbers}
        self._arrival = max((manifest.source.arrival for manifest in self.held), default=0)
        self._seen: dict[str, Path] = {}
        self._batch: list[LooseArticle] = []
        self._batch_bytes = 0
        batches = [
            read_columns(self.workspace, manifest.name, "inputs")[0]
            for manifest in self.held
            if manifest.source.kind == "articles"
        ]
        # The sentinel keeps every search inside the array.
        self._fingerprints = np.sort(np.concatenate([*batches, [np.iinfo(np.int64).max]]))

    def visit(self, paths: Iterable[Path]) -> None:
        for given in paths:
            if not given.exists():
                self.failures.append(f"{given}: no such file or folder; check the path")
                continue
            named, found = not given.is_dir(), False
            start = given.absolute().parent.resolve() / given.name if named else given.resolve()
            for path in [start] if named else self._walk(start):
                found = True
                try:
                    self._visit_file(path, named)
                except (DataError, OSError) as error:
                    self.failures.append(f"{path}: {getattr(error, 'strerror', error)}")
            if not found:
                self.failures.append(f"{given}: holds no XML, PMC package, JSONL, CSV or TSV file")
        self._close_batch()

    def _walk(self, folder: Path) -> Iterator[Path]:
        with os.scandir(folder) as entries:
            for entry in entries:
                path = folder / entry.name
                if entry.name.startswith(".") or path == self.workspace.root:
                    continue
                if entry.is_dir():
                    if not (entry.is_symlink() and folder.resolve().is_relative_to(path.resolve())):
                        yield from self._walk(path)
                elif _is_input(path):
                    yield path

    def _visit_file(self, path: Path, named: bool) -> None:
        status = path.stat()
        fingerprint = hash64(f"{path}\0{status.st_size}\0{status.st_mtime_ns}")
        if self._fingerprints[self._fingerprints.searchsorted(fingerprint)] == fingerprint:
            return
        stamp = (status.st_size, status.st_mtime_ns, status.st_ctime_ns)
        known = self._by_path.get(str(path))
        kind = known.source.kind if known and known.source.stamp == stamp else _kind(path)
        if kind == "articles":
            self._batch.append(LooseArticle(bytes(path), fingerprint, named))
            self._batch_bytes += status.st_size
            if len(self._batch) >= _BATCH_FILES or self._batch_bytes >= _BATCH_BYTES:
                self._close_batch()
            return
        origin = self._origin(path, kind)
        if origin in self._seen:
            if self._seen[origin] != path:
                notice(f"{path}: passed over, as it is the same input as {self._seen[origin]}")
            return
        self._seen[origin] = path
        earlier = self._by_origin.get(origin)
        layout = self.layout if kind == "own" else None
        if earlier and layout == CorpusLayout():
            layout = earlier.source.layout  # A file keeps the options that it was first given.
        if not earlier or (earlier.source.stamp, earlier.source.layout) != (stamp, layout):
            self._add(kind, origin, path, status.st_size, stamp, layout)

    def _origin(self, path: Path, kind: Kind) -> str:
        """NLM's names are unique. Other files are known by their path, or if moved, their bytes."""
        if kind == "pubmed" and (numbered := nlm_number(path.name)):
            year, number = numbered
            if self._years.setdefault(number, year) != year:
                raise DataError(
                    f"file {number:04} of year {self._years[number]} is already here, and a new "
                    "year's baseline is a full reload; index it into a new workspace (--workspace)"
                )
            return f"pubmed{year}n{number}"
        if known := self._by_path.get(str(path)):
            return known.source.origin
        namesakes = [manifest for manifest in self.held if manifest.source.file_name == path.name]
        for manifest in namesakes:
            if manifest.source.size == path.stat().st_size and manifest.md5 == md5_of(path):
                return manifest.source.origin
        if namesakes and kind == "own":
            notice(
                f"{path}: added beside {namesakes[0].source.path}; if it should replace that, "
                f"delete corpus/{namesakes[0].name}.jsonl.gz and run `litrank index`"
            )
        # A file that moved away keeps its origin, so a new one at its old path needs another.
        origin = str(path)
        while origin in self._by_origin:
            origin += "'"
        return origin

    def _close_batch(self) -> None:
        if self._batch:
            listing = partial_path(self.workspace.staging)
            self._batch.sort(key=lambda article: article.path)
            listing.write_bytes(msgspec.msgpack.encode(self._batch))
            origin = f"{self._arrival + 1:06}.{md5_of(listing)[:16]}"
            self._add("articles", origin, listing, self._batch_bytes, (), None)
            self._batch, self._batch_bytes = [], 0

    def _add(
        self,
        kind: Kind,
        origin: str,
        path: Path,
        size: int,
        stamp: tuple[int, ...],
        layout: CorpusLayout | None,
    ) -> None:
        self._arrival += 1
        self.sources.append(Source(kind, origin, str(path), size, stamp, self._arrival, layout))


def is_archive(path: Path) -> bool:
    return _ending(path) in _PACKAGES


def _ending(path: Path) -> str:
    return Path(path.name.lower().removesuffix(".gz")).suffix


def _is_input(path: Path) -> bool:
    """Whether a file met in a folder is one to read. PMC puts file lists beside its packages."""
    wanted = _ending(path) in (*_XML, *_PACKAGES, *own_corpus.SUFFIXES)
    return wanted and ".filelist." not in path.name and not pmc.is_supplement(str(path))


def _kind(path: Path) -> Kind:
    ending = _ending(path)
    if ending in own_corpus.SUFFIXES:
        return "own"
    if is_archive(path):
        return "package"
    if ending not in _XML:
        raise DataError("unknown file ending; give .xml, .nxml, .tar.gz, .jsonl, .csv or .tsv")
    root = _root_name(path)
    if root in pubmed.ROOTS:
        return "pubmed"
    if root in pmc.ROOTS and path.stat().st_size > _LOOSE_BYTES:
        return "package"
    if root in pmc.ROOTS or (not root and (ending == ".nxml" or path.name.startswith("PMC"))):
        return "articles"
    if root:
        raise DataError(f"XML of another kind (its root is <{root}>); give PubMed or PMC XML")
    raise DataError("empty, corrupt or not XML; get the file again")


def _root_name(path: Path) -> str | None:
    parser = etree.XMLPullParser(["start"], resolve_entities=False, recover=True)
    try:
        with open_input(path) as stream:
            for _ in range(2000):
                parser.feed(stream.read(512))
                for _, root in parser.read_events():
                    return str(root.tag).rpartition("}")[2]
    except (etree.XMLSyntaxError, *READ_ERRORS):
        pass
    return None
