"""The options that a user's corpus is read with. They stay with its records, wherever those go."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import fields, replace
from itertools import islice
from pathlib import Path

import numpy as np

from litrank.base.errors import collecting_notices
from litrank.base.workspace import Workspace
from litrank.ingesting.corpus.catalog import Manifest
from litrank.ingesting.corpus.columns import read_columns
from litrank.ingesting.corpus.document import Document
from litrank.ingesting.corpus.keys import Holders, contains, distinct
from litrank.ingesting.corpus.writing import line_hash, title_hash
from litrank.ingesting.readers.own_corpus import CorpusLayout, read_corpus
from litrank.ingesting.readers.reading import BAD_INPUT

_SAMPLE_RECORDS = 1000


def overlaid(layout: CorpusLayout, given: CorpusLayout) -> CorpusLayout:
    """A corpus's options with those that are now given for it."""
    values = {field.name: getattr(given, field.name) for field in fields(given)}
    return replace(layout, **{name: value for name, value in values.items() if value})


class Recogniser:
    """Finds the corpus that a file continues, by reading it as each corpus was read."""

    def __init__(self, workspace: Workspace, held: Sequence[Manifest], given: CorpusLayout) -> None:
        self._workspace = workspace
        self._groups: dict[CorpusLayout, list[Manifest]] = {}
        for manifest in held:
            if manifest.source.layout:
                self._groups.setdefault(manifest.source.layout, []).append(manifest)
        if set(self._groups) == {given}:  # The file is read in the same way in any case.
            self._groups.clear()
        self._lines: dict[CorpusLayout, Holders] = {}

    def corpus_of(self, path: Path, at_same_path: Manifest | None) -> Manifest | None:
        with collecting_notices(quiet=True):  # These readings are only trials.
            if self._groups and at_same_path and self._has_titles_of(path, at_same_path):
                return at_same_path
            return self._with_records_of(path)

    def _with_records_of(self, path: Path) -> Manifest | None:
        for layout, group in self._groups.items():
            sample = distinct(
                np.fromiter(map(line_hash, islice(_read(path, layout), _SAMPLE_RECORDS)), np.int64)
            )
            for holder, shared in self._lines_of(layout).shared_with(sample).most_common():
                if 2 * shared >= min(len(sample), group[holder].documents):
                    return group[holder]
        return None

    def _has_titles_of(self, path: Path, corpus: Manifest) -> bool:
        """Whether the file and the corpus share at least half the records of the smaller one."""
        if corpus.source.layout is None:
            return False
        titles, lines = map(distinct, read_columns(self._workspace, corpus.name, "title", "line"))
        documents = _read(path, corpus.source.layout)
        read = shared = 0
        while block := list(islice(documents, _SAMPLE_RECORDS)):
            known = contains(titles, np.fromiter(map(title_hash, block), np.int64))
            known |= contains(lines, np.fromiter(map(line_hash, block), np.int64))
            read, shared = read + len(block), shared + int(known.sum())
            if 2 * shared >= min(read, corpus.documents):
                return True
        return False

    def _lines_of(self, layout: CorpusLayout) -> Holders:
        if layout not in self._lines:
            tables = (read_columns(self._workspace, m.name, "line") for m in self._groups[layout])
            self._lines[layout] = Holders([distinct(*table) for table in tables])
        return self._lines[layout]


def _read(path: Path, layout: CorpusLayout) -> Iterator[Document]:
    """As many records as can be read with these options, which may be none."""
    with suppress(*BAD_INPUT):
        yield from read_corpus(path, layout)
