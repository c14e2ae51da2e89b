"""Parsed lists, kept under their content and the options that change how they match."""

import hashlib
import os
import pickle
from collections.abc import Callable, Sized
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing import current_process
from pathlib import Path
from typing import Any

import msgspec

from litrank.base.cache import LISTS, Cache
from litrank.base.checksums import md5_of
from litrank.base.errors import DataError, collecting_notices, notice
from litrank.base.garbage import without_garbage_collection
from litrank.base.options import TermSource
from litrank.base.question import Matching, Selection
from litrank.base.stored_list import StoredList
from litrank.base.workers import start_workers
from litrank.base.workspace import Workspace
from litrank.provenance.recipes import read_and_pack
from litrank.terms.files.aliases import read_synonyms
from litrank.terms.files.term_lists import read_list
from litrank.terms.names.parsed import ParsedList, Terms
from litrank.terms.names.parsing import parse_list, parse_typed

Meanwhile = Callable[[], object]

_DOWNLOADS = ("genes", "diseases", "drugs")
_LARGE_FILE_BYTES, _LARGE_LIST = 50_000, 5_000
_MOST_IN_MEMORY = 8


class ListCache:
    def __init__(self, workspace: Workspace, cache: Cache) -> None:
        self._workspace = workspace
        self._cache = cache
        self._loaded: dict[object, ParsedList] = {}
        self._checksums: dict[tuple[object, ...], str] = {}

    def clear(self) -> None:
        self._loaded, self._checksums = {}, {}

    def vocabularies(self) -> dict[str, Path]:
        """The workspace's vocabularies, each by its file's name up to the first dot."""
        paths = sorted(self._workspace.vocabularies.glob("[!.]*"), reverse=True)
        return {path.name.partition(".")[0]: path for path in paths if path.is_file()}

    def locate(self, source: TermSource) -> TermSource:
        """A file's path in place of a vocabulary's name. A file of that name here comes first."""
        if not isinstance(source, str | os.PathLike) or source == "-":
            return source
        path = Path(source).expanduser()
        if (path.exists() and not path.is_dir()) or not isinstance(source, str):
            return path
        vocabularies = self.vocabularies()
        if source in _DOWNLOADS and source not in vocabularies:
            raise DataError(
                f"{source}: neither a file nor a vocabulary in {self._workspace.vocabularies}; "
                f"get it with `litrank download {source}`, or copy it there"
            )
        return vocabularies.get(source, path)

    def parsed(
        self, source: TermSource, column: object, selection: Selection, meanwhile: Meanwhile
    ) -> ParsedList:
        found = self._parsed(self.locate(source), column, selection, meanwhile, as_synonyms=False)
        return replace(found, terms=found.terms.without(selection.without))

    def synonyms(self, selection: Selection, meanwhile: Meanwhile) -> ParsedList | None:
        if selection.synonyms is None:
            return None
        alone = replace(selection, synonyms=None)
        return self._parsed(self.locate(selection.synonyms), None, alone, meanwhile, True)

    def with_pipe_read(self, selection: Selection) -> Selection:
        """A question needs its synonyms several times, and a pipe gives them only once."""
        source = selection.synonyms
        if source is None or self._checksum(self.locate(source)) is not None:
            return selection
        with collecting_notices(quiet=True):  # They are given when the synonyms are used.
            held: Any = self.held_synonyms(selection)
        return replace(selection, synonyms=held)

    def held_synonyms(self, selection: Selection) -> StoredList | None:
        synonyms = self.synonyms(selection, lambda: None)
        if synonyms is None or selection.synonyms is None:
            return None
        return self.held(selection.synonyms, synonyms.held)

    def typed(
        self, text: str, selection: Selection, meanwhile: Meanwhile, *, may_be_gene: bool
    ) -> Terms:

        synonyms = self.synonyms(selection, meanwhile)
        terms = parse_typed(text, selection.matching, synonyms, may_be_gene=may_be_gene)
        return terms.without(selection.without)

    def describe(self, source: TermSource) -> dict[str, Any]:
        """What a provenance says of a file, or of terms that were given in Python."""
        if isinstance(source, StoredList):
            return {"file": source.file, "md5": source.md5}
        source = self.locate(source)
        name = source.name if isinstance(source, Path) else "-" if isinstance(source, str) else None
        return {"file": name, "md5": self._checksum(source) if isinstance(source, Path) else None}

    def held(self, source: TermSource, data: bytes | None) -> StoredList:
        return StoredList(**self.describe(source), data=data)

    def _parsed(
        self,
        source: TermSource,
        column: object,
        selection: Selection,
        meanwhile: Meanwhile,
        as_synonyms: bool,
    ) -> ParsedList:
        synonyms = self.synonyms(selection, meanwhile)
        matching = selection.matching
        is_vocabulary = self.is_vocabulary(source)
        parse = partial(_parse, source, column, matching, synonyms, as_synonyms, is_vocabulary)
        if (checksum := self._checksum(source)) is None:  # A pipe can be read only once.
            parsed = msgspec.msgpack.decode(parse(), type=ParsedList)
        else:
            # A file's name is part of its notices, and so of what is kept.
            label = (source.name, is_vocabulary) if isinstance(source, Path) else ""
            inputs = checksum, label, column, matching, synonyms and synonyms.checksum, as_synonyms
            if (found := self._loaded.pop(inputs, None)) is None:
                make = partial(computed, parse, _is_large(source), meanwhile)
                stored = self._cache.kept(LISTS, inputs, make)
                found = msgspec.msgpack.decode(stored, type=ParsedList)
            recent = list(self._loaded.copy().items())[1 - _MOST_IN_MEMORY :]
            self._loaded = dict([*recent, (inputs, parsed := found)])
        meanwhile()  # Its notices come first whether or not the list was in the cache.
        for text in parsed.notices:
            notice(text)
        return parsed

    def is_vocabulary(self, source: object) -> bool:
        return isinstance(source, Path) and source.parent == self._workspace.vocabularies

    def _checksum(self, source: TermSource) -> str | None:
        if isinstance(source, Path) and source.is_file():
            status = source.stat()
            stamp = (
                status.st_dev,
                status.st_ino,
                status.st_size,
                status.st_mtime_ns,
                status.st_ctime_ns,
            )
            if status.st_size < _LARGE_FILE_BYTES:  # It may change twice within the clock's step.
                return md5_of(source)
            if stamp not in self._checksums:
                self._checksums[stamp] = md5_of(source)
            return self._checksums[stamp]
        if not isinstance(source, str | Path):
            with suppress(pickle.PicklingError, TypeError, AttributeError):  # The reader says why.
                return hashlib.md5(pickle.dumps(source), usedforsecurity=False).hexdigest()
        return None


def _is_large(source: TermSource) -> bool:
    if isinstance(source, Path):
        return source.stat().st_size > _LARGE_FILE_BYTES
    return isinstance(source, Sized) and len(source) > _LARGE_LIST


def _parse(
    source: Any,
    column: Any,
    matching: Matching,
    synonyms: ParsedList | None,
    as_synonyms: bool,
    is_vocabulary: bool,
) -> bytes:

    with collecting_notices(quiet=True) as notices, without_garbage_collection():
        read = read_synonyms if as_synonyms else partial(read_list, column=column)
        names, held = read_and_pack(source, read, is_vocabulary=is_vocabulary)
        parsed = parse_list(names, matching, synonyms, as_synonyms=as_synonyms)
    return msgspec.msgpack.encode(replace(parsed, notices=notices, held=held))


def computed(parse: Callable[[], bytes], is_large: bool, meanwhile: Meanwhile) -> bytes:
    """A large file is parsed in a process of its own, beside other work that the question needs."""
    if not is_large or current_process().daemon:  # A daemon may start no process.
        meanwhile()
        return parse()
    with start_workers(1, None, None) as workers:
        future = workers.executor.submit(parse)
        meanwhile()
        try:
            return future.result()
        except BrokenExecutor:
            raise DataError("the process that read a file died; free some memory") from None
