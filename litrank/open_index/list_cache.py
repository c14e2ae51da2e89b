"""Parsed lists, kept under their content and all else that changes how they match."""

import tempfile
from collections.abc import Callable
from concurrent.futures import BrokenExecutor
from contextlib import suppress
from dataclasses import replace
from functools import partial
from multiprocessing import current_process
from pathlib import Path

import msgspec

from litrank.base.budget import budgeted, require
from litrank.base.cache import LISTS, Cache
from litrank.base.errors import DataError, UsageError, collecting_notices, notice
from litrank.base.garbage import without_garbage_collection
from litrank.base.options import TermSource
from litrank.base.progress import awaited
from litrank.base.question import Matching, Selection
from litrank.base.stored_list import StoredList
from litrank.base.workers import start_workers
from litrank.ingesting.download.addresses import VOCABULARIES
from litrank.open_index.list_files import Content, ListFiles
from litrank.provenance.recipes import packed, unpacked
from litrank.terms.files.aliases import read_synonyms
from litrank.terms.files.entries import TermList
from litrank.terms.files.term_lists import read_list
from litrank.terms.names.lookup import Vocabularies
from litrank.terms.names.parsed import ParsedList
from litrank.terms.names.parsing import Use, parse_list

Meanwhile = Callable[[], object]

_MOST_IN_MEMORY = 10


class ListCache:
    def __init__(self, vocabularies: Path, cache: Cache) -> None:
        self.files = ListFiles(vocabularies)
        self._cache = cache
        self._loaded: dict[object, ParsedList] = {}

    def clear(self) -> None:
        self._loaded = {}

    def vocabularies(self) -> dict[str, Path]:
        return {name: paths[0] for name, paths in self.files.vocabularies().items()}

    def known(self, selection: Selection, meanwhile: Meanwhile = tuple) -> Vocabularies:
        """What a question's names are looked up in."""
        downloaded: dict[str | None, ParsedList] = {}
        # These are the same whatever is said about a question's own lists.
        plain = replace(selection.matching, symbols=None, plurals=False)
        for path in () if plain.literal else filter(None, map(self.files.vocabulary, VOCABULARIES)):
            content, earlier = self.files.content(path), Vocabularies((), (*downloaded.values(),))
            # A list or a table of the user's may have that name, and is no vocabulary.
            with suppress(UsageError):
                needed = _needed_by(content, earlier)
                if (found := self.parsed(content, None, plain, needed, meanwhile=meanwhile)).index:
                    downloaded[content.md5] = found
        given = (
            downloaded.get(content.md5)
            or self.parsed(content, None, selection.matching, Vocabularies(), "synonyms", meanwhile)
            for content in map(self.files.content, selection.synonyms)
        )
        return Vocabularies(tuple(given), tuple(downloaded.values()))

    def parsed(
        self,
        content: Content,
        column: str | int | None,
        matching: Matching,
        known: Vocabularies,
        use: Use = "targets",
        meanwhile: Meanwhile = tuple,
    ) -> ParsedList:
        kind = (content.file or "").partition(".")[0] if content.is_vocabulary else ""
        if column is None and any(each.stored.md5 == content.md5 for each in known.downloaded):
            known, use = _needed_by(content, known), "targets"
        needs = [
            [(each.stored.md5, each.checksum, each.is_matched_as_genes) for each in part]
            for part in (known.given, known.downloaded)
        ]
        inputs = repr((content.identity, column, matching, needs, use))
        if (parsed := self._loaded.pop(inputs, None)) is None:
            parse = partial(_parse, content, column, matching, known, use, kind)
            make = partial(computed, parse, content.is_large, meanwhile, content.is_vocabulary)
            parsed = msgspec.msgpack.decode(self._cache.kept(LISTS, inputs, make), type=ParsedList)
        recent = list(self._loaded.copy().items())[1 - _MOST_IN_MEMORY :]
        self._loaded = dict([*recent, (inputs, parsed)])
        return parsed


def read_content(
    content: Content, read: Callable[[TermSource], TermList]
) -> tuple[TermList, StoredList]:
    """A list, and what a provenance file holds of it."""
    if isinstance(content.source, StoredList):
        return unpacked(content.source), content.source
    with collecting_notices(quiet=True) as notices, content.readable() as source:
        names = read(source)
    for text in notices:
        notice(text)
    names = replace(names, name=content.file or names.name)
    data = None if content.is_vocabulary else packed(names, notices)
    return names, StoredList(content.file, content.md5, data)


def computed(
    parse: Callable[[], bytes], is_large: bool, meanwhile: Meanwhile, is_vocabulary: bool = True
) -> bytes:
    """A large file is parsed in a process of its own, beside other work that the question needs."""
    parse = budgeted(parse, is_vocabulary=is_vocabulary)
    if not is_large or current_process().daemon:  # A daemon may start no process.
        return parse()
    require("processes", 1)
    with (
        tempfile.TemporaryDirectory(prefix="litrank-") as folder,
        start_workers(1, None, None) as workers,
    ):
        future = workers.executor.submit(_with_temporary_files_in, folder, parse)
        meanwhile()
        try:
            return awaited(future)
        except BrokenExecutor:
            raise DataError("the process that read a file died; free some memory") from None


def _with_temporary_files_in(folder: str, parse: Callable[[], bytes]) -> bytes:
    """A process that is stopped cannot delete its copy of a list, so its parent does."""
    tempfile.tempdir = folder
    return parse()


def _needed_by(download: Content, known: Vocabularies) -> Vocabularies:
    """A download is parsed once, as a list and to look names up in. It needs only the genes."""
    given, genes = (
        tuple(each for each in part if each and each.stored.md5 != download.md5)
        for part in (known.given, [known.genes])
    )
    return Vocabularies(given, genes)


def _parse(
    content: Content,
    column: str | int | None,
    matching: Matching,
    known: Vocabularies,
    use: Use,
    kind: str,
) -> bytes:
    with collecting_notices(quiet=True) as notices, without_garbage_collection():
        read = read_synonyms if use == "synonyms" else partial(read_list, column=column)
        names, stored = read_content(content, read)
        if names.outdated:
            notice(
                f"{content.file} is as litrank 0.2.0 chose it; `litrank download {kind or 'NAME'}` "
                "gives one with more entries and fewer false names"
            )
        parsed = parse_list(names, matching, known, use, kind if kind in VOCABULARIES else "")
    return msgspec.msgpack.encode(replace(parsed, notices=notices, stored=stored))
