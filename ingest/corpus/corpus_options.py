"""The options that a user's corpus is read with. They stay with its rows, wherever those go."""

from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import islice
from pathlib import Path

import numpy as np

from litrank.base.checksums import md5_of
from litrank.base.errors import collecting_notices
from litrank.ingesting.corpus.catalog import Manifest, stamp_of
from litrank.ingesting.corpus.columns import read_columns
from litrank.ingesting.corpus.file_changes import Inputs
from litrank.ingesting.corpus.keys import Numbers, contains, distinct
from litrank.ingesting.corpus.writing import OWN_KEYS, own_keys
from litrank.ingesting.readers.corpus_columns import CorpusLayout
from litrank.ingesting.readers.own_corpus import read_corpus
from litrank.ingesting.readers.reading import BAD_INPUT

_FIRST_ROWS = 100
_ROW_KEYS = ("private", "id_and_start", "id_and_end")


class CorpusOptions:
    def __init__(self, inputs: Inputs, given: CorpusLayout) -> None:
        self.not_applied: dict[str, None] = {}
        """The files of a folder that keep their own options against those given."""
        self._inputs, self._given = inputs, given
        groups: dict[CorpusLayout, list[Manifest]] = {}
        for file in inputs.held.values():
            if file.source.layout:
                groups.setdefault(file.source.layout, []).append(file)
        self._groups = {} if set(groups) == {given} else groups
        self._rows = cache(self._read_rows)

    def of(self, path: Path, named: bool) -> CorpusLayout:
        """A corpus keeps its options. Only naming its file adds to them."""
        held = (self._groups and self._held(path)) or self._given
        both = replace(held, **{name: value for name, value in vars(self._given).items() if value})
        if both != held and not named:
            self.not_applied[str(path)] = None
        return both if named else held

    def _held(self, path: Path) -> CorpusLayout | None:
        """The options of the corpus that has this file's bytes, one of its rows, or its path."""
        at_path, status = self._inputs.at(str(path)), path.stat()
        if at_path and at_path.source.stamp == stamp_of(status):
            return at_path.source.layout
        if alike := self._inputs.by_size.get(status.st_size):
            md5 = md5_of(path)
            if same := [file for file in (at_path, *alike) if file and file.md5 == md5]:
                return same[0].source.layout
        usual = at_path.source.layout if at_path else None
        for layout in sorted(self._groups, key=lambda layout: layout != usual):
            with collecting_notices(quiet=True), suppress(*BAD_INPUT):  # This is only a trial.
                rows = map(own_keys, islice(read_corpus(path, layout), _FIRST_ROWS))
                keys = [row[OWN_KEYS.index(name)] for row in rows for name in _ROW_KEYS]
                if contains(self._rows(layout), np.array(keys, np.int64)).any():
                    return layout
        return None if self._inputs.answer == "keep" else usual

    def _read_rows(self, layout: CorpusLayout) -> Numbers:
        names = (file.name for file in self._groups[layout])
        tables = (read_columns(self._inputs.workspace, name, *_ROW_KEYS) for name in names)
        return distinct(*(keys for table in tables for keys in table))
