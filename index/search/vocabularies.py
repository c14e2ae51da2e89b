"""Preparing vocabularies, and finding the terms of any list among their entries."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from litrank.base.budget import require
from litrank.base.cache import PREPARED, Cache
from litrank.base.fields import CONTENT_FIELDS
from litrank.base.garbage import without_garbage_collection
from litrank.indexing.arrays import as_arrays, as_bytes
from litrank.indexing.lucene.commits import Commit
from litrank.indexing.lucene.segments import Segment
from litrank.indexing.search.blocks import PreparedBlock, Wanted
from litrank.indexing.search.columns import Columns
from litrank.indexing.search.fetching import fetch
from litrank.indexing.search.key_tables import Keys, KeyTables, keys_of
from litrank.indexing.search.prepared import Prepared
from litrank.indexing.sets import Positions, run_starts
from litrank.terms.names.parsed import Terms
from litrank.terms.names.queries import Thing

_NAMES_A_FOLDER = 300_000
"""A larger vocabulary is prepared in parts, to fit the memory of any machine."""


class PreparedVocabularies:
    """Each has a folder in the cache, with a file for each segment."""

    def __init__(self, commit: Commit, columns: Columns, cache: Cache) -> None:
        self._commit = commit
        self._columns = columns
        self._cache = cache
        self._tables = KeyTables(cache, PREPARED)

    def prepare(self, vocabulary: Terms) -> list[str]:
        """Search the segments that lack it. Returns its folders."""
        keys, folders = keys_of(vocabulary, CONTENT_FIELDS), []
        cuts = run_starts(vocabulary.label_starts[:-1] // _NAMES_A_FOLDER)[1:]
        for positions in np.split(np.arange(len(keys)), cuts):
            folders.append(folder := self._tables.name(keys[positions]))
            is_listed = folder in self._tables.listed()
            segments = self._commit.segments
            if lacking := [
                each for each in segments if not (is_listed and self._read(folder, each))
            ]:
                self._make(folder, vocabulary.take(positions.tolist()), lacking)
        return folders

    def find(self, keys: Keys, order: Positions) -> list[Wanted]:
        """The terms that are entries, by their keys. `order` sorts those.

        A row stands for one position, so the repeats of a term are left to be searched for.
        """
        found = []
        for folder, table in self._tables.listed().items():
            if (is_held := (rows := table.rows_of(keys[order])) >= 0).any():
                position_of_row = np.full(len(table.rows), -1)
                position_of_row[rows[is_held]] = order[is_held]
                own = np.flatnonzero(position_of_row >= 0)
                found.append(Wanted(folder, position_of_row[own], own, position_of_row))
                order = order[position_of_row[rows] != order]
        return found

    def blocks(
        self, entries: Sequence[Wanted], segment: Segment, label_starts: Positions | None
    ) -> Iterator[PreparedBlock]:
        for wanted in entries:
            if prepared := self._read(wanted.folder, segment):
                sets = segment, wanted.positions, wanted.rows, prepared.sets
                yield PreparedBlock(*sets, prepared, wanted.position_of_row, label_starts)

    def _make(self, folder: str, entries: Terms, segments: Sequence[Segment]) -> None:
        """An entry that is an expression is left to be searched for as in any list."""
        require("new names", entries.label_starts[-1])
        with without_garbage_collection():
            queries = enumerate(map(entries.query, range(len(entries))))
            things = {at: query for at, query in queries if isinstance(query, Thing)}
        if not things:
            return
        self._tables.add(folder, keys_of(entries, CONTENT_FIELDS)[list(things)])
        found = fetch(self._commit, list(things.values()), CONTENT_FIELDS, segments)
        for segment, parts in groupby(found, itemgetter(0)):
            cells = self._columns.cells(CONTENT_FIELDS)[segment]
            prepared = Prepared.of([part[1:] for part in parts], cells)
            self._cache.write(f"{folder}/{segment.id}.segment", as_bytes(vars(prepared).values()))

    def _read(self, folder: str, segment: Segment) -> Prepared | None:
        stored = self._cache.read(f"{folder}/{segment.id}.segment")
        return None if stored is None else Prepared(*as_arrays(stored))
